"""The ground that each stack can stand on: no water, and no slope much steeper than any that its like stood on."""

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.plane import Points, as_xy
from ...scene.floor import Floor
from .families import count_in_family
from .situation import Situation

GENTLE = np.radians(30)  # anything may stand on this, even if its example is level
STEEPER = np.radians(10)  # than the steepest in the example
SHORE = 0.1  # metres above the water at which dry ground begins


class GroundLimits:
    """Arrays have one row a stack."""

    def __init__(self, found: Situation) -> None:
        centres, families = found.boxes.centre, found.families
        steepest = np.zeros(len(found))
        np.maximum.at(steepest, families, _slopes(found.floor, centres))
        self._steepest = np.where(found.stacks.hanging, np.pi, np.maximum(steepest[families] + STEEPER, GENTLE))
        self._may_be_wet = count_in_family(families, _is_wet(found.floor, centres)) > 0

    def allow(self, floor: Floor, stacks: Ints, points: Points) -> Bools:
        """Whether each stack can stand at its point of a floor."""
        if floor.surface.is_level or not len(stacks):
            return np.ones(len(stacks), dtype=bool)
        is_dry_enough = self._may_be_wet[stacks] | ~_is_wet(floor, points)
        return is_dry_enough & (_slopes(floor, points) <= self._steepest[stacks])


def _slopes(floor: Floor, points: Points) -> Floats:
    return np.arccos(floor.surface.normals(as_xy(points))[:, 2].clip(0, 1))


def _is_wet(floor: Floor, points: Points) -> Bools:
    is_wet = np.zeros(len(points), dtype=bool)
    for water in floor.waters:
        over = np.flatnonzero(shapely.contains_xy(water.shape, points.real, points.imag))
        is_wet[over] |= floor.surface.heights(as_xy(points[over])) < water.level + SHORE
    return is_wet
