"""Transfer Maps, for the operator and the console alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.errors import LikewiseError
from ..core.geometry.mesh import compact
from ..core.mapping.alignment import Alignment, rank_alignments
from ..core.maps.sheet import Domain, Plot
from ..core.maps.soft import SoftTransfer
from ..core.maps.transfer import Example, Transfer
from ..core.steps import Progress, Steps, finish, part_of
from .paint.images import UV_NAME, Bake
from .paint.layers import Values
from .paint.listing import Map, listed_images, offered_by_all, unticked
from .paint.reading import ExamplePaint
from .paint.writing import Repaint, check_paintable, commit_all
from .scene.records import stored_alignment
from .scene.selection import object_mode
from .scene.site import FloorLike, Floors, Refusal, SceneFloor, Site, floor_list, usable_targets
from .settings.maps import RESOLUTION

BATCH = 100_000  # points read between two looks at Esc
MOST_VALUES = 400_000_000  # written in one run: 1.6 GB


@dataclass(frozen=True)
class Options:
    mode: Literal["CRISP", "SOFT"] = "CRISP"
    output: Literal["MESH", "IMAGE"] = "MESH"
    resolution: int = RESOLUTION["default"]
    subdivide: bool = True
    maps: Sequence[str] | None = None
    images: Sequence[bpy.types.Image] = ()

    def __post_init__(self) -> None:
        for name, choices in (("mode", ("CRISP", "SOFT")), ("output", ("MESH", "IMAGE"))):
            if getattr(self, name) not in choices:
                raise LikewiseError(f"{getattr(self, name)!r} is no {name}. Use '{choices[0]}' or '{choices[1]}'.")
        if self.resolution not in range(RESOLUTION["min"], RESOLUTION["max"] + 1):
            raise LikewiseError(f"Use a resolution from {RESOLUTION['min']} to {RESOLUTION['max']} pixels.")
        for image in self.images:
            if not isinstance(image, bpy.types.Image):
                raise LikewiseError(f"{image!r} is not an image. Pass one such as bpy.data.images['Mask'].")


@dataclass
class MapsResult:
    """What one target got. A target that could not be used has only an `error`, which is also its note."""

    name: str
    target: bpy.types.Object | None = None
    written: list[str] = field(default_factory=list)
    images: dict[str, bpy.types.Image] = field(default_factory=dict)  # by the name of the map, if they were baked
    notes: list[str] = field(default_factory=list)
    error: str | None = None


def transfer_maps(
    example: FloorLike,
    targets: Floors,
    *,
    maps: Iterable[str] | None = None,
    images: Iterable[bpy.types.Image] = (),
    mode: Literal["CRISP", "SOFT"] = "CRISP",
    output: Literal["MESH", "IMAGE"] = "MESH",
    resolution: int = RESOLUTION["default"],
    subdivide: bool = True,
    terrain: bpy.types.Object | None = None,
) -> list[MapsResult]:
    """Carry the paint on the floor `example` to each of `targets`, under its own names.

    `maps` names what to carry; by default, all that is ticked. `images` are further maps, placed by the example's UVs.
    "SOFT" averages as the paper does. The output "IMAGE" bakes images of `resolution` pixels and adds no vertex.
    `subdivide` lets a coarse target be cut. `terrain` names the mesh that lots lie over.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    names = [maps] if isinstance(maps, str) else None if maps is None else list(maps)
    pictures = list(images) if isinstance(images, Iterable) and not isinstance(images, str) else [images]
    options = Options(mode, output, resolution, bool(subdivide), names, pictures)
    was = bpy.context.active_object.mode if bpy.context.active_object else "OBJECT"
    results = finish(transfer_steps(bpy.context, example, targets, options, terrain))
    if was != "OBJECT":
        bpy.ops.object.mode_set(mode=was)
    return results


def transfer_steps(
    context: bpy.types.Context,
    example: FloorLike,
    targets: Floors,
    options: Options,
    terrain: bpy.types.Object | None = None,
) -> Steps[list[MapsResult]]:
    """The whole job. It ends in Object Mode."""
    with object_mode(context):
        site = Site(context, terrain)
        source = site.example(example)
        run = _Run(site, source, options)
        found = yield from part_of(site.target_steps(source, floor_list(targets)), 0.0, 0.1)
        floors = [_paintable(floor) for floor in found]
        usable = usable_targets(source, floors)
        grounds: dict[bpy.types.Object, list[SceneFloor]] = {}
        for floor in usable:
            for ground in floor.ground:
                grounds.setdefault(ground, []).append(floor)
        repaints, done, total = [], 0, sum(map(len, grounds.values()))
        for ground, sharing in grounds.items():
            start, end = (0.1 + 0.9 * count / total for count in (done, done + len(sharing)))
            repaints.append((yield from part_of(run.plan(ground, sharing), start, end)))
            done += len(sharing)
        commit_all(repaints)
    by_ground = dict(zip(grounds, repaints, strict=True))
    return [
        run.result(floor, [by_ground[ground] for ground in floor.ground])
        if isinstance(floor, SceneFloor)
        else MapsResult(floor.name, notes=[floor.reason], error=floor.reason)
        for floor in floors
    ]


def _paintable(floor: SceneFloor | Refusal) -> SceneFloor | Refusal:
    if isinstance(floor, SceneFloor):
        try:
            for ground in floor.ground:
                check_paintable(ground)
        except LikewiseError as error:
            return Refusal(floor.floor.name, str(error))
    return floor


def _alignment(example: SceneFloor, target: SceneFloor) -> Alignment:
    """That of the target's layout or, if it has none yet, the one that a layout will take."""
    return stored_alignment(example, target) or rank_alignments(example.floor.outline, target.floor.outline)[0]


class _Run:
    """One example's paint on its way to its targets."""

    def __init__(self, site: Site, example: SceneFloor, options: Options) -> None:
        self._site, self._floor, self._options = site, example, options
        ground = example.ground[0]
        images = list(dict.fromkeys([*listed_images(ground), *options.images]))
        unpainted = LikewiseError(
            f"'{ground.name}' has no paint. Give it a colour attribute or a vertex group, "
            "or select the painted floor last to make it active."
        )
        if not offered_by_all([ground for ground in example.ground if ground.type == "MESH"], images):
            raise unpainted
        self._paint = ExamplePaint(site, example, images)
        if not self._paint.maps:
            raise unpainted
        self._example, self._layers = Example(self._paint.painting), self._chosen(ground)
        self._written: dict[SceneFloor, list[str]] = {}
        self._values = 0
        self._transfer = lru_cache(1)(self._new_transfer)  # the planks of one floor follow each other

    def _chosen(self, ground: bpy.types.Object) -> list[int]:
        names = [held.name for held in self._paint.maps]
        wanted = set(names) - unticked(ground) if self._options.maps is None else self._options.maps
        for name in wanted:
            if name not in names:
                raise LikewiseError(f"'{ground.name}' has no map called {name!r}. It has: {', '.join(names)}.")
        if not wanted:
            raise LikewiseError(f"None of the maps of '{ground.name}' is chosen. Tick one in the Maps panel.")
        return [layer for layer, name in enumerate(names) if name in wanted]

    def plan(self, ground: bpy.types.Object, floors: list[SceneFloor]) -> Steps[Repaint]:
        """The new paint of the floors that share one object."""
        repaint, maps = Repaint(self._site, self._floor, self._paint, ground, floors), self._paint.maps
        is_baked = self._options.output == "IMAGE"
        baked = [layer for layer in self._layers if is_baked and maps[layer].kind != "MATERIALS"]
        stored = {
            layer: to for layer in self._layers if layer not in baked and (to := repaint.destination(maps[layer]))
        }
        repaint.survey(list(stored.values()))
        if baked:
            axis = float(np.arctan2(repaint.obj.matrix_world[1][0], repaint.obj.matrix_world[0][0]))
            repaint.bake = Bake(repaint.obj, repaint.sheet, axis, self._options.resolution)
        if any(not channel.layers.isdisjoint(stored) for _, channel in self._paint.painting.channels):
            yield from part_of(repaint.refine(self._options.subdivide and not is_baked), 0.0, 0.3)
        for index, floor in enumerate(floors):
            start, end = (0.3 + 0.7 * done / len(floors) for done in (index, index + 1))
            yield from part_of(self._paint_floor(floor, repaint, stored, baked), start, end)
        return repaint

    def _paint_floor(
        self, floor: SceneFloor, repaint: Repaint, stored: dict[int, Map], baked: list[int]
    ) -> Steps[None]:
        yield Progress(f"Painting {floor.floor.name}", 0.0)
        transfer = self._transfer(floor)
        kinds: dict[tuple[Domain, Domain], list[int]] = {}
        for layer, destination in stored.items():
            spots = self._paint.spots[layer] if destination.domain == "CORNER" else destination.domain
            kinds.setdefault((destination.domain, spots), []).append(layer)
        for (domain, spots), layers in kinds.items():
            points, order = _points(repaint.plots[floor], domain, spots)
            found = yield from self._read(transfer.values, points, layers, floor)
            for layer, values in zip(layers, found, strict=True):
                repaint.add(floor, stored[layer], values[order])
        if repaint.bake:
            pixels, points = repaint.bake.pixels_of(floor.floor, floor.whole)
            found = yield from self._read(transfer.values, points, baked, floor)
            for layer, values in zip(baked, found, strict=True):
                repaint.bake.add(self._paint.maps[layer], pixels, values)
        names = {layer: held.name for layer, held in stored.items()} | {n: self._paint.maps[n].name for n in baked}
        self._written[floor] = [names[layer] for layer in sorted(names)]

    def _new_transfer(self, floor: SceneFloor) -> Transfer | SoftTransfer:
        alignment = _alignment(self._floor, floor)
        if self._options.mode == "SOFT":
            return SoftTransfer(self._paint.painting, floor.floor, alignment)
        return Transfer(self._example, floor.floor, alignment)

    def _read(
        self, values: Callable[[Floats, list[int]], list[Values]], points: Floats, layers: list[int], floor: SceneFloor
    ) -> Steps[list[Values]]:
        """The values of some layers at many points, a batch at a time."""
        likes = [self._paint.painting.layers[layer].values for layer in layers]
        self._values += len(points) * sum(like.shape[1] for like in likes)
        if self._values > MOST_VALUES:
            raise LikewiseError(
                f"With '{floor.floor.name}', the maps come to over {MOST_VALUES:,} values. "
                "Tick fewer maps, or select fewer targets at a time."
            )
        found = [np.empty((len(points), like.shape[1]), like.dtype) for like in likes]
        for start in range(0, len(points), BATCH):
            yield Progress(f"Painting {floor.floor.name}", start / len(points))
            for whole, part in zip(found, values(points[start : start + BATCH], layers), strict=True):
                whole[start : start + BATCH] = part
        return found

    def result(self, floor: SceneFloor, repaints: list[Repaint]) -> MapsResult:
        images = {held.name: image for held, image in repaints[0].images.items()}
        notes = list(dict.fromkeys(note for repaint in repaints for note in repaint.notes[floor]))
        if images:
            notes.append(f"Baked to images such as '{next(iter(images.values())).name}', for UV map '{UV_NAME}'.")
        return MapsResult(floor.floor.name, floor.owner, self._written[floor], images, notes)


def _points(plot: Plot, domain: Domain, spots: Domain) -> tuple[Floats, Values | slice]:
    """Where to read for a floor, and which reading each element takes: corners may share a vertex's or a face's."""
    elements = plot.elements(domain)
    if domain != "CORNER" or spots not in ("POINT", "FACE"):
        return plot.sheet.points(domain, elements), slice(None)
    owners = (plot.sheet.corners if spots == "POINT" else plot.sheet.faces)[elements]
    used, order = compact(owners, plot.sheet.count(spots))
    return plot.sheet.points(spots, used), order
