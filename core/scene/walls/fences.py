"""Tells the fence or the hedge round a garden from the walls round a room."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..dimensions import CROWN, LARGEST_OPEN_ROOM, STEP
from ..floor import Floor
from ..items.fence_items import fence_objects
from ..items.index import SceneIndex
from ..objects import SceneObject, object_middles
from .rules import TALL

OVER_FENCE = 0.8  # m by which a tree or a house rises over a fence, at least; no furniture does so over its walls
HIGHEST_FENCE = 3.05  # m; what is higher is a wall, whatever stands within it


def fences_among(objects: Sequence[SceneObject], floor: Floor, index: SceneIndex) -> set[SceneObject]:
    """Among what is on a floor with no ceiling. A fence as high as a wall needs a tree or a house within it."""
    level, area = floor.surface.level, floor.polygon.area
    bulky = [obj for obj in objects if obj.size[:2].min() > CROWN and obj.span < area / 2 and obj.low[2] < level + STEP]
    is_within = shapely.contains_xy(floor.polygon, *object_middles(bulky).T)
    top = max((obj.high[2] - level for obj, within in zip(bulky, is_within, strict=True) if within), default=0)
    if area < LARGEST_OPEN_ROOM and top < TALL + OVER_FENCE:
        return set()
    highest = level + np.clip(top - OVER_FENCE, TALL, HIGHEST_FENCE)
    return fence_objects([obj for obj in objects if obj.high[2] <= highest], floor, index)
