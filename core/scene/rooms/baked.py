"""Finds the furniture of a room that is one mesh with its floor, as in a scene baked for the web."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.indexing import members_of
from ...geometry.mesh import merged
from ...geometry.polygons import grown
from ..dimensions import HEADROOM, PART_GAP, REACH, RUG_HEIGHT
from ..floor import Floor
from ..items.clumps import clump_object, components_with_bounds
from ..objects import SceneObject
from ..walls.enclosure import Enclosure
from ..walls.rules import FULL_HEIGHT
from .contents import RoomContents
from .room import Room

MOST_LOOSE_PARTS = 2000
LONGEST_PART = 0.7  # of the floor's length; what is longer is a wall or its trim


def with_baked_furniture(room: Room, ignored: Collection[SceneObject]) -> Room:
    """An empty room with the loose parts of its floor's mesh as items, if any are furniture."""
    owner, first = room.owner, room.contents.enclosure
    if not (room.contents.is_empty and owner.is_one_mesh and first.floor.surface.is_level) or owner.holds_scatter:
        return room
    components, low, high = components_with_bounds(merged(owner.meshes))
    is_furniture = _are_furniture(low, high, first.floor)
    if not 0 < is_furniture.sum() <= MOST_LOOSE_PARTS or is_furniture.all():
        return room
    triangles = members_of(components)
    parts = [clump_object(owner, triangles[row]) for row in np.flatnonzero(is_furniture)]
    shell = clump_object(owner, np.flatnonzero(~is_furniture[components]))
    enclosure = Enclosure(first.floor, first.index, [shell], {*ignored, owner})
    floor = min(enclosure.rooms, key=lambda each: each.polygon.distance(shapely.Point(room.middle)))
    contents = RoomContents(replace(floor, name=room.name), enclosure, {*ignored, owner}, baked=parts)
    return room if contents.is_empty else replace(room, contents=contents, found_as=room.floor.polygon)


def _are_furniture(low: Floats, high: Floats, floor: Floor) -> Bools:
    """Of parts with these (n, 3) bounds: those that are on the floor, clear of its edge, and smaller than a wall."""
    bottoms, tops = low[:, 2] - floor.surface.level, high[:, 2] - floor.surface.level
    length = np.ptp(np.reshape(floor.polygon.bounds, (2, 2)), axis=0).max()
    is_inside = shapely.contains_xy(grown(floor.polygon, -REACH / 5), *((low + high)[:, :2] / 2).T)
    is_on_it = (bottoms > -PART_GAP) & (bottoms < HEADROOM) & (tops > RUG_HEIGHT)
    return is_inside & is_on_it & (tops < FULL_HEIGHT) & ((high - low)[:, :2].max(1) < LONGEST_PART * length)
