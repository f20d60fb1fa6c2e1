"""The strips that dress a room and belong to its walls: skirting boards, cornices, beams, architraves and sills."""

import numpy as np
import shapely

from ..dimensions import FOOT, TRIM_TOUCH
from ..floor import Floor, Opening
from ..item import ItemShape

SKIRTING = 0.06, 0.25  # m thick and high at most
BEAM = 0.45, 2.1  # m across at most, and above the floor at least
CASING = 0.16  # m wide at most, for an architrave or the overhang of a sill


def is_trim(shape: ItemShape, room: Floor) -> bool:
    """Whether an item in a walled room is cut to fit its walls or one of its openings."""
    width, length = sorted(shape.size)
    if width > BEAM[0]:
        return False
    bottom, top = shape.bottom - room.surface.level, shape.top - room.surface.level
    is_strip = length > 4 * max(width, top - bottom)
    if is_strip and bottom > BEAM[1]:  # from wall to wall, as no shelf or lamp is
        beyond = shape.centre + np.outer([-1, 1], shape.direction) * (length / 2 + width + TRIM_TOUCH)
        if not shapely.contains_xy(room.polygon, *beyond.T).any():
            return True
    if not room.polygon.boundary.dwithin(shapely.Point(shape.centre), min(width / 2 + TRIM_TOUCH, CASING)):
        return False
    if length > max(2 * top, FOOT) and width < SKIRTING[0] and bottom < TRIM_TOUCH and top < SKIRTING[1]:
        return True
    return any(_edges(shape, opening, bottom, top) for opening in (*room.doors, *room.windows))


def _edges(shape: ItemShape, opening: Opening, bottom: float, top: float) -> bool:
    """Whether an item at a wall runs along the side, the head or the sill of an opening, or all round it."""
    (start, end), (width, length) = opening.ends, sorted(shape.size)
    is_as_high = abs(bottom - opening.bottom) < CASING and abs(top - opening.top) < CASING
    if length < CASING:
        return bool(is_as_high and np.hypot(*(opening.ends - shape.centre).T).min() < CASING)
    if np.hypot(*((start + end) / 2 - shape.centre)) > CASING or not -TRIM_TOUCH < length - opening.width < 2 * CASING:
        return False
    if top - bottom < CASING:
        return abs(top - opening.bottom) < 2 * TRIM_TOUCH or (
            abs(bottom - opening.top) < TRIM_TOUCH and width < SKIRTING[0]
        )
    return bool(is_as_high and width < SKIRTING[0])
