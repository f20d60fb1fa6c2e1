"""Finds the lintels that are objects of their own, as in a kit of modules, and the frames under them."""

from collections.abc import Mapping

import numpy as np
import shapely

from ..dimensions import HANGING, SAME_LEVEL, WALL_TOUCH
from ..item import ItemShape, footprint
from ..objects import SceneObject
from ..verdict import Verdict
from .enclosure import Enclosure
from .rules import RUN, THICKEST_SLAB

LOWEST_LINTEL = 1.5  # m
NEARLY = 0.85  # of the walls' height, for its top


def find_lintels(shapes: Mapping[SceneObject, ItemShape], enclosure: Enclosure) -> dict[SceneObject, Verdict]:
    """A lintel is nearly as high as the walls and meets one with its end. A wall cupboard meets it with its back."""
    level, barrier = enclosure.floor.surface.level, enclosure.barrier
    slabs = {obj: shape for obj, shape in shapes.items() if shape.size.min() < THICKEST_SLAB < shape.size.max()}
    lintels = {
        obj: shape
        for obj, shape in slabs.items()
        if shape.bottom > level + LOWEST_LINTEL
        and NEARLY * enclosure.top < shape.top - level < enclosure.top + WALL_TOUCH
        if (shape.height > HANGING or shape.size.max() > RUN) and _leaves_a_wall(shape, barrier)
    }
    frames = [obj for obj, shape in slabs.items() if any(_is_under(shape, lintel) for lintel in lintels.values())]
    joined = [obj for obj in shapes for lintel in lintels.values() if _is_joined_to(shapes[obj], lintel, level)]
    return {
        **dict.fromkeys(joined, Verdict("WALL", "it is joined to a lintel")),
        **dict.fromkeys(frames, Verdict("DOOR", "it stands under a lintel")),
        **dict.fromkeys(lintels, Verdict("WALL", "it is a lintel")),
    }


def _leaves_a_wall(shape: ItemShape, barrier: shapely.Geometry) -> bool:
    ends = shapely.points(shape.centre + np.outer([-1, 1], shape.direction) * shape.size.max() / 2)
    is_clear = not barrier.dwithin(shapely.Point(shape.centre), THICKEST_SLAB)
    return is_clear and bool(barrier.dwithin(ends, WALL_TOUCH).any())


def _is_under(shape: ItemShape, lintel: ItemShape) -> bool:
    reaches = abs(shape.top - lintel.bottom) < WALL_TOUCH
    return reaches and (footprint(shape) & footprint(lintel)).area > shape.area / 2


def _is_joined_to(shape: ItemShape, lintel: ItemShape, level: float) -> bool:
    """Whether it is a post under a lintel, or a beam that carries it on."""
    is_post = shape.size.max() < THICKEST_SLAB and shape.bottom < level + WALL_TOUCH
    is_beam = shape.size.min() < lintel.size.min() + WALL_TOUCH and abs(shape.bottom - lintel.bottom) < SAME_LEVEL
    reaches = lintel.bottom - WALL_TOUCH < shape.top < lintel.top + WALL_TOUCH
    return bool((is_post or is_beam) and reaches and footprint(shape).dwithin(footprint(lintel), WALL_TOUCH))
