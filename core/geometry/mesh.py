"""Triangle meshes: merging, welding, compacting and measuring them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .graphs import connected
from .indexing import spread_evenly
from .transforms import transformed
from .vectors import length

PRECISION = 1e-6  # of a mesh's size; Blender's coordinates have seven digits
CELL_BITS = 21  # for each axis of the grid on which points are welded


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in their own coordinates. Linked duplicates share one instance, so it can key a cache."""

    vertices: Floats  # (n, 3)
    triangles: Ints  # (m, 3)

    @cached_property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.vertices).all())

    @cached_property
    def box(self) -> Floats:
        """(8, 3) corners of the bounding box."""
        ends = np.stack([self.vertices.min(0), self.vertices.max(0)])
        return ends[np.indices((2, 2, 2)).reshape(3, 8).T, [0, 1, 2]]


class MeshInstance(NamedTuple):
    """A mesh at one place in the world."""

    mesh: Mesh
    matrix: Floats  # (4, 4) from the mesh to the world


def merged(instances: Iterable[MeshInstance]) -> Mesh:
    """All instances as one mesh in world coordinates."""
    vertices: list[Floats] = [np.empty((0, 3))]
    triangles: list[Ints] = [np.empty((0, 3), np.int32)]
    count = 0
    for mesh, matrix in instances:
        vertices.append(transformed(matrix, mesh.vertices))
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))


def bounds_of(instances: Iterable[MeshInstance]) -> tuple[Floats, Floats]:
    """The (3,) low and high corners of a box that holds the boxes of some instances."""
    corners = np.concatenate([transformed(matrix, mesh.box) for mesh, matrix in instances])
    return corners.min(0), corners.max(0)


def triangle_bounds(mesh: Mesh) -> tuple[Floats, Floats]:
    """The (3, m) least and greatest coordinates of each triangle."""
    columns = np.ascontiguousarray(mesh.vertices.T)
    a, b, c = (columns.take(corner, axis=1) for corner in mesh.triangles.T)
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


def compact(indices: Ints, count: int) -> tuple[Ints, Ints]:
    """Which of `count` elements some indices use, in order, and the same indices into only those."""
    if indices.size < count // 16:  # sorting a few is quicker than passing over all
        used, renumbered = np.unique(indices, return_inverse=True)
        return used, renumbered.reshape(indices.shape).astype(indices.dtype)
    is_used = np.zeros(count, bool)
    is_used[indices] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=indices.dtype) - 1)[indices]


def weld(cells: Floats) -> Ints:
    """A label from 0 for each of (n, d) points, equal for those in one cell of a grid. Their unit is the cell."""
    keys = np.zeros(len(cells), np.int64)
    for column in cells.astype(np.int64).T:
        keys = keys << CELL_BITS | column
    return np.unique(keys, return_inverse=True)[1]


def coincident(points: Floats) -> Ints:
    """For each of (n, d) points, the first of those at the same place."""
    labels = weld(np.round((points - points.min(0)) / (PRECISION * np.ptp(points, axis=0).max())))
    firsts = np.empty(labels.max() + 1, np.int64)  # on Windows, `int` has 32 bits before NumPy 2
    firsts[labels[::-1]] = np.arange(len(labels))[::-1]
    return firsts[labels]


def components_of(triangles: Ints, count: int) -> Ints:
    """A label for each of (m, 3) triangles on `count` vertices, equal for those that vertices connect."""
    return connected(count, np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel())[triangles[:, 0]]


def normals_of(corners: Floats) -> Floats:
    """The (m, 3) normals of (m, 3, 3) triangles, each as long as twice its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def surface_points(mesh: Mesh, count: int) -> Floats:
    """(count, 3) points spread evenly over a mesh's faces, always the same; none if it has no area."""
    corners = mesh.vertices[mesh.triangles]
    areas = length(normals_of(corners))
    if not areas.sum() > 0:
        return np.empty((0, 3))
    return np.einsum("nk,nkd->nd", triangle_samples(count), corners[spread_evenly(areas, count)])


@lru_cache(maxsize=8)
def triangle_samples(count: int) -> Floats:
    """(count, 3) weights of points that are spread over a triangle, always the same."""
    return np.random.default_rng(0).dirichlet([1, 1, 1], count)


def plan_areas(mesh: Mesh) -> tuple[Floats, Floats]:
    """Each triangle's signed area from above, and how steeply its normal rises, from 0 to 1."""
    x, y, z = (np.ascontiguousarray(axis, np.float32) for axis in (mesh.vertices - mesh.vertices[:1]).T)
    a, b, c = np.ascontiguousarray(mesh.triangles.T)
    (ux, vx), (uy, vy), (uz, vz) = ((axis[b] - axis[a], axis[c] - axis[a]) for axis in (x, y, z))
    up = ux * vy - uy * vx
    length = np.hypot(np.hypot(uy * vz - uz * vy, uz * vx - ux * vz), up)
    return up / 2, np.abs(up) / np.maximum(length, np.finfo(np.float32).tiny)
