"""Finds the terrain under a flat lot, and decides whether things stand on it or on the lot itself."""

from typing import NamedTuple

import bpy
import numpy as np
import shapely

from ...core.floors.ground import Ground, walkable
from ...core.floors.solids import Solid
from ...core.floors.surroundings import Surroundings
from ...core.geometry.mesh import merged
from ...core.geometry.polygons import points_over
from ...core.geometry.surface import Relief, Surface
from ..paint.listing import listed_images, offered_maps
from .geometry import Geometry

OVERHEAD = 1.5  # m; a mesh that begins higher over a lot is a roof
ON_FLOOR = 0.03  # m
ON_SLOPE = 0.5  # m; roots and boulders are sunk, and a box's low corner lies downhill of its centre


class Terrain(NamedTuple):
    obj: bpy.types.Object
    surface: Surface


def is_painted(obj: bpy.types.Object) -> bool:
    """Whether it has a map other than its materials, which a mere outline may have too."""
    return any(held.kind != "MATERIALS" for held in offered_maps(obj, listed_images(obj)))


def is_line(obj: bpy.types.Object) -> bool:
    return bool(obj.type == "CURVE" and (obj.data.dimensions == "3D" or obj.data.fill_mode == "NONE"))


class Terrains:
    """Reads each terrain once, however many lots lie over it."""

    def __init__(self, geometry: Geometry, surroundings: Surroundings, objects: dict[Solid, bpy.types.Object]) -> None:
        self._geometry, self._surroundings, self._objects = geometry, surroundings, objects
        self._grounds: dict[bpy.types.Object, Ground | None] = {}

    def ground(self, obj: bpy.types.Object) -> Ground | None:
        if obj not in self._grounds:
            mesh = merged(self._geometry.own_parts(obj))
            self._grounds[obj] = walkable(mesh) if np.isfinite(mesh.vertices).all() and len(mesh.triangles) else None
        return self._grounds[obj]

    def under(
        self, lot: bpy.types.Object, polygon: shapely.Polygon, level: float, known: bpy.types.Object | None = None
    ) -> Terrain | None:
        """The mesh nearest in height of those that lie under all of a lot and reach beyond it."""
        low, high = np.reshape(polygon.bounds, (2, 2))
        slack, probes, found = 0.02 * (high - low), points_over(polygon), []
        for solid in self._surroundings.around(low + slack, high - slack):
            obj = self._objects[solid]
            is_larger = (solid.high - solid.low)[:2].prod() > 1.05 * (high - low).prod()
            is_low = solid.low[2] < level + OVERHEAD or obj == known or is_line(lot)
            if obj == lot or solid.mark or not is_larger or not is_low or not (ground := self.ground(obj)):
                continue
            terrain = Terrain(obj, ground.surface)
            if (not ground.surface.is_level or ground.surface.level < level + ON_SLOPE) and self.cover(
                terrain, polygon
            ) > 0.9:
                found.append((abs(np.median(ground.surface.heights(probes)) - level), obj.name, terrain))
        return min(found)[2] if found else None

    def cover(self, terrain: Terrain, polygon: shapely.Polygon) -> float:
        """The share of a lot that a terrain lies under."""
        probes, ground = points_over(polygon), self.ground(terrain.obj)
        if isinstance(terrain.surface, Relief):
            return float((terrain.surface.highest(probes)[0] >= 0).mean())
        return float(shapely.intersects_xy(ground.shadow, *probes.T).mean()) if ground else 0.0

    def votes(self, terrain: Terrain, polygon: shapely.Polygon, level: float, lot: Solid) -> tuple[int, int]:
        """How many objects over a lot stand only on the lot, and how many only on the terrain."""
        solids = [solid for solid in self._surroundings.near(polygon, 0) if solid is not lot]
        lows, highs = (np.reshape([getattr(solid, end) for solid in solids], (-1, 3)) for end in ("low", "high"))
        centres = (lows + highs)[:, :2] / 2
        counted = shapely.contains_xy(polygon, *centres.T) & (highs[:, 2] > lows[:, 2])
        counted &= (highs - lows)[:, :2].prod(1) < polygon.area
        from_lot = np.abs(lows[counted, 2] - level)
        heights = terrain.surface.heights(centres[counted])
        from_terrain, apart = np.abs(lows[counted, 2] - heights), np.abs(heights - level) > ON_FLOOR / 3
        on_lot = apart & (from_lot < ON_FLOOR) & (from_lot < from_terrain)
        on_terrain = apart & (from_terrain < ON_SLOPE) & (from_terrain < from_lot)
        return int(on_lot.sum()), int(on_terrain.sum())
