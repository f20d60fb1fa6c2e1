"""Outlines for the tests of point mapping and maps."""

import numpy as np
import shapely
from shapely import affinity

ROOM = shapely.box(0, 0, 5, 4)
ELL = shapely.Polygon([(0, 0), (7, 0), (7, 3), (3, 3), (3, 5), (0, 5)])
YARD = shapely.box(0, 0, 30, 20) - shapely.box(8, 6, 18, 13)
DISC = shapely.Point(0, 0).buffer(3, quad_segs=8)


def star(tips, inner=0.45, radius=1):
    """One tip points along +Y. `inner` is the share of the radius at which the tips meet."""
    angles = np.pi / 2 + np.arange(2 * tips) * np.pi / tips
    radii = radius * np.tile([1, inner], tips)
    return shapely.Polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None])


def lot(seed):
    """An irregular polygon without symmetry."""
    rng = np.random.default_rng(seed)
    count = rng.integers(5, 14)
    angles = (np.arange(count) + rng.uniform(0, 0.8, count)) * 2 * np.pi / count
    return shapely.Polygon(np.column_stack([1.5 * np.cos(angles), np.sin(angles)]) * rng.uniform(4, 10, (count, 1)))


def points_in(polygon, count, seed=0):
    points = np.random.default_rng(seed).uniform(polygon.bounds[:2], polygon.bounds[2:], (40 * count, 2))
    return points[shapely.contains_xy(polygon, *points.T)][:count]


def moved(shape, matrix, offset=(0, 0)):
    """A geometry or (..., 2) points under a (2, 2) matrix and then an offset."""
    if isinstance(shape, shapely.Geometry):
        return affinity.affine_transform(shape, [*np.ravel(matrix), *offset])
    return shape @ np.transpose(matrix) + offset


def retessellated(polygon, start=3):
    """The same polygon with more vertices, running the other way round and starting elsewhere."""
    dense = shapely.segmentize(polygon, polygon.length / 57)
    return shapely.Polygon(np.roll(np.array(dense.exterior.coords)[:-1], start, axis=0)[::-1], dense.interiors)
