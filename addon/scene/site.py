"""The scene as one run sees it: which floor is the example, which are targets, and what is on each."""

from collections.abc import Iterable
from functools import cached_property

import bpy

from ...core.errors import LikewiseError
from ...core.floors.solids import Solid
from ...core.floors.surroundings import Surroundings
from ...core.floors.uses import counterparts, is_vacant, most_furnished
from ...core.steps import Progress, Steps, finish
from .geometry import Geometry, read_solids
from .places import FloorLike, Floors, Refusal, SceneFloor, floor_list, holds, name_of, usable_targets
from .plots import Plot, Plots
from .records import SUITE, Place, Record, read_records
from .units import metres_per_unit

__all__ = ["FloorLike", "Floors", "Refusal", "SceneFloor", "Site", "floor_list", "name_of", "usable_targets"]

MOST_TARGETS = 2000
SMALLEST_SUITE = 0.5  # of the example's area, for a target to take the layout of several rooms
STAYS = {"WALL": "a wall", "DOOR": "a door", "WINDOW": "a window", "OBSTACLE": "an obstacle", "STAY": "marked Stay"}


class Objects(dict[Solid, bpy.types.Object]):
    """The object of each solid, and of each clump of one."""

    def __missing__(self, solid: Solid) -> bpy.types.Object:
        if solid.clump is None:
            raise KeyError(solid.name)
        return self[solid.clump.source]


class Site:
    """Reads the scene once. It is valid until the scene changes."""

    def __init__(self, context: bpy.types.Context, terrain: bpy.types.Object | None = None) -> None:
        self.scene, self.view_layer = context.scene, context.view_layer
        self.metres = metres_per_unit(self.scene)
        self.depsgraph = context.evaluated_depsgraph_get()
        self.geometry = Geometry(self.depsgraph, self.metres)
        self.solids = read_solids(self.scene, self.view_layer, self.geometry)
        self.objects = Objects((solid, obj) for obj, solid in self.solids.items())
        self.surroundings = Surroundings(self.solids.values())
        self.records = read_records(self.scene)
        self._all_copies = self._made(self.records)
        terrain = None if terrain is None else self._owner(terrain)
        self._plots = Plots(self.geometry, self.surroundings, self.solids, self.objects, self._all_copies, terrain)
        self.terrain = self._plots.named_terrain

    def rooms(self, thing: Floors) -> list[SceneFloor]:
        """Every room of a floor, as an example. Several objects are taken as one floor."""
        place = self._place(thing)
        plots = self._plots.of_example(place)
        return self._rooms(thing, plots, set())

    def example(self, thing: Floors) -> SceneFloor:
        """Of several rooms, the one that was picked, or else the one with the furniture."""
        place = self._place(thing)
        plots = self._plots.of_example(place)
        own = [r for r in self.records if r.example.owner in plots[0].members and r.target.owner in plots[0].members]
        ignored = self._made(own) if not plots[0].alone else set()
        rooms = self._rooms(thing, plots, ignored)
        if len(rooms) == 1:
            return rooms[0]
        if len(used := [room for room in rooms if any(room.is_at(record.example) for record in own)]) == 1:
            return used[0]
        indoors = [room.survey for room in rooms if not room.floor.is_outdoors]
        if len(plots) == 1 and sum(not room.is_empty for room in indoors) > 1 and not any(map(is_vacant, indoors)):
            return plots[0].suite(ignored)
        if (chosen := most_furnished([room.survey for room in rooms])) is None:
            raise LikewiseError(_several_furnished(place.owner))
        return rooms[chosen]

    def targets(self, example: SceneFloor, things: Iterable[FloorLike]) -> list[SceneFloor | Refusal]:
        """Each floor of each thing but the example, in the order given."""
        return finish(self.target_steps(example, things))

    def target_steps(self, example: SceneFloor, things: Iterable[FloorLike]) -> Steps[list[SceneFloor | Refusal]]:
        things = list(dict.fromkeys(things))
        if len(things) > MOST_TARGETS:
            raise LikewiseError(f"{len(things):,} targets are selected. Select at most {MOST_TARGETS:,} at a time.")
        ignored = self._made(record for record in self.records if example.is_at(record.example))
        items = {self.objects[solid] for thing in example.survey.things for solid in thing.solids}
        found: list[SceneFloor | Refusal] = []
        for index, thing in enumerate(things):
            yield Progress(f"Reading {name_of(thing)}", index / len(things))
            try:
                self._check_is_floor(self._owner(thing), example, items)
                found += self._targets(example, thing, ignored)
            except LikewiseError as error:
                found.append(Refusal(name_of(thing), str(error)))
        return self._without_strays(example, _once_each(found))

    def record(self, example: SceneFloor, target: SceneFloor) -> Record | None:
        records = (record for member in target.members for record in self._by_target.get(member, ()))
        return next((r for r in records if target.is_at(r.target) and example.is_at(r.example)), None)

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

    def _place(self, thing: Floors) -> Place:
        """A place as it is given, or one that stands for all of some objects."""
        if isinstance(thing, Place):
            return Place(self._owner(thing), thing.anchor, thing.extent, tuple(map(self._owner, thing.joined)))
        owner, *joined = dict.fromkeys(map(self._owner, floor_list(thing) or [thing]))
        return Place(owner, (0.0, 0.0, 0.0), joined=tuple(joined))

    def _rooms(self, thing: Floors, plots: list[Plot], ignored: set[Solid]) -> list[SceneFloor]:
        """All rooms of these plots or, if the thing is a place, the one that it names."""
        if not isinstance(thing, Place) or thing.is_faces or plots[0].alone:
            return [plot.room(room, ignored) for plot in plots for room in plot.rooms]
        for plot in plots:
            if thing.extent == SUITE and holds(plot.building.floor, plot.members[thing.owner], thing):
                return [plot.suite(ignored)]
            for room in plot.rooms:
                if holds(room, plot.members[thing.owner], thing):
                    return [plot.room(room, ignored)]
        raise LikewiseError(f"That room of '{thing.owner.name}' is no longer there. Pick it again.")

    def _targets(self, example: SceneFloor, thing: FloorLike, ignored: set[Solid]) -> list[SceneFloor]:
        place = self._place(thing)
        is_own = place.owner in example.members
        if is_own and not isinstance(thing, Place):
            if example.is_suite:
                raise LikewiseError(_several_furnished(place.owner))
            place = Place(example.owner, place.anchor, joined=example.asked.joined)
        plots = self._plots.of_target(place, example)
        if isinstance(thing, Place) or is_own:
            rooms = self._rooms(thing, plots, ignored)
            rooms = [room for room in rooms if not (is_own and holds(room.floor, example.matrix, example.place))]
            return [
                room
                for room in rooms
                if isinstance(thing, Place) or is_vacant(room.survey) or self.record(example, room)
            ]
        if not example.is_suite:
            return [plot.room(room, ignored) for plot in plots for room in counterparts(example.floor, plot.rooms)]
        suites = [plot.suite(ignored) for plot in plots]
        if max(suite.floor.polygon.area for suite in suites) < SMALLEST_SUITE * example.floor.polygon.area:
            raise LikewiseError(_several_furnished(example.owner))
        return suites

    def _check_is_floor(self, obj: bpy.types.Object, example: SceneFloor, items: set[bpy.types.Object]) -> None:
        """A box selection catches much besides floors."""
        solid = self.solids.get(obj)
        if solid is None or obj in example.members:
            return
        what = "an item of the example" if obj in items else "a copy" if solid in self._all_copies else None
        if what := what or STAYS.get(solid.mark or ""):
            raise LikewiseError(_no_floor(obj, what))

    def _without_strays(self, example: SceneFloor, found: list[SceneFloor | Refusal]) -> list[SceneFloor | Refusal]:
        """Refuses the would-be targets that are the walls or the furniture of another floor of the run."""
        floors = [floor for floor in found if isinstance(floor, SceneFloor)]
        standing = {self.solids[floor.owner] for floor in floors if _could_stand(self.solids[floor.owner], floor)}
        strays: dict[Solid, str] = {}
        for floor in (example, *floors) if standing else ():
            if floor is example or self.solids[floor.owner] not in standing:
                strays |= {solid: STAYS[why] for solid, why in floor.survey.verdicts.items() if why in STAYS}
                strays |= {s: f"furniture on '{floor.floor.name}'" for t in floor.survey.things for s in t.solids}
        return [
            Refusal(floor.owner.name, _no_floor(floor.owner, strays[solid]))
            if isinstance(floor, SceneFloor) and (solid := self.solids[floor.owner]) in standing and solid in strays
            else floor
            for floor in found
        ]

    def _made(self, records: Iterable[Record]) -> set[Solid]:
        """The copies of these layouts, with whatever the artist has parented to them."""
        made = (self.solids[obj] for record in records for obj in record.made() if obj in self.solids)
        return {member for solid in made for member in solid.family()}


def _could_stand(solid: Solid, floor: SceneFloor) -> bool:
    """Whether what was taken for a floor is the top of something tall, or is very small."""
    is_top = floor.floor.surface.level - solid.low[2] > 0.35 and floor.terrain is None
    return bool(is_top or floor.floor.polygon.area < 2)


def _once_each(found: list[SceneFloor | Refusal]) -> list[SceneFloor | Refusal]:
    """A floor may have been named through several of its planks, or both as a room and by its object."""
    keys = [
        (frozenset(floor.members), floor.floor.polygon.centroid.coords[0]) if isinstance(floor, SceneFloor) else floor
        for floor in found
    ]
    firsts = dict(zip(reversed(keys), reversed(found), strict=True))
    return [firsts[key] for key in dict.fromkeys(keys)]


def _several_furnished(owner: bpy.types.Object) -> str:
    return f"'{owner.name}' has several furnished rooms. Pick the one that is the example, with Pick Rooms."


def _no_floor(obj: bpy.types.Object, what: str) -> str:
    return f"'{obj.name}' is {what}, not a floor. Deselect it."
