"""The Layout panel."""

from typing import Any

import bpy

from ...core.wording import counted
from ..blender.marks import GROUP, MARK, ROLE
from ..blender.units import known_real_size, metres_per_unit
from ..operators.layout import CHANGES
from ..operators.marks import GROUPINGS, KINDS, ROLES
from ..scene.picks import read_selection
from ..viewport.guides import guides
from .sidebar import SidebarPanel, paragraph
from .viewport import draw_viewport_switches

SHOWN = 6  # lines of one target's report
NARROWEST_STOREY = 2.5  # m
FLAT = 0.25  # of its width, for the height of a floor in a scene whose size is yet to be inferred


def _may_hold_rooms(obj: bpy.types.Object, scene: bpy.types.Scene) -> bool:
    """Whether an object selected alone is large enough to be more than an item, or as flat as a floor."""
    height, width, _ = sorted(obj.dimensions)
    may_be_too_small = height < FLAT * width and not known_real_size(scene)
    return bool(may_be_too_small or width * metres_per_unit(scene) > NARROWEST_STOREY)


class LayoutPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_layout"
    bl_label = "Layout"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        layout, active = self.layout, context.active_object
        examples, picked, others = read_selection(context)
        box = layout.box().column(align=True)
        is_floor = active and active.type in ("MESH", "CURVE") and active.select_get()
        if not examples and not (is_floor and (picked or others or _may_hold_rooms(active, context.scene))):
            paragraph(box, context, "Select the floors to furnish, then Shift-click the furnished floor.", "INFO")
        else:
            name = (
                f"Examples: {len(examples):,} rooms" if len(examples) > 1 else f"Example: {(*examples, active)[0].name}"
            )
            box.label(text=name, icon="PINNED")
            if targets := [*picked, *others]:
                names = targets[0].name if len(targets) == 1 else counted(len(targets), "floor")
                box.label(text=f"Targets: {names}", icon="MESH_GRID")
            else:
                paragraph(box, context, "Targets: its empty rooms. For other floors, select those first.", "MESH_GRID")
        button = layout.row()
        button.scale_y = 1.5
        button.operator("likewise.transfer", icon="DUPLICATE")
        layout.operator("likewise.transfer_layout")
        _draw_doubts(layout, context)
        row = layout.row()
        row.prop(context.scene.likewise_layout, "fill")
        row.prop(context.scene.likewise_layout, "count")
        layout.prop(context.scene.likewise_layout, "variation")
        draw_viewport_switches(layout, context)


def _draw_doubts(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """Outside the folded panel, where they cannot be missed. The guides show their own, which are newer."""
    if context.window_manager.likewise_viewport.guides:
        return
    for doubt in context.scene.likewise_inventory.doubts:
        paragraph(layout.box().column(align=True), context, doubt.name, "ERROR")


class RulesPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_rules"
    bl_label = "Rules of the Example"
    bl_order = 0
    bl_parent_id = LayoutPanel.bl_idname

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return guides.is_on and bool(guides.rules)

    def draw(self, context: bpy.types.Context) -> None:
        for number, shown in enumerate(guides.rules):
            rule, column = shown.summary, self.layout.column(align=True)
            column.label(text=f"{rule.title}: {rule.name}")
            row = column.row(align=True)
            for choice in (*rule.choices, *(["GUESS"] if rule.is_marked else [])):
                text = "Drop" if choice == "FEATURE" else choice.title()
                button = row.operator("likewise.set_rule", text=text, depress=choice == rule.role)
                button.choice, button.rule = choice, number


class TargetList(bpy.types.UIList):
    bl_idname = "LIKEWISE_UL_targets"

    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str) -> None:
        row = layout.row()
        row.label(
            text=item.name, icon="ERROR" if item.is_cramped else "INFO" if item.notes or item.missing else "CHECKMARK"
        )
        if item.missing:
            count = row.row()
            count.alignment = "RIGHT"
            count.label(text=f"{item.missing:,} left out")


class TargetsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_targets"
    bl_label = "Results, Worst First"
    bl_order = 1
    bl_parent_id = LayoutPanel.bl_idname

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.likewise_layout.rows)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.likewise_layout
        layout.operator("likewise.update_layouts", text="Update All", icon="FILE_REFRESH")
        layout.operator("likewise.use_room", icon="BRUSH_DATA")
        layout.template_list(
            TargetList.bl_idname, "", settings, "rows", settings, "row", rows=min(5, len(settings.rows))
        )
        if not 0 <= settings.row < len(settings.rows):
            return
        chosen = settings.rows[settings.row]
        column = layout.column(align=True)
        rows = column.row(align=True), column.row(align=True), column.row(align=True)
        for (change, label, _), row in zip(CHANGES, (rows[0], *rows), strict=True):
            button = row.operator("likewise.revise_layout", text=label)
            button.change, button.layout_number = change, chosen.number
        rows[2].operator("likewise.clear_layout", text="Clear").layout_number = chosen.number
        report = layout.column(align=True)
        for lines, icon in ((chosen.left_out, "X"), (chosen.notes, "INFO")):
            for line in lines[:SHOWN]:
                paragraph(report, context, line.name, icon)
            if len(lines) > SHOWN:
                report.label(text=f"and {len(lines) - SHOWN:,} more", icon="BLANK1")
        if len(settings.rows) > 1:
            layout.operator("likewise.clear_layout", text="Clear Selected Floors", icon="TRASH")


class LeftEmptyPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_left_empty"
    bl_label = "Rooms Left Empty"
    bl_order = 1
    bl_parent_id = LayoutPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.likewise_layout.left_empty)

    def draw(self, context: bpy.types.Context) -> None:
        for line in context.scene.likewise_layout.left_empty:
            paragraph(self.layout.column(align=True), context, line.name, "X")
        self.layout.operator("likewise.pair_rooms", icon="COLOR")


class CorrectionsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_corrections"
    bl_label = "Correct a Guess"
    bl_order = 2
    bl_parent_id = LayoutPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        active = context.active_object or {}
        for title, operator, choices, current in (
            ("The selected objects are", "likewise.mark", KINDS, active.get(MARK, "GUESS")),
            ("Group", "likewise.group", GROUPINGS, None if GROUP in active else "GUESS"),
            ("Role in Fill", "likewise.set_role", ROLES, active.get(ROLE, "GUESS")),
        ):
            column = self.layout.column(align=True)
            column.label(text=title)
            for first in range(0, len(choices), 3):
                row = column.row(align=True)
                for choice, label, _ in choices[first : first + 3]:
                    row.operator(operator, text=label, depress=choice == current).choice = choice
        column = self.layout.column(align=True)
        column.label(text="The selected floors are")
        row = column.row(align=True)
        row.operator("likewise.join_floors", text="One Floor")
        row.operator("likewise.join_floors", text="Apart").apart = True


class LayoutOptionsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_layout_options"
    bl_label = "Options"
    bl_order = 3
    bl_parent_id = LayoutPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("seed", "instances", "terrain", "alternatives"):
            self.layout.prop(context.scene.likewise_layout, name)
        self.layout.operator("likewise.gather_alternatives", icon="ADD")


CLASSES = (LayoutPanel, RulesPanel, TargetList, TargetsPanel, LeftEmptyPanel, CorrectionsPanel, LayoutOptionsPanel)
