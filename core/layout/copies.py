"""Where the solver has put things."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..geometry.indexing import Table
from ..geometry.plane import Motions


@dataclass(frozen=True, eq=False)
class Copies(Table):
    """Pieces of the example at their places on a target."""

    piece: Ints
    ordinal: Ints
    motion: Motions

    @classmethod
    def first(cls, pieces: Ints, motions: Motions) -> "Copies":
        return cls(pieces, np.zeros_like(pieces), motions)

    @classmethod
    def none(cls) -> "Copies":
        return cls.first(np.empty(0, dtype=int), Motions.taking(np.empty(0, dtype=complex), 0))
