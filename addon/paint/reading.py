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
from ...core.maps.paint import ImageSupport, Layer, MeshSupport
from ...core.maps.painting import Painting
from ...core.maps.resolution import face_width
from ...core.maps.sheet import Domain, Plot, Sheet
from ..scene.arrays import read
from ..scene.site import SceneFloor, Site
from .images import read_image
from .layers import Paints, Values, converted, read_sheet, shaped_mesh
from .listing import Map, held_maps, offered_by_all

MOST_MAPS = 256
MOST_VALUES = 200_000_000  # numbers in all the example's maps: 800 MB
CROPPABLE = 0.7  # if faces with their middles on a lot cover less of it, the mesh is too coarse to do without others
SAME = 1e-4  # corners that differ less hold the same paint


class ExamplePaint:
    """The maps of an example, numbered as the layers of its `painting`."""

    def __init__(self, site: Site, example: SceneFloor, images: Sequence[bpy.types.Image]) -> None:
        grounds = [ground for ground in example.ground if ground.type == "MESH"]
        self.ground = grounds[0]
        self.materials = [material for ground in grounds for material in _materials(ground)]
        self.maps: list[Map] = []
        self.spots: list[Domain] = []  # where on a target to read each: a corner may follow its vertex or its face
        offered, layers = offered_by_all(grounds, images), []
        with ExitStack() as stack:
            parts = [stack.enter_context(_painted_part(site, example, ground)) for ground in grounds]
            plot = parts[0].plot
            if len(parts) > 1:
                plot = Plot(Sheet.joined([part.plot.sheet for part in parts]), example.floor, example.whole)
            _check_size(self.ground, offered, plot.sheet)
            reader = _Reader(parts, plot)
            self.detail = 0.0 if images else face_width(plot)
            for held in offered:
                if held.kind == "IMAGE":
                    layer, spots = reader.image(next(image for image in images if image.name == held.name)), held.domain
                else:
                    layer, spots = reader.layer(held)
                # One material on the floor is a finish, whatever its sides are made of.
                if held.kind != "MATERIALS" or len(self._used_materials(layer.values[plot.faces])) > 1:
                    self.maps.append(held)
                    self.spots.append(spots)
                    layers.append(layer)
            self.painting = Painting(example.floor, plot.sheet.positions[:, :2], reader.triangles, layers)

    def _used_materials(self, numbers: Values) -> set[bpy.types.Material | None]:
        return {self.materials[number] for number in np.unique(numbers)}


def _materials(ground: bpy.types.Object) -> list[bpy.types.Material | None]:
    return [slot.material for slot in ground.material_slots] or [None]


class _Part(NamedTuple):
    """One of the objects that hold the example's paint."""

    ground: bpy.types.Object
    mesh: bpy.types.Mesh
    plot: Plot


@contextmanager
def _painted_part(site: Site, example: SceneFloor, ground: bpy.types.Object) -> Iterator[_Part]:
    """With its stored mesh or, if modifiers make much of the floor, as a Mirror does, with the evaluated one."""
    depsgraph, matrix = bpy.context.evaluated_depsgraph_get(), site.geometry.matrix(ground)
    evaluated = ground.evaluated_get(depsgraph)
    if not ground.data.is_editmode:
        plot = Plot(read_sheet(shaped_mesh(ground, depsgraph), matrix), example.floor, example.whole)
        survive = all(held.name in evaluated.data.attributes for held in held_maps(ground) if held.kind == "ATTRIBUTE")
        if not ground.modifiers or not survive or plot.is_covered:
            yield _Part(ground, ground.data, plot)
            return
    try:
        mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=depsgraph)
        yield _Part(ground, mesh, Plot(read_sheet(mesh, matrix), example.floor, example.whole))
    finally:
        evaluated.to_mesh_clear()


def _check_size(ground: bpy.types.Object, maps: list[Map], sheet: Sheet) -> None:
    values = sum(sheet.count(held.domain) * (4 if held.is_colour else 1) for held in maps)
    if len(maps) > MOST_MAPS or values > MOST_VALUES:
        raise LikewiseError(
            f"'{ground.name}' has {len(maps)} maps with {values:,} values, and the limits are {MOST_MAPS} and "
            f"{MOST_VALUES:,}. Use a copy with fewer maps or fewer vertices."
        )


def _triangles(mesh: bpy.types.Mesh) -> Ints:
    """(m, 3) face corners."""
    return read(mesh.loop_triangles, "loops", 3, np.uint32).view(np.int32)


class _Reader:
    """The layers of some meshes, joined, on the triangles of one floor."""

    def __init__(self, parts: list[_Part], plot: Plot) -> None:
        self._parts, self._plot, self._sheet = parts, plot, plot.sheet
        # On a shared terrain, the paint round a lot is not the example's: a neighbour may be a target.
        own = plot.elements("FACE")
        self._is_cropped = not plot.whole and plot.sheet.shadows[own].sum() > CROPPABLE * plot.floor.polygon.area
        faces = own if self._is_cropped else plot.faces
        if not len(faces):
            name = parts[0].ground.name
            raise LikewiseError(f"'{name}' has no faces of its own to hold paint. Apply its modifiers first.")
        chosen = np.zeros(self._sheet.count("FACE"), bool)
        chosen[faces] = True
        firsts = accumulate((len(part.mesh.loops) for part in parts), initial=0)
        corners = np.concatenate([_triangles(part.mesh) + first for part, first in zip(parts, firsts, strict=False)])
        self._corners = corners[chosen[self._sheet.faces[corners[:, 0]]]]
        self.triangles = self._sheet.corners[self._corners]
        wanted = None if plot.whole or len(parts) > 1 else np.unique(self.triangles)
        self._paints = [Paints(part.ground, part.mesh, wanted) for part in parts]
        self._supports: dict[Domain, MeshSupport] = {}

    def layer(self, held: Map) -> tuple[Layer, Domain]:
        """A map, and where on a target to read it."""
        pieces = list(self._pieces(held))
        values, domain = pieces[0] if len(pieces) == 1 else np.concatenate(pieces), held.domain
        is_labels = values.dtype.kind != "f"
        values = values.astype(np.int32) if is_labels else np.nan_to_num(values, copy=False, posinf=0, neginf=0)
        if domain == "EDGE":
            return Layer(self._at_vertices(values, is_labels), self._support("POINT"), is_labels), domain
        if domain == "CORNER":
            values, domain = self._simplest(values)
        return Layer(values, self._support(domain), is_labels), domain

    def image(self, image: bpy.types.Image) -> Layer:
        uvs = []
        for ground, mesh, _ in self._parts:
            layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
            if layer is None:
                raise LikewiseError(f"'{ground.name}' has no UV map to place '{image.name}'. Unwrap it first.")
            uvs.append(np.nan_to_num(read(layer.uv, "vector", 2)))
        return Layer(read_image(image), ImageSupport(np.concatenate(uvs)[self._corners], *image.size))

    def _pieces(self, wanted: Map) -> Iterator[Values]:
        """A map on each part; zero where it is missing. Materials are numbered through all the parts' slots."""
        slots = 0
        for (ground, _, plot), paints in zip(self._parts, self._paints, strict=True):
            held = next((held for held in held_maps(ground) if held[:2] == wanted[:2]), None)
            if wanted.kind == "MATERIALS":
                yield slots + paints.read(wanted).clip(0, len(_materials(ground)) - 1)
                slots += len(_materials(ground))
            elif held is None:
                yield converted(np.zeros((plot.sheet.count(wanted.domain), 1)), wanted)
            elif held.domain == wanted.domain:
                yield converted(paints.read(held), wanted)
            else:
                raise LikewiseError(
                    f"'{wanted.name}' has another domain on '{ground.name}' than on the rest of the floor. "
                    "Convert the attribute, so that all agree."
                )

    def _support(self, domain: Domain) -> MeshSupport:
        if domain not in self._supports:
            trusted = None
            if self._is_cropped:
                trusted = np.zeros(self._sheet.count(domain), bool)
                trusted[self._plot.elements(domain)] = True
            cells = self.triangles if domain == "POINT" else self._corners
            self._supports[domain] = MeshSupport(self._sheet.faces[cells] if domain == "FACE" else cells, trusted)
        return self._supports[domain]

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
