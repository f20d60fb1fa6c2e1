"""Which lot each part of a terrain's paint belongs to, so that a lot that has moved takes its paint along.

A painted lot bears a number, by which its terrain lists it. Its duplicates bear that number too.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...core.scene.objects import SceneObject, object_middles
from ...core.scene.rooms.room import Room
from ..blender.paint_records import PaintedLot, read_lot_number, read_lots, write_lot_number
from ..blender.stored import PAINT
from ..scene.reader import SceneReader
from .objects import is_paintable
from .provenance import LOT_NUMBERS, OWN_FLOOR

UNMOVED = 0.01  # m


class Lots:
    """The targets of one run, as far as their paint lies on a terrain, or did."""

    def __init__(self, reader: SceneReader, example: Room, targets: Sequence[Room]) -> None:
        self._reader, self._example = reader, example
        self._rooms: dict[SceneObject, list[Room]] = defaultdict(list)  # by their owners
        for room in targets:
            self._rooms[room.owner].append(room)
        objects = reader.index.by_original.values()
        self._listed = {obj: lots for obj in objects if (lots := _lots_listed_on(obj))}
        self._bearers: dict[int, list[SceneObject]] = defaultdict(list)
        for obj in objects:
            if number := _number_on(obj):
                self._bearers[number].append(obj)
        self._claims = {terrain: self._claims_on(terrain) for terrain in self._listed}

    def number_of(self, room: Room) -> int:
        return OWN_FLOOR if room.owner in room.paint_objects else self._numbers[room.owner]

    def terrains_left(self) -> list[SceneObject]:
        """Those that a lot has moved on, or off; but not one that is hidden, nor the artist's duplicate of one."""
        return [
            terrain
            for terrain, claims in self._claims.items()
            if not terrain.hidden
            for number, owner in claims.items()
            if (was := self._listed[terrain][number]).terrain == terrain.name and self._shift(owner, terrain, was)
        ]

    def grounds_on(self, terrain: SceneObject) -> dict[int, shapely.Geometry]:
        """By the number of each lot that was painted there: where its paint may stay. The example's always does."""
        spared = [self._example.floor.polygon] if terrain in self._example.paint_objects else []
        return {
            number: shapely.union_all([*spared, *(room.floor.polygon for room in self._all_rooms(owner))])
            for number, owner in self._claims.get(terrain, {}).items()
        }

    def to_list(self, terrain: SceneObject, rooms: Sequence[Room]) -> dict[int, PaintedLot]:
        """What a terrain is to remember, once these rooms are painted on it."""
        owners = self._claims.get(terrain, {}) | {self.number_of(room): room.owner for room in rooms}
        return {
            number: PaintedLot(owner.name, self._place(owner, terrain), terrain.name)
            for number, owner in owners.items()
            if number != OWN_FLOOR
        }

    def commit(self) -> None:
        for owner, number in self._numbers.items():
            write_lot_number(owner.original, number)

    def _claims_on(self, terrain: SceneObject) -> dict[int, SceneObject]:
        """The lots of this run that a terrain lists, by their numbers."""
        claims = {}
        for number, was in self._listed[terrain].items():
            bearer = min(self._bearers[number], key=lambda obj: self._unlikeness(obj, terrain, was), default=None)
            if bearer in self._owner_of:
                claims[number] = self._owner_of[bearer]
        return claims

    def _unlikeness(self, obj: SceneObject, terrain: SceneObject, was: PaintedLot) -> tuple[bool, bool, bool, float]:
        """Least for the lot that was painted, among its duplicates."""
        is_off = bool(((obj.high < terrain.low) | (obj.low > terrain.high))[:2].any())
        shift = self._shift(obj, terrain, was)
        return is_off, shift > 0, obj.name != was.name, shift

    def _shift(self, obj: SceneObject, terrain: SceneObject, was: PaintedLot) -> float:
        """How far a lot has moved since, in metres."""
        distance = math.dist(self._place(obj, terrain), was.place) * self._reader.metres
        return distance if distance > UNMOVED else 0.0

    def _place(self, obj: SceneObject, terrain: SceneObject) -> tuple[float, ...]:
        return tuple((np.subtract(*object_middles([obj, terrain])) / self._reader.metres).tolist())

    def _all_rooms(self, owner: SceneObject) -> list[Room]:
        """Those that this run does not paint, too."""
        rooms = self._rooms[owner]
        return rooms if rooms[0].is_alone else [*rooms, *self._reader.rooms(owner.original)]

    @cached_property
    def _owner_of(self) -> dict[SceneObject | None, SceneObject]:
        """For each object of a lot."""
        return {obj: owner for owner, rooms in self._rooms.items() for obj in rooms[0].floor_objects}

    @cached_property
    def _numbers(self) -> dict[SceneObject, int]:
        """A lot keeps its number, unless that is another's on a terrain where it is painted now."""
        earlier = {owner: number for claims in self._claims.values() for number, owner in claims.items()}
        numbers = {}
        taken = {*self._bearers, *(number for lots in self._listed.values() for number in lots)}
        for owner, rooms in self._rooms.items():
            terrains = {terrain for room in rooms for terrain in room.paint_objects}
            if owner in terrains:
                continue
            number = earlier.get(owner)
            if owner.original.library:
                number = _number_on(owner)
            elif number is None or any(self._is_anothers(number, owner, terrain) for terrain in terrains):
                number = _first_number(owner)
                while number in taken:
                    number = number % (LOT_NUMBERS - 1) + 1
            numbers[owner] = number
            taken.add(number)
        return numbers

    def _is_anothers(self, number: int, owner: SceneObject, terrain: SceneObject) -> bool:
        return number in self._listed.get(terrain, ()) and self._claims[terrain].get(number) is not owner


def _lots_listed_on(obj: SceneObject) -> dict[int, PaintedLot]:
    is_painted = obj.type == "MESH" and PAINT.key in obj.original.data
    return read_lots(obj.original.data) if is_painted and is_paintable(obj.original) else {}


def _first_number(obj: SceneObject) -> int:
    return zlib.crc32(obj.original.name_full.encode()) % (LOT_NUMBERS - 1) + 1


def _number_on(obj: SceneObject) -> int:
    """0 if it has none. A linked object can store none, but neither can its name change."""
    return _first_number(obj) if obj.original.library else read_lot_number(obj.original)
