"""The Rooms panel."""

import bpy

from ..blender.units import known_real_size
from ..scene.picks import picks_of
from .layout import LayoutPanel
from .sidebar import SidebarPanel, paragraph


class RoomsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_rooms"
    bl_label = "Rooms"
    bl_order = LayoutPanel.bl_order - 1

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if context.mode == "EDIT_MESH":
            column = layout.column(align=True)
            column.label(text="The selected faces are")
            row = column.row(align=True)
            row.operator("likewise.pick_faces", text="Example").is_example = True
            row.operator("likewise.pick_faces", text="Target").is_example = False
        row = layout.row(align=True)
        row.operator("likewise.pick_rooms", icon="EYEDROPPER")
        if picks_of(context.scene):
            row.operator("likewise.clear_picks", text="", icon="X")
        layout.operator("likewise.pick_examples", icon="PINNED")
        layout.operator("likewise.pair_rooms", icon="COLOR")
        _draw_real_size(layout, context)


def _draw_real_size(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    size = known_real_size(context.scene)
    column = layout.column(align=True)
    row = column.row(align=True)
    row.prop(context.scene.likewise_layout, "scale")
    if size is not None:
        row.operator("likewise.infer_real_size", text="", icon="FILE_REFRESH")
    paragraph(column, context, size.sentence if size else "It will be inferred from the example.")


CLASSES = (RoomsPanel,)
