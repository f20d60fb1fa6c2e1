"""Reads an example with the objects that the artist has chosen to travel from it, now or earlier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from ...core.scene.rooms.room import Room
from ..blender.layout_records import read_chosen, write_chosen
from ..blender.layout_types import ChosenItems, LayoutRecord
from ..scene.arguments import FloorLike, floor_list, name_of
from ..scene.reader import SceneReader
from .floor_under import are_mostly_in

# None stands for what was chosen before, if anything was.
Items: TypeAlias = Iterable[bpy.types.Object] | bpy.types.Object | bpy.types.Collection | Literal["GUESS"] | None

BACK_TO_GUESS = 'press Guess Again, or pass items="GUESS"'


@dataclass(frozen=True)
class ExampleReading:
    reader: SceneReader
    example: Room
    chosen: Sequence[bpy.types.Object]  # empty if its items are guessed
    taken_over: FloorRef | None = None  # the floor for which they were stored, if that is another

    def remember(self) -> None:
        """Store what is chosen in place of what was, or forget that."""
        scene = self.reader.scene
        others = [each for each in read_chosen(scene) if not self.example.is_at(each.example)]
        others = [each for each in others if each.example != self.taken_over]
        own = [ChosenItems(self.example.ref, list(self.chosen))] if self.chosen else []
        write_chosen(scene, [*others, *own])


def read_example(
    context: bpy.types.Context, floor: FloorLike, terrain: bpy.types.Object | None, items: Items = None
) -> ExampleReading:
    """Changes nothing in the file."""
    if items is None:
        return _as_remembered(context, floor, terrain)
    is_guess = isinstance(items, str) and items == "GUESS"
    reading = _reading(context, floor, terrain, [] if is_guess else _objects_of(context.scene, items))
    _check_are_furniture(reading)
    unused = _unused_on(reading, read_chosen(context.scene))
    return replace(reading, taken_over=unused.example if unused else None)


def check_are_no_copies(objects: Iterable[bpy.types.Object], records: Iterable[LayoutRecord]) -> None:
    made = {obj for record in records for obj in record.made()}
    copy = next((obj for obj in objects if obj in made), None)
    if copy:
        raise LikewiseError(f"'{copy.name}' is a copy that Likewise made. Choose the furniture of the example.")


def _reading(
    context: bpy.types.Context, floor: FloorLike, terrain: bpy.types.Object | None, chosen: Sequence[bpy.types.Object]
) -> ExampleReading:
    reader = SceneReader(context, terrain, chosen=chosen)
    return ExampleReading(reader, reader.example(floor), chosen)


def _as_remembered(context: bpy.types.Context, floor: FloorLike, terrain: bpy.types.Object | None) -> ExampleReading:
    """What is chosen bears on how the floor is read, so it is looked up by the floor's object, and then confirmed.

    The scene is read twice only if that object has another room, or the floor is named by another of its objects.
    """
    newest_first = read_chosen(context.scene)[::-1]
    owner = floor.owner if isinstance(floor, FloorRef) else floor
    likely = next((each for each in newest_first if each.example.owner == owner), None)
    reading = _reading(context, floor, terrain, likely.objects if likely else [])
    found = next((each for each in newest_first if reading.example.is_at(each.example)), None)
    if found and not found.objects:
        raise LikewiseError(
            f"All that was chosen to travel from '{reading.example.name}' has been deleted. "
            f"Choose other objects with Only These Travel, {BACK_TO_GUESS}."
        )
    if found is not likely:
        reading = _reading(context, floor, terrain, found.objects if found else [])
    unused = None if found else _unused_on(reading, newest_first)
    if unused is None:
        return reading
    furniture = [obj for obj in unused.objects if not reading.example.is_made_of(obj)]
    return replace(_reading(context, floor, terrain, furniture), taken_over=unused.example)


def _unused_on(reading: ExampleReading, stored: Sequence[ChosenItems]) -> ChosenItems | None:
    """What is chosen before any transfer has a floor that was only guessed. It holds for the one that it stands on."""
    reader = reading.reader
    for each in stored:
        is_used = any(record.example.owner == each.example.owner for record in reader.earlier.records)
        if not is_used and are_mostly_in(reader, each.objects, reading.example):
            return each
    return None


def _objects_of(scene: bpy.types.Scene, items: Items) -> list[bpy.types.Object]:
    """Each once, in the scene's order. Cameras never travel, and are left out."""
    try:
        given = floor_list(items)
    except ReferenceError:
        raise LikewiseError("The collection given as items has been deleted. Pass the objects that travel.") from None
    present = set(scene.objects)
    for each in given:
        if not isinstance(each, bpy.types.Object):
            raise LikewiseError(
                f"{name_of(each)!r} is not an object. As items, pass objects such as bpy.data.objects['Bed'], "
                'a collection, or "GUESS".'
            )
        if each not in present:
            raise LikewiseError(f"{_absence(each, scene)} Leave it out of the items.")
    wanted = set(given)
    objects = [obj for obj in scene.objects if obj in wanted and obj.type != "CAMERA"]
    if not objects:
        raise LikewiseError(f"No object that can travel is chosen. Choose the furniture, {BACK_TO_GUESS}.")
    return objects


def _absence(obj: bpy.types.Object, scene: bpy.types.Scene) -> str:
    try:
        return f"'{obj.name}' is not in scene '{scene.name}'."
    except ReferenceError:
        return "One of the chosen objects has been deleted."


def _check_are_furniture(reading: ExampleReading) -> None:
    floor = next((obj for obj in reading.chosen if reading.example.is_made_of(obj)), None)
    if floor:
        raise LikewiseError(f"'{floor.name}' is the example's floor, which cannot travel. Leave it out of the items.")
    # Copies that stand on the example itself may travel on.
    elsewhere = [record for record in reading.reader.earlier.records if not reading.example.is_at(record.target)]
    check_are_no_copies(reading.chosen, elsewhere)
