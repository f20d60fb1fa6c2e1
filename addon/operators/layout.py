"""Transfer, revise, frame and clear layouts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...core.errors import LikewiseError
from ...core.steps import Progress, Steps
from ...core.wording import NEEDS_FEWER, counted, listed
from ..blender.modes import object_mode
from ..settings.layout import COUNT, FILL, INSTANCES, SEED, VARIATION
from ..viewport.live import live
from .job import Job, refuse
from .transfer import OptionGroup, TransferJob

if TYPE_CHECKING:
    from ..blender.layout_types import LayoutOptions, LayoutRecord
    from ..layout.applying import LayoutResult
    from ..scene.arguments import FloorLike

CHANGES = (
    ("TURN", "Turn", "Lay this target out again, a quarter turn further round"),
    ("MIRROR", "Mirror", "Lay this target out again as its mirror image"),
    ("NEXT", "Next Alternative", "Show the next best layout for this target"),
    ("RESET", "Reset", "Go back to the best layout, replacing the copies that you moved, changed or deleted"),
)


def report_results(operator: bpy.types.Operator, results: "Sequence[LayoutResult]", besides: str = "") -> None:
    """The last report is the one that the status bar shows."""
    errors = [result.error for result in results if result.error]
    missed = (item for result in results for item, reason in result.left_out if not reason.endswith(NEEDS_FEWER))
    names = list(dict.fromkeys(item.name for item in missed))
    placed = sum(len(result.placed) for result in results)
    floors = sum(bool(result.example) for result in results)
    text = f"Placed {counted(placed, 'item')} on {counted(floors, 'floor')}.{besides}"
    if names:
        text += f" Left out: {listed(names)}."
    if empty := sum(not result.example and not result.error for result in results):
        text += f" {counted(empty, 'room')} left empty: see Revise > Rooms Left Empty."
    problems = [*errors, *dict.fromkeys(doubt for result in results for doubt in result.doubts)]
    for problem in problems[1:]:
        operator.report({"WARNING"}, problem)
    operator.report({"WARNING" if problems or names else "INFO"}, " ".join([text, *problems[:1]]))


def chosen_layouts(context: bpy.types.Context, number: str) -> "list[LayoutRecord]":
    """The layout with this number or, without one, those whose target or copies are selected."""
    from ..blender.layout_records import read_records

    records, selected = read_records(context.scene), set(context.selected_objects)
    if number:
        found = [record for record in records if record.number == number]
    else:
        found = [record for record in records if not selected.isdisjoint([record.target.owner, *record.made()])]
    if not found:
        raise LikewiseError("No layout is chosen. Select a floor that Likewise has furnished.")
    return found


def layout_property() -> Any:
    return StringProperty(description="The number of a layout; empty for the selected", options={"HIDDEN", "SKIP_SAVE"})


class OnLayouts:
    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        cls.poll_message_set("No layout has been transferred in this scene")
        return bool(context.scene.likewise_layout.rows)


class LayoutProperties:
    GROUP = OptionGroup("likewise_layout", ("fill", "seed", "instances", "count", "variation"))

    fill: BoolProperty(**FILL, options={"SKIP_SAVE"})
    seed: IntProperty(**SEED, options={"SKIP_SAVE"})
    instances: BoolProperty(**INSTANCES, options={"SKIP_SAVE"})
    count: IntProperty(**COUNT, options={"SKIP_SAVE"})
    variation: FloatProperty(**VARIATION, options={"SKIP_SAVE"})


def layout_options(context: bpy.types.Context, properties: dict[str, Any]) -> "LayoutOptions":
    """With the sidebar's alternatives, since an operator can have no collection as a property."""
    from ..blender.layout_types import LayoutOptions

    return LayoutOptions(**properties, alternatives=context.scene.likewise_layout.alternatives)


class TransferLayout(LayoutProperties, TransferJob):
    """Furnish each selected floor like the active one. Running again updates the copies and keeps your edits"""

    bl_idname = "likewise.transfer_layout"
    bl_label = "Transfer Layout"
    option_groups, finished = (LayoutProperties.GROUP,), "furnished"

    def transfer(
        self,
        context: bpy.types.Context,
        example: "list[FloorLike]",
        targets: "list[FloorLike]",
        *options: dict[str, Any],
    ) -> Steps[None]:
        from ..layout.job import transfer_steps

        terrain = context.scene.likewise_layout.terrain
        report_results(
            self, (yield from transfer_steps(context, example, targets, layout_options(context, options[0]), terrain))
        )


class ReviseLayout(OnLayouts, Job):
    """Lay a target out in another way"""

    bl_idname = "likewise.revise_layout"
    bl_label = "Revise Layout"

    change: EnumProperty(name="Change", description="What to try", items=CHANGES)
    layout_number: layout_property()

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(text for name, _, text in CHANGES if name == properties.change)

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..transfer.revising import revise_steps

        with object_mode(context):
            results = yield from revise_steps(context, chosen_layouts(context, self.layout_number), self.change)
        report_results(self, results)


class UpdateLayouts(OnLayouts, Job):
    """Bring every floor that has a layout up to date, whatever is selected. Your edits are kept"""

    bl_idname = "likewise.update_layouts"
    bl_label = "Update All Layouts"

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..blender.layout_records import read_records
        from ..transfer.revising import revise_steps

        layouts = read_records(context.scene)
        with object_mode(context):
            results = yield from revise_steps(context, layouts)
        report_results(self, results)


class UseRoom(OnLayouts, Job):
    """Send your changes in the active object's room to the others of the same example. It becomes their example"""

    bl_idname = "likewise.use_room"
    bl_label = "Use This Room"

    same_shape: BoolProperty(name="Same Shape Only", description="Leave the rooms of another shape or size as they are")
    layout_number: layout_property()

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..layout.promoting import improved_layout, use_room_steps

        with object_mode(context):
            layout = chosen_layouts(context, self.layout_number)[0] if self.layout_number else improved_layout(context)
            results = yield from use_room_steps(context, layout, same_shape=self.same_shape)
        live.forget()  # the layouts have followed already
        report_results(self, results)


class ClearLayout(OnLayouts, Job):
    """Remove the copies that Likewise made on the selected floors. Your own objects stay"""

    bl_idname = "likewise.clear_layout"
    bl_label = "Clear Layout"

    layout_number: layout_property()

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..layout.job import clear_records

        layouts = chosen_layouts(context, self.layout_number)
        with object_mode(context):
            yield Progress("Clearing", 0.0)
            removed = clear_records(context.scene, layouts)
        self.report({"INFO"}, f"Removed {counted(removed, 'object')} from {counted(len(layouts), 'floor')}.")


class GatherAlternatives(Job):
    """Add the best style matches of the selected items to the alternatives, from where the Likewise Style tab looks"""

    bl_idname = "likewise.gather_alternatives"
    bl_label = "Add Style Matches"

    count: IntProperty(name="Matches", description="How many each item gets, at most", default=3, min=1, soft_max=10)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.selected_objects) or refuse(cls, "Select the items that are to have alternatives")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.alternatives import gather_steps
        from ..style.panel import panel_scope

        settings, scope = context.scene.likewise_layout, panel_scope(context.scene)
        with object_mode(context):
            steps = gather_steps(context, context.selected_objects, scope, self.count, settings.alternatives)
            found = settings.alternatives = yield from steps
        count = counted(sum(obj.parent is None for obj in found.all_objects), "alternative")
        self.report({"INFO"}, f"'{found.name}' holds {count}. Raise Variation, and transfer.")


class FrameLayout(OnLayouts, bpy.types.Operator):
    """Move the view to a target"""

    bl_idname = "likewise.frame_layout"
    bl_label = "Frame Layout"
    bl_options = {"INTERNAL"}

    layout_number: layout_property()

    def execute(self, context: bpy.types.Context) -> set[str]:
        from mathutils import Vector

        from ..blender.layout_records import read_summaries

        summary = read_summaries(context.scene).get(self.layout_number)
        if summary is None or context.area is None or context.area.type != "VIEW_3D":
            return {"CANCELLED"}
        view = context.area.spaces.active
        view.region_3d.view_location = Vector(summary.centre)
        view.region_3d.view_distance = 3.6 * summary.radius * view.lens / 50  # the sidebar covers a part of the view
        if view.region_3d.view_perspective == "CAMERA":
            view.region_3d.view_perspective = "PERSP"
        return {"FINISHED"}


CLASSES = (TransferLayout, ReviseLayout, UpdateLayouts, UseRoom, ClearLayout, GatherAlternatives, FrameLayout)
