"""The panel that lists what travels and what stays. Its module sorts after its parent's, and so registers after it."""

from typing import Any

import bpy

from ..blender.stored import has_chosen
from ..operators.inventory import clicked_row, has_inventory
from .layout import LayoutPanel
from .sidebar import SidebarPanel, paragraph

ROWS_IN_VIEW = 5


class InventoryList(bpy.types.UIList):
    bl_idname = "LIKEWISE_UL_inventory"

    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str) -> None:
        columns = layout.split(factor=0.7)
        symbol = "QUESTION" if item.is_doubtful else "CHECKMARK" if item.travels else "BLANK1"
        columns.label(text=item.name, icon=symbol, translate=False)
        outcome = columns.row()
        outcome.alignment, outcome.active = "RIGHT", item.travels or item.is_doubtful
        outcome.label(text="travels" if item.travels else "stays")


class InventoryPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_inventory"
    bl_label = "What Travels"
    bl_parent_id = LayoutPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        buttons = layout.column(align=True)
        buttons.operator("likewise.check_items", text="Check", icon="VIEWZOOM")
        buttons.operator("likewise.only_these_travel", icon="RESTRICT_SELECT_OFF")
        if has_chosen(scene):
            buttons.operator("likewise.guess_items", icon="LOOP_BACK")
        if has_inventory(scene):
            _draw_list(layout, context)
        else:
            paragraph(layout.column(align=True), context, "Select the furnished floor and press Check.")


def _draw_list(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    shown, row = context.scene.likewise_inventory, clicked_row(context.scene)
    heading = layout.column(align=True)
    heading.label(text=f"{shown.name}: {shown.counts}", translate=False)
    if shown.object_count != len(context.scene.objects):
        paragraph(heading, context, "Objects have come or gone. Press Check again.", "INFO")
    layout.template_list(InventoryList.bl_idname, "", shown, "rows", shown, "row", rows=ROWS_IN_VIEW)
    if row is None:
        layout.label(text="Click one to see why.")
        return
    if not row.is_fixed:
        layout.operator("likewise.correct_listed", text="Make It Stay" if row.travels else "Make It Travel")
    paragraph(layout.column(align=True), context, f"{row.name} {'travels' if row.travels else 'stays'}: {row.reason}.")


CLASSES = (InventoryList, InventoryPanel)
