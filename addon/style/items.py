"""The items that Rank and Swap take whole."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache

import bpy

from ...core.scene.items.item_mesh import ItemMesh
from ...core.scene.items.separable import separable_items
from ...core.scene.items.supports import resting_children
from ...core.scene.objects import SceneObject
from ...core.scene.rooms import membership
from ..blender.hierarchy import Families, roots_of
from ..blender.item_meshes import read_item_mesh
from ..blender.layout_records import sibling_copies
from ..scene.reader import SceneReader

Objects = list[bpy.types.Object]  # of one item, its root first


def items_of(
    reader: SceneReader, objects: Iterable[bpy.types.Object], *, with_architecture: bool = True
) -> list[Objects]:
    """The items that these objects belong to, each once.

    A root stands for all of its hierarchy. A child that is an item of its own, such as a lamp on a desk, does not.
    """
    asked = dict.fromkeys(objects)
    items = []
    for whole in _wholes(reader, asked, with_architecture=with_architecture):
        items += [whole] if whole[0] in asked else _asked_items(reader, whole, asked)
    return items


def items_to_replace(reader: SceneReader, objects: Iterable[bpy.types.Object]) -> list[Objects]:
    """As `items_of`, but without the other items that are parented to them, or that the artist added to a copy."""
    asked = dict.fromkeys(objects)
    copy_of = {
        entry.copy: (record.number, entry.key)
        for record in reader.earlier.records
        for entry in record.entries
        if entry.copy
    }
    items = []
    for whole in _wholes(reader, asked, with_architecture=True):
        by_copy: dict[Hashable, Objects] = defaultdict(list)
        for obj in whole:
            by_copy[copy_of.get(obj)].append(obj)
        added = _hierarchies(by_copy.pop(None, [])) if by_copy.keys() - {None} else []
        for part in (*by_copy.values(), *added):
            items += _asked_items(reader, part, asked)
    return [_without(reader, item, _resting_on(reader, item)) for item in items]


def copies_of(reader: SceneReader, item: Objects) -> Objects:
    """An object of each copy that layouts have of an item, which may itself be a copy."""
    entries = [entry for record in reader.earlier.records for entry in record.entries]
    own = [entry for entry in entries if entry.source and (entry.source in item or entry.copy in item)]
    if roots := [entry for entry in own if entry.source == entry.key.root]:
        return sibling_copies(roots[0].source if roots[0].source in item else roots[0].copy)
    sources = {entry.source for entry in own}  # it has travelled as the child of another item
    return [entry.copy for entry in entries if entry.copy and entry.source in sources]


def _wholes(reader: SceneReader, asked: Collection[bpy.types.Object], *, with_architecture: bool) -> list[Objects]:
    """The items as a layout has them. A marked asset, or an object outside the scene, is one with its descendants."""
    families = cache(lambda: Families(bpy.data.objects))
    items = [families().of(obj) for obj in asked if obj.asset_data]
    in_assets = {member for item in items for member in item}
    rest = [obj for obj in asked if obj not in in_assets]
    if rest:
        known = reader.index.by_original
        in_scene = [known[obj] for obj in rest if obj in known]
        elsewhere = [families().of(obj) for obj in rest if obj not in known]
        found = membership.items_of(reader.finder, in_scene, with_architecture=with_architecture)
        inner = {member for item in elsewhere for member in item[1:]}
        items += [item for item in map(_originals, found) if item[0] not in inner]
        items += [item for item in elsewhere if item[0] not in inner]
    return list({item[0]: item for item in items}.values())


def _hierarchies(objects: Objects) -> list[Objects]:
    families = Families(objects)
    return [families.of(root) for root in roots_of(objects)]


def _asked_items(reader: SceneReader, whole: Objects, asked: Collection[bpy.types.Object]) -> list[Objects]:
    """Of the items that are only parented together, those that were asked for."""
    named = [obj for obj in whole if obj in asked]
    if not named:
        return []
    if len(whole) == 1 or (whole[0] in asked and whole[0].asset_data):
        return [whole]
    known, among = reader.index.by_original, set(whole)
    separable = [_originals(item) for item in separable_items(scene_objects(reader, whole), reader.index)]
    if len(separable) < 2:
        return _itself_or_resting(reader, whole, asked)
    in_items = {obj for item in separable for obj in item}
    holders = [known[obj] for obj in named if obj in known and obj not in in_items]
    held = list(dict.fromkeys(obj for holder in holders for obj in _originals(holder.family()) if obj in among))
    others = [item for item in separable if item[0] not in held and any(obj in asked for obj in item)]
    return [*_hierarchies(held), *(found for item in others for found in _itself_or_resting(reader, item, asked))]


def _itself_or_resting(reader: SceneReader, item: Objects, asked: Collection[bpy.types.Object]) -> list[Objects]:
    """The item, unless all that was asked for only rests on it."""
    if item[0] in asked:
        return [item]
    resting = _resting_on(reader, item)
    if any(obj in asked for obj in _without(reader, item, resting)):
        return [item]
    stacks = _hierarchies([obj for obj in item if reader.index.by_original.get(obj) in resting])
    return [found for stack in stacks for found in _asked_items(reader, stack, asked)]


def _resting_on(reader: SceneReader, item: Objects) -> set[SceneObject]:
    """Those of an item's objects that only stand on it."""

    def mesh_without(resting: Collection[SceneObject]) -> ItemMesh:
        return read_item_mesh(reader.geometry, item[0].name, _without(reader, item, resting))

    return resting_children(scene_objects(reader, item), mesh_without)


def _without(reader: SceneReader, item: Objects, others: Collection[SceneObject]) -> Objects:
    return [obj for obj in item if reader.index.by_original.get(obj) not in others]


def scene_objects(reader: SceneReader, objects: Objects) -> list[SceneObject]:
    """Without cameras, and what is not in the scene."""
    known = reader.index.by_original
    return [known[obj] for obj in objects if obj in known]


def _originals(objects: Sequence[SceneObject]) -> Objects:
    return [obj.original for obj in objects]
