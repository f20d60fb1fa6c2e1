"""The area that a mesh covers from above."""

import numpy as np
import shapely

from ..arrays import Ints
from .mesh import PRECISION, Mesh, coincident, plan_areas
from .segments import winding_numbers


def shadow_of(mesh: Mesh) -> shapely.Geometry:
    """The area that triangles cover from above, however they are welded, wound or overlaid.

    With every triangle turned anticlockwise, inner edges cancel, and the rest wind around what is covered.
    """
    edges = _border(mesh) if len(mesh.triangles) else mesh.triangles
    if not len(edges):
        return shapely.Polygon()
    ends = mesh.vertices[edges, :2]
    origin = ends.min((0, 1))
    grid = PRECISION * float((ends - origin).max())
    ends = np.round((ends - origin) / grid)
    chains = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(ends)))
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(chains, grid_size=1))))
    if len(faces) > 1:
        faces = faces[winding_numbers(ends, shapely.get_coordinates(shapely.point_on_surface(faces))) > 0]
    covered = shapely.union_all(faces, grid_size=1).simplify(2)
    return shapely.transform(covered, lambda points: points * grid + origin)


def _border(mesh: Mesh) -> Ints:
    triangles = np.where(plan_areas(mesh)[0][:, None] > 0, mesh.triangles, mesh.triangles[:, ::-1])
    loose = _uncancelled(triangles.ravel(), np.roll(triangles, -1, 1).ravel())
    if not len(loose):
        return loose
    welded = loose.ravel()[coincident(mesh.vertices[loose.ravel(), :2])].reshape(-1, 2)
    welded = welded[welded[:, 0] != welded[:, 1]]
    return _uncancelled(*welded.T)


def _uncancelled(starts: Ints, ends: Ints) -> Ints:
    """(n, 2) directed edges that remain when each cancels one that runs the other way."""
    keys = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends).astype(np.int64) << 1
    keys |= starts < ends
    keys.sort()
    forward = (keys & 1).astype(np.int8) * 2 - 1
    keys >>= 1
    first = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    net = np.add.reduceat(forward, first, dtype=np.int32)
    keys, net = keys[first[net != 0]], net[net != 0]
    edges = np.column_stack([keys >> 31, keys & (2**31 - 1)])
    return np.repeat(np.where(net[:, None] > 0, edges, edges[:, ::-1]), np.abs(net), axis=0)
