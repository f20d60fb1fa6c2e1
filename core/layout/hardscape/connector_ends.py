"""Studies the area that a connector covers: where it meets structures and the outline, and which way it runs."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.graphs import connected
from ...geometry.indexing import mask_of, members_of
from ...geometry.plane import Points, as_xy, turns_along
from ...geometry.polygons import chord_length, largest_polygon
from ...geometry.segments import Segments
from ...geometry.warp import Warp
from ..outline.outline_track import OutlineTrack
from .hardscape import ConnectorEnd

JOINS = 0.35  # metres by which a connector may stop short of a structure, or of its next piece
AT_OUTLINE = 1.0  # and of the outline, as at a gate
NODE_STEP, MOST_NODES = (
    1.0,
    160,
)  # metres between the nodes round a connector, unless it is so long that they are too many
DETAIL = 0.04  # metres; what is finer in its outline is not followed
ACROSS = np.cos(
    np.radians(50)
)  # an edge that is turned further from the outline is a side of the connector, not its end
SAME_WALL = np.cos(np.radians(40))
LEAST_DEPTH = 0.6  # times an end's width; what reaches less far into the lot runs along the outline


def connector_over(
    shape: shapely.Geometry, bridges: shapely.Geometry, structures: Sequence[shapely.Geometry], outline: OutlineTrack
) -> tuple[Warp, Points, list[ConnectorEnd]] | None:
    """The warp, the directions and the ends of a connector that covers `shape`; None if it joins nothing."""
    if shape.is_empty:
        return None
    polygon = largest_polygon(shape)
    polygon = polygon.simplify(max(DETAIL, polygon.length / MOST_NODES / 10))
    warp = Warp.of(polygon.segmentize(max(NODE_STEP, polygon.length / MOST_NODES)))
    spots = shapely.points(as_xy(warp.nodes))
    ends, taken = [], np.zeros(len(warp.nodes), bool)
    for number, structure in enumerate(structures):
        nodes = np.flatnonzero(shapely.dwithin(structure, spots, JOINS) & ~taken)
        if len(nodes):
            ends.append(ConnectorEnd(nodes, number))
            taken[nodes] = True
    ends += _ends_at_outline(warp, polygon, outline, taken)
    if len(ends) < 2:
        return None
    return warp, _directions(warp, ends, bridges), ends


def _ends_at_outline(warp: Warp, polygon: shapely.Polygon, outline: OutlineTrack, taken: Bools) -> list[ConnectorEnd]:
    """Each stretch of the rim that lies along one side of the outline, and from which the connector leads inwards."""
    first, last = warp.nodes[warp.rim].T
    gaps = outline.edges.nearest(warp.nodes)[0]
    walls = outline.edges.boxes.axis[outline.edges.nearest((first + last) / 2)[1]]
    is_along = np.abs((turns_along(last - first) * walls.conj()).real) > ACROSS
    faces_out = ~shapely.contains_xy(polygon, *as_xy((first + last) / 2 - 1j * DETAIL * walls).T)
    edges = np.flatnonzero((gaps[warp.rim] < AT_OUTLINE).all(1) & ~taken[warp.rim].any(1) & is_along & faces_out)
    ends = []
    for rows in _runs_of(warp.rim[edges], walls[edges]):
        nodes, wall = np.unique(warp.rim[edges[rows]]), complex(turns_along(walls[edges[rows]].sum(keepdims=True))[0])
        width, middle = np.ptp((warp.nodes[nodes] / wall).real), warp.nodes[nodes].mean()
        depth = chord_length(polygon, as_xy(np.array(middle)), as_xy(np.array(1j * wall)))
        if depth >= LEAST_DEPTH * width:
            ends.append(ConnectorEnd(nodes, None, -1j * wall))
    return ends


def _runs_of(edges: Ints, walls: Points) -> list[Ints]:
    """The rows of each chain of (k, 2) edges that lie at walls of about one direction."""
    share_node = (edges[:, None, :, None] == edges[None, :, None, :]).any((2, 3))
    i, j = np.nonzero(share_node & ((walls[:, None] * walls.conj()).real > SAME_WALL))
    return members_of(connected(len(edges), i, j)) if len(edges) else []


def _directions(warp: Warp, ends: Sequence[ConnectorEnd], bridges: shapely.Geometry) -> Points:
    """For each triangle, that of the nearest side of the connector; none under a bridge."""
    is_end: Floats = np.zeros(len(warp.rim))
    for end in ends:
        is_end += mask_of(len(warp.nodes), end.nodes)[warp.rim].all(1)
    sides = Segments(list(warp.nodes[warp.rim[is_end == 0] if (is_end == 0).any() else warp.rim]))
    middles = warp.nodes[warp.triangles].mean(1)
    return sides.boxes.axis[sides.nearest(middles)[1]] * ~shapely.contains_xy(bridges, middles.real, middles.imag)
