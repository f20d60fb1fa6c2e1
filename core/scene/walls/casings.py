"""What edges a door or a window, or is fixed to one: architraves, sills and handles."""

import numpy as np
import shapely

from ..dimensions import TRIM_TOUCH
from ..floor import Floor, Opening
from ..item import ItemShape

THICKEST_CASING, DEEPEST_SILL = 0.06, 0.45  # m
CASING = 0.16  # m wide at most, for an architrave or the overhang of a sill


def is_casing(shape: ItemShape, room: Floor) -> bool:
    """Whether an item in a walled room is cut to fit one of its openings."""
    width = shape.size.min()
    if width > DEEPEST_SILL:
        return False
    if not room.polygon.boundary.dwithin(shapely.Point(shape.centre), min(width / 2 + TRIM_TOUCH, CASING)):
        return False
    bottom, top = shape.bottom - room.surface.level, shape.top - room.surface.level
    return any(_edges(shape, opening, bottom, top) for opening in (*room.doors, *room.windows))


def is_fixed_to(shape: ItemShape, host: ItemShape, *, is_door: bool) -> bool:
    """Whether a slight item just before a door or a window is part of it. What is short only stands in a window."""
    length = host.size.max()
    if not host.size.min() < DEEPEST_SILL < length:
        return False
    is_as_high = host.bottom - THICKEST_CASING < shape.bottom and shape.top < host.top + THICKEST_CASING
    is_within = abs((shape.centre - host.centre) @ host.direction) + shape.size.max() / 2 < length / 2 + CASING
    return bool(is_as_high and is_within and (is_door or shape.size.max() > length / 2))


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
            abs(bottom - opening.top) < TRIM_TOUCH and width < THICKEST_CASING
        )
    return bool(is_as_high and width < THICKEST_CASING)
