"""Reads objects as the one mesh that Style compares and places."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...core.scene.items.item_mesh import ItemMesh
from .geometry import Geometry


def read_item_mesh(
    geometry: Geometry, name: str, objects: Sequence[bpy.types.Object], *, rooted: bool = True
) -> ItemMesh:
    """In the frame of the first object, or of the world if they are not `rooted`."""
    meshes = [instance for obj in objects if is_rendered(obj) for instance in geometry.meshes(obj)]
    meshes = meshes or [instance for obj in objects for instance in geometry.meshes(obj)]
    return ItemMesh.of(name, meshes, geometry.matrix(objects[0]) if rooted else geometry.scaled(np.eye(4)))


def is_rendered(obj: bpy.types.Object) -> bool:
    """Stand-ins, cutters and collision shells say nothing about style."""
    return not (obj.hide_render or obj.hide_viewport or obj.display_type == "WIRE")
