"""The boxes by which stacks and obstacles collide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, collides, cover
from ...geometry.indexing import mask_of, rows_of
from ...geometry.plane import Motions, Points, as_points, as_xy, nearest, turns_along
from ...geometry.surface import Surface
from ...scene.dimensions import CLEAR_OF_GROUND, HANGING
from ...scene.item import ItemShape
from ...scene.items.fence_parts import route_boxes
from ...scene.items.standing import base_boxes, is_flat, is_tree, item_boxes
from .roles import StackRoles
from .stacks import Stacks
from .wall_contact import WallContact, clear_of_walls

OVERHANG = 0.05  # metres that an item may stick out from its support without a box of its own
LEAST_CORE = 0.1  # the share of its width that even the most crowded plant keeps to itself

# Flat items get heights under the ground, where they meet only each other and the roots of plants.
RUG_LAYER = (-3.0, -2.0)
PAVING_TOP = -1.0  # a flat obstacle reaches up to here, so that it stops even a plant that stood on a flat item

_cover = lru_cache(maxsize=512)(cover)


@dataclass(frozen=True, eq=False)
class Colliders:
    """One or more boxes for each stack, sorted by stack."""

    stack: Ints  # whose each box is
    boxes: Boxes  # for tests against other stacks, obstacles and clearances
    clear_of_walls: Boxes  # for tests against the outline: never shrunk for a crowd, but less what is sunk in a wall
    radii: Floats  # one a stack: metres from its centre to a corner of what collides

    def at(self, stacks: Ints, motions: Motions) -> tuple[Boxes, Ints]:
        """The boxes of moved stacks, and to which of them each belongs."""
        rows, which = rows_of(self.stack, stacks)
        return self.boxes[rows].moved(motions[which]), which

    def meet(self, others: Boxes) -> Bools:
        """Which stacks overlap any of some boxes, where they stand in the example."""
        return mask_of(len(self.radii), self.stack[collides(self.boxes, others)])


def find_colliders(stacks: Stacks, roles: StackRoles, contact: WallContact, by_base: Bools) -> Colliders:
    """`by_base` says which stacks collide only by their base, as a tree does by its trunk."""
    layout_boxes = stacks.boxes_or_bases(by_base)
    whole, owners = _stack_colliders(stacks, by_base)
    boxes = _shrunk_to_cores(whole, owners, layout_boxes, roles.overlapping & ~by_base, roles.planted)
    boxes = _rooted(boxes, (roles.scattered | stacks.trees)[owners], stacks.flat[owners])
    single = np.bincount(owners) == 1
    firsts = np.searchsorted(owners, np.arange(len(stacks)))
    radii = np.abs(np.where(single, boxes.half[firsts], layout_boxes.half))
    return Colliders(owners, boxes, clear_of_walls(whole, contact[owners]), radii)


def obstacle_colliders(items: Sequence[ItemShape], surface: Surface) -> Boxes:
    """The boxes by which a target's obstacles block it."""
    boxes = item_boxes(items, surface)
    bases = base_boxes(items, boxes)
    colliders, _ = _item_colliders(items, boxes, bases, is_tree(boxes, bases))
    return replace(colliders, high=np.maximum(colliders.high, PAVING_TOP))


def paved_colliders(triangles: Points) -> Boxes:
    """A box round each of (n, 3) triangles of paving or water, along its longest side, that stops all that stands."""
    sides = np.roll(triangles, -1, axis=1) - triangles
    axes = turns_along(np.take_along_axis(sides, np.abs(sides).argmax(1)[:, None], 1)[:, 0])
    local = as_xy(triangles / axes[:, None])
    low, high = as_points(local.min(1)), as_points(local.max(1))
    heights = np.repeat([[RUG_LAYER[0]], [HANGING]], len(axes), axis=1)
    return Boxes(np.asarray(axes * (low + high) / 2, complex), axes, (high - low) / 2, *heights)


def _item_colliders(items: Sequence[ItemShape], boxes: Boxes, bases: Boxes, by_base: Bools) -> tuple[Boxes, Ints]:
    """The boxes by which items collide, and the sorted index of the item of each."""
    flat = is_flat(boxes)
    colliders = Boxes(
        np.where(by_base, bases.centre, boxes.centre),
        boxes.axis,
        np.where(by_base, bases.half, boxes.half),
        np.where(flat, RUG_LAYER[0], np.maximum(boxes.low, 0)),
        np.where(flat, RUG_LAYER[1], np.maximum(boxes.high, CLEAR_OF_GROUND)),
    )
    covers = {}  # of the footprints that take more than one box
    for i in np.flatnonzero(~by_base):
        footprint = items[i].footprint
        if footprint is None or not footprint.area > 0:
            continue
        if items[i].strip_width:  # no few boxes cover a fence that goes round the lot in one piece
            pieces = route_boxes(items[i])
            covers[i] = pieces.centre, pieces.axis, pieces.half
            continue
        centres, halves = _cover(footprint)
        if len(centres) > 1:
            covers[i] = boxes.centre[i] + boxes.axis[i] * centres, boxes.axis[i : i + 1], halves
    counts = np.ones(len(items), dtype=int)
    counts[list(covers)] = [len(centres) for centres, *_ in covers.values()]
    owners = np.repeat(np.arange(len(items)), counts)
    colliders, starts = colliders[owners], np.cumsum(counts) - counts
    for i, cover_boxes in covers.items():
        rows = slice(starts[i], starts[i] + counts[i])
        colliders.centre[rows], colliders.axis[rows], colliders.half[rows] = cover_boxes
    return colliders, owners


def _stack_colliders(stacks: Stacks, by_base: Bools) -> tuple[Boxes, Ints]:
    """The boxes of each main item and of what juts out from it, and the sorted index of the stack of each."""
    resting = np.flatnonzero(~mask_of(len(stacks.items), stacks.main_item))
    below = stacks.full_boxes[stacks.of_item[resting]]
    beyond = np.array([below.offsets(corner) for corner in stacks.item_boxes[resting].corners().T])
    jutting = resting[np.maximum(beyond.real, beyond.imag).max(0) > OVERHANG]
    members = np.concatenate([stacks.main_item, jutting])
    colliders, rows = _item_colliders(
        [stacks.items[i] for i in members],
        Boxes.joined([stacks.full_boxes, stacks.item_boxes[jutting]]),
        stacks.item_bases[members],
        np.concatenate([by_base, np.zeros(len(jutting), dtype=bool)]),
    )
    owners = stacks.of_item[members[rows]]
    order = np.argsort(owners, kind="stable")
    return colliders[order], owners[order]


def _shrunk_to_cores(boxes: Boxes, owners: Ints, layout_boxes: Boxes, shrinking: Bools, planted: Bools) -> Boxes:
    """The boxes of some stacks cut down to the core that no other planted stack reached into."""
    if not shrinking.any():
        return boxes
    centres, shares = layout_boxes.centre, np.ones(len(layout_boxes))
    free_radii = nearest(centres[planted], centres[shrinking], 2)[0][:, 1] / 2
    shares[shrinking] = np.clip(free_radii / np.abs(layout_boxes.half[shrinking]), LEAST_CORE, 1)
    centres, shares = centres[owners], shares[owners]
    return replace(boxes, centre=centres + (boxes.centre - centres) * shares, half=boxes.half * shares)


def _rooted(boxes: Boxes, plants: Bools, flat: Bools) -> Boxes:
    """The boxes of plants carried down to the layer of flat items, so that they keep off paving."""
    standing = plants & (boxes.low == 0)
    rooted = replace(boxes, low=np.where(standing, RUG_LAYER[0], boxes.low))
    paved = standing & collides(rooted, boxes[flat])
    return replace(rooted, low=np.where(paved, (RUG_LAYER[1] + PAVING_TOP) / 2, rooted.low))
