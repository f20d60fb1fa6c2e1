"""A sample of an object's faces, so that a dense mesh costs no more to survey than a plain one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry.indexing import Table
from ...geometry.mesh import MeshInstance, normals_of
from ...geometry.transforms import transformed

MOST_INSTANCES = 50  # are sampled of one object
LEVEL_RISE = 0.95  # a level face's normal rises more
UPRIGHT_RISE = 0.05  # an upright face's normal rises less


@dataclass(frozen=True, eq=False)
class SampledFaces(Table):
    corners: Floats  # (m, 3, 3) in the world
    areas: Floats  # (m,) of all the triangles that each stands for
    rises: Floats  # (m,) of the normals, from 0 for an upright face to 1 for a level one

    @property
    def tops(self) -> Floats:
        """(m,) the height of each one's highest corner."""
        return np.maximum.reduce(self.corners[:, :, 2].T)

    @property
    def level(self) -> "SampledFaces":
        return self[self.rises > LEVEL_RISE]

    @property
    def upright(self) -> "SampledFaces":
        return self[self.rises < UPRIGHT_RISE]


def sample_faces(instances: Sequence[MeshInstance], most: int) -> SampledFaces:
    """About `most` triangles at most, evenly through the meshes, without those that have no area."""
    some = instances[:: 1 + len(instances) // MOST_INSTANCES]
    step = 1 + sum(len(mesh.triangles) for mesh, _ in some) // most
    points = [transformed(matrix, mesh.vertices[mesh.triangles[::step].ravel()]) for mesh, matrix in some]
    corners = np.concatenate([np.empty((0, 3)), *points]).reshape(-1, 3, 3)
    normals = normals_of(corners)
    lengths = np.linalg.norm(normals, axis=1)
    is_real = lengths > 0
    stands_for = step * len(instances) / max(len(some), 1)
    return SampledFaces(
        corners[is_real], stands_for * lengths[is_real] / 2, np.abs(normals[is_real, 2]) / lengths[is_real]
    )
