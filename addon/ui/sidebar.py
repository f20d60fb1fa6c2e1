"""What every panel of the Likewise tab has in common."""

import bpy


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Likewise"
