"""Brings a target's copies into line with a plan: first prepared out of sight, then committed at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.routes import Route
from ...core.layout.bend import Bend
from ...core.layout.plan import Plan
from ...core.layout.stretch import Stretch
from ...core.scene.item import Item
from ...core.scene.rooms.room import Room
from ..blender.instancers import MODIFIER, instancer
from ..blender.journal import Journal
from ..blender.layout_types import INSTANCES, CopyEntry, CopyKey, Hold, LayoutRecord
from ..blender.stances import Stances
from ..blender.trait_update import TraitUpdate
from ..blender.traits import Traits
from .alternatives import Alternative
from .arranging import Arranging, PlannedCopy
from .edits import EarlierCopy, Edits, key_of, start_matrix
from .factory import CopyFactory
from .instance_groups import InstanceGroup, earlier_instancer, instance_groups
from .originals import UNRENDERED
from .surroundings import Surroundings

FEWEST_INSTANCES = 10  # of one shape on a target; fewer are more useful as objects
INSTANCING_NODES = ("modifiers", MODIFIER, "node_group")  # the trait
BATCH = 500  # copies between two pauses


class CopyUpdate:
    """The change to one target. Earlier copies are updated in place, so that they keep what the artist gave them."""

    def __init__(
        self, factory: CopyFactory, target: Room, record: LayoutRecord, edits: Edits, surroundings: Surroundings
    ) -> None:
        self._factory, self._originals = factory, factory.originals
        self._target, self._record, self._edits, self._surroundings = target, record, edits, surroundings
        self._arranging = Arranging(edits.floors())
        self._entries: list[CopyEntry] = []
        self._new: list[CopyEntry] = []
        self._changes: list[tuple[bpy.types.Object, bpy.types.Object, tuple[Traits, Traits, Traits], bool]] = []
        self._stretches: dict[CopyKey, tuple[Stretch, ...]] = {}
        self._routes: dict[CopyKey, Route] = {}
        self._bends: dict[CopyKey, Bend] = {}
        self._used: set[EarlierCopy | None] = set()
        self.placed: list[tuple[bpy.types.Object, bpy.types.Object]] = []

    def prepare(self, plan: Plan, layout: Sequence[Item]) -> Iterator[None]:
        """Make the new objects, in no collection yet, and find what the earlier ones need. Yields now and then.

        `layout` has the example's items, with the alternatives that this target gets in place of theirs.
        """
        self._stretches = {key_of(layout[number], ordinal): each for (number, ordinal), each in plan.stretches.items()}
        self._routes = {key_of(layout[number], ordinal): each for (number, ordinal), each in plan.routes.items()}
        self._bends = {key_of(layout[number], 0): bend for number, bend in plan.bends.items()}
        for key, copy in self._edits.copies.items():
            if copy.is_held and copy.number is not None:
                self._prepare_held(layout[copy.number], key, copy)
        items, motions = [layout[number] for number in plan.items], plan.motions.copy()
        motions[:, :3, 3] /= self._originals.reader.metres
        counts = Counter(item.shape.key for item in items)
        instanced = []
        for done, (item, ordinal, motion) in enumerate(zip(items, plan.ordinals.tolist(), motions, strict=True)):
            key = key_of(item, ordinal)
            earlier = self._edits.copies.get(key)
            is_numerous = self._record.options.instances and counts[item.shape.key] >= FEWEST_INSTANCES
            has_own_mesh = item.clumps or any(key in each for each in (self._stretches, self._routes, self._bends))
            is_plain = not has_own_mesh and not isinstance(item, Alternative)
            if is_numerous and is_plain and not (earlier and self._edits.is_worked_on(earlier)):
                instanced.append((item, motion))
            else:
                self._prepare_copy(item, key, motion, earlier)
            if done % BATCH == 0:
                yield
        self._prepare_instancers(instanced)
        self._prepare_the_rest()

    def _prepare_held(self, item: Item, key: CopyKey, earlier: EarlierCopy) -> None:
        change, carry = self._edits.change(earlier), self._edits.carry(earlier)
        self._arranging.carry(earlier.objects, carry)
        if change is not None and not earlier.is_swapped:
            self._prepare_copy(item, key, carry @ change, earlier)
            return
        self._used.add(earlier)
        self._entries += [replace(entry, key=key) for entry in earlier.entries]
        self.placed.append((key.root, earlier.objects[0]))

    def _prepare_copy(self, item: Item, key: CopyKey, motion: Floats, earlier: EarlierCopy | None) -> None:
        if earlier and earlier.is_swapped:  # its swap is being forgotten
            earlier = None
        self._used.add(earlier)
        old_entries = {entry.source: entry for entry in earlier.entries} if earlier else {}
        is_held, members = bool(earlier and earlier.is_held), set(item.originals)
        planned = PlannedCopy({}, {}, {}, motion, set(earlier.objects) if earlier and is_held else set())
        for source in item.originals:
            old, is_child = old_entries.get(source), source.parent in members
            if old and old.hold == Hold.SWAPPED and self._edits.forgets:
                old = None
            is_gone = old and (old.copy is None or old.hold == Hold.SWAPPED)
            if is_gone or (is_child and source.parent not in planned.entries):
                continue  # the artist has deleted or swapped this part, or one that it hangs on
            reshaping = self._stretches.get(key, ()), self._routes.get(key), self._bends.get(key)
            planned.models[source], traits = self._factory.model(item, source, *reshaping)
            planned.entries[source] = self._entry(key, source, planned.models[source], traits, is_child, old)
            planned.starts[source] = start_matrix(item, source, self._originals.stances.of(source).matrix)
        self._arranging.add(planned)
        self._entries += planned.entries.values()
        copies = [entry.copy for entry in planned.entries.values()]
        for old in earlier.entries if earlier else ():
            if old.copy not in copies:
                self._keep_if_needed(replace(old, key=key), members)
        self.placed.append((key.root, (copies or (earlier.objects if earlier else []))[0]))

    def _entry(
        self,
        key: CopyKey,
        source: bpy.types.Object,
        model: bpy.types.Object,
        traits: Traits,
        is_child: bool,
        old: CopyEntry | None,
    ) -> CopyEntry:
        """With the old copy, unless the model has become another type of object and the copy is as it was made."""
        if old and old.copy.type == model.type:
            self._note_changes(old, model, traits, is_child)
            hold = Hold.MOVED if old.hold and not self._edits.forgets else Hold.NONE
            return CopyEntry(
                key, source, old.copy, traits, old.stance, old.source_stance, old.is_child, hold, old.offset
            )
        if old and self._edits.has_own_work(replace(old, hold=Hold.NONE)):
            return replace(old, key=key, hold=Hold.MOVED)
        copy = self._factory.duplicate(model, is_root=not is_child, travelling=self._originals.travelling)
        if UNRENDERED in traits:
            copy.hide_render = True
        stance = self._originals.stances.of(source)
        self._new.append(CopyEntry(key, source, copy, traits, stance, stance, is_child, old.hold if old else Hold.NONE))
        return self._new[-1]

    def _note_changes(self, old: CopyEntry, model: bpy.types.Object, traits: Traits, is_child: bool) -> None:
        if self._edits.forgets or old.traits != traits:
            own = self._edits.traits.of(old.copy)
            self._changes.append((old.copy, model, (own, own if self._edits.forgets else old.traits, traits), is_child))

    def _prepare_instancers(self, instanced: list[tuple[Item, Floats]]) -> None:
        instancer_of: dict[Item, bpy.types.Object | None] = {}
        for group in instance_groups(self._originals, instanced):
            instancer_of |= dict.fromkeys(group.items, self._prepare_instancer(group))
        self.placed += [(item.root.original, instancer_of[item]) for item, _ in instanced if instancer_of[item]]

    def _prepare_instancer(self, group: InstanceGroup) -> bpy.types.Object | None:
        """None if the artist has deleted it."""
        free = [each for each in self._edits.strays if each.is_instancer and each not in self._used]
        factory, earlier = self._factory, earlier_instancer(self._originals, group, free)
        self._used.add(earlier)
        old = earlier.entries[0] if earlier else None
        source = old.source if old and old.source in group.sources else group.sources[0]
        key = CopyKey(source, INSTANCES, 0)
        if earlier and old and (earlier.is_held or old.copy is None):
            self._arranging.carry(earlier.objects, self._edits.carry(earlier))
            self._entries.append(replace(old, key=key, source=source, hold=Hold.MOVED if old.hold else Hold.NONE))
            return old.copy
        nodes = old.traits.get(INSTANCING_NODES) if old and old.source == source else None
        model = instancer(f"{source.name} Instances", nodes or factory.nodes(source), group.matrices, factory.keep)
        traits, stance = self._originals.trait_reader.of(model), self._originals.stances.of(model)
        entry = CopyEntry(key, source, old.copy if old else model, traits, stance, stance)
        if old:
            self._note_changes(old, model, traits, is_child=False)
            self._arranging.move(old.copy, stance.matrix)
            factory.models.objects.append(model)
        else:
            self._new.append(entry)
        self._entries.append(entry)
        return entry.copy

    def _prepare_the_rest(self) -> None:
        """A copy that the plan no longer has is the artist's to keep, if they have worked on it."""
        for earlier in (each for each in self._edits.everything if each not in self._used):
            if not earlier.objects:
                self._entries += [entry for entry in earlier.entries if entry.source]
            elif self._edits.is_worked_on(earlier) and not (earlier.is_swapped and earlier.number is not None):
                self._arranging.carry(earlier.objects, self._edits.carry(earlier))
                self._entries += [replace(entry, hold=Hold.RELEASED) for entry in earlier.entries]
        for prop, holder in self._surroundings.props.items():
            if prop not in self._surroundings.shared:
                self._arranging.carry([prop], self._edits.carry(holder))

    def _keep_if_needed(self, part: CopyEntry, members: set[bpy.types.Object]) -> None:
        """For an earlier object of a copy that is given no place, since it or something about it has changed."""
        if part.copy is None:
            self._entries += [part] if part.source else []
            return
        hangs_on_a_gone_part = part.source in members and part.copy.type == part.source.type
        if not self._edits.forgets and (part.hold == Hold.SWAPPED or hangs_on_a_gone_part):
            self._entries.append(part)
        elif part.source not in members and self._edits.has_own_work(part):
            self._entries.append(replace(part, hold=Hold.RELEASED))

    def commit(self, journal: Journal) -> list[bpy.types.Object]:
        """Change the scene and the record. Returns the objects that are no longer wanted."""
        record, kept = self._record, {entry.copy for entry in self._entries}
        unwanted = [copy for copy in record.made() if copy not in kept]
        record.neighbours, record.props = self._surroundings.neighbours(), list(self._surroundings.props)
        record.collection = self._collection()
        for entry in self._new:
            record.collection.objects.link(entry.copy)
        for copy, model, traits, is_child in self._changes:
            action_for = (lambda action: action) if is_child else self._factory.still
            TraitUpdate(copy, model, traits, action_for, journal).apply()
        self._arranging.apply(self._entries, self._originals.families, journal, unties=self._edits.forgets)
        record.entries, record.floor_motion = self._entries, np.eye(4)
        return unwanted

    def note_stances(self, stances: Stances) -> None:
        """Once all is in its place."""
        for entry in self._entries:
            if entry.copy:
                entry.stance = stances.of(entry.copy, is_child=entry.is_child)
            if entry.source:
                entry.source_stance = self._originals.stances.of(entry.source)

    def _collection(self) -> bpy.types.Collection:
        if self._record.collection:
            return self._record.collection
        collection = self._factory.keep(bpy.data.collections.new(f"{self._target.name} Layout"))
        self._originals.reader.scene.collection.children.link(collection)
        return collection

    def reveal(self) -> None:
        """A new copy is not selected, and is hidden only if its source is a hidden part of a visible item."""
        reader = self._originals.reader
        layer, objects, hidden_since = reader.view_layer, reader.index.by_original, reader.hidden_since
        for entry in self._new:
            copy, is_in_layer = entry.copy, self._is_in_the_view_layer
            if is_in_layer and copy.select_get(view_layer=layer):
                copy.select_set(False, view_layer=layer)
            alternative = self._originals.alternatives.get(entry.source)
            if (alternative and not alternative.hidden) or {entry.source, entry.key.root} <= hidden_since:
                copy.hide_viewport = False
            elif is_in_layer and (objects[entry.source].hidden or entry.source in hidden_since):
                copy.hide_set(True, view_layer=layer)

    @cached_property
    def _is_in_the_view_layer(self) -> bool:
        """Whether the new copies are, which share a collection."""
        return self._new[0].copy.name in self._originals.reader.view_layer.objects
