"""Which stacks are seats, and at which table each stands."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import mask_of, totals
from .families import LARGE_FAMILY, count_in_family, family_sizes, in_most_of_family
from .neighbours import OVERLAPPING, faces, least_of_each, neighbours
from .stacks import Stacks
from .wall_contact import WallContact

MUCH_SMALLER, NO_LARGER = 0.5, 1.2  # shares of a table's area; a bench may cover as much as its desk
SMALLEST_SEAT = 0.25  # metres wide and high, as a stool is and a tuft of grass is not
LIKE_GAP = 0.04  # metres by which seats that were set out alike differ in their gap to the table
RING = 3  # so many like stacks around one other belong to it, like stools at a bar or stones round a fire


def find_tables(stacks: Stacks, families: Ints, contact: WallContact) -> Ints:
    """For a seat, the stack that it is drawn up to; else -1.

    A seat faces its table or is tucked under it. Where its front is unknown, it stands to the table as most like
    stacks do to theirs.
    """
    boxes = stacks.full_boxes
    i, j, gap = neighbours(boxes, np.flatnonzero(stacks.standing & ~stacks.trees & ~stacks.sprawling))
    side_by_side = contact.against[i] & contact.against[j] & (np.abs(contact.side[i] - contact.side[j]) < 1)
    unlike = (families[i] != families[j]) & ~side_by_side
    i, j, gap = i[unlike], j[unlike], gap[unlike]
    a, b = boxes[i], boxes[j]
    much_smaller = a.area < MUCH_SMALLER * b.area
    fits = much_smaller | ((a.area < NO_LARGER * b.area) & ~stacks.has_front[j])

    facing = faces(a, -1j * a.axis, b) & np.where(stacks.has_front[i], fits, least_of_each(i, gap, much_smaller))
    tucked = much_smaller & (gap < OVERLAPPING)
    seat_sized = np.min([2 * a.half.real, 2 * a.half.imag, a.high], axis=0) > SMALLEST_SEAT
    evident = (facing | tucked) & seat_sized & ~_is_by_chance(stacks, families, i[facing])[i]
    nearest = least_of_each(i, gap, fits & ~contact.against[i])
    usual = _face_alike(stacks, families, i, j, nearest) | _keep_like_gaps(families, i, gap, nearest)
    seated = evident | usual | _stand_in_rings(families, i, j, least_of_each(i, gap, ~contact.against[i]))

    # A chair between two desks belongs to the one that it is known to face, however near the other is.
    chosen = least_of_each(i, gap - 1e3 * (facing & stacks.has_front[i]), seated)
    table_of = np.full(len(stacks), -1)
    table_of[i[chosen]] = j[chosen]
    return table_of


def _is_by_chance(stacks: Stacks, families: Ints, facing: Ints) -> Bools:
    """Which stacks are of a crowd in which only the odd one faces something, like shrubs by a shed."""
    sizes = family_sizes(families)
    is_crowd = np.where(stacks.has_front, sizes > LARGE_FAMILY, sizes > RING)
    return is_crowd & ~in_most_of_family(families, mask_of(len(stacks), facing))


def _face_alike(stacks: Stacks, families: Ints, i: Ints, j: Ints, among: Bools) -> Bools:
    """The pairs of a family that mostly turns the same side to a neighbour, whichever way it was modelled."""
    a, b = stacks.full_boxes[i], stacks.full_boxes[j]
    found = np.zeros(len(i), dtype=bool)
    for front in (-1j, 1, 1j, -1):
        found |= _usual_in_family(families, i, among & faces(a, front * a.axis, b))
    return found


def _keep_like_gaps(families: Ints, i: Ints, gap: Floats, among: Bools) -> Bools:
    """The pairs of a family that mostly keeps the same gap to a neighbour."""
    gaps = totals(i[among], gap[among], len(families))
    counts = count_in_family(families, mask_of(len(families), i[among]))
    means = totals(families, gaps)[families] / np.maximum(counts, 1)
    return _usual_in_family(families, i, among & (np.abs(gap - means[i]) < LIKE_GAP))


def _stand_in_rings(families: Ints, i: Ints, j: Ints, among: Bools) -> Bools:
    """The pairs of a small family that mostly gathers around single neighbours."""
    gathering = np.unique(families[i] * len(families) + j, return_inverse=True)[1]
    gathered = among & (totals(gathering, among.astype(float), len(i))[gathering] >= RING)
    return _usual_in_family(families, i, gathered) & (family_sizes(families)[i] <= LARGE_FAMILY)


def _usual_in_family(families: Ints, i: Ints, holds: Bools) -> Bools:
    """The pairs for which something holds, as it does for several and most of the family of their first stack."""
    stacks = mask_of(len(families), i[holds])
    return holds & (in_most_of_family(families, stacks) & (count_in_family(families, stacks) >= RING))[i]
