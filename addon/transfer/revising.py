"""Revises layouts. Where Transfer made one together with its paint, the paint is carried again with it."""

from collections.abc import Sequence

import bpy

from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.steps import Steps, part_of
from ..blender.layout_types import LayoutRecord
from ..blender.paint_records import read_transfer_options
from ..layout import job as layout_job
from ..layout.applying import LayoutResult
from ..layout.chosen import ExampleReading
from ..layout.run import Change
from ..maps.options import MapsOptions
from ..scene.alignment import painted_alignment
from ..scene.reader import SceneReader
from .job import WholeRun


def revise_steps(
    context: bpy.types.Context, layouts: Sequence[LayoutRecord], change: Change | None = None
) -> Steps[list[LayoutResult]]:
    return layout_job.revise_steps(context, layouts, change, _rerun_steps)


def _rerun_steps(
    readings: Sequence[ExampleReading], layouts: Sequence[LayoutRecord], change: Change | None
) -> Steps[list[LayoutResult]]:
    reader = readings[0].reader
    pairs = yield from part_of(reader.earlier_pairs([each.example for each in readings], layouts), 0.0, 0.1)
    found = ((pair.target, _options_of(reader, pair)) for pair in pairs if isinstance(pair, Pair))
    painted: dict[Room, MapsOptions] = {room: options for room, options in found if options}
    if not painted:
        return (yield from layout_job.layout_steps(readings, pairs, None, change))
    return list((yield from WholeRun(readings, pairs, None, painted, change).steps()))


def _options_of(reader: SceneReader, pair: Pair) -> MapsOptions | None:
    stored = read_transfer_options(pair.target.owner.original)
    if not (stored and pair.example and painted_alignment(reader, pair.example, pair.target)):
        return None
    return MapsOptions.from_text(stored)
