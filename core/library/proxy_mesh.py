"""A light copy of a mesh, kept in the index so that an asset can be drawn without opening its file."""

import struct
import zlib
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from ..geometry.mesh import compact, weld

MOST_TRIANGLES = 8000  # about one for each pixel that a thumbnail covers
STEPS = 2**16 - 1  # coordinates are stored in 16 bits
FIRST_GRID = 160
HEADER = struct.Struct("<I4d")  # vertex count, lowest corner, step


class ProxyMesh(NamedTuple):
    vertices: Floats  # (n, 3) in the mesh's own coordinates
    triangles: Ints  # (m, 3)

    def to_bytes(self) -> bytes:
        low, step = self.vertices.min(0), np.ptp(self.vertices, axis=0).max() / STEPS
        numbers = np.concatenate([np.rint((self.vertices - low) / step).T.ravel(), self.triangles.ravel()])
        return zlib.compress(HEADER.pack(len(self.vertices), *low, step) + numbers.astype("<u2").tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "ProxyMesh":
        try:
            data = zlib.decompress(data)
        except zlib.error as error:
            raise LikewiseError("A stored mesh is damaged. Rebuild the library's index.") from error
        count, *low, step = HEADER.unpack_from(data)
        numbers = np.frombuffer(data, "<u2", offset=HEADER.size)
        return cls(numbers[: 3 * count].reshape(3, -1).T * step + low, numbers[3 * count :].reshape(-1, 3).astype(int))


def proxy_mesh(vertices: Floats, triangles: Ints) -> ProxyMesh:
    """Weld a mesh, on ever coarser grids until it is light enough."""
    grid = STEPS if len(triangles) <= MOST_TRIANGLES else FIRST_GRID
    light = _coarsened(vertices, triangles, grid)
    while len(light.triangles) > MOST_TRIANGLES:
        grid = int(min(grid, FIRST_GRID) * 0.95 * (MOST_TRIANGLES / len(light.triangles)) ** 0.4)
        light = _coarsened(*light, grid)
    # Specks far apart, such as scattered leaves, collapse altogether. A sample of them is the better likeness.
    return light if len(light.triangles) else _used(vertices, triangles[:: len(triangles) // MOST_TRIANGLES + 1])


def _coarsened(vertices: Floats, triangles: Ints, grid: int) -> ProxyMesh:
    """Merge the vertices of each grid cell at their mean, and drop the triangles that collapse or repeat."""
    merged = weld(np.rint((vertices - vertices.min(0)) * (grid / np.ptp(vertices, axis=0).max())))
    means = np.column_stack([np.bincount(merged, axis) for axis in vertices.T]) / np.bincount(merged)[:, None]
    faces = merged[triangles]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(1)]
    _, first = np.unique(np.sort(faces, axis=1), axis=0, return_index=True)
    return _used(means, faces[np.sort(first)])


def _used(vertices: Floats, triangles: Ints) -> ProxyMesh:
    used, renumbered = compact(triangles, len(vertices))
    return ProxyMesh(vertices[used], renumbered)
