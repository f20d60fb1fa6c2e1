"""Joins what still cannot stand by itself once most parts are joined: half a sofa, its cushion or its foot."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import mask_of
from ...geometry.mesh import MeshInstance
from ..dimensions import HEADROOM, PART_TOUCH, TREE_HEIGHT
from ..item import ItemShape, boxes_of, footprint
from .part_boxes import PartBoxes
from .parts import BOARD, PEDESTAL, WITHIN

BEARING = 0.5  # of its smallest side, at least, lies against what it leans on; a lamp's arm only brushes a sofa


def leftover_links(
    shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], stands: Bools, frames: Floats
) -> Ints:
    """(n, 2) pairs of a part and the item that it lies or stands in, or of a low plate and the item whose foot it is.

    A seat pad lies in its chair as a book does in its case. So their (n, 4, 4) `frames` settle it, which meshes that
    were split by material share. Each part goes with one item only, and so joins no two.
    """
    boxes = PartBoxes(shapes, meshes)
    is_plate = stands & (boxes.heights < BOARD) & (boxes.areas < PEDESTAL)
    touching = np.array(boxes.touching_pairs(~stands | (boxes.heights < HEADROOM)))
    a, b = np.hstack([touching, touching[::-1]])
    in_one_frame = np.isclose(frames[a], frames[b]).all((1, 2))
    shares = boxes.shares_within(a, b)

    is_enclosed = ~stands[a] & in_one_frame & (shares > WITHIN)
    carries = boxes.bottoms[b] > boxes.bottoms[a] + boxes.heights[a] / 2
    is_foot = is_plate[a] & stands[b] & (boxes.heights[b] > 4 * BOARD) & (in_one_frame | carries)
    is_leg = in_one_frame.copy()
    is_leg[in_one_frame] = _stand_within(shapes, boxes, stands, a[in_one_frame], b[in_one_frame])
    best_first = np.lexsort((boxes.areas[b], -shares.round(2)))
    bodies: dict[int, int] = {}
    for part, body in np.column_stack([a, b])[best_first[(is_enclosed | is_foot | is_leg)[best_first]]].tolist():
        if part not in bodies and boxes.meet(part, body):
            bodies[part] = body
    return np.array(list(bodies.items()), dtype=int).reshape(-1, 2)


def _stand_within(shapes: Sequence[ItemShape], boxes: PartBoxes, stands: Bools, a: Ints, b: Ints) -> Bools:
    """For some pairs, whether the first stands within the second as legs do. A chair may too, but has a backrest."""
    is_low = stands & (boxes.heights > BOARD) & (boxes.heights < HEADROOM)
    is_seat = np.array([shape.has_front for shape in shapes])
    found = is_low[a] & is_low[b] & ~is_seat[a] & (boxes.areas[a] <= boxes.areas[b])
    for row in np.flatnonzero(found):
        covered = footprint(shapes[a[row]])
        found[row] = (covered & footprint(shapes[b[row]])).area > WITHIN * covered.area
    return found


def leaning_links(
    shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], feet: Sequence[Sequence[ItemShape]]
) -> Ints:
    """(n, 2) pairs of an item whose middle is not over its `feet`, the parts that stand, and the one beside it."""
    toppling = [row for row, shape in enumerate(shapes) if _topples(shape, feet[row])]
    if not toppling:
        return np.empty((0, 2), int)
    boxes, links = PartBoxes(shapes, meshes), []
    contacts = boxes.contacts(*boxes.touching_pairs(mask_of(len(shapes), toppling)))
    for row in toppling:
        beside = [other for other, _ in contacts.get(row, ()) if feet[other] and boxes.are_square(row, other)]
        areas = {other: boxes.facing_area(row, other) for other in beside if boxes.meet(row, other)}
        if areas and max(areas.values()) > BEARING * boxes.widths[row] * boxes.heights[row]:
            links.append((row, max(areas, key=areas.__getitem__)))
    return np.array(links, dtype=int).reshape(-1, 2)


def _topples(shape: ItemShape, feet: Sequence[ItemShape]) -> bool:
    if not feet or feet[0] is shape or shape.height > TREE_HEIGHT:
        return False
    ground = shapely.multipolygons(boxes_of(feet).polygons()).convex_hull
    return not ground.dwithin(shapely.Point(shape.centre), PART_TOUCH)
