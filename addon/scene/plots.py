"""Reads the ground of a floor object, with the terrain under it and the walls on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.floors.building import Building
from ...core.floors.ground import Ground
from ...core.floors.solids import Solid
from ...core.floors.surroundings import Surroundings
from ...core.floors.survey import Survey
from ...core.geometry.mesh import MeshInstance, merged
from ...core.geometry.polygons import grown, points_over
from ...core.geometry.surface import LEVEL
from ...core.scene.floor import Floor
from .faces import ground_of_faces
from .floors import read_ground
from .geometry import Geometry
from .patches import GAP, Patches
from .places import SceneFloor
from .records import SUITE, Place
from .terrain import Terrain, Terrains, is_line, is_painted


@dataclass(eq=False)
class Plot:
    """One connected piece of a floor, which walls may divide into rooms."""

    building: Building
    members: Mapping[bpy.types.Object, Floats]
    asked: Place
    ground: tuple[bpy.types.Object, ...]
    terrain: Terrain | None
    is_raised: bool
    alone: bool = True  # its objects have no other room
    first_number: int = 1

    @property
    def rooms(self) -> list[Floor]:
        return self.building.rooms

    def room(self, room: Floor, ignored: Collection[Solid]) -> SceneFloor:
        number = self.first_number + self.rooms.index(room)
        name = room.name if self.alone else f"{room.name}, {'grounds' if room.is_outdoors else f'room {number}'}"
        asked = self.asked if self.asked.is_faces else self.asked._replace(extent="")
        return self._floor(replace(room, name=name), asked, self.alone and not asked.is_faces, ignored)

    def suite(self, ignored: Collection[Solid]) -> SceneFloor:
        return self._floor(self.building.suite(), self.asked._replace(extent=SUITE), self.alone, ignored)

    def _floor(self, floor: Floor, asked: Place, alone: bool, ignored: Collection[Solid]) -> SceneFloor:
        survey, terrain = Survey(floor, self.building, ignored), self.terrain and self.terrain.obj
        return SceneFloor(survey, self.members, alone, self.ground, asked, terrain, self.is_raised)


class Plots:
    """Reads each floor once, however many of its rooms are asked for. `copies` are never architecture."""

    def __init__(
        self,
        geometry: Geometry,
        surroundings: Surroundings,
        solids: dict[bpy.types.Object, Solid],
        objects: dict[Solid, bpy.types.Object],
        copies: Collection[Solid],
        terrain: bpy.types.Object | None,
    ) -> None:
        self._geometry, self._surroundings, self._solids, self._objects = geometry, surroundings, solids, objects
        self._copies, self._ground_of = copies, cache(partial(read_ground, geometry=geometry))
        self._terrains = Terrains(geometry, surroundings, objects)
        self._patches = Patches(surroundings, objects, self._ground_of, copies)
        self._outlines: dict[tuple[frozenset[bpy.types.Object], str], list[Floor]] = {}
        self._buildings: dict[tuple[Floor, bpy.types.Object | None], Building] = {}
        self.named_terrain = Terrain(terrain, self._ground_of(terrain).surface) if terrain else None

    def of_example(self, place: Place) -> list[Plot]:
        members = self._members(place)
        return _numbered([self._example(place, members, floor) for floor in self._pieces(place, members)])

    def of_target(self, place: Place, example: SceneFloor) -> list[Plot]:
        members = self._members(place)
        return _numbered([self._target(place, members, floor, example) for floor in self._pieces(place, members)])

    def _members(self, place: Place) -> dict[bpy.types.Object, Floats]:
        if place.owner not in self._solids or place.owner.type != "MESH":
            self._ground_of(place.owner)  # refuses all but curves
        solids = [self._solids[obj] for obj in (place.owner, *place.joined)]
        if place.owner.type == "MESH" and not place.joined and not place.is_faces:
            solids = self._patches.floor_with(solids[0])
        return {self._objects[solid]: solid.matrix for solid in solids}

    def _pieces(self, place: Place, members: dict[bpy.types.Object, Floats]) -> list[Floor]:
        key = frozenset(members), place.extent if place.is_faces else ""
        if key not in self._outlines:
            owner, matrix = place.owner, members[place.owner]
            ground, pieces = self._ground(place, list(members))
            if not pieces:
                raise LikewiseError(
                    f"'{owner.name}' has no area seen from above. Use a floor that lies flat, not a wall."
                )
            x, y = matrix[:2, 0] * (-1 if owner.scale.x < 0 else 1)  # a mirrored floor has not made a half turn
            axis = float(np.arctan2(y, x))
            self._outlines[key] = [Floor(owner.name, piece, ground.surface_of(piece), axis=axis) for piece in pieces]
        return self._outlines[key]

    def _ground(self, place: Place, members: list[bpy.types.Object]) -> tuple[Ground, list[shapely.Polygon]]:
        if place.is_faces:
            solid = self._solids[place.owner]
            return ground_of_faces(place, merged(self._geometry.own_parts(place.owner)), solid.matrix)
        if len(members) == 1:
            return self._ground_of(place.owner), self._ground_of(place.owner).pieces
        ground = Ground(merged(MeshInstance(self._ground_of(obj).mesh, np.eye(4)) for obj in members))
        closed = grown(grown(ground.shadow, GAP / 2), -GAP / 2).simplify(GAP / 20)
        return ground, sorted(shapely.get_parts(closed), key=lambda piece: (-round(piece.area, 2), piece.bounds))

    def _named_under(self, floor: Floor) -> Terrain | None:
        named = self.named_terrain
        return named if named and self._terrains.cover(named, floor.polygon) > 0.5 else None

    def _found_under(self, owner: bpy.types.Object, floor: Floor, known: bpy.types.Object | None) -> Terrain | None:
        if not floor.surface.is_level and not is_line(owner):
            return None
        return self._terrains.under(owner, floor.polygon, floor.surface.level, known)

    def _example(self, place: Place, members: dict[bpy.types.Object, Floats], floor: Floor) -> Plot:
        owner, terrain, is_raised = place.owner, self._named_under(floor), False
        if terrain is None and (terrain := self._found_under(owner, floor, None)):
            on_lot, on_terrain = self._terrains.votes(terrain, floor.polygon, floor.surface.level, self._solids[owner])
            is_raised = on_lot > on_terrain / 10
            holds_paint = is_painted(terrain.obj) and not is_painted(owner)
            if is_raised or not (on_terrain or holds_paint or is_line(owner) or not terrain.surface.is_level):
                terrain = None
        ground = (terrain.obj,) if terrain and not is_painted(owner) else tuple(members)
        return Plot(self._building(members, floor, terrain), members, place, ground, terrain, is_raised)

    def _target(self, place: Place, members: dict[bpy.types.Object, Floats], floor: Floor, example: SceneFloor) -> Plot:
        owner, terrain = place.owner, self._named_under(floor)
        if terrain is None and (is_line(owner) or not example.is_raised):
            terrain = self._found_under(owner, floor, example.terrain)
            if terrain and not example.terrain and not is_line(owner) and not self._is_lot(members, floor, terrain):
                terrain = None
        ground = (terrain.obj,) if terrain else tuple(members)
        return Plot(self._building(members, floor, terrain), members, place, ground, terrain, is_raised=False)

    def _is_lot(self, members: dict[bpy.types.Object, Floats], floor: Floor, terrain: Terrain) -> bool:
        """With no example to go by, only bare outlines over slopes are lots. A house on a hill is not."""
        is_sloped = np.ptp(terrain.surface.heights(points_over(floor.polygon))) > 10 * LEVEL
        is_sheet = all(self._solids[obj].high[2] - self._solids[obj].low[2] < LEVEL for obj in members)
        if not is_sloped or not is_sheet:
            return False
        ground = {self._solids[obj] for obj in members}
        building = Building(floor, self._surroundings, ground, {self._solids[terrain.obj], *self._copies})
        return not building.has_walls

    def _building(self, members: Collection[bpy.types.Object], floor: Floor, terrain: Terrain | None) -> Building:
        key = floor, terrain and terrain.obj
        if key not in self._buildings:
            ground = {self._solids[obj] for obj in (*members, *(terrain[:1] if terrain else ()))}
            dropped = replace(floor, surface=terrain.surface) if terrain else floor
            self._buildings[key] = Building(dropped, self._surroundings, ground, self._copies)
        return self._buildings[key]


def _numbered(plots: list[Plot]) -> list[Plot]:
    counts = np.cumsum([len(plot.rooms) for plot in plots])
    for plot, count in zip(plots, counts, strict=True):
        plot.alone, plot.first_number = bool(counts[-1] == 1), int(count) - len(plot.rooms) + 1
    return plots
