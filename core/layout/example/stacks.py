"""Items as arrays, and stacks: an item together with everything that rests on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.boxes import Boxes, gaps
from ...geometry.graphs import connected
from ...geometry.indexing import mask_of, rows_of
from ...geometry.plane import Points
from ...scene.dimensions import CLEAR_OF_GROUND
from ...scene.floor import Floor
from ...scene.item import ItemShape, footprint
from ...scene.items.standing import base_boxes, has_stem, is_flat, is_tree, item_boxes
from ...scene.items.supports import resting_pairs

LOPSIDED = 0.08  # the share of a footprint that may differ from its mirror image
WELL_OVER = 0.2  # metres; a sink that reaches this far over two cabinets joins them
SPRAWLING = 0.6  # no furniture covers this share of its floor; a roof or a rail round the room does


class Stacks:
    """What the solver moves. Columns have one row a stack, unless they say otherwise.

    `item_boxes`, `item_bases`, `support` and `of_item` have one row an item. A stack's `main_item` is its largest that
    rests on no other, or a worktop that joins several. `full_boxes` are around its footprint, over the heights of the
    stack, and `base_boxes` around its lowest part, such as a trunk.
    """

    def __init__(self, items: Sequence[ItemShape], floor: Floor, spans: Sequence[int] = ()) -> None:
        """Each of `spans` is a stack by itself, and what rests on one counts as resting on what is under it."""
        self.items, self.spans = items, spans
        self.item_boxes = item_boxes(items, floor.surface)
        self.item_bases = base_boxes(items, self.item_boxes)
        sprawling = _is_sprawling(items, self.item_boxes, floor)
        resting, supports = _past_spans(*resting_pairs(items, self.item_boxes, sprawling), spans, self.item_boxes)
        self.support = np.full(len(items), -1)  # the item that each rests on, if any
        self.support[resting] = supports
        self.of_item, self.main_item = self._find_stacks(resting, supports)
        self.sizes = np.bincount(self.of_item)
        self.full_boxes, self.base_boxes = self.item_boxes[self.main_item], self.item_bases[self.main_item]
        np.minimum.at(self.full_boxes.low, self.of_item, self.item_boxes.low)
        np.maximum.at(self.full_boxes.high, self.of_item, self.item_boxes.high)
        self.flat = is_flat(self.full_boxes)
        self.hanging = self.full_boxes.low > CLEAR_OF_GROUND
        self.standing = ~self.flat & ~self.hanging
        self.sprawling = sprawling[self.main_item]
        self.has_front = np.array([items[i].has_front for i in self.main_item], dtype=bool)
        self.can_stretch = np.array([items[i].can_stretch for i in self.main_item], dtype=bool)
        self.stemmed = has_stem(self.full_boxes, self.base_boxes)
        self.trees = is_tree(self.full_boxes, self.base_boxes)

    def __len__(self) -> int:
        return len(self.main_item)

    def boxes_or_bases(self, by_base: Bools) -> Boxes:
        """One box a stack: that of its base where asked, else that of its footprint."""
        centres = np.where(by_base, self.base_boxes.centre, self.full_boxes.centre)
        return replace(
            self.full_boxes, centre=centres, half=np.where(by_base, self.base_boxes.half, self.full_boxes.half)
        )

    def is_lopsided(self, stack: int, axis: Points) -> bool:
        """Whether a stack's footprint differs from its mirror image about one of its own axes."""
        shape = self.items[self.main_item[stack]].footprint
        if shape is None or not shape.is_valid:
            return False
        along_x = abs((axis * self.full_boxes.axis[stack].conj()).real) > 0.5
        image = shapely.transform(shape, lambda xy: xy * ([1, -1] if along_x else [-1, 1]))
        return bool(shape.difference(image).area > LOPSIDED * shape.area)

    def items_of(self, stacks: Ints) -> tuple[Ints, Ints]:
        """The items of some stacks, each after what it rests on, and to which of the stacks each belongs."""
        order = np.lexsort([self.item_boxes.low, self.of_item])
        rows, which = rows_of(self.of_item[order], stacks)
        return order[rows], which

    def _find_stacks(self, resting: Ints, supports: Ints) -> tuple[Ints, Ints]:
        """The stack of each item, and each stack's main item, in an order set by place."""
        boxes = self.item_boxes
        is_worktop = np.bincount(resting[self.support[supports] < 0], minlength=len(boxes)) > 2
        keys = [boxes.low, boxes.centre.imag, boxes.centre.real, -boxes.area, (self.support >= 0) & ~is_worktop]
        order = np.lexsort(np.round(np.vstack(keys), 5))
        ranks = np.argsort(order)
        labels = connected(len(order), ranks[resting], ranks[supports]).astype(int)
        return labels[ranks], order[np.unique(labels, return_index=True)[1]]


def _past_spans(resting: Ints, supports: Ints, spans: Sequence[int], boxes: Boxes) -> tuple[Ints, Ints]:
    """The same pairs without the spans. An item on one rests on each of its supports that it is well over."""
    is_span = mask_of(len(boxes), spans)
    kept = ~is_span[resting] & ~is_span[supports]
    pairs = [np.column_stack([resting[kept], supports[kept]])]
    for item, span in zip(resting[~kept].tolist(), supports[~kept].tolist(), strict=True):
        under = supports[(resting == span) & ~is_span[supports]]
        if not is_span[item] and len(under):
            overlaps = -gaps(boxes[[item]], boxes[under])
            pairs += [np.array([[item, each]]) for each in under[overlaps >= min(overlaps.max(), WELL_OVER)]]
    resting, supports = np.vstack(pairs).T
    return resting, supports


def _is_sprawling(items: Sequence[ItemShape], boxes: Boxes, floor: Floor) -> Bools:
    """Which items cover so much of the floor that being within them says nothing about another."""
    sprawling = (boxes.area > SPRAWLING * floor.polygon.area) & ~is_flat(boxes)
    for i in np.flatnonzero(sprawling):
        sprawling[i] = footprint(items[i]).area > SPRAWLING * floor.polygon.area
    return sprawling
