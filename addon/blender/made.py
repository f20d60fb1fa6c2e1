"""Data that exists only for Likewise's objects, and goes with them."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .arrays import ATTRIBUTE_TYPES, read, read_weights

MADE = "likewise_made"


def own_attributes(mesh: bpy.types.Mesh) -> list[bpy.types.Attribute]:
    """Those that an artist can edit, the positions among them."""
    named = [each for each in mesh.attributes if not each.name.startswith(".") and each.name != "custom_normal"]
    return [each for each in named if each.data_type in ATTRIBUTE_TYPES]


def vertex_weights(obj: bpy.types.Object) -> dict[str, NDArray[np.float32]]:
    """For each vertex group of a mesh object, the (n,) weights of all vertices."""
    if not obj.vertex_groups:
        return {}
    vertices, groups, weights = read_weights(obj.data)
    table = np.zeros((max(len(obj.vertex_groups), groups.max(initial=0) + 1), len(obj.data.vertices)), np.float32)
    table[groups, vertices] = weights
    return {group.name: table[group.index] for group in obj.vertex_groups}


def mesh_content(obj: bpy.types.Object) -> Hashable:
    """Equal for objects whose meshes have the same faces, attributes, weights and materials."""
    mesh = obj.data
    values = {each.name: read(each.data, *ATTRIBUTE_TYPES[each.data_type]) for each in own_attributes(mesh)}
    return content_of(read(mesh.loops, "vertex_index", dtype=np.int32), values | vertex_weights(obj), mesh.materials)


def content_of(corners: NDArray[Any], values: Mapping[str, NDArray[Any]], materials: Iterable[Any]) -> Hashable:
    """The `mesh_content` of a mesh with corners at these vertices, and these values of attributes and groups."""
    digest = hashlib.blake2b(corners.astype(np.int32).tobytes(), digest_size=8)
    for name in sorted(values):
        digest.update(name.encode() + values[name].tobytes())
    return digest.hexdigest(), *materials


def made_meshes() -> dict[Hashable, bpy.types.Mesh]:
    """Those that copies use, by their content as it is now, so that a run can use them again."""
    users = {obj.data: obj for obj in bpy.data.objects if obj.type == "MESH" and MADE in obj.data and not obj.library}
    return {mesh_content(obj): mesh for mesh, obj in users.items()}
