"""Turns triangles, however they were saved, into a welded surface with outward normals and a standard size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Bools, Floats, Ints
from ..errors import LikewiseError
from ..geometry.graphs import connected
from ..geometry.indexing import means
from ..geometry.mesh import compact, normals_of, weld
from ..geometry.vectors import bounding_cube, dot, length, unit

WELD = 2.0**-16  # of the mesh's extent: well above float32 rounding, well below any modelled detail
SLIVER = 1e-7  # a triangle lower than this, in extents, has no normal to speak of
NO_SURFACE = "The mesh has no surface. Choose a mesh with faces."


@dataclass(frozen=True)
class CleanMesh:
    """Centred on its centroid, in units of its root-mean-square radius.

    Half-edge `3 * t + k` runs from corner `k` of triangle `t` to the next corner.
    """

    corners: Floats  # (m, 3, 3)
    normals: Floats  # (m, 3) outward, whatever the order of the corners
    areas: Floats  # (m,)
    components: Ints  # (m,) the connected component that each triangle belongs to
    hinges: Ints  # (h, 2) the half-edges of each edge between exactly two triangles
    borders: Ints  # (b,) half-edges with no triangle across
    centre: Floats  # (3,) in the mesh's own coordinates
    radius: float  # in the mesh's own units


def clean_mesh(vertices: ArrayLike, triangles: ArrayLike) -> CleanMesh:
    points, faces = _checked(vertices, triangles)
    low, extent = bounding_cube(points)
    if not 0 < extent < np.inf:
        raise LikewiseError(NO_SURFACE)
    points, faces = _welded((points - low) / extent, faces)
    corners = points.astype(np.float32).take(faces, axis=0)
    normals = normals_of(corners)
    areas = length(normals) / 2
    solid = areas > SLIVER * np.maximum(length(corners[:, 1] - corners[:, 0]), length(corners[:, 2] - corners[:, 0]))
    if not solid.any():
        raise LikewiseError(NO_SURFACE)
    if not solid.all():
        faces, corners, normals, areas = faces[solid], corners[solid], normals[solid], areas[solid]

    middles, weights = centroids(corners), areas / areas.sum(dtype=float)
    centre = (weights @ middles).astype(np.float32)
    corners -= centre
    middles -= centre
    radius = float(np.sqrt(weights @ (np.einsum("tki,tki->t", corners, corners) / 12 + dot(middles, middles) * 0.75)))
    corners /= radius

    hinges, borders = _edges(faces)
    opposed, normals = faces.take(hinges[:, 0]) == faces.take(hinges[:, 1]), unit(normals)
    components, signs = _wound_alike(hinges, opposed, normals)
    hinges = hinges[(signs[hinges[:, 0] // 3] != signs[hinges[:, 1] // 3]) == opposed]
    normals *= signs[:, None]
    normals *= _outward(middles, normals, areas, components)[components, None]
    return CleanMesh(
        corners,
        normals,
        areas / radius**2,
        components,
        hinges,
        borders,
        low + extent * centre.astype(float),
        extent * radius,
    )


def centroids(corners: Floats) -> Floats:
    return (corners[:, 0] + corners[:, 1] + corners[:, 2]) / 3


def _checked(vertices: ArrayLike, triangles: ArrayLike) -> tuple[Floats, Ints]:
    """The vertices that triangles use, and the triangles renumbered to suit."""
    malformed = "The mesh must be vertices of shape (n, 3) and triangles of shape (m, 3) that index them."
    try:
        points, faces = np.asarray(vertices, float), np.asarray(triangles)
    except (TypeError, ValueError) as error:
        raise LikewiseError(malformed) from error
    if not points.size or not faces.size:
        raise LikewiseError(NO_SURFACE)
    if points.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.dtype.kind not in "iu":
        raise LikewiseError(malformed)
    if faces.min() < 0 or faces.max() >= len(points):
        raise LikewiseError(malformed)
    used, faces = compact(faces, len(points))
    points = points.take(used, axis=0)
    if not np.isfinite(points).all():
        raise LikewiseError("The mesh has vertices at infinite or undefined positions. Delete or move them.")
    return points, faces


def _welded(points: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Merge coincident points of the unit cube, then drop collapsed and repeated triangles."""
    for shift in (0.21, 0.71):  # the second grid joins what a wall of the first has parted
        merged = weld(points / WELD + shift)
        kept = np.empty(merged.max() + 1, np.int64)
        kept[merged] = np.arange(len(merged))
        points, faces = points.take(kept, axis=0), merged.take(faces)
    a, b, c = faces.T
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    # Past two million vertices the key wraps round and acts as a hash.
    single = np.sort(
        np.unique((low * len(points) + high) * len(points) + (a + b + c - low - high), return_index=True)[1]
    )
    return points, faces.take(single[((a != b) & (b != c) & (c != a))[single]], axis=0)


def _edges(faces: Ints) -> tuple[Ints, Ints]:
    """Hinges (h, 2) and borders (b,). Where three or more triangles meet, the edge is neither."""
    start, end = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(start, end) << 32 | np.maximum(start, end)
    order = np.argsort(keys, kind="stable").astype(np.int32)
    firsts = np.flatnonzero(np.diff(keys.take(order), prepend=-1))
    counts = np.diff(firsts, append=len(keys))
    paired = firsts[counts == 2]
    return np.stack([order[paired], order[paired + 1]], axis=1), order[firsts[counts == 1]]


def _wound_alike(hinges: Ints, opposed: Bools, normals: Floats) -> tuple[Ints, Floats]:
    """Each triangle's component, and the sign that makes its normal agree with the rest of that component.

    `opposed` marks the hinges whose two triangles are wound opposite ways.
    """
    left, right = hinges.T // 3
    front, back = _sides(len(normals), left, right, opposed)
    if (front == back).any():
        # A stray face has made a component one-sided. Trust its flattest hinges: such faults are sharp folds.
        sharpness = 2 - dot(normals[left], normals[right]) * np.where(opposed, -1, 1)
        order = np.argsort(sharpness, kind="stable")
        ranks = coo_array((np.arange(len(order)) + 1.0, (left[order], right[order])), shape=(len(normals),) * 2)
        tree = order[minimum_spanning_tree(ranks).data.astype(int) - 1]
        front, back = _sides(len(normals), left[tree], right[tree], opposed[tree])
    lowest = np.minimum(front, back).astype(np.intp)
    _, components = compact(lowest, int(lowest.max()) + 1)
    return components, np.where(front < back, 1, -1).astype(np.float32)


def _sides(count: int, left: Ints, right: Ints, opposed: Bools) -> tuple[Ints, Ints]:
    """Label the front and the back of each triangle by the connected side of the surface that it lies on."""
    blocks = connected(count, left[~opposed], right[~opposed])
    # Across an opposed hinge, the front of one block of triangles continues as the back of the other.
    count, left, right = int(blocks.max()) + 1, blocks[left[opposed]], blocks[right[opposed]]
    front, back = connected(2 * count, np.r_[left, left + count], np.r_[right + count, right]).reshape(2, -1)
    return front[blocks], back[blocks]


def _outward(middles: Floats, normals: Floats, areas: Floats, components: Ints) -> Floats:
    """The sign that gives each component a positive volume. A flat one faces away from the mesh's centre, or up."""
    count = int(components.max()) + 1
    centres = means(components, middles, areas, count)
    facing = means(components, normals, areas, count)
    viewpoints = centres * 0.999 - [0, 0, 1e-5]
    volumes = means(components, dot(middles, normals)[:, None], areas, count)[:, 0] - dot(viewpoints, facing)
    return np.where(volumes < 0, -1, 1).astype(np.float32)
