"""Pairs each target with its example, or says why it has none."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor_ref import FloorRef
from ..rooms.finder import RoomFinder
from ..rooms.purpose import is_corridor, is_meant_for, is_vacant
from ..rooms.room import Room
from .connections import BEYOND, Connections
from .flats import flats_of
from .likeness import profiles_of, unlikeness
from .matching import Counterpart, ExampleFlat, counterparts


class Pair(NamedTuple):
    target: Room
    example: Room | None  # None if the target is left empty
    reason: str = ""  # why it is, as a sentence


class FixedPair(NamedTuple):
    """The artist's word on a target."""

    target: FloorRef
    example: FloorRef | None  # None leaves it empty


class Pairing:
    """Of some examples with any of `targets`. A target's pair depends on its flat, and on no other target."""

    def __init__(
        self, finder: RoomFinder, examples: Sequence[Room], targets: Sequence[Room], fixed: Sequence[FixedPair] = ()
    ) -> None:
        self._finder, self._examples, self._targets, self._fixed = finder, examples, targets, fixed
        self._furnished = [room for room in examples if room.is_named or not room.contents.is_empty] or [*examples]
        self._example_at = {room.place: room for room in examples}
        self._example_objects = {room.place[0] for room in examples}
        self._counterparts: dict[int, Counterpart] = {}

    def pair(self, target: Room) -> Pair | None:
        """None for a room that is not meant at all: the grounds for a bedroom, or the rest of the example's flat."""
        if fixed := self._fixed_pair(target):
            return fixed
        suited = [room for room in self._furnished if self._suits(room, target)]
        if not suited or not self._is_meant(target):
            return None
        if len(self._furnished) == 1 and self._is_asked_for(target):
            return Pair(target, suited[0])
        if target.floor.is_outdoors or (len(self._flat_of(target)) == 1 and not self._is_part_of_a_building(target)):
            return Pair(target, _most_like(target, suited))
        found = self._matched(target)
        earlier = (room for room in self._examples if self._finder.earlier.between(room, target))
        return found if found.example else next((Pair(target, room) for room in earlier), found)

    def _fixed_pair(self, target: Room) -> Pair | None:
        """It holds if it names one of these examples, or none."""
        for fixed in self._fixed:
            if not target.is_at(fixed.target):
                continue
            if fixed.example is None:
                return Pair(target, None, "It is set to stay empty.")
            return next((Pair(target, room) for room in self._examples if room.is_at(fixed.example)), None)
        return None

    def _suits(self, example: Room, target: Room) -> bool:
        rooms = target.contents.enclosure.rooms
        return target.asked.is_one_room or is_meant_for(example.floor, target.floor, rooms)

    def _is_meant(self, target: Room) -> bool:
        """Of the examples' own floor, only those rooms are that wait for furniture, or that have a layout."""
        if target.asked.is_one_room or target.place[0] not in self._example_objects:
            return True
        if any(self._finder.earlier.between(example, target) for example in self._examples):
            return True
        if target.floor.is_outdoors or is_corridor(target.floor):
            has_its_like = any(room.floor.is_outdoors or is_corridor(room.floor) for room in self._furnished)
            return has_its_like and target.contents.is_empty and not self._is_in_a_finished_flat(target)
        return is_vacant(target.contents) and not self._is_in_a_finished_flat(target)

    def _is_asked_for(self, target: Room) -> bool:
        """Whether the artist has named this very room, or a floor of which it is a separate part."""
        if target.is_named:
            return True
        is_whole_storey = len(target.contents.enclosure.rooms) == 1
        return is_whole_storey and bool((self._connections.doors[self._rows[target.place]] == BEYOND).all())

    def _is_part_of_a_building(self, target: Room) -> bool:
        return bool((self._connections.doors[self._rows[target.place]] != BEYOND).any())

    def _is_in_a_finished_flat(self, target: Room) -> bool:
        return not target.floor.is_outdoors and self._rows[target.place] in self._finished

    def _matched(self, target: Room) -> Pair:
        row, (rooms, flats) = self._rows[target.place], self._example_flats
        if not flats:  # the examples are gardens
            return Pair(target, _most_like(target, self._furnished))
        if row not in self._counterparts:
            flat = self._flat_of(target)
            self._counterparts |= zip(flat, counterparts(profiles_of(self._connections, flat), flats), strict=True)
        found = self._counterparts[row]
        room = rooms[found.row]
        if not found.is_like:
            return Pair(target, None, "It is like none of the examples.")
        if found.rival is not None:
            return Pair(target, None, f"It is as like '{room.name}' as '{rooms[found.rival].name}'.")
        if room.place in self._example_at:
            return Pair(target, self._example_at[room.place])
        state = "empty" if room.contents.is_empty else "no example"
        return Pair(target, None, f"It is most like '{room.name}', which is {state}.")

    @cached_property
    def _rooms(self) -> list[Room]:
        """All indoors that bear on the pairing."""
        rooms = self._finder.with_neighbours([*self._examples, *self._targets])
        return [room for room in rooms if not room.floor.is_outdoors]

    @cached_property
    def _rows(self) -> dict[Hashable, int]:
        return {room.place: row for row, room in enumerate(self._rooms)}

    @cached_property
    def _connections(self) -> Connections:
        return Connections([room.floor for room in self._rooms])

    @cached_property
    def _flats(self) -> dict[int, list[int]]:
        """By the row of any of its rooms."""
        return {row: flat for flat in flats_of(self._connections) for row in flat} if self._rooms else {}

    def _flat_of(self, room: Room) -> list[int]:
        return self._flats[self._rows[room.place]]

    @cached_property
    def _furnished_flats(self) -> list[list[int]]:
        flats = (self._flat_of(room) for room in self._furnished if not room.floor.is_outdoors)
        return list({flat[0]: flat for flat in flats}.values())

    @cached_property
    def _finished(self) -> set[int]:
        """The rooms of the examples' flats, if there are other flats to furnish: what is empty there is meant to be."""
        own = {row for flat in self._furnished_flats for row in flat}
        floors = {self._rooms[row].place[0] for row in own}
        others = (flat for row, flat in self._flats.items() if row not in own and self._rooms[row].place[0] in floors)
        return own if any(len(flat) > 1 for flat in others) else set()

    @cached_property
    def _example_flats(self) -> tuple[list[Room], list[ExampleFlat]]:
        """The rooms that a target may be like, and the same flat by flat."""
        rooms, flats = [], []
        furnished = {room.place for room in self._furnished}
        for flat in self._furnished_flats:
            members = [self._rooms[row] for row in flat]
            counts = np.array([room.place in furnished or not self._is_waiting(room) for room in members])
            gives = np.array([room.place in furnished for room in members])
            profiles = profiles_of(self._connections, flat)
            rooms += [room for room, kept in zip(members, counts, strict=True) if kept]
            flats.append(ExampleFlat(type(profiles)(profiles.values[counts]), gives[counts]))
        return rooms, flats

    def _is_waiting(self, room: Room) -> bool:
        """Whether a room of an example's flat is itself to be furnished, and so says nothing by being empty."""
        return any(self._finder.earlier.between(example, room) for example in self._examples) or (
            room.place in self._own_targets and not self._finished and is_vacant(room.contents)
        )

    @cached_property
    def _own_targets(self) -> set[Hashable]:
        return {room.place for room in self._targets}


def _most_like(target: Room, examples: Sequence[Room]) -> Room:
    """For a target that is in no flat, each taken by itself."""
    if len(examples) == 1:
        return examples[0]
    own, *others = (profiles_of(Connections([room.floor]), [0]) for room in (target, *examples))
    return examples[int(np.argmin([unlikeness(own, other) for other in others]))]
