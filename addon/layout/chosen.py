"""Reads examples with the objects that the artist has chosen to travel from them, now or earlier."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from ...core.scene.rooms.room import Room
from ..blender.layout_records import read_chosen, write_chosen
from ..blender.layout_types import ChosenItems, LayoutRecord
from ..scene.arguments import Floors, floor_list, name_of, owner_of_floor
from ..scene.reader import SceneReader
from .floor_under import are_mostly_in
from .suites import split_suites

# None stands for what was chosen before, if anything was.
Items: TypeAlias = Iterable[bpy.types.Object] | bpy.types.Object | bpy.types.Collection | Literal["GUESS"] | None

BACK_TO_GUESS = 'press Guess Again, or pass items="GUESS"'


@dataclass(frozen=True)
class ExampleReading:
    reader: SceneReader
    example: Room
    replaced: Sequence[FloorRef] = ()  # other floors, for which what is chosen here was stored

    @property
    def chosen(self) -> list[bpy.types.Object]:
        """Empty if its items are guessed."""
        return [obj.original for obj in self.example.chosen]

    def remember(self) -> None:
        """Store what is chosen in place of what was, or forget that."""
        scene = self.reader.scene
        others = [each for each in read_chosen(scene) if not self.example.is_at(each.example)]
        others = [each for each in others if each.example not in self.replaced]
        own = [ChosenItems(self.example.ref, self.chosen)] if self.chosen else []
        write_chosen(scene, [*others, *own])


def read_examples(
    context: bpy.types.Context,
    floors: Floors,
    terrain: bpy.types.Object | None,
    items: Items = None,
    records: Sequence[LayoutRecord] | None = None,
) -> list[ExampleReading]:
    """Every furnished room of some floors, the fullest first, from one reader. Changes no object.

    `records` stand for the stored ones.
    """
    split_suites(context)
    floors, stored = _as_list(floors), read_chosen(context.scene)
    read = partial(SceneReader, context, terrain, records=records)
    if items is None:
        return _as_remembered(read, floors, stored)
    is_guess = isinstance(items, str) and items == "GUESS"
    reader = read(chosen=[] if is_guess else [(None, _objects_of(context.scene, items))])
    examples = reader.examples(floors)
    _check_are_furniture(reader, examples)
    replaced = [*_stored_for(reader, floors, stored), *_unused_on(reader, examples, stored)]
    return _readings(reader, examples, replaced)


def read_example(
    context: bpy.types.Context, floors: Floors, terrain: bpy.types.Object | None, items: Items = None
) -> ExampleReading:
    """The fullest of `read_examples`."""
    return read_examples(context, floors, terrain, items)[0]


def check_are_no_copies(objects: Iterable[bpy.types.Object], records: Iterable[LayoutRecord]) -> None:
    made = {obj for record in records for obj in record.made()}
    copy = next((obj for obj in objects if obj in made), None)
    if copy:
        raise LikewiseError(f"'{copy.name}' is a copy that Likewise made. Choose the furniture of the example.")


def _as_list(floors: Floors) -> Floors:
    """So that they can be gone through more than once."""
    return floor_list(floors) or floors


def _readings(reader: SceneReader, examples: Sequence[Room], replaced: Sequence[ChosenItems]) -> list[ExampleReading]:
    """The first forgets what is replaced, before the others store their own."""
    refs = [each.example for each in replaced]
    return [ExampleReading(reader, room, refs if room is examples[0] else ()) for room in examples]


def _as_remembered(
    read: Callable[..., SceneReader], floors: Floors, stored: Sequence[ChosenItems]
) -> list[ExampleReading]:
    """What is chosen bears on how a floor is read, so it is looked up by the floor's object, and then confirmed.

    The scene is read twice only if that object has another room, or the floor is named by another of its objects.
    """
    owners = list(map(owner_of_floor, floor_list(floors)))
    likely = [each for each in stored if each.example.owner in owners]
    reader = read(chosen=likely)
    examples = reader.examples(floors)
    found = _stored_for(reader, floors, stored)
    if found and not any(each.objects for each in found):
        raise LikewiseError(
            f"All that was chosen to travel from '{examples[0].name}' has been deleted. "
            f"Choose other objects with Only These Travel, {BACK_TO_GUESS}."
        )
    if found != likely:
        reader = read(chosen=found)
        examples = reader.examples(floors)
    unused = [] if found else _unused_on(reader, examples, stored)[-1:]
    if unused:
        furniture = [obj for obj in unused[0].objects if not any(room.is_made_of(obj) for room in examples)]
        reader = read(chosen=[(None, furniture)])
        examples = reader.examples(floors)
    return _readings(reader, examples, [*found, *unused])


def _stored_for(reader: SceneReader, floors: Floors, stored: Sequence[ChosenItems]) -> list[ChosenItems]:
    rooms = [room for ref in reader.refs(floors) for room in reader.rooms(ref)] if stored else []
    return [each for each in stored if any(room.is_at(each.example) for room in rooms)]


def _unused_on(reader: SceneReader, examples: Sequence[Room], stored: Sequence[ChosenItems]) -> list[ChosenItems]:
    """What is chosen before any transfer has a floor that was only guessed. It holds for the one that it stands on."""
    used = {record.example.owner for record in reader.earlier.records}
    unused = [each for each in stored if each.example.owner not in used]
    return [each for each in unused if any(are_mostly_in(reader, each.objects, room) for room in examples)]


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


def _check_are_furniture(reader: SceneReader, examples: Sequence[Room]) -> None:
    for example in examples:
        chosen = [obj.original for obj in example.chosen]
        if floor := next((obj for obj in chosen if any(room.is_made_of(obj) for room in examples)), None):
            raise LikewiseError(
                f"'{floor.name}' is the example's floor, which cannot travel. Leave it out of the items."
            )
        # Copies that stand on the example itself may travel on.
        check_are_no_copies(chosen, [record for record in reader.earlier.records if not example.is_at(record.target)])
