"""Where the solver has put the stacks."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...geometry.indexing import Table
from ...geometry.plane import Motions


@dataclass(frozen=True, eq=False)
class Copies(Table):
    """Stacks of the example at their places on a target."""

    stack: Ints
    ordinal: Ints
    motion: Motions

    @classmethod
    def first(cls, stacks: Ints, motions: Motions) -> "Copies":
        return cls(stacks, np.zeros_like(stacks), motions)

    @classmethod
    def each(cls, stacks: Ints, motions: Motions) -> "Copies":
        """Every stack under the first motion, then under the next, and so on."""
        rows, columns = np.divmod(np.arange(len(motions) * len(stacks)), len(stacks))
        return cls.first(stacks[columns], motions[rows])

    @classmethod
    def none(cls) -> "Copies":
        return cls.first(np.empty(0, dtype=int), Motions.taking(np.empty(0, dtype=complex), 0))
