"""The control points of a curve that an item follows."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .transforms import transformed

STEPS = 12  # straight pieces for each Bezier segment, as Blender draws them by default


@dataclass(frozen=True, eq=False)
class Route:
    """One spline. A Bezier spline has handles; any other is taken to run straight from point to point."""

    points: Floats  # (n, 3)
    handles: Floats | None = None  # (n, 2, 3) before and after each point
    is_closed: bool = False

    def transformed(self, matrix: Floats) -> "Route":
        """By a (4, 4) matrix."""
        handles = None if self.handles is None else transformed(matrix, self.handles.reshape(-1, 3)).reshape(-1, 2, 3)
        return replace(self, points=transformed(matrix, self.points), handles=handles)

    def line(self) -> Floats:
        """(m, 3) points along it. If it is closed, the last is the first."""
        order = np.arange(len(self.points) + self.is_closed) % len(self.points)
        points = self.points[order]
        if self.handles is None:
            return points
        controls = np.stack([points[:-1], self.handles[order[:-1], 1], self.handles[order[1:], 0], points[1:]], 1)
        t = np.arange(STEPS)[:, None] / STEPS
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.vstack([(weights @ controls).reshape(-1, 3), points[-1:]])
