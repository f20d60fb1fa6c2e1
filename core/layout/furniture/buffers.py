"""A buffer is a collider with the free floor that it had around it in the example, which others should leave free."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, collisions
from ...geometry.indexing import mask_of
from ...geometry.plane import Points
from ..example.example import Example

FRONT_BUFFER, SIDE_BUFFER, NARROW_BUFFER = 0.75, 0.5, 0.1  # metres: to use a stack, to walk round it, beside a cupboard
WALKED_ROUND = 1.2  # a stack that stands this far out from its wall is reached from the sides, like a bed
DEPTH_SHARES = (0.3, 0.6, 1.0)  # of a buffer's full depth, which are tried in turn


def find_buffers(example: Example, wanted: Bools) -> Boxes:
    """A box for each of the example's colliders. Those of the wanted stacks are grown, unless they are flat."""
    colliders = example.colliders
    rows = np.flatnonzero((wanted & ~example.stacks.flat)[colliders.stack])
    stacks, own, clear = colliders.stack[rows], colliders.boxes[rows], colliders.clear_of_walls[rows]
    others = Boxes.joined([own, example.outline.edges.boxes])
    owners = np.concatenate([stacks, np.full(len(example.outline.edges), -1)])

    buffers = clear
    for sides, most in _full_depths(example, stacks, clear):
        buffers = buffers.grown(sides, _free_depths(buffers, stacks, sides, most, others, owners))

    wall_sides = example.contact.side[stacks]
    sunk_in_wall = 2 * np.maximum(own.reach(wall_sides) - clear.reach(wall_sides), 0)
    result = colliders.boxes[np.arange(len(colliders.boxes))]
    result[rows] = buffers.grown(wall_sides, sunk_in_wall)
    return result


def _full_depths(example: Example, stacks: Ints, boxes: Boxes) -> list[tuple[Points, Floats]]:
    """For the front, the back and both flanks of the boxes of some stacks: the direction, and the metres wanted."""
    fronts = boxes.axis * np.round(-example.backs[stacks] * boxes.axis.conj())
    along_an_axis = np.abs(np.abs(fronts) - 1) < SLACK
    fronts = np.where(along_an_axis, fronts, -1j * boxes.axis)
    deep = 2 * boxes.reach(fronts) > WALKED_ROUND
    flanks = np.where(example.contact.beside[stacks] & ~deep, NARROW_BUFFER, SIDE_BUFFER)
    crowns = example.stacks.full_boxes.reach(example.backs)[stacks] * example.by_base[stacks]
    return [
        (fronts, np.maximum(FRONT_BUFFER, crowns)),
        (-fronts, np.maximum(SIDE_BUFFER, crowns)),
        (1j * fronts, np.maximum(flanks, crowns)),
        (-1j * fronts, np.maximum(flanks, crowns)),
    ]


def _free_depths(boxes: Boxes, stacks: Ints, sides: Points, most: Floats, others: Boxes, owners: Ints) -> Floats:
    """How far one side of each box can move out before it meets one of `others` that another stack owns."""
    depths = np.zeros(len(boxes))
    for share in DEPTH_SHARES:
        strips = boxes.grown(sides, share * most).grown(-sides, -2 * boxes.reach(sides))
        i, j = collisions(replace(strips, half=strips.half - 2 * SLACK * (1 + 1j)), others)
        blocked = mask_of(len(boxes), i[owners[j] != stacks[i]])
        depths = np.where(blocked, depths, share * most)
    return depths
