"""What shapely leaves to its user."""

import numpy as np
import shapely

from ..arrays import Bools, Floats
from .mesh import Mesh
from .transforms import rotation
from .vectors import left_of

MANY_POINTS = 1000
COMPASS = rotation(np.arange(8) * np.pi / 4)[:, :, 0]


def grown(shape: shapely.Geometry, distance: float) -> shapely.Geometry:
    """Offset with corners kept sharp."""
    with np.errstate(divide="ignore", invalid="ignore"):  # GEOS meets a spike without width, and copes
        offset = shapely.buffer(shape, distance, cap_style="square", join_style="mitre", mitre_limit=3)
    if np.all(shapely.is_valid(offset)):
        return offset
    return shapely.make_valid(offset, method="structure", keep_collapsed=False)  # mitres may cross on a jagged outline


def overlap(a: shapely.Geometry, b: shapely.Geometry) -> shapely.MultiPolygon:
    """The area in both, without the lines along which they only touch, which later overlays cannot take."""
    parts = shapely.get_parts(a & b)
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))


def is_wider(shape: shapely.Geometry, width: float) -> bool:
    """Whether the greater part of a shape is at least so wide."""
    return bool(shape.area > width**2 and grown(grown(shape, -width / 2), width / 2).area > shape.area / 2)


def largest_polygon(shape: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(shape), key=shapely.area)


def square_envelope(area: shapely.Geometry) -> shapely.Polygon:
    """The rectangle around an area that lies along its longest edge. The smallest may lie across the mouth of an L."""
    points, rings = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
    x, y = max(np.diff(points, axis=0)[np.diff(rings) == 0], key=np.linalg.norm)
    turn = rotation(np.arctan2(y, x))
    own = points @ turn
    return shapely.transform(shapely.box(*own.min(0), *own.max(0)), lambda corners: corners @ turn.T)


def hull_of(points: Floats) -> shapely.Geometry:
    """The convex hull of (n, 2) points. A line through them is far quicker to make than a point for each."""
    if len(points) > MANY_POINTS:
        points = points[~_is_well_within(points)]
    return shapely.convex_hull(shapely.linestrings(np.concatenate([points, points[:1]])))


def _is_well_within(points: Floats) -> Bools:
    """Which of (n, 2) points lie strictly inside the polygon of the outermost few (Akl and Toussaint)."""
    own = np.ascontiguousarray((points - points[0]).T)
    ring = own[:, (COMPASS @ own).argmax(1)].T
    steps = np.roll(ring, -1, axis=0) - ring
    ring, inward = ring[steps.any(1)], left_of(steps[steps.any(1)])
    margins = (inward * ring).sum(1) + 1e-9 * np.abs(ring).max(initial=0) ** 2
    return (inward @ own > margins[:, None]).all(0) & (len(ring) > 2)


def widest_circle(polygon: shapely.Geometry, tolerance: float) -> tuple[Floats, float]:
    """The (2,) centre and the diameter of the largest circle inside a polygon."""
    radius = shapely.maximum_inscribed_circle(polygon, tolerance)
    return np.array(radius.coords[0]), 2 * radius.length


def chord_length(polygon: shapely.Polygon, point: Floats, direction: Floats) -> float:
    """Of the nearest stretch of a polygon that lies on a line through a (2,) point; infinite if the line misses it."""
    line = shapely.LineString(point + np.outer([-1, 1], direction) * polygon.length)
    chord = min(shapely.get_parts(line & polygon), key=shapely.Point(point).distance, default=None)
    return chord.length if chord and chord.length else np.inf


def points_over(polygon: shapely.Polygon) -> Floats:
    """A few (n, 2) points spread over a polygon."""
    low, high = np.reshape(polygon.bounds, (2, 2))
    points = low + (np.indices((7, 7)).reshape(2, -1).T + 0.5) / 7 * (high - low)
    inside = points[shapely.contains_xy(polygon, *points.T)]
    return np.concatenate([inside, shapely.get_coordinates(polygon.point_on_surface())])


def filled_loops(lines: Floats) -> Mesh:
    """Triangles that fill the closed loops among (n, 2, 3) segments. A loop inside another is a hole."""
    area = shapely.build_area(shapely.node(shapely.multilinestrings(shapely.linestrings(lines))))
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(area), include_z=True)
    corners = rings.reshape(-1, 4, 3)[:, :3].reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3))
