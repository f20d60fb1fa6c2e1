"""Transfer as a job: layout, maps and the ground's look from one plan, as one change."""

from collections.abc import Sequence
from dataclasses import dataclass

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
from ..layout.chosen import ExampleReading, Items, read_examples
from ..layout.job import check_count, plan_targets
from ..layout.run import LayoutRun
from ..layout.staying import nothing_travels
from ..maps.objects import paintable
from ..maps.options import MapsOptions
from ..maps.run import MapsResult, NothingToCarryError
from ..scene.arguments import Floors
from ..scene.pairing import targets_by_example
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
        readings = read_examples(context, example_floors, terrain, items)
        examples = [reading.example for reading in readings]
        pairs = yield from part_of(readings[0].reader.pairs(examples, target_floors), 0.0, 0.1)
        whole = _WholeRun(readings, pairs, layout_options, maps_options)
        yield from part_of(on_one_thread(whole.plan_maps()), 0.1, 0.5)
        yield from part_of(whole.plan_layouts(), 0.5, 0.9)
        yield from part_of(whole.apply(), 0.9, 1.0)
    return results_for_pairs(pairs, WholeResult, whole.result)


class _WholeRun:
    """The large things of each lot are placed first, then its paint and ground are planned, and then all else."""

    def __init__(
        self,
        readings: Sequence[ExampleReading],
        pairs: Sequence[Pair | Refusal],
        layout_options: LayoutOptions,
        maps_options: MapsOptions,
    ) -> None:
        self._readings, reader, examples = readings, readings[0].reader, [each.example for each in readings]
        self._targets_of = targets_by_example(examples, pairs)
        self._example_of = {room: example for example, rooms in self._targets_of.items() for room in rooms}
        check_count(self._targets_of, layout_options)
        self._paintings: dict[Room, Painting] = {}
        self._layouts: dict[Room, LayoutRun] = {}
        for reading in (each for each in readings if each.example in self._targets_of):
            example, transfers = reading.example, None
            try:
                self._paintings[example] = Painting(reader, example, maps_options)
                transfers = self._paintings[example].transfers
            except NothingToCarryError:
                if not example.layout:
                    raise nothing_travels(reading) from None
            self._layouts[example] = LayoutRun(reader, example, layout_options, examples, transfers, repaints=True)
        self._unpainted: dict[Room, str] = {}  # with the reason
        self._results: dict[Room, LayoutResult] = {}

    def plan_maps(self) -> Steps[None]:
        """Paint for a mesh that another example paints too is planned only once that one's is written."""
        holders: set[SceneObject] = set()
        for done, (example, painting) in enumerate(self._paintings.items()):
            start, middle, end = ((done + share) / len(self._paintings) for share in (0, 0.3, 1))
            yield from part_of(self._set_courses(example, painting), start, middle)
            own = {holder for room in painting.courses for holder in room.paint_objects}
            if own.isdisjoint(holders):
                yield from part_of(painting.plan(), middle, end)
            holders |= own

    def _set_courses(self, example: Room, painting: Painting) -> Steps[None]:
        courses, rooms = {}, self._targets_of[example]
        for done, room in enumerate(rooms):
            if isinstance(refusal := paintable(room), Refusal):
                if not example.layout:
                    raise LikewiseError(refusal.reason)
                self._unpainted[room] = refusal.reason
                continue
            steps = self._layouts[example].course_for_both(room)
            courses[room] = yield from part_of(steps, done / len(rooms), (done + 1) / len(rooms))
        painting.courses = courses

    def plan_layouts(self) -> Steps[None]:
        for example, painting in self._paintings.items():
            for room, surface in painting.run.surfaces.items() if example.layout else ():
                self._layouts[example].stand_on(room, surface)
        furnishing = {self._layouts[example]: rooms for example, rooms in self._targets_of.items() if example.layout}
        self._planned = yield from plan_targets(furnishing)

    def apply(self) -> Steps[None]:
        self._results = yield from apply_both(self._readings, self._paintings.values(), self._planned)

    def result(self, room: Room) -> WholeResult:
        example = self._example_of[room]
        laid = self._results.get(room) or LayoutResult(room.name, room.owner.original, example=example.name)
        result, painting = WholeResult(**vars(laid)), self._paintings.get(example)
        if painting and room in painting.courses:
            painted = painting.run.result(room)
            result.written, result.images = painted.written, painted.images
            result.notes = list(dict.fromkeys([*laid.notes, *painted.notes]))
        elif room in self._unpainted:
            result.notes = [*laid.notes, f"It was not painted. {self._unpainted[room]}"]
        return result
