"""Notices a room that is not modelled to scale, from the size of what stands in it."""

from collections.abc import Sequence

import numpy as np

from ..scene.floor import Floor
from ..scene.item import ItemShape

LONGEST = 2.05  # m; a bed, a sofa or a dining table
PLAUSIBLE = 0.6, 4.5  # m, for the longest piece of furniture
TALLEST_USUAL = 1.6  # m; no real room has mostly taller low furniture
SMALLEST_FLOOR = 1.5  # m across
FURNISHED = 0.06  # of a room is covered; a garden's boxy things cover less
UNITS = 1000.0, 100.0, 10.0, 0.3048, 0.1, 0.0254, 0.01, 0.001  # metres a unit, by the usual mistakes


def misfit(floor: Floor, items: Sequence[ItemShape]) -> tuple[ItemShape, float] | None:
    """The piece of furniture that gives a wrong scale away, and the factor that would put it right."""
    if not floor.surface.is_level:
        return None
    pieces = [item for item in items if _is_low_furniture(item, floor.surface.level)]
    if sum(item.size.prod() for item in pieces) < FURNISHED * floor.polygon.area:
        return None
    longest = max(pieces, key=lambda item: item.size.max())
    length, usual = longest.size.max(), np.median([item.top - item.bottom for item in pieces])
    is_large = length > PLAUSIBLE[1] and usual > TALLEST_USUAL
    is_small = length < PLAUSIBLE[0] and floor.polygon.area < SMALLEST_FLOOR**2
    if not (is_large or is_small):
        return None
    factor = LONGEST / length
    return longest, next((unit for unit in UNITS if 0.85 < unit / factor < 1.2), float(f"{factor:.2g}"))


def _is_low_furniture(item: ItemShape, level: float) -> bool:
    """By proportions alone: it stands, and is neither a rug, a hedge nor a tree."""
    height, length = item.top - item.bottom, item.size.max()
    is_boxy = item.base is None or item.base.area > 0.3 * item.size.prod()
    is_low = 0.1 * length < height < 1.3 * length and item.size.min() > 0.2 * length
    return bool(is_boxy and is_low and item.bottom - level < 0.1 * height)
