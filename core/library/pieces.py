"""Several parts as one shape in a frame of its own, so that every copy of a piece has the same mesh."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import LikewiseError
from ..geometry.mesh import Mesh, MeshInstance, compact, merged
from ..geometry.transforms import pose

DIGITS = 4  # kept of each part's placement, so that rounding errors do not tell copies apart
MOST_TRIANGLES = 12_000_000  # about 2 GB while it is described
LEVEL = 0.5  # an axis shorter than this in plan points up or down, and shows no facing


def facing(matrix: Floats) -> float:
    """The turn about Z of a piece whose front is its local -Y. Importers stand meshes up by turning them about X."""
    x, y = (matrix[:2, axis] / max(float(np.linalg.norm(matrix[:3, axis])), 1e-30) for axis in (0, 1))
    return float(np.arctan2(-y[0], y[1]) if np.hypot(*y) > LEVEL else np.arctan2(x[1], x[0]))


@dataclass(frozen=True)
class Piece:
    name: str
    parts: tuple[MeshInstance, ...]  # in the frame
    frame: Floats  # (4, 4) to the world: upright, unmirrored, with one scale

    @classmethod
    def of(cls, name: str, parts: Sequence[MeshInstance], root: Floats) -> "Piece":
        """`parts` in the world, and the world matrix of the piece's root."""
        if sum(len(part.mesh.triangles) for part in parts) > MOST_TRIANGLES:
            raise LikewiseError(f"'{name}' has more than {MOST_TRIANGLES:,} triangles. Use a lighter version of it.")
        if not (np.isfinite(root).all() and (scale := float(np.linalg.norm(root[:3, :3], axis=0).max())) > 0):
            raise LikewiseError(f"'{name}' has a transform that is zero or not a number. Clear its transform.")
        frame = pose(root[:3, 3], facing(root), scale)
        inverse = np.linalg.inv(frame)
        return cls(name, tuple(_rounded(mesh, inverse @ at) for mesh, at in parts if len(mesh.triangles)), frame)

    @property
    def scale(self) -> float:
        return float(self.frame[2, 2])

    @property
    def key(self) -> Hashable:
        """Equal for linked duplicates, and far cheaper than their mesh."""
        return tuple((part.mesh, part.matrix.tobytes()) for part in self.parts)

    def mesh(self) -> Mesh:
        """The surface alone, without stray vertices."""
        whole = merged(self.parts)
        if not len(whole.triangles):
            raise LikewiseError(f"'{self.name}' has no faces. Choose an object with a surface.")
        used, triangles = compact(whole.triangles, len(whole.vertices))
        vertices = whole.vertices[used]
        if not (np.isfinite(vertices).all() and np.ptp(vertices, axis=0).any()):
            raise LikewiseError(f"'{self.name}' has no size, or vertices that are not numbers. Mend its mesh.")
        return Mesh(vertices, triangles)


def _rounded(mesh: Mesh, matrix: Floats) -> MeshInstance:
    stretch = np.abs(matrix[:3, :3]).max()
    rounded = np.eye(4)
    for columns, magnitude in ((slice(3), stretch), (3, stretch * np.ptp(mesh.box, axis=0).max())):
        digits = DIGITS - int(np.floor(np.log10(2 * magnitude))) if 0 < magnitude < np.inf else DIGITS
        rounded[:3, columns] = matrix[:3, columns].round(digits) + 0.0  # adding zero makes -0 into 0
    return MeshInstance(mesh, rounded)
