"""Finds the seas and lakes that cover part of an uneven floor."""

from collections.abc import Iterable

import numpy as np
import shapely

from ...geometry.mesh import merged, plan_areas
from ...geometry.polygons import points_over
from ...geometry.surface import UnevenSurface
from ..floor import Floor, Water
from ..item import ItemShape, footprint
from ..items.index import SceneIndex
from ..objects import SceneObject

SMALLEST_WATER = 10.0  # square metres; a smaller one is an obstacle like any other
LEAST_COVERED = 1.0  # square metres of the floor; a road or a lot next door only touches it
SHALLOWEST = 0.1  # m at its deepest; paving lies on the ground
WAVES = 0.03  # of its width, by which its top may rise and fall


def waters_over(floor: Floor, near: Iterable[SceneObject], index: SceneIndex) -> tuple[Water, ...]:
    """Each wide object with a level top that some of the ground is under, and some above."""
    if not isinstance(floor.surface, UnevenSurface):
        return ()
    heights = floor.surface.mesh.vertices[:, 2]
    between = [obj for obj in near if obj.span > SMALLEST_WATER and heights.min() < obj.high[2] < heights.max()]
    shapes = index.shapes(obj for obj in between if obj.meshes)
    over = {obj: shape for obj, shape in shapes.items() if _has_depth(shape, floor)}
    waters = [Water(footprint(shape), shape.top) for obj, shape in over.items() if _has_level_top(obj, shape)]
    shapely.prepare([water.shape for water in waters])
    return tuple(waters)


def _has_depth(shape: ItemShape, floor: Floor) -> bool:
    covered = footprint(shape) & floor.polygon
    return covered.area > LEAST_COVERED and floor.surface.heights(points_over(covered)).min() < shape.top - SHALLOWEST


def _has_level_top(obj: SceneObject, shape: ItemShape) -> bool:
    mesh = merged(obj.meshes)
    at_top = mesh.vertices[mesh.triangles, 2].min(1) > shape.top - WAVES * shape.size.min()
    return bool(np.abs(plan_areas(mesh)[0])[at_top].sum() > 0.9 * footprint(shape).area)
