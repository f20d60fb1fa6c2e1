"""The objects that the artist has chosen to travel, and the rooms that they travel from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ..floor_ref import FloorRef
from ..objects import SceneObject, object_middles
from .room import Room

MOSTLY = 0.9  # of the chosen objects, for one room to take them all


class ChosenObjects(NamedTuple):
    example: FloorRef | None  # None for whichever rooms are named as examples
    objects: Sequence[SceneObject]


def with_chosen(rooms: Sequence[Room], chosen: Sequence[ChosenObjects]) -> list[Room]:
    """Those of some rooms from which objects are chosen to travel, with exactly these as their items."""
    found: dict[Room, list[SceneObject]] = {}
    for example, objects in chosen:
        among = [room for room in rooms if example is None or room.is_at(example)]
        found |= shared_out(objects, among) if among and objects else {}
    return [room.with_only(found[room]) for room in rooms if room in found]


def shared_out(objects: Sequence[SceneObject], rooms: Sequence[Room]) -> dict[Room, list[SceneObject]]:
    """Each goes to the nearest room, but a few strays go with the rest."""
    shown = [member for obj in objects for member in obj.family() if member.is_shown]
    if len(rooms) == 1 or not shown:
        return {rooms[0]: list(objects)}
    room_of = dict(zip(shown, nearest_rooms(shown, rooms), strict=True))
    ((usual, count),) = Counter(room_of.values()).most_common(1)
    if count >= MOSTLY * len(room_of):
        return {usual: list(objects)}
    found: dict[Room, list[SceneObject]] = {}
    waiting = list(objects)
    for obj in waiting:  # grows as it goes
        homes = list(dict.fromkeys(room_of[member] for member in obj.family() if member in room_of)) or [usual]
        if len(homes) == 1 or obj.is_shown:
            found.setdefault(homes[0], []).append(obj)
        else:  # an empty that gathers the furniture of several rooms
            waiting += obj.children
    return found


def nearest_rooms(objects: Sequence[SceneObject], rooms: Sequence[Room]) -> list[Room]:
    """Of rooms that lie over each other, the highest that an object is not under."""
    polygons = np.array([room.floor.polygon for room in rooms], dtype=object)
    distances = shapely.distance(shapely.points(object_middles(objects))[:, None], polygons)
    heights = np.array([obj.high[2] for obj in objects])[:, None] - [room.floor.surface.level for room in rooms]
    order = np.lexsort([np.abs(heights), heights < 0, np.nan_to_num(distances).round(2)])
    return [rooms[row] for row in order[:, 0]]
