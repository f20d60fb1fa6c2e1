"""The panel in which a guess is put right."""

from collections.abc import Sequence

import bpy

from ..blender.marks import GROUP, MARK, ROLE
from ..blender.units import known_real_size
from ..operators.inventory import has_inventory
from ..operators.marks import KINDS, ROLES
from .check import CheckPanel
from .choice import chosen_floors
from .sidebar import SidebarPanel, changed, draw_change_count, paragraph, split_labels

LABEL = 0.4  # of the panel's width, as Blender has it beside a property
MARKS_IN_A_ROW = 3


class CorrectionsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_check_corrections"
    bl_label = "Correct a Guess"
    bl_parent_id = CheckPanel.bl_idname
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        size = known_real_size(context.scene)
        is_set = size is not None and size.source == "SET"
        draw_change_count(self.layout, is_set + len(changed(context.scene.likewise_layout, ["terrain"])))

    def draw(self, context: bpy.types.Context) -> None:
        layout, selected = self.layout, context.selected_objects
        if selected and context.mode == "OBJECT":
            _draw_marks(layout, context, selected)
        else:
            paragraph(layout, context, "Select an object to say what it is.")
        layout.separator()
        _draw_scene_guesses(layout.column(), context)


def _draw_marks(layout: bpy.types.UILayout, context: bpy.types.Context, selected: Sequence[bpy.types.Object]) -> None:
    obj = context.active_object if context.active_object in selected else selected[0]
    column = layout.column(align=True)
    paragraph(column, context, f"Mark {obj.name if len(selected) == 1 else f'{len(selected):,} objects'} as")
    kinds = [kind for kind in KINDS if kind[0] != "GUESS" or any(MARK in each for each in selected)]
    for first in range(0, len(kinds), MARKS_IN_A_ROW):
        row = column.row(align=True)
        for kind, label, _ in kinds[first : first + MARKS_IN_A_ROW]:
            row.operator("likewise.mark", text=label, depress=kind == obj.get(MARK)).choice = kind
    layout.operator("likewise.only_these_travel", icon="RESTRICT_SELECT_OFF")
    column = layout.column()
    grouping = "Marked" if GROUP in obj else "Guess"
    role = next((label for name, label, _ in ROLES if name == obj.get(ROLE)), "Guess")
    _labelled(column, "Group").operator_menu_enum("likewise.group", "choice", text=grouping)
    _labelled(column, "Role").operator_menu_enum("likewise.set_role", "choice", text=role)
    if len(selected) > 1 and chosen_floors(context):
        row = layout.row(align=True)
        row.operator("likewise.join_floors", text="One Floor")
        row.operator("likewise.join_floors", text="Apart").apart = True


def _labelled(layout: bpy.types.UILayout, text: str) -> bpy.types.UILayout:
    split = layout.split(factor=LABEL)
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return split


def _draw_scene_guesses(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    scene, size = context.scene, known_real_size(context.scene)
    split_labels(layout)
    if scene.likewise_layout.terrain or (has_inventory(scene) and scene.likewise_inventory.is_open_ground):
        layout.prop(scene.likewise_layout, "terrain", placeholder="Guess")
    row = layout.row(align=True)
    row.prop(scene.likewise_layout, "scale")
    if size:
        row.operator("likewise.infer_real_size", text="", icon="FILE_REFRESH")
    paragraph(layout, context, size.sentence if size else "It will be inferred from the example.")


CLASSES = (CorrectionsPanel,)
