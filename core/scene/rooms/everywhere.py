"""Finds every room of a scene, for when the artist has named no floor."""

from collections.abc import Iterable

from ...errors import LikewiseError
from ...geometry.polygons import is_wider
from ..dimensions import HEADROOM, STEP
from ..floor_ref import FloorRef
from ..item import Item
from ..objects import SceneObject
from ..walls.plan import NARROWEST_ROOM
from .finder import RoomFinder
from .room import Room

SMALLEST_SPAN = 1.5  # square metres, of a floor's object
LARGEST_RUG = 12.0  # square metres, in the open; between walls any sheet is a rug
FLAT_TERRAIN = 0.3  # of its width, for its height


def all_rooms(finder: RoomFinder, among: Iterable[SceneObject] | None = None) -> list[Room]:
    """The rooms of whatever can be stood on, and does not itself stand on a larger floor. Lowest storey first."""
    belongings = _rooms_from_the_largest(finder, finder.index.visible if among is None else among)
    # Bounds can mislead about what is larger: a worktop around a kitchen spans more than it covers.
    rooms = [
        room
        for room in belongings
        if not any(room.owner in objects and _area(other) > _area(room) for other, objects in belongings.items())
    ]
    ceilings = {obj for room in rooms for obj, verdict in room.contents.verdicts.items() if verdict.kind == "CEILING"}
    used = {room.owner for room in rooms if _is_in_use(room)}
    rooms = [room for room in rooms if room.owner in used or room.owner not in ceilings]
    rooms = [room for room in rooms if room.owner in used or not _lies_under(room, rooms)]
    return sorted(rooms, key=lambda room: round(room.floor.surface.level))


def _rooms_from_the_largest(finder: RoomFinder, objects: Iterable[SceneObject]) -> dict[Room, set[SceneObject]]:
    """Each with what belongs to it, which is then not tried as a floor."""
    wide = [obj for obj in objects if obj.span > SMALLEST_SPAN and not obj.mark]
    wide = [
        obj
        for obj in wide
        if obj.type == "CURVE" or (obj.may_be_a_floor and obj.type in ("MESH", "EMPTY") and obj.is_rendered)
    ]
    claimed: set[SceneObject] = set()
    belongings: dict[Room, set[SceneObject]] = {}
    for obj in sorted(wide, key=lambda obj: (-round(obj.span, 2), obj.low[2])):
        if obj in claimed:
            continue
        try:
            rooms = finder.rooms(FloorRef(obj.original))
        except LikewiseError:
            continue
        if _is_ground(obj, rooms):
            belongings |= {room: _belongings(room) for room in rooms}
            claimed.update(rooms[0].floor_objects, *(belongings[room] for room in rooms))
    return belongings


def _area(room: Room) -> float:
    return float(room.floor.polygon.area)


def _is_ground(obj: SceneObject, rooms: list[Room]) -> bool:
    """Whether what can be stood on is a plane, a slab, a terrain or the floor of a shell, and not the top of walls."""
    is_flat = bool(obj.size[2] < FLAT_TERRAIN * obj.size[:2].min())
    if rooms[0].floor.surface.level < obj.low[2] + STEP:
        is_wide = any(is_wider(room.floor.polygon, NARROWEST_ROOM) for room in rooms)
        return is_wide and (is_flat or rooms[0].contents.enclosure.has_walls)
    return is_flat and sum(map(_area, rooms)) > obj.span / 3


def _is_walled(room: Room) -> bool:
    return room.contents.enclosure.has_walls and not room.floor.is_outdoors


def _belongings(room: Room) -> set[SceneObject]:
    """What is no floor, because it is part of this room."""
    found = {obj for obj, verdict in room.contents.verdicts.items() if verdict.kind not in ("CEILING", "WALL")}
    found.update(room.contents.enclosure.walls)
    for item in room.contents.items:
        if not _may_be_a_floor(item, room):
            found.update(obj.whole for obj in item.objects)
    return found


def _may_be_a_floor(item: Item, room: Room) -> bool:
    surface, shape = room.floor.surface, item.shape
    if surface.is_level and shape.bottom > surface.level + HEADROOM:
        return True  # a storey too small to count as a ceiling
    if len(item.objects) > 1 or shape.height >= STEP / 2 or _is_walled(room):
        return False
    lies = shape.bottom < surface.level + STEP / 2 or not surface.is_level
    return not lies or shape.area >= LARGEST_RUG


def _is_in_use(room: Room) -> bool:
    return (_is_walled(room) and bool(room.floor.doors or room.floor.windows)) or not room.contents.is_empty


def _lies_under(room: Room, rooms: list[Room]) -> bool:
    """Whether it is only the ground or the slab beneath other floors."""
    return any(
        other.owner is not room.owner
        and _area(other) < _area(room)
        and other.floor.surface.level > room.floor.surface.level
        and room.floor.polygon.intersects(other.floor.polygon.point_on_surface())
        for other in rooms
    )
