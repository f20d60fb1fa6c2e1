"""Measures the items near a floor's boundary along that boundary, and sorts them by their cross-sections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, near_pairs
from ...geometry.graphs import connected
from ...geometry.indexing import Table, mask_of, stable_order, totals
from ...geometry.plane import as_points, as_xy, least_twist
from ...geometry.segments import Track
from ..floor import Floor
from ..item import ItemShape, boxes_of
from .standing import base_boxes, is_tree

FARTHEST = 3.0  # m from the boundary to a fence
THICKEST = 2.0  # m, of a hedge
LOWEST_TOP, HIGHEST_TOP = 0.15, 4.5  # m over the ground, of a part's top; a drive or a kerb is lower
THIN = 0.2  # m; a thicker fence is a hedge or a garden wall
SHORT = 0.62  # m; a post, a pier or a picket is no longer
ALONG = np.cos(np.radians(30))  # a part that is turned further from an edge does not follow it
OBLONG = 1.5  # times as long as thick; a part that is less so has no direction of its own
ROUND = 0.85  # a bush fills less of its box, from above
PLAY = 0.04  # m by which the cross-sections of like parts may differ
THICK_PLAY = 0.25  # and this share of their thickness, since bushes and stones vary more than boards
FEW_CUT = 0.3  # of the panels of a fence, at most, were cut as short as a post


@dataclass(frozen=True, eq=False)
class FenceParts(Table):
    """Items as they stand along the boundary. One that follows a route is a row of short parts."""

    item: Ints
    boxes: Boxes  # each with its axis along the boundary, anticlockwise, and its heights over the ground at its centre
    station: Floats  # of its centre, on the boundary
    offset: Floats  # m from the boundary to its centre, inwards
    rise: Floats  # m by which the ground rises along it
    is_round: Bools
    is_routed: Bools

    @property
    def length(self) -> Floats:
        return 2 * self.boxes.half.real

    @property
    def thickness(self) -> Floats:
        return 2 * self.boxes.half.imag

    @property
    def height(self) -> Floats:
        return self.boxes.high - self.boxes.low

    @property
    def is_short(self) -> Bools:
        """Which could be posts or pickets."""
        return (self.length < SHORT) & ~self.is_routed


def boundary_of(floor: Floor) -> Track:
    """The outer ring of a floor, anticlockwise."""
    return Track([as_points(shapely.orient_polygons(floor.polygon).exterior.simplify(SLACK).coords)])


def fence_parts(shapes: Sequence[ItemShape], floor: Floor, boundary: Track) -> FenceParts:
    """All that is near the boundary and of a size for a fence, in the order of their stations."""
    whole = boxes_of(shapes)
    is_routed = np.array([shape.strip_width > 0 for shape in shapes])
    is_near = (boundary.nearest(whole.centre)[0] < FARTHEST) & (2 * as_xy(whole.half).min(1) < THICKEST)
    plain = np.flatnonzero(is_near & ~is_routed)
    pieces = [_pieces_of(shapes[item], floor) for item in np.flatnonzero(is_routed)]
    items = np.append(plain, np.repeat(np.flatnonzero(is_routed), [len(each) for each in pieces]).astype(int))
    boxes = Boxes.joined([_over_the_ground(whole[plain], floor), *pieces])
    trees = is_tree(boxes[: len(plain)], base_boxes([shapes[item] for item in plain], boxes[: len(plain)]))
    fits = (boxes.high > LOWEST_TOP) & (boxes.high < HIGHEST_TOP) & ~mask_of(len(boxes), np.flatnonzero(trees))
    items, boxes = items[fits], boxes[fits]

    is_round = np.array([_is_round(shapes[item]) for item in items], dtype=bool) & ~is_routed[items]
    edges = _edges_followed(boxes, is_round, boundary)
    tangents = boundary.boxes.axis[edges]
    axes = tangents * np.where(is_round, 1, least_twist(boxes.axis / tangents))
    halves = np.where(is_round, np.sqrt(boxes.area) / 2 * (1 + 1j), boxes.reach(axes) + 1j * boxes.reach(1j * axes))
    local = (boxes.centre - boundary.starts[edges]) / tangents
    stations = boundary.stations(boundary.boxes.centre[edges]) - boundary.boxes.half.real[edges] + local.real
    stations %= boundary.last[0]
    ends = (floor.surface.heights(as_xy(boxes.centre + way * axes * halves.real)) for way in (1, -1))
    boxes = replace(boxes, axis=axes, half=halves)
    parts = FenceParts(items, boxes, stations, local.imag, np.subtract(*ends), is_round, is_routed[items])
    parts = parts[np.abs(parts.offset) < FARTHEST]
    return parts[stable_order(parts.station + 1e-3 * parts.boxes.high)]


def find_like_parts(parts: FenceParts) -> Ints:
    """A number that parts of one cross-section share. The inner of two that stand abreast gets another."""
    boxes = parts.boxes
    sorts = np.select([parts.is_routed, parts.is_round], [0, 1], 2)
    measures = np.column_stack([sorts, parts.thickness, parts.height, (boxes.low + boxes.high) / 2, np.abs(parts.rise)])
    distinct, rows = np.unique(measures.round(2), axis=0, return_inverse=True)
    sort, thickness, height, middle, rise = distinct.T
    play = PLAY + np.where(thickness > THIN, THICK_PLAY * thickness, 0) * np.where(sort == 1, 1, 0.25)
    # On a slope, a part is as much higher as the ground rises if it follows that, and may be sunk by half if not.
    plays = PLAY / 2 + THICK_PLAY * thickness, play + rise, play + np.minimum(rise, height) / 2
    are_alike = sort[:, None] == sort
    for values, allowed in zip((thickness, height, middle), plays, strict=True):
        are_alike &= np.abs(values[:, None] - values) < np.maximum(allowed[:, None], allowed)
    likes = connected(len(distinct), *np.nonzero(are_alike))[rows.ravel()]
    is_rare = (totals(likes, parts.is_short * 1.0) < FEW_CUT * np.bincount(likes))[likes]
    is_cut_panel = is_rare & (parts.length > OBLONG * parts.thickness)
    likes = 2 * likes + (parts.is_short & ~is_cut_panel)

    i, j = near_pairs(boxes, boxes, THIN)
    local = boxes[i].local(boxes.centre[j])
    is_abreast = (np.abs(local.real) < parts.length[i] / 4) & (local.imag < -parts.thickness[i] * 0.6)
    is_abreast &= (likes[i] == likes[j]) & ((boxes.axis[i] / boxes.axis[j]).real > ALONG) & ~parts.is_round[i]
    return 2 * likes + mask_of(len(parts), i[is_abreast])


def route_boxes(shape: ItemShape) -> Boxes:
    """Short boxes along the route of an item that covers a strip, with its heights in the world."""
    assert shape.route is not None
    line = shapely.LineString(shape.route.line()[:, :2])
    points = as_points(line.simplify(PLAY / 2).segmentize(2 * SHORT).coords)
    return Boxes.along(points[:-1], points[1:], shape.strip_width / 2, shape.bottom, shape.top)


def _is_round(shape: ItemShape) -> bool:
    is_plump = shape.size.min() > max(2 * THIN, shape.size.max() / OBLONG)
    return bool(is_plump and shape.footprint is not None and shape.footprint.area < ROUND * shape.area)


def _over_the_ground(boxes: Boxes, floor: Floor) -> Boxes:
    ground = floor.surface.heights(as_xy(boxes.centre))
    return replace(boxes, low=boxes.low - ground, high=boxes.high - ground)


def _pieces_of(shape: ItemShape, floor: Floor) -> Boxes:
    """Along an item's route, with the heights that the item would have on level ground."""
    boxes = route_boxes(shape)
    ground = floor.surface.heights(as_xy(boxes.centre))
    return replace(boxes, low=boxes.low - ground.min(initial=np.inf), high=boxes.high - ground.max(initial=-np.inf))


def _edges_followed(boxes: Boxes, is_round: Bools, boundary: Track) -> Ints:
    """The nearest edge to each box. By a corner, an oblong one takes the nearest that it lies along."""
    nearest = boundary.nearest(boxes.centre)[1]
    sides = as_xy(boxes.half)
    directions = boxes.axis * np.where(sides[:, 0] < sides[:, 1], 1j, 1)
    is_oblong = (sides.max(1) > OBLONG * sides.min(1)) & ~is_round
    rows = np.flatnonzero(is_oblong & (np.abs((directions / boundary.boxes.axis[nearest]).real) < ALONG))
    beyond = boundary.boxes.offsets(boxes.centre[rows, None])
    distances = np.hypot(np.maximum(beyond.real, 0), beyond.imag)
    distances[np.abs((directions[rows, None] / boundary.boxes.axis).real) < ALONG] = np.inf
    nearest[rows] = np.where(distances.min(1) < FARTHEST, distances.argmin(1), nearest[rows])
    return nearest
