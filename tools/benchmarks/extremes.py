"""Inputs at the edge of what artists make: very dense outlines, very many targets, and a swap in a vast scene."""

import bpy
import numpy as np

import likewise

from ..fixtures.large_scenes import add_hotel
from ..fixtures.scenes import add_box, add_floor, add_object, add_paint, add_tree
from .report import Report


def coast(count: int, lobes: int) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = 30 + 4 * np.sin(lobes * angles) + 0.3 * np.sin(97 * angles) + 0.02 * np.sin(1013 * angles)
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def time_swap(report: Report, count: int) -> None:
    """Whenever an object comes or goes, Blender works out the relations of all others again."""
    bpy.ops.wm.read_homefile(use_empty=True)
    add_floor("Ground", [(-2, -2), (600, -2), (600, 600), (-2, 600)])
    desks = [add_box("Desk", (0, 1.5 * row), (1.2, 0.6, 0.75)) for row in range(3)]
    new, rock = add_box("New Desk", (-20, 0), (1.3, 0.7, 0.8)), add_box("Rock", (8, 0), (0.5, 0.5, 0.5))
    for number in range(count):
        add_object(f"Rock {number}", rock.data, (10 + 2 * (number % 250), 2 * (number // 250), 0))
    likewise.swap_asset(desks[0], new)  # for the imports
    with report.timed(f"Swap among {count:,} objects"):
        likewise.swap_asset(desks[1], new)
    with report.timed("baseline, Blender alone adding one object and removing one"):
        add_object("Desk", new.data, (0, 3, 0))
        bpy.data.batch_remove([desks[2]])
        bpy.context.view_layer.update()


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
    with report.timed(f"Layout on {len(targets):,} rooms, run again", is_rerun=True):
        likewise.transfer_layout(example, targets)
    time_swap(report, 5000 * scale)
