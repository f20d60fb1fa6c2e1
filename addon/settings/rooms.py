"""The rooms that the artist has picked, which are saved with the scene."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)

if TYPE_CHECKING:
    from ..scene.records import Place

FLOOR = "likewise_floor"  # on objects: those with equal values are one floor, and no others


class PickedRoom(bpy.types.PropertyGroup):
    """A `Place`; its `name` is the room's."""

    owner: PointerProperty(type=bpy.types.Object)
    anchor: FloatVectorProperty()
    extent: StringProperty()
    is_example: BoolProperty()


class RoomSettings(bpy.types.PropertyGroup):
    picks: CollectionProperty(type=PickedRoom)
    scale_notice: StringProperty()
    scale_remedy: FloatProperty()


def picks_of(scene: bpy.types.Scene) -> list[PickedRoom]:
    """Without those whose floor has been deleted."""
    picks = scene.likewise_rooms.picks if hasattr(scene, "likewise_rooms") else ()
    return [pick for pick in picks if pick.owner and scene in pick.owner.users_scene]


def wish_of(context: bpy.types.Context) -> tuple[PickedRoom | None, list[PickedRoom], list[bpy.types.Object]]:
    """The picked example, the picked targets and the selected targets that count now.

    A fresh selection of floors wins over old picks, but a selected floor still stands for the rooms picked on it.
    """
    picks, active, selected = picks_of(context.scene), context.active_object, context.selected_objects
    example = next((pick for pick in picks if pick.is_example), None)
    targets = [pick for pick in picks if not pick.is_example]
    others = [obj for obj in selected if obj != active]
    if others:
        example = example if example and example.owner == active else None
        targets = [pick for pick in targets if pick.owner in (others if example is None else selected)]
    owners = {pick.owner for pick in targets}
    return example, targets, [obj for obj in others if obj not in owners]


def place_of(pick: PickedRoom) -> "Place":
    from ..scene.records import Place

    x, y, z = pick.anchor
    return Place(pick.owner, (x, y, z), pick.extent)


def set_picks(scene: bpy.types.Scene, picks: "Iterable[tuple[str, Place, bool]]") -> None:
    """Each is a name, a place and whether it is the example."""
    picks = list(picks)
    scene.likewise_rooms.picks.clear()
    for name, place, is_example in picks:
        pick = scene.likewise_rooms.picks.add()
        pick.name, pick.is_example = name, is_example
        pick.owner, pick.anchor, pick.extent = place.owner, place.anchor, place.extent
    scene.update_tag()


CLASSES = (PickedRoom, RoomSettings)


def register() -> None:
    bpy.types.Scene.likewise_rooms = PointerProperty(type=RoomSettings)


def unregister() -> None:
    del bpy.types.Scene.likewise_rooms
