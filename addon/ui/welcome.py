"""The panel that offers the example scenes, until there is something better to do."""

import bpy

from .sidebar import SidebarPanel


class WelcomePanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_welcome"
    bl_label = "Add Example Scene"
    bl_order = 0

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return len(context.selected_objects) < 2 and not context.scene.likewise_layout.rows

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        row.operator("likewise.add_example_scene", text="Bedrooms", icon="HOME").kind = "BEDROOMS"
        row.operator("likewise.add_example_scene", text="Park", icon="OUTLINER_OB_POINTCLOUD").kind = "PARK"
        row = self.layout.row(align=True)
        row.operator("likewise.add_example_scene", text="Restaurant", icon="LIGHT").kind = "RESTAURANT"
        row.operator("likewise.add_example_scene", text="Street", icon="AUTO").kind = "STREET"


CLASSES = (WelcomePanel,)
