"""The wings of an angled floor: parts between two parallel walls that are not square to the main ones."""

from itertools import combinations

import numpy as np
import shapely

from ...geometry.boxes import Boxes
from ...geometry.plane import least_twist
from ..example.wall_contact import PARALLEL
from .walls import StraightWall, StraightWalls

LEAST_WING = 2.5  # metres long and wide
ON_FLOOR = 0.95  # the share of a wing that is floor, columns allowed for
MOST_SHARED = 0.3  # the share of a wing that may also lie between other walls; a lozenge has no wings


def find_wings(walls: StraightWalls, floor: shapely.Polygon, direction: complex) -> list[Boxes]:
    """One box each, the largest first."""
    between = [_between(first, second) for first, second in combinations(walls.all, 2)]
    boxes = sorted((box for box in between if box is not None), key=lambda box: -round(box.area[0], 6))
    is_square = [least_twist(box.axis / direction).real[0] > PARALLEL for box in boxes]
    if all(is_square):
        return []
    inside = [(box, square) for box, square in zip(boxes, is_square, strict=True) if _share(box, floor) > ON_FLOOR]
    taken, wings = shapely.union_all([box.polygons()[0] for box, square in inside if square]), []
    for box, square in inside:
        if not square and not taken.is_empty and _share(box, taken) < MOST_SHARED:
            wings.append(box)
            taken |= box.polygons()[0]
    return wings


def _between(first: StraightWall, second: StraightWall) -> Boxes | None:
    """The rectangle between two walls that face each other."""
    low, high = np.sort(first.along(np.array([second.start, second.end]))).clip(0, first.length)
    width = float(first.out((second.start + second.end) / 2))
    if (first.axis / second.axis).real > -PARALLEL or min(high - low, width) < LEAST_WING:
        return None
    ends = first.start + first.axis * np.array([low, high]) + first.inward * width / 2
    return Boxes.along(ends[:1], ends[1:], width / 2)


def _share(box: Boxes, shape: shapely.Geometry) -> float:
    return float(box.polygons()[0].intersection(shape).area / box.area[0])
