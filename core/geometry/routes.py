"""The control points of a curve that an item follows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .transforms import transformed

STEPS = 12  # straight pieces for each Bezier segment, as Blender draws them by default


@dataclass(frozen=True, eq=False)
class Route:
    """One spline. A Bezier spline has handles."""

    points: Floats  # (n, 3)
    handles: Floats | None = None  # (n, 2, 3) before and after each point
    is_closed: bool = False
    is_nurbs: bool = False  # then it only passes near its points

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.line(), axis=0), axis=1).sum())

    def rounded(self, decimals: int) -> "Route":
        handles = None if self.handles is None else self.handles.round(decimals) + 0.0
        return replace(self, points=self.points.round(decimals) + 0.0, handles=handles)

    def transformed(self, matrix: Floats) -> "Route":
        """By a (4, 4) matrix."""
        return self.moved(lambda points: transformed(matrix, points))

    def moved(self, move: Callable[[Floats], Floats]) -> "Route":
        """With its points and handles where a function of (n, 3) points takes them."""
        handles = None if self.handles is None else move(self.handles.reshape(-1, 3)).reshape(-1, 2, 3)
        return replace(self, points=move(self.points), handles=handles)

    def halved(self) -> "Route":
        """The same line, with another point half way along each piece (de Casteljau). Not for NURBS."""
        count = 2 * len(self.points) - (not self.is_closed)
        starts, ends = self.points, np.roll(self.points, -1, axis=0)
        if self.handles is None:
            return replace(self, points=np.stack([starts, (starts + ends) / 2], 1).reshape(-1, 3)[:count])
        near = (self.handles + starts[:, None]) / 2
        between = (self.handles[:, 1] + np.roll(self.handles[:, 0], -1, axis=0)) / 2
        new = np.stack([near[:, 1] + between, between + np.roll(near[:, 0], -1, axis=0)], 1) / 2
        points, handles = np.stack([starts, new.mean(1)], 1), np.stack([near, new], 1)
        return replace(self, points=points.reshape(-1, 3)[:count], handles=handles.reshape(-1, 2, 3)[:count])

    def line(self) -> Floats:
        """(m, 3) points along it. If it is closed, the last is the first."""
        order = np.arange(len(self.points) + self.is_closed) % len(self.points)
        points = self.points[order]
        if self.handles is None:
            return self._rounded_off(self._rounded_off(points)) if self.is_nurbs else points
        controls = np.stack([points[:-1], self.handles[order[:-1], 1], self.handles[order[1:], 0], points[1:]], 1)
        t = np.arange(STEPS)[:, None] / STEPS
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.vstack([(weights @ controls).reshape(-1, 3), points[-1:]])

    def _rounded_off(self, line: Floats) -> Floats:
        """Each corner cut once (Chaikin), which comes near to a NURBS spline of any order."""
        cut = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], 1).reshape(-1, 3)
        return np.vstack([cut, cut[:1]] if self.is_closed else [line[:1], cut, line[-1:]])
