"""The scene as one run sees it: which floor is the example, which are targets, and what is on each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import bpy
import numpy as np
import shapely

from ...core.errors import LikewiseError
from ...core.floors.floor import Floor
from ...core.floors.solids import Solid, transformed
from ...core.floors.surface import LEVEL
from ...core.floors.survey import Surroundings, Survey
from ...core.steps import Progress, Steps, finish
from .floors import read_ground
from .geometry import Geometry, read_solids
from .records import Place, Record, read_records
from .terrain import Terrain, Terrains, is_line, is_painted, probes_of
from .units import metres_per_unit

MOST_TARGETS = 2000

FloorLike = bpy.types.Object | Place
Floors = Iterable[FloorLike] | FloorLike | bpy.types.Collection


class Refusal(NamedTuple):
    """A target that cannot be used."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class SceneFloor:
    survey: Survey
    owner: bpy.types.Object
    matrix: np.ndarray  # (4, 4) from the owner's coordinates to world metres
    alone: bool  # the owner has no other floor
    ground: tuple[bpy.types.Object, ...]  # what holds its paint
    terrain: bpy.types.Object | None = None  # what it is dropped onto
    is_raised: bool = False  # things stand on the floor itself, although there is a terrain under it

    @property
    def floor(self) -> Floor:
        return self.survey.floor

    @property
    def whole(self) -> bool:
        """Whether all of the ground is this floor."""
        return self.alone and self.ground == (self.owner,)

    @cached_property
    def place(self) -> Place:
        point = shapely.maximum_inscribed_circle(self.floor.polygon, self.floor.polygon.area**0.5 / 20).coords[0]
        x, y, z = np.linalg.pinv(self.matrix[:3, :3]) @ ([*point, self.matrix[2, 3]] - self.matrix[:3, 3])
        return Place(self.owner, (float(x), float(y), float(z)))

    def is_at(self, place: Place) -> bool:
        return place.owner == self.owner and (self.alone or _holds(self.floor, self.matrix, place))


def _holds(floor: Floor, matrix: np.ndarray, place: Place) -> bool:
    return bool(shapely.intersects_xy(floor.polygon, *transformed(matrix, np.array([place.anchor]))[0, :2]))


def name_of(thing: object) -> str:
    try:
        return str(getattr(thing.owner if isinstance(thing, Place) else thing, "name", thing))
    except ReferenceError:
        return "A deleted object"


def floor_list(floors: Floors) -> list[FloorLike]:
    """What a script may pass for some floors, as a list."""
    if isinstance(floors, bpy.types.Collection):
        return list(floors.all_objects)
    is_one = isinstance(floors, bpy.types.Object | Place | str) or not hasattr(floors, "__iter__")
    return [floors] if is_one else list(floors)


def usable_targets(example: SceneFloor, targets: list[SceneFloor | Refusal]) -> list[SceneFloor]:
    """The targets that were not refused; an error if there are none."""
    usable = [target for target in targets if isinstance(target, SceneFloor)]
    if not usable:
        reasons = " ".join(target.reason for target in targets[:3] if isinstance(target, Refusal))
        raise LikewiseError(
            reasons or f"There is no target. Select the target floors, then '{example.owner.name}' last."
        )
    return usable


class Site:
    """Reads the scene once. It is valid until the scene changes."""

    def __init__(self, context: bpy.types.Context, terrain: bpy.types.Object | None = None) -> None:
        self.scene, self.view_layer = context.scene, context.view_layer
        self.metres = metres_per_unit(self.scene)
        self.geometry = Geometry(context.evaluated_depsgraph_get(), self.metres)
        self.solids = read_solids(self.scene, self.view_layer, self.geometry)
        self.objects = {solid: obj for obj, solid in self.solids.items()}
        self.surroundings = Surroundings(self.solids.values())
        self.records = read_records(self.scene)
        self._terrains = Terrains(self.geometry, self.surroundings, self.objects)
        self._copies: dict[SceneFloor, set[Solid]] = {}
        self.terrain = None
        if terrain is not None:
            self.terrain = Terrain(terrain, read_ground(self._owner(terrain), self.geometry).surface)

    def example(self, thing: FloorLike) -> SceneFloor:
        """Of several floors in one object, the one that was picked, or else the one with the furniture."""
        owner, floors, alone = self._floors(thing)
        own_copies = self._made(r for r in self.records if r.example.owner == r.target.owner == owner)
        found = [self._example(owner, floor, alone, own_copies if len(floors) > 1 else set()) for floor in floors]
        if len(found) > 1:
            found.sort(key=lambda floor: -len(floor.survey.things))
            first, second = (len(floor.survey.things) for floor in found[:2])
            if second and first < 2 * second:
                raise LikewiseError(f"'{owner.name}' has several furnished rooms. Pick the one that is the example.")
        return found[0]

    def targets(self, example: SceneFloor, things: Iterable[FloorLike]) -> list[SceneFloor | Refusal]:
        """Each floor of each thing but the example, in the order given."""
        return finish(self.target_steps(example, things))

    def target_steps(self, example: SceneFloor, things: Iterable[FloorLike]) -> Steps[list[SceneFloor | Refusal]]:
        things = list(dict.fromkeys(things))
        if len(things) > MOST_TARGETS:
            raise LikewiseError(f"{len(things):,} targets are selected. Select at most {MOST_TARGETS:,} at a time.")
        found: list[SceneFloor | Refusal] = []
        for index, thing in enumerate(things):
            yield Progress(f"Reading {name_of(thing)}", index / len(things))
            try:
                owner, floors, alone = self._floors(thing)
                floors = [f for f in floors if owner != example.owner or not _holds(f, example.matrix, example.place)]
                found += [self._target(example, owner, floor, alone) for floor in floors]
            except LikewiseError as error:
                found.append(Refusal(name_of(thing), str(error)))
        return found

    def record(self, example: SceneFloor, target: SceneFloor) -> Record | None:
        return next(
            (r for r in self._by_target.get(target.owner, ()) if target.is_at(r.target) and example.is_at(r.example)),
            None,
        )

    @cached_property
    def _by_target(self) -> dict[bpy.types.Object, list[Record]]:
        records: dict[bpy.types.Object, list[Record]] = {}
        for record in self.records:
            records.setdefault(record.target.owner, []).append(record)
        return records

    def _owner(self, thing: object) -> bpy.types.Object:
        owner = thing.owner if isinstance(thing, Place) else thing
        if not isinstance(owner, bpy.types.Object):
            raise LikewiseError(
                f"{name_of(thing)!r} is not an object. Pass a floor, such as bpy.data.objects['Floor']."
            )
        if owner not in self.solids and (name_of(owner) not in self.scene.objects or owner.type != "CAMERA"):
            raise LikewiseError(f"'{name_of(owner)}' is not in scene '{self.scene.name}'. Use a floor of this scene.")
        return owner

    def _floors(self, thing: FloorLike) -> tuple[bpy.types.Object, list[Floor], bool]:
        """The object, the floors meant, and whether it has only one."""
        owner = self._owner(thing)
        ground, matrix = read_ground(owner, self.geometry), self.geometry.matrix(owner)
        if not ground.pieces:
            raise LikewiseError(f"'{owner.name}' has no area seen from above. Use a floor that lies flat, not a wall.")
        alone = len(ground.pieces) == 1
        axis = float(np.arctan2(matrix[1, 0], matrix[0, 0]))
        floors = [
            Floor(owner.name if alone else f"{owner.name}, room {number}", piece, ground.surface_of(piece), axis=axis)
            for number, piece in enumerate(ground.pieces, 1)
        ]
        if isinstance(thing, Place) and not alone:
            floors = [floor for floor in floors if _holds(floor, matrix, thing)]
            if not floors:
                raise LikewiseError(f"That room of '{owner.name}' is no longer there. Pick it again.")
        return owner, floors, alone

    def _made(self, records: Iterable[Record]) -> set[Solid]:
        """The copies of these layouts, with whatever the artist has parented to them."""
        made = (self.solids[obj] for record in records for obj in record.made() if obj in self.solids)
        return {member for solid in made for member in solid.family()}

    def _terrain(self, owner: bpy.types.Object, floor: Floor, known: bpy.types.Object | None = None) -> Terrain | None:
        if not floor.surface.is_level and not is_line(owner):
            return None
        return self._terrains.under(owner, floor.polygon, floor.surface.level, known)

    def _example(self, owner: bpy.types.Object, floor: Floor, alone: bool, ignored: set[Solid]) -> SceneFloor:
        terrain, is_raised = self.terrain, False
        if terrain is None and (terrain := self._terrain(owner, floor)):
            on_lot, on_terrain = self._terrains.votes(terrain, floor.polygon, floor.surface.level, self.solids[owner])
            is_raised = on_lot > on_terrain / 10
            holds_paint = is_painted(terrain.obj) and not is_painted(owner)
            if is_raised or not (on_terrain or holds_paint or is_line(owner) or not terrain.surface.is_level):
                terrain = None
        ground = terrain.obj if terrain and not is_painted(owner) else owner
        survey = self._survey(owner, floor, terrain, ignored)
        return SceneFloor(
            survey, owner, self.solids[owner].matrix, alone, (ground,), terrain and terrain.obj, is_raised
        )

    def _target(self, example: SceneFloor, owner: bpy.types.Object, floor: Floor, alone: bool) -> SceneFloor:
        if example not in self._copies:
            self._copies[example] = self._made(record for record in self.records if example.is_at(record.example))
        ignored, terrain = self._copies[example], self.terrain
        if terrain is None and (is_line(owner) or not example.is_raised):
            terrain = self._terrain(owner, floor, example.terrain)
            if terrain and not example.terrain and not is_line(owner):
                # With no example to go by, only bare outlines over slopes are lots. A house on a hill is not.
                is_sloped = np.ptp(terrain.surface.heights(probes_of(floor.polygon))) > 10 * LEVEL
                is_sheet = self.solids[owner].high[2] - self.solids[owner].low[2] < LEVEL
                if (
                    not is_sloped
                    or not is_sheet
                    or "WALL" in self._survey(owner, floor, None, {self.solids[terrain.obj]}).verdicts.values()
                ):
                    terrain = None
        survey = self._survey(owner, floor, terrain, ignored)
        ground = terrain.obj if terrain else owner
        return SceneFloor(survey, owner, self.solids[owner].matrix, alone, (ground,), terrain and terrain.obj)

    def _survey(self, owner: bpy.types.Object, floor: Floor, terrain: Terrain | None, ignored: set[Solid]) -> Survey:
        if terrain is None:
            return Survey(floor, self.surroundings, {self.solids[owner]}, ignored)
        dropped = Floor(floor.name, floor.polygon, terrain.surface, axis=floor.axis)
        return Survey(dropped, self.surroundings, {self.solids[owner], self.solids[terrain.obj]}, ignored)
