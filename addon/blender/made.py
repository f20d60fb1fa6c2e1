"""Data that exists only for Likewise's objects, and goes with them."""

import hashlib
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .arrays import ATTRIBUTE_TYPES, read

MADE = "likewise_made"


def own_attributes(mesh: bpy.types.Mesh) -> list[bpy.types.Attribute]:
    """Those that an artist can edit, the positions among them."""
    named = [each for each in mesh.attributes if not each.name.startswith(".") and each.name != "custom_normal"]
    return [each for each in named if each.data_type in ATTRIBUTE_TYPES]


def mesh_digest(mesh: bpy.types.Mesh) -> str:
    """Equal for meshes with the same faces and attributes."""
    values = {each.name: read(each.data, *ATTRIBUTE_TYPES[each.data_type]) for each in own_attributes(mesh)}
    return content_digest(read(mesh.loops, "vertex_index", dtype=np.int32), values)


def content_digest(corners: NDArray[Any], values: Mapping[str, NDArray[Any]]) -> str:
    """The `mesh_digest` of a mesh whose corners are at these vertices, and whose attributes have these values."""
    digest = hashlib.blake2b(corners.astype(np.int32).tobytes(), digest_size=8)
    for name in sorted(values):
        digest.update(name.encode() + values[name].tobytes())
    return digest.hexdigest()
