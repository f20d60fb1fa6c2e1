"""The stacks that lie in the ground, as the water of a pond or a stream does."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...geometry.plane import Points, as_points, as_xy
from ...geometry.polygons import grown
from ...geometry.surface import Surface
from ...scene.item import ItemShape, footprint
from .stacks import Stacks

AFLOAT = 0.01  # metres over ground that has no basin, so that the two do not flicker
LEAST_WATER = 0.05  # metres, where it is deep
SMALLEST_POND = 1.0  # square metres
SOUNDINGS = 24  # each way across it
MOST_PONDS = 50  # the largest stacks are sounded


@dataclass(frozen=True, eq=False)
class Pond:
    level: float
    shape: shapely.Geometry  # what shows of it; a sheet of water may reach far under its banks
    deeps: Points  # where it shows best

    def has_basin(self, surface: Surface, places: Points, rise: float) -> bool:
        """Whether it shows once it has risen so much, and its `deeps` are at these places."""
        return bool(np.median(surface.heights(as_xy(places))) < self.level + rise - LEAST_WATER / 2)

    def rise_without_basin(self, surface: Surface, places: Points) -> float:
        return float(np.median(surface.heights(as_xy(places)))) + AFLOAT - self.level


def find_ponds(stacks: Stacks, surface: Surface) -> dict[int, Pond]:
    """By stack: what fills a hole in level ground, or has ground under its middle and none under its edge."""
    boxes = stacks.item_boxes[stacks.main_item]
    could_be = np.flatnonzero((boxes.area > SMALLEST_POND) & (boxes.high < 0 if surface.is_level else ~stacks.trees))
    largest = could_be[np.argsort(-boxes.area[could_be], kind="stable")[:MOST_PONDS]].tolist()
    ponds = {stack: _pond(stacks.items[stacks.main_item[stack]], surface) for stack in largest}
    return {stack: pond for stack, pond in ponds.items() if pond}


def _pond(item: ItemShape, surface: Surface) -> Pond | None:
    shape = footprint(item)
    if not surface.is_level and np.median(surface.heights(shapely.get_coordinates(shape))) < item.top - LEAST_WATER:
        return None
    low, high = np.reshape(shape.bounds, (2, 2))
    cell = (high - low) / SOUNDINGS
    points = low + (np.indices((SOUNDINGS, SOUNDINGS)).reshape(2, -1).T + 0.5) * cell
    points = points[shapely.contains_xy(shape, *points.T)]
    depths = np.ones(len(points)) if surface.is_level else item.top - surface.heights(points)
    if depths.max(initial=0) < LEAST_WATER:
        return None
    wet = points[depths > 0]
    shown = grown(shapely.union_all(shapely.box(*(wet - cell).T, *(wet + cell).T)), cell.max()) & shape
    return Pond(item.top, shown, as_points(points[depths >= np.median(depths[depths > 0])]))
