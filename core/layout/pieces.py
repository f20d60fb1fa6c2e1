"""Items as arrays, and pieces: an item together with everything that rests on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from ..arrays import Bools, Ints
from ..geometry.boxes import Boxes, cover
from ..geometry.indexing import mask_of, rows_of
from ..geometry.plane import Points
from ..geometry.surface import Surface
from ..scene.dimensions import CLEAR_OF_GROUND
from ..scene.item import ItemShape
from ..scene.items.standing import base_boxes, has_stem, is_flat, is_tree, item_boxes
from ..scene.items.supports import resting_pairs

OVERHANG = 0.05  # a thing may stick out this far from its support without a box of its own
LOPSIDED = 0.08  # the share of a footprint that may differ from its mirror image

# Flat things get heights under the ground, where they meet only each other and the roots of plants.
RUG_LAYER = (-3.0, -2.0)
PAVING_TOP = -1.0  # a flat obstacle reaches up to here, so that it stops even a plant that stood on a flat item

_cover = lru_cache(maxsize=512)(cover)


def solid_boxes(items: Sequence[ItemShape], boxes: Boxes, bases: Boxes, by_base: Bools) -> tuple[Boxes, Ints]:
    """The boxes by which items collide, and the sorted index of the item of each."""
    flat = is_flat(boxes)
    solids = Boxes(
        np.where(by_base, bases.centre, boxes.centre),
        boxes.axis,
        np.where(by_base, bases.half, boxes.half),
        np.where(flat, RUG_LAYER[0], np.maximum(boxes.low, 0)),
        np.where(flat, RUG_LAYER[1], np.maximum(boxes.high, CLEAR_OF_GROUND)),
    )
    shaped = [i for i in np.flatnonzero(~by_base) if (shape := items[i].footprint) is not None and shape.area > 0]
    covers = {i: _cover(items[i].footprint) for i in shaped}
    covers = {i: parts for i, parts in covers.items() if len(parts[0]) > 1}
    counts = np.ones(len(items), dtype=int)
    counts[list(covers)] = [len(centres) for centres, _ in covers.values()]
    owners = np.repeat(np.arange(len(items)), counts)
    solids, starts = solids[owners], np.cumsum(counts) - counts
    for i, (centres, halves) in covers.items():
        rows = slice(starts[i], starts[i] + counts[i])
        solids.centre[rows], solids.half[rows] = boxes.centre[i] + boxes.axis[i] * centres, halves
    return solids, owners


def obstacle_boxes(items: Sequence[ItemShape], surface: Surface) -> Boxes:
    """The boxes by which things that already stand on a target block it."""
    boxes = item_boxes(items, surface)
    bases = base_boxes(items, boxes)
    solids, _ = solid_boxes(items, boxes, bases, is_tree(boxes, bases))
    return replace(solids, high=np.maximum(solids.high, PAVING_TOP))


class Pieces:
    """The things that the solver moves. Columns have one row a piece, unless they say otherwise."""

    def __init__(self, items: Sequence[ItemShape], surface: Surface) -> None:
        self.items = items
        self.item_boxes = item_boxes(items, surface)
        self.item_bases = base_boxes(items, self.item_boxes)
        riders, supports = resting_pairs(self.item_boxes)
        self.carrier = np.full(len(items), -1)  # for each item, the one that it rests on
        self.carrier[riders] = supports
        self.of_item, self.leader = self._stack(riders, supports)
        self.sizes = np.bincount(self.of_item)
        self.boxes, self.bases = self.item_boxes[self.leader], self.item_bases[self.leader]
        np.maximum.at(self.boxes.high, self.of_item, self.item_boxes.high)
        self.flat = is_flat(self.boxes)
        self.hanging = self.boxes.low > CLEAR_OF_GROUND
        self.stemmed = has_stem(self.boxes, self.bases)
        self.trees = is_tree(self.boxes, self.bases)

    def __len__(self) -> int:
        return len(self.leader)

    def trunks(self, by_base: Bools) -> Boxes:
        """One box a piece: that of its base where asked, else that of its footprint."""
        centres = np.where(by_base, self.bases.centre, self.boxes.centre)
        return replace(self.boxes, centre=centres, half=np.where(by_base, self.bases.half, self.boxes.half))

    def solids(self, by_base: Bools) -> tuple[Boxes, Ints]:
        """The boxes by which the pieces collide, and the sorted index of the piece of each."""
        riding = np.flatnonzero(~mask_of(len(self.items), self.leader))
        below = self.boxes[self.of_item[riding]]
        beyond = np.array([below.offsets(corner) for corner in self.item_boxes[riding].corners().T])
        jutting = riding[np.maximum(beyond.real, beyond.imag).max(0) > OVERHANG]
        members = np.concatenate([self.leader, jutting])
        solids, rows = solid_boxes(
            [self.items[i] for i in members],
            Boxes.joined([self.boxes, self.item_boxes[jutting]]),
            self.item_bases[members],
            np.concatenate([by_base, np.zeros(len(jutting), dtype=bool)]),
        )
        owners = self.of_item[members[rows]]
        order = np.argsort(owners, kind="stable")
        return solids[order], owners[order]

    def is_lopsided(self, piece: int, axis: Points) -> bool:
        """Whether a piece's footprint differs from its mirror image about one of its own axes."""
        shape = self.items[self.leader[piece]].footprint
        if shape is None or not shape.is_valid:
            return False
        along_x = abs((axis * self.boxes.axis[piece].conj()).real) > 0.5
        image = shapely.transform(shape, lambda xy: xy * ([1, -1] if along_x else [-1, 1]))
        return bool(shape.difference(image).area > LOPSIDED * shape.area)

    def members(self, pieces: Ints) -> tuple[Ints, Ints]:
        """The items of some pieces, each after what it rests on, and to which of the pieces each belongs."""
        order = np.lexsort([self.item_boxes.low, self.of_item])
        rows, which = rows_of(self.of_item[order], pieces)
        return order[rows], which

    def _stack(self, riders: Ints, supports: Ints) -> tuple[Ints, Ints]:
        """The piece of each item, and each piece's largest item that rests on no other, in an order set by place."""
        boxes = self.item_boxes
        keys = [boxes.low, boxes.centre.imag, boxes.centre.real, -boxes.area, self.carrier >= 0]
        order = np.lexsort(np.round(np.vstack(keys), 5))
        labels = np.argsort(order)
        while (labels[riders] != labels[supports]).any():
            np.minimum.at(labels, riders, labels[supports])
            np.minimum.at(labels, supports, labels[riders])
        ranks, of_item = np.unique(labels, return_inverse=True)
        return of_item, order[ranks]
