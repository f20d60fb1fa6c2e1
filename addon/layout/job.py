"""Transferring, revising and clearing layouts, as jobs."""

from collections.abc import Sequence

import bpy

from ...core.errors import LikewiseError
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal, usable_targets
from ...core.steps import Steps, part_of
from ..blender.layout_records import forget
from ..blender.layout_types import Hold, LayoutOptions, LayoutRecord
from ..blender.removal import remove_objects
from ..scene.arguments import FloorLike, Floors
from ..scene.results import results_for
from .chosen import ExampleReading, Items, read_example
from .run import Change, LayoutResult, LayoutRun
from .staying import nothing_travels
from .summary import list_layouts

MOST_COPIES = 200_000  # objects in one run; Blender itself slows down sharply beyond


def transfer_steps(
    context: bpy.types.Context,
    example_floor: FloorLike,
    target_floors: Floors,
    options: LayoutOptions | None,
    terrain: bpy.types.Object | None = None,
    change: Change | None = None,
    items: Items = None,
) -> Steps[list[LayoutResult]]:
    """The whole job. Without `options`, each target keeps those of its last run."""
    reading = read_example(context, example_floor, terrain, items)
    return (yield from layout_steps(reading, target_floors, options, change))


def layout_steps(
    reading: ExampleReading, target_floors: Floors, options: LayoutOptions | None, change: Change | None = None
) -> Steps[list[LayoutResult]]:
    """The job from the point where the example has been read."""
    reader, example = reading.reader, reading.example
    found = yield from part_of(reader.targets(example, target_floors), 0.0, 0.1)
    if options is None:  # the same object may hold another example, whose layouts are not meant
        found = [each for each in found if isinstance(each, Refusal) or reader.earlier.between(example, each)]
    targets = usable_targets(example, found)
    if not example.layout:
        raise nothing_travels(reading)
    if options and not options.instances and len(example.layout) * len(targets) > MOST_COPIES:
        raise LikewiseError(_too_many(example, len(example.layout) * len(targets)))

    run, plans, count = LayoutRun(reading, options), [], 0
    for done, target in enumerate(targets):
        start, end = (0.1 + 0.8 * share / len(targets) for share in (done, done + 1))
        planned = yield from part_of(run.plan(target, change), start, end)
        plans.append(planned)
        count += 0 if planned.record.options.instances else len(planned.plan.items)
        if count > MOST_COPIES:
            raise LikewiseError(_too_many(example, count))
    results = yield from part_of(run.apply(plans), 0.9, 1.0)
    return results_for(found, LayoutResult, results.__getitem__)


def clear_records(scene: bpy.types.Scene, layouts: Sequence[LayoutRecord]) -> int:
    """Copies that the artist has kept after their items were gone are the artist's, and stay."""
    entries = [entry for record in layouts for entry in record.entries]
    made = {entry.copy for entry in entries if entry.copy and entry.hold != Hold.RELEASED}
    homes = [record.collection for record in layouts if record.collection]
    forget(scene, layouts)
    remove_objects(scene, [*made, *(home for home in homes if not home.children and made.issuperset(home.objects))])
    list_layouts(scene)
    return len(made)


def revise_steps(
    context: bpy.types.Context, layouts: Sequence[LayoutRecord], change: Change | None = None
) -> Steps[list[LayoutResult]]:
    """Run recorded layouts of the first one's example again, each with the options that it was made with."""
    present = set(context.scene.objects)
    layouts = [record for record in layouts if {record.example.owner, record.target.owner} <= present]
    if not layouts:
        raise LikewiseError("A floor of this layout was deleted. Clear the layout, or run Transfer Layout again.")
    first = layouts[0]
    if any(record.example.owner != first.example.owner for record in layouts):
        raise LikewiseError("These layouts come from different examples. Revise those of one example at a time.")
    targets = [record.target for record in layouts]
    return transfer_steps(context, first.example, targets, None, first.terrain, change)


def _too_many(example: Room, count: int) -> str:
    return (
        f"'{example.name}' would make {count:,} objects or more, and the limit is {MOST_COPIES:,}. "
        "Turn on Instances, or select fewer targets."
    )
