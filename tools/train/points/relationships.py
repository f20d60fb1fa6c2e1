"""The paper's 17 relationships between a point and its shape (4.1), and their similarity features (4.2.1).

Lengths are shares of the bounding box's diagonal. A shape without corners has no R11 to R17: those are NaN.
"""

import numpy as np
from scipy.special import erf

from likewise.core.arrays import Floats
from likewise.core.geometry.plane import as_points
from likewise.core.geometry.segments import Segments
from likewise.core.geometry.transforms import wrapped
from likewise.core.geometry.vectors import left_of, unit
from likewise.core.mapping.corners import arc_lengths, cross, turn_between
from likewise.core.mapping.model import SIGMA
from likewise.core.mapping.outline import Outline

NAMES = (
    "bounding box normalised x",
    "bounding box normalised y",
    "bounding box centre x",
    "bounding box centre y",
    "centroid x",
    "centroid y",
    "centroid distance",
    "centroid direction",
    "boundary distance",
    "boundary direction",
    "edge distance",
    "edge arc length",
    "edge relative arc length",
    "edge symmetric arc length",
    "corner distance",
    "corner direction",
    "corner relative direction",
)
ANGLES = [NAMES.index(name) for name in ("centroid direction", "boundary direction", "corner direction")]
USED = [index for index, name in enumerate(NAMES) if "relative" not in name]  # the paper drops R13 and R17
NORMAL_BLUR = 0.15  # of the Gaussian in R10; the paper does not give its width


def relationships(outline: Outline, points: Floats) -> Floats:
    """The (n, 17) values of R1 to R17 at (n, 2) points, for the nearest edge and the nearest corner."""
    low, extent = outline.rings[0].min(0), np.ptp(outline.rings[0], axis=0)
    diagonal = np.hypot(*extent)
    scaled, from_centroid = points / diagonal, (points - outline.centroid) / diagonal
    starts, steps = _segments([ring / diagonal for ring in outline.rings])
    columns = [
        (points - low) / extent,
        (points - low - extent / 2) / diagonal,
        from_centroid,
        np.hypot(*from_centroid.T),
        _angles(-from_centroid),
        Segments([as_points(ring / diagonal) for ring in outline.rings]).nearest(as_points(scaled))[0],
        _boundary_directions(scaled, starts, steps),
    ]
    if not outline.edges:
        return np.column_stack([*columns, np.full((len(points), 7), np.nan)])
    rings = [[edge / diagonal for edge in edges] for edges in outline.ring_edges]
    edges = [edge for edges in rings for edge in edges]
    arriving = [edges[index - 1] for edges in rings for index in range(len(edges))]
    return np.column_stack([*columns, *_to_edges(scaled, edges), *_to_corners(scaled, arriving, edges)])


def differences(a: Floats, b: Floats) -> Floats:
    """Between two (..., 17) arrays of relationships, with angles taken the short way round."""
    gaps = a - b
    gaps[..., ANGLES] = wrapped(gaps[..., ANGLES])
    return gaps


def similarities(query: Floats, places: Floats, target: Outline) -> Floats:
    """The (m, 15) features (equations 3 and 4) of one query's (17,) relationships with (m, 17) of the target's.

    The accuracy SIGMA of a place becomes a relationship's by how fast that changes: a direction by one over the
    distance to what it points at. A relationship that either shape lacks has no similarity.
    """
    extent = np.ptp(target.rings[0], axis=0)
    sigmas = np.full(len(NAMES), SIGMA)
    sigmas[:2] *= np.hypot(*extent) / extent
    reaches = query[NAMES.index("centroid distance")], NORMAL_BLUR, query[NAMES.index("corner distance")]
    sigmas[ANGLES] /= np.maximum(reaches, SIGMA)
    return np.nan_to_num(np.exp(-0.5 * (differences(query, places) / sigmas) ** 2))[:, USED]


def _angles(vectors: Floats) -> Floats:
    return np.arctan2(vectors[:, 1], vectors[:, 0])


def _segments(lines: list[Floats]) -> tuple[Floats, Floats]:
    return np.vstack([line[:-1] for line in lines]), np.vstack([np.diff(line, axis=0) for line in lines])


def _boundary_directions(points: Floats, starts: Floats, steps: Floats) -> Floats:
    """R10: the outward normal, integrated along the boundary under a Gaussian about each point, in closed form."""
    tangents, offsets = unit(steps), (starts - points[:, None]) / (np.sqrt(2) * NORMAL_BLUR)
    first, across = (offsets * tangents).sum(2), cross(tangents, offsets)
    last = first + np.hypot(*steps.T) / (np.sqrt(2) * NORMAL_BLUR)
    return _angles((np.exp(-(across**2)) * (erf(last) - erf(first))) @ -left_of(tangents))


def _to_edges(points: Floats, edges: list[Floats]) -> list[Floats]:
    """R11 to R14. The paper's edges run clockwise, against ours."""
    distance, segment, from_start = Segments([as_points(edge) for edge in edges]).project(as_points(points))
    alongs = [arc_lengths(edge) for edge in edges]
    length = np.concatenate([np.full(len(along) - 1, along[-1]) for along in alongs])[segment]
    remaining = np.concatenate([along[:-1] for along in alongs])[segment] + from_start
    arc = length - remaining
    return [distance, arc, arc / length, np.minimum(arc, remaining)]


def _to_corners(points: Floats, arriving: list[Floats], leaving: list[Floats]) -> list[Floats]:
    """R15 to R17, given the edges that end and start at each corner."""
    corners = np.array([edge[0] for edge in leaving])
    nearest = np.linalg.norm(points[:, None] - corners, axis=2).argmin(1)
    offsets = points - corners[nearest]
    first = np.array([edge[1] - edge[0] for edge in leaving])[nearest]
    second = np.array([edge[-2] - edge[-1] for edge in arriving])[nearest]
    opening, swept = (turn_between(first, to) % (2 * np.pi) for to in (second, offsets))
    return [np.hypot(*offsets.T), _angles(-offsets), swept / opening]
