"""The first step: which floor is the example, and which are the targets."""

import bpy

from ...core.wording import counted
from ..operators.inventory import has_listed_selection
from ..scene.picks import picks_of
from .choice import Choice, chosen_floors
from .sidebar import SidebarPanel, paragraph

EXAMPLE_SCENES = (("BEDROOMS", "RESTAURANT"), ("PARK", "STREET"))


class RoomsMenu(bpy.types.Menu):
    """More ways to choose, for several examples"""

    bl_idname = "LIKEWISE_MT_rooms"
    bl_label = "Rooms"

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("likewise.pair_rooms", icon="COLOR")
        self.layout.operator("likewise.pick_examples", icon="PINNED")


class ChoosePanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_choose"
    bl_label = "1. Choose"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, choice = self.layout, context.scene, chosen_floors(context)
        if choice:
            _draw_choice(layout.box().column(align=True), context, choice)
        else:
            paragraph(layout.box(), context, "Select the empty floors, then Shift-click the finished one.")
        if not choice and has_listed_selection(scene):
            layout.operator("likewise.select_floors_again", icon="RESTRICT_SELECT_OFF")
        row = layout.row(align=True)
        if context.mode == "EDIT_MESH":
            row.label(text="Faces are")
            row.operator("likewise.pick_faces", text="Example").is_example = True
            row.operator("likewise.pick_faces", text="Target").is_example = False
        else:
            row.operator("likewise.pick_rooms", icon="EYEDROPPER")
            row.menu(RoomsMenu.bl_idname, text="", icon="DOWNARROW_HLT")
        if picks_of(scene):
            layout.operator("likewise.clear_picks", icon="X")
        if not (choice or scene.likewise_inventory.rows or scene.likewise_layout.rows):
            _draw_example_scenes(layout.column(align=True))


def _draw_choice(layout: bpy.types.UILayout, context: bpy.types.Context, choice: Choice) -> None:
    examples, targets = choice.examples, choice.targets
    example = f"Example: {examples[0]}" if len(examples) == 1 else f"Examples: {counted(len(examples), 'room')}"
    paragraph(layout, context, example, "PINNED")
    if len(targets) == 1:
        paragraph(layout, context, f"Target: {targets[0]}", "MESH_GRID")
    else:
        names = counted(len(targets), "floor") if targets else "its empty rooms, if any"
        paragraph(layout, context, f"Targets: {names}", "MESH_GRID")


def _draw_example_scenes(layout: bpy.types.UILayout) -> None:
    layout.label(text="Or try an example scene:")
    for kinds in EXAMPLE_SCENES:
        row = layout.row(align=True)
        for kind in kinds:
            row.operator("likewise.add_example_scene", text=kind.title()).kind = kind


CLASSES = (RoomsMenu, ChoosePanel)
