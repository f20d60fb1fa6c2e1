"""The rooms around some rooms, divided into flats."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import shapely

from ...arrays import Floats
from ...errors import LikewiseError
from ..dimensions import REACH, STEP
from ..floor_ref import FloorRef
from ..objects import SceneObject
from ..rooms.finder import RoomFinder
from ..rooms.room import Room
from ..walls.plan import NARROWEST_ROOM
from .connections import BEYOND, Connections, may_be_in_a_flat
from .flats import flats_of
from .likeness import profiles_of


@dataclass(frozen=True, eq=False)
class Flat:
    rooms: list[Room]
    rows: list[int]  # of those in `connections`
    connections: Connections

    @cached_property
    def profiles(self) -> Floats:
        return profiles_of(self.connections, self.rows)


class Premises:
    """Has all rooms indoors that are connected with some rooms, whether they are selected or not."""

    def __init__(self, finder: RoomFinder, rooms: Sequence[Room]) -> None:
        found = [room for room in _with_neighbours(finder, rooms) if not room.floor.is_outdoors]
        self._connections = Connections([room.floor for room in found])
        self._rows = {room.place: row for row, room in enumerate(found)}
        flats = flats_of(self._connections) if found else []
        self.flats = [Flat([found[row] for row in rows], rows, self._connections) for rows in flats]
        self._flat_at = {room.place: flat for flat in self.flats for room in flat.rooms}

    def flat_of(self, room: Room) -> Flat | None:
        """None for the grounds."""
        return self._flat_at.get(room.place)

    def is_sealed(self, room: Room) -> bool:
        return room.place in self._rows and self._connections.is_sealed(self._rows[room.place])

    def has_door_to_a_room(self, room: Room) -> bool:
        return room.place in self._rows and bool((self._connections.doors[self._rows[room.place]] != BEYOND).any())


def furnished_with(finder: RoomFinder, examples: Sequence[Room], targets: Sequence[Room]) -> list[Room]:
    """Those targets that are really further examples: the furnished rooms of an example's flat, each on its own floor.

    That takes targets in other flats too, since a room next door may well be a target with something in it.
    """
    furnished = [
        room for room in targets if room.is_alone and not room.contents.is_empty and not finder.earlier.on(room)
    ]
    if not furnished or not any(room.is_alone and room.floor.doors for room in examples):
        return []
    premises = Premises(finder, [*targets, *examples])
    own = {premises.flat_of(room) for room in examples} - {None}
    has_other_flats = any(premises.flat_of(room) not in own for room in targets)
    return [room for room in furnished if premises.flat_of(room) in own] if has_other_flats else []


def _with_neighbours(finder: RoomFinder, rooms: Sequence[Room]) -> list[Room]:
    """With the other rooms of their floors, and those of the floors next door, and so on. Each once."""
    found: dict[Hashable, Room] = {room.place: room for room in rooms}
    shared = {room.place[0]: room for room in rooms if not (room.is_alone or room.asked.is_faces)}
    for room in shared.values():
        found = {each.place: each for each in finder.rooms(replace(room.asked, anchor=None))} | found
    known = list(found.values())
    tried = {obj for objects in {room.place[0] for room in known} for obj in objects}
    for room in known:  # grows as it goes
        for obj in _sheets_beside(finder, room):
            if obj not in tried:
                tried.add(obj)
                next_door = _rooms_apart_from(finder, obj, known)
                tried.update(next_door[0].floor_objects if next_door else ())
                known += next_door
    return known


def _sheets_beside(finder: RoomFinder, room: Room) -> list[SceneObject]:
    """What may be the floor of a room next door, the largest first."""
    if not may_be_in_a_flat(room.floor):
        return []
    level = room.floor.surface.level
    near = [obj for obj in finder.index.near(room.floor.polygon, REACH) if abs(obj.high[2] - level) < STEP / 2]
    sheets = [obj for obj in near if obj.may_be_a_floor and obj.size[:2].min() > NARROWEST_ROOM and not obj.mark]
    return sorted((obj for obj in sheets if obj not in finder.copies), key=lambda obj: -obj.span)


def _rooms_apart_from(finder: RoomFinder, obj: SceneObject, known: Sequence[Room]) -> list[Room]:
    """None if the object is no floor, or lies on or under a known room, as a rug or the ground does."""
    level = [room for room in known if abs(room.floor.surface.level - obj.high[2]) < STEP]
    taken = shapely.STRtree([room.floor.polygon for room in level])
    middles = shapely.point_on_surface(taken.geometries)
    with suppress(LikewiseError):
        rooms = finder.rooms(FloorRef(obj.original))
        is_over = taken.query(shapely.points([room.middle for room in rooms]), "within").size
        is_under = any(shapely.contains(room.floor.polygon, middles).any() for room in rooms)
        return [] if is_over or is_under else rooms
    return []
