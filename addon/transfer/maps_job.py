"""Transfer Maps as a job."""

import bpy

from ...core.geometry.surface import is_same_surface
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import usable_targets
from ...core.steps import Progress, Steps, part_of
from ...core.threads import on_one_thread
from ..blender.modes import object_mode
from ..blender.stored import NewerFormatError
from ..layout.chosen import ExampleReading, read_example
from ..layout.job import plan_targets
from ..layout.run import LayoutRun
from ..maps.objects import paintable
from ..maps.options import MapsOptions
from ..maps.run import MapsResult
from ..maps.transfers import Steering
from ..scene.arguments import Floors
from ..scene.reader import SceneReader
from ..scene.results import results_for
from .applying import apply_both
from .painting import Painting


def maps_steps(
    context: bpy.types.Context,
    example_floor: Floors,
    target_floors: Floors,
    options: MapsOptions,
    terrain: bpy.types.Object | None = None,
) -> Steps[list[MapsResult]]:
    """The whole job. A layout is updated only if its ground changes shape. It ends in Object Mode."""
    with object_mode(context):
        reading = _read(context, example_floor, terrain)
        reader, example = reading.reader, reading.example
        painting = Painting(reader, example, options, with_layout=False)
        found = yield from part_of(reader.targets(example, target_floors), 0.0, 0.1)
        found = [paintable(target) for target in found]
        layouts = LayoutRun(reader, example, None, transfers=painting.transfers)
        painting.steerings = yield from part_of(
            on_one_thread(_steerings(layouts, usable_targets(example, found))), 0.1, 0.2
        )
        yield from part_of(on_one_thread(painting.plan()), 0.2, 0.8)
        reshaped = _furnished_and_reshaped(reading, painting)
        for room in reshaped:
            layouts.stand_on(room, painting.run.surfaces[room])
        planned = yield from part_of(plan_targets({layouts: reshaped}), 0.8, 0.9)
        yield from part_of(apply_both([reading], [painting], planned), 0.9, 1.0)

    def result(room: Room) -> MapsResult:
        painted = painting.run.result(room)
        painted.notes += ["Its layout was set on the new ground."] if room in reshaped else []
        return painted

    return results_for(found, MapsResult, result)


def _read(context: bpy.types.Context, floor: Floors, terrain: bpy.types.Object | None) -> ExampleReading:
    """With the items that a layout would have, unless those are stored by a later release."""
    try:
        return read_example(context, floor, terrain)
    except NewerFormatError:
        reader = SceneReader(context, terrain)
        return ExampleReading(reader, reader.example(floor))


def _steerings(layouts: LayoutRun, targets: list[Room]) -> Steps[dict[Room, Steering]]:
    steerings = {}
    for done, room in enumerate(targets):
        yield Progress(f"Planning {room.name}", done / len(targets))
        steerings[room] = layouts.steering_for_maps(room)
    return steerings


def _furnished_and_reshaped(reading: ExampleReading, painting: Painting) -> list[Room]:
    """The targets whose copies would be left in the air or under the ground."""
    return [
        room
        for room, surface in painting.run.surfaces.items()
        if reading.example.layout
        and reading.reader.earlier.between(reading.example, room)
        and not is_same_surface(surface, room.floor.surface)
    ]
