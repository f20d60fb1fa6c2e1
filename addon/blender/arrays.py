"""Moves whole arrays in and out of Blender."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.arrays import Floats, Ints
from ...core.geometry.mesh import Mesh

# For each type of attribute: the property of its elements, their width, and their NumPy type.
ATTRIBUTE_TYPES: dict[str, tuple[str, int, Any]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, bool),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "INT32_2D": ("value", 2, np.int32),
    "QUATERNION": ("value", 4, np.float32),
}


def read(collection: Any, name: str, width: int = 1, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """One property of every element: (n,) or (n, width). `dtype` must be Blender's own for the quick path."""
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values if width == 1 else values.reshape(-1, width)


def write(collection: Any, name: str, values: NDArray[Any], dtype: DTypeLike = np.float32) -> None:
    collection.foreach_set(name, np.ascontiguousarray(values, dtype).ravel())


def read_matrices(objects: Any, name: str = "matrix_world") -> Floats:
    """(n, 4, 4). Blender stores matrices by column."""
    return read(objects, name, 16).reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)


def read_bounds(objects: Any, matrices: Floats) -> tuple[Floats, Floats]:
    """The (n, 3) low and high corners of objects' bounding boxes under their (n, 4, 4) matrices."""
    boxes = read(objects, "bound_box", 24).reshape(-1, 8, 3)
    corners = matrices[:, :3, :3] @ boxes.transpose(0, 2, 1) + matrices[:, :3, 3:]
    return corners.min(2), corners.max(2)


def read_positions(mesh: bpy.types.Mesh) -> Floats:
    """(n, 3) vertices in the mesh's own coordinates."""
    if not mesh.vertices:
        return np.empty((0, 3))
    return read(mesh.attributes["position"].data, "vector", 3).astype(float)


def read_mesh(mesh: bpy.types.Mesh) -> Mesh:
    return Mesh(read_positions(mesh), read(mesh.loop_triangles, "vertices", 3, np.uint32).astype(np.int32))


def read_weights(mesh: bpy.types.Mesh, wanted: Ints | None = None) -> tuple[Ints, Ints, Floats]:
    """The vertex, group and weight of every membership."""
    vertices: Iterable[Any] = mesh.vertices if wanted is None else map(mesh.vertices.__getitem__, wanted.tolist())
    members = ((vertex.index, member.group, member.weight) for vertex in vertices for member in vertex.groups[:])
    rows = np.fromiter(members, [("vertex", np.int32), ("group", np.int32), ("weight", np.float32)])
    return rows["vertex"], rows["group"], rows["weight"]
