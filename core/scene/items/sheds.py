"""Joins a small building of loose parts: its walls, its roof, and all that is set into it or lies in it."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.polygons import grown
from ..dimensions import STEP
from ..item import ItemShape, boxes_of

# Open ground tells little of a scene's size, so these leave room for a building at half its own.
SIDE = 0.6, 0.45, 0.4  # m long at least, thick at most and high at least
FEWEST_SIDES = 3
LOWEST_RIDGE = 1.0  # m over the foot of the sides; a desk on panels is lower
NARROWEST_ROOF = 0.9  # m; a wardrobe is shallower
ENCLOSED = 0.6  # of the area under a roof lies between its sides
JUTTING = 0.15  # m beyond the sides, for the middle of a window, a door or a knob


def shed_links(shapes: Sequence[ItemShape], stands: Bools) -> Ints:
    """(n, 2) pairs of a roof and a part of its building. `stands` tells which parts reach the ground."""
    boxes = boxes_of(shapes)
    widths, lengths = np.sort([shape.size for shape in shapes]).T
    is_side = stands & (lengths > SIDE[0]) & (widths < SIDE[1]) & (boxes.high - boxes.low > SIDE[2])
    sides, roofs = np.flatnonzero(is_side), np.flatnonzero(~stands & (widths > NARROWEST_ROOF))
    links = [np.empty((0, 2), int)]
    if len(sides) < FEWEST_SIDES or not len(roofs):
        return links[0]
    outlines, middles = boxes.polygons(), shapely.points([shape.centre for shape in shapes])
    tree = shapely.STRtree(middles[sides])
    for roof in roofs:
        own = sides[tree.query(outlines[roof], "dwithin", JUTTING)]
        own = own[(boxes.high[own] > boxes.low[roof] - JUTTING) & (boxes.high[own] < boxes.high[roof] + JUTTING)]
        if len(own) < FEWEST_SIDES or boxes.high[roof] - boxes.low[own].min() < LOWEST_RIDGE:
            continue
        body = shapely.multipolygons(outlines[own]).convex_hull
        if body.area > ENCLOSED * boxes.area[roof]:
            is_as_high = (boxes.low > boxes.low[own].min() - STEP) & (boxes.low < boxes.high[roof])
            parts = np.flatnonzero(
                is_as_high & (boxes.area <= boxes.area[roof]) & grown(body, JUTTING).contains(middles)
            )
            links.append(np.column_stack([np.full(len(parts), roof), parts]))
    return np.concatenate(links)
