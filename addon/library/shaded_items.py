"""Reads objects with their materials, for an asset's colours and its picture."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import bpy
import numpy as np

from ...core.appearance.formulas import Formula
from ...core.appearance.shaded_mesh import ShadedInstance, ShadedItem, ShadedMesh
from ...core.arrays import Floats
from ...core.geometry.mesh import merged
from ...core.scene.items.item_mesh import ItemMesh, rounded_matrix
from ..blender.arrays import ATTRIBUTE_TYPES, read, read_mesh
from ..blender.geometry import MOST_INSTANCES, may_instance
from ..blender.item_meshes import is_rendered
from .materials import OBJECT_COLOUR, RENDER_COLOUR, RENDER_UV, material_formula
from .textures import Textures


class ShadedReader:
    """Reads the evaluated objects of one view layer. `metres` is as for the `Geometry` that gave the items' meshes."""

    def __init__(self, depsgraph: bpy.types.Depsgraph, textures: Textures, metres: float = 1.0) -> None:
        self._depsgraph, self._textures = depsgraph, textures
        self._scale = np.diag([metres, metres, metres, 1.0])
        self._formulas: dict[bpy.types.Material | None, Formula] = {}
        self._meshes: dict[Hashable, ShadedMesh] = {}

    def items(self, items: Sequence[tuple[ItemMesh, Sequence[bpy.types.Object]]]) -> list[ShadedItem]:
        """Of each item's mesh, given the objects from which that was read."""
        shown = self._shown({obj for _, objects in items for obj in objects})
        result = []
        for mesh, objects in items:
            real = [each for obj in objects if is_rendered(obj) for each in shown[obj]]
            into_frame = np.linalg.inv(mesh.frame) @ self._scale
            instances = [
                ShadedInstance(shaded, rounded_matrix(shaded.mesh, into_frame @ matrix))
                for shaded, matrix in real or [each for obj in objects for each in shown[obj]]
            ]
            result.append(ShadedItem(instances) if instances else ShadedItem.bare(merged(mesh.meshes)))
        return result

    def _shown(self, objects: set[bpy.types.Object]) -> dict[bpy.types.Object, list[ShadedInstance]]:
        """What each object shows, in Blender's world."""
        shown: dict[bpy.types.Object, list[ShadedInstance]] = defaultdict(list)
        for obj in objects:
            if obj.type == "MESH":
                evaluated = obj.evaluated_get(self._depsgraph)
                shown[obj] += self._instance(evaluated, evaluated.matrix_world)
        if instancers := set(filter(may_instance, objects)):
            for instance in self._depsgraph.object_instances:
                owner = instance.parent and instance.parent.original
                if owner in instancers and instance.object.type == "MESH" and len(shown[owner]) < MOST_INSTANCES:
                    shown[owner] += self._instance(instance.object, instance.matrix_world)
        return shown

    def _instance(self, obj: bpy.types.Object, matrix: Any) -> list[ShadedInstance]:
        materials = [self._formula(slot.material) for slot in obj.material_slots] or [self._formula(None)]
        key = obj.data.as_pointer(), obj.color[:], *materials
        if key not in self._meshes:
            try:
                self._meshes[key] = _shaded_mesh(obj.to_mesh() if obj.data.is_editmode else obj.data, materials, obj)
            finally:
                obj.to_mesh_clear()
        shaded = self._meshes[key]
        return [ShadedInstance(shaded, np.array(matrix, float))] if len(shaded.corners) else []

    def _formula(self, material: bpy.types.Material | None) -> Formula:
        material = material and material.original
        if material not in self._formulas:
            self._formulas[material] = material_formula(material, self._textures)
        return self._formulas[material]


def _shaded_mesh(mesh: bpy.types.Mesh, materials: list[Formula], obj: bpy.types.Object) -> ShadedMesh:
    faces = read(mesh.loop_triangle_polygons, "value", dtype=np.int32)
    indices = mesh.attributes.get("material_index")
    slots = read(indices.data, "value", dtype=np.int32)[faces] if indices else np.zeros_like(faces)
    names = set().union(*(material.attributes for material in materials))
    attributes = dict(_corner_attributes(mesh, names))
    if OBJECT_COLOUR in names:
        attributes[OBJECT_COLOUR] = np.tile(np.array(obj.color, "f4"), (len(mesh.loops), 1))
    corners, normals = read(mesh.loop_triangles, "loops", 3, np.uint32), read(mesh.corner_normals, "vector", 3)
    return ShadedMesh(read_mesh(mesh), corners, normals, attributes, slots.clip(0, len(materials) - 1), materials)


def _corner_attributes(mesh: bpy.types.Mesh, names: Iterable[str]) -> Iterable[tuple[str, Floats]]:
    """Those of the named attributes that the mesh has, with a row for each corner."""
    usual = {
        RENDER_UV: next((layer.name for layer in mesh.uv_layers if layer.active_render), ""),
        RENDER_COLOUR: mesh.attributes.default_color_name or next(iter(mesh.color_attributes.keys()), ""),
    }
    for name in names:
        found = mesh.attributes.get(usual.get(name, name))
        if found and found.data_type in ATTRIBUTE_TYPES and found.domain != "EDGE" and len(found.data):
            values = read(found.data, *ATTRIBUTE_TYPES[found.data_type]).reshape(len(found.data), -1)
            if found.domain == "POINT":
                values = values[read(mesh.loops, "vertex_index", dtype=np.uint32)]
            elif found.domain == "FACE":
                values = np.repeat(values, read(mesh.polygons, "loop_total", dtype=np.uint32), axis=0)
            yield name, values.astype(np.float32, copy=False)
