"""The way into scene understanding: the rooms that a floor reference names, as an example or as targets."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import shapely

from ...errors import LikewiseError
from ..floor_ref import SUITE, FloorRef
from ..items.index import SceneIndex
from ..objects import SceneObject, object_middles
from .baked import with_baked_furniture
from .buildings import with_buildings_as_items
from .earlier import EarlierLayouts
from .purpose import counterparts, is_vacant, most_furnished
from .room import Room, holds
from .storeys import Storey, StoreyFinder

MOSTLY = 0.9  # of the chosen objects, for one room to be the example
SMALLEST_SUITE = 0.5  # of the example's area, for a target to take the layout of several rooms


class RoomFinder:
    """The artist may name the `terrain` that the floors lie over, and may have `chosen` the example's items."""

    def __init__(
        self,
        index: SceneIndex,
        earlier: EarlierLayouts[Any],
        terrain: SceneObject | None = None,
        chosen: Iterable[SceneObject] = (),
    ) -> None:
        self.index, self._earlier = index, earlier
        self.copies = earlier.copies_of(earlier.records)
        self._chosen = dict.fromkeys(member for obj in chosen for member in obj.family())  # as an ordered set
        self._storeys = StoreyFinder(index, {*self.copies, *self._chosen}, terrain)
        self._rooms: dict[FloorRef, list[Room]] = {}
        self._copies_by_example: dict[Room, set[SceneObject]] = {}

    def rooms(self, ref: FloorRef) -> list[Room]:
        """Every room that a reference names, with all that stands in it."""
        if ref not in self._rooms:
            self._rooms[ref] = self._named(ref, self._storeys.of_example(ref), ())
        return self._rooms[ref]

    def example(self, ref: FloorRef) -> Room:
        """Of several rooms, the one that was picked or was the example before, or else the one with the furniture."""
        storeys = self._storeys.of_example(ref)
        originals = {obj.original for obj in storeys[0].floor_objects}
        within = [each for each in self._earlier.records if {each.example.owner, each.target.owner} <= originals]
        ignored = set() if storeys[0].is_alone else self._earlier.copies_of(within)
        if self._chosen:
            return self._around_the_chosen(ref, storeys, ignored).with_only(self._chosen)
        room = self._furnished(ref, storeys, ignored, [record.example for record in within])
        storey = next(each for each in storeys if each.enclosure is room.contents.enclosure)
        return with_baked_furniture(with_buildings_as_items(room, storey, ignored), ignored)

    def _around_the_chosen(self, ref: FloorRef, storeys: list[Storey], ignored: Collection[SceneObject]) -> Room:
        """The room with most of them or, if a good share is in its neighbours, the suite."""
        rooms = self._named(ref, storeys, ignored)
        best = max(rooms, key=self._count_chosen)
        if len(storeys) == 1 and len(rooms) > 1 and not best.floor.is_outdoors:
            suite = storeys[0].suite(ignored)
            if self._count_chosen(best) < MOSTLY * self._count_chosen(suite):
                return suite
        return best

    def _furnished(
        self, ref: FloorRef, storeys: list[Storey], ignored: Collection[SceneObject], earlier: list[FloorRef]
    ) -> Room:
        rooms = self._named(ref, storeys, ignored)
        if len(rooms) == 1:
            return rooms[0]
        used = [room for room in rooms if any(map(room.is_at, earlier))]
        if len(used) == 1:
            return used[0]
        if len(rooms[0].floor_objects) > 1 and not ref.joined:  # the tile that was clicked tells the room
            (middle,) = object_middles([rooms[0].owner])
            for room in rooms:
                if shapely.contains_xy(room.floor.polygon, *middle) and not room.contents.is_empty:
                    return room
        indoors = [room.contents for room in rooms if not room.floor.is_outdoors]
        if len(storeys) == 1 and sum(not room.is_empty for room in indoors) > 1 and not any(map(is_vacant, indoors)):
            return storeys[0].suite(ignored)
        chosen = most_furnished([room.contents for room in rooms])
        if chosen is None:
            raise _several_furnished(rooms[0].owner)
        return rooms[chosen]

    def targets(self, example: Room, ref: FloorRef) -> list[Room]:
        """The rooms of a reference that the example's layout is for, without the copies that it gave them before."""
        ignored = self._copies_from(example)
        if ref.is_one_room:
            rooms = self._named(ref, self._storeys.of_target(ref, example), ignored)
            return _other_than(example, rooms) if example.is_made_of(ref.owner) else rooms
        if example.is_made_of(ref.owner):
            return self._own_empty_rooms(example, ref, ignored)
        storeys = self._storeys.of_target(ref, example)
        if not example.is_suite:
            return [each.room(floor, ignored) for each in storeys for floor in counterparts(example.floor, each.floors)]
        suites = [storey.suite(ignored) for storey in storeys]
        if max(suite.floor.polygon.area for suite in suites) < SMALLEST_SUITE * example.floor.polygon.area:
            raise _several_furnished(example.owner)
        return suites

    def _count_chosen(self, room: Room) -> int:
        return int(shapely.contains_xy(room.floor.polygon, *object_middles(list(self._chosen)).T).sum())

    def _own_empty_rooms(self, example: Room, ref: FloorRef, ignored: Collection[SceneObject]) -> list[Room]:
        if example.is_suite:
            raise _several_furnished(self.index.by_original[ref.owner])
        whole = replace(ref, owner=example.owner.original, joined=example.asked.joined)
        rooms = _other_than(example, self._named(whole, self._storeys.of_target(whole, example), ignored))
        return [room for room in rooms if is_vacant(room.contents) or self._earlier.between(example, room)]

    def _copies_from(self, example: Room) -> set[SceneObject]:
        if example not in self._copies_by_example:
            records = [record for record in self._earlier.records if example.is_at(record.example)]
            self._copies_by_example[example] = self._earlier.copies_of(records)
        return self._copies_by_example[example]

    def _named(self, ref: FloorRef, storeys: list[Storey], ignored: Collection[SceneObject]) -> list[Room]:
        """All rooms of these storeys, or the one around the reference's anchor."""
        if not ref.is_one_room or ref.is_faces or storeys[0].is_alone:
            return [storey.room(floor, ignored) for storey in storeys for floor in storey.floors]
        owner = self.index.by_original[ref.owner]
        for storey in storeys:
            if ref.extent == SUITE and holds(storey.enclosure.floor, owner, ref):
                return [storey.suite(ignored)]
            for floor in storey.floors:
                if holds(floor, owner, ref):
                    return [storey.room(floor, ignored)]
        raise LikewiseError(f"That room of '{owner.name}' is no longer there. Pick it again.")


def _other_than(example: Room, rooms: list[Room]) -> list[Room]:
    return [room for room in rooms if not holds(room.floor, example.owner, example.ref)]


def _several_furnished(owner: SceneObject) -> LikewiseError:
    return LikewiseError(
        f"'{owner.name}' has several furnished rooms. Pick the one that is the example, with Pick Rooms."
    )
