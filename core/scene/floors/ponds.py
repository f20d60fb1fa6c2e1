"""Finds the holes in a floor that hold water. They are part of its design, as a courtyard or a stairwell is not."""

import shapely

from ..dimensions import STEP
from ..floor import Floor
from ..item import footprint
from ..items.index import SceneIndex

WIDEST_WATER = 4.0  # times its hole's area; what is wider is another ground


def ponds_in(floor: Floor, index: SceneIndex) -> shapely.Geometry:
    """Each hole that one object fills, with its top about as high as the bank."""
    holes = [shapely.Polygon(ring) for ring in floor.polygon.interiors]
    return shapely.MultiPolygon([hole for hole in holes if _holds_water(hole, floor, index)])


def _holds_water(hole: shapely.Polygon, floor: Floor, index: SceneIndex) -> bool:
    bank = floor.surface.heights(shapely.get_coordinates(hole))
    low = [obj for obj in index.near(hole, 0) if bank.min() - STEP < obj.high[2] < bank.max() + STEP]
    shapes = index.shapes(
        obj for obj in low if obj.meshes and not obj.mark and obj.low[2] < bank.max() and obj.span > hole.area / 2
    )
    return any(
        shape.area < WIDEST_WATER * hole.area and (footprint(shape) & hole).area > hole.area / 2
        for shape in shapes.values()
    )
