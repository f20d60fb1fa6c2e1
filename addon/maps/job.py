"""Transfer Maps as a job."""

import bpy

from ...core.scene.rooms.targets import usable_targets
from ...core.steps import Steps, part_of
from ..blender.journal import journalled
from ..blender.modes import object_mode
from ..scene.arguments import FloorLike, Floors
from ..scene.reader import SceneReader
from ..scene.results import results_for
from .objects import paintable
from .options import MapsOptions
from .run import MapsResult, MapsRun
from .transfers import Transfers


def transfer_steps(
    context: bpy.types.Context,
    example_floor: FloorLike,
    target_floors: Floors,
    options: MapsOptions,
    terrain: bpy.types.Object | None = None,
) -> Steps[list[MapsResult]]:
    """The whole job. It ends in Object Mode."""
    with object_mode(context):
        reader = SceneReader(context, terrain)
        example = reader.example(example_floor)
        run = MapsRun(reader, example, options)
        found = yield from part_of(reader.targets(example, target_floors), 0.0, 0.1)
        found = [paintable(target) for target in found]
        transfers = Transfers(reader, example, run.painted, options)
        yield from part_of(run.plan(usable_targets(example, found), transfers.to), 0.1, 1.0)
        with journalled() as journal:
            run.commit(journal)
            journal.at_last(transfers.store_alignments)
    return results_for(found, MapsResult, run.result)
