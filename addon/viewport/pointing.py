"""Finds the room under the pointer."""

import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.scene.floor import Floor
from ...core.scene.rooms.room import Room

SETTLING = 4  # steps in which a ray finds uneven ground


class Pointer:
    def __init__(self, rooms: list[Room], metres: float) -> None:
        self.rooms, self._metres = rooms, metres
        self.hovered: Room | None = None

    def hover(self, origin: Floats, direction: Floats) -> bool:
        """Find the nearest room along a ray in Blender units. Returns whether that is another than before."""
        start = np.asarray(origin, float) * self._metres
        hits = [(_distance(room.floor, start, np.asarray(direction, float)), room) for room in self.rooms]
        distance, room = min(hits, key=lambda hit: (round(hit[0], 2), hit[1].floor.polygon.area))
        before, self.hovered = self.hovered, room if np.isfinite(distance) else None
        return before is not self.hovered


def _distance(floor: Floor, start: Floats, direction: Floats) -> float:
    """Along a ray to where it meets a floor; infinite if it misses."""
    if abs(direction[2]) < 1e-6:
        return np.inf
    distance = (floor.surface.level - start[2]) / direction[2]
    for _ in range(0 if floor.surface.is_level else SETTLING):
        distance = (floor.surface.heights((start + distance * direction)[None, :2])[0] - start[2]) / direction[2]
    hits = distance > 0 and shapely.contains_xy(floor.polygon, *(start + distance * direction)[:2])
    return float(distance) if hits else np.inf
