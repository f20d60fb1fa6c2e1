"""The height of the ground at any point."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from .locator import Locator, barycentric
from .mesh import Mesh, normals_of

LEVEL = 0.002  # m; ground that varies less than this is level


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
class UnevenSurface(Surface):
    """Uneven ground: the highest triangle under a point or, beside the mesh, the nearest. `level` is its mean."""

    mesh: Mesh

    @property
    def is_level(self) -> bool:
        return False

    def heights(self, points: Floats) -> Floats:
        return self._under(points)[1]

    def normals(self, points: Floats) -> Floats:
        normals = normals_of(self.mesh.vertices[self.mesh.triangles[self._under(points)[0]]])
        return normals * (np.sign(normals[:, 2]) / np.linalg.norm(normals, axis=1))[:, None]

    def highest(self, points: Floats) -> tuple[Ints, Floats]:
        """The highest triangle over each of (n, 2) points and its height there; -1 and -inf where there is none."""
        return self._locator.highest(points, self._heights)

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.mesh.vertices[:, :2], self.mesh.triangles)

    @cached_property
    def _heights(self) -> Floats:
        return np.ascontiguousarray(self.mesh.vertices[:, 2])

    @cached_property
    def _centres(self) -> Any:
        from scipy.spatial import cKDTree

        return cKDTree(self.mesh.vertices[self.mesh.triangles, :2].mean(1), balanced_tree=False)

    def _under(self, points: Floats) -> tuple[Ints, Floats]:
        triangles, heights = self.highest(points)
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
    return Surface(float(heights.max())) if np.ptp(heights) < LEVEL else UnevenSurface(float(heights.mean()), mesh=mesh)


def is_same_surface(a: Surface, b: Surface) -> bool:
    """Whether their heights agree at the vertices of both."""
    points = np.vstack(
        [np.zeros((0, 2)), *(each.mesh.vertices[:, :2] for each in (a, b) if isinstance(each, UnevenSurface))]
    )
    return bool(
        np.allclose(a.heights(points), b.heights(points), 0, LEVEL) if len(points) else abs(a.level - b.level) < LEVEL
    )
