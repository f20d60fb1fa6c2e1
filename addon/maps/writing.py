"""Gathers the new paint of one object, and then writes all of it, setting the artist's own aside."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Ints
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.resolution import grid_for, is_too_coarse
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender import paint_records
from ..blender.maps import KEPT, MATERIALS, SUBDIVIDED, Map, maps_on
from ..scene.reader import SceneReader
from .cutting import cut, resists_cutting
from .images import Bake
from .mesh_paint import MeshPaint, Values, converted, read_sheet, shaped_mesh
from .objects import painted_objects
from .reading import ExamplePaint

LONGEST_NAME = 63  # bytes
UNCHANGED = 1e-5


class Repaint:
    """One object that holds the paint of one or more targets. Nothing in the file changes before `commit`."""

    def __init__(
        self, reader: SceneReader, example: Room, paint: ExamplePaint, obj: bpy.types.Object, rooms: list[Room]
    ) -> None:
        self.obj, self._example_paint = obj, paint
        self._matrix = reader.geometry.matrix(self.obj)
        self._is_example = obj in painted_objects(example)
        self._spared = example.floor.polygon if self._is_example else None
        self.sheet = read_sheet(shaped_mesh(self.obj, bpy.context.evaluated_depsgraph_get()), self._matrix)
        self.faces_of = {room: FloorFaces(self.sheet, room.floor, room.owns_its_paint, self._spared) for room in rooms}
        self.notes: dict[Room, list[str]] = {room: [] for room in rooms}
        self.bake: Bake | None = None
        self.images: dict[Map, bpy.types.Image] = {}
        self._maps = maps_on(self.obj)
        self._mesh_paint = MeshPaint(obj, obj.data)
        self._cut: Any = None
        self._strokes: dict[Map, dict[Room, Values]] = {}
        self._hand_painted: dict[Map, list[Room]] = {}  # the floors on which a map is the artist's own
        self._replaced: set[str] = set()
        if example.terrain in example.paint_objects and not any(room.terrain for room in rooms):
            self._note(f"'{example.owner.name}' has no paint, so that of '{example.paint_objects[0].name}' was used.")
        for room, floor_faces in self.faces_of.items():
            if obj.modifiers and len(room.paint_objects) == 1 and not floor_faces.is_covered:
                self.notes[room].append("Modifiers repeat part of this floor, and its paint. Apply them to paint all.")

    def destination(self, wanted: Map) -> Map | None:
        """How a map is stored here: as on the example or, on a mesh that others share, as it already is."""
        wanted = wanted._replace(kind="ATTRIBUTE", name=_fitted(wanted.name)) if wanted.kind == "IMAGE" else wanted
        namesakes = [paint_map for paint_map in self._maps if paint_map.name == wanted.name]
        if wanted.kind != "MATERIALS" and not namesakes and wanted.name in self.obj.data.attributes:
            self._note(f"'{wanted.name}' was left out: '{self.obj.name}' uses that name for something else.")
            return None
        is_shared = not all(room.owns_its_paint for room in self.faces_of)
        return namesakes[0] if is_shared and namesakes and wanted not in namesakes else wanted

    def find_hand_paint(self, destinations: list[Map]) -> None:
        """Find the paint that these maps would cover and that no earlier run wrote. Call it before `refine`."""
        if self.obj.vertex_groups and not any(room.owns_its_paint for room in self.faces_of):
            vertices = np.unique(
                np.concatenate([floor_faces.elements("POINT") for floor_faces in self.faces_of.values()])
            )
            self._mesh_paint = MeshPaint(self.obj, self.obj.data, vertices)
        mesh_paint, ours = self._mesh_paint, set(paint_records.digests(self.obj.data))
        for paint_map in self._maps:
            if any(paint_map.name == wanted.name for wanted in destinations):
                values = mesh_paint.read(paint_map)
                for room, floor_faces in self.faces_of.items():
                    own = values[floor_faces.own(paint_map.domain)]
                    if (digest := paint_records.digest(paint_map.name, own)) in ours:
                        self._replaced.add(digest)
                    elif not _is_blank(paint_map, own):
                        self._hand_painted.setdefault(paint_map, []).append(room)

    def refine(self, allowed: bool) -> Steps[None]:
        """Subdivide the floors that are too coarse for the paint, if that is safe, and say so."""
        floors, detail = list(self.faces_of.values()), self._example_paint.detail
        coarse = [room for room, floor_faces in self.faces_of.items() if is_too_coarse(floor_faces, detail)]
        rounded = floors[0].whole and self.sheet.shadows[floors[0].faces].sum() > 1.02 * floors[0].floor.polygon.area
        grid = None
        if coarse and allowed and not self._is_example and not resists_cutting(self.obj, rounded):
            grid = grid_for(floors, detail)
        note = "Its mesh is too coarse to show all of the paint. Subdivide it, apply its modifiers, or bake to images."
        if grid:
            before = self.sheet.count("POINT")
            self._cut, self.sheet = yield from cut(self.obj, self.sheet, self._matrix, grid)
            self.faces_of = {room: FloorFaces(self.sheet, room.floor, room.owns_its_paint) for room in self.faces_of}
            note = f"{SUBDIVIDED} '{self.obj.name}' from {before:,} to {self.sheet.count('POINT'):,} vertices."
        for room, floor_faces in self.faces_of.items():
            if room in coarse or not len(floor_faces.elements("POINT")):
                self.notes[room].append(note)

    def add(self, room: Room, destination: Map, values: Values) -> None:
        """The values of a map at the elements of a floor."""
        self._strokes.setdefault(destination, {})[room] = converted(values, destination)

    def commit(self, undo: ExitStack) -> None:
        """Write everything. Unwinding `undo` takes it back."""
        obj = self.obj
        active_group = obj.vertex_groups.active_index
        if self._cut:
            self._cut.to_mesh(obj.data)
            self._cut.free()
            self._mesh_paint = MeshPaint(obj, obj.data)
        self._mesh_paint.follow(obj.data)
        written = []
        colours = obj.data.color_attributes
        shown = colours.active_color_name, colours.default_color_name
        for destination, strokes in self._strokes.items():
            written += self._write(destination, strokes)
        paint_records.remember(obj.data, self._replaced, written)
        self._show(*shown)
        if 0 <= active_group < len(obj.vertex_groups):
            obj.vertex_groups.active_index = active_group
        if self.bake:
            self.images, notes = self.bake.commit(undo)
            for note in notes:
                self._note(note)
        obj.data.update()

    def _write(self, destination: Map, strokes: dict[Room, Values]) -> list[str]:
        """Write one map, and return the digests of its floors."""
        if destination.kind == "MATERIALS":
            strokes = self._in_own_slots(strokes)
        mesh_paint, values = self._mesh_paint, None
        for paint_map in (paint_map for paint_map in self._maps if paint_map.name == destination.name):
            if paint_map == destination:
                values = mesh_paint.read(paint_map)
                if rooms := self._losing(paint_map, values, strokes):
                    whole = MeshPaint(self.obj, self.obj.data).read(paint_map)
                    kind = paint_map.kind if paint_map.kind == "GROUP" else "ATTRIBUTE"
                    mesh_paint.write(
                        Map(self._kept_name(paint_map, rooms), kind, *paint_map[2:]), whole, np.arange(len(whole))
                    )
            elif paint_map in self._strokes:
                continue  # the example has both a group and an attribute of this name
            elif paint_map in self._hand_painted:
                mesh_paint.rename(paint_map, self._kept_name(paint_map, self._hand_painted[paint_map]))
            else:
                mesh_paint.remove(paint_map)
        if values is None:
            first = next(iter(strokes.values()))
            values = np.zeros((self.sheet.count(destination.domain), first.shape[1]), first.dtype)
            values[:, 3:] = first[:, 3:].min(initial=1)
        for room, stroke in strokes.items():
            values[self.faces_of[room].elements(destination.domain)] = stroke
        changed = np.concatenate([self.faces_of[room].elements(destination.domain) for room in strokes])
        values = mesh_paint.write(destination, values, changed)
        stored = (values[self.faces_of[room].own(destination.domain)] for room in strokes)
        return [paint_records.digest(destination.name, each) for each in stored]

    def _losing(self, paint_map: Map, old: Values, strokes: dict[Room, Values]) -> list[Room]:
        """The floors on which the strokes would cover paint of the artist's that is kept nowhere else."""
        if paint_map not in self._hand_painted:
            return []
        copies = [self._mesh_paint.read(other) for other in self._maps if _is_copy(other, paint_map)]
        rooms = []
        for room in self._hand_painted[paint_map]:
            own, elements = self.faces_of[room].own(paint_map.domain), self.faces_of[room].elements(paint_map.domain)
            is_repainted = np.allclose(old[elements], strokes[room], 0, UNCHANGED)
            if not is_repainted and not any(np.allclose(old[own], copy[own], 0, UNCHANGED) for copy in copies):
                rooms.append(room)
        return rooms

    def _kept_name(self, paint_map: Map, rooms: list[Room]) -> str:
        """A free name for the artist's paint, which the notes of these floors then give."""
        taken = {*self.obj.data.attributes.keys(), *self.obj.vertex_groups.keys()}
        name = next(name for name in _kept_names(paint_map.name) if name not in taken)
        for room in rooms:
            self.notes[room].append(f"The earlier '{paint_map.name}' of '{self.obj.name}' is kept as '{name}'.")
        return name

    def _in_own_slots(self, strokes: dict[Room, Values]) -> dict[Room, Values]:
        """The example's slot numbers as this object's, adding the materials that it lacks."""
        materials, slots = self._example_paint.materials, self.obj.material_slots
        if not slots and sum(map(len, strokes.values())) < self.sheet.count("FACE"):
            self.obj.data.materials.append(None)  # the other faces keep having none
        numbers: Ints = np.zeros(len(materials), np.int32)
        for number in np.unique(np.concatenate(list(strokes.values()))):
            if materials[number] not in [slot.material for slot in slots]:
                self.obj.data.materials.append(materials[number])
            numbers[number] = [slot.material for slot in slots].index(materials[number])
        return {room: numbers[stroke] for room, stroke in strokes.items()}

    def _show(self, active: str, rendered: str) -> None:
        """Keep the colour attributes that the object shows and renders; if it had none, take the example's."""
        colours, theirs = self.obj.data.color_attributes, self._example_paint.obj.data.color_attributes
        for setting, own in (("active_color_name", active), ("default_color_name", rendered)):
            for name in (own, getattr(theirs, setting), *colours.keys()):
                if name in colours:
                    setattr(colours, setting, name)
                    break

    def _note(self, note: str) -> None:
        for notes in self.notes.values():
            notes.append(note)


def commit_all(repaints: list[Repaint]) -> None:
    """Write to every object or, if that fails, to none. An object that shares its mesh gets a copy of its own."""
    spares = []
    with ExitStack() as undo:
        for repaint in repaints:
            obj, mesh = repaint.obj, repaint.obj.data
            if mesh.users - mesh.use_fake_user > 1:
                obj.data = mesh.copy()
                undo.callback(_share_again, obj, mesh.name)
            else:
                spares.append(mesh.copy())
                undo.callback(_put_back, obj, spares[-1])
            repaint.commit(undo)
        undo.pop_all()
    bpy.data.batch_remove(spares)


def _share_again(obj: bpy.types.Object, name: str) -> None:
    """By name, since the shared mesh may have been put back too."""
    repainted, obj.data = obj.data, bpy.data.meshes[name, None]
    bpy.data.meshes.remove(repainted)


def _put_back(obj: bpy.types.Object, spare: bpy.types.Mesh) -> None:
    repainted, obj.data = obj.data, spare
    name, spare.use_fake_user = repainted.name, repainted.use_fake_user
    bpy.data.meshes.remove(repainted)
    spare.name = name


def _is_blank(paint_map: Map, values: Values) -> bool:
    """Whether a map holds no work: nothing but black or zero, or one material."""
    if paint_map.name == MATERIALS:
        return bool((values == values[:1]).all())
    return not values[:, :3].any() and (values[:, 3:] == values[:1, 3:]).all()


def _fitted(name: str, ending: str = "") -> str:
    return name.encode()[: LONGEST_NAME - len(ending)].decode(errors="ignore") + ending


def _kept_names(name: str) -> Iterator[str]:
    return (_fitted(name, f"{KEPT}.{number:03}" if number else KEPT) for number in count())


def _is_copy(other: Map, paint_map: Map) -> bool:
    """Whether a map is one that was set aside from another."""
    is_named = other.is_kept and paint_map.name.startswith(other.name.rpartition(KEPT)[0])
    return is_named and (other.domain, other.data_type) == (paint_map.domain, paint_map.data_type)
