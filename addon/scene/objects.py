"""Blender's objects as `SceneObject`s. No mesh is read until an object turns out to matter."""

from collections.abc import Collection
from typing import Any, get_args

import bpy
import numpy as np

from ...core.geometry.mesh import Mesh, MeshInstance, bounds_of
from ...core.geometry.polygons import filled_loops
from ...core.geometry.routes import Route
from ...core.scene.floors.scattered import without_scatter
from ...core.scene.floors.walkable import check_finite
from ...core.scene.items.clumps import SPREAD
from ...core.scene.marks import resolve_marks
from ...core.scene.objects import Mark, Marks, Role, SceneObject
from ..blender.arrays import read, read_bounds, read_matrices, read_mesh
from ..blender.curves import followed_curve, read_route
from ..blender.geometry import Geometry, may_instance
from ..blender.links import has_links, object_links
from ..blender.maps import is_painted
from ..blender.marks import MARKS
from ..blender.scatterers import scatterers_on
from ..blender.subdivision import lower_level, read_at_level
from ..blender.unseen import visible_objects
from ..blender.vicinity import objects_around

COLLECTIONS: dict[str, Mark] = {"walls": "WALL", "doors": "DOOR", "windows": "WINDOW", "obstacles": "OBSTACLE"}
KINDS, ROLES = get_args(Mark), get_args(Role)


class BlenderObjects:
    """Every object of a scene but its cameras, with bounds, marks and hierarchy; and the `ObjectSource` of each.

    Those that were `hidden_since` they had a part in a layout count as visible.
    """

    def __init__(
        self,
        scene: bpy.types.Scene,
        view_layer: bpy.types.ViewLayer,
        geometry: Geometry,
        hidden_since: Collection[bpy.types.Object],
        around: Collection[bpy.types.Object] | None = None,  # then only what is near these is read
    ) -> None:
        self._scene, self._geometry, self._hidden_since = scene, geometry, hidden_since
        self.by_original: dict[bpy.types.Object, SceneObject] = {}
        self._routes: dict[bpy.types.Object, Route] = {}
        self._grounds: dict[bpy.types.Object, Mesh] = {}
        everything = scene.objects if around is None else objects_around(scene, around, geometry.metres, hidden_since)
        self._read(scene, view_layer, everything)
        for original, obj in self.by_original.items():
            obj.parent = self.by_original.get(original.parent)
            if obj.parent:
                obj.parent.children.append(obj)
        resolve_marks(self.by_original.values())

    def meshes(self, obj: SceneObject) -> tuple[MeshInstance, ...]:
        """What is too small to be a floor or to hold clumps need not be read at its full subdivision."""
        original, coarse = obj.original, self._geometry.coarse
        level = lower_level(original)
        if level is None or original in self._geometry.unseen or np.hypot(*obj.size[:2]) > SPREAD:
            return self._geometry.meshes(original, obj.matrix)
        if original not in coarse:
            coarse[original] = read_at_level(self._scene, original, level)
        return (MeshInstance(coarse[original], obj.matrix),) if len(coarse[original].vertices) else ()

    def floor_meshes(self, obj: SceneObject) -> tuple[MeshInstance, ...]:
        """For a curve, its filled faces or else the area inside its closed splines, which a bevel only dresses."""
        if obj.type == "EMPTY":
            return obj.meshes
        if obj.type != "CURVE":
            return self._without_scatter(obj.original, self._geometry.own_meshes(obj.original, obj.matrix))
        curve = obj.original.data
        if not obj.is_line and not curve.bevel_depth and not curve.bevel_object:
            faces = self._geometry.converted(obj.original)
            if len(faces.triangles):
                return (MeshInstance(faces, obj.matrix),)
        lines = self._geometry.curve_lines(obj.original)
        check_finite(obj.name, lines)
        return (MeshInstance(filled_loops(lines), np.eye(4)),) if len(lines) else ()

    def is_painted(self, obj: SceneObject) -> bool:
        """What grows on a floor shows as well as paint does that it is no mere outline."""
        children = [child.original for child in obj.children]
        has_hair = any(child.type == "CURVES" and child.data.surface == obj.original for child in children)
        return is_painted(obj.original) or has_hair or bool(scatterers_on(obj.original))

    def linked_objects(self, obj: SceneObject) -> list[SceneObject]:
        named = [getattr(*link) for link in object_links(obj.original)] if has_links(obj.original) else []
        return [self.by_original[original] for original in named if original in self.by_original]

    def route(self, obj: SceneObject) -> Route | None:
        curve = followed_curve(obj.original)
        if curve and curve in self.by_original and curve not in self._routes:
            self._routes[curve] = read_route(curve.data.splines[0]).transformed(self.by_original[curve].matrix)
        return self._routes.get(curve)

    def _read(self, scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer, originals: Any) -> None:
        by_collection = _marks_by_collection(scene)
        matrices = self._geometry.scaled(read_matrices(originals))
        shown = visible_objects(view_layer, originals)
        for row, original in enumerate(originals) if len(shown) < len(matrices) else ():
            if original not in shown:  # Blender may not have evaluated it
                matrices[row] = self._geometry.matrix(original)
        shown.update(self._hidden_since)
        lows, highs = read_bounds(originals, matrices)
        mirrored = (read(originals, "scale", 3)[:, 0] < 0).tolist()
        for original, matrix, low, high, is_mirrored in zip(originals, matrices, lows, highs, mirrored, strict=True):
            kind = original.type
            if kind == "CAMERA":
                continue
            obj = self.by_original[original] = SceneObject(
                original.name,
                matrix,
                low,
                high,
                source=self,
                original=original,
                type=kind,
                marks=_marks_of(original, by_collection.get(original)),
                hidden=original not in shown,
                is_rendered=not original.hide_render,
                # A sun lights every floor at once, wherever it stands.
                is_light=kind in ("LIGHT", "LIGHT_PROBE", "SPEAKER") and getattr(original.data, "type", "") != "SUN",
                is_line=kind == "CURVE" and (original.data.dimensions == "3D" or original.data.fill_mode == "NONE"),
                is_array=any(modifier.type == "ARRAY" for modifier in original.modifiers),
                is_mirrored=is_mirrored,
                is_asset=original.asset_data is not None,
            )
            if original in self._geometry.unseen and (own := self._geometry.own_meshes(original, matrix)):
                obj.low, obj.high = bounds_of(own)
            elif kind != "MESH" or self._is_only_instances(original):  # Blender's bounds leave instances out
                obj.low, obj.high = bounds_of(obj.meshes) if obj.meshes else (matrix[:3, 3], matrix[:3, 3])

    def _without_scatter(self, original: bpy.types.Object, own: tuple[MeshInstance, ...]) -> tuple[MeshInstance, ...]:
        if not own or all(modifier.type != "NODES" for modifier in scatterers_on(original)):
            return own
        if original not in self._grounds:
            self._grounds[original] = without_scatter(own[0].mesh, read_mesh(original.data))
        return (MeshInstance(self._grounds[original], own[0].matrix),)

    def _is_only_instances(self, original: bpy.types.Object) -> bool:
        return bool(original.modifiers) and may_instance(original) and not self._geometry.own_meshes(original)


def _marks_by_collection(scene: bpy.types.Scene) -> dict[bpy.types.Object, Mark]:
    """An inner collection's wins over an outer one's."""
    marks: dict[bpy.types.Object, Mark] = {}
    for collection in scene.collection.children_recursive:
        stem, dot, number = collection.name.rpartition(".")
        name = stem if dot and number.isdigit() else collection.name  # Blender calls a second one Doors.001
        if mark := COLLECTIONS.get(name.strip().casefold()):
            marks |= dict.fromkeys(collection.all_objects, mark)
    return marks


def _marks_of(original: bpy.types.Object, by_collection: Mark | None) -> Marks:
    """An object's own mark wins over its collection's."""
    kind, group, role, floor = map(original.get, MARKS)
    return Marks(
        kind if kind in KINDS else by_collection,
        None if group is None else str(group),
        role if role in ROLES else None,
        None if floor is None else str(floor),
    )
