"""Notices a room or an asset that is not modelled to scale, from the size of furniture."""

from collections.abc import Sequence

import numpy as np

from ..floor import Floor
from ..item import ItemShape

LONGEST = 2.05  # m; a bed, a sofa or a dining table
PLAUSIBLE = 0.6, 4.5  # m, for the longest item of furniture
TALLEST_USUAL = 1.6  # m; no real room has mostly taller low furniture
SMALLEST_FLOOR = 1.5  # m across
FURNISHED = 0.06  # of a room is covered; a garden's boxy items cover less
UNITS = 1000.0, 100.0, 10.0, 0.3048, 0.1, 0.0254, 0.01, 0.001  # metres a unit, by the usual mistakes
WRONG_UNIT = 20  # an asset is this many times the size of what it replaces
FILE_UNITS = 0.01, 0.001  # metres a unit, in a file that states none


def wrong_scale(floor: Floor, shapes: Sequence[ItemShape]) -> tuple[ItemShape, float] | None:
    """The item that gives a wrong scale away, and the factor that would put it right."""
    if not floor.surface.is_level:
        return None
    furniture = [shape for shape in shapes if _is_low_furniture(shape, floor.surface.level)]
    if sum(shape.area for shape in furniture) < FURNISHED * floor.polygon.area:
        return None
    longest = max(furniture, key=lambda shape: shape.size.max())
    length, usual = longest.size.max(), np.median([shape.height for shape in furniture])
    is_large = length > PLAUSIBLE[1] and usual > TALLEST_USUAL
    is_small = length < PLAUSIBLE[0] and floor.polygon.area < SMALLEST_FLOOR**2
    if not (is_large or is_small):
        return None
    factor = LONGEST / length
    return longest, next((unit for unit in UNITS if 0.85 < unit / factor < 1.2), float(f"{factor:.2g}"))


def _is_low_furniture(shape: ItemShape, level: float) -> bool:
    """By proportions alone: it stands, and is neither a rug, a hedge nor a tree."""
    height, length = shape.height, shape.size.max()
    is_boxy = shape.base is None or shape.base.area > 0.3 * shape.area
    is_low = 0.1 * length < height < 1.3 * length and shape.size.min() > 0.2 * length
    return bool(is_boxy and is_low and shape.bottom - level < 0.1 * height)


def likely_unit(size: float, expected: float) -> float:
    """Metres for one unit of a file that states none, given the mesh's size and roughly what it should be."""
    if size < WRONG_UNIT * expected:
        return 1.0
    return min(FILE_UNITS, key=lambda unit: abs(np.log(size * unit / expected)))
