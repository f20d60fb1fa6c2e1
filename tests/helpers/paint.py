"""Floors and paint for the tests of maps. Nothing here needs Blender."""

import numpy as np
import shapely
from scipy.spatial import Delaunay

PARK = shapely.box(0, 0, 100, 80)
L_LOT = shapely.Polygon([(0, 0), (120, 0), (120, 50), (60, 50), (60, 110), (0, 110)])
U_LOT = shapely.box(0, 0, 100, 90) - shapely.box(33, 30, 66, 100)
COURTYARD = shapely.box(0, 0, 100, 100) - shapely.box(30, 30, 70, 70)
STRIP = shapely.box(0, 0, 180, 50)
ROUND_LOT = shapely.Point(0, 0).buffer(50)
TRIANGLE = shapely.Polygon([(0, 0), (100, 0), (30, 80)])
SHAPES = {"L": L_LOT, "U": U_LOT, "courtyard": COURTYARD, "strip": STRIP, "disc": ROUND_LOT, "triangle": TRIANGLE}


def spread(polygon, count=4000):
    """About `count` points on a grid inside a polygon."""
    step = (polygon.area / count) ** 0.5
    left, bottom, right, top = polygon.bounds
    x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(bottom + step / 2, top, step))
    inside = shapely.contains_xy(polygon.buffer(-step / 4), x, y)
    return np.column_stack([x[inside], y[inside]])


def triangulated(polygon, count=4000):
    """Vertices on the outline and on a grid, and their triangles."""
    rings = shapely.get_rings(polygon.segmentize((polygon.area / count) ** 0.5))
    vertices = np.vstack([*(shapely.get_coordinates(ring)[:-1] for ring in rings), spread(polygon, count)])
    triangles = Delaunay(vertices).simplices
    return vertices, triangles[shapely.contains_xy(polygon.buffer(-1e-3), *vertices[triangles].mean(1).T)]


def disc(points, x, y, radius):
    return (np.hypot(points[:, 0] - x, points[:, 1] - y) < radius) * 1.0


def pond(points):
    return disc(points, 68, 52, 13)


def wood(points):
    return (points[:, 0] < 25) * 1.0


def wear(points):
    return points[:, 1] / 80


def depth(polygon, points):
    return shapely.distance(polygon.boundary, shapely.points(points))
