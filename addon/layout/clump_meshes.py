"""Gives each clump of a mesh a mesh of its own, which its copies share. The original is only read."""

from functools import cache
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.geometry.indexing import expand
from ...core.geometry.mesh import compact
from ...core.scene.objects import Clump
from ..blender.arrays import ATTRIBUTE_TYPES, read, write
from ..blender.made import content_of, own_attributes, vertex_weights
from ..blender.maps import Map
from ..blender.unseen import evaluated_apart
from ..maps.mesh_paint import MeshPaint
from ..scene.reader import SceneReader
from .models import Models


class ClumpCutter:
    """Reads an evaluated mesh once, so that each clump costs only its own size."""

    def __init__(self, name: str, evaluated: bpy.types.Object) -> None:
        mesh = evaluated.data
        self._name, self._point_count = name, len(mesh.vertices)
        self._materials = [slot.material and slot.material.original for slot in evaluated.material_slots]
        self._faces = read(mesh.loop_triangles, "polygon_index", dtype=np.int32)
        self._starts, self._sizes = (read(mesh.polygons, name, dtype=np.int32) for name in ("loop_start", "loop_total"))
        self._points, self._edges = (read(mesh.loops, name, dtype=np.int32) for name in ("vertex_index", "edge_index"))
        self._edge_ends = read(mesh.edges, "vertices", 2, np.int32)
        self._normals = read(mesh.corner_normals, "vector", 3) if mesh.has_custom_normals else None
        self._attributes: dict[str, tuple[str, str, NDArray[Any]]] = {
            a.name: (a.data_type, a.domain, read(a.data, *ATTRIBUTE_TYPES[a.data_type])) for a in own_attributes(mesh)
        }
        self._weights = vertex_weights(evaluated)
        self._uv = next((layer.name for layer in mesh.uv_layers if layer.active_render), None)
        self._colour = mesh.color_attributes.default_color_name

    def cut(self, clump: Clump, model: bpy.types.Object, models: Models) -> None:
        """Give a model the faces of a clump, around its origin: a like mesh that exists, or else a new one."""
        faces = np.unique(self._faces[clump.triangles])
        face, place = expand(self._sizes[faces])
        corners = self._starts[faces][face] + place
        points, corner_points = compact(self._points[corners], self._point_count)
        edges, corner_edges = compact(self._edges[corners], len(self._edge_ends))
        chosen = {"POINT": points, "EDGE": edges, "FACE": faces, "CORNER": corners}
        values = {name: array[chosen[domain]] for name, (_, domain, array) in self._attributes.items()}
        values["position"] = (values["position"] - clump.origin).astype(np.float32)
        weights = {name: array[points] for name, array in self._weights.items()}
        content = content_of(corner_points, values | weights, self._materials)
        if content in models.meshes:
            model.data = models.meshes[content]
            return
        mesh = models.meshes[content] = models.keep(bpy.data.meshes.new(self._name))
        for elements, domain in zip((mesh.vertices, mesh.edges, mesh.polygons, mesh.loops), chosen, strict=True):
            elements.add(len(chosen[domain]))
        write(mesh.edges, "vertices", np.searchsorted(points, self._edge_ends[edges]), np.int32)
        write(mesh.polygons, "loop_start", np.flatnonzero(place == 0), np.int32)
        write(mesh.loops, "vertex_index", corner_points, np.int32)
        write(mesh.loops, "edge_index", corner_edges, np.int32)
        self._dress(mesh, values)
        if self._normals is not None:
            mesh.normals_split_custom_set(self._normals[corners].tolist())
        model.data = mesh
        for name, array in weights.items():
            MeshPaint(model).write(Map(name, "GROUP", "POINT", "FLOAT"), array[:, None], np.arange(len(points)))

    def _dress(self, mesh: bpy.types.Mesh, values: dict[str, NDArray[Any]]) -> None:
        for name, (data_type, domain, _) in self._attributes.items():
            attribute = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
            write(attribute.data, ATTRIBUTE_TYPES[data_type][0], values[name], ATTRIBUTE_TYPES[data_type][2])
        for material in self._materials:
            mesh.materials.append(material)
        if self._uv:
            mesh.uv_layers.active = mesh.uv_layers[self._uv]
            mesh.uv_layers[self._uv].active_render = True
        if self._colour in mesh.color_attributes:
            mesh.color_attributes.default_color_name = mesh.color_attributes.active_color_name = self._colour
        mesh.update()


class ClumpModels:
    """For each clump a model, which is duplicated in its stead."""

    def __init__(self, reader: SceneReader, models: Models) -> None:
        self._reader, self._models, self._cutter = reader, models, cache(self._new_cutter)
        self._by_clump: dict[int, bpy.types.Object] = {}

    def _new_cutter(self, source: bpy.types.Object) -> ClumpCutter:
        if source not in self._reader.geometry.unseen:
            return ClumpCutter(source.name, source.evaluated_get(self._reader.depsgraph))
        with evaluated_apart(self._reader.scene, [source]) as (depsgraph, (stand_in,)):
            return ClumpCutter(source.name, stand_in.evaluated_get(depsgraph))

    def model(self, source: bpy.types.Object, clump: Clump) -> bpy.types.Object:
        if id(clump) not in self._by_clump:
            model = self._by_clump[id(clump)] = self._models.add(source.copy())
            model.modifiers.clear()
            model.constraints.clear()
            model.animation_data_clear()
            self._cutter(source).cut(clump, model, self._models)
            for slot in model.material_slots:
                slot.link = "DATA"
        return self._by_clump[id(clump)]
