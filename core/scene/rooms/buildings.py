"""A finished, empty house on a lot is part of the garden's design, although it has real walls."""

from collections.abc import Collection
from dataclasses import replace

import shapely

from ..dimensions import REACH
from ..item import footprint
from ..objects import SceneObject
from ..walls.ceilings import Ceiling
from ..walls.enclosure import Enclosure
from ..walls.plan import THICKEST_WALL
from .contents import RoomContents
from .room import Room
from .storeys import Storey


def with_buildings_as_items(grounds: Room, storey: Storey, ignored: Collection[SceneObject]) -> Room:
    """The whole lot, if each building on it is unmarked, has a roof and holds no furniture."""
    enclosure = storey.enclosure
    buildings = tuple(enclosure.walls)
    if not grounds.floor.is_outdoors or not buildings or any(obj.inherited_mark for obj in buildings):
        return grounds
    indoors = [storey.room(floor, ignored).contents for floor in storey.floors if not floor.is_outdoors]
    if not all(room.is_empty for room in indoors):
        return grounds
    roofs = (obj for room in indoors for obj, verdict in room.verdicts.items() if verdict.kind == "CEILING")
    roofed = shapely.union_all([footprint(shape) for shape in enclosure.index.shapes(roofs).values()])
    if not all(_is_roofed(obj, roofed, enclosure) for obj in buildings):
        return grounds
    lot = replace(enclosure.floor, name=grounds.name, is_outdoors=True)
    bare = Enclosure(lot, enclosure.index, enclosure.floor_objects, {*ignored, *buildings})
    return replace(
        grounds, contents=RoomContents(lot, bare, ignored), buildings=buildings, found_as=grounds.floor.polygon
    )


def _is_roofed(wall: SceneObject, roofed: shapely.Geometry, enclosure: Enclosure) -> bool:
    """Whether it stands in an area that has a roof, or has one in its own mesh."""
    shape = enclosure.index.shapes([wall])[wall]
    if roofed.dwithin(shapely.Point(shape.centre), REACH):
        return True
    roof = enclosure.index.once(Ceiling, wall, enclosure.floor.surface.level)
    return bool(shape.size.min() > THICKEST_WALL and roof.area > shape.area / 2)
