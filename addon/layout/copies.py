"""Brings a target's copies into line with a plan: first prepared out of sight, then committed at once."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import Floats
from ...core.layout.plan import Plan
from ...core.scene.item import Item
from ...core.scene.rooms.room import Room
from ..blender.duplicates import Duplicator, look_of, put_at, relink, rest_matrix
from ..blender.hierarchy import parent_like
from ..blender.layout_records import CopyEntry, CopyKey, LayoutRecord
from ..blender.links import has_links
from ..scene.reader import SceneReader
from .clump_meshes import ClumpModels
from .edits import Edits, is_restyled, start_matrix
from .instancers import instancer, instancing_nodes

FEWEST_INSTANCES = 10  # of one shape on a target; fewer are more useful as objects
BATCH = 500  # copies between two pauses


class CopyFactory(Duplicator):
    """What all targets of one run share."""

    def __init__(self, reader: SceneReader, example: Room) -> None:
        super().__init__()
        self.reader, self.example = reader, example
        sources = [source for item in example.layout for source in item.originals]
        self.looks = {source: look_of(source) for source in sources}
        self.matrices = {source: np.array(rest_matrix(source), float) for source in sources}
        self.clumps = ClumpModels(reader.depsgraph, self.keep)
        self._nodes: dict[str, bpy.types.NodeTree] = {}

    def nodes(self, model: bpy.types.Object) -> bpy.types.NodeTree:
        if self.looks[model] not in self._nodes:
            self._nodes[self.looks[model]] = self.keep(instancing_nodes(model))
        return self._nodes[self.looks[model]]


class PlannedCopy(NamedTuple):
    entries: dict[bpy.types.Object, CopyEntry]  # by source
    motion: Matrix


class CopyUpdate:
    """The change to one target."""

    def __init__(self, factory: CopyFactory, target: Room, record: LayoutRecord, edits: Edits) -> None:
        self._factory, self._target, self._record, self._edits = factory, target, record, edits
        settled = [entries for key, entries in edits.entries.items() if key in edits.settled]
        self._entries = [entry for entries in settled for entry in entries]
        self._planned: list[PlannedCopy] = []
        self._new: dict[bpy.types.Object, CopyEntry | None] = {}  # with the entry that each replaces
        self._moved_children: set[bpy.types.Object] = set()
        self._instancers: list[bpy.types.Object] = []
        self.placed = [(first.key.root, first.copy) for first, *_ in settled if first.copy]

    def prepare(self, plan: Plan) -> Iterator[None]:
        """Make the new objects, in no collection yet. Yields now and then."""
        items, motions = [self._factory.example.layout[number] for number in plan.items], plan.motions.copy()
        motions[:, :3, 3] /= self._factory.reader.metres
        counts = Counter(item.shape.key for item in items)
        instanced = []
        for done, (item, ordinal, motion) in enumerate(zip(items, plan.ordinals.tolist(), motions, strict=True)):
            if self._record.options.instances and counts[item.shape.key] >= FEWEST_INSTANCES and not item.clumps:
                instanced.append((item, motion))
            else:
                self._prepare_copy(item, CopyKey(item.root.original, item.clump_key, ordinal), motion)
            if done % BATCH == 0:
                yield
        self._prepare_instancers(instanced)

    def _prepare_copy(self, item: Item, key: CopyKey, motion: Floats) -> None:
        earlier = {entry.source: entry for entry in self._edits.entries.get(key, ())}
        entries: dict[bpy.types.Object, CopyEntry] = {}
        for source in item.originals:
            old = earlier.get(source)
            if old and old.copy is None:  # the artist deleted this part, and it stays away
                self._entries.append(old)
            elif source.parent not in item.originals:
                matrix = motion @ start_matrix(item.clumps.get(source), self._factory.matrices[source])
                entries[source] = self._entry(item, key, source, matrix, old)
            elif source.parent in entries:
                entries[source] = self._child_entry(item, key, source, old)
        self._entries += entries.values()
        self._planned.append(PlannedCopy(entries, Matrix(motion.tolist())))
        self.placed.append((key.root, entries[key.root].copy))

    def _entry(
        self, item: Item, key: CopyKey, source: bpy.types.Object, matrix: Floats, old: CopyEntry | None
    ) -> CopyEntry:
        """With the old copy if that is still right, or if the artist has restyled it; else with a new one."""
        factory, clump = self._factory, item.clumps.get(source)
        model = factory.clumps.model(source, clump) if clump else source
        look = look_of(model) if clump else factory.looks[source]
        if old and is_restyled(old):
            return CopyEntry(key, source, old.copy, matrix, old.look)
        if old and look_of(old.copy) == look:
            return CopyEntry(key, source, old.copy, matrix, look)
        copy = factory.duplicate(model, is_root=source.parent not in item.originals)
        self._new[copy] = old
        return CopyEntry(key, source, copy, matrix, look)

    def _child_entry(self, item: Item, key: CopyKey, source: bpy.types.Object, old: CopyEntry | None) -> CopyEntry:
        """A child that the artist has moved on its parent stays there."""
        if old and self._edits.is_moved(old):
            entry = self._entry(item, key, source, old.matrix, old)
            self._moved_children.add(entry.copy)
            return entry
        return self._entry(item, key, source, np.array(source.matrix_basis, float), old)

    def _prepare_instancers(self, instanced: list[tuple[Item, Floats]]) -> None:
        factory, alike = self._factory, defaultdict(list)
        for item, motion in instanced:
            for source in (obj.original for obj in item.objects if not obj.hidden):
                if source.data or source.instance_collection:
                    alike[factory.looks[source]].append((source, motion @ factory.matrices[source], item))
        instancer_of: dict[Item, bpy.types.Object] = {}
        for members in alike.values():
            models, matrices, items = zip(*members, strict=True)
            made = instancer(f"{models[0].name} Instances", factory.nodes(models[0]), np.array(matrices), factory.keep)
            self._instancers.append(made)
            instancer_of |= dict.fromkeys(items, made)
        self.placed += [(item.root.original, instancer_of[item]) for item, _ in instanced]

    def commit(self) -> list[bpy.types.Object]:
        """Change the scene and the record. Returns the objects that are no longer wanted."""
        record, spare = self._record, list(self._record.instancers)
        kept = {entry.copy for entry in self._entries}
        replaced = {old.copy for old in self._new.values() if old}
        # A copy that the plan no longer has is the artist's to keep, if they have worked on it.
        dropped = [entry for entry in record.entries if entry.copy and entry.copy not in kept]
        spare += [entry.copy for entry in dropped if not self._edits.is_touched(entry.key)]
        collection = self._collection()
        for copy, old in self._new.items():
            if old:
                _succeed(old.copy, copy)
            else:
                collection.objects.link(copy)
        for obj in self._instancers:
            collection.objects.link(obj)
        self._arrange()
        record.entries, record.instancers, record.collection = self._entries, self._instancers, collection
        record.target_matrix = np.array(self._target.owner.original.matrix_world, float)
        return [*spare, *replaced]

    def _collection(self) -> bpy.types.Collection:
        if self._record.collection:
            return self._record.collection
        collection = self._factory.keep(bpy.data.collections.new(f"{self._target.name} Layout"))
        self._factory.reader.scene.collection.children.link(collection)
        return collection

    def _arrange(self) -> None:
        """Put each copy in its place, and point it at the counterparts of what its source points at."""
        counterparts = self._counterparts()
        motions = {source: planned.motion for planned in self._planned for source in planned.entries}
        for entries, motion in self._planned:
            for source, entry in entries.items():
                if source.parent not in entries:
                    put_at(entry.copy, source, Matrix(entry.matrix.tolist()))
                elif entry.copy not in self._moved_children:
                    parent_like(entry.copy, source, entries[source.parent].copy)
                if has_links(entry.copy):
                    own = {member: found.copy for member, found in entries.items()}
                    relink(
                        entry.copy, source, ChainMap(own, counterparts), ChainMap(dict.fromkeys(own, motion), motions)
                    )

    def _counterparts(self) -> dict[bpy.types.Object, bpy.types.Object]:
        """On the target, for the example's floor, its terrain and each of its items."""
        example, target = self._factory.example, self._target
        found = {entry.source: entry.copy for entry in self._entries if entry.copy and not entry.key.ordinal}
        found[example.owner.original] = target.owner.original
        if example.terrain:
            found[example.terrain.original] = (target.terrain or target.owner).original
        return found

    def deselect(self) -> None:
        """A new copy of a selected object is selected too, and would be taken for a floor or for chosen furniture."""
        layer = self._factory.reader.view_layer
        for copy in self._new:
            if copy.select_get(view_layer=layer):
                copy.select_set(False, view_layer=layer)

    def hide(self) -> None:
        """Give new copies the visibility that their sources have from the view layer and their collections."""
        layer, objects = self._factory.reader.view_layer, self._factory.reader.index.by_original
        for entry in self._entries:
            if entry.copy in self._new and objects[entry.source].hidden:
                homes, excluded = entry.source.users_collection, entry.source.name not in layer.objects
                entry.copy.hide_render |= excluded or all(home.hide_render for home in homes)
                if entry.copy.name in layer.objects:
                    entry.copy.hide_set(True, view_layer=layer)


def _succeed(old: bpy.types.Object, new: bpy.types.Object) -> None:
    """Give a fresh copy the name, the collections and the dependants of the one that it replaces."""
    name, old.name = old.name, f"{old.name} replaced"
    new.name, new.matrix_basis = name, old.matrix_basis
    new.parent, new.matrix_parent_inverse = old.parent, old.matrix_parent_inverse
    old.user_remap(new)
