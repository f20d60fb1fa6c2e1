"""The artist's word on which example a room takes after. A room that has a layout gets its new one in the same step."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FixedPair, FloorRef
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.steps import Steps, finish
from ..blender.layout_records import read_fixed_pairs, write_fixed_pairs
from ..blender.layout_types import LayoutRecord
from ..scene.arguments import FloorLike
from ..scene.reader import SceneReader
from .applying import LayoutResult
from .chosen import read_examples
from .edits import Edits
from .job import clear_records, layout_steps
from .originals import Originals
from .staying import nothing_travels
from .surroundings import Surroundings

Wanted: TypeAlias = FloorLike | Literal["GUESS"] | None  # an example; the one that Likewise finds; or to stay empty


def set_example_steps(context: bpy.types.Context, wanted: Mapping[FloorLike, Wanted]) -> Steps[list[LayoutResult]]:
    """By target. Returns the results of the rooms that were laid out again."""
    scene, terrain = context.scene, context.scene.likewise_layout.terrain if _has_settings(context) else None
    reader = SceneReader(context, terrain)
    rooms = {room: example for floor, example in wanted.items() for room in reader.rooms(floor)}
    examples = {each: _one_example(context, each, terrain) for each in set(rooms.values()) - {None, "GUESS"}}
    fixed = [FixedPair(room.ref, examples.get(each)) for room, each in rooms.items() if each != "GUESS"]
    for room, each in rooms.items():
        if each in examples and room.is_at(examples[each]):
            raise LikewiseError(f"'{room.name}' cannot take after itself. Give it another room as its example.")
    earlier = {room: [record for record in reader.earlier.on(room) if record.example.owner] for room in rooms}
    emptied = [(room, record) for room, each in rooms.items() if each is None for record in earlier[room]]
    kept = [obj for room, record in emptied for obj in _worked_on(reader, room, record)]
    others = [each for each in read_fixed_pairs(scene) if not any(room.is_at(each.target) for room in rooms)]

    results = []
    if furnished := [room for room, each in rooms.items() if each in examples and earlier[room]]:
        refs = [*examples.values(), *(record.example for room in furnished for record in earlier[room])]
        readings = read_examples(context, list(dict.fromkeys(refs)), terrain)
        found = [reading.example for reading in readings]
        pairs = finish(readings[0].reader.pairs(found, [room.ref for room in furnished], fixed))
        results = yield from layout_steps(readings, [pair for pair in pairs if isinstance(pair, Pair)], None)
    clear_records(scene, [record for _, record in emptied], kept)
    write_fixed_pairs(scene, [*others, *fixed])
    return results


def _has_settings(context: bpy.types.Context) -> bool:
    """A script need not register the add-on."""
    return hasattr(context.scene, "likewise_layout")


def _one_example(context: bpy.types.Context, floor: FloorLike, terrain: bpy.types.Object | None) -> FloorRef:
    first, *others = read_examples(context, floor, terrain)
    if others:
        raise LikewiseError(f"'{first.example.owner.name}' has several furnished rooms. Pass one, from find_rooms().")
    if not first.example.layout:
        raise nothing_travels(first)
    return first.example.ref


def _worked_on(reader: SceneReader, room: Room, record: LayoutRecord) -> Sequence[bpy.types.Object]:
    """The copies of a layout that would take something of the artist's with them."""
    example = reader.example(record.example)
    (target,) = reader.finder.targets((example,), room.ref)
    originals = Originals(reader, example)
    edits = Edits(originals, target, record)
    Surroundings(originals, target, record, edits, afresh=False)  # holds those with props
    return [obj for copy in edits.everything if edits.is_worked_on(copy) for obj in copy.objects]
