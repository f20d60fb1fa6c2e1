"""The maps of a painted example, and how they are carried."""

import math

import bpy

from ..blender.maps import RELIEF, Map, offered_maps, unticked
from ..operators.maps import PAINT_OPTIONS, draw_paint_options, paint_holder
from .choice import chosen_floors
from .sidebar import SidebarPanel, changed, draw_change_count, paragraph
from .transfer import TransferPanel

ICONS = {"ATTRIBUTE": "SPREADSHEET", "GROUP": "GROUP_VERTEX", "MATERIALS": "MATERIAL", "RELIEF": "RNDCURVE"}
SHAPING = {"DISPLACE", "LATTICE", "MULTIRES", "NODES", "SHRINKWRAP"}  # modifiers that may give a flat mesh relief
SAMPLED_FACES = 100
SLOPE = (math.cos(math.radians(40)), math.cos(math.radians(1)))  # the upward part of its normal; a bevel is steeper


class MapsPanel(SidebarPanel):
    bl_idname = "LIKEWISE_PT_transfer_paint"
    bl_label = "Paint"
    bl_parent_id = TransferPanel.bl_idname
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        holder = _holder(context)
        has_maps = holder and (holder.likewise_maps.images or _maps(holder))
        return bool(has_maps or changed(context.scene.likewise_maps, PAINT_OPTIONS))

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        holder = _holder(context)
        skipped = unticked(holder) if holder else ()
        draw_change_count(self.layout, len(skipped) + len(changed(context.scene.likewise_maps, PAINT_OPTIONS)))

    def draw(self, context: bpy.types.Context) -> None:
        if holder := _holder(context):
            _draw_maps(self.layout.column(align=True), context, holder)
        draw_paint_options(self.layout.column(), context.scene.likewise_maps)


def _holder(context: bpy.types.Context) -> bpy.types.Object | None:
    return paint_holder(context) if chosen_floors(context) else None


def _maps(holder: bpy.types.Object) -> list[Map]:
    has_relief = RELIEF.name in unticked(holder) or _may_be_uneven(holder)
    return [*offered_maps(holder, []), *([RELIEF] if has_relief else [])]


def _may_be_uneven(obj: bpy.types.Object) -> bool:
    """By its modifiers and a sample of its faces, since finding the relief itself takes too long."""
    if obj.dimensions.z > 0 and any(modifier.type in SHAPING for modifier in obj.modifiers):
        return True
    faces, turn = obj.data.polygons, obj.matrix_world.to_quaternion()
    sample = (faces[index] for index in range(0, len(faces), len(faces) // SAMPLED_FACES + 1))
    return any(SLOPE[0] < abs((turn @ face.normal).z) < SLOPE[1] for face in sample)


def _draw_maps(layout: bpy.types.UILayout, context: bpy.types.Context, holder: bpy.types.Object) -> None:
    skipped = unticked(holder)
    if holder != context.active_object:
        paragraph(layout, context, f"On {holder.name}:")
    for paint_map in _maps(holder):
        icon = "GROUP_VCOL" if paint_map.is_colour else ICONS[paint_map.kind]
        _tick(layout, paint_map.name, skipped).label(text=paint_map.name, icon=icon, translate=False)
    for index, entry in enumerate(holder.likewise_maps.images):
        row = _tick(layout, entry.image.name if entry.image else "", skipped)
        row.prop(entry, "image", text="")
        row.operator("likewise.remove_image_map", text="", icon="X", emboss=False).index = index
    if holder.data.uv_layers:
        layout.operator("likewise.add_image_map", icon="IMAGE_DATA")


def _tick(layout: bpy.types.UILayout, name: str, skipped: set[str]) -> bpy.types.UILayout:
    """A row that begins with the tick of a map."""
    row = layout.row(align=True)
    icon = "CHECKBOX_DEHLT" if name in skipped else "CHECKBOX_HLT"
    row.operator("likewise.tick_map", text="", icon=icon, emboss=False).name = name
    return row


CLASSES = (MapsPanel,)
