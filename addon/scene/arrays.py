"""Moves whole arrays in and out of Blender."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.arrays import Floats
from ...core.geometry.mesh import Mesh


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


def read_positions(mesh: bpy.types.Mesh) -> Floats:
    """(n, 3) vertices in the mesh's own coordinates."""
    if not mesh.vertices:
        return np.empty((0, 3))
    return read(mesh.attributes["position"].data, "vector", 3).astype(float)


def read_mesh(mesh: bpy.types.Mesh) -> Mesh:
    return Mesh(read_positions(mesh), read(mesh.loop_triangles, "vertices", 3, np.uint32).astype(np.int32))
