"""The sidebar's options for layouts, and the list of targets that it shows."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

# Shared by the sidebar and the redo panel.
FILL: dict[str, Any] = {
    "name": "Fill",
    "description": "Keep the spacing of rows and the density of scattered plants, with more or fewer copies",
}
SEED: dict[str, Any] = {
    "name": "Seed",
    "description": "Vary the turn of plants and the choice among like items, target by target. 0 varies nothing",
    "min": 0,
}
INSTANCES: dict[str, Any] = {
    "name": "Instances",
    "description": "Make numerous items as geometry-nodes instances, which are lighter but cannot be moved one by one",
}


class Line(bpy.types.PropertyGroup):
    """A line of a report; its `name` is the text."""


class LayoutRow(bpy.types.PropertyGroup):
    """One target; its `name` is the floor's."""

    number: StringProperty()
    missing: IntProperty()
    is_cramped: BoolProperty()  # something found no room, as opposed to being thinned out by Fill
    left_out: CollectionProperty(type=Line)
    notes: CollectionProperty(type=Line)


def _frame(self: Any, context: bpy.types.Context) -> None:
    if context.area and context.area.type == "VIEW_3D" and 0 <= self.row < len(self.rows):
        bpy.ops.likewise.frame_layout(layout_number=self.rows[self.row].number)


class LayoutSettings(bpy.types.PropertyGroup):
    fill: BoolProperty(**FILL, options=set())
    seed: IntProperty(**SEED, options=set())
    instances: BoolProperty(**INSTANCES, options=set())
    terrain: PointerProperty(
        name="Terrain",
        description="The mesh that the lots lie over. Leave empty to have it found",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "MESH",
    )
    scale: FloatProperty(
        name="Real Size",
        description="For a scene that is not modelled to scale: the real length of what measures one metre in it",
        default=1.0,
        min=1e-4,
        max=1e4,
        precision=3,
        options=set(),
    )
    rows: CollectionProperty(type=LayoutRow)
    row: IntProperty(name="Target", description="Click a target to frame it", update=_frame, options=set())


def list_layouts(scene: bpy.types.Scene) -> None:
    """Refresh the sidebar's list from the records, worst first."""
    from ..scene.records import read_facts

    if not hasattr(scene, "likewise_layout"):  # a script need not register the add-on
        return
    settings = scene.likewise_layout
    chosen = settings.rows[settings.row].number if 0 <= settings.row < len(settings.rows) else None
    settings.rows.clear()
    layouts = sorted(read_facts(scene).items(), key=lambda pair: -pair[1]["strain"])
    for number, facts in layouts:
        row = settings.rows.add()
        row.name, row.number, row.missing, row.is_cramped = (
            facts["name"],
            number,
            facts["missing"],
            facts["strain"] >= 1,
        )
        for lines, name in ((row.left_out, "left_out"), (row.notes, "notes")):
            for text in facts[name]:
                lines.add().name = text
    index = next((index for index, (number, _) in enumerate(layouts) if number == chosen), 0)
    with bpy.context.temp_override(area=None):  # without moving the view
        settings.row = index


CLASSES = (Line, LayoutRow, LayoutSettings)


def register() -> None:
    bpy.types.Scene.likewise_layout = PointerProperty(type=LayoutSettings)


def unregister() -> None:
    del bpy.types.Scene.likewise_layout
