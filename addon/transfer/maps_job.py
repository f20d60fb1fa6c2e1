"""Transfer Maps as a job."""

import bpy

from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import usable_targets
from ...core.steps import Progress, Steps, part_of
from ..blender.journal import journalled
from ..blender.modes import object_mode
from ..blender.stored import NewerFormatError
from ..layout.chosen import read_example
from ..layout.run import LayoutRun
from ..maps.objects import paintable
from ..maps.options import MapsOptions
from ..maps.run import MapsResult
from ..maps.transfers import PaintCourse
from ..scene.arguments import FloorLike, Floors
from ..scene.reader import SceneReader
from ..scene.results import results_for
from .painting import Painting


def maps_steps(
    context: bpy.types.Context,
    example_floor: FloorLike,
    target_floors: Floors,
    options: MapsOptions,
    terrain: bpy.types.Object | None = None,
) -> Steps[list[MapsResult]]:
    """The whole job. It ends in Object Mode."""
    with object_mode(context):
        reader, example = _read(context, example_floor, terrain)
        painting = Painting(reader, example, options)
        found = yield from part_of(reader.targets(example, target_floors), 0.0, 0.1)
        found = [paintable(target) for target in found]
        targets = usable_targets(example, found)
        layouts = LayoutRun(reader, example, None, transfers=painting.transfers)
        courses: dict[Room, PaintCourse] = {}
        for done, room in enumerate(targets):
            yield Progress(f"Planning {room.name}", 0.1 + 0.2 * done / len(targets))
            courses[room] = layouts.course_for_maps(room)
        painting.courses = courses
        yield from part_of(painting.plan(), 0.3, 1.0)
        with journalled() as journal:
            painting.commit(journal)
    return results_for(found, MapsResult, painting.run.result)


def _read(context: bpy.types.Context, floor: FloorLike, terrain: bpy.types.Object | None) -> tuple[SceneReader, Room]:
    """With the items that a layout would have, unless those are stored by a later release."""
    try:
        reading = read_example(context, floor, terrain)
    except NewerFormatError:
        reader = SceneReader(context, terrain)
        return reader, reader.example(floor)
    return reading.reader, reading.example
