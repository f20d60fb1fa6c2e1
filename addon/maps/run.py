"""One example's paint on its way to its targets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats, Ints
from ...core.errors import LikewiseError
from ...core.geometry.mesh import compact
from ...core.geometry.surface import Surface
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.relief import Fade
from ...core.maps.sheet import Domain
from ...core.maps.steered_paint import CarriedMaps
from ...core.maps.transfer import PaintedExample
from ...core.maps.under_buildings import built_on, paint_under_buildings
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ...core.steps import Progress, Steps, part_of
from ..blender.journal import Journal
from ..blender.maps import FACE_MATERIALS, RELIEF, Map, listed_images, unticked
from ..scene.reader import SceneReader
from ..scene.results import TransferResult
from ..scene.scale import size_notes
from .baking import UV_NAME, Bake
from .look import ExampleLook
from .lots import Lots
from .mesh_paint import Values
from .objects import painted_objects
from .options import MapsOptions
from .reading import ExamplePaint
from .relief import is_shaped, relief_fade
from .writing import Repaint, commit_all

BATCH = 100_000  # points read between two looks at Esc
MOST_VALUES = 400_000_000  # written in one run: 1.6 GB

TransferTo = Callable[[Room], CarriedMaps]


class NothingToCarryError(LikewiseError):
    """An example has no paint, or none is chosen. Transfer then carries its layout alone."""


@dataclass
class MapsResult(TransferResult):
    written: list[str] = field(default_factory=list)
    images: dict[str, bpy.types.Image] = field(default_factory=dict)  # by the name of the map, if they were baked


class MapsRun:
    """First `plan`, which changes nothing, and then `commit`. Both need Object Mode.

    Unless the artist has asked for paint alone, a floor `keeps_material` where the example has its main one.
    """

    def __init__(self, reader: SceneReader, example: Room, options: MapsOptions, *, keeps_material: bool) -> None:
        self._reader, self._example, self._options, self._keeps_material = reader, example, options, keeps_material
        obj = painted_objects(example)[0]
        images = list(dict.fromkeys([*listed_images(obj), *options.images]))
        unpainted = NothingToCarryError(
            f"'{obj.name}' has no paint, material or scatter. Give it one, "
            "or select the finished floor last to make it active."
        )
        if not any(each.type == "MESH" and each.data.polygons for each in painted_objects(example)):
            raise unpainted
        self._example_paint = ExamplePaint(example, images)
        look = ExampleLook(example, self._example_paint)
        if not self._example_paint.maps and look.is_bare:
            raise unpainted
        self._look = look if options.look else None
        self.painted, self.numbers = PaintedExample(self._example_paint.paint), self._chosen(obj)
        painted = [number for number, each in enumerate(self._example_paint.maps) if each != RELIEF]
        self._under = paint_under_buildings(self._example_paint.paint, example.contents.obstacles, painted)
        if example.floor.may_be_outdoors:  # outdoors, a vertex group says where something grows
            groups = (number for number in painted if self._example_paint.maps[number].kind == "GROUP")
            self._under = dict.fromkeys(groups, np.zeros(1)) | self._under
        self._repaints: dict[SceneObject, Repaint] = {}
        self._written: dict[Room, list[str]] = {}
        self.surfaces: dict[Room, Surface] = {}  # after `plan`: the new ground of each floor that takes relief
        self._values = 0

    def plan(self, targets: list[Room], transfer_to: TransferTo) -> Steps[None]:
        """Work out the paint of all the targets, which must be `paintable`. `transfer_to` fits `painted` to one."""
        self._lots = Lots(self._reader, self._example, targets)
        self._transfer_to = lru_cache(1)(transfer_to)  # the planks of one floor follow each other
        self._built_on = lru_cache(1)(lambda room: built_on(room.floor, room.contents.obstacles))
        rooms_on: dict[SceneObject, list[Room]] = {terrain: [] for terrain in self._lots.terrains_left()}
        for room in targets:
            for holder in room.paint_objects:
                rooms_on.setdefault(holder, []).append(room)
        done, total = 0, max(sum(map(len, rooms_on.values())), 1)
        for holder, rooms in rooms_on.items():
            start, end = done / total, (done + len(rooms)) / total
            self._repaints[holder] = yield from part_of(self._plan_object(holder, rooms), start, end)
            done += len(rooms)

    def commit(self, journal: Journal) -> None:
        """Write what was planned. A later failure in the journal's block takes it back."""
        commit_all(list(self._repaints.values()), journal)
        journal.at_last(self._lots.commit)

    def _chosen(self, obj: bpy.types.Object) -> list[int]:
        names = [paint_map.name for paint_map in self._example_paint.maps]
        wanted = set(names) - unticked(obj) if self._options.maps is None else self._options.maps
        for name in wanted:
            if name not in names:
                raise LikewiseError(f"'{obj.name}' has no map called {name!r}. It has: {', '.join(names) or 'none'}.")
        if not wanted and (self._look is None or self._look.is_bare):
            raise NothingToCarryError(f"None of the maps of '{obj.name}' is chosen. Tick one under Transfer > Paint.")
        return [number for number, name in enumerate(names) if name in wanted]

    def _plan_object(self, holder: SceneObject, rooms: list[Room]) -> Steps[Repaint]:
        """The new paint of the floors that share one object."""
        repaint, maps = Repaint(self._example, self._example_paint, holder, rooms, self._lots), self._example_paint.maps
        if not rooms:
            return repaint
        repaint.look = self._look
        if self._keeps_material:
            repaint.keep_own_material()
        is_baked = self._options.output == "IMAGE"
        fades = {} if is_baked else self._fades(repaint, rooms)
        numbers = [number for number in self.numbers if fades or maps[number] != RELIEF]
        baked = [number for number in numbers if is_baked and maps[number].kind != "MATERIALS"]
        stored = {number: to for number in numbers if number not in baked and (to := repaint.destination(maps[number]))}
        repaint.find_hand_paint(list(stored.values()))
        if baked:
            axis = float(np.arctan2(holder.matrix[1, 0], holder.matrix[0, 0]))
            repaint.bake = Bake(repaint.obj, repaint.sheet, axis, self._options.resolution)
        if any(not channel.map_numbers.isdisjoint(stored) for _, channel in self._example_paint.paint.channels):
            yield from part_of(self._cut(repaint, stored), 0.0, 0.3)
        for index, room in enumerate(rooms):
            start, end = (0.3 + 0.7 * done / len(rooms) for done in (index, index + 1))
            own = {number: to for number, to in stored.items() if to != RELIEF or room in fades}
            yield from part_of(self._paint_floor(room, repaint, own, baked, fades.get(room)), start, end)
        return repaint

    def _cut(self, repaint: Repaint, stored: dict[int, Map]) -> Steps[None]:
        """Relief and face materials show every face, so they get the finest grid, however coarse the example is."""
        allowed = self._options.subdivide and self._options.output == "MESH"
        detail = self._example_paint.detail if {RELIEF, FACE_MATERIALS}.isdisjoint(stored.values()) else 0.0
        yield from part_of(repaint.refine(allowed, detail), 0.0, 0.7)
        for number, paint_map in stored.items():
            for room in list(repaint.faces_of) if allowed and paint_map == FACE_MATERIALS else ():
                labels, takes_relief = partial(self._labels, number, room), RELIEF in stored.values()
                yield from part_of(repaint.follow_contours(room, labels, takes_relief=takes_relief), 0.7, 1.0)

    def _labels(self, number: int, room: Room, points: Floats) -> Steps[Ints]:
        (values,) = yield from self._read(points, [number], room)
        return values[:, 0]

    def _fades(self, repaint: Repaint, rooms: list[Room]) -> dict[Room, Fade]:
        """For the floors that take the example's relief."""
        if all(self._example_paint.maps[number] != RELIEF for number in self.numbers):
            return {}
        fades = {room: fade for room in rooms if (fade := relief_fade(self._example, room))}
        for room in rooms:
            if room not in fades and is_shaped(repaint.obj.data):
                repaint.notes[room].append(f"'{room.name}' keeps its shape, which you have changed.")
        return fades

    def _paint_floor(
        self, room: Room, repaint: Repaint, stored: dict[int, Map], baked: list[int], fade: Fade | None
    ) -> Steps[None]:
        yield Progress(f"Painting {room.name}", 0.0)
        kinds: dict[tuple[Domain, Domain], list[int]] = {}
        for number, destination in stored.items():
            spots = self._example_paint.spots[number] if destination.domain == "CORNER" else destination.domain
            kinds.setdefault((destination.domain, spots), []).append(number)
        for (domain, spots), numbers in kinds.items():
            points, order = _points(repaint.faces_of[room], domain, spots)
            found = yield from self._read(points, numbers, room)
            for number, values in zip(numbers, found, strict=True):
                if fade and stored[number] == RELIEF:
                    values[:, 0] = fade.faded(repaint.faces_of[room], values[:, 0])
                    self.surfaces[room] = fade.surface(repaint.faces_of[room], values[:, 0])
                repaint.add(room, stored[number], values[order])
        if repaint.bake:
            pixels, points = repaint.bake.pixels_of(room.floor, room.owns_its_paint)
            found = yield from self._read(points, baked, room)
            for number, values in zip(baked, found, strict=True):
                repaint.bake.add(self._example_paint.maps[number], pixels, values, self._lots.number_of(room))
        names = {number: paint_map.name for number, paint_map in stored.items()} | {
            n: self._example_paint.maps[n].name for n in baked
        }
        self._written[room] = [names[number] for number in sorted(names)]

    def _read(self, points: Floats, numbers: list[int], room: Room) -> Steps[list[Values]]:
        """The values of some maps at many points, a batch at a time."""
        likes = [self._example_paint.paint.maps[number].values for number in numbers]
        self._values += len(points) * sum(like.shape[1] for like in likes)
        if self._values > MOST_VALUES:
            raise LikewiseError(
                f"With '{room.name}', the maps come to over {MOST_VALUES:,} values. "
                "Tick fewer maps, or select fewer targets at a time."
            )
        found = [np.empty((len(points), like.shape[1]), like.dtype) for like in likes]
        for start in range(0, len(points), BATCH):
            yield Progress(f"Painting {room.name}", start / len(points))
            batches = self._transfer_to(room).values(points[start : start + BATCH], numbers)
            for whole, batch in zip(found, batches, strict=True):
                whole[start : start + BATCH] = batch
        for number, values in zip(numbers, found, strict=True):
            if number in self._under:
                values[shapely.contains_xy(self._built_on(room), *points.T)] = self._under[number]
        return found

    def result(self, room: Room) -> MapsResult:
        """Once the journal's block has ended."""
        repaints = [self._repaints[obj] for obj in room.paint_objects]
        images = repaints[0].images
        notes = size_notes(self._reader)
        notes += dict.fromkeys(note for repaint in repaints for note in repaint.notes[room])
        if images:
            notes.append(f"Baked to images such as '{next(iter(images.values())).name}', for UV map '{UV_NAME}'.")
        return MapsResult(room.name, room.owner.original, notes, written=self._written[room], images=images)


def _points(floor_faces: FloorFaces, domain: Domain, spots: Domain) -> tuple[Floats, Values | slice]:
    """Where to read for a floor, and which reading each element takes: corners may share a vertex's or a face's."""
    elements = floor_faces.elements(domain)
    if domain != "CORNER" or spots not in ("POINT", "FACE"):
        return floor_faces.sheet.points(domain, elements), slice(None)
    owners = (floor_faces.sheet.corners if spots == "POINT" else floor_faces.sheet.faces)[elements]
    used, order = compact(owners, floor_faces.sheet.count(spots))
    return floor_faces.sheet.points(spots, used), order
