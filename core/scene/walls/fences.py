"""Tells the fence or the hedge round a garden from the walls round a room."""

from collections.abc import Sequence

import shapely

from ..dimensions import CROWN, LARGEST_OPEN_ROOM
from ..floor import Floor
from ..items.fence_items import fence_objects
from ..items.index import SceneIndex
from ..objects import SceneObject, object_middles
from .rules import FULL_HEIGHT, TALL

TOWERING = 0.8  # m by which a tree or a house rises over a fence, at least; no furniture does so over its walls


def fences_among(objects: Sequence[SceneObject], floor: Floor, index: SceneIndex) -> set[SceneObject]:
    """Among what stands on a floor with no ceiling. A fence as high as a wall needs a tree or a house within it."""
    level = floor.surface.level
    towering = [obj for obj in objects if obj.size[:2].min() > CROWN and obj.high[2] > level + TALL + TOWERING]
    is_within = shapely.contains_xy(floor.polygon, *object_middles(towering).T)
    top = max((obj.high[2] for obj, within in zip(towering, is_within, strict=True) if within), default=level)
    if floor.polygon.area < LARGEST_OPEN_ROOM and top == level:
        return set()
    highest = max(level + TALL, min(level + FULL_HEIGHT, top - TOWERING))
    return fence_objects([obj for obj in objects if obj.high[2] <= highest], floor, index)
