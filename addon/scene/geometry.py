"""Reads what objects look like, with their modifiers and instances, and only when asked."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.floors.solids import Solid
from ...core.geometry.mesh import Mesh, MeshInstance, merged
from ...core.geometry.transforms import transformed
from ..settings.marks import GROUP
from .arrays import read, read_matrices, read_mesh
from .marks import read_marks

MOST_INSTANCES = 20_000  # read for one object; more would not change its extent
# The evaluated scene shows these as instances of a mesh.
CONVERTED = {"CURVE", "FONT", "SURFACE", "META", "CURVES", "POINTCLOUD"}


class Geometry:
    """The evaluated meshes of one view layer, in world coordinates times `metres`. Valid until the scene changes."""

    def __init__(self, depsgraph: bpy.types.Depsgraph, metres: float = 1.0) -> None:
        self._depsgraph = depsgraph
        self._scale = np.array([metres, metres, metres, 1.0])[:, None]
        self._meshes: dict[int, Mesh] = {}
        self._instances: dict[bool, dict[bpy.types.Object, list[MeshInstance]]] = {}

    def scaled(self, matrices: Floats) -> Floats:
        return matrices * self._scale

    def matrix(self, obj: bpy.types.Object) -> Floats:
        return self.scaled(np.array(obj.matrix_world, float))

    def own_parts(self, obj: bpy.types.Object, matrix: Floats | None = None) -> tuple[MeshInstance, ...]:
        """A mesh object's own surface, without what it instances."""
        if obj.type != "MESH":
            return ()
        mesh = self.converted(obj) if obj.data.is_editmode else self._mesh(obj.evaluated_get(self._depsgraph).data)
        return (MeshInstance(mesh, self.matrix(obj) if matrix is None else matrix),) if len(mesh.vertices) else ()

    def converted(self, obj: bpy.types.Object) -> Mesh:
        """A curve, or a mesh that is being edited, as it is now, in its own coordinates."""
        evaluated = obj.evaluated_get(self._depsgraph)
        try:
            mesh = evaluated.to_mesh()
            return read_mesh(mesh) if mesh else merged(())
        finally:
            evaluated.to_mesh_clear()

    def parts(self, obj: bpy.types.Object, matrix: Floats | None = None) -> tuple[MeshInstance, ...]:
        """All that an object shows, without its children."""
        own = self.own_parts(obj, matrix)
        return (*own, *self._instanced(bool(own)).get(obj, ())) if _may_instance(obj) else own

    def merged(self, objects: Iterable[bpy.types.Object]) -> Mesh:
        """All that these objects show, as one mesh."""
        return merged(part for obj in objects for part in self.parts(obj))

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
                    parts, mesh = found[owner.original], self._mesh(instance.object.data)
                    if len(mesh.vertices):
                        parts.append(MeshInstance(mesh, self.scaled(np.array(instance.matrix_world, float))))
                    wanted[owner] = len(parts) < MOST_INSTANCES
            self._instances[on_surfaces] = found
        return self._instances[on_surfaces]


def _may_instance(obj: bpy.types.Object) -> bool:
    return obj.is_instancer or obj.type in CONVERTED or any(modifier.type == "NODES" for modifier in obj.modifiers)


def read_solids(
    scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer, geometry: Geometry
) -> dict[bpy.types.Object, Solid]:
    """Every object of the scene but its cameras, with bounds and hierarchy. No mesh is read yet."""
    objects = scene.objects
    matrices = geometry.scaled(read_matrices(objects))
    boxes = read(objects, "bound_box", 24).reshape(-1, 8, 3)
    corners = matrices[:, :3, :3] @ boxes.transpose(0, 2, 1) + matrices[:, :3, 3:]
    marks, solids = read_marks(scene), {}
    with bpy.context.temp_override(area=None):  # what Local View or a viewport's filter hides is still in the room
        shown = {obj for obj in view_layer.objects if obj.visible_get(view_layer=view_layer)}
    for obj, matrix, low, high in zip(objects, matrices, corners.min(2), corners.max(2), strict=True):
        kind = obj.type
        if kind == "CAMERA":
            continue
        # A sun lights every floor at once, wherever it stands.
        is_light = kind in ("LIGHT", "LIGHT_PROBE", "SPEAKER") and getattr(obj.data, "type", "") != "SUN"
        hidden = obj not in shown
        solid = Solid(
            obj.name, matrix, low, high, partial(geometry.parts, obj, matrix), hidden, is_light, marks.get(obj)
        )
        if kind != "MESH" or (obj.modifiers and _may_instance(obj) and not geometry.own_parts(obj)):
            points = [transformed(at, mesh.box) for mesh, at in solid.parts] or [matrix[None, :3, 3]]
            solid.low, solid.high = np.concatenate(points).min(0), np.concatenate(points).max(0)
        solid.group = str(obj[GROUP]) if GROUP in obj else None
        solids[obj] = solid
    for obj, solid in solids.items():
        if obj.parent is not None and (parent := solids.get(obj.parent)):
            solid.parent = parent
            parent.children.append(solid)
    return solids
