"""Reads the example's paint into core's types."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Ints
from ...core.errors import LikewiseError
from ...core.maps.paint import ImageSupport, Layer, MeshSupport
from ...core.maps.painting import Painting
from ...core.maps.resolution import face_width
from ...core.maps.sheet import MOST_OF, Domain, Plot, Sheet
from .arrays import read
from .paint_images import read_image
from .paint_layers import Paints, Values, read_sheet, shaped_mesh
from .paint_list import Map, offered_maps
from .site import SceneFloor, Site

MOST_MAPS = 256
MOST_VALUES = 200_000_000  # numbers in all the example's maps: 800 MB
SAME = 1e-4  # corners that differ less hold the same paint


class ExamplePaint:
    """The maps of an example, numbered as the layers of its `painting`."""

    def __init__(self, site: Site, example: SceneFloor, images: Sequence[bpy.types.Image]) -> None:
        self.ground = ground = example.ground[0]
        self.materials = [slot.material for slot in ground.material_slots]
        self.maps: list[Map] = []
        self.spots: list[Domain] = []  # where on a target to read each: a corner may follow its vertex or its face
        offered, layers = offered_maps(ground, list(images)), []
        with _painted_mesh(site, example, offered) as (mesh, plot):
            _check_size(ground, offered, plot.sheet)
            reader = _Reader(ground, mesh, plot)
            self.detail = face_width(plot)
            for held in offered:
                if held.kind == "IMAGE":
                    layer, spots = reader.image(next(image for image in images if image.name == held.name)), held.domain
                    self.detail = 0.0
                else:
                    layer, spots = reader.layer(held)
                # One material on the floor is a finish, whatever its sides are made of.
                if held.kind != "MATERIALS" or np.ptp(layer.values[plot.faces]):
                    self.maps.append(held)
                    self.spots.append(spots)
                    layers.append(layer)
            self.painting = Painting(example.floor, plot.sheet.positions[:, :2], reader.triangles, layers)


@contextmanager
def _painted_mesh(site: Site, example: SceneFloor, maps: list[Map]) -> Iterator[tuple[bpy.types.Mesh, Plot]]:
    """The stored mesh or, if modifiers make much of the floor, as a Mirror does, the evaluated one."""
    ground, depsgraph = example.ground[0], bpy.context.evaluated_depsgraph_get()
    matrix, evaluated = site.geometry.matrix(ground), ground.evaluated_get(depsgraph)
    if not ground.data.is_editmode:
        plot = Plot(read_sheet(shaped_mesh(ground, depsgraph), matrix), example.floor, example.whole)
        survive = all(held.name in evaluated.data.attributes for held in maps if held.kind == "ATTRIBUTE")
        is_covered = plot.sheet.shadows[plot.faces].sum() >= MOST_OF * example.floor.polygon.area
        if is_covered or not survive:
            yield ground.data, plot
            return
    try:
        mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=depsgraph)
        yield mesh, Plot(read_sheet(mesh, matrix), example.floor, example.whole)
    finally:
        evaluated.to_mesh_clear()


def _check_size(ground: bpy.types.Object, maps: list[Map], sheet: Sheet) -> None:
    values = sum(sheet.count(held.domain) * (4 if held.is_colour else 1) for held in maps)
    if len(maps) > MOST_MAPS or values > MOST_VALUES:
        raise LikewiseError(
            f"'{ground.name}' has {len(maps)} maps with {values:,} values, and the limits are {MOST_MAPS} and "
            f"{MOST_VALUES:,}. Use a copy with fewer maps or fewer vertices."
        )


class _Reader:
    """The layers of one mesh, on the triangles of one floor."""

    def __init__(self, ground: bpy.types.Object, mesh: bpy.types.Mesh, plot: Plot) -> None:
        self._ground, self._mesh, self._plot, self._sheet = ground, mesh, plot, plot.sheet
        # On a shared terrain, the paint round a lot is not the example's: a neighbour may be a target.
        own = plot.elements("FACE")
        self._is_cropped = not plot.whole and plot.sheet.shadows[own].sum() > 0.7 * plot.floor.polygon.area
        faces = own if self._is_cropped else plot.faces
        if not len(faces):
            raise LikewiseError(f"'{ground.name}' has no faces of its own to hold paint. Apply its modifiers first.")
        chosen = np.zeros(self._sheet.count("FACE"), bool)
        chosen[faces] = True
        corners = read(mesh.loop_triangles, "loops", 3, np.uint32).view(np.int32)
        self._corners = corners[chosen[self._sheet.faces[corners[:, 0]]]]
        self.triangles = self._sheet.corners[self._corners]
        self._paints = Paints(ground, mesh, None if plot.whole else np.unique(self.triangles))
        self._supports: dict[Domain, MeshSupport] = {}

    def layer(self, held: Map) -> tuple[Layer, Domain]:
        """A map, and where on a target to read it."""
        values, domain = self._paints.read(held), held.domain
        is_labels = values.dtype.kind != "f"
        values = values.astype(np.int32) if is_labels else np.nan_to_num(values, copy=False, posinf=0, neginf=0)
        if domain == "EDGE":
            return Layer(self._at_vertices(values, is_labels), self._support("POINT"), is_labels), domain
        if domain == "CORNER":
            values, domain = self._simplest(values)
        return Layer(values, self._support(domain), is_labels), domain

    def image(self, image: bpy.types.Image) -> Layer:
        uvs = next((layer for layer in self._mesh.uv_layers if layer.active_render), None)
        if uvs is None:
            raise LikewiseError(f"'{self._ground.name}' has no UV map to place '{image.name}'. Unwrap it first.")
        corners = np.nan_to_num(read(uvs.uv, "vector", 2))[self._corners]
        return Layer(read_image(image), ImageSupport(corners, *image.size))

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
