"""A finished, empty house on a lot is part of the garden's design, although it has real walls."""

from collections.abc import Collection
from dataclasses import replace

from ..objects import SceneObject
from ..walls.ceilings import Ceiling
from ..walls.enclosure import Enclosure
from ..walls.plan import THICKEST_WALL
from .contents import RoomContents
from .room import Room
from .storeys import Storey


def with_buildings_as_items(grounds: Room, storey: Storey, ignored: Collection[SceneObject]) -> Room:
    """The whole lot, if each building on it is one unmarked mesh with its roof, and holds no furniture."""
    enclosure = storey.enclosure
    buildings = tuple(enclosure.walls)
    if not grounds.floor.is_outdoors or not buildings or not all(_is_whole(obj, enclosure) for obj in buildings):
        return grounds
    if not all(storey.room(floor, ignored).contents.is_empty for floor in storey.floors if not floor.is_outdoors):
        return grounds
    lot = replace(enclosure.floor, name=grounds.name, is_outdoors=True)
    bare = Enclosure(lot, enclosure.index, enclosure.floor_objects, {*ignored, *buildings})
    return replace(
        grounds, contents=RoomContents(lot, bare, ignored), buildings=buildings, found_as=grounds.floor.polygon
    )


def _is_whole(obj: SceneObject, enclosure: Enclosure) -> bool:
    shape = enclosure.index.shapes([obj])[obj]
    roof = enclosure.index.once(Ceiling, obj, enclosure.floor.surface.level)
    return bool(not obj.inherited_mark and shape.size.min() > THICKEST_WALL and roof.area > shape.area / 2)
