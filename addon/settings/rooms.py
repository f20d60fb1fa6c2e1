"""The rooms that the artist has picked, which are saved with the scene."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)

if TYPE_CHECKING:
    pass


class PickedRoom(bpy.types.PropertyGroup):
    """A `FloorRef`; its `name` is the room's."""

    owner: PointerProperty(type=bpy.types.Object)
    anchor: FloatVectorProperty()
    extent: StringProperty()
    is_example: BoolProperty()


class RoomSettings(bpy.types.PropertyGroup):
    picks: CollectionProperty(type=PickedRoom)


CLASSES = (PickedRoom, RoomSettings)


def register() -> None:
    bpy.types.Scene.likewise_rooms = PointerProperty(type=RoomSettings)


def unregister() -> None:
    del bpy.types.Scene.likewise_rooms
