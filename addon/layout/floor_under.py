"""Finds the example that some furniture stands on, for when the selection does not name a floor."""

from collections.abc import Sequence
from contextlib import suppress

import bpy
import numpy as np
import shapely

from ...core.errors import LikewiseError
from ...core.scene.dimensions import HEADROOM, REACH, STEP
from ...core.scene.floor_ref import FloorRef
from ...core.scene.objects import SceneObject, object_bounds
from ...core.scene.rooms.everywhere import all_rooms
from ...core.scene.rooms.room import Room
from ..scene.reader import SceneReader

MOST = 0.5  # of the objects


def room_under(reader: SceneReader, originals: Sequence[bpy.types.Object], known: Sequence[FloorRef]) -> Room:
    """The first of the `known` examples that most of the objects are in, or else the room that has most of them."""
    for ref in known:
        with suppress(LikewiseError):  # its floor is gone
            for room in reader.rooms(ref):
                if are_mostly_in(reader, originals, room):
                    return room
    objects = _members(reader, originals)
    lows, highs = object_bounds(objects)
    rooms = []
    if objects and np.isfinite(lows + highs).all():
        nearby = reader.index.near(shapely.box(*lows[:, :2].min(0), *highs[:, :2].max(0)), REACH)
        rooms = [room for room in all_rooms(reader.finder, nearby) if _share_within(room, objects) > 0]
    if not rooms:
        raise LikewiseError(
            f"No floor was found under '{originals[0].name}'. Select the furnished floor and press Check, then select "
            "the furniture and try again."
        )
    # Of equals, the one with walls, and then the highest.
    return max(rooms, key=lambda r: (_share_within(r, objects), r.contents.enclosure.has_walls, r.floor.surface.level))


def are_mostly_in(reader: SceneReader, originals: Sequence[bpy.types.Object], room: Room) -> bool:
    return _share_within(room, _members(reader, originals)) >= MOST


def _members(reader: SceneReader, originals: Sequence[bpy.types.Object]) -> list[SceneObject]:
    """With their descendants, of which only those count that take up room, if any does."""
    objects = reader.index.by_original
    members = [member for original in originals if original in objects for member in objects[original].family()]
    return [member for member in members if member.is_shown] or members


def _share_within(room: Room, objects: Sequence[SceneObject]) -> float:
    """Of the objects, those over the floor. None counts if even the lowest may be on the storey above."""
    if not objects:
        return 0.0
    lows, highs = object_bounds(objects)
    centres = (lows + highs)[:, :2] / 2
    ground = room.floor.surface.heights(centres)
    ceiling = room.floor.ceiling if np.isfinite(room.floor.ceiling) else HEADROOM + STEP
    if (lows[:, 2] - ground).min() >= ceiling:
        return 0.0
    is_over = shapely.dwithin(room.floor.polygon, shapely.points(centres), REACH)
    return float(np.mean(is_over & (highs[:, 2] > ground - STEP)))
