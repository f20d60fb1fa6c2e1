"""Transferring, revising and clearing layouts, as jobs."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import bpy

from ...core.errors import LikewiseError
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ...core.steps import Steps, part_of
from ...core.threads import on_one_thread
from ..blender.layout_records import forget, read_records
from ..blender.layout_types import Hold, LayoutOptions, LayoutRecord
from ..blender.removal import remove_objects
from ..scene.arguments import Floors
from ..scene.pairing import targets_by_example
from ..scene.results import results_for_pairs
from .applying import LayoutResult, apply_steps
from .chosen import ExampleReading, Items, read_examples
from .paired import paired_steps
from .run import Change, LayoutRun, PlannedTarget
from .staying import nothing_travels
from .suites import split_suites
from .summary import list_layouts, list_left_empty

MOST_COPIES = 200_000  # objects in one run; Blender itself slows down sharply beyond

Rerun = Callable[[Sequence[ExampleReading], Sequence[LayoutRecord], Change | None], Steps[list[LayoutResult]]]


def transfer_steps(
    context: bpy.types.Context,
    example_floors: Floors,
    target_floors: Floors,
    options: LayoutOptions,
    terrain: bpy.types.Object | None = None,
    items: Items = None,
) -> Steps[list[LayoutResult]]:
    """The whole job."""
    readings, pairs = yield from part_of(paired_steps(context, example_floors, target_floors, terrain, items), 0.0, 0.1)
    results = yield from layout_steps(readings, pairs, options)
    list_left_empty(readings[0].reader.scene, pairs)
    return results


def layout_steps(
    readings: Sequence[ExampleReading],
    pairs: Sequence[Pair | Refusal],
    options: LayoutOptions | None,
    change: Change | None = None,
) -> Steps[list[LayoutResult]]:
    """The job from the point where the rooms are paired."""
    planned = yield from part_of(plan_steps(readings, pairs, options, change), 0.1, 0.9)
    results = yield from part_of(apply_steps(readings, planned), 0.9, 1.0)
    return results_for_pairs(pairs, LayoutResult, results.__getitem__)


def plan_steps(
    readings: Sequence[ExampleReading],
    pairs: Sequence[Pair | Refusal],
    options: LayoutOptions | None,
    change: Change | None = None,
) -> Steps[list[PlannedTarget]]:
    """A plan for each target that has an example. Changes nothing in the file.

    Without `options`, each target keeps those of its last run.
    """
    examples = [reading.example for reading in readings]
    targets_of = targets_by_example(examples, pairs)
    for reading in readings:
        if reading.example in targets_of and not reading.example.layout:
            raise nothing_travels(reading)
    check_count(targets_of, options)
    runs = {LayoutRun(readings[0].reader, example, options, examples): rooms for example, rooms in targets_of.items()}
    return (yield from plan_targets(runs, change))


def check_count(targets_of: Mapping[Room, Sequence[Room]], options: LayoutOptions | None) -> None:
    """Refuse at once what would be too many copies, even without Fill."""
    fewest = sum(len(example.layout) * len(targets) for example, targets in targets_of.items())
    if options and not options.instances and fewest > MOST_COPIES:
        raise _too_many(next(iter(targets_of)), fewest)


def plan_targets(runs: Mapping[LayoutRun, Sequence[Room]], change: Change | None = None) -> Steps[list[PlannedTarget]]:
    plans: list[PlannedTarget] = []
    count, total = 0, sum(map(len, runs.values()))
    for run, targets in runs.items():
        for target in targets:
            planned = yield from part_of(
                on_one_thread(run.plan(target, change)), len(plans) / total, (len(plans) + 1) / total
            )
            plans.append(planned)
            count += 0 if planned.record.options.instances else len(planned.plan.items)
            if count > MOST_COPIES:
                raise _too_many(planned.example, count)
    return plans


def clear_records(
    scene: bpy.types.Scene, layouts: Sequence[LayoutRecord], kept: Iterable[bpy.types.Object] = ()
) -> int:
    """Copies that the artist has kept after their items were gone are the artist's, and stay, as do the `kept`."""
    entries = [entry for record in layouts for entry in record.entries]
    made = {entry.copy for entry in entries if entry.copy and entry.hold != Hold.RELEASED}.difference(kept)
    homes = {record.collection for record in layouts if record.collection}
    forget(scene, layouts)
    remove_objects(scene, [*made, *(home for home in homes if not home.children and made.issuperset(home.objects))])
    list_layouts(scene)
    return len(made)


def revise_steps(
    context: bpy.types.Context,
    layouts: Sequence[LayoutRecord],
    change: Change | None = None,
    rerun: Rerun | None = None,
) -> Steps[list[LayoutResult]]:
    """Run recorded layouts again, each from its own example and with the options that it was made with.

    `rerun` stands in for `rerun_steps`, if more is to be done than the layouts.
    """
    present, parts = set(context.scene.objects), split_suites(context)
    layouts = [part for record in layouts for part in parts.get(record.number, [record])]
    layouts = [record for record in layouts if {record.example.owner, record.target.owner} <= present]
    if not layouts:
        raise LikewiseError("A floor of this layout was deleted. Clear the layout, or transfer again.")
    return _passes(context, layouts, change, rerun or rerun_steps)


def _passes(
    context: bpy.types.Context, layouts: Sequence[LayoutRecord], change: Change | None, rerun: Rerun
) -> Steps[list[LayoutResult]]:
    """Nearly always one. Layouts over another terrain wait, and so do those made from the copies of others."""
    made = {obj for record in layouts for obj in record.made()}
    ready = [each for each in layouts if made.isdisjoint(entry.source for entry in each.entries)] or layouts
    now = [record for record in ready if record.terrain == ready[0].terrain]
    waiting = {record.number for record in layouts} - {record.number for record in now}
    readings = read_examples(context, list(dict.fromkeys(record.example for record in now)), now[0].terrain)
    results = yield from rerun(readings, now, change)
    if waiting:
        later = [record for record in read_records(readings[0].reader.scene) if record.number in waiting]
        results += yield from _passes(bpy.context, later, change, rerun)
    return results


def rerun_steps(
    readings: Sequence[ExampleReading], layouts: Sequence[LayoutRecord], change: Change | None = None
) -> Steps[list[LayoutResult]]:
    """As `revise_steps`, once the examples of these layouts have been read."""
    reader = readings[0].reader
    pairs = yield from part_of(reader.earlier_pairs([each.example for each in readings], layouts), 0.0, 0.1)
    return (yield from layout_steps(readings, pairs, None, change))


def _too_many(example: Room, count: int) -> LikewiseError:
    return LikewiseError(
        f"'{example.name}' would make {count:,} objects or more, and the limit is {MOST_COPIES:,}. "
        "Turn on Instances, or select fewer targets."
    )
