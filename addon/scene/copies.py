"""Brings a target's copies into line with a plan: first prepared out of sight, then committed at once."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator, Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import Floats
from ...core.layout.plan import Plan
from .clumps import Clumps
from .duplicates import Duplicator, look_of, place, relink, rest_matrix
from .edits import Edits, is_restyled
from .instancers import instancer, instancing_nodes
from .items import SceneItem, rest_of
from .records import Entry, Key, Record
from .site import SceneFloor, Site

FEWEST_INSTANCES = 10  # of one kind on a target; fewer are more useful as objects
BATCH = 500  # copies between two pauses


class Workshop(Duplicator):
    """What all targets of one run share."""

    def __init__(self, site: Site, example: SceneFloor, items: Sequence[SceneItem]) -> None:
        super().__init__()
        self.site, self.example, self.items = site, example, items
        objects = [obj for item in items for obj in item.objects]
        self.looks = {obj: look_of(obj) for obj in objects}
        self.matrices = {obj: np.array(rest_matrix(obj), float) for obj in objects}
        self.clumps = Clumps(site.depsgraph, self.keep)
        self._nodes: dict[str, bpy.types.NodeTree] = {}

    def nodes(self, model: bpy.types.Object) -> bpy.types.NodeTree:
        if self.looks[model] not in self._nodes:
            self._nodes[self.looks[model]] = self.keep(instancing_nodes(model))
        return self._nodes[self.looks[model]]


class Revision:
    """The change to one target."""

    def __init__(self, workshop: Workshop, target: SceneFloor, record: Record, edits: Edits) -> None:
        self._workshop, self._target, self._record, self._edits = workshop, target, record, edits
        self._entries = [entry for key in edits.entries if key in edits.settled for entry in edits.entries[key]]
        self._wanted: list[tuple[dict[bpy.types.Object, Entry], Floats]] = []
        self._new: dict[bpy.types.Object, Entry | None] = {}  # with the entry that each replaces
        self._moved: set[bpy.types.Object] = set()
        self._instancers: list[bpy.types.Object] = []
        self.placed = [(key.root, entries[0].copy) for key, entries in edits.entries.items()
                       if key in edits.settled and entries[0].copy]  # fmt: skip

    def prepare(self, plan: Plan, *, instances: bool) -> Iterator[None]:
        """Make the new objects, in no collection yet. Yields now and then."""
        items, motions = self._workshop.items, plan.motions.copy()
        motions[:, :3, 3] /= self._workshop.site.metres
        kinds = Counter(items[index].item.key for index in plan.items)
        scattered = []
        for count, (index, ordinal, motion) in enumerate(zip(plan.items, plan.ordinals.tolist(), motions, strict=True)):
            item = items[index]
            if instances and kinds[item.item.key] >= FEWEST_INSTANCES and not item.part:
                scattered.append((item, motion))
            else:
                self._prepare_copy(item, Key(item.root, item.part, ordinal), motion)
            if count % BATCH == 0:
                yield
        self._prepare_instancers(scattered)

    def _prepare_copy(self, item: SceneItem, key: Key, motion: Floats) -> None:
        shop, old = self._workshop, {entry.source: entry for entry in self._edits.entries.get(key, ())}
        members: dict[bpy.types.Object, Entry] = {}
        for source in item.objects:
            was, is_root = old.get(source), source.parent not in item.objects
            if was and was.copy is None:
                self._entries.append(was)
                continue
            if not is_root and source.parent not in members:
                continue
            matrix = motion @ rest_of(item, shop.matrices[source]) if is_root else np.array(source.matrix_basis, float)
            model = shop.clumps.model(source, item.clump) if item.clump else source
            entry = Entry(key, source, was and was.copy, matrix, look_of(model) if item.clump else shop.looks[source])
            if was and is_restyled(was):
                entry.look = was.look
            elif not was or look_of(was.copy) != entry.look:
                entry.copy = shop.duplicate(model, is_root=is_root)
                self._new[entry.copy] = was
            if was and not is_root and self._edits.is_moved(was):
                entry.matrix = was.matrix
                self._moved.add(entry.copy)
            members[source] = entry
        self._entries += members.values()
        self._wanted.append((members, motion))
        self.placed.append((item.root, members[item.root].copy))

    def _prepare_instancers(self, scattered: list[tuple[SceneItem, Floats]]) -> None:
        shop, alike = self._workshop, defaultdict(list)
        for item, motion in scattered:
            for obj in item.objects:
                if (obj.data or obj.instance_collection) and not shop.site.solids[obj].hidden:
                    alike[shop.looks[obj]].append((obj, motion @ shop.matrices[obj], item))
        hosts: dict[SceneItem, bpy.types.Object] = {}
        for members in alike.values():
            models, matrices, items = zip(*members, strict=True)
            made = instancer(f"{models[0].name} Instances", shop.nodes(models[0]), np.array(matrices), shop.keep)
            self._instancers.append(made)
            hosts |= dict.fromkeys(items, made)
        self.placed += [(item.root, hosts[item]) for item, _ in scattered]

    def commit(self) -> list[bpy.types.Object]:
        """Change the scene and the record. Returns the objects that are no longer wanted."""
        record, spare = self._record, list(self._record.instancers)
        kept = {entry.copy for entry in self._entries}
        replaced = {was.copy for was in self._new.values() if was}
        # A copy that the plan no longer has is the artist's to keep, if they have worked on it.
        dropped = [entry for entry in record.entries if entry.copy and entry.copy not in kept]
        spare += [entry.copy for entry in dropped if not self._edits.is_touched(entry.key)]
        collection = self._collection()
        for copy, was in self._new.items():
            if was:
                _succeed(was.copy, copy)
            else:
                collection.objects.link(copy)
        for obj in self._instancers:
            collection.objects.link(obj)
        self._arrange()
        record.entries, record.instancers, record.collection = self._entries, self._instancers, collection
        record.target_matrix = np.array(self._target.owner.matrix_world, float)
        return [*spare, *replaced]

    def _collection(self) -> bpy.types.Collection:
        if self._record.collection:
            return self._record.collection
        collection = self._workshop.keep(bpy.data.collections.new(f"{self._target.floor.name} Layout"))
        self._workshop.site.scene.collection.children.link(collection)
        return collection

    def _arrange(self) -> None:
        example, target = self._workshop.example, self._target
        firsts = {entry.source: entry.copy for entry in self._entries if entry.copy and not entry.key.ordinal}
        firsts |= {example.owner: target.owner, example.terrain: target.terrain or target.owner}
        shifts = [Matrix(motion.tolist()) for _, motion in self._wanted]
        motions = {
            source: shift for (members, _), shift in zip(self._wanted, shifts, strict=True) for source in members
        }
        for (members, _), shift in zip(self._wanted, shifts, strict=True):
            for source, entry in members.items():
                copy = entry.copy
                if source.parent not in members:
                    place(copy, source, Matrix(entry.matrix.tolist()))
                elif copy not in self._moved:
                    copy.parent = members[source.parent].copy
                    copy.parent_type, copy.parent_bone = source.parent_type, source.parent_bone
                    copy.matrix_parent_inverse, copy.matrix_basis = source.matrix_parent_inverse, source.matrix_basis
                if copy.modifiers or copy.constraints or copy.animation_data:
                    own = {member: found.copy for member, found in members.items()}
                    relink(copy, source, ChainMap(own, firsts), ChainMap(dict.fromkeys(members, shift), motions))

    def hide(self) -> None:
        """Give new copies the visibility that their sources have from the view layer and their collections."""
        layer, solids = self._workshop.site.view_layer, self._workshop.site.solids
        for entry in self._entries:
            if entry.copy in self._new and solids[entry.source].hidden:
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
