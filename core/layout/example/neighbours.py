"""Which boxes stand near each other, and which face each other."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ...geometry.plane import Points, least_twist, nearest
from .wall_contact import PARALLEL

# Distances in metres. They are odd numbers, so that the round ones of a tidy model do not fall on them.
OVERLAPPING = -0.021
TOUCHING = 0.062
ADJOINING = 0.212  # stacks this close along one wall or in one line belong together
ARM_REACH = 0.512  # a free-standing stack belongs to the nearest within this, like a chair or a coffee table
PULLED_OUT = 0.712  # the farthest that a seat stands from its table, or a nightstand from its bed
IN_LINE_PLAY = 0.052  # by which stacks that were lined up by eye are out

MOST_COMPARED, NEAREST = 1000, 10  # in a larger crowd a stack meets only its nearest, however thick the grass
VIEW = 4.512  # metres; the widest space between a seat and what it faces
SOFA_DEPTHS, SOFA_HEIGHTS, NARROWEST_SOFA = (0.7, 1.3), (0.55, 1.25), 1.3  # metres
DEEPEST_SCREEN, NARROWEST_SCREEN = 0.56, 0.7  # metres, with the bench that it stands on
IN_VIEW = np.cos(np.radians(25))


def neighbours(boxes: Boxes, among: Ints) -> tuple[Ints, Ints, Floats]:
    """Pairs of boxes that are near enough in plan to belong together, each both ways round, and their gaps."""
    if len(among) <= MOST_COMPARED:
        i, j = near_pairs(boxes[among], boxes[among], PULLED_OUT, any_height=True)
    else:
        near = nearest(boxes.centre[among], boxes.centre[among], NEAREST)[1]
        i, j = np.repeat(np.arange(len(among)), NEAREST), near.ravel()
    i, j = among[i[i != j]], among[j[i != j]]
    gap = gaps(boxes[i], boxes[j])
    return i[gap < PULLED_OUT], j[gap < PULLED_OUT], gap[gap < PULLED_OUT]


def are_square(a: Boxes, b: Boxes) -> Bools:
    return least_twist(a.axis * b.axis.conj()).real > PARALLEL


def are_in_line(a: Boxes, b: Boxes) -> Bools:
    """Whether each of `b` is square to its `a`, and centred on one of its axes."""
    offsets = a.local(b.centre)
    return are_square(a, b) & (np.minimum(np.abs(offsets.real), np.abs(offsets.imag)) < IN_LINE_PLAY)


def faces(boxes: Boxes, fronts: Points, others: Boxes) -> Bools:
    """Whether each of `others` lies straight ahead of its box."""
    ahead = (others.centre - boxes.centre) * fronts.conj()
    return (ahead.real > boxes.reach(fronts) / 2) & (np.abs(ahead.imag) < others.reach(1j * fronts))


def facing_pairs(boxes: Boxes, fronts: Points, standing: Bools) -> tuple[Ints, Ints]:
    """Stacks that look at each other across the floor, like a sofa and a television; each pair both ways round."""
    a, b = boxes[:, None], boxes[None, :]
    distances = np.abs(b.centre - a.centre)
    opposite = (fronts[:, None] * fronts.conj()).real < -IN_VIEW
    sees = faces(a, fronts[:, None], b)
    between = distances - boxes.reach(fronts)[:, None] - boxes.reach(fronts)
    seen = opposite & (sees | sees.T) & (between < VIEW) & standing[:, None] & standing
    ahead = ((b.centre - a.centre) * fronts[:, None].conj()).real > IN_VIEW * distances
    i, j = np.nonzero(seen & ahead & ahead.T)
    best = np.full(len(boxes), -1)
    chosen = least_of_each(i, distances[i, j] / np.sqrt(boxes.area[j]), np.ones(len(i), dtype=bool))
    best[i[chosen]] = j[chosen]
    mutual = (best[i] == j) & (best[j] == i)
    return i[mutual], j[mutual]


def viewing_pairs(boxes: Boxes, fronts: Points, among: Bools) -> tuple[Ints, Ints]:
    """Stacks with the measures of a sofa, and those with the measures of a television that they face."""
    depths, widths = 2 * boxes.reach(fronts), 2 * boxes.reach(1j * fronts)
    is_sofa = (depths > SOFA_DEPTHS[0]) & (depths < SOFA_DEPTHS[1]) & (widths > NARROWEST_SOFA)
    is_sofa &= (boxes.high > SOFA_HEIGHTS[0]) & (boxes.high < SOFA_HEIGHTS[1])
    rows = np.flatnonzero(among & (is_sofa | ((depths < DEEPEST_SCREEN) & (widths > NARROWEST_SCREEN))))[:MOST_COMPARED]
    if not is_sofa[rows].any():
        return rows[:0], rows[:0]
    i, j = (rows[side] for side in facing_pairs(boxes[rows], fronts[rows], np.ones(len(rows), dtype=bool)))
    return i[is_sofa[i] & ~is_sofa[j]], j[is_sofa[i] & ~is_sofa[j]]


def least_of_each(owners: Ints, values: Floats, among: Bools) -> Bools:
    """A mask of the row with the least value for each owner, among some rows."""
    rows = np.flatnonzero(among)
    rows = rows[np.lexsort([np.round(values[rows], 6), owners[rows]])]
    return mask_of(len(owners), rows[np.unique(owners[rows], return_index=True)[1]])
