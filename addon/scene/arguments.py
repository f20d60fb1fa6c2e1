"""What a script may pass for floors."""

from collections.abc import Iterable
from typing import TypeAlias

import bpy

from ...core.scene.floor_ref import FloorRef

FloorLike: TypeAlias = bpy.types.Object | FloorRef
Floors: TypeAlias = Iterable[FloorLike] | FloorLike | bpy.types.Collection


def name_of(given: object) -> str:
    try:
        return str(getattr(given, "name", None) or (given.owner.name if isinstance(given, FloorRef) else given))
    except (ReferenceError, AttributeError):
        return "A deleted object"


def owner_of_floor(floor: FloorLike) -> bpy.types.Object:
    return floor.owner if isinstance(floor, FloorRef) else floor


def floor_list(floors: Floors) -> list[FloorLike]:
    if isinstance(floors, bpy.types.Collection):
        return list(floors.all_objects)
    if isinstance(floors, Iterable) and not isinstance(floors, bpy.types.Object | str):
        return list(floors)
    return [floors]
