"""Gathers the new paint of one object, and then writes all of it, setting the artist's own aside."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Ints
from ...core.errors import LikewiseError
from ...core.maps.resolution import grid_for, is_too_coarse
from ...core.maps.sheet import Plot
from ...core.steps import Steps
from ..scene.site import SceneFloor, Site
from . import records
from .cutting import cut, resists_cutting
from .images import Bake
from .layers import Paints, Values, converted, read_sheet, shaped_mesh
from .listing import KEPT, MATERIALS, SUBDIVIDED, Map, held_maps
from .reading import ExamplePaint

LONGEST_NAME = 63  # bytes
UNCHANGED = 1e-5


def check_paintable(obj: bpy.types.Object) -> None:
    if obj.type != "MESH":
        raise LikewiseError(
            f"'{obj.name}' is a curve, which cannot hold paint. Fill it and use Object > Convert > Mesh, "
            "or lay it over a terrain."
        )
    if any(data.library or data.override_library for data in (obj, obj.data)):
        raise LikewiseError(
            f"'{obj.name}' is linked from another file, so it cannot be painted here. "
            "Use Object > Relations > Make Local, or paint it in its own file."
        )
    if not obj.data.polygons:
        raise LikewiseError(f"'{obj.name}' has no faces of its own to hold paint. Apply its modifiers first.")
    records.stored(obj.data)


class Repaint:
    """One object that holds the paint of one or more targets. Nothing in the file changes before `commit`."""

    def __init__(
        self, site: Site, example: SceneFloor, paint: ExamplePaint, obj: bpy.types.Object, floors: list[SceneFloor]
    ) -> None:
        self.obj, self._paint = obj, paint
        self._matrix = site.geometry.matrix(self.obj)
        self._is_example = obj in example.ground
        self._spared = example.floor.polygon if self._is_example else None
        self.sheet = read_sheet(shaped_mesh(self.obj, bpy.context.evaluated_depsgraph_get()), self._matrix)
        self.plots = {floor: Plot(self.sheet, floor.floor, floor.whole, self._spared) for floor in floors}
        self.notes: dict[SceneFloor, list[str]] = {floor: [] for floor in floors}
        self.bake: Bake | None = None
        self.images: dict[Map, bpy.types.Image] = {}
        self._held = held_maps(self.obj)
        self._paints = Paints(obj, obj.data)
        self._cut: Any = None
        self._strokes: dict[Map, dict[SceneFloor, Values]] = {}
        self._artists: dict[Map, list[SceneFloor]] = {}  # the floors on which a map is the artist's own
        self._replaced: set[str] = set()
        for floor, plot in self.plots.items():
            if obj.modifiers and len(floor.ground) == 1 and not plot.is_covered:
                self.notes[floor].append("Modifiers repeat part of this floor, and its paint. Apply them to paint all.")

    def destination(self, wanted: Map) -> Map | None:
        """How a map is stored here: as on the example or, on ground that others share, as it already is."""
        wanted = wanted._replace(kind="ATTRIBUTE", name=_fitted(wanted.name)) if wanted.kind == "IMAGE" else wanted
        namesakes = [held for held in self._held if held.name == wanted.name]
        if wanted.kind != "MATERIALS" and not namesakes and wanted.name in self.obj.data.attributes:
            self._note(f"'{wanted.name}' was left out: '{self.obj.name}' uses that name for something else.")
            return None
        is_shared = not all(floor.whole for floor in self.plots)
        return namesakes[0] if is_shared and namesakes and wanted not in namesakes else wanted

    def survey(self, destinations: list[Map]) -> None:
        """Find the paint that these maps would cover and that no earlier run wrote. Call it before `refine`."""
        if self.obj.vertex_groups and not any(floor.whole for floor in self.plots):
            vertices = np.unique(np.concatenate([plot.elements("POINT") for plot in self.plots.values()]))
            self._paints = Paints(self.obj, self.obj.data, vertices)
        paints, ours = self._paints, set(records.digests(self.obj.data))
        for held in self._held:
            if any(held.name == wanted.name for wanted in destinations):
                values = paints.read(held)
                for floor, plot in self.plots.items():
                    own = values[plot.own(held.domain)]
                    if (digest := records.digest(held.name, own)) in ours:
                        self._replaced.add(digest)
                    elif not _is_blank(held, own):
                        self._artists.setdefault(held, []).append(floor)

    def refine(self, allowed: bool) -> Steps[None]:
        """Subdivide the floors that are too coarse for the paint, if that is safe, and say so."""
        plots, detail = list(self.plots.values()), self._paint.detail
        coarse = [floor for floor, plot in self.plots.items() if is_too_coarse(plot, detail)]
        rounded = plots[0].whole and self.sheet.shadows[plots[0].faces].sum() > 1.02 * plots[0].floor.polygon.area
        grid = None
        if coarse and allowed and not self._is_example and not resists_cutting(self.obj, rounded):
            grid = grid_for(plots, detail)
        note = "Its mesh is too coarse to show all of the paint. Subdivide it, apply its modifiers, or bake to images."
        if grid:
            before = self.sheet.count("POINT")
            self._cut, self.sheet = yield from cut(self.obj, self.sheet, self._matrix, grid)
            self.plots = {floor: Plot(self.sheet, floor.floor, floor.whole) for floor in self.plots}
            note = f"{SUBDIVIDED} '{self.obj.name}' from {before:,} to {self.sheet.count('POINT'):,} vertices."
        for floor, plot in self.plots.items():
            if floor in coarse or not len(plot.elements("POINT")):
                self.notes[floor].append(note)

    def add(self, floor: SceneFloor, destination: Map, values: Values) -> None:
        """The values of a map at the elements of a floor."""
        self._strokes.setdefault(destination, {})[floor] = converted(values, destination)

    def commit(self, undo: ExitStack) -> None:
        """Write everything. Unwinding `undo` takes it back."""
        obj = self.obj
        active_group = obj.vertex_groups.active_index
        if self._cut:
            self._cut.to_mesh(obj.data)
            self._cut.free()
            self._paints = Paints(obj, obj.data)
        self._paints.follow(obj.data)
        written = []
        colours = obj.data.color_attributes
        shown = colours.active_color_name, colours.default_color_name
        for destination, strokes in self._strokes.items():
            written += self._write(destination, strokes)
        records.remember(obj.data, self._replaced, written)
        self._show(*shown)
        if 0 <= active_group < len(obj.vertex_groups):
            obj.vertex_groups.active_index = active_group
        if self.bake:
            self.images, notes = self.bake.commit(undo)
            for note in notes:
                self._note(note)
        obj.data.update()

    def _write(self, destination: Map, strokes: dict[SceneFloor, Values]) -> list[str]:
        """Write one map, and return the digests of its floors."""
        if destination.kind == "MATERIALS":
            strokes = self._in_own_slots(strokes)
        paints, values = self._paints, None
        for held in (held for held in self._held if held.name == destination.name):
            if held == destination:
                values = paints.read(held)
                if floors := self._losing(held, values, strokes):
                    whole = Paints(self.obj, self.obj.data).read(held)
                    kind = held.kind if held.kind == "GROUP" else "ATTRIBUTE"
                    paints.write(Map(self._kept_name(held, floors), kind, *held[2:]), whole, np.arange(len(whole)))
            elif held in self._strokes:
                continue  # the example has both a group and an attribute of this name
            elif held in self._artists:
                paints.rename(held, self._kept_name(held, self._artists[held]))
            else:
                paints.remove(held)
        if values is None:
            first = next(iter(strokes.values()))
            values = np.zeros((self.sheet.count(destination.domain), first.shape[1]), first.dtype)
            values[:, 3:] = first[:, 3:].min(initial=1)
        for floor, stroke in strokes.items():
            values[self.plots[floor].elements(destination.domain)] = stroke
        changed = np.concatenate([self.plots[floor].elements(destination.domain) for floor in strokes])
        values = paints.write(destination, values, changed)
        parts = (values[self.plots[floor].own(destination.domain)] for floor in strokes)
        return [records.digest(destination.name, part) for part in parts]

    def _losing(self, held: Map, old: Values, strokes: dict[SceneFloor, Values]) -> list[SceneFloor]:
        """The floors on which the strokes would cover paint of the artist's that is kept nowhere else."""
        if held not in self._artists:
            return []
        copies = [self._paints.read(other) for other in self._held if _is_copy(other, held)]
        floors = []
        for floor in self._artists[held]:
            own, elements = self.plots[floor].own(held.domain), self.plots[floor].elements(held.domain)
            is_repainted = np.allclose(old[elements], strokes[floor], 0, UNCHANGED)
            if not is_repainted and not any(np.allclose(old[own], copy[own], 0, UNCHANGED) for copy in copies):
                floors.append(floor)
        return floors

    def _kept_name(self, held: Map, floors: list[SceneFloor]) -> str:
        """A free name for the artist's paint, which the notes of these floors then give."""
        taken = {*self.obj.data.attributes.keys(), *self.obj.vertex_groups.keys()}
        name = next(name for name in _kept_names(held.name) if name not in taken)
        for floor in floors:
            self.notes[floor].append(f"The earlier '{held.name}' of '{self.obj.name}' is kept as '{name}'.")
        return name

    def _in_own_slots(self, strokes: dict[SceneFloor, Values]) -> dict[SceneFloor, Values]:
        """The example's slot numbers as this object's, adding the materials that it lacks."""
        materials, slots = self._paint.materials, self.obj.material_slots
        if not slots and sum(map(len, strokes.values())) < self.sheet.count("FACE"):
            self.obj.data.materials.append(None)  # the other faces keep having none
        numbers: Ints = np.zeros(len(materials), np.int32)
        for number in np.unique(np.concatenate(list(strokes.values()))):
            if materials[number] not in [slot.material for slot in slots]:
                self.obj.data.materials.append(materials[number])
            numbers[number] = [slot.material for slot in slots].index(materials[number])
        return {floor: numbers[stroke] for floor, stroke in strokes.items()}

    def _show(self, active: str, rendered: str) -> None:
        """Keep the colour attributes that the object shows and renders; if it had none, take the example's."""
        colours, theirs = self.obj.data.color_attributes, self._paint.ground.data.color_attributes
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
    spoilt, obj.data = obj.data, bpy.data.meshes[name, None]
    bpy.data.meshes.remove(spoilt)


def _put_back(obj: bpy.types.Object, spare: bpy.types.Mesh) -> None:
    spoilt, obj.data = obj.data, spare
    name, spare.use_fake_user = spoilt.name, spoilt.use_fake_user
    bpy.data.meshes.remove(spoilt)
    spare.name = name


def _is_blank(held: Map, values: Values) -> bool:
    """Whether a map holds no work: nothing but black or zero, or one material."""
    if held.name == MATERIALS:
        return bool((values == values[:1]).all())
    return not values[:, :3].any() and (values[:, 3:] == values[:1, 3:]).all()


def _fitted(name: str, ending: str = "") -> str:
    return name.encode()[: LONGEST_NAME - len(ending)].decode(errors="ignore") + ending


def _kept_names(name: str) -> Iterator[str]:
    return (_fitted(name, f"{KEPT}.{number:03}" if number else KEPT) for number in count())


def _is_copy(other: Map, held: Map) -> bool:
    """Whether a map is one that was set aside from another."""
    is_named = other.is_kept and held.name.startswith(other.name.rpartition(KEPT)[0])
    return is_named and (other.domain, other.data_type) == (held.domain, held.data_type)
