"""Reads the example's paint into core's types."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Ints
from ...core.errors import LikewiseError
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.map_values import ImageSampler, MapValues, MeshSampler
from ...core.maps.paint import Paint
from ...core.maps.relief import relief_of
from ...core.maps.resolution import face_width
from ...core.maps.sheet import Domain, Sheet
from ...core.maps.uv_projection import UvProjection, in_frame
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.arrays import read
from ..blender.maps import FACE_MATERIALS, RELIEF, Map, maps_on, offered_by_all
from .baking import UV_NAME
from .images import read_image
from .mesh_paint import MeshPaint, Values, converted, read_sheet, shaped_mesh

MOST_MAPS = 256
MOST_VALUES = 200_000_000  # numbers in all the example's maps: 800 MB
CROPPABLE = 0.7  # if faces with their middles on a lot cover less of it, the mesh is too coarse to do without others
SAME = 1e-4  # corners that differ less hold the same paint
UV_TRIANGLES = 2000  # to which a UV map is fitted


class ExamplePaint:
    """The maps of an example, numbered as those of its `paint`."""

    def __init__(self, example: Room, images: Sequence[bpy.types.Image]) -> None:
        holders = [holder for holder in example.paint_objects if holder.type == "MESH"]
        objects = [holder.original for holder in holders]
        self.obj = objects[0]
        self.materials = [material for obj in objects for material in _materials(obj)]
        self.maps: list[Map] = []
        self.spots: list[Domain] = []  # where on a target to read each: a corner may follow its vertex or its face
        offered, found = offered_by_all(objects, images), []
        with ExitStack() as stack:
            meshes = [stack.enter_context(_painted_mesh(example, holder)) for holder in holders]
            floor_faces = meshes[0].floor_faces
            if len(meshes) > 1:
                floor_faces = FloorFaces(
                    Sheet.joined([painted.floor_faces.sheet for painted in meshes]),
                    example.floor,
                    example.owns_its_paint,
                )
            _check_size(self.obj, offered, floor_faces.sheet)
            maps = _MapReader(meshes, floor_faces)
            self.detail = 0.0 if images else face_width(floor_faces)
            for paint_map in offered:
                if paint_map.kind == "IMAGE":
                    values, spots = (
                        maps.image(next(image for image in images if image.name == paint_map.name)),
                        paint_map.domain,
                    )
                else:
                    values, spots = maps.read(paint_map)
                # One material on the floor is a finish, whatever its sides are made of.
                if paint_map.kind != "MATERIALS" or len(self._used_materials(values.values[:, 0], floor_faces)) > 1:
                    self.maps.append(paint_map)
                    self.spots.append(spots)
                    found.append(values)
            if relief := relief_of(example.floor):
                self.maps.append(RELIEF)
                self.spots.append(RELIEF.domain)
                found.append(relief.as_map(floor_faces.sheet.positions[:, :2], maps.triangles))
            self.paint = Paint(example.floor, floor_faces.sheet.positions[:, :2], maps.triangles, found)
            self.floor_faces, self.uvs = floor_faces, maps.uv_projections()
            self.main_material = self.materials[maps.main_slot()]
            self.is_smooth = bool(read(meshes[0].mesh.polygons, "use_smooth", 1, bool).mean() > 0.5)

    def _used_materials(self, slots: Values, floor_faces: FloorFaces) -> set[bpy.types.Material | None]:
        """From the (faces,) slots of the whole sheet."""
        faces = floor_faces.faces
        used = (slot for slot in np.unique(slots[faces]) if floor_faces.covers_some(faces[slots[faces] == slot]))
        return {self.materials[slot] for slot in used}


def _materials(obj: bpy.types.Object) -> list[bpy.types.Material | None]:
    return [slot.material for slot in obj.material_slots] or [None]


class _PaintedMesh(NamedTuple):
    """One of the objects that hold the example's paint."""

    obj: bpy.types.Object
    mesh: bpy.types.Mesh
    floor_faces: FloorFaces


@contextmanager
def _painted_mesh(example: Room, holder: SceneObject) -> Iterator[_PaintedMesh]:
    """With its stored mesh or, if modifiers make much of the floor, as a Mirror does, with the evaluated one."""
    depsgraph, obj, matrix = bpy.context.evaluated_depsgraph_get(), holder.original, holder.matrix
    evaluated = obj.evaluated_get(depsgraph)
    if not obj.data.is_editmode:
        floor_faces = FloorFaces(read_sheet(shaped_mesh(obj, depsgraph), matrix), example.floor, example.owns_its_paint)
        survive = all(
            paint_map.name in evaluated.data.attributes for paint_map in maps_on(obj) if paint_map.kind == "ATTRIBUTE"
        )
        if not obj.modifiers or not survive or floor_faces.is_covered:
            yield _PaintedMesh(obj, obj.data, floor_faces)
            return
    try:
        mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=depsgraph)
        yield _PaintedMesh(obj, mesh, FloorFaces(read_sheet(mesh, matrix), example.floor, example.owns_its_paint))
    finally:
        evaluated.to_mesh_clear()


def _check_size(obj: bpy.types.Object, maps: list[Map], sheet: Sheet) -> None:
    values = sum(sheet.count(paint_map.domain) * (4 if paint_map.is_colour else 1) for paint_map in maps)
    if len(maps) > MOST_MAPS or values > MOST_VALUES:
        raise LikewiseError(
            f"'{obj.name}' has {len(maps)} maps with {values:,} values, and the limits are {MOST_MAPS} and "
            f"{MOST_VALUES:,}. Use a copy with fewer maps or fewer vertices."
        )


def _triangles(mesh: bpy.types.Mesh) -> Ints:
    """(m, 3) face corners."""
    return read(mesh.loop_triangles, "loops", 3, np.uint32).view(np.int32)


class _MapReader:
    """The maps of some meshes, joined, on the triangles of one floor."""

    def __init__(self, meshes: list[_PaintedMesh], floor_faces: FloorFaces) -> None:
        self._meshes, self._floor_faces, self._sheet = meshes, floor_faces, floor_faces.sheet
        # On a shared terrain, the paint round a lot is not the example's: a neighbour may be a target.
        own = floor_faces.elements("FACE")
        self._is_cropped = (
            not floor_faces.whole and floor_faces.sheet.shadows[own].sum() > CROPPABLE * floor_faces.floor.polygon.area
        )
        faces = own if self._is_cropped else floor_faces.faces
        if not len(faces):
            name = meshes[0].obj.name
            raise LikewiseError(f"'{name}' has no faces of its own to hold paint. Apply its modifiers first.")
        chosen = np.zeros(self._sheet.count("FACE"), bool)
        chosen[faces] = True
        firsts = accumulate((len(painted.mesh.loops) for painted in meshes), initial=0)
        corners = np.concatenate(
            [_triangles(painted.mesh) + first for painted, first in zip(meshes, firsts, strict=False)]
        )
        self._corners = corners[chosen[self._sheet.faces[corners[:, 0]]]]
        self.triangles = self._sheet.corners[self._corners]
        self._needed = None if floor_faces.whole or len(meshes) > 1 else np.unique(self.triangles)
        self._mesh_paint = [MeshPaint(painted.obj, painted.mesh) for painted in meshes]
        self._samplers: dict[Domain, MeshSampler] = {}

    def read(self, paint_map: Map) -> tuple[MapValues, Domain]:
        """A map, and where on a target to read it."""
        found = list(self._on_each_mesh(paint_map))
        values, domain = found[0] if len(found) == 1 else np.concatenate(found), paint_map.domain
        is_labels = values.dtype.kind != "f"
        values = values.astype(np.int32) if is_labels else np.nan_to_num(values, copy=False, posinf=0, neginf=0)
        if domain == "EDGE":
            return MapValues(self._at_vertices(values, is_labels), self._sampler("POINT"), is_labels), domain
        if domain == "CORNER":
            values, domain = self._simplest(values)
        return MapValues(values, self._sampler(domain), is_labels), domain

    def image(self, image: bpy.types.Image) -> MapValues:
        uvs = []
        for obj, mesh, _ in self._meshes:
            layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
            if layer is None:
                raise LikewiseError(f"'{obj.name}' has no UV map to place '{image.name}'. Unwrap it first.")
            uvs.append(np.nan_to_num(read(layer.uv, "vector", 2)))
        return MapValues(read_image(image), ImageSampler(np.concatenate(uvs)[self._corners], *image.size))

    def main_slot(self) -> int:
        """That which covers most of the floor."""
        faces, slots = self._floor_faces.faces, np.concatenate(list(self._on_each_mesh(FACE_MATERIALS)))
        return int(np.bincount(slots[faces, 0], self._sheet.shadows[faces], minlength=1).argmax())

    def uv_projections(self) -> dict[str, UvProjection]:
        """Of the first mesh's UV maps, by their names, but for that of baked images."""
        mesh = self._meshes[0].mesh
        corners = self._corners[self._corners[:, 0] < len(mesh.loops)]
        corners = corners[:: 1 + len(corners) // UV_TRIANGLES]
        places = in_frame(self._floor_faces.floor, self._sheet.positions[self._sheet.corners[corners], :2])
        return {
            layer.name: UvProjection.fitted(places, np.nan_to_num(read(layer.uv, "vector", 2)[corners]))
            for layer in mesh.uv_layers
            if len(corners) and not layer.name.startswith(UV_NAME)
        }

    def _on_each_mesh(self, wanted: Map) -> Iterator[Values]:
        """A map on each mesh; zero where it is missing. Materials are numbered through all the meshes' slots."""
        slots = 0
        for (obj, _, floor_faces), mesh_paint in zip(self._meshes, self._mesh_paint, strict=True):
            paint_map = next((paint_map for paint_map in maps_on(obj) if paint_map[:2] == wanted[:2]), None)
            if wanted.kind == "MATERIALS":
                yield slots + mesh_paint.read(wanted).clip(0, len(_materials(obj)) - 1)
                slots += len(_materials(obj))
            elif paint_map is None:
                yield converted(np.zeros((floor_faces.sheet.count(wanted.domain), 1)), wanted)
            elif paint_map.domain == wanted.domain:
                yield converted(mesh_paint.read(paint_map, self._needed), wanted)
            else:
                raise LikewiseError(
                    f"'{wanted.name}' has another domain on '{obj.name}' than on the rest of the floor. "
                    "Convert the attribute, so that all agree."
                )

    def _sampler(self, domain: Domain) -> MeshSampler:
        if domain not in self._samplers:
            trusted = None
            if self._is_cropped:
                trusted = np.zeros(self._sheet.count(domain), bool)
                trusted[self._floor_faces.elements(domain)] = True
            cells = self.triangles if domain == "POINT" else self._corners
            self._samplers[domain] = MeshSampler(self._sheet.faces[cells] if domain == "FACE" else cells, trusted)
        return self._samplers[domain]

    def _simplest(self, values: Values) -> tuple[Values, Domain]:
        """Corner values as those of vertices or of faces, if that loses nothing on the floor."""
        corners = self._floor_corners
        on_floor = values[corners]
        choices: tuple[tuple[Domain, Any], ...] = (("POINT", self._sheet.corners), ("FACE", self._sheet.faces))
        for domain, owners in choices:
            gathered = np.zeros((self._sheet.count(domain), values.shape[1]), values.dtype)
            gathered[owners[corners]] = on_floor
            if np.abs(gathered[owners[corners]] - on_floor).max() < SAME:
                return gathered, domain
        return values, "CORNER"

    @cached_property
    def _floor_corners(self) -> Ints:
        used = np.zeros(self._sheet.count("CORNER"), bool)
        used[self._corners] = True
        return np.flatnonzero(used)

    def _at_vertices(self, values: Values, is_labels: bool) -> Values:
        """Edge values as those of vertices: the mean of their edges, or the greatest label."""
        ends, count = self._sheet.edges.ravel(), self._sheet.count("POINT")
        if is_labels:
            gathered = np.full((count, 1), values.min())
            np.maximum.at(gathered, ends, values.repeat(2, axis=0))
            return gathered
        sums = np.column_stack([np.bincount(ends, column.repeat(2), count) for column in values.T])
        return (sums / np.bincount(ends, minlength=count).clip(1)[:, None]).astype(np.float32)
