"""What every panel of the Likewise tab has in common."""

import textwrap

import bpy

LETTER = 6.3  # pixels, about, at a resolution scale of 1
MARGINS = 75


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Likewise"


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """A label that wraps to the sidebar's width."""
    letters = (context.region.width / (context.preferences.system.ui_scale or 1) - MARGINS) / LETTER
    for index, line in enumerate(textwrap.wrap(text, max(12, int(letters)))):
        layout.label(text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False)
