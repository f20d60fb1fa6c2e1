"""What a room is for, which tells the rooms that are meant when the artist names only their floor."""

from collections.abc import Sequence

import numpy as np

from ...geometry.polygons import widest_circle
from ..floor import Floor
from .contents import RoomContents

CORRIDOR = 2.5, 3  # m wide at most, with so many doors at least
LARGEST_ROOM = 60.0  # square metres; a larger floor without windows may be a garden
OPEN = 0.45  # of its outline; a space with no door and more open sides is only the margin behind a wall
CLOSET = 0.35  # of the example's area; a smaller room beside a larger one is not the one meant


def is_corridor(room: Floor) -> bool:
    if len(room.doors) < CORRIDOR[1]:
        return False
    width = widest_circle(room.polygon, 0.1)[1]
    return bool(width < CORRIDOR[0] and room.polygon.area > 3 * width**2)


def is_vacant(room: RoomContents) -> bool:
    """Whether a room is waiting for furniture."""
    floor = room.floor
    is_margin = (
        not floor.doors and floor.open_sides is not None and floor.open_sides.length > OPEN * floor.polygon.length
    )
    return not (floor.is_outdoors or is_margin or is_corridor(floor)) and room.is_empty


def most_furnished(rooms: Sequence[RoomContents]) -> int | None:
    """The room with at least twice the items of any other, or more than the grounds; None if there is a rival."""
    counts = np.array([len(room.furniture) + len(room.items) / 1000 for room in rooms])
    best = int(counts.argmax())
    leads = np.array([1 if room.floor.is_outdoors else 2 for room in rooms])
    return best if (counts[best] >= np.delete(leads * counts, best)).all() else None


def counterparts(example: Floor, rooms: Sequence[Floor]) -> list[Floor]:
    """Those rooms of one storey that the example's layout is for: outdoors or indoors."""
    indoors, outdoors = ([room for room in rooms if room.is_outdoors == wanted] for wanted in (False, True))
    nearest = min(rooms, key=lambda room: abs(np.log(room.polygon.area / example.polygon.area)))
    is_room = bool(example.windows) or example.polygon.area < LARGEST_ROOM
    if outdoors and (example.is_outdoors or not indoors or (nearest.is_outdoors and not is_room)):
        return outdoors
    indoors = [room for room in indoors if not is_corridor(room)] or indoors
    return [room for room in indoors if room.polygon.area > CLOSET * example.polygon.area] or indoors
