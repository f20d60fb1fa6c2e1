"""The objects that hold a room's paint."""

import bpy

from ...core.errors import LikewiseError
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ..blender.stored import PAINT


def painted_objects(room: Room) -> list[bpy.types.Object]:
    return [obj.original for obj in room.paint_objects]


def paintable(room: Room | Refusal) -> Room | Refusal:
    """The same target, or why it can hold no paint."""
    if isinstance(room, Room):
        try:
            for obj in painted_objects(room):
                check_paintable(obj)
            PAINT.read(room.owner.original)
        except LikewiseError as error:
            return Refusal(room.name, str(error))
    return room


def check_paintable(obj: bpy.types.Object) -> None:
    if obj.type == "EMPTY":
        raise LikewiseError(
            f"'{obj.name}' is an instance, which cannot hold paint. Use Object > Apply > Make Instances Real."
        )
    if obj.type != "MESH":
        raise LikewiseError(
            f"'{obj.name}' is a curve, which cannot hold paint. Fill it and use Object > Convert > Mesh, "
            "or lay it over a terrain."
        )
    if any(data.library or data.override_library for data in (obj, obj.data)):
        raise LikewiseError(
            f"'{obj.name}' is linked from another file, so it cannot be painted here. "
            "Use Object > Relations > Make Local, or paint it in its own file."
        )
    if not obj.data.polygons:
        raise LikewiseError(f"'{obj.name}' has no faces of its own to hold paint. Apply its modifiers first.")
    PAINT.read(obj.data)


def is_paintable(obj: bpy.types.Object) -> bool:
    try:
        check_paintable(obj)
    except LikewiseError:
        return False
    return True
