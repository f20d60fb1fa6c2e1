"""Moves the geometry and the paint of one mesh in and out of Blender. Values are (elements, channels)."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints
from ...core.geometry.indexing import mask_of
from ...core.geometry.transforms import transformed
from ...core.maps.sheet import Sheet
from ..blender.arrays import ATTRIBUTE_TYPES, read, read_positions, read_weights, write
from ..blender.maps import RELIEF_ATTRIBUTE, Map

Values = NDArray[Any]

WALL = 0.02  # a face whose unit normal rises less than this is a wall
WEIGHT_LEVELS = 2**16  # Blender sets one weight a call, so a large gradient is rounded to this many


def read_sheet(mesh: bpy.types.Mesh, matrix: Floats) -> Sheet:
    """`matrix` (4, 4) leads to world metres."""
    normals = read(mesh.polygon_normals, "vector", 3)
    upward = np.cross(matrix[0, :3], matrix[1, :3])
    rise = np.abs(normals @ upward)
    return Sheet(
        transformed(matrix, read_positions(mesh)),
        read(mesh.attributes[".edge_verts"].data, "value", 2, np.int32) if mesh.edges else np.empty((0, 2), int),
        read(mesh.attributes[".corner_vert"].data, "value", 1, np.int32) if mesh.loops else np.empty(0, int),
        read(mesh.polygons, "loop_start", 1, np.uint32).astype(np.int32),
        read(mesh.polygons, "area") * rise * (rise > WALL * np.linalg.norm(upward)),
    )


def shaped_mesh(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> bpy.types.Mesh:
    """The mesh as its shape keys and modifiers bend it, if they add and remove nothing; else as it is stored."""
    shown = obj.evaluated_get(depsgraph).data
    same = all(len(getattr(shown, name)) == len(getattr(obj.data, name)) for name in ("vertices", "edges", "loops"))
    return shown if same else obj.data


class MeshPaint:
    """The maps in the mesh of an object, or in another `mesh` that was made from it."""

    def __init__(self, obj: bpy.types.Object, mesh: bpy.types.Mesh | None = None) -> None:
        self._obj, self._other_mesh = obj, mesh
        self._weights: tuple[Ints, Ints, Floats] | None = None
        self._is_read = np.empty(0, bool)  # for each vertex, whether its weights are

    @property
    def _mesh(self) -> bpy.types.Mesh:
        return self._other_mesh or self._obj.data

    def read(self, paint_map: Map, needed: Ints | None = None) -> Values:
        """All of a map. Vertex groups are slow to read, so theirs are right only at the `needed` vertices."""
        if paint_map.kind == "GROUP":
            vertices, groups, weights = self._weights_at(needed)
            members = groups == self._obj.vertex_groups[paint_map.name].index
            values = np.zeros((len(self._mesh.vertices), 1), np.float32)
            values[vertices[members], 0] = weights[members]
            return values
        attribute = self._mesh.attributes.get(_attribute_name(paint_map))
        if attribute is None:  # every face has the first material
            return blank(paint_map, len(self._mesh.polygons))
        name, width, dtype = ATTRIBUTE_TYPES[paint_map.data_type]
        return read(attribute.data, name, width, dtype).reshape(-1, width)

    def write(self, paint_map: Map, values: Values, changed: Ints) -> Values:
        """Store values that differ from the map's only at `changed`, creating it if need be. Returns them as stored."""
        if paint_map.kind == "GROUP":
            groups = self._obj.vertex_groups
            return _write_weights(groups.get(paint_map.name) or groups.new(name=paint_map.name), values, changed)
        attributes, name = self._mesh.attributes, _attribute_name(paint_map)
        attribute = attributes.get(name) or attributes.new(name, paint_map.data_type, paint_map.domain)
        value_name, _, dtype = ATTRIBUTE_TYPES[paint_map.data_type]
        write(attribute.data, value_name, values, dtype)
        return self.read(paint_map)

    def _weights_at(self, needed: Ints | None) -> tuple[Ints, Ints, Floats]:
        """Those of all groups at once, as they were when they were first read."""
        count = len(self._mesh.vertices)
        wanted = np.ones(count, bool) if needed is None else mask_of(count, needed)
        if self._weights is None or len(self._is_read) != count or (wanted & ~self._is_read).any():
            self._weights = read_weights(self._mesh, None if wanted.all() else np.flatnonzero(wanted))
            self._is_read = wanted
        return self._weights

    def rename(self, paint_map: Map, name: str) -> None:
        (self._obj.vertex_groups if paint_map.kind == "GROUP" else self._mesh.attributes)[paint_map.name].name = name

    def remove(self, paint_map: Map) -> None:
        if paint_map.kind == "GROUP":
            self._obj.vertex_groups.remove(self._obj.vertex_groups[paint_map.name])
        else:
            self._mesh.attributes.remove(self._mesh.attributes[paint_map.name])
        self._weights = None


def blank(paint_map: Map, count: int) -> Values:
    _, width, dtype = ATTRIBUTE_TYPES[paint_map.data_type]
    return np.zeros((count, width), dtype)


def _attribute_name(paint_map: Map) -> str:
    return {"MATERIALS": "material_index", "RELIEF": RELIEF_ATTRIBUTE}.get(paint_map.kind, paint_map.name)


def _write_weights(group: bpy.types.VertexGroup, values: Values, changed: Ints) -> Values:
    weights = values[changed, 0].clip(0, 1).astype(np.float32)
    if len(changed) > WEIGHT_LEVELS and len(np.unique(weights)) > WEIGHT_LEVELS:
        weights = np.round(weights * WEIGHT_LEVELS) / WEIGHT_LEVELS
    order = np.argsort(weights, kind="stable")
    levels, starts = np.unique(weights[order], return_index=True)
    vertices, bounds = changed[order].tolist(), [*starts.tolist(), len(order)]
    for weight, start, end in zip(levels.tolist(), bounds, bounds[1:], strict=False):
        if weight:
            group.add(vertices[start:end], weight, "REPLACE")
        else:
            group.remove(vertices[start:end])
    values[changed, 0] = weights
    return values


def converted(values: Values, paint_map: Map) -> Values:
    """Values in the width and type of a map: a number becomes a grey, and a colour its mean."""
    _, width, dtype = ATTRIBUTE_TYPES[paint_map.data_type]
    if values.shape[1] < width:
        values = np.column_stack([values, values, values, np.ones(len(values))])
    elif values.shape[1] > width:
        values = values[:, :3].mean(1, keepdims=True)
    return (values.round() if values.dtype.kind == "f" and dtype != np.float32 else values).astype(dtype, copy=False)
