"""The height of the ground at any point."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Surface:
    """Level ground."""

    level: float = 0.0

    @property
    def is_level(self) -> bool:
        return True

    def heights(self, points: Floats) -> Floats:
        """(n,) world heights under (n, 2) points."""
        return np.full(len(points), self.level)

    def normals(self, points: Floats) -> Floats:
        """(n, 3) upward unit normals under (n, 2) points."""
        return np.tile([0.0, 0.0, 1.0], (len(points), 1))
