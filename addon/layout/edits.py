"""What the artist has done to a layout's copies since Likewise last left them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.geometry.stances import origin_change, same
from ...core.geometry.transforms import is_rigid, transformed, upright_motion
from ...core.scene.dimensions import REACH
from ...core.scene.item import Item, box_around
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.animation import spins
from ..blender.hierarchy import rest_matrix
from ..blender.layout_types import INSTANCES, UNMOVED, CopyEntry, CopyKey, Hold, LayoutRecord
from ..blender.made import MADE
from ..blender.stances import offset_now
from ..blender.traits import DATA, TraitReader, differences
from .alternatives import Alternative
from .originals import Originals


def start_matrix(item: Item, source: bpy.types.Object, matrix: Floats) -> Floats:
    """Given the (4, 4) matrix of a source, that from which its copies start.

    A clump has an origin of its own, and an alternative starts from the place of its item.
    """
    if isinstance(item, Alternative):
        return item.motion @ matrix
    clump = item.clumps.get(source)
    if clump is None:
        return matrix
    return np.column_stack([matrix[:, :3], matrix @ [*clump.origin, 1]])


@dataclass(eq=False)
class EarlierCopy:
    """One copy of one item, as it is now."""

    entries: list[CopyEntry]
    number: int | None  # of its item in the layout; None for an instancer, and if the example no longer has the item
    is_held: bool = False  # then the run leaves it where it is on its floor

    @property
    def objects(self) -> list[bpy.types.Object]:
        return [entry.copy for entry in self.entries if entry.copy]

    @property
    def is_instancer(self) -> bool:
        return self.entries[0].key.clump == INSTANCES

    @property
    def is_swapped(self) -> bool:
        return any(entry.hold == Hold.SWAPPED and not entry.is_child for entry in self.entries)


class Edits:
    """Sorts a record's copies into those that Likewise may move and those that are held. Changes nothing in the file.

    With `forget`, the artist's edits count as none, so that the run takes them back. `layout` has the example's items,
    with the alternatives that the record has in place of theirs.
    """

    def __init__(
        self,
        originals: Originals,
        target: Room,
        record: LayoutRecord,
        layout: Sequence[Item] = (),
        *,
        forget: bool = False,
    ) -> None:
        self.layout = layout or originals.layout
        self._alternative_rows = {
            (*key_of(item, 0)[:2], source): row
            for row, item in enumerate(layout)
            if isinstance(item, Alternative)
            for source in item.originals
        }
        self._originals, self._target, self._record, self.forgets = originals, target, record, forget
        self._stances, self._metres = originals.stances, originals.reader.metres
        self._made = {entry.copy: entry for entry in record.entries if entry.copy}
        self.copies: dict[CopyKey, EarlierCopy] = {}  # of the items that the example has, by their present keys
        self.strays: list[EarlierCopy] = []  # instancers, and copies of items that it has no longer
        self._sort(self._caught_up(entry) for entry in record.entries if entry.copy or not forget)
        if not forget:
            self._hold_what_was_placed_by_hand()
        for stray in self.strays:
            stray.is_held |= not stray.is_instancer and self.is_worked_on(stray)

    @property
    def everything(self) -> list[EarlierCopy]:
        return [*self.copies.values(), *self.strays]

    def pinned(self) -> dict[tuple[int, int], Floats]:
        """For each held copy of an item, the turn about Z and the shift, in metres, that take the item to its place."""
        held = {key: copy for key, copy in self._numbered().items() if copy.is_held and self._leading(copy)}
        return {key: self._motion(copy) for key, copy in held.items()}

    def deleted(self) -> set[tuple[int, int]]:
        return {key for key, copy in self._numbered().items() if not self._leading(copy)}

    def _numbered(self) -> dict[tuple[int, int], EarlierCopy]:
        """As the solver knows them: by the number of the item, and the ordinal."""
        return {(copy.number, key.ordinal): copy for key, copy in self.copies.items() if copy.number is not None}

    def change(self, copy: EarlierCopy) -> Floats | None:
        """The (4, 4) matrix that takes a copy's item to where the copy stands now. None if nothing tells."""
        entry = self._leading(copy)
        if entry is None or copy.number is None:
            return None
        start = start_matrix(self.layout[copy.number], entry.source, np.array(rest_matrix(entry.source), float))
        return np.array(rest_matrix(entry.copy), float) @ entry.offset @ np.linalg.pinv(start)

    def _motion(self, copy: EarlierCopy) -> Floats:
        change = self.change(copy)
        assert change is not None and copy.number is not None
        change, shape = self.carry(copy) @ change, self.layout[copy.number].shape
        change[:3, 3] *= self._metres
        return upright_motion(change, np.array([*shape.centre, shape.bottom]))

    def carry(self, copy: EarlierCopy) -> Floats:
        """The (4, 4) motion that takes a held copy along with its floor, unless the artist has done that already."""
        motion, members = self._record.floor_motion, self.scene_objects(copy)
        if not members or same(motion, UNMOVED):
            return UNMOVED
        first, shape = self._made[members[0].original], box_around(members)
        foot = np.array([*shape.centre, shape.bottom]) / self._metres
        if not self._is_over_the_floor(transformed(motion, foot)) or self._is_at(first, motion @ first.stance.matrix):
            return UNMOVED
        was_left_behind = is_rigid(motion) and self._is_at(first, first.stance.matrix)
        return upright_motion(motion, foot) if was_left_behind or not self._is_over_the_floor(foot) else UNMOVED

    def scene_objects(self, copy: EarlierCopy) -> list[SceneObject]:
        known = self._originals.reader.index.by_original
        return [known[obj] for obj in copy.objects if obj in known]

    def is_worked_on(self, copy: EarlierCopy) -> bool:
        """Whether removing a copy would lose anything of the artist's."""
        return copy.is_held or any(self.has_own_work(entry) for entry in copy.entries if entry.copy)

    def has_own_work(self, entry: CopyEntry) -> bool:
        if entry.copy.asset_data or not self._made.keys() >= set(self._originals.families.children(entry.copy)):
            return True
        if self.forgets:
            return entry.hold == Hold.RELEASED
        of_source = self._originals.traits.get(entry.source, entry.traits)
        return bool(entry.hold or differences(self.traits.of(entry.copy), entry.traits, of_source))

    @cached_property
    def traits(self) -> TraitReader:
        """Reads a copy's traits as they would be on the example."""
        return TraitReader({copy: source for source, copy in self.floors().items()} | self._sources())

    def floors(self) -> dict[bpy.types.Object, bpy.types.Object]:
        """On the target, for the example's floor and its terrain."""
        example, target = self._originals.example, self._target
        terrain = {example.terrain.original: (target.terrain or target.owner).original} if example.terrain else {}
        return terrain | {example.owner.original: target.owner.original}

    def _sources(self) -> dict[bpy.types.Object, bpy.types.Object]:
        return {copy: entry.source for copy, entry in self._made.items() if entry.source}

    def _caught_up(self, entry: CopyEntry) -> CopyEntry:
        if entry.copy is None:
            return entry
        hold = entry.hold
        if self.forgets and hold == Hold.MOVED:
            hold = Hold.NONE
        elif not self.forgets and not hold and self._is_moved(entry):
            hold = Hold.MOVED
        offset = offset_now(entry, self._stances)
        return entry if hold == entry.hold and offset is entry.offset else replace(entry, hold=hold, offset=offset)

    def _is_moved(self, entry: CopyEntry) -> bool:
        """A copy that went along with its floor has not been moved by hand."""
        was = entry.stance.matrix
        if not entry.is_child:
            return not (self._is_at(entry, was) or self._is_at(entry, self._record.floor_motion @ was))
        if self._is_detached(entry):
            return True
        now = self._stances.of(entry.copy, is_child=True).matrix
        return not (
            same(now, was) or (entry.source and same(now, self._stances.of(entry.source, is_child=True).matrix))
        )

    def _is_at(self, entry: CopyEntry, matrix: Floats) -> bool:
        """Whether a copy stands as it would with this matrix and the origin that it had at the last run."""
        now, columns = self._stances.of(entry.copy), slice(3 if spins(entry.copy) else 0, 4)
        if same(now.matrix[:, columns], matrix[:, columns]):
            return True
        return same((now.matrix @ origin_change(entry.stance, now))[:, columns], matrix[:, columns])

    def _is_detached(self, entry: CopyEntry) -> bool:
        parent = self._made.get(entry.copy.parent)
        return entry.is_child and (parent is None or parent.key != entry.key)

    def _sort(self, entries: Iterator[CopyEntry]) -> None:
        """Each object goes with the item that its source is now a part of."""
        by_key: dict[CopyKey, list[CopyEntry]] = defaultdict(list)
        for entry in entries:
            by_key[entry.key].append(entry)
        for old_key, members in by_key.items():
            numbers = [self._number_of(entry) for entry in members]
            usual = next((number for number in numbers if number is not None), None)
            if usual is None:
                self.strays.append(EarlierCopy(members, None))
                continue
            for entry, found in zip(members, numbers, strict=True):
                number = usual if found is None else found
                key = key_of(self.layout[number], old_key.ordinal)
                self.copies.setdefault(key, EarlierCopy([], number)).entries.append(entry)

    def _number_of(self, entry: CopyEntry) -> int | None:
        row = self._alternative_rows.get((*entry.key[:2], entry.source))
        return self._originals.number_of(entry) if row is None else row

    def _hold_what_was_placed_by_hand(self) -> None:
        """Also both of two copies that the artist has parented to each other, and one whose first object is gone."""
        tied = set()
        for copy, entry in self._made.items():
            parent = self._made.get(copy.parent)
            if self._is_detached(entry) or (parent and not entry.is_child):
                tied |= {entry.key, parent and parent.key}
        for each in self.everything:
            is_placed = any(entry.hold for entry in each.entries if entry.copy and not entry.is_child)
            is_tied = any(entry.key in tied for entry in each.entries if entry.copy)
            each.is_held = is_placed or is_tied or self._has_lost_its_first(each) or self._has_edited_points(each)

    def _has_edited_points(self, copy: EarlierCopy) -> bool:
        """Those of an instancer, or of a curve that was made for the copy."""
        alive = [entry for entry in copy.entries if entry.copy]
        own = [each for each in alive if copy.is_instancer or (each.copy.type == "CURVE" and MADE in each.copy.data)]
        return any(self.traits.of(entry.copy)[DATA] != entry.traits.get(DATA) for entry in own)

    def _has_lost_its_first(self, copy: EarlierCopy) -> bool:
        return bool(copy.objects) and any(each.source == each.key.root and not each.copy for each in copy.entries)

    def _leading(self, copy: EarlierCopy) -> CopyEntry | None:
        """The object that says where a copy is: that of its item's first object, or else any that is left."""
        if copy.number is None:
            return None
        originals = self.layout[copy.number].originals
        alive = [entry for entry in copy.entries if entry.copy and entry.source in originals]
        return next((entry for entry in alive if entry.source == originals[0]), alive[0] if alive else None)

    def _is_over_the_floor(self, point: Floats) -> bool:
        return bool(self._target.floor.polygon.dwithin(shapely.Point(point[:2] * self._metres), REACH))


def key_of(item: Item, ordinal: int) -> CopyKey:
    """The copy of an alternative counts as one of its item."""
    own = item.stands_for if isinstance(item, Alternative) else item
    return CopyKey(own.root.original, own.clump_key, ordinal)
