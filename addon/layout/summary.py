"""The sidebar's list of targets."""

from collections import defaultdict
from collections.abc import Sequence

import bpy
import numpy as np

from ...core.layout.plan import Plan
from ...core.scene.item import Item
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ...core.wording import listed
from ..blender.layout_records import read_summaries
from ..blender.layout_types import LayoutSummary


def summary_of(target: Room, items: Sequence[Item], plan: Plan, metres: float) -> LayoutSummary:
    low, high = np.reshape(target.floor.polygon.bounds, (2, 2))
    middle = (low + high) / 2
    centre = np.append(middle, target.floor.surface.heights(middle[None])) / metres
    names_by_reason = defaultdict(list)
    for item, reason in plan.left_out:
        names_by_reason[reason].append(items[item].shape.name)
    return LayoutSummary(
        target.name,
        tuple(centre.tolist()),
        float(np.hypot(*high - low) / 2 / metres),
        float(plan.difficulty),
        len(plan.left_out),
        tuple(f"{listed(names)}: {reason}" for reason, names in names_by_reason.items()),
        plan.notes,
    )


def list_layouts(scene: bpy.types.Scene) -> None:
    """Refresh the list from the records, worst first."""
    if not hasattr(scene, "likewise_layout"):  # a script need not register the add-on
        return
    settings = scene.likewise_layout
    chosen = settings.rows[settings.row].number if 0 <= settings.row < len(settings.rows) else None
    summaries = read_summaries(scene)
    numbers = sorted(summaries, key=lambda number: -summaries[number].difficulty)
    settings.rows.clear()
    for number in numbers:
        row, summary = settings.rows.add(), summaries[number]
        row.name, row.number = summary.name, number
        row.missing, row.is_cramped = summary.missing, summary.difficulty >= 1
        for lines, texts in ((row.left_out, summary.left_out), (row.notes, summary.notes)):
            for text in texts:
                lines.add().name = text
    with bpy.context.temp_override(area=None):  # without moving the view
        settings.row = numbers.index(chosen) if chosen in summaries else 0


def list_left_empty(scene: bpy.types.Scene, pairs: Sequence[Pair | Refusal]) -> None:
    """Those targets of a transfer that have no example, by their reasons."""
    if not hasattr(scene, "likewise_layout"):
        return
    names_by_reason = defaultdict(list)
    for pair in pairs:
        if isinstance(pair, Pair) and not pair.example:
            names_by_reason[pair.reason].append(pair.target.name)
    scene.likewise_layout.left_empty.clear()
    for reason, names in names_by_reason.items():
        scene.likewise_layout.left_empty.add().name = f"{listed(names)}. {reason}"
