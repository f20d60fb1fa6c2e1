"""The copies on one target as boxes, to tell whether a small change makes any clash."""

from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ...geometry.transforms import turn_of
from ...scene.item import boxes_of
from ..outline.clearances import door_clearances
from ..target.target import Target


class Crowd:
    """Arrays have one row a copy, which is of one of `items` and has one of `ordinals`. `support` is by item."""

    def __init__(self, target: Target, items: Ints, ordinals: Ints, support: Ints) -> None:
        self._floor, self._items = target.floor.polygon, items
        doors, level = door_clearances(target.floor), target.floor.surface.level
        doors = replace(doors, low=doors.low + level, high=doors.high + level)
        self._fixed = Boxes.joined([boxes_of([*target.obstacles, *target.late_obstacles]), doors])
        rows = {key: row for row, key in enumerate(zip(items.tolist(), ordinals.tolist(), strict=True))}
        self._under = np.array([rows.get((support[item], ordinal), -1) for item, ordinal in rows], int)

    def boxes(self, of_items: Boxes, motions: Floats) -> Boxes:
        """From the boxes of the items in the example, and the (n, 4, 4) motions of the copies."""
        own = of_items[self._items]
        feet = np.column_stack([own.centre.real, own.centre.imag, own.low, np.ones(len(own))])
        x, y, low, _ = np.einsum("nij,nj->in", motions, feet)
        return Boxes(x + 1j * y, own.axis * np.exp(1j * turn_of(motions)), own.half, low, low + own.high - own.low)

    def carried(self, own: Floats) -> Floats:
        """The (n, 4, 4) motion of each copy, followed by those of all that it rests on."""
        motions, under = own.copy(), self._under.copy()
        while (rests := under >= 0).any():
            motions[rests] = own[under[rests]] @ motions[rests]
            under[rests] = self._under[under[rests]]
        return motions

    def with_supports(self, copies: Bools) -> Bools:
        """These, and all that they rest on."""
        found, under = copies.copy(), self._under[copies]
        while len(under := under[under >= 0]):
            found[under], under = True, self._under[under]
        return found

    def clashes(self, before: Boxes, after: Boxes) -> Bools:
        """Which of the changed copies would reach further into anything, out of the room or off their support."""
        is_changed = (after.centre != before.centre) | (after.axis != before.axis) | (after.half != before.half)
        rows = np.flatnonzero(is_changed | (after.high != before.high))
        was, now = (Boxes.joined([boxes, self._fixed]) for boxes in (before, after))
        i, j = near_pairs(after[rows], now)
        i, under = rows[i], np.append(self._under, np.full(len(self._fixed), -1))
        were_level = (was.low[i] < was.high[j] - SLACK) & (was.low[j] < was.high[i] - SLACK)
        allowed = np.minimum(gaps(was[i], was[j]), 0) * were_level - SLACK
        is_into = (i != j) & (under[i] != j) & (under[j] != i) & (gaps(now[i], now[j]) < allowed)
        sticks_out = self._overhangs(after, rows) > self._overhangs(before, rows) + SLACK**2
        return mask_of(len(after), [*i[is_into], *rows[sticks_out]])

    def _overhangs(self, boxes: Boxes, rows: Ints) -> Floats:
        """The area of some copies that is not over their support, or the floor."""
        grounds = np.where(self._under[rows] < 0, self._floor, boxes[self._under[rows]].polygons())
        return shapely.area(shapely.difference(boxes[rows].polygons(), grounds))
