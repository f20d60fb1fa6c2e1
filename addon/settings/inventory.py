"""The sidebar's list of what travels and what stays.

It belongs to the scene, so undo takes it back with the objects. It holds them by their session numbers, as the custom
properties `floor` and `selection` of the list, and `objects` of each row.
"""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)


class InventoryRow(bpy.types.PropertyGroup):
    """One object or item, or several that are alike."""

    reason: StringProperty()
    travels: BoolProperty()
    is_doubtful: BoolProperty()
    is_fixed: BoolProperty()  # it cannot be corrected
    is_elsewhere: BoolProperty()  # it is beside the floor, over its ceiling or under it


class DoubtRow(bpy.types.PropertyGroup):
    """Its `name` is the text."""


def _select(self: Any, context: bpy.types.Context) -> None:
    if bpy.ops.likewise.select_listed.poll():
        bpy.ops.likewise.select_listed()


class InventorySettings(bpy.types.PropertyGroup):
    """Its `name` is the example's."""

    session: StringProperty()  # in which the numbers hold
    object_count: IntProperty()  # of the scene, when the list was made
    anchor: FloatVectorProperty()  # as in `FloorRef`
    extent: StringProperty()
    is_chosen: BoolProperty()
    is_open_ground: BoolProperty()  # it has no walls round it, and so may lie over a terrain
    painted_terrain: StringProperty()  # the name of the one that holds its paint
    example_count: IntProperty()  # of the run; the list is of one of them
    real_size: FloatProperty(default=1.0)  # by which it was read
    counts: StringProperty()
    is_open: BoolProperty(name="What Travels", description="List what travels and what stays", options=set())
    doubts: CollectionProperty(type=DoubtRow)
    rows: CollectionProperty(type=InventoryRow)
    row: IntProperty(name="Object", description="Click to select it", default=-1, update=_select, options=set())


CLASSES = (InventoryRow, DoubtRow, InventorySettings)


def register() -> None:
    bpy.types.Scene.likewise_inventory = PointerProperty(type=InventorySettings)


def unregister() -> None:
    del bpy.types.Scene.likewise_inventory
