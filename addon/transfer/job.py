"""Transfer as a job: layout, maps and the ground's look from one plan, as one change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import bpy

from ...core.errors import LikewiseError
from ...core.scene.objects import SceneObject
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ...core.steps import Steps, part_of
from ...core.threads import on_one_thread
from ..blender.layout_types import LayoutOptions
from ..blender.modes import object_mode
from ..layout.applying import LayoutResult
from ..layout.chosen import ExampleReading, Items
from ..layout.job import check_count, plan_targets
from ..layout.paired import paired_steps
from ..layout.run import Change, LayoutRun
from ..layout.staying import nothing_travels
from ..layout.summary import list_left_empty
from ..maps.objects import paintable
from ..maps.options import MapsOptions
from ..maps.run import MapsResult, NothingToCarryError
from ..maps.transfers import Steering
from ..scene.arguments import Floors
from ..scene.pairing import targets_by_example
from ..scene.reader import SceneReader
from ..scene.results import results_for_pairs
from .applying import apply_both
from .painting import Painting


@dataclass
class WholeResult(LayoutResult, MapsResult):
    """With the fields of both."""


def transfer_steps(
    context: bpy.types.Context,
    example_floors: Floors,
    target_floors: Floors,
    layout_options: LayoutOptions,
    maps_options: MapsOptions,
    terrain: bpy.types.Object | None = None,
    items: Items = None,
) -> Steps[list[WholeResult]]:
    """The whole job. An example needs items or paint, not both. It ends in Object Mode."""
    with object_mode(context):
        steps = paired_steps(context, example_floors, target_floors, terrain, items)
        readings, pairs = yield from part_of(steps, 0.0, 0.1)
        painted = {pair.target: maps_options for pair in pairs if isinstance(pair, Pair)}
        results = yield from WholeRun(readings, pairs, layout_options, painted).steps()
    list_left_empty(readings[0].reader.scene, pairs)
    return results


class WholeRun:
    """The large things of each lot are placed first, then its paint and ground are planned, and then all else.

    `painted` are the targets that get paint, with their options. Without `layout_options`, each keeps its own.
    """

    def __init__(
        self,
        readings: Sequence[ExampleReading],
        pairs: Sequence[Pair | Refusal],
        layout_options: LayoutOptions | None,
        painted: Mapping[Room, MapsOptions],
        change: Change | None = None,
    ) -> None:
        self._readings, self._pairs, self._change = readings, pairs, change
        reader, examples = readings[0].reader, [each.example for each in readings]
        targets_of = targets_by_example(examples, pairs)
        check_count(targets_of, layout_options)
        self._batches: list[_Batch] = []
        for reading in (each for each in readings if each.example in targets_of):
            example, alike = reading.example, defaultdict(list)
            for room in targets_of[example]:
                alike[painted[room].as_text() if room in painted else None].append(room)
            for rooms in alike.values():
                painting = _painting(reader, example, painted.get(rooms[0]))
                if painting is None and not example.layout:
                    raise nothing_travels(reading)
                transfers = painting.transfers if painting else None
                layouts = LayoutRun(reader, example, layout_options, examples, transfers, repaints=bool(painting))
                self._batches.append(_Batch(example, rooms, layouts, painting))
        self._unpainted: dict[Room, str] = {}  # with the reason

    def steps(self) -> Steps[list[WholeResult]]:
        yield from part_of(on_one_thread(self._plan_maps()), 0.1, 0.5)
        furnished = [batch for batch in self._batches if batch.example.layout]
        for batch in furnished:
            for room, surface in batch.painting.run.surfaces.items() if batch.painting else ():
                batch.layouts.stand_on(room, surface)
        runs = {batch.layouts: batch.rooms for batch in furnished}
        planned = yield from part_of(plan_targets(runs, self._change), 0.5, 0.9)
        paintings = [batch.painting for batch in self._batches if batch.painting]
        laid = yield from part_of(apply_both(self._readings, paintings, planned), 0.9, 1.0)
        results = {room: self._result(batch, room, laid.get(room)) for batch in self._batches for room in batch.rooms}
        return results_for_pairs(self._pairs, WholeResult, results.__getitem__)

    def _plan_maps(self) -> Steps[None]:
        """Paint for a mesh that another batch paints too is planned only once that one's is written."""
        holders: set[SceneObject] = set()
        for done, batch in enumerate(self._batches):
            if batch.painting is None:
                continue
            start, middle, end = ((done + share) / len(self._batches) for share in (0, 0.3, 1))
            batch.painting.steerings = yield from part_of(self._steerings(batch), start, middle)
            own = {holder for room in batch.painting.steerings for holder in room.paint_objects}
            if own.isdisjoint(holders):
                yield from part_of(batch.painting.plan(), middle, end)
            holders |= own

    def _steerings(self, batch: "_Batch") -> Steps[dict[Room, Steering]]:
        steerings = {}
        for done, room in enumerate(batch.rooms):
            if isinstance(refusal := paintable(room), Refusal):
                if not batch.example.layout:
                    raise LikewiseError(refusal.reason)
                self._unpainted[room] = refusal.reason
                continue
            steps = batch.layouts.steering_for_both(room, self._change)
            steerings[room] = yield from part_of(steps, done / len(batch.rooms), (done + 1) / len(batch.rooms))
        return steerings

    def _result(self, batch: "_Batch", room: Room, laid: LayoutResult | None) -> WholeResult:
        result = WholeResult(**vars(laid or LayoutResult(room.name, room.owner.original, example=batch.example.name)))
        if room in self._unpainted:
            result.notes = [*result.notes, f"It was not painted. {self._unpainted[room]}"]
        elif batch.painting:
            painted = batch.painting.run.result(room)
            result.written, result.images = painted.written, painted.images
            result.notes = list(dict.fromkeys([*result.notes, *painted.notes]))
        return result


class _Batch(NamedTuple):
    """The targets that take after one example, with the same options."""

    example: Room
    rooms: list[Room]
    layouts: LayoutRun
    painting: Painting | None


def _painting(reader: SceneReader, example: Room, options: MapsOptions | None) -> Painting | None:
    try:
        return Painting(reader, example, options, with_layout=True) if options else None
    except NothingToCarryError:
        return None
