"""The switches of the guides and of live mode, in the Layout panel."""

import bpy

from ..viewport.guides import guides
from ..viewport.live import live
from .sidebar import paragraph

SHOWN = 3  # problems


def draw_viewport_switches(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    settings = context.window_manager.likewise_viewport
    row = layout.row(align=True)
    row.prop(settings, "guides", text="Guides", icon="OVERLAY")
    row.prop(settings, "live", text="Live", icon="PLAY")
    notes = layout.column(align=True)
    if guides.is_on:
        notes.prop(settings, "heat_map", text="Heat Map of Selected Item")
        if guides.summary or not guides.problems:
            paragraph(notes, context, guides.summary or "Select a floor to see its guides.")
    if live.is_on and not context.scene.likewise_layout.rows:
        paragraph(notes, context, "Transfer a layout first; its copies will then follow your edits.", "INFO")
    for problem in filter(None, (live.problem, *guides.problems[:SHOWN])):
        paragraph(notes, context, problem, "ERROR")
