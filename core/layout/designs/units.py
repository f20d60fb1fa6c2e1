"""Units: the same arrangement of stacks several times over, each around one anchor."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of, rows_of, totals
from ...geometry.plane import Motions, as_xy
from ..example.families import MOSTLY
from ..example.neighbours import ADJOINING, PULLED_OUT, TOUCHING, least_of_each
from ..example.seats import MUCH_SMALLER
from ..example.situation import Situation
from ..target.copies import Copies

SAME_SIZE = 0.0152  # metres by which the measures of two stacks of one kind may differ
SAME_PLACE = 0.152  # and their distances from their anchors, when they were placed by hand
LEAST_UNITS = 3  # two of a kind, like nightstands, are a pair and follow no rule


@dataclass(frozen=True, eq=False)
class Units:
    anchors: Ints  # the most important stack of each unit
    stack: Ints  # all their stacks, sorted by unit
    unit: Ints  # whose each of those is
    one_offs: Ints  # stacks that only go with the first copy of their unit, like a bag by one desk

    def __len__(self) -> int:
        return len(self.anchors)

    @classmethod
    def joined(cls, first: "Units", second: "Units") -> "Units":
        return cls(
            np.append(first.anchors, second.anchors),
            np.append(first.stack, second.stack),
            np.append(first.unit, second.unit + len(first)),
            np.append(first.one_offs, second.one_offs),
        )

    @property
    def are_single(self) -> bool:
        """Whether each is one stack, such as a tree or a theatre seat."""
        return len(self.stack) - len(self.one_offs) == len(self)

    def copies(self, units: Ints, ordinals: Ints, motions: Motions) -> tuple[Copies, Ints]:
        """The stacks of some moved units, and to which of those each belongs."""
        rows, which = rows_of(self.unit, units)
        kept = (ordinals[which] == 0) | ~np.isin(self.stack[rows], self.one_offs)
        rows, which = rows[kept], which[kept]
        return Copies(self.stack[rows], ordinals[which], motions[which]), which


def find_kinds(found: Situation) -> Ints:
    """A number that stacks of one size and height share, whatever their meshes and however they are turned.

    Trees, and stacks of one mesh that all differ in size, go by their families.
    """
    stacks = found.stacks
    boxes = stacks.item_boxes[stacks.main_item]
    measures = np.column_stack([2 * np.sort(as_xy(boxes.half), axis=1), boxes.high - boxes.low, boxes.low])
    kinds = np.zeros(len(stacks), dtype=int)
    for values in measures.T:
        kinds = clustered(values, SAME_SIZE, kinds)
    keys = np.unique([stacks.items[i].key for i in stacks.main_item], return_inverse=True)[1]
    is_rare = np.bincount(kinds)[kinds] < LEAST_UNITS
    is_varied = is_rare & (totals(keys, is_rare.astype(float))[keys] >= 2 * LEAST_UNITS) & ~stacks.hanging
    return np.where(stacks.trees | is_varied, len(stacks) + found.families, kinds)


def clustered(values: Floats, play: float, within: Ints | None = None) -> Ints:
    """A number from 0, in rising order, that values share if no gap between them is wider than `play`."""
    within = np.zeros(len(values), dtype=int) if within is None else within
    order = np.lexsort([values, within])
    labels = np.zeros(len(values), dtype=int)
    labels[order[1:]] = np.cumsum((np.diff(values[order]) > play) | (np.diff(within[order]) != 0))
    return labels


def units_around(found: Situation, kinds: Ints, anchors: Ints, free: Bools) -> Units:
    """Each anchor with those of the free stacks that most anchors have alike, its seats, and what only it has by it."""
    others = np.flatnonzero(free & ~mask_of(len(found), anchors) & ~found.stacks.sprawling)
    unit, stack, gap = _pairs_in_reach(found, anchors, others)
    is_seat = found.table_of[stack] == anchors[unit]
    is_usual = _is_usual(found, kinds, anchors, unit, stack)
    is_by_it = (gap < TOUCHING) & found.stacks.standing[stack]
    is_by_it &= found.boxes.area[stack] < MUCH_SMALLER * found.boxes.area[anchors[unit]]

    # A locker between two beds goes with the one on the side where lockers are nearer as a rule.
    offsets = (found.boxes.centre[stack] - found.boxes.centre[anchors[unit]]) / np.exp(1j * found.floor.outline.heading)
    sides = np.unique(kinds[stack] * 8 + np.round(np.angle(offsets) / (np.pi / 4)) % 8, return_inverse=True)[1]
    usual_gaps = (totals(sides, gap) / np.maximum(np.bincount(sides), 1))[sides]
    nearness = np.round(gap / ADJOINING) + usual_gaps.round(2) + 1e-4 * sides - 1e3 * is_seat
    chosen = least_of_each(stack, nearness, is_seat | is_usual | is_by_it)

    units = np.append(np.arange(len(anchors)), unit[chosen])
    order = np.argsort(units, kind="stable")
    return Units(anchors, np.append(anchors, stack[chosen])[order], units[order], stack[chosen & ~is_seat & ~is_usual])


def _pairs_in_reach(found: Situation, anchors: Ints, others: Ints) -> tuple[Ints, Ints, Floats]:
    """Indices into `anchors`, stacks that could belong to them, and the gaps between the two."""
    boxes, stacks, against = found.boxes, found.stacks, found.contact.against
    unit, row = near_pairs(boxes[anchors], boxes[others], PULLED_OUT, any_height=True)
    anchor, stack = anchors[unit], others[row]
    gap = gaps(boxes[anchor], boxes[stack])
    table = found.table_of[stack]
    could = (gap < PULLED_OUT) & (found.importance[stack] <= found.importance[anchor])
    could &= (against[anchor] | ~against[stack]) & (stacks.hanging[stack] | ~stacks.hanging[anchor])
    could &= (table < 0) | np.isin(table, anchors) | np.isin(table, stack[could])
    could |= table == anchor
    return unit[could], stack[could], gap[could]


def _is_usual(found: Situation, kinds: Ints, anchors: Ints, unit: Ints, stack: Ints) -> Bools:
    """For pairs of a unit and a stack, whether most anchors have one of that kind at that distance."""
    boxes = found.boxes
    places = clustered(np.abs(boxes.centre[stack] - boxes.centre[anchors[unit]]), SAME_PLACE / 2, kinds[stack])
    holders = np.bincount(np.unique(places * len(anchors) + unit) // len(anchors))
    is_usual = holders[places] > max(MOSTLY * len(anchors), 1)
    # The lights of a ceiling belong to the tables only if they are right over them, or there are few others.
    taken = np.bincount(kinds[np.unique(stack[is_usual])], minlength=kinds.max() + 1) > MOSTLY * np.bincount(kinds)
    is_over = np.abs(boxes.centre[stack] - boxes.centre[anchors[unit]]) < SAME_PLACE
    return is_usual & (taken[kinds[stack]] | is_over | found.contact.against[stack] | ~found.stacks.hanging[stack])


def unit_boxes(found: Situation, units: Units, motions: Motions) -> Boxes:
    """A box along X and Y around each moved unit. What hangs or lies beside a standing anchor does not count."""
    stacks = found.stacks
    counts = (stacks.standing[units.stack] | ~stacks.standing[units.anchors[units.unit]]) & ~np.isin(
        units.stack, units.one_offs
    )
    boxes = found.boxes[units.stack[counts]].moved(motions[units.unit[counts]])
    reach = np.column_stack([boxes.reach(1), boxes.reach(1j)])
    starts = np.searchsorted(units.unit[counts], np.arange(len(units)))
    low = np.minimum.reduceat(np.column_stack([as_xy(boxes.centre) - reach, boxes.low]), starts)
    high = np.maximum.reduceat(np.column_stack([as_xy(boxes.centre) + reach, boxes.high]), starts)
    middle, half = (low + high)[:, :2] @ [0.5, 0.5j], (high - low)[:, :2] @ [0.5, 0.5j]
    return Boxes(middle, np.ones(len(units), dtype=complex), half, low[:, 2], high[:, 2])
