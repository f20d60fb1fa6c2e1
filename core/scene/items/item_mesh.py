"""An item's meshes as one, in a frame of its own, so that every copy of it has the same mesh."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats
from ...errors import LikewiseError
from ...geometry.locator import barycentric
from ...geometry.mesh import Mesh, MeshInstance, compact, merged, normals_of
from ...geometry.transforms import pose

DIGITS = 4  # kept of each mesh's placement, so that rounding errors do not tell copies apart
MOST_TRIANGLES = 12_000_000  # about 2 GB while it is described
SHORTEST_AXIS = 0.5  # an axis shorter than this in plan points up or down, and shows no facing
STEEPEST_SHELF = np.cos(np.radians(35))  # items stand on faces no steeper than this


def facing(matrix: Floats) -> float:
    """The turn about Z of an item whose front is its local -Y. Importers stand meshes up by turning them about X."""
    x, y = (matrix[:2, axis] / max(float(np.linalg.norm(matrix[:3, axis])), 1e-30) for axis in (0, 1))
    return float(np.arctan2(-y[0], y[1]) if np.hypot(*y) > SHORTEST_AXIS else np.arctan2(x[1], x[0]))


@dataclass(frozen=True)
class ItemMesh:
    name: str
    meshes: tuple[MeshInstance, ...]  # in the frame
    frame: Floats  # (4, 4) to the world: upright, unmirrored, with one scale

    @classmethod
    def of(cls, name: str, meshes: Sequence[MeshInstance], root: Floats) -> "ItemMesh":
        """`meshes` in the world, and the world matrix of the item's root."""
        if sum(len(instance.mesh.triangles) for instance in meshes) > MOST_TRIANGLES:
            raise LikewiseError(f"'{name}' has more than {MOST_TRIANGLES:,} triangles. Use a lighter version of it.")
        if not (np.isfinite(root).all() and (scale := float(np.linalg.norm(root[:3, :3], axis=0).max())) > 0):
            raise LikewiseError(f"'{name}' has a transform that is zero or not a number. Clear its transform.")
        frame = pose(root[:3, 3], facing(root), scale)
        inverse = np.linalg.inv(frame)
        placed = [MeshInstance(mesh, rounded_matrix(mesh, inverse @ at)) for mesh, at in meshes if len(mesh.triangles)]
        return cls(name, tuple(placed), frame)

    @property
    def scale(self) -> float:
        return float(self.frame[2, 2])

    @property
    def key(self) -> Hashable:
        """Equal for linked duplicates, and far cheaper than their mesh."""
        return tuple((instance.mesh, instance.matrix.tobytes()) for instance in self.meshes)

    def mesh(self) -> Mesh:
        """The surface alone, without stray vertices."""
        whole = merged(self.meshes)
        if not len(whole.triangles):
            raise LikewiseError(f"'{self.name}' has no faces. Choose an object with a surface.")
        used, triangles = compact(whole.triangles, len(whole.vertices))
        vertices = whole.vertices[used]
        if not (np.isfinite(vertices).all() and np.ptp(vertices, axis=0).any()):
            raise LikewiseError(f"'{self.name}' has no size, or vertices that are not numbers. Mend its mesh.")
        return Mesh(vertices, triangles)


def rounded_matrix(mesh: Mesh, matrix: Floats) -> Floats:
    stretch = np.abs(matrix[:3, :3]).max()
    rounded = np.eye(4)
    for columns, magnitude in ((slice(3), stretch), (3, stretch * np.ptp(mesh.box, axis=0).max())):
        digits = DIGITS - int(np.floor(np.log10(2 * magnitude))) if 0 < magnitude < np.inf else DIGITS
        rounded[:3, columns] = matrix[:3, columns].round(digits) + 0.0  # adding zero makes -0 into 0
    return rounded


@dataclass(frozen=True, eq=False)
class StandingMesh:
    """An item's mesh in metres, facing -Y, with the middle of its base at the origin."""

    mesh: Mesh
    base: Floats  # (3,) where that middle is in the frame of its `ItemMesh`

    @classmethod
    def of(cls, item: ItemMesh) -> "StandingMesh":
        mesh = item.mesh()
        base = np.array([*mesh.box.mean(0)[:2], mesh.box[0, 2]])
        return cls(Mesh((mesh.vertices - base) * item.scale, mesh.triangles), base)

    def pose_of(self, item: ItemMesh) -> Floats:
        """The (4, 4) matrix that turns and moves this mesh to where a like item stands."""
        return item.frame @ pose(self.base, scale=1 / item.scale)

    def scaled(self, factor: float) -> "StandingMesh":
        return StandingMesh(Mesh(self.mesh.vertices * factor, self.mesh.triangles), self.base)

    @cached_property
    def size(self) -> Floats:
        return np.ptp(self.mesh.box, axis=0)

    def heights(self, spot: Floats) -> tuple[Floats, Bools]:
        """Where a plumb line through a (2,) spot meets the faces, lowest first, and whether they are level there."""
        corners, normals, low, high = self._faces
        near = ((low <= spot) & (spot <= high)).all(1)
        corners, normals = corners[near], normals[near]
        weights = barycentric(corners, spot[None])
        inside = (weights > -1e-9).all(1)
        heights = (weights * corners[:, :, 2]).sum(1)[inside]
        level = (np.abs(normals[:, 2]) > STEEPEST_SHELF * np.linalg.norm(normals, axis=1))[inside]
        order = np.argsort(heights)
        return heights[order], level[order]

    @cached_property
    def _faces(self) -> tuple[Floats, Floats, Floats, Floats]:
        corners = self.mesh.vertices[self.mesh.triangles]
        normals = normals_of(corners)
        seen = np.abs(normals[:, 2]) > 1e-14
        return corners[seen], normals[seen], corners[seen, :, :2].min(1), corners[seen, :, :2].max(1)
