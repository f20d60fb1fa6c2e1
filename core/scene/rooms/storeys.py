"""Works out the storeys that a floor reference names: their outlines, the terrain under them and the walls on them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.polygons import points_over
from ...geometry.surface import LEVEL
from ..floor import Floor, own_axis
from ..floor_ref import FloorRef
from ..floors.faces import picked_faces
from ..floors.joined import JoinedFloors
from ..floors.terrain import Terrain, count_standing, share_over, terrain_under
from ..floors.walkable import no_area, walkable_floor
from ..items.index import SceneIndex
from ..objects import SceneObject
from ..walls.enclosure import Enclosure
from .contents import RoomContents
from .room import Room

FloorObjects = tuple[SceneObject, ...]  # the owner first


@dataclass(frozen=True, eq=False)
class Storey:
    """One connected floor, which walls may part into rooms."""

    enclosure: Enclosure
    floor_objects: FloorObjects
    paint_objects: FloorObjects
    asked: FloorRef
    terrain: SceneObject | None
    is_raised: bool = False
    is_alone: bool = True  # it is one room, and its objects have no other
    first_number: int = 1  # of its rooms, among all of its objects'

    @property
    def floors(self) -> list[Floor]:
        """Of its rooms."""
        return self.enclosure.rooms

    def room(self, floor: Floor, ignored: Collection[SceneObject]) -> Room:
        """The room on one of its `floors`."""
        if not self.is_alone:
            which = "grounds" if floor.is_outdoors else f"room {self.first_number + self.floors.index(floor)}"
            floor = replace(floor, name=f"{floor.name}, {which}")
        if self.asked.is_faces:
            return self._room(floor, self.asked, False, ignored)
        return self._room(floor, replace(self.asked, extent=""), self.is_alone, ignored)

    def _room(self, floor: Floor, asked: FloorRef, is_alone: bool, ignored: Collection[SceneObject]) -> Room:
        contents = RoomContents(floor, self.enclosure, ignored)
        return Room(contents, self.floor_objects, is_alone, self.paint_objects, asked, self.terrain, self.is_raised)


class StoreyFinder:
    """Works out each floor once, however many of its rooms are asked for. The `furniture` is never architecture."""

    def __init__(self, index: SceneIndex, furniture: Collection[SceneObject], terrain: SceneObject | None) -> None:
        self._index, self._furniture = index, furniture
        self._joined = JoinedFloors(index, furniture)
        self._named_terrain = terrain and Terrain(terrain, index.once(walkable_floor, terrain).surface)
        self._floors: dict[tuple[frozenset[SceneObject], str], list[Floor]] = {}
        self._enclosures: dict[tuple[Floor, SceneObject | None], Enclosure] = {}

    def of_example(self, ref: FloorRef) -> list[Storey]:
        return self._storeys(ref, lambda floor, objects: self._example(floor, objects, ref))

    def of_target(self, ref: FloorRef, example: Room) -> list[Storey]:
        return self._storeys(ref, lambda floor, objects: self._target(floor, objects, ref, example))

    def _storeys(self, ref: FloorRef, storey_on: Callable[[Floor, FloorObjects], Storey]) -> list[Storey]:
        objects = self._objects_of(ref)
        storeys = [storey_on(floor, objects) for floor in self._floors_of(ref, objects)]
        counts = [len(storey.floors) for storey in storeys]
        return [
            replace(storey, is_alone=sum(counts) == 1, first_number=int(last) - len(storey.floors) + 1)
            for storey, last in zip(storeys, np.cumsum(counts), strict=True)
        ]

    def _objects_of(self, ref: FloorRef) -> FloorObjects:
        owner, *joined = (self._index.by_original[original] for original in (ref.owner, *ref.joined))
        if owner.type != "MESH":
            self._index.once(walkable_floor, owner)  # refuses all but curves and instances
        if not joined and not ref.is_faces and owner.type in ("MESH", "EMPTY"):
            return tuple(self._joined.objects_with(owner))
        return tuple(dict.fromkeys([owner, *joined]))

    def _floors_of(self, ref: FloorRef, objects: FloorObjects) -> list[Floor]:
        """One for each separate outline."""
        key = frozenset(objects), ref.extent if ref.is_faces else ""
        if key not in self._floors:
            owner = objects[0]
            walkable, outlines = picked_faces(owner, ref.extent) if ref.is_faces else self._joined.outlines_of(objects)
            if not outlines:
                raise no_area(owner.name)
            axis = own_axis(owner.matrix, is_mirrored=owner.is_mirrored) - owner.axis_turn
            self._floors[key] = [Floor(owner.name, each, walkable.surface_of(each), axis=axis) for each in outlines]
        return self._floors[key]

    def _example(self, floor: Floor, objects: FloorObjects, ref: FloorRef) -> Storey:
        owner, terrain, is_raised = objects[0], self._named_terrain_under(floor), False
        found = None if terrain else terrain_under(floor, owner, self._index)
        if found:
            on_floor, on_terrain = count_standing(floor, owner, found, self._index)
            is_raised = on_floor > on_terrain / 10
            holds_paint = found.obj.is_painted and not owner.is_painted
            if not is_raised and (on_terrain or holds_paint or owner.is_line):
                terrain = found
        under = terrain.obj if terrain else None
        paint_objects = (under,) if under and not owner.is_painted else objects
        return Storey(self._enclosure(floor, objects, terrain), objects, paint_objects, ref, under, is_raised)

    def _target(self, floor: Floor, objects: FloorObjects, ref: FloorRef, example: Room) -> Storey:
        owner, terrain = objects[0], self._named_terrain_under(floor)
        if terrain is None and (owner.is_line or not example.is_raised):
            found = terrain_under(floor, owner, self._index, example.terrain)
            if found and (example.terrain or owner.is_line or self._is_lot(floor, objects, found)):
                terrain = found
        under = terrain.obj if terrain else None
        return Storey(self._enclosure(floor, objects, terrain), objects, (under,) if under else objects, ref, under)

    def _named_terrain_under(self, floor: Floor) -> Terrain | None:
        named = self._named_terrain
        return named if named and share_over(named, floor.polygon, self._index) > 0.5 else None

    def _is_lot(self, floor: Floor, objects: FloorObjects, terrain: Terrain) -> bool:
        """With no example to go by, only bare outlines over slopes are lots. A house on a hill is not."""
        is_sloped = np.ptp(terrain.surface.heights(points_over(floor.polygon))) > 10 * LEVEL
        if not is_sloped or any(obj.size[2] >= LEVEL for obj in objects):
            return False
        return not Enclosure(floor, self._index, set(objects), {terrain.obj, *self._furniture}).has_walls

    def _enclosure(self, floor: Floor, objects: FloorObjects, terrain: Terrain | None) -> Enclosure:
        key = floor, terrain.obj if terrain else None
        if key not in self._enclosures:
            dropped = replace(floor, surface=terrain.surface) if terrain else floor
            under = dict.fromkeys([*objects, terrain.obj] if terrain else objects)
            self._enclosures[key] = Enclosure(dropped, self._index, under, self._furniture)
        return self._enclosures[key]
