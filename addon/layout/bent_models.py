"""Bends a copy of a drive, a path or a stream. A curve stays a curve. Originals are only read."""

from functools import cache

import bmesh
import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.transforms import transformed
from ...core.layout.bend import Bend
from ...core.scene.item import Item
from ..blender.arrays import read, write
from ..blender.curves import read_route, write_route
from ..blender.made import mesh_content
from .models import Models
from .routed_curves import RoutedModels
from .stretched_meshes import DECIMALS, StretchedModels

MOST_HALVINGS = 6  # of a mesh's long edges
SHORTEST_CUT = 0.7  # metres; a shorter edge follows any ground well enough


class BentModels:
    """The models that are duplicated in place of an item's own objects."""

    def __init__(self, stretched: StretchedModels, routed: RoutedModels, models: Models) -> None:
        self._stretched, self._routed, self._models = stretched, routed, models
        self.of = cache(self._bent)

    def _bent(self, item: Item, bend: Bend) -> dict[bpy.types.Object, bpy.types.Object]:
        """By source."""
        sources = [obj.original for obj in item.objects if obj.meshes and not obj.hidden]
        if item.shape.route and sources[0].type == "MESH":
            return self._routed.of(item, bend.of_route(item.shape.route))
        return {
            source: self._curve(item, source, bend) if _is_plain_curve(item, source) else self._mesh(item, source, bend)
            for source in sources
        }

    def _curve(self, item: Item, source: bpy.types.Object, bend: Bend) -> bpy.types.Object:
        matrix, model = self._stretched.to_metres(item, source), self._stretched.with_own_data(source)
        is_filled = source.data.dimensions == "2D" and source.data.fill_mode != "NONE"
        flat = np.diag([1, 1, not is_filled, 1.0])  # a filled curve cannot leave its plane
        for spline in source.data.splines:  # each goes from the start of the copy's list to its end
            route = bend.of_route(read_route(spline).transformed(matrix))
            write_route(model.data, route.transformed(flat @ np.linalg.pinv(matrix)).rounded(DECIMALS))
        return model

    def _mesh(self, item: Item, source: bpy.types.Object, bend: Bend) -> bpy.types.Object:
        known = self._models.meshes  # asked for before any new mesh exists
        matrix, model = self._stretched.to_metres(item, source), self._stretched.with_own_mesh(item, source)
        mesh = model.data
        for _ in range(MOST_HALVINGS):
            if not _halve_edges(mesh, matrix, bend):
                break
        moved = bend.moved(transformed(matrix, read(mesh.vertices, "co", 3)))
        write(mesh.vertices, "co", transformed(np.linalg.pinv(matrix), moved).round(DECIMALS) + 0.0, np.float32)
        mesh.update()
        model.data = known.setdefault(mesh_content(model), mesh)
        return model


def _is_plain_curve(item: Item, source: bpy.types.Object) -> bool:
    return source.type == "CURVE" and source not in item.clumps and not source.data.shape_keys


def _halve_edges(mesh: bpy.types.Mesh, matrix: Floats, bend: Bend) -> bool:
    """Cut all long edges in two, if any would miss the bend or the ground. Says whether it did."""
    ends = transformed(matrix, read(mesh.vertices, "co", 3))[read(mesh.edges, "vertices", 2, np.int32)]
    long = np.flatnonzero(np.linalg.norm(ends[:, 1, :2] - ends[:, 0, :2], axis=1) > SHORTEST_CUT)
    if not len(long) or bend.keeps_straight(ends[long]):
        return False
    editable = bmesh.new()
    editable.from_mesh(mesh)
    editable.edges.ensure_lookup_table()
    edges = [editable.edges[index] for index in long.tolist()]
    bmesh.ops.subdivide_edges(editable, edges=edges, cuts=1, use_grid_fill=True, use_single_edge=True)
    editable.to_mesh(mesh)
    editable.free()
    return True
