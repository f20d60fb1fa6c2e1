"""Transfer maps, and choose which."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...core.steps import Steps
from ...core.wording import counted
from ..blender.maps import SUBDIVIDED, listed_images, offered_maps
from ..maps.options import MapsOptions
from ..scene.picks import read_selection
from ..settings.maps import LOOK, MODE, OUTPUT, RESOLUTION, SUBDIVIDE
from .inventory import is_listed_floor
from .transfer import OptionGroup, TransferJob

if TYPE_CHECKING:
    from ..maps.run import MapsResult
    from ..scene.arguments import FloorLike

PAINT_OPTIONS = ("mode", "output", "resolution", "subdivide")  # those that matter only where there is paint


def paint_holder(context: bpy.types.Context) -> Any:
    """The object whose maps the sidebar lists: the example or, for an unpainted lot, its terrain; or None."""
    scene, picked = context.scene, read_selection(context).example
    active, terrain = picked.ref.owner if picked else context.active_object, scene.likewise_layout.terrain
    if active and not terrain and scene.likewise_inventory.painted_terrain and is_listed_floor(active, scene):
        terrain = scene.objects.get(scene.likewise_inventory.painted_terrain)
    if active and terrain and not offered_maps(active, listed_images(active)):
        return terrain
    return active if active and active.type == "MESH" else None


def notes_to_report(results: "Sequence[MapsResult]") -> list[str]:
    """Each with the name of its floor. That several floors were subdivided is left out."""
    told = [(result.name, note) for result in results if not result.error for note in result.notes]
    cut = {name for name, note in told if note.startswith(SUBDIVIDED)}
    if len(cut) > 1:
        told = [(name, note) for name, note in told if not note.startswith(SUBDIVIDED)]
    return [note if name in note else f"{name}: {note}" for name, note in told]


def report_results(operator: bpy.types.Operator, results: "list[MapsResult]") -> None:
    """The last report is the one that the status bar shows; the Info editor has them all."""
    errors, notes = [result.error for result in results if result.error], notes_to_report(results)
    cut = [result for result in results if any(note.startswith(SUBDIVIDED) for note in result.notes)]
    names = {name for result in results for name in result.written}
    for level, lines in (("INFO", notes), ("WARNING", errors)):
        for line in lines if len(errors + notes) > 1 else ():
            operator.report({level}, line)
    floors = counted(len(results) - len(errors), "floor")
    text = [f"Painted {counted(len(names), 'map')} on {floors}." if names else f"Carried the look to {floors}."]
    if len(cut) > 1:
        text.append(f"{SUBDIVIDED} {len(cut):,} of them.")
    text += (errors + notes)[:1]
    if len(errors + notes) > 1:
        text.append(f"{counted(len(errors + notes) - 1, 'more note')} in the Info editor.")
    operator.report({"WARNING" if errors else "INFO"}, " ".join(text))


def draw_paint_options(layout: bpy.types.UILayout, options: Any) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    layout.row().prop(options, "mode", expand=True)
    layout.row().prop(options, "output", expand=True)
    layout.prop(options, "resolution" if options.output == "IMAGE" else "subdivide")


class MapsProperties:
    GROUP = OptionGroup("likewise_maps", (*PAINT_OPTIONS, "look"))

    mode: EnumProperty(**MODE, options={"SKIP_SAVE"})
    output: EnumProperty(**OUTPUT, options={"SKIP_SAVE"})
    resolution: IntProperty(**RESOLUTION, options={"SKIP_SAVE"})
    subdivide: BoolProperty(**SUBDIVIDE, options={"SKIP_SAVE"})
    look: BoolProperty(**LOOK, options={"SKIP_SAVE"})


class TransferMaps(MapsProperties, TransferJob):
    """Paint each selected floor like the active one. Paint of your own on a target is kept under another name"""

    bl_idname = "likewise.transfer_maps"
    bl_label = "Transfer Maps"
    option_groups, finished = (MapsProperties.GROUP,), "painted"

    def draw(self, context: bpy.types.Context) -> None:
        draw_paint_options(self.layout, self.properties)
        self.layout.prop(self.properties, "look")

    def transfer(
        self,
        context: bpy.types.Context,
        example: "list[FloorLike]",
        targets: "list[FloorLike]",
        *options: dict[str, Any],
    ) -> Steps[None]:
        from ..transfer.maps_job import maps_steps

        terrain = context.scene.likewise_layout.terrain
        report_results(self, (yield from maps_steps(context, example, targets, MapsOptions(**options[0]), terrain)))


class OnMaps:
    bl_options = {"INTERNAL", "UNDO"}

    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Make a painted mesh of this file active")
        holder = paint_holder(context)
        return holder is not None and not holder.library and not holder.override_library


class TickMap(OnMaps, bpy.types.Operator):
    """Choose whether this map is carried, and whether layouts follow its regions"""

    bl_idname = "likewise.tick_map"
    bl_label = "Tick Map"

    name: StringProperty(name="Map", description="The name of the map", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        unticked = paint_holder(context).likewise_maps.unticked
        if self.name in unticked:
            unticked.remove(unticked.find(self.name))
        else:
            unticked.add().name = self.name
        return {"FINISHED"}


class AddImageMap(OnMaps, bpy.types.Operator):
    """Read a further map from an image, through the example's UVs. It arrives as a colour attribute"""

    bl_idname = "likewise.add_image_map"
    bl_label = "Add Image as Map"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        paint_holder(context).likewise_maps.images.add()
        return {"FINISHED"}


class RemoveImageMap(OnMaps, bpy.types.Operator):
    """Stop reading a map from this image. The image stays in the file"""

    bl_idname = "likewise.remove_image_map"
    bl_label = "Remove Image"

    index: IntProperty(name="Index", description="Its place in the list", min=0, options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        paint_holder(context).likewise_maps.images.remove(self.index)
        return {"FINISHED"}


CLASSES = (TransferMaps, TickMap, AddImageMap, RemoveImageMap)
