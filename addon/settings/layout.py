"""The sidebar's options for layouts, and the list of targets that it shows."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ..blender.units import real_size_factor, set_real_size

# Shared by the sidebar and the redo panel.
FILL: dict[str, Any] = {
    "name": "Fill",
    "description": "Carry on grids, rows, runs and scattered plants with more or fewer copies, and dress every window",
}
COUNT: dict[str, Any] = {
    "name": "Count",
    "description": "How many units the example's main grid or row gets, such as 24 tables. 0 leaves that to Fill",
    "min": 0,
    "soft_max": 200,
}
SEED: dict[str, Any] = {
    "name": "Seed",
    "description": "Vary the turn of plants and the choice among like items, and draw Variation afresh",
    "min": 0,
}
VARIATION: dict[str, Any] = {
    "name": "Variation",
    "description": "Shift loose things, leave out some small ones and use alternatives. Fitted things stay exact",
    "min": 0,
    "max": 1,
    "subtype": "FACTOR",
}
INSTANCES: dict[str, Any] = {
    "name": "Instances",
    "description": "Make numerous items as geometry-nodes instances, which are lighter but cannot be moved one by one",
}


class ReportLine(bpy.types.PropertyGroup):
    """A line of a report; its `name` is the text."""


class LayoutRow(bpy.types.PropertyGroup):
    """One target; its `name` is the floor's."""

    number: StringProperty()
    missing: IntProperty()
    is_cramped: BoolProperty()  # something found no room, as opposed to being thinned out by Fill
    left_out: CollectionProperty(type=ReportLine)
    notes: CollectionProperty(type=ReportLine)


def _frame(self: Any, context: bpy.types.Context) -> None:
    if context.area and context.area.type == "VIEW_3D" and 0 <= self.row < len(self.rows):
        bpy.ops.likewise.frame_layout(layout_number=self.rows[self.row].number)


class LayoutSettings(bpy.types.PropertyGroup):
    fill: BoolProperty(**FILL, options=set())
    count: IntProperty(**COUNT, options=set())
    seed: IntProperty(**SEED, options=set())
    instances: BoolProperty(**INSTANCES, options=set())
    variation: FloatProperty(**VARIATION, options=set())
    alternatives: PointerProperty(
        name="Alternatives",
        description="Objects that Variation may put in the place of items of their size. They may be excluded",
        type=bpy.types.Collection,
    )
    terrain: PointerProperty(
        name="Terrain",
        description="The mesh that the lots lie over. Leave empty to have it found",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "MESH",
    )
    scale: FloatProperty(
        name="Real Size",
        description="The real length of what measures one metre in the scene. It is inferred, unless you set it",
        default=1.0,
        min=1e-4,
        max=1e4,
        precision=3,
        get=lambda self: real_size_factor(self.id_data),
        set=lambda self, factor: set_real_size(self.id_data, factor),
        options=set(),
    )
    left_empty: CollectionProperty(type=ReportLine)  # by the last transfer, a line for each reason
    rows: CollectionProperty(type=LayoutRow)
    row: IntProperty(name="Target", description="Click a target to frame it", update=_frame, options=set())


CLASSES = (ReportLine, LayoutRow, LayoutSettings)


def register() -> None:
    bpy.types.Scene.likewise_layout = PointerProperty(type=LayoutSettings)


def unregister() -> None:
    del bpy.types.Scene.likewise_layout
