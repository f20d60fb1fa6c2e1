"""The artist's word on what travels. Each job also updates the example's layouts, or else changes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import bpy
import numpy as np
import shapely

from ...core.errors import LikewiseError
from ...core.scene.dimensions import REACH, STEP
from ...core.scene.floor_ref import FloorRef
from ...core.scene.objects import SceneObject, object_bounds
from ...core.scene.rooms.everywhere import all_rooms
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.layout_records import read_chosen, read_records
from ..blender.marks import MARK
from ..scene.picks import picks_of
from ..scene.reader import SceneReader
from .chosen import ExampleReading, Items, check_are_no_copies, read_example
from .inventory import Inventory, listed_example
from .job import layout_steps
from .run import LayoutResult
from .staying import nothing_travels, staying

Corrected = tuple[ExampleReading, list[LayoutResult]]


def choose_steps(context: bpy.types.Context, selected: Sequence[bpy.types.Object]) -> Steps[Corrected]:
    """Let only these objects travel from the floor that they stand on. That floor may be among them."""
    example, records = _example_under(context, selected), read_records(context.scene)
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
    """Mark objects Travel or Stay. Where the items are chosen, add them to those or take them out."""
    reading = _read(context, example, None)
    if reading.chosen:
        chosen = [*reading.chosen, *objects] if travel else _chosen_without(reading, objects)
        return (yield from _update_steps(_read(context, example, chosen)))
    with _marked(objects, "TRAVEL" if travel else "STAY"):
        reading = _read(context, example, None)
        if travel:
            _check_travels(reading, objects)
        return (yield from _update_steps(reading))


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
    targets = [record.target for record in records if record.target.owner in present]
    if targets:
        return reading, (yield from layout_steps(reading, targets, None))
    inventory = Inventory(reading)
    reading.remember()
    inventory.show()
    return reading, []


@contextmanager
def _marked(objects: Sequence[bpy.types.Object], mark: str) -> Iterator[None]:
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
            del obj[MARK]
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


def _example_under(context: bpy.types.Context, selected: Sequence[bpy.types.Object]) -> Room:
    """The room that most of the objects are in: one that has been an example before, or else any."""
    reader = SceneReader(context, context.scene.likewise_layout.terrain)
    for ref in _known_examples(context.scene):
        with suppress(LikewiseError):  # its floor is gone
            for room in reader.rooms(ref):
                if _share_within(room, _scene_objects(reader, selected)) >= 0.5:
                    return room
    objects = _scene_objects(reader, selected)
    lows, highs = object_bounds(objects)
    if objects and np.isfinite(lows + highs).all():
        nearby = reader.index.near(shapely.box(*lows[:, :2].min(0), *highs[:, :2].max(0)), REACH)
        rooms = [room for room in all_rooms(reader.finder, nearby) if _share_within(room, objects) > 0]
        if rooms:  # of equals, the highest floor under them, and then the smallest
            return max(rooms, key=lambda r: (_share_within(r, objects), r.floor.surface.level, -r.floor.polygon.area))
    raise LikewiseError(
        f"No floor was found under '{selected[0].name}'. Select the furnished floor and press Check, then select "
        "the furniture and try again."
    )


def _known_examples(scene: bpy.types.Scene) -> list[FloorRef]:
    """Those that the artist has dealt with last come first."""
    refs = [
        *(pick.ref for pick in picks_of(scene) if pick.is_example),
        listed_example(scene),
        *(each.example for each in reversed(read_chosen(scene))),
        *(record.example for record in reversed(read_records(scene))),
    ]
    return [ref for ref in dict.fromkeys(refs) if ref and ref.owner]


def _scene_objects(reader: SceneReader, originals: Sequence[bpy.types.Object]) -> list[SceneObject]:
    """With their descendants, of which only those count that take up room, if any does."""
    objects = reader.index.by_original
    members = [member for original in originals if original in objects for member in objects[original].family()]
    return [member for member in members if member.is_shown] or members


def _share_within(room: Room, objects: Sequence[SceneObject]) -> float:
    """Of the objects, those over the floor and under its ceiling."""
    if not objects:
        return 0.0
    lows, highs = object_bounds(objects)
    centres = (lows + highs)[:, :2] / 2
    ground = room.floor.surface.heights(centres)
    is_over = shapely.dwithin(room.floor.polygon, shapely.points(centres), REACH)
    return float(np.mean(is_over & (highs[:, 2] > ground - STEP) & (lows[:, 2] < ground + room.floor.ceiling)))
