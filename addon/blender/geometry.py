"""Reads what objects look like, with their modifiers and instances, and only when asked."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.mesh import Mesh, MeshInstance, merged
from ...core.geometry.transforms import transformed
from .arrays import read, read_mesh, read_positions
from .hierarchy import world_matrix

MOST_INSTANCES = 20_000  # read for one object; more would not change its extent
# The evaluated scene shows these as instances of a mesh.
CONVERTED = {"CURVE", "FONT", "SURFACE", "META", "CURVES", "POINTCLOUD"}


class Unseen(NamedTuple):
    """What a hidden object would show, in Blender's units. Blender does not work that out by itself."""

    matrix: Floats  # (4, 4)
    mesh: Mesh  # its own, or what a curve converts to
    instances: tuple[MeshInstance, ...]


class Geometry:
    """The evaluated meshes of one view layer, in world coordinates times `metres`. Valid until the scene changes."""

    def __init__(
        self,
        depsgraph: bpy.types.Depsgraph,
        metres: float = 1.0,
        unseen: Mapping[bpy.types.Object, Unseen] | None = None,
    ) -> None:
        self._depsgraph, self.metres, self.unseen = depsgraph, metres, unseen or {}
        self._scale = np.array([metres, metres, metres, 1.0])[:, None]
        self._meshes: dict[int, Mesh] = {}
        self.coarse: dict[bpy.types.Object, Mesh] = {}  # those that were read at a lower level of subdivision
        self._instances: dict[bool, dict[bpy.types.Object, list[MeshInstance]]] = {}

    def rescaled(self, metres: float) -> "Geometry":
        """The same view layer by another unit. No mesh is read twice."""
        other = Geometry(self._depsgraph, metres, self.unseen)
        other._meshes, other.coarse = self._meshes, self.coarse
        return other

    def scaled(self, matrices: Floats) -> Floats:
        return matrices * self._scale

    def matrix(self, obj: bpy.types.Object) -> Floats:
        return self.scaled(self.unseen[obj].matrix if obj in self.unseen else np.array(world_matrix(obj), float))

    def own_meshes(self, obj: bpy.types.Object, matrix: Floats | None = None) -> tuple[MeshInstance, ...]:
        """A mesh object's own surface, without what it instances."""
        if obj.type != "MESH":
            return ()
        is_converted = obj.data.is_editmode or obj in self.unseen
        mesh = self.converted(obj) if is_converted else self._mesh(obj.evaluated_get(self._depsgraph).data)
        return (MeshInstance(mesh, self.matrix(obj) if matrix is None else matrix),) if len(mesh.vertices) else ()

    def converted(self, obj: bpy.types.Object) -> Mesh:
        """A curve, or a mesh that is being edited, as it is now, in its own coordinates."""
        if obj in self.unseen:
            return self.unseen[obj].mesh
        evaluated = obj.evaluated_get(self._depsgraph)
        try:
            mesh = evaluated.to_mesh()
            return read_mesh(mesh) if mesh else merged(())
        finally:
            evaluated.to_mesh_clear()

    def meshes(self, obj: bpy.types.Object, matrix: Floats | None = None) -> tuple[MeshInstance, ...]:
        """All that an object shows, without its children."""
        own = self.own_meshes(obj, matrix)
        if obj in self.unseen:
            return *own, *(MeshInstance(each.mesh, self.scaled(each.matrix)) for each in self.unseen[obj].instances)
        return (*own, *self._instanced(bool(own)).get(obj, ())) if may_instance(obj) else own

    def curve_lines(self, obj: bpy.types.Object) -> Floats:
        """The (n, 2, 3) segments of a curve's bare splines in the world, without its bevel, extrusion or fill."""
        obj.update_from_editmode()
        line = obj.data.copy()
        line.dimensions, line.bevel_object = "3D", None
        line.bevel_depth = line.extrude = line.offset = 0
        holder = bpy.data.objects.new(obj.name, line)
        try:
            mesh = holder.to_mesh()
            if mesh is None or not mesh.edges:
                return np.empty((0, 2, 3))
            return transformed(self.matrix(obj), read_positions(mesh))[read(mesh.edges, "vertices", 2, np.int32)]
        finally:
            bpy.data.batch_remove([holder, line])

    def _mesh(self, data: bpy.types.Mesh) -> Mesh:
        key = data.as_pointer()  # evaluated meshes are shared by linked duplicates
        if key not in self._meshes:
            self._meshes[key] = read_mesh(data)
        return self._meshes[key]

    def _instanced(self, on_surfaces: bool) -> dict[bpy.types.Object, list[MeshInstance]]:
        """Instances by owner. Those scattered on a surface can be millions, so they are read apart, if at all."""
        if on_surfaces not in self._instances:
            found: dict[bpy.types.Object, list[MeshInstance]] = defaultdict(list)
            wanted: dict[bpy.types.Object, bool] = {}
            for instance in self._depsgraph.object_instances:
                if (owner := instance.parent) is None:
                    continue
                if owner not in wanted:
                    wanted[owner] = (owner.type == "MESH" and len(owner.data.vertices) > 0) == on_surfaces
                if wanted[owner] and instance.object.type == "MESH":
                    meshes, mesh = found[owner.original], self._mesh(instance.object.data)
                    if len(mesh.vertices):
                        meshes.append(MeshInstance(mesh, self.scaled(np.array(instance.matrix_world, float))))
                    wanted[owner] = len(meshes) < MOST_INSTANCES
            self._instances[on_surfaces] = found
        return self._instances[on_surfaces]


def may_instance(obj: bpy.types.Object) -> bool:
    return obj.is_instancer or obj.type in CONVERTED or any(modifier.type == "NODES" for modifier in obj.modifiers)
