"""Meshes with their materials."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import members_of
from ..geometry.mesh import Mesh, MeshInstance, merged, normals_of
from ..geometry.vectors import unit
from .formulas import Formula
from .operations import combined
from .shading import NO_COLOUR, SHADING_LENGTH, plain

# Attributes that every mesh has. The second runs from 0 to 1 across the mesh's box.
POSITION, GENERATED = "position", "generated"


@dataclass(frozen=True, eq=False)
class ShadedMesh:
    """Linked duplicates with the same materials share one instance."""

    mesh: Mesh
    corners: Ints  # (m, 3) for each triangle, its rows of `normals` and `attributes`
    normals: Floats  # (c, 3) as smooth as the mesh is shaded
    attributes: Mapping[str, Floats]  # (c, 1 to 4) those that the materials name
    slots: Ints  # (m,) each triangle's material
    materials: Sequence[Formula]  # which give shading

    @cached_property
    def key(self) -> str:
        hashed = hashlib.sha256("".join(material.key for material in self.materials).encode())
        named = [self.attributes[name] for name in sorted(self.attributes)]
        for array in (self.mesh.vertices, self.mesh.triangles, self.slots, self.normals, *named):
            hashed.update(np.ascontiguousarray(array).data)
        return hashed.hexdigest()

    def shading_at(self, triangles: Ints, weights: Floats) -> Floats:
        """(n, SHADING_LENGTH) at points given by their triangles (n,) and barycentric weights (n, 3)."""
        result = np.empty((len(triangles), SHADING_LENGTH), np.float32)
        for material, rows in zip(self.materials, members_of(self.slots[triangles]), strict=False):
            if len(rows):
                named = {name: self._attribute(name, triangles[rows], weights[rows]) for name in material.attributes}
                result[rows] = material.at({name: value for name, value in named.items() if value is not None})
        return result

    def _attribute(self, name: str, triangles: Ints, weights: Floats) -> Floats | None:
        if name in (POSITION, GENERATED):
            values = interpolated(self.mesh.vertices, self.mesh.triangles[triangles], weights)
            if name == GENERATED:
                values = (values - self.mesh.box[0]) / np.maximum(np.ptp(self.mesh.box, axis=0), 1e-9)
        elif name in self.attributes:
            values = interpolated(self.attributes[name], self.corners[triangles], weights)
        else:
            return None
        values = np.repeat(values, 3, axis=1) if values.shape[1] == 1 else values
        return combined(values, np.array([[0, 0, 0, 1]], "f4")[:, values.shape[1] :])


class ShadedInstance(NamedTuple):
    shaded: ShadedMesh
    matrix: Floats  # (4, 4) to the frame of its item


class ShadedItem:
    """An item's meshes with their materials. Triangles are numbered through all of them."""

    def __init__(self, instances: Sequence[ShadedInstance]) -> None:
        self._instances = instances

    @classmethod
    def bare(cls, mesh: Mesh) -> "ShadedItem":
        """Of a mesh with flat faces and no material."""
        faces = np.arange(len(mesh.triangles))
        normals = unit(normals_of(mesh.vertices[mesh.triangles])).astype(np.float32)
        shaded = ShadedMesh(mesh, np.tile(faces[:, None], 3), normals, {}, np.zeros_like(faces), [plain(NO_COLOUR)])
        return cls([ShadedInstance(shaded, np.eye(4))])

    @cached_property
    def key(self) -> str:
        """The same for items that look the same. No image is read for it."""
        hashed = hashlib.sha256()
        for shaded, matrix in self._instances:
            hashed.update(shaded.key.encode() + matrix.tobytes())
        return hashed.hexdigest()[:32]

    def mesh(self) -> Mesh:
        return merged(MeshInstance(shaded.mesh, matrix) for shaded, matrix in self._instances)

    def at(self, triangles: Ints, weights: Floats) -> tuple[Floats, Floats]:
        """The shading and the unit normals (n, 3) at points given as for `ShadedMesh.shading_at`."""
        numbers = {shaded: number for number, shaded in enumerate({each.shaded: 0 for each in self._instances})}
        starts = np.cumsum([0, *(len(each.shaded.corners) for each in self._instances)])
        owners = np.searchsorted(starts, triangles, "right") - 1
        meshes = np.array([numbers[each.shaded] for each in self._instances])[owners]
        shading, normals = np.empty((len(owners), SHADING_LENGTH), np.float32), np.empty((len(owners), 3), np.float32)
        for shaded, rows in zip(numbers, members_of(meshes), strict=False):
            own = triangles[rows] - starts[owners[rows]]
            shading[rows] = shaded.shading_at(own, weights[rows])
            normals[rows] = interpolated(shaded.normals, shaded.corners[own], weights[rows])
        inverses = np.linalg.pinv([each.matrix[:3, :3] for each in self._instances]).astype(np.float32)
        return shading, unit(np.einsum("ni,nij->nj", normals, inverses[owners]))


def interpolated(values: Floats, rows: Ints, weights: Floats) -> Floats:
    """(n, d) between three rows (n, 3) of `values`."""
    return np.einsum("nk,nkd->nd", weights, values.take(rows, axis=0))
