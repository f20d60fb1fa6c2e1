"""Pairs each target with its example, or says why it has none."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor_ref import FixedPair, FloorRef
from ..rooms.finder import RoomFinder
from ..rooms.purpose import has_double_bed, is_corridor, is_meant_for, is_vacant
from ..rooms.room import Room
from .likeness import by_itself, profile_alone, unlikeness, ways_to_understand
from .matching import Counterpart, ExampleFlat, counterparts
from .premises import Flat, Premises


class Pair(NamedTuple):
    target: Room
    example: Room | None  # None if the target is left empty
    reason: str = ""  # why it is, as a sentence
    is_fixed: bool = False  # by the artist


class Pairing:
    """Of some examples with any of `targets`. A target's pair depends on its flat, and on no target in another."""

    def __init__(
        self, finder: RoomFinder, examples: Sequence[Room], targets: Sequence[Room], fixed: Sequence[FixedPair] = ()
    ) -> None:
        self._finder, self._examples, self._targets, self._fixed = finder, examples, targets, fixed
        # A room with only a lamp or a picture is an example as a part of its flat, and not by itself.
        self._furnished = [room for room in examples if room.is_furnished] or [*examples]
        self._example_at = {room.place: room for room in examples}
        self._example_floors = {room.place[0] for room in examples}
        self._counterparts: dict[Hashable, Counterpart] = {}

    def pair(self, target: Room) -> Pair | None:
        """None for a room that is not meant at all: the grounds for a bedroom, or the rest of the example's flat."""
        if fixed := self._fixed_pair(target):
            return fixed
        suited = [room for room in self._furnished if self._suits(room, target)]
        if not suited or not self._is_meant(target):
            return None
        if len(self._furnished) == 1 and self._is_asked_for(target):
            return Pair(target, suited[0])
        found = self._guessed(target, suited)
        earlier = self._earlier_example(target)
        return Pair(target, earlier) if earlier and not found.example else found

    def _fixed_pair(self, target: Room) -> Pair | None:
        fixed = next((each for each in self._fixed if target.is_at(each.target)), None)
        if fixed is None:
            return None
        if fixed.example is None:
            return Pair(target, None, "It is set to stay empty.", is_fixed=True)
        if example := self._example_for(fixed.example):
            return Pair(target, example, is_fixed=True)
        if fixed.instead_of is None or self._example_for(fixed.instead_of):
            return Pair(target, None, "It is set to take after a room that is not among these examples.", is_fixed=True)
        return None

    def _example_for(self, ref: FloorRef) -> Room | None:
        return next((room for room in self._examples if room.is_at(ref)), None)

    def _earlier_example(self, target: Room) -> Room | None:
        return next(filter(None, (self._example_for(each.example) for each in self._finder.earlier.on(target))), None)

    def _suits(self, example: Room, target: Room) -> bool:
        return target.asked.is_one_room or is_meant_for(example.floor, target.floor, target.contents.enclosure.rooms)

    def _is_meant(self, target: Room) -> bool:
        """Of the examples' own floor, only those rooms are that wait for furniture, or that have a layout."""
        if target.asked.is_one_room or self._earlier_example(target):
            return True
        if target.place[0] not in self._example_floors:
            return len(self._furnished) == 1 or self._premises.flat_of(target) not in self._finished_flats
        if target.floor.is_outdoors:
            return target.contents.is_empty
        if self._premises.flat_of(target) in self._finished_flats:
            return False
        if is_corridor(target.floor):
            has_its_like = bool(self._finished_flats) or any(is_corridor(room.floor) for room in self._furnished)
            return has_its_like and target.contents.is_empty
        return is_vacant(target.contents)

    def _is_asked_for(self, target: Room) -> bool:
        """Whether the artist has named this very room, or a floor of which it is a separate part."""
        is_whole_storey = len(target.contents.enclosure.rooms) == 1
        return target.is_named or (is_whole_storey and not self._premises.has_door_to_a_room(target))

    def _guessed(self, target: Room, suited: Sequence[Room]) -> Pair:
        premises, flat = self._premises, self._premises.flat_of(target)
        if flat and self._example_flats and (len(flat.rooms) > 1 or premises.has_door_to_a_room(target)):
            return self._matched(target, flat)
        if premises.is_sealed(target) and not target.is_named:
            return Pair(target, None, "No door leads to it.")
        return Pair(target, _most_like(target, suited))

    def _matched(self, target: Room, flat: Flat) -> Pair:
        if target.place not in self._counterparts:
            found = counterparts(flat.profiles, [each for _, each in self._example_flats])
            self._counterparts |= zip((room.place for room in flat.rooms), found, strict=True)
        counterpart = self._counterparts[target.place]
        rooms = [room for members, _ in self._example_flats for room in members]
        room = rooms[counterpart.row]
        if not counterpart.is_like:
            return Pair(target, None, "It is like none of the examples.")
        if counterpart.rival is not None:
            return Pair(target, None, f"It is as much like '{room.name}' as like '{rooms[counterpart.rival].name}'.")
        if room.place in self._example_at:
            return Pair(target, self._example_at[room.place])
        state = "empty" if room.contents.is_empty else "no example"
        return Pair(target, None, f"It is most like '{room.name}', which is {state}.")

    @cached_property
    def _premises(self) -> Premises:
        return Premises(self._finder, [*self._targets, *self._examples])

    @cached_property
    def _furnished_flats(self) -> list[Flat]:
        return list(dict.fromkeys(filter(None, map(self._premises.flat_of, self._furnished))))

    @cached_property
    def _finished_flats(self) -> list[Flat]:
        """The examples' flats, if there are others to furnish: what is empty in them is then meant to be."""
        flats = set(map(self._premises.flat_of, self._targets)).difference(self._furnished_flats)
        return self._furnished_flats if any(flat and len(flat.rooms) > 1 for flat in flats) else []

    @cached_property
    def _example_flats(self) -> list[tuple[list[Room], ExampleFlat]]:
        """Each with those of its rooms that a target may be like."""
        furnished = {room.place: room for room in self._furnished}
        found = []
        for flat in self._furnished_flats:
            counts = np.array([room.place in furnished or not self._is_waiting(room) for room in flat.rooms])
            rooms = [furnished.get(flat.rooms[row].place, flat.rooms[row]) for row in np.flatnonzero(counts)]
            gives = np.array([room.place in furnished for room in rooms])
            has_bed = gives & [has_double_bed(room.contents) for room in rooms]
            profiles = flat.profiles[counts] if len(rooms) > 1 else by_itself(flat.profiles[counts])
            found.append((rooms, ExampleFlat(ways_to_understand(profiles, gives, has_bed), gives)))
        return found

    def _is_waiting(self, room: Room) -> bool:
        """Whether a room of an example's flat is itself to be furnished, and so says nothing by being empty."""
        target = self._target_at.get(room.place)
        return bool(self._earlier_example(room) or (target and self._is_meant(target) and is_vacant(target.contents)))

    @cached_property
    def _target_at(self) -> dict[Hashable, Room]:
        return {room.place: room for room in self._targets}


def _most_like(target: Room, examples: Sequence[Room]) -> Room:
    """For a target that is in no flat, and so is compared by its own measures alone."""
    costs = unlikeness(profile_alone(target.floor), np.vstack([profile_alone(room.floor) for room in examples]))
    return examples[int(costs.round(3).argmin())]
