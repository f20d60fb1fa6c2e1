"""The stacks that lie in the ground, as the water of a pond or a stream does."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...geometry.plane import Points, as_points, as_xy
from ...geometry.polygons import points_over
from ...geometry.surface import Surface
from ...scene.item import footprint
from .situation import Situation

AFLOAT = 0.01  # metres over ground that has no basin, so that the two do not flicker
SHALLOWEST = 0.05  # metres of water where it is deep
SMALLEST_POOL = 1.0  # square metres


@dataclass(frozen=True, eq=False)
class Pool:
    level: float
    deeps: Points  # where it shows best

    def has_basin(self, surface: Surface, places: Points, rise: float) -> bool:
        """Whether it shows once it has risen so much, and its `deeps` are at these places."""
        return bool(np.median(surface.heights(as_xy(places))) < self.level + rise - SHALLOWEST / 2)

    def rise_without_basin(self, surface: Surface, places: Points) -> float:
        return float(np.median(surface.heights(as_xy(places)))) + AFLOAT - self.level


def find_pools(found: Situation) -> dict[int, Pool]:
    """By stack: what fills a hole in level ground, or has ground under its middle and none under its edge."""
    stacks, surface = found.stacks, found.floor.surface
    boxes = stacks.item_boxes[stacks.main_item]
    is_sheet = boxes.high - boxes.low < np.minimum(boxes.half.real, boxes.half.imag)
    could_be = (boxes.area > SMALLEST_POOL) & (boxes.high < 0 if surface.is_level else is_sheet)
    pools = {}
    for stack in np.flatnonzero(could_be).tolist():
        item = stacks.items[stacks.main_item[stack]]
        points, banks = points_over(footprint(item)), surface.heights(shapely.get_coordinates(footprint(item)))
        depths = item.top - surface.heights(points)
        if surface.is_level or (depths.max() > SHALLOWEST and np.median(banks) > item.top - SHALLOWEST):
            pools[stack] = Pool(item.top, as_points(points[depths >= np.median(depths)]))
    return pools
