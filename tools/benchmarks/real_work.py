"""Times work that does not suit us: a crowded room sent to rooms of many shapes, and a folder of artists' scenes.

It calls only what the manual documents, so it also times an older release that is first on the path.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

import likewise

from ..fixtures.large_scenes import HOTEL_FURNITURE, random_outline
from ..fixtures.scenes import add_box, add_floor, select
from .report import Report

ROOMS = 40
WIDTH, DEPTH = 5.5, 4.0
SIZES = (0.7, 1.1)  # of a target's sides, against the example's; the smallest cannot take everything
CLUTTER = (  # as HOTEL_FURNITURE
    ("Bench", (2.6, 1.75, 0), (1.3, 0.4, 0.45), 0),
    ("Chest", (0.25, 2.55, 0), (1.2, 0.5, 0.9), 1),
    ("Mirror", (0.015, 2.55, 1.1), (0.8, 0.03, 0.9), 1),
    ("Armchair", (0.6, 3.55, 0), (0.75, 0.75, 0.95), 0),
    ("Shelves", (1.45, 0.15, 0), (0.8, 0.3, 1.9), 2),
    ("Bin", (0.2, 0.35, 0), (0.3, 0.3, 0.4), 0),
    ("Floor Lamp", (4.15, 3.8, 0), (0.35, 0.35, 1.6), 0),
    ("Basket", (5.25, 3.65, 0), (0.45, 0.45, 0.6), 0),
    ("Luggage Rack", (5.25, 1.4, 0), (0.7, 0.5, 0.55), -1),
)


def run(report: Report, scale: int) -> None:
    for seed, way in enumerate(("console", "operator")):  # other rooms for each, since plans are remembered
        example, targets = _add_crowded_hotel(np.random.default_rng([scale, seed]), ROOMS * scale)
        select(example, targets)
        with report.timed(f"A crowded room to {len(targets)} rooms: {way}"):
            if way == "operator":
                bpy.ops.likewise.transfer_layout()
            else:
                results = likewise.transfer_layout(example, targets)
        if way == "console":
            _report_placed(report, results)
        bpy.ops.wm.read_homefile(use_empty=True)


def run_on_scenes(report: Report, folder: Path) -> None:
    """The fullest room of each .blend file goes to a larger floor of another shape. No file is changed."""
    for path in sorted(folder.glob("*.blend")):
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        try:
            with report.timed(f"{path.stem}: find the rooms"):
                rooms = likewise.find_rooms()
            if not any(room.items for room in rooms):
                print(f"{path.stem}: no furnished room")
                continue
            example = max(rooms, key=lambda room: len(room.items))
            x0, y0, x1, y1 = example.outline.bounds
            outline = random_outline(np.random.default_rng(0), 1.1 * (x1 - x0), 1.1 * (y1 - y0))
            target = add_floor("Target", outline, (_right_edge() + x1 - x0, y0, example.level))
            bpy.context.view_layer.update()
            with report.timed(f"{path.stem}: transfer {len(example.items)} items"):
                results = likewise.transfer_layout(example, target)
            _report_placed(report, results)
        except likewise.LikewiseError as error:
            print(f"{path.stem}: {error}")


def _add_crowded_hotel(rng: np.random.Generator, count: int) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    for name, at, size, quarters in (*HOTEL_FURNITURE, *CLUTTER):
        add_box(name, at, size, quarters * np.pi / 2)
    add_box("Door", (4.2, 0), (0.9, 0.05, 2), into="Doors")
    example, targets = add_floor("Example", [(0, 0), (WIDTH, 0), (WIDTH, DEPTH), (0, DEPTH)]), []
    for index in range(1, count + 1):
        x, y = 12.0 * (index % 20), 10.0 * (index // 20)
        outline = random_outline(rng, *(np.array([WIDTH, DEPTH]) * rng.uniform(*SIZES, 2)))
        add_box("Door", (x + rng.uniform(0.6, outline[1][0] - 0.6), y), (0.9, 0.05, 2), into="Doors")
        targets.append(add_floor("Room", outline, (x, y)))
    return example, targets


def _right_edge() -> float:
    """The greatest X of anything in the scene."""
    objects = bpy.context.scene.objects
    return max((obj.matrix_world @ Vector(corner)).x for obj in objects for corner in obj.bound_box)


def _report_placed(report: Report, results: Sequence[Any]) -> None:
    placed, left_out = (sum(len(getattr(result, name)) for result in results) for name in ("placed", "left_out"))
    report.figure("  share placed", placed / max(placed + left_out, 1))
