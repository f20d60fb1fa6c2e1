"""The first step: which floor is the example, and which are the targets."""

import bpy

from ...core.wording import counted
from ..operators.inventory import has_listed_selection, is_listed_floor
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
        box = layout.box().column(align=True)  # always of two rows, so that a click in a list moves nothing below it
        if choice:
            _draw_choice(box, choice)
            if not (choice.targets or picks_of(scene) or is_listed_floor(choice.owner, scene)):
                paragraph(layout, context, "If it is a target, Shift-click the finished floor next.", "INFO")
        elif has_listed_selection(scene):
            box.label(text="No floors are selected.")
            box.operator("likewise.select_floors_again", icon="RESTRICT_SELECT_OFF")
        else:
            box.label(text="Select the empty floors, then")
            box.label(text="Shift-click the finished one.")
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


def _draw_choice(layout: bpy.types.UILayout, choice: Choice) -> None:
    examples, targets = choice.examples, choice.targets
    example = f"Example: {examples[0]}" if len(examples) == 1 else f"Examples: {counted(len(examples), 'room')}"
    layout.label(text=example, icon="PINNED", translate=False)
    if len(targets) == 1:
        layout.label(text=f"Target: {targets[0]}", icon="MESH_GRID", translate=False)
    else:
        names = counted(len(targets), "floor") if targets else "its empty rooms"
        layout.label(text=f"Targets: {names}", icon="MESH_GRID")


def _draw_example_scenes(layout: bpy.types.UILayout) -> None:
    layout.label(text="Or try an example scene:")
    for kinds in EXAMPLE_SCENES:
        row = layout.row(align=True)
        for kind in kinds:
            row.operator("likewise.add_example_scene", text=kind.title()).kind = kind


CLASSES = (RoomsMenu, ChoosePanel)
