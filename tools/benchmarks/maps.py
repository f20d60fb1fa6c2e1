"""Transfer Maps through operator and console: one park, a large terrain, and many lots."""

import bpy
import numpy as np

import likewise

from ..fixtures.large_scenes import random_outline
from ..fixtures.scenes import add_floor, add_grid, add_paint, select
from .report import Report

BRUSHES = {
    "Pond": lambda at: np.hypot(at[:, 0] - 28, at[:, 1] - 20) < 6,
    "Wood": lambda at: at[:, 0] < 10,
    "Wear": lambda at: (at[:, 1] / 30).clip(0, 1),
}
LOT = (40, 30)
PITCH = np.array([55, 42])  # between lots


def gentle_hills(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return 4 * np.sin(x / 50) * np.cos(y / 70) - 5


def painted(obj: bpy.types.Object) -> bpy.types.Object:
    for name, brush in BRUSHES.items():
        add_paint(obj, name, brush)
    return obj


def add_example(cells: int = 100) -> bpy.types.Object:
    return painted(add_grid("Example", LOT, (cells, cells), at=(-100, -100, 0)))


def add_lots(count: int) -> list[bpy.types.Object]:
    rng = np.random.default_rng(0)
    spots = [PITCH * divmod(index, 15) for index in range(count)]
    return [add_floor("Lot", random_outline(rng, *LOT), spot) for spot in spots]


def time_operator(report: Report, name: str, example: bpy.types.Object, targets: list[bpy.types.Object]) -> None:
    select(example, targets)
    with report.timed(f"{name}: operator"):
        bpy.ops.likewise.transfer_maps()


def one_park(report: Report, scale: int) -> None:
    cells = round(100 * scale**0.5)
    example, target = add_example(cells), add_grid("Target", (70, 25), (cells, cells))
    name = f"{len(target.data.vertices):,} vertices, 3 maps"
    time_operator(report, f"{name}, first click", example, [target])
    time_operator(report, name, example, [target])
    with report.timed(f"{name}: console"):
        likewise.transfer_maps(example, target)
    with report.timed(f"{name}: Soft"):
        likewise.transfer_maps(example, target, mode="SOFT")
    with report.timed(f"{name}: baked to images"):
        likewise.transfer_maps(example, target, output="IMAGE")
    with report.timed(f"{name}: baseline, Blender's Data Transfer to the nearest faces"):
        bpy.ops.object.data_transfer(
            data_type="COLOR_VERTEX",
            vert_mapping="POLYINTERP_NEAREST",
            layers_select_src="ALL",
            layers_select_dst="NAME",
        )
    for number in range(9):
        add_paint(example, f"More {number}", lambda at: np.sin(at[:, 0] * np.random.default_rng().random()))
    likewise.transfer_maps(example, target)
    time_operator(report, name.replace("3 maps", "12 maps"), example, [target])


def large_terrain(report: Report, scale: int) -> None:
    """Ten times the size would not fit in every machine, so that run doubles it."""
    cells = 999 if scale == 1 else 1413
    example, terrain = add_example(), add_grid("Terrain", (2000, 1200), (cells, cells), gentle_hills)
    name = f"terrain of {len(terrain.data.vertices):,} vertices, 3 maps"
    time_operator(report, name, example, [terrain])
    time_operator(report, f"{name}, run again", example, [terrain])


def lots_on_terrain(report: Report, scale: int) -> None:
    count = 200 * scale
    size = PITCH * (count // 15 + 1, 15) + 20
    terrain = painted(add_grid("Terrain", size, (size * 1.2 / scale**0.5).astype(int), gentle_hills))
    example = add_floor("Example", [(0, 0), (LOT[0], 0), LOT, (0, LOT[1])])
    lots = add_lots(count + 1)
    bpy.data.objects.remove(lots.pop(0))
    time_operator(report, f"{count} lots on {len(terrain.data.vertices):,} vertices", example, lots)


def bare_lots(report: Report, scale: int) -> None:
    time_operator(report, f"{200 * scale} bare lots, each subdivided", add_example(), add_lots(200 * scale))


def run(report: Report, scale: int) -> None:
    for job in (one_park, large_terrain, lots_on_terrain, bare_lots):
        job(report, scale)
        bpy.ops.wm.read_homefile(use_empty=True)
