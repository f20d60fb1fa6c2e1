"""Inputs at the edge of what artists make: very dense outlines, and very many targets."""

import bpy
import numpy as np

import likewise

from ..fixtures.large_scenes import add_hotel
from ..fixtures.scenes import add_floor, add_paint, add_tree
from .report import Report


def coast(count: int, lobes: int) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = 30 + 4 * np.sin(lobes * angles) + 0.3 * np.sin(97 * angles) + 0.02 * np.sin(1013 * angles)
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def run(report: Report, scale: int) -> None:
    rng, count = np.random.default_rng(scale), 5000 * scale
    example, target = add_floor("Example", coast(count, 3)), add_floor("Target", coast(count, 5), (100, 0))
    for spot in rng.uniform(-18, 18, (50, 2)):
        add_tree("Tree", spot)
    bpy.context.view_layer.update()
    with report.timed(f"Layout between outlines of {count:,} vertices"):
        likewise.transfer_layout(example, [target])
    add_paint(example, "Shore", lambda points: points[:, 0] > 10)
    with report.timed(f"Maps between outlines of {count:,} vertices"):
        likewise.transfer_maps(example, [target])
    bpy.ops.wm.read_homefile(use_empty=True)
    example, targets = add_hotel(rng, 100 * scale)
    with report.timed(f"Layout on {len(targets):,} rooms"):
        likewise.transfer_layout(example, targets)
