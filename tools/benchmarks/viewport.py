"""The example scenes, the guides and live mode, in a hotel of 40 rooms."""

import bpy

from likewise.addon.viewport.guides import guides
from likewise.addon.viewport.live import live
from likewise.core.steps import finish

from ..fixtures.example_scenes import add_hotel_rooms
from ..fixtures.scenes import select
from .report import Report


def run(report: Report, scale: int) -> None:
    for kind in ("PARK", "BEDROOMS"):
        with report.timed(f"add_example_scene, {kind.lower()}"):
            bpy.ops.likewise.add_example_scene(kind=kind)
    rooms, wardrobe = add_hotel_rooms(40 * scale, package="likewise"), bpy.data.objects["Nordic Wardrobe"]
    select(bpy.data.objects["Bedroom"], rooms)
    with report.timed(f"guides, {len(rooms)} rooms, first call"):
        finish(guides.steps(bpy.context))
    bpy.ops.likewise.transfer_layout()
    select(wardrobe)
    with report.timed(f"guides with the heat map, {len(rooms)} rooms"):
        finish(guides.steps(bpy.context))
    live.switch(True)
    live.read(bpy.context)
    for name in ("first", "second", "third"):
        wardrobe.location.y += 0.1
        with report.timed(f"live preview of one of {len(rooms)} rooms, {name} move"):
            live.read(bpy.context)
            live.preview(bpy.context)
    with report.timed(f"live solve of {len(rooms)} rooms"):
        bpy.ops.likewise.follow()
    corner, lamp = rooms[0].data.vertices[1], bpy.data.objects["Nordic Table Lamp"]
    for name, point in (("one corner", corner.co), ("a lamp on its nightstand", lamp.location)):
        point.x += 0.02
        with report.timed(f"live solve of {len(rooms)} rooms, after moving {name}", is_rerun=True):
            bpy.context.view_layer.update()
            live.read(bpy.context)
            bpy.ops.likewise.follow()
