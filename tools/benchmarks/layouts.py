"""Transfer Layout through operator and console: hotel rooms, sloped lots, one dense wood and a street."""

from collections.abc import Sequence

import bpy
import numpy as np

import likewise
from likewise.addon.blender.layout_records import read_records

from ..fixtures.large_scenes import add_equal_rooms, add_estate, add_hotel, add_wood
from ..fixtures.scenes import select
from .report import Report


def time_all(report: Report, name: str, example: bpy.types.Object, targets: Sequence[bpy.types.Object]) -> None:
    select(example, targets)
    with report.timed(f"{name}: operator"):
        bpy.ops.likewise.transfer_layout()
    with report.timed(f"{name}: operator, run again", is_rerun=True):
        bpy.ops.likewise.transfer_layout()
    with report.timed(f"{name}: operator, run again in a new session"):
        bpy.ops.likewise.transfer_layout()
    for item in {entry.source for record in read_records(bpy.context.scene) for entry in record.entries}:
        item.pass_index += 1
    with report.timed(f"{name}: operator, after a change to every item", is_rerun=True):
        bpy.ops.likewise.transfer_layout()
    with report.timed(f"{name}: turn one target", is_rerun=True):
        likewise.revise_layout(targets[0], "TURN")
    with report.timed(f"{name}: clear"):
        bpy.ops.likewise.clear_layout()
    with report.timed(f"{name}: console"):
        results = likewise.transfer_layout(example, targets)
        bpy.context.view_layer.update()
    with report.timed(f"{name}: console, run again", is_rerun=True):
        likewise.transfer_layout(example, targets)
    placed = [item for result in results for item, _ in result.placed]
    report.figure(f"{name}: share placed", len(placed) / (len(placed) + sum(len(r.left_out) for r in results)))
    likewise.clear_layout(targets)
    with report.timed(f"{name}: baseline, Blender alone making as many linked duplicates"):
        for copy in [item.copy() for item in placed]:
            bpy.context.scene.collection.objects.link(copy)
        bpy.context.view_layer.update()
    bpy.ops.wm.read_homefile(use_empty=True)


def run(report: Report, scale: int) -> None:
    rng = np.random.default_rng(scale)
    time_all(report, "1 room of 10 items, first use", *add_hotel(rng, 1))
    time_all(report, f"{40 * scale} rooms of 10 items", *add_hotel(rng, 40 * scale))
    time_all(report, f"{40 * scale} equal rooms, moved and turned", *add_equal_rooms(rng, 40 * scale))
    time_all(report, f"{20 * scale} sloped lots of 100 plants", *add_estate(rng, 20 * scale))
    time_all(report, f"{2000 * scale:,} trees on one floor", *add_wood(rng, 2000 * scale))
    bpy.ops.likewise.add_example_scene(kind="STREET")
    for name in ("", ", run again", ", a third time"):
        with report.timed(f"5 lots with houses and paint: Transfer{name}", is_rerun=bool(name)):
            bpy.ops.likewise.transfer()
