"""The artist's word on what travels. Each job also updates the example's layouts, or else changes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import bpy
import numpy as np

from ...core.errors import LikewiseError
from ...core.layout.example.stacks import Stacks
from ...core.scene.dimensions import HANGING
from ...core.scene.floor_ref import FloorRef
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.layout_records import read_chosen, read_records
from ..blender.marks import MARK
from ..scene.picks import picks_of
from ..scene.reader import SceneReader
from .applying import LayoutResult
from .chosen import ExampleReading, Items, check_are_no_copies, read_example
from .floor_under import room_under
from .inventory import Inventory, listed_example
from .job import rerun_steps
from .staying import nothing_travels, staying

Corrected = tuple[ExampleReading, list[LayoutResult]]


def choose_steps(context: bpy.types.Context, selected: Sequence[bpy.types.Object]) -> Steps[Corrected]:
    """Let only these objects travel from the floor that they stand on. That floor may be among them."""
    reader, records = SceneReader(context, context.scene.likewise_layout.terrain), read_records(context.scene)
    example = room_under(reader, selected, _known_examples(context.scene))
    if not any(example.is_at(record.example) for record in records):  # then it may be a target, chosen by mistake
        check_are_no_copies(selected, records)
    furniture = [obj for obj in selected if not example.is_made_of(obj)]
    if not furniture:
        raise LikewiseError(f"Only the floor '{example.name}' is selected. Select the furniture that is to travel.")
    reading = _read(context, example.ref, furniture)
    if not reading.example.layout:
        raise nothing_travels(reading)
    return (yield from _update_steps(reading))


def guess_steps(context: bpy.types.Context, example: FloorRef) -> Steps[Corrected]:
    return (yield from _update_steps(_read(context, example, "GUESS")))


def correct_steps(
    context: bpy.types.Context, example: FloorRef, objects: Sequence[bpy.types.Object], *, travel: bool
) -> Steps[Corrected]:
    """Mark objects Travel or Stay. Where the items are chosen, add them to those or take them out.

    What would be left in the air stays too.
    """
    reading = _read(context, example, None)
    if not travel:
        objects = [*objects, *_held_up_by(reading.example, objects)]
    if reading.chosen:
        chosen = [*reading.chosen, *objects] if travel else _chosen_without(reading, objects)
        return (yield from _update_steps(_read(context, example, chosen)))
    with marked(objects, "TRAVEL" if travel else "STAY"):
        reading = _read(context, example, None)
        if travel:
            _check_travels(reading, objects)
        return (yield from _update_steps(reading))


def _held_up_by(example: Room, objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """The items that rest on these, well above the floor. One that shares its mesh with others cannot be marked."""
    items = example.layout
    if not items:
        return []
    stacks = Stacks([item.shape for item in items], example.floor)
    bottoms = stacks.item_boxes.low
    staying_rows = {row for row, item in enumerate(items) if item.root.original in objects and not item.clumps}
    held = []
    for row in np.argsort(bottoms).tolist():
        if stacks.support[row] in staying_rows and bottoms[row] > HANGING and not items[row].clumps:
            staying_rows.add(row)
            held += [obj for obj in items[row].originals if not obj.library]
    return held


def _check_travels(reading: ExampleReading, objects: Sequence[bpy.types.Object]) -> None:
    """A mark does not fetch an object from another room."""
    stayed = staying(reading.reader, reading.example)
    if all(obj in stayed for obj in objects):
        raise LikewiseError(
            f"'{objects[0].name}' would still stay: {stayed[objects[0]].reason}. Select it with the rest of the "
            "furniture, and press Only These Travel."
        )


def _read(context: bpy.types.Context, example: FloorRef, items: Items) -> ExampleReading:
    """With the terrain that its layouts were made with."""
    terrains = [record.terrain for record in read_records(context.scene) if record.example.owner == example.owner]
    return read_example(context, example, terrains[-1] if terrains else context.scene.likewise_layout.terrain, items)


def _update_steps(reading: ExampleReading) -> Steps[Corrected]:
    present = reading.reader.index.by_original
    records = [record for record in reading.reader.earlier.records if reading.example.is_at(record.example)]
    layouts = [record for record in records if record.target.owner in present]
    if layouts:
        return reading, (yield from rerun_steps([reading], layouts))
    inventory = Inventory(reading)
    reading.remember()
    inventory.show()
    return reading, []


@contextmanager
def marked(objects: Sequence[bpy.types.Object], mark: str) -> Iterator[None]:
    """The marks are taken back if the work fails or is cancelled."""
    linked = next((obj for obj in objects if obj.library), None)
    if linked:
        raise LikewiseError(f"'{linked.name}' is linked from a library. Make it local, or use Only These Travel.")
    before = {obj: obj.get(MARK) for obj in objects}
    for obj in objects:
        obj[MARK] = mark
        obj.update_tag()
    try:
        yield
    except BaseException:
        for obj, old in before.items():
            with suppress(ReferenceError):  # it may have been deleted in another window
                obj.pop(MARK, None)
                if old is not None:
                    obj[MARK] = old
        raise


def _chosen_without(reading: ExampleReading, unwanted: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """A parent would bring them along, so it gives way to its other children."""
    dropped = set(unwanted)
    for obj in unwanted:
        while obj.parent:
            obj = obj.parent
            dropped.add(obj)
    objects = reading.reader.index.by_original
    members = [member.original for obj in reading.chosen for member in objects[obj].family()]
    return [obj for obj in members if obj not in dropped]


def _known_examples(scene: bpy.types.Scene) -> list[FloorRef]:
    """Those that the artist has dealt with last come first."""
    refs = [
        *(pick.ref for pick in picks_of(scene) if pick.is_example),
        listed_example(scene),
        *(each.example for each in reversed(read_chosen(scene))),
        *(record.example for record in reversed(read_records(scene))),
    ]
    return [ref for ref in dict.fromkeys(refs) if ref and ref.owner]
