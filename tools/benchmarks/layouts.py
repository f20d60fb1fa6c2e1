"""Transfer Layout through operator and console: hotel rooms, sloped lots and one dense wood."""

from collections.abc import Sequence

import bpy
import numpy as np

import likewise

from ..scenes import add_box, add_floor, add_grid, add_object, add_tree, select
from .report import Report

BEDROOM = (  # name, place, size, quarter turns
    ("Bed", (2.6, 3.0, 0), (1.6, 2.0, 0.55), 0),
    ("Nightstand", (1.55, 3.8, 0), (0.45, 0.4, 0.5), 0),
    ("Nightstand", (3.65, 3.8, 0), (0.45, 0.4, 0.5), 0),
    ("Lamp", (1.55, 3.8, 0.5), (0.2, 0.2, 0.4), 0),
    ("Picture", (2.6, 3.985, 1.3), (1.0, 0.03, 0.6), 0),
    ("Rug", (2.6, 2.2, 0), (2.4, 1.6, 0.01), 0),
    ("Wardrobe", (5.2, 2.6, 0), (1.5, 0.6, 2.1), -1),
    ("Desk", (0.3, 1.2, 0), (1.2, 0.6, 0.75), 1),
    ("Chair", (0.75, 1.2, 0), (0.45, 0.45, 0.9), -1),
    ("Television", (2.6, 0.2, 0), (1.2, 0.4, 1.1), 2),
)


def random_outline(rng: np.random.Generator, width: float, depth: float) -> list[tuple[float, float]]:
    """A rectangle, an L or a trapezoid of about this size."""
    x, y = np.array([width, depth]) * rng.uniform(0.9, 1.3, 2)
    tops = [[(x, y)], [(x, 0.65 * y), (0.7 * x, 0.65 * y), (0.7 * x, y)], [(0.8 * x, y)]]
    return [(0, 0), (x, 0), *tops[rng.integers(3)], (0, y)]


def time_all(report: Report, name: str, example: bpy.types.Object, targets: Sequence[bpy.types.Object]) -> None:
    select(example, targets)
    with report.timed(f"{name}: operator"):
        bpy.ops.likewise.transfer_layout()
    with report.timed(f"{name}: operator, run again"):
        bpy.ops.likewise.transfer_layout()
    with report.timed(f"{name}: turn one target"):
        likewise.revise_layout(targets[0], "TURN")
    with report.timed(f"{name}: clear"):
        bpy.ops.likewise.clear_layout()
    with report.timed(f"{name}: console"):
        results = likewise.transfer_layout(example, targets)
        bpy.context.view_layer.update()
    placed = [item for result in results for item, _ in result.placed]
    report.figure(f"{name}: share placed", len(placed) / (len(placed) + sum(len(r.left_out) for r in results)))
    likewise.clear_layout(targets)
    with report.timed(f"{name}: baseline, Blender alone making as many linked duplicates"):
        for copy in [item.copy() for item in placed]:
            bpy.context.scene.collection.objects.link(copy)
        bpy.context.view_layer.update()
    bpy.ops.wm.read_homefile(use_empty=True)


def hotel(rng: np.random.Generator, count: int) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    for name, at, size, quarters in BEDROOM:
        add_box(name, at, size, quarters * np.pi / 2)
    spots = [(10.0 * (index % 20), 8.0 * (index // 20)) for index in range(count + 1)]
    for x, y in spots:
        add_box("Door", (x + 4.2, y), (0.9, 0.05, 2), into="Doors")
    example = add_floor("Example", [(0, 0), (5.5, 0), (5.5, 4), (0, 4)])
    return example, [add_floor("Room", random_outline(rng, 5.5, 4), spot) for spot in spots[1:]]


def hills(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return 6 * np.sin(x / 31) * np.cos(y / 23) + 0.1 * x


def plant(rng: np.random.Generator, count: int, size: tuple[float, float], *, on_hills: bool) -> None:
    step = np.sqrt(np.prod(size) / count / 1.5)
    cells = rng.permutation(np.indices([int(side / step) for side in size]).reshape(2, -1).T)[:count]
    spots = (cells + rng.uniform(0.3, 0.7, cells.shape)) * step
    model = add_tree("Tree", (0, 0))
    for (x, y), z in zip(spots, hills(*spots.T) * on_hills, strict=True):
        add_object("Tree", model.data, (x, y, z - 0.1 * on_hills), rng.uniform(0, 7))
    bpy.data.objects.remove(model)


def estate(rng: np.random.Generator, count: int) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    depth = 35.0 * (count // 20 + 1)
    add_grid("Terrain", (900, depth), (450, int(depth / 2)), hills)
    plant(rng, 100, (32, 24), on_hills=True)
    spots = [(45.0 * (index % 20), 35.0 * (index // 20), 0.0) for index in range(1, count + 1)]
    example = add_floor("Example", [(0, 0), (32, 0), (32, 24), (0, 24)])
    return example, [add_floor("Lot", random_outline(rng, 32, 24), spot) for spot in spots]


def wood(rng: np.random.Generator, count: int) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    side = 4 * count**0.5
    plant(rng, count, (side, side), on_hills=False)
    example = add_floor("Example", [(0, 0), (side, 0), (side, side), (0, side)])
    return example, [add_floor("Wood", random_outline(rng, 1.3 * side, 0.8 * side), (2 * side, 0))]


def run(report: Report, scale: int) -> None:
    rng = np.random.default_rng(scale)
    time_all(report, "1 room of 10 items, first use", *hotel(rng, 1))
    time_all(report, f"{40 * scale} rooms of 10 items", *hotel(rng, 40 * scale))
    time_all(report, f"{20 * scale} sloped lots of 100 plants", *estate(rng, 20 * scale))
    time_all(report, f"{2000 * scale:,} trees on one floor", *wood(rng, 2000 * scale))
