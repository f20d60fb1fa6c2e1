"""The third step: Transfer, and its options."""

import bpy

from .choice import chosen_floors
from .sidebar import SidebarPanel, changed, draw_change_count, split_labels


class TransferPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_transfer"
    bl_label = "3. Transfer"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.likewise_layout
        row = layout.row()
        row.prop(settings, "fill")
        if settings.fill or settings.count:
            row.prop(settings, "count")
        button = layout.row()
        button.scale_y, button.active = 1.6, chosen_floors(context) is not None  # dimmed, it can still be pressed
        button.operator("likewise.transfer", icon="DUPLICATE")


class OptionsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_transfer_options"
    bl_label = "Options"
    bl_parent_id = TransferPanel.bl_idname
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        of_layout = changed(context.scene.likewise_layout, ("variation", "alternatives", "seed", "instances"))
        draw_change_count(self.layout, len(of_layout + changed(context.scene.likewise_maps, ["look"])))

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout.column(), context.scene.likewise_layout
        split_labels(layout)
        layout.prop(settings, "variation")
        if settings.variation or settings.alternatives:
            layout.prop(settings, "alternatives")
            layout.operator("likewise.gather_alternatives", icon="ADD")
        layout.prop(settings, "seed")
        layout.prop(settings, "instances")
        layout.prop(context.scene.likewise_maps, "look")


CLASSES = (TransferPanel, OptionsPanel)
