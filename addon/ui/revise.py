"""The last step: the layouts that were made, and what can be done about them."""

from typing import Any

import bpy

from ..operators.inventory import is_listed_floor
from ..viewport.live import live
from .sidebar import SidebarPanel, paragraph

ROWS_IN_VIEW = 4
LEFT_OUT_IN_VIEW = 2  # reasons; the others are among the notes
MOST_NOTES = 12


class TargetList(bpy.types.UIList):
    bl_idname = "LIKEWISE_UL_targets"

    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str) -> None:
        row = layout.row()
        symbol = "ERROR" if item.is_cramped else "INFO" if item.notes or item.missing else "CHECKMARK"
        row.label(text=item.name, icon=symbol, translate=False)
        if item.missing:
            count = row.row()
            count.alignment = "RIGHT"
            count.label(text=f"{item.missing:,} left out")


def _clicked_target(context: bpy.types.Context) -> Any:
    """None if there is none."""
    settings = context.scene.likewise_layout
    return settings.rows[settings.row] if 0 <= settings.row < len(settings.rows) else None


class RevisePanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_revise"
    bl_label = "4. Revise"
    bl_order = 4

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.likewise_layout.rows)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.likewise_layout
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("likewise.update_layouts", text="Update All", icon="FILE_REFRESH")
        row.prop(context.window_manager.likewise_viewport, "live", text="Live", icon="PLAY")
        active = context.active_object
        if context.selected_objects == [active] and not is_listed_floor(active, context.scene):
            column.operator("likewise.use_room", icon="BRUSH_DATA")
        if live.problem:
            paragraph(layout.box(), context, live.problem, "ERROR")
        count = min(ROWS_IN_VIEW, len(settings.rows))
        layout.template_list(TargetList.bl_idname, "", settings, "rows", settings, "row", rows=count, maxrows=count)
        if target := _clicked_target(context):
            _draw_changes(layout.column(align=True), target.number)
            for line in target.left_out[:LEFT_OUT_IN_VIEW]:
                paragraph(layout, context, line.name, "X")


def _draw_changes(layout: bpy.types.UILayout, number: str) -> None:
    first, second = layout.row(align=True), layout.row(align=True)
    for row, change in ((first, "TURN"), (first, "MIRROR"), (first, "NEXT"), (second, "RESET")):
        button = row.operator("likewise.revise_layout", text=change.title())
        button.change, button.layout_number = change, number
    second.operator("likewise.clear_layout", text="Clear").layout_number = number


def _notes(context: bpy.types.Context) -> list[tuple[str, str]]:
    """Of the clicked target, each with its icon."""
    target = _clicked_target(context)
    if target is None:
        return []
    left_out = [(line.name, "X") for line in target.left_out[LEFT_OUT_IN_VIEW:]]
    return [*left_out, *((line.name, "INFO") for line in target.notes)]


class NotesPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_revise_notes"
    bl_label = "Notes"
    bl_parent_id = RevisePanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(_notes(context))

    def draw(self, context: bpy.types.Context) -> None:
        notes = _notes(context)
        for text, icon in notes[:MOST_NOTES]:
            paragraph(self.layout, context, text, icon)
        if len(notes) > MOST_NOTES:
            self.layout.label(text=f"and {len(notes) - MOST_NOTES:,} more", icon="BLANK1")


class LeftEmptyPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_revise_left_empty"
    bl_label = "Rooms Left Empty"
    bl_parent_id = RevisePanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.likewise_layout.left_empty)

    def draw(self, context: bpy.types.Context) -> None:
        for line in context.scene.likewise_layout.left_empty:
            paragraph(self.layout, context, line.name, "X")
        self.layout.operator("likewise.pair_rooms", icon="COLOR")


CLASSES = (TargetList, RevisePanel, NotesPanel, LeftEmptyPanel)
