"""The second step: what was understood of the example."""

from typing import Any

import bpy

from ..blender.stored import has_chosen
from ..operators.inventory import clicked_row, has_inventory, is_listed_floor
from ..viewport.guides import guides
from .choice import chosen_floors
from .sidebar import SidebarPanel, paragraph

ROWS_IN_VIEW = 5
MOST_PROBLEMS = 3


class InventoryList(bpy.types.UIList):
    bl_idname = "LIKEWISE_UL_inventory"

    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str) -> None:
        columns = layout.split(factor=0.75)
        symbol = "QUESTION" if item.is_doubtful else "CHECKMARK" if item.travels else "BLANK1"
        columns.label(text=item.name, icon=symbol, translate=False)
        outcome = columns.row()
        outcome.alignment, outcome.active = "RIGHT", item.travels or item.is_doubtful
        outcome.label(text="travels" if item.travels else "stays")


class CheckPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_check"
    bl_label = "2. Check"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, switches = self.layout, context.scene, context.window_manager.likewise_viewport
        row = layout.row()
        row.operator("likewise.check_items", text="Check", icon="VIEWZOOM")
        row.prop(switches, "guides", text="Guides", icon="OVERLAY")
        if guides.has_item:
            layout.prop(switches, "heat_map")
        is_listed = _is_list_of_choice(context)
        doubts = [doubt.name for doubt in scene.likewise_inventory.doubts] if is_listed else []
        for problem in (guides.problems if guides.is_on else doubts)[:MOST_PROBLEMS]:  # the guides' are newer
            paragraph(layout.box(), context, problem, "ERROR")
        if has_chosen(scene):
            row = layout.row()
            row.label(text="Chosen by you")
            row.operator("likewise.guess_items")
        if is_listed:
            _draw_inventory(layout, context)
        elif guides.summary:
            layout.label(text=guides.summary)


def _is_list_of_choice(context: bpy.types.Context) -> bool:
    """There is a list, and no other example has been chosen with targets since."""
    choice = chosen_floors(context)
    is_another = choice and choice.targets and not is_listed_floor(choice.owner, context.scene)
    return has_inventory(context.scene) and not is_another


def _draw_inventory(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    shown, clicked = context.scene.likewise_inventory, clicked_row(context.scene)
    if shown.real_size != 1:
        paragraph(layout, context, f"Read at a Real Size of {shown.real_size:.3g}", "INFO")
    if shown.example_count > 1:
        row = layout.row()
        row.label(text=f"{shown.example_count:,} examples")
        row.operator("likewise.pair_rooms")
    heading = layout.row()
    heading.alignment = "LEFT"
    arrow = "DOWNARROW_HLT" if shown.is_open else "RIGHTARROW"
    heading.prop(shown, "is_open", text=shown.counts, icon=arrow, emboss=False)
    if not shown.is_open:
        return
    if shown.object_count != len(context.scene.objects):
        paragraph(layout, context, "The scene has changed. Check again.", "INFO")
    layout.template_list(InventoryList.bl_idname, "", shown, "rows", shown, "row", rows=ROWS_IN_VIEW)
    if clicked is None:
        paragraph(layout, context, f"On {shown.name}. Click one to see why.")
        return
    if not clicked.is_fixed:
        layout.operator("likewise.correct_listed", text="Make It Stay" if clicked.travels else "Make It Travel")
    paragraph(layout, context, f"{clicked.name} {'travels' if clicked.travels else 'stays'}: {clicked.reason}.")


class RulesPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_check_rules"
    bl_label = "Rules"
    bl_parent_id = CheckPanel.bl_idname
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return guides.is_on and bool(guides.rules)

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.label(text=f"{len(guides.rules)} found ")

    def draw(self, context: bpy.types.Context) -> None:
        for number, shown in enumerate(guides.rules):
            rule, column = shown.summary, self.layout.column(align=True)
            paragraph(column, context, f"{rule.title}: {rule.name}")
            row = column.row(align=True)
            for choice in (*rule.choices, *(["GUESS"] if rule.is_marked else [])):
                text = "Drop" if choice == "FEATURE" else choice.title()
                button = row.operator("likewise.set_rule", text=text, depress=choice == rule.role)
                button.choice, button.rule = choice, number


CLASSES = (InventoryList, CheckPanel, RulesPanel)
