"""Whether points stand at the crossings of two sets of lines, and in which direction those run."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.indexing import totals
from ...geometry.plane import Points, as_xy, least_twist, nearest, turns_along
from .units import clustered

ON_LINE = 0.13  # the share of the usual step by which a unit may stray from its line
MOST_ASTRAY = 0.1  # the share of the units that may stray further
LEAST_FILLED = 0.58  # the share of the crossings at which units stand
NEAR_DIRECTION = np.cos(np.radians(10))
SQUARE_TO_WALL = np.cos(np.radians(3))  # lines that were meant to follow the walls are no further out


@dataclass(frozen=True, eq=False)
class Crossings:
    direction: complex  # the X of the frame in which the lines run along X and Y
    rows: Ints  # which of the points stand at crossings
    cells: Ints  # (n, 2) the numbers of the two lines of each of those
    places: tuple[Floats, Floats]  # the X of the first lines and the Y of the second, in that frame
    is_staggered: bool  # only every other crossing is taken

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.places[0]), len(self.places[1])


def find_crossings(points: Points, wall_directions: list[complex]) -> Crossings | None:
    """The lines that account for the most points: along the walls, unless another direction does better."""
    if len(points) < 2:
        return None
    distances, near = nearest(points, points, 3)
    step = float(np.median(distances[:, 1]))
    if step == 0:
        return None
    own = _own_direction(points[near[:, 1:]] - points[:, None])
    is_square = any(least_twist(np.array(own / wall)).real > SQUARE_TO_WALL for wall in wall_directions)
    found = [crossings_along(points, direction, step) for direction in wall_directions]
    if not is_square or not any(found):
        found.append(crossings_along(points, own, step))
    return max((each for each in found if each), key=lambda each: len(each.rows), default=None)


def crossings_along(points: Points, direction: complex, step: float) -> Crossings | None:
    """`step` is the usual distance from a point to the next."""
    local = as_xy(points / direction)
    rows = np.arange(len(points))
    cells = _cells(local, step)
    for axis in (0, 1):  # a line of one, among fuller ones, is a stray like the teacher's desk
        counts = np.bincount(cells[:, axis])
        if counts.max() > 1:
            shares_line = counts[cells[:, axis]] > 1
            shares_other = np.bincount(cells[:, 1 - axis])[cells[:, 1 - axis]] > 1
            is_odd = ~shares_line & (~shares_other | (counts.max() > 2) & (np.mean(shares_line) > 1 - 2 * MOST_ASTRAY))
            rows, cells = rows[~is_odd], cells[~is_odd]
    if len(rows) < max(2, len(points) / 3):
        return None
    local = local[rows]
    cells = _cells(local, step)
    places = [totals(cells[:, axis], local[:, axis]) / np.bincount(cells[:, axis]) for axis in (0, 1)]
    strays = np.abs(local - np.column_stack([places[0][cells[:, 0]], places[1][cells[:, 1]]])).max(1)
    if np.mean(strays > ON_LINE * step) > MOST_ASTRAY or len(np.unique(cells, axis=0)) < len(cells):
        return None
    shape = cells.max(0) + 1
    is_staggered = bool(shape.min() > 1 and len(cells) > 4 and np.ptp(cells.sum(1) % 2) == 0)
    if len(cells) * (1 + is_staggered) < LEAST_FILLED * shape.prod():
        return None
    return Crossings(direction, rows, cells, (places[0], places[1]), is_staggered)


def _cells(local: Floats, step: float) -> Ints:
    return np.column_stack([clustered(values, 1.5 * ON_LINE * step) for values in local.T])


def _own_direction(steps: Points) -> complex:
    """The direction along or across which most of some steps run."""
    ways = turns_along(steps.ravel())
    trials = ways[:: 1 + len(ways) // 16]
    twists = least_twist(ways / trials[:, None])
    best = (twists.real > NEAR_DIRECTION).sum(1).argmax()
    agreeing = twists[best].real > NEAR_DIRECTION
    return complex(trials[best] * turns_along(np.array((twists[best] * np.abs(steps.ravel()))[agreeing].sum())))
