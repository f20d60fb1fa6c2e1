"""What a room is for, which tells the rooms that are meant when the artist names only their floor."""

from collections.abc import Sequence

import numpy as np

from ...geometry.polygons import widest_circle
from ..floor import Floor
from .contents import RoomContents

CORRIDOR = 2.5, 3  # m wide at most, with so many doors at least
LARGEST_ROOM = 60.0  # square metres; a larger floor without windows may be a garden
OPEN = 0.45  # of its outline; a space with no door and more open sides is only the margin behind a wall
DOUBLE_BED = (1.85, 2.4), (1.3, 2.2), (0.3, 1.5)  # m long, wide and high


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


def has_double_bed(room: RoomContents) -> bool:
    """By its size alone, which is wider than a sofa's or a table's."""
    lows, highs = np.transpose(DOUBLE_BED)
    shapes = (item.shape for item in room.furniture)
    sizes = np.reshape([(shape.size.max(), shape.size.min(), shape.height) for shape in shapes], (-1, 3))
    return bool(((lows <= sizes) & (sizes <= highs)).all(1).any())


def is_meant_for(example: Floor, room: Floor, storey: Sequence[Floor]) -> bool:
    """Whether a room is on the example's side of the walls: a garden is for the grounds, and furniture for indoors."""
    if len({each.is_outdoors for each in storey}) == 1:
        return True
    nearest = min(storey, key=lambda each: abs(np.log(each.polygon.area / example.polygon.area)))
    is_room = bool(example.windows) or example.polygon.area < LARGEST_ROOM
    return room.is_outdoors == (example.is_outdoors or (nearest.is_outdoors and not is_room))
