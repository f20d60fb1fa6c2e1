"""All that the style distance needs to know about one mesh. It holds nothing learned."""

import io
import zipfile
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import LikewiseError

DESCRIPTION_VERSION = 0
SUMMARY_LENGTH = 32


@dataclass(frozen=True, eq=False)
class Description:
    summary: Floats  # (SUMMARY_LENGTH,) float32 features of the whole mesh
    points: Floats  # (n, 3) samples of the surface, in the mesh's own coordinates

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, summary=self.summary, points=self.points)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Description":
        try:
            with np.load(io.BytesIO(data)) as arrays:
                return cls(arrays["summary"], arrays["points"])
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise LikewiseError("A stored style description is damaged. Index the library again.") from error


def describe(vertices: ArrayLike, triangles: ArrayLike) -> Description:
    """Describe a mesh: vertices (n, 3) with Z up, in any unit, and triangles (m, 3)."""
    corners = np.asarray(vertices, float).reshape(-1, 3)[np.asarray(triangles, int).reshape(-1, 3)]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    if not 0 < areas.sum() < np.inf:
        raise LikewiseError("The mesh has no surface. Choose a mesh with faces.")
    rng = np.random.default_rng(0)
    faces = rng.choice(len(areas), 1024, p=areas / areas.sum())
    points = np.einsum("nk,nkd->nd", rng.dirichlet([1, 1, 1], len(faces)), corners[faces])
    slopes = np.histogram(np.abs(normals[faces, 2]) / areas[faces], SUMMARY_LENGTH, (0, 1.001))[0]
    return Description(np.sqrt(slopes / len(faces)).astype(np.float32), points.astype(np.float32))
