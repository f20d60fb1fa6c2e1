"""Which alternatives suit which items, and how one stands in an item's place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...geometry.plane import as_xy
from ...geometry.transforms import QUARTER, pose
from ...scene.dimensions import HOVER
from ...scene.item import ItemShape
from ..example.example import Example
from .leeway import Leeway

OF_A_SIZE = np.log(
    [1.35, 1.35, 1.5]
)  # by which an alternative may be longer, wider or higher than its item, or less so
THINNEST = 0.1  # m; below this, sizes count as the same


class StandIn(NamedTuple):
    """An alternative in the place of one item of the example."""

    number: int  # among the alternatives
    motion: Floats  # (4, 4) from where it is kept to that place
    shape: ItemShape  # there


def size_misfit(a: Floats, b: Floats) -> float:
    """Of two boxes, each a width, a depth and a height. Up to 1, one may stand for the other."""
    logs = [np.log(np.maximum([max(size[:2]), min(size[:2]), size[2]], THINNEST)) for size in (a, b)]
    return float((np.abs(logs[0] - logs[1]) / OF_A_SIZE).max())


def find_stand_ins(example: Example, leeway: Leeway, alternatives: Sequence[ItemShape]) -> dict[int, list[StandIn]]:
    """By item. Each alternative is for the items that are nearest to it in size, if any is near."""
    items, found = example.stacks.items, dict[int, list[StandIn]]()
    carries = set(example.stacks.support.tolist())
    sizes = {row: (*items[row].size.round(2), round(items[row].height, 2)) for row in range(len(items))}
    for number, shape in enumerate(alternatives):
        misfits = {
            size: size_misfit(np.array(size), np.append(shape.size, shape.height)) for size in set(sizes.values())
        }
        best = min(misfits.values())
        for row in (row for row, size in sizes.items() if misfits[size] <= min(1.0, best + 0.05)):
            is_level = row not in carries or abs(shape.height - items[row].height) < HOVER
            if leeway.is_replaceable[row] and is_level:
                found.setdefault(row, []).append(_stand_in(example, row, number, shape))
    return found


def _stand_in(example: Example, row: int, number: int, shape: ItemShape) -> StandIn:
    """It faces as the item does, and keeps its back to the item's wall, or else its middle."""
    item, stack = example.stacks.items[row], example.stacks.of_item[row]
    is_main = example.stacks.main_item[stack] == row
    is_against, hangs = is_main and example.contact.against[stack], is_main and example.stacks.hanging[stack]
    back = example.backs[stack] if is_main else 1j * np.exp(1j * item.angle)
    angle = float(np.angle(back)) - QUARTER
    depth = 2 * float(example.stacks.item_boxes[[row]].reach(back)[0])
    is_deep = depth > item.size.mean()
    if not shape.has_front and is_deep != (shape.size[1] > shape.size[0]):
        angle, own_depth = angle + QUARTER, shape.size[0]
    else:
        own_depth = shape.size[1]
    centre = item.centre + as_xy(np.array([back]))[0] * (depth - own_depth) / 2 * is_against
    # A picture keeps its middle, and a pendant its top.
    bottom = item.bottom + (item.height - shape.height) * (0.0 if not hangs else 0.5 if is_against else 1.0)
    motion = pose(np.array([*centre, bottom]), angle - shape.angle) @ pose(-np.array([*shape.centre, shape.bottom]))
    placed = replace(shape, centre=centre, angle=angle, bottom=bottom, top=bottom + shape.height, up=None)
    return StandIn(number, motion, placed)
