"""The items in one hierarchy that are only parented together, such as a table and its chairs."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.graphs import connected
from ..dimensions import PART_GAP, SUNK, WALL_TOUCH
from ..objects import SceneObject, object_bounds
from .assembly import assembled
from .index import SceneIndex

STICKS_OUT = 0.1  # m; a door, a drawer or a castor lies within this of the box of what it belongs to


def separable_items(objects: Sequence[SceneObject], index: SceneIndex) -> list[list[SceneObject]]:
    """The objects of one item, as the items that they would be without their parents.

    An empty that holds several of those is in none.
    """
    among = set(objects)
    shown = [obj for obj in objects if obj.meshes]
    if len(shown) < 2 or not any(obj.parent in among for obj in shown):
        return [list(objects)]
    bodies = [item.objects for item in assembled(index.items([obj] for obj in shown), index, None)]
    labels = _labels(bodies, among)
    label_of = {obj: label for body, label in zip(bodies, labels, strict=True) for obj in body}
    if len(set(labels)) == 1:
        return [list(objects)]
    items: dict[int, list[SceneObject]] = {}
    for obj in objects:
        label = label_of[obj] if obj in label_of else _label_of_unseen(obj, label_of)
        if label is not None:
            items.setdefault(label, []).append(obj)
    return list(items.values())


def _labels(bodies: Sequence[Sequence[SceneObject]], among: set[SceneObject]) -> list[int]:
    """Equal for the bodies of one item. Those without a parent have been found to be one already."""
    boxes = np.array([(lows.min(0), highs.max(0)) for lows, highs in map(object_bounds, bodies)])
    outlines = shapely.box(*(boxes[:, 0, :2] - WALL_TOUCH).T, *boxes[:, 1, :2].T)
    a, b = shapely.STRtree(outlines).query(outlines)
    volumes = np.ptp(boxes, axis=1).prod(1)
    linked = (volumes[a] <= volumes[b]) & _could_be_parts(boxes[a], boxes[b])
    loose = np.flatnonzero([any(obj.parent not in among for obj in body) for body in bodies])
    return connected(len(bodies), np.r_[a[linked], loose[:-1]], np.r_[b[linked], loose[1:]]).tolist()


def _could_be_parts(smaller: Floats, larger: Floats) -> Bools:
    """For pairs of (n, 2, 3) boxes that meet from above: unless they stand side by side, or one is over the other."""
    (low, high), (main_low, main_high) = smaller.transpose(1, 0, 2), larger.transpose(1, 0, 2)
    sticks_out = np.maximum(main_low - low, high - main_high).max(1) > STICKS_OUT
    is_stacked = np.maximum(low - main_high, main_low - high)[:, 2] > -SUNK
    is_beside = np.abs(low - main_low)[:, 2] < PART_GAP
    return ~(sticks_out & (is_stacked | is_beside))


def _label_of_unseen(obj: SceneObject, label_of: dict[SceneObject, int]) -> int | None:
    """That of the meshes under it, or else of the nearest above it."""
    below = {label_of[member] for member in obj.family() if member in label_of}
    if below:
        return below.pop() if len(below) == 1 else None
    if obj.parent is None:
        return None
    return label_of[obj.parent] if obj.parent in label_of else _label_of_unseen(obj.parent, label_of)
