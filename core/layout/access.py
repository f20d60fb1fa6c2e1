"""Which pieces a person can walk up to from the door."""

import numpy as np
import shapely

from ..arrays import Bools
from ..floors.floor import Floor
from .boxes import Boxes
from .openings import door_zones

PATH_WIDTH = 0.5  # metres
WITHIN_REACH = 0.2  # from the edge of the path
HEADROOM = 1.7  # what hangs higher is walked under


def in_the_way(solids: Boxes) -> Boxes:
    return solids[(solids.high > 0) & (solids.low < HEADROOM)]


def reachable(floor: Floor, boxes: Boxes, solids: Boxes) -> Bools:
    """Which of the boxes lie by a path that starts at a door and passes between the solids; all, with no door."""
    if not floor.doors:
        return np.ones(len(boxes), dtype=bool)
    radius = PATH_WIDTH / 2
    blocked = shapely.buffer(in_the_way(solids).polygons(), radius, quad_segs=2)
    paths = shapely.get_parts(floor.polygon.buffer(-radius, quad_segs=2).difference(shapely.union_all(blocked)))
    entered = shapely.intersects(paths[:, None], door_zones(floor, PATH_WIDTH).polygons()).any(1)
    return shapely.dwithin(shapely.multipolygons(paths[entered]), boxes.polygons(), radius + WITHIN_REACH)
