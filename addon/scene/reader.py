"""The scene as one click sees it."""

from collections.abc import Collection, Sequence
from functools import cached_property

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FixedPair, FloorRef
from ...core.scene.floors.joined import touching
from ...core.scene.floors.walkable import not_a_floor
from ...core.scene.items.index import SceneIndex
from ...core.scene.objects import SceneObject
from ...core.scene.pairing.pairs import Pair, Pairing
from ...core.scene.rooms.chosen import ChosenObjects
from ...core.scene.rooms.earlier import EarlierLayouts
from ...core.scene.rooms.everywhere import all_rooms
from ...core.scene.rooms.finder import RoomFinder
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal, TargetChoice
from ...core.scene.scale.estimate import infer_scale
from ...core.steps import Progress, Steps, part_of
from ..blender.geometry import Geometry
from ..blender.layout_records import read_fixed_pairs, read_records, read_shown
from ..blender.layout_types import LayoutRecord
from ..blender.stored import LAYOUTS, NewerFormatError
from ..blender.units import RealSize, known_real_size, metres_per_unit
from ..blender.unseen import read_unseen, visible_objects
from .arguments import FloorLike, Floors, floor_list, name_of
from .objects import BlenderObjects

MOST_TARGETS = 2000


class SceneReader:
    """Reads the scene once, when it is first asked about. It is valid until the scene changes.

    `terrain` is the mesh that the artist says the floors lie over. `chosen` has the objects that alone travel from
    an example or, with None, from whichever are named. A job that neither follows nor rewrites earlier layouts says
    `needs_records=False`, and is then not stopped by those of a newer Likewise. `records` stand for the stored ones.

    Unless the scene's real size is known, the first call of `examples`, `rooms` or `all_rooms` infers it. That may
    replace `metres`, `geometry`, `index`, `earlier` and `finder`, so keep nothing of those from before.
    """

    def __init__(
        self,
        context: bpy.types.Context,
        terrain: bpy.types.Object | None = None,
        *,
        chosen: Sequence[tuple[FloorRef | None, Sequence[bpy.types.Object]]] = (),
        needs_records: bool = True,
        records: Sequence[LayoutRecord] | None = None,
        real_size: RealSize | None = None,  # as an earlier click inferred it
        around: Collection[bpy.types.Object] | None = None,  # for a job that needs only these and their vicinity
    ) -> None:
        self.scene, self.view_layer, self.terrain = context.scene, context.view_layer, terrain
        self.chosen, self._records, self._around = chosen, records, around
        self.real_size = known_real_size(self.scene) or real_size  # None until it is inferred
        self.metres = self.real_size.metres(self.scene) if self.real_size else metres_per_unit(self.scene)
        if needs_records:
            LAYOUTS.read(self.scene)
        shown = [] if LAYOUTS.is_newer(self.scene) else read_shown(self.scene)
        self.depsgraph = context.evaluated_depsgraph_get()
        self.hidden_since = set(shown) - visible_objects(self.view_layer, shown)  # and so read as if they were visible
        self.geometry = Geometry(self.depsgraph, self.metres, read_unseen(self.scene, self.hidden_since))
        if self.geometry.unseen:  # the stage has come and gone
            context.evaluated_depsgraph_get()

    @cached_property
    def index(self) -> SceneIndex:
        return self.index_by(self.geometry)

    def index_by(self, geometry: Geometry, also_shown: Collection[bpy.types.Object] = ()) -> SceneIndex:
        shown = self.hidden_since.union(also_shown)
        return SceneIndex(
            BlenderObjects(self.scene, self.view_layer, geometry, shown, self._around).by_original.values()
        )

    @cached_property
    def earlier(self) -> "EarlierLayouts[LayoutRecord]":  # unquoted, `typing` would keep bpy alive, and exit would hang
        try:
            return EarlierLayouts(read_records(self.scene) if self._records is None else self._records, self.index)
        except NewerFormatError:
            return EarlierLayouts([], self.index)

    @cached_property
    def finder(self) -> RoomFinder:
        terrain = None if self.terrain is None else self._floor_object(self.terrain)
        known = self.index.by_original
        chosen = [ChosenObjects(ref, [known[obj] for obj in objects if obj in known]) for ref, objects in self.chosen]
        return RoomFinder(self.index, self.earlier, terrain, chosen)

    def rooms(self, floor: Floors) -> list[Room]:
        """Every room of a floor. Several objects are taken as one floor."""
        ref = self._ref(floor)
        self._settle_size([ref.owner, *ref.joined])
        return self.finder.rooms(ref)

    def all_rooms(self) -> list[Room]:
        self._settle_size([])
        return all_rooms(self.finder)

    def examples(self, floors: Floors) -> list[Room]:
        """Every furnished room of some floors, the fullest first. Objects that touch are taken as one floor."""
        refs = self.refs(floors)
        self._settle_size([refs[0].owner, *refs[0].joined])
        return self.finder.examples(refs)

    def example(self, floors: Floors) -> Room:
        """The fullest of the `examples`."""
        return self.examples(floors)[0]

    def pairs(
        self, examples: Sequence[Room], floors: Floors, fixed: Sequence[FixedPair] | None = None
    ) -> Steps[list[Pair | Refusal]]:
        """Each target room of some floors with the example that it takes after, in the order given.

        `fixed` stands for the pairs that the artist has set, which by default are the stored ones.
        """
        fixed = read_fixed_pairs(self.scene) if fixed is None else fixed
        found = yield from part_of(self._rooms_for(examples, floors), 0.0, 0.8)
        pairing = Pairing(self.finder, examples, [room for room in found if isinstance(room, Room)], fixed)
        pairs: list[Pair | Refusal | None] = []
        for done, target in enumerate(found):
            yield Progress(f"Pairing {target.name}", 0.8 + 0.2 * done / len(found))
            pairs.append(pairing.pair(target) if isinstance(target, Room) else target)
        return [pair for pair in pairs if pair]

    def earlier_pairs(self, examples: Sequence[Room], layouts: Sequence[LayoutRecord]) -> Steps[list[Pair | Refusal]]:
        """The targets of those recorded layouts that these examples gave, each with its own example."""
        pairs: list[Pair | Refusal] = []
        for example in examples:
            floors = [record.target for record in layouts if example.is_at(record.example)]
            for target in (yield from self._rooms_for([example], floors)):
                if isinstance(target, Refusal):
                    pairs.append(target)
                elif self.earlier.between(example, target):
                    pairs.append(Pair(target, example))
        return pairs

    def targets(self, example: Room, floors: Floors) -> Steps[list[Room | Refusal]]:
        """The rooms of some floors that take after one example, in the order given."""
        pairs = yield from self.pairs([example], floors)
        kept = (pair for pair in pairs if isinstance(pair, Refusal) or pair.example)
        return [pair.target if isinstance(pair, Pair) else pair for pair in kept]

    def refs(self, floors: Floors) -> list[FloorRef]:
        """One for each floor. Objects that touch are one floor."""
        given = floor_list(floors) or [floors]
        objects = list(dict.fromkeys(self._floor_object(each) for each in given if not isinstance(each, FloorRef)))
        whole = [self._ref([obj.original for obj in group]) for group in touching(objects)]
        return [*whole, *(self._single_ref(each) for each in given if isinstance(each, FloorRef))]

    def _rooms_for(self, examples: Sequence[Room], floors: Floors) -> Steps[list[Room | Refusal]]:
        """Each room of each floor but the examples."""
        given = list(dict.fromkeys(floor_list(floors)))
        if len(given) > MOST_TARGETS:
            raise LikewiseError(f"{len(given):,} targets are selected. Select at most {MOST_TARGETS:,} at a time.")
        choice = TargetChoice(self.finder, examples)
        for done, floor in enumerate(given):
            yield Progress(f"Reading {name_of(floor)}", done / len(given))
            try:
                choice.add(self._single_ref(floor))
            except LikewiseError as error:
                choice.refuse(Refusal(name_of(floor), str(error)))
        return choice.result()

    def _settle_size(self, floor: Sequence[bpy.types.Object]) -> None:
        if self.real_size is not None:
            return
        estimate = infer_scale(self.index, [self.index.by_original[obj] for obj in floor], self.metres)
        self.real_size = RealSize(estimate.factor, "INFERRED", estimate.evidence, estimate.rival)
        if estimate.factor != 1:
            self.metres = self.real_size.metres(self.scene)
            self.geometry = self.geometry.rescaled(self.metres)
            for cached in ("index", "earlier", "finder"):
                vars(self).pop(cached, None)

    def _ref(self, floor: Floors) -> FloorRef:
        """A reference as it is given, or one that stands for all of some objects."""
        if isinstance(floor, FloorRef):
            return self._single_ref(floor)
        owner, *joined = dict.fromkeys(self._floor_object(each).original for each in floor_list(floor) or [floor])
        return FloorRef(owner, joined=tuple(joined))

    def _single_ref(self, floor: FloorLike) -> FloorRef:
        owner = self._floor_object(floor).original
        if not isinstance(floor, FloorRef):
            return FloorRef(owner)
        joined = tuple(self._floor_object(each).original for each in floor.joined)
        return FloorRef(owner, floor.anchor, floor.extent, joined)

    def _floor_object(self, given: object) -> SceneObject:
        original = given.owner if isinstance(given, FloorRef) else given
        if not isinstance(original, bpy.types.Object):
            raise LikewiseError(
                f"{name_of(given)!r} is not an object. Pass a floor, such as bpy.data.objects['Floor']."
            )
        if original in self.index.by_original:
            return self.index.by_original[original]
        if name_of(original) in self.scene.objects and original.type == "CAMERA":
            raise not_a_floor(original.name)
        raise LikewiseError(f"'{name_of(original)}' is not in scene '{self.scene.name}'. Use a floor of this scene.")
