"""The height of the ground at any point."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from .solids import Mesh

LEVEL = 0.002  # m; ground that varies less than this is level
ENTRIES_A_TRIANGLE = 8  # the grid grows coarser until it is this small
PAIRS_AT_ONCE = 500_000  # point and triangle tests in one batch, which bounds the memory


@dataclass(frozen=True, eq=False)
class Surface:
    """Level ground."""

    level: float = 0.0

    @property
    def is_level(self) -> bool:
        return True

    def heights(self, points: Floats) -> Floats:
        """(n,) world heights under (n, 2) points."""
        return np.full(len(points), self.level)

    def normals(self, points: Floats) -> Floats:
        """(n, 3) upward unit normals under (n, 2) points."""
        return np.tile([0.0, 0.0, 1.0], (len(points), 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Relief(Surface):
    """Uneven ground: the highest triangle under a point or, beside the mesh, the nearest. `level` is its mean."""

    mesh: Mesh

    @property
    def is_level(self) -> bool:
        return False

    def heights(self, points: Floats) -> Floats:
        return self._under(points)[1]

    def normals(self, points: Floats) -> Floats:
        a, b, c = self.mesh.vertices[self.mesh.triangles[self._under(points)[0]]].transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        return normals * (np.sign(normals[:, 2]) / np.linalg.norm(normals, axis=1))[:, None]

    @cached_property
    def grid(self) -> "TriangleGrid":
        return TriangleGrid(self.mesh)

    @cached_property
    def _centres(self) -> Any:
        from scipy.spatial import cKDTree

        return cKDTree(self.mesh.vertices[self.mesh.triangles, :2].mean(1), balanced_tree=False)

    def _under(self, points: Floats) -> tuple[Ints, Floats]:
        triangles, heights = self.grid.highest(points)
        if (missed := triangles < 0).any():
            triangles[missed] = self._centres.query(points[missed])[1]
            corners = self.mesh.vertices[self.mesh.triangles[triangles[missed]]]
            weights = barycentric(corners, points[missed]).clip(0)
            heights[missed] = (weights * corners[..., 2]).sum(1) / weights.sum(1)
        return triangles, heights


def surface_of(mesh: Mesh) -> Surface:
    """The surface of triangles of which none is vertical."""
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.triangles] = True
    heights = mesh.vertices[used, 2]
    return Surface(float(heights.max())) if np.ptp(heights) < LEVEL else Relief(float(heights.mean()), mesh=mesh)


def barycentric(corners: Floats, points: Floats) -> Floats:
    """(n, 3) weights of (n, 2) points in (n, 3, 2 or 3) triangles, seen from above."""
    x, y = corners[..., 0] - points[:, :1], corners[..., 1] - points[:, 1:]
    areas = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
    return areas / areas.sum(1, keepdims=True)


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each element's run, and its place in that run."""
    runs = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    return runs, np.arange(len(runs), dtype=np.int32) - (np.cumsum(counts) - counts).astype(np.int32)[runs]


class TriangleGrid:
    """Finds the triangles over many points at once, through a uniform grid of their bounding boxes."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._origin = mesh.vertices[:, :2].min(0)
        flat = (mesh.vertices[:, :2] - self._origin).astype(np.float32)
        a, b, c = (flat[corner] for corner in mesh.triangles.T)
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        del a, b, c
        extent = flat.max(0)
        self._cell = float(max(3 * np.sqrt(extent.prod() / len(low)), extent.max() / len(low)))
        while True:
            first = (low / self._cell - 1e-3).clip(0).astype(np.int32)
            spans = (high / self._cell + 1e-3).astype(np.int32) - first + 1
            counts = spans[:, 0].astype(np.int64) * spans[:, 1]
            if counts.sum() <= ENTRIES_A_TRIANGLE * len(low):
                break
            self._cell *= 2
        self._shape = (extent / self._cell).astype(int) + 2
        owners, places = expand(counts)
        columns, rows = np.divmod(places, spans[owners, 1])
        cells = (first[owners, 0] + columns) * int(self._shape[1]) + first[owners, 1] + rows
        self._triangles = owners[np.argsort(cells, kind="stable")]
        self._counts = np.bincount(cells, minlength=self._shape.prod())
        self._starts = np.cumsum(self._counts) - self._counts

    def highest(self, points: Floats) -> tuple[Ints, Floats]:
        """The highest triangle over each of (n, 2) points and its height there; -1 and -inf where there is none."""
        column, row = ((points - self._origin) / self._cell).clip(0, self._shape - 1).astype(int).T
        cells = column * self._shape[1] + row
        found, heights = np.full(len(points), -1), np.full(len(points), -np.inf)
        batches = 1 + int(self._counts[cells].sum()) // PAIRS_AT_ONCE
        for batch in np.array_split(np.arange(len(points)), batches):
            asking, places = expand(self._counts[cells[batch]])
            asking = batch[asking]
            triangles = self._triangles[self._starts[cells[asking]] + places]
            corners = self._mesh.vertices[self._mesh.triangles[triangles]]
            weights = barycentric(corners, points[asking])
            hits = np.flatnonzero(weights.min(1) > -1e-6)
            z = (weights[hits] * corners[hits, :, 2]).sum(1)
            np.maximum.at(heights, asking[hits], z)
            top = hits[z == heights[asking[hits]]]
            found[asking[top]] = triangles[top]
        return found, heights
