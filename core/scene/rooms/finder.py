"""The way into scene understanding: the rooms that a floor reference names, as examples or as targets."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

from ...errors import LikewiseError
from ..floor_ref import FloorRef
from ..items.index import SceneIndex
from ..objects import SceneObject
from .baked import with_baked_furniture
from .buildings import with_buildings_as_items
from .chosen import ChosenObjects, with_chosen
from .earlier import EarlierLayouts
from .room import Room, holds
from .storeys import Storey, StoreyFinder


class RoomFinder:
    """The artist may name the `terrain` that the floors lie over, and may have `chosen` the examples' items."""

    def __init__(
        self,
        index: SceneIndex,
        earlier: EarlierLayouts[Any],
        terrain: SceneObject | None = None,
        chosen: Sequence[ChosenObjects] = (),
    ) -> None:
        self.index, self.earlier, self._chosen = index, earlier, chosen
        self.copies = earlier.copies_of(earlier.records)
        furniture = (member for each in chosen for obj in each.objects for member in obj.family())
        self._storeys = StoreyFinder(index, {*self.copies, *furniture}, terrain)
        self._rooms: dict[FloorRef, list[Room]] = {}
        self._copies_by_examples: dict[tuple[Room, ...], set[SceneObject]] = {}

    def rooms(self, ref: FloorRef) -> list[Room]:
        """Every room that a reference names, with all that stands in it."""
        if ref not in self._rooms:
            self._rooms[ref] = self._named(ref, self._storeys.of_example(ref), ())
        return self._rooms[ref]

    def examples(self, refs: Sequence[FloorRef]) -> list[Room]:
        """The furnished rooms of these floors, the fullest first. Each floor gives at least one room.

        Where objects are chosen to travel from a floor, only the rooms that they travel from count.
        """
        floors = [self._as_examples(ref) for ref in refs]
        with_items = with_chosen([room for rooms, _ in floors for room in rooms], self._chosen)
        chosen = {room.place: room for room in with_items}
        is_chosen_for_all = bool(chosen) and any(each.example is None for each in self._chosen)
        found: dict[Hashable, Room] = {}
        for ref, (rooms, ignored) in zip(refs, floors, strict=True):
            own = [chosen[room.place] for room in rooms if room.place in chosen]
            if not own and not is_chosen_for_all:
                own = [self._completed(room, ref, ignored) for room in self._furnished(rooms)]
            found = {room.place: room for room in own} | found
        return sorted(found.values(), key=_emptiness)

    def targets(self, examples: tuple[Room, ...], ref: FloorRef) -> list[Room]:
        """The rooms of a reference but for the examples, without the copies that those gave them before."""
        own = [room for room in examples if room.is_made_of(ref.owner)]
        if own and not ref.is_one_room:
            ref = replace(ref, owner=own[0].owner.original, joined=own[0].asked.joined)
        on_terrain = next((room for room in examples if room.terrain), examples[0])
        rooms = self._named(ref, self._storeys.of_target(ref, on_terrain), self.copies_from(examples))
        furnished = [room for room in own if room.is_furnished] or own
        return [room for room in rooms if not any(holds(room.floor, each.owner, each.ref) for each in furnished)]

    def copies_from(self, examples: tuple[Room, ...]) -> set[SceneObject]:
        """Those that these examples have given to any target."""
        if examples not in self._copies_by_examples:
            records = [each for each in self.earlier.records if any(room.is_at(each.example) for room in examples)]
            self._copies_by_examples[examples] = self.earlier.copies_of(records)
        return self._copies_by_examples[examples]

    def _as_examples(self, ref: FloorRef) -> tuple[list[Room], set[SceneObject]]:
        """The rooms of a reference, and the copies that are ignored because one of those rooms gave them to another."""
        storeys = self._storeys.of_example(ref)
        originals = {obj.original for obj in storeys[0].floor_objects}
        within = [each for each in self.earlier.records if {each.example.owner, each.target.owner} <= originals]
        ignored = set() if storeys[0].is_alone else self.earlier.copies_of(within)
        return self._named(ref, storeys, ignored) if ignored else self.rooms(ref), ignored

    def _furnished(self, rooms: list[Room]) -> list[Room]:
        """What the artist puts into a target does not make it an example for its own floor."""
        if len(rooms) == 1:
            return rooms
        own = [room for room in rooms if room.contents.items and not self._is_target_on_its_floor(room)]
        return own if any(not room.contents.is_empty for room in own) else [min(own or rooms, key=_emptiness)]

    def _is_target_on_its_floor(self, room: Room) -> bool:
        return any(room.is_made_of(record.example.owner) for record in self.earlier.on(room))

    def _completed(self, room: Room, ref: FloorRef, ignored: Collection[SceneObject]) -> Room:
        """With the items that are first read as part of its floor or its walls."""
        storey = next(each for each in self._storeys.of_example(ref) if each.enclosure is room.contents.enclosure)
        room = with_buildings_as_items(room, storey, ignored)
        return room if room.contents.items and not room.is_named else with_baked_furniture(room, ignored)

    def _named(self, ref: FloorRef, storeys: list[Storey], ignored: Collection[SceneObject]) -> list[Room]:
        """All rooms of these storeys, or the one around the reference's anchor."""
        if not ref.is_one_room or ref.is_faces or storeys[0].is_alone:
            return [storey.room(floor, ignored) for storey in storeys for floor in storey.floors]
        owner = self.index.by_original[ref.owner]
        for storey in storeys:
            for floor in storey.floors:
                if holds(floor, owner, ref):
                    return [storey.room(floor, ignored)]
        raise LikewiseError(f"That room of '{owner.name}' is no longer there. Pick it again.")


def _emptiness(room: Room) -> tuple[int, int]:
    return -len(room.contents.furniture), -len(room.contents.items)
