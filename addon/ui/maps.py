"""The Maps panel."""

import bpy

from ..blender.maps import RELIEF, Map, offered_maps, unticked
from ..operators.maps import draw_options, paint_holder
from .sidebar import SidebarPanel, paragraph

ICONS = {"ATTRIBUTE": "SPREADSHEET", "GROUP": "GROUP_VERTEX", "MATERIALS": "MATERIAL", "RELIEF": "RNDCURVE"}


class MapsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_maps"
    bl_label = "Maps"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        layout, holder = self.layout, paint_holder(context)
        box = layout.box().column(align=True)
        maps = offered_maps(holder, []) if holder else []
        maps += [RELIEF] if holder and holder.dimensions.z > 0 else []  # whether it has any takes too long to tell
        images = holder.likewise_maps.images if holder else ()
        example = holder or context.active_object
        if example is None:
            paragraph(box, context, "Select the floors to paint, then Shift-click the painted floor.", "INFO")
        elif not maps and not images:
            text = (
                f"{example.name} has no paint of its own. Its look travels, and a lot takes the paint of its terrain."
            )
            paragraph(box, context, text, "INFO")
        elif holder != context.active_object:
            box.label(text=f"On {example.name}:")
        skipped = unticked(holder) if holder else set()
        for paint_map in maps:
            _tick(box, paint_map.name, skipped).label(text=paint_map.name, icon=_icon(paint_map), translate=False)
        for index, entry in enumerate(images):
            row = _tick(box, entry.image.name if entry.image else "", skipped)
            row.prop(entry, "image", text="")
            row.operator("likewise.remove_image_map", text="", icon="X", emboss=False).index = index
        if holder and holder.data.uv_layers:
            layout.operator("likewise.add_image_map", icon="IMAGE_DATA")
        button = layout.row()
        button.scale_y = 1.5
        button.operator("likewise.transfer_maps", icon="BRUSH_DATA")


def _tick(layout: bpy.types.UILayout, name: str, skipped: set[str]) -> bpy.types.UILayout:
    """A row that begins with the tick of a map."""
    row = layout.row(align=True)
    icon = "CHECKBOX_DEHLT" if name in skipped else "CHECKBOX_HLT"
    row.operator("likewise.tick_map", text="", icon=icon, emboss=False).name = name
    return row


def _icon(paint_map: Map) -> str:
    return "GROUP_VCOL" if paint_map.is_colour else ICONS[paint_map.kind]


class MapsOptionsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_maps_options"
    bl_label = "Options"
    bl_parent_id = MapsPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        draw_options(self.layout, context.scene.likewise_maps)
        self.layout.prop(context.scene.likewise_layout, "terrain")


CLASSES = (MapsPanel, MapsOptionsPanel)
