"""The Rooms panel."""

import bpy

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
        rooms = context.scene.likewise_rooms
        if rooms.scale_notice:
            box = layout.box().column(align=True)
            paragraph(box, context, rooms.scale_notice, "ERROR")
            box.operator("likewise.apply_scale", text=f"Set Real Size to {rooms.scale_remedy:.3g}")


CLASSES = (RoomsPanel,)
