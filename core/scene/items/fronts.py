"""Which way a mesh faces, by its shape. Directions are unit complex numbers in the mesh's own plane."""

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.plane import Points, as_points, least_twist

QUARTER_TURNS = np.array([1j, 1, -1j, -1])
MOST_VERTICES = 20_000  # a spread of this many shows a shape as well as all
FEWEST_VERTICES = 24  # those of three boxes; a plainer mesh has no handles
TOP_SHARE = 0.15  # of an item's height; only its backrest or headboard reaches into this
BACKREST_DEPTH = 0.55  # at most, as a share of the item's depth; a wing chair's comes this far forward
BACKREST_WIDTH = 0.45  # at least, as a share of the item's width, unlike a tap or a lamp
BACKREST_SETBACK = 0.2  # of the item's depth, from its middle to that of the backrest
STOUT = 0.2  # a mesh that is lower or shallower than this share of its width is a board or a sheet
CENTRED = 0.06  # of the item's width; a backrest is no further off the middle
DETAIL_SETBACK = 0.04  # of the item's depth, from its middle to the mean of its vertices
ASYMMETRY = 0.03  # of the item's width, by which a vertex may on average miss its mirror image
BROAD = 0.8  # a front with drawers or doors is at least this share of the item's depth wide
ASKEW = np.cos(np.radians(4))


def backrest_side(vertices: Floats, hull: shapely.Polygon, axis: complex) -> complex | None:
    """The side on which a backrest or a headboard rises, if one does. `axis` is along a side of the mesh's box."""
    heights = vertices[:, 2]
    if not hull.area or np.ptp(heights) < STOUT * hull.area**0.5:
        return None
    outline = as_points(shapely.get_coordinates(hull))
    top = as_points(vertices[heights >= heights.max() - TOP_SHARE * np.ptp(heights), :2])
    for side in axis * QUARTER_TURNS:
        if _is_backrest(top / side, outline / side):
            return complex(side)
    # A round chair has no box to go by, but its backrest still lies on its line of symmetry.
    offset = top.mean() - complex(*hull.centroid.coords[0])
    side = offset / abs(offset) if abs(offset) else axis
    is_askew = least_twist(np.array(side / axis)).real < ASKEW
    return complex(side) if is_askew and _is_backrest(top / side, outline / side) else None


def plain_side(vertices: Floats, axis: complex) -> complex | None:
    """The side across from the handles and panels of a chest: its vertices lean one way, and to neither flank."""
    if len(vertices) < FEWEST_VERTICES:
        return None
    points = as_points(vertices[:: 1 + len(vertices) // MOST_VERTICES, :2]) / axis
    middle, size = _extent(points)
    lean = points.mean() - middle
    for side in QUARTER_TURNS:
        own, turned = lean / side, size if side.real else 1j * size.conjugate()
        depth, width = turned.real, turned.imag
        leans = -own.real > DETAIL_SETBACK * depth and width > BROAD * depth
        if leans and _is_symmetric(((points - middle) / side).imag):
            return complex(axis * side)
    return None


def _is_backrest(top: Points, outline: Points) -> bool:
    """Whether the top of a mesh is a broad strip along the +X side of its outline."""
    (top_middle, top_size), (middle, size) = _extent(top), _extent(outline)
    setback = top_middle - middle
    is_strip = top_size.real < BACKREST_DEPTH * size.real and top_size.imag > BACKREST_WIDTH * size.imag
    is_behind = setback.real > BACKREST_SETBACK * size.real and abs(setback.imag) < CENTRED * size.imag
    return is_strip and is_behind and size.real > STOUT / 2 * size.imag and size.imag > STOUT * size.real


def _is_symmetric(offsets: Floats) -> bool:
    """Whether (n,) offsets from a middle lie alike on both sides of it."""
    offsets = np.sort(offsets)
    return bool(np.abs(offsets + offsets[::-1]).mean() < ASYMMETRY * np.ptp(offsets))


def _extent(points: Points) -> tuple[complex, complex]:
    """The middle and the size of the box around some points."""
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low
