"""Turns what a script passes to `map_points` into outlines and points, or says what is wrong with it."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import LikewiseError
from .outline import Outline

THINNEST = 1e-12  # area over squared perimeter: below this the width is rounding error
LARGEST = 1e30  # products of a few coordinates must stay finite


def checked_points(points: ArrayLike, name: str) -> Floats:
    """The (n, 2) finite coordinates of an array, a list or a single point."""
    try:
        array = np.array(points, dtype=float, ndmin=2)
    except (TypeError, ValueError) as error:
        raise LikewiseError(f"{name} must be an (n, 2) array of numbers. Give an x and a y for each point.") from error
    if not array.size:
        return np.empty((0, 2))
    if array.shape[1:] != (2,):
        raise LikewiseError(f"{name} must be an (n, 2) array of x and y, but its shape is {np.shape(points)}.")
    usable = (np.abs(array) < LARGEST).all(1)
    if not usable.all():
        raise LikewiseError(
            f"{name} has a coordinate that is not a finite number, in row {usable.argmin()}. Remove it."
        )
    return array


def as_outline(shape: shapely.Geometry | ArrayLike, name: str) -> Outline:
    """The outline of a polygon, or of an (n, 2) ring that is open or closed and runs either way round."""
    if isinstance(shape, shapely.MultiPolygon) and len(shape.geoms) == 1:
        shape = shape.geoms[0]
    if isinstance(shape, shapely.Polygon):
        checked_points(shapely.get_coordinates(shape), name)
        polygon = shapely.force_2d(shape)
    elif isinstance(shape, shapely.Geometry):
        raise LikewiseError(f"{name} is a {shape.geom_type}. Give one polygon, or an (n, 2) array of its vertices.")
    else:
        ring = checked_points(shape, name)
        if len(ring) < 3:
            raise LikewiseError(f"{name} has {len(ring)} vertices. Give at least three.")
        polygon = shapely.Polygon(ring)
    if not polygon.is_valid:
        polygon = _mended(polygon, name)
    if polygon.area <= THINNEST * polygon.length**2:
        raise LikewiseError(f"{name} has no area. Give vertices that are not all on one line.")
    return Outline(polygon)


def _mended(polygon: shapely.Polygon, name: str) -> shapely.Polygon:
    """A ring that only touches itself, or has a spike, still means one floor. One that crosses itself does not."""
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    if mended.is_empty or isinstance(mended, shapely.Polygon):
        return mended
    reason = shapely.is_valid_reason(polygon)
    raise LikewiseError(f"{name} is not one simple polygon ({reason}). Give its vertices in order round the outline.")
