"""Which part of a target takes the place of which in the example, when grids grow and the rest keeps its room."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...geometry.plane import Motions, Points, as_xy, least_twist
from ..example.wall_contact import PARALLEL
from ..target.space import TargetSpace
from .grid import Grid

KEPT_ROOM = 3.0  # metres beside a grid that keep their width, such as the front of a classroom
MOST_SQUEEZED = 0.7  # the share of their width that grids give up before the rest of the floor shrinks too


class Ground:
    """A map from the example to a target that stretches each axis of one grid by itself."""

    def __init__(
        self, space: TargetSpace, rigid: Motions, grid: Grid, others: Sequence[Grid], keeps_front: bool
    ) -> None:
        """`others` share the floor with the grid, or the ceiling. One that faces a stage `keeps_front`."""
        self._direction, self._rigid = grid.direction, rigid
        before = as_xy(space.example.outline.rings[0] / grid.direction)
        after = as_xy(rigid.inverse().points(space.outline.rings[0]) / grid.direction)
        parallel = [each for each in others if least_twist(np.array(each.direction / grid.direction)).real > PARALLEL]
        self._knots = []
        for axis, way in enumerate((grid.direction, 1j * grid.direction)):
            old, new = ((values[:, axis].min(), values[:, axis].max()) for values in (before, after))
            kept_end = keeps_front * round((grid.facing * grid.direction / way).real)
            self._knots.append(stretched_knots(old, new, [grid, *parallel], way, kept_end))

    def points(self, points: Points) -> Points:
        x, y = (
            np.interp(values, *knots)
            for values, knots in zip(as_xy(points / self._direction).T, self._knots, strict=True)
        )
        return self._rigid.points((x + 1j * y) * self._direction)


def stretched_knots(
    before: tuple[float, float], after: tuple[float, float], grids: Sequence[Grid], way: complex, kept_end: int = 0
) -> tuple[Floats, Floats]:
    """Places along a direction in the example and on a target, from the ends of both, to interpolate between.

    `kept_end` is -1 or 1 if the room before or after the grids is not to grow.
    """
    extents = np.array([np.sort((grid.corners / way).real)[[0, -1]] for grid in grids]).clip(*before)
    grows = np.array([grid.lines[int(abs((grid.direction / way).real) < 0.5)].grows for grid in grids])
    knots = np.unique([*before, *extents.ravel()])
    lengths, middles = np.diff(knots), (knots[1:] + knots[:-1])[:, None] / 2
    within = (middles > extents[:, 0]) & (middles < extents[:, 1])
    # With nothing else to grow, the widest free stretch does, so that a row near a wall stays near it.
    free = np.maximum(lengths - KEPT_ROOM, 0) + 1e-6 * np.minimum(lengths, KEPT_ROOM) ** 4
    if kept_end:
        free[0 if kept_end < 0 else -1] = 1e-9
    shares = np.select([(within & grows).any(1), within.any(1)], [lengths, 1e-12], free)
    growth = (after[1] - after[0] - lengths.sum()) * shares / shares.sum()
    if (growth < -MOST_SQUEEZED * lengths).any():
        growth = lengths * ((after[1] - after[0]) / lengths.sum() - 1)
    return knots, after[0] + np.append(0, np.cumsum(lengths + growth))
