"""Finds the terrain under a flat floor, and tells whether items stand on it or on the floor itself."""

from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.mesh import Mesh, merged, plan_areas, triangle_bounds
from ...geometry.polygons import points_over
from ...geometry.surface import Surface, UnevenSurface
from ..dimensions import LOT_GAP, TERRAIN_GAP
from ..floor import Floor
from ..items.index import SceneIndex
from ..objects import SceneObject, object_bounds
from .walkable import Walkable, walkable_top

OVERHEAD = 1.5  # m; a mesh that begins higher over a floor is a roof
LEAST_COVER = 0.25  # of a floor's area, for the faces under it; planks with the widest joints have more


class Terrain(NamedTuple):
    obj: SceneObject
    surface: Surface


def terrain_under(
    floor: Floor, owner: SceneObject, index: SceneIndex, known: SceneObject | None = None
) -> Terrain | None:
    """The mesh nearest in height of those that lie under all of a floor and reach beyond it."""
    if not floor.surface.is_level and not owner.is_line:
        return None
    level, (low, high) = floor.surface.level, np.reshape(floor.polygon.bounds, (2, 2))
    slack, found = 0.02 * (high - low), []
    for obj in index.around(low + slack, high - slack):
        is_larger = obj.span > 1.05 * (high - low).prod()
        is_low = obj.low[2] < level + OVERHEAD or obj is known or owner.is_line
        if obj is owner or obj.mark or not is_larger or not is_low or not _may_lie_under(obj, floor.polygon, index):
            continue
        walkable = index.once(_top_of, obj)
        if walkable is None or (walkable.surface.is_level and walkable.surface.level >= level + TERRAIN_GAP):
            continue
        terrain = Terrain(obj, walkable.surface)
        if share_over(terrain, floor.polygon, index) > 0.9:
            height = np.median(terrain.surface.heights(points_over(floor.polygon)))
            found.append((abs(height - level), terrain))
    return min(found, key=lambda pair: (pair[0], pair[1].obj.name))[1] if found else None


def share_over(terrain: Terrain, polygon: shapely.Polygon, index: SceneIndex) -> float:
    """How much of a polygon lies over a terrain."""
    points = points_over(polygon)
    if isinstance(terrain.surface, UnevenSurface):
        return float((terrain.surface.highest(points)[0] >= 0).mean())
    walkable = index.once(_top_of, terrain.obj)
    return float(shapely.intersects_xy(walkable.shadow, *points.T).mean()) if walkable else 0.0


def count_standing(floor: Floor, owner: SceneObject, terrain: Terrain, index: SceneIndex) -> tuple[int, int]:
    """How many objects over a floor stand only on it, and how many only on the terrain."""
    lows, highs = object_bounds([obj for obj in index.near(floor.polygon, 0) if obj is not owner])
    centres = (lows + highs)[:, :2] / 2
    counted = shapely.contains_xy(floor.polygon, *centres.T) & (highs[:, 2] > lows[:, 2])
    counted &= (highs - lows)[:, :2].prod(1) < floor.polygon.area
    bottoms, heights = lows[counted, 2], terrain.surface.heights(centres[counted])
    from_floor, from_terrain = np.abs(bottoms - floor.surface.level), np.abs(bottoms - heights)
    tells = np.abs(heights - floor.surface.level) > LOT_GAP / 3
    on_floor = tells & (from_floor < LOT_GAP) & (from_floor < from_terrain)
    on_terrain = tells & (from_terrain < TERRAIN_GAP) & (from_terrain < from_floor)
    return int(on_floor.sum()), int(on_terrain.sum())


def _may_lie_under(obj: SceneObject, polygon: shapely.Polygon, index: SceneIndex) -> bool:
    """Whether enough faces come near a polygon to carry it. It spares a ring of trees the slow search for its top."""
    (x0, y0, _), (x1, y1, _), areas = index.once(_faces_from_above, obj)
    left, near, right, far = polygon.bounds
    return bool(areas[(x0 < right) & (x1 > left) & (y0 < far) & (y1 > near)].sum() > LEAST_COVER * polygon.area)


def _faces_from_above(obj: SceneObject) -> tuple[Floats, Floats, Floats]:
    """The (3, m) bounds and the (m,) areas of its triangles."""
    mesh = _mesh_of(obj)
    return *triangle_bounds(mesh), np.abs(plan_areas(mesh)[0])


def _top_of(obj: SceneObject) -> Walkable | None:
    mesh = _mesh_of(obj)
    return walkable_top(mesh) if len(mesh.triangles) else None


def _mesh_of(obj: SceneObject) -> Mesh:
    """In the world; empty if it cannot be a terrain."""
    mesh = merged(obj.floor_meshes if obj.type == "MESH" else ())
    return mesh if mesh.is_finite else merged(())
