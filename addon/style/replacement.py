"""Puts assets in the place of items. All is planned before the scene changes."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.geometry.transforms import pose
from ...core.scene.items.item_mesh import ItemMesh, StandingMesh
from ...core.scene.items.supports import RestingStack, Supports, landing, resting_children
from ...core.scene.objects import SceneObject
from ..blender.hierarchy import rest_matrix, roots_of
from ..blender.item_meshes import read_item_mesh
from ..blender.links import has_links, object_links
from ..blender.marks import ITEM_MARKS
from ..blender.succession import hand_over
from ..scene.reader import SceneReader
from .placing import LoadedAsset, place_asset


@dataclass
class Swapped:
    placed: list[bpy.types.Object] = field(default_factory=list)  # the root of each new item
    moved: list[bpy.types.Object] = field(default_factory=list)  # what stood on the old ones
    notes: list[str] = field(default_factory=list)


class OldItem(NamedTuple):
    objects: list[bpy.types.Object]
    mesh: StandingMesh
    pose: Floats  # (4, 4) of that mesh, in metres
    stacks: list[RestingStack]  # on it
    hangs: bool


class Replacement(NamedTuple):
    old: list[bpy.types.Object]
    asset: LoadedAsset
    pose: Floats  # (4, 4) of the asset's standing mesh, in metres
    shifts: dict[bpy.types.Object, Floats]  # of what stood on the old item, in metres


class Swap:
    """Made from the scene as it is, before any asset is loaded."""

    def __init__(self, reader: SceneReader, items: Sequence[list[bpy.types.Object]]) -> None:
        self._reader, self._supports = reader, Supports(reader.index)
        self._homes: dict[bpy.types.Object, list[bpy.types.Collection]] = defaultdict(list)
        for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
            for obj in collection.objects:
                self._homes[obj].append(collection)
        self._present = set(reader.view_layer.objects)
        for item in items:
            self._check(item)
        self._standing: dict[Hashable, StandingMesh] = {}  # linked duplicates share one
        self._old = [self._read(item) for item in items]
        self.result = Swapped()

    def _check(self, item: list[bpy.types.Object]) -> None:
        if item[0] not in self._present:
            raise LikewiseError(f"'{item[0].name}' is not in this view layer. Show it before swapping it.")
        for obj in item:
            if any(block.library or block.override_library for block in (obj, *self._homes[obj])):
                raise LikewiseError(f"'{obj.name}' is linked from another file. Make it local before swapping it.")

    def _read(self, item: list[bpy.types.Object]) -> OldItem:
        """Without what only stands on it and was parented to it."""
        known = self._reader.index.by_original

        def without(resting: Collection[SceneObject]) -> list[bpy.types.Object]:
            return [obj for obj in item if known.get(obj) not in resting]

        def mesh_without(resting: Collection[SceneObject]) -> ItemMesh:
            return read_item_mesh(self._reader.geometry, item[0].name, without(resting))

        objects = [known[obj] for obj in item if obj in known]
        resting = resting_children(objects, mesh_without)
        own, mesh = set(objects) - resting, mesh_without(resting)
        key = mesh.key, round(mesh.scale, 6)
        if key not in self._standing:
            self._standing[key] = StandingMesh.of(mesh)
        standing = self._standing[key]
        where = standing.pose_of(mesh)
        stacks, hangs = self._supports.stacks_on(own, standing, where), self._supports.hangs(own, standing, where)
        return OldItem(without(resting), standing, where, stacks, hangs)

    def apply(
        self, context: bpy.types.Context, assets: Sequence[LoadedAsset], *, keep_height: bool
    ) -> list[bpy.types.Object]:
        """Put each asset in the place of its item. Returns the objects that this makes needless."""
        replacements, scene = self._plan(assets, keep_height), self._reader.scene
        gone = {obj for each in replacements for obj in each.old}
        shifts = {obj: shift for each in replacements for obj, shift in each.shifts.items()}
        worlds = {obj: rest_matrix(obj) for obj in scene.objects if obj in shifts or obj.parent in gone}

        successors: dict[bpy.types.Object, bpy.types.Object] = {}
        for each in replacements:
            lift = pose(shifts.get(each.old[0], np.zeros(3)))  # one swapped item may stand on another
            made = place_asset(context, each.asset, lift @ each.pose, self._homes[each.old[0]])
            successors |= dict.fromkeys(each.old, made[0])
            self._inherit(each, made, gone)
            self.result.placed.append(made[0])
        hand_over({root: successors[root] for each in replacements for root in roots_of(each.old)})

        self._reader.view_layer.update()
        for each, new in zip(replacements, self.result.placed, strict=True):
            parent = each.old[0].parent
            _adopt(new, successors.get(parent, parent), like=each.old[0])
        for obj, world in worlds.items():
            if obj not in gone:
                self._carry(obj, world, shifts, successors)
        self._redirect_links(gone, successors)
        return list(gone - self._put_away_assets(gone))

    def _plan(self, assets: Sequence[LoadedAsset], keep_height: bool) -> list[Replacement]:
        replacements, scaled = [], cache(StandingMesh.scaled)
        for old, asset in zip(self._old, assets, strict=True):
            if keep_height and min(old.mesh.size[2], asset.standing.size[2]) > 0:
                scale = float(old.mesh.size[2] / asset.standing.size[2])
            else:
                scale = asset.scale_for(old.mesh.size.max(), self.result.notes)
            new = scaled(asset.standing, scale)
            shifts: dict[bpy.types.Object, Floats] = {}
            for stack in old.stacks:
                shift = old.pose[:3, :3] @ landing(old.mesh, new, stack.low, stack.high)
                shifts |= {root.original: shift for root in stack.roots}
            drop = np.array([0, 0, old.mesh.size[2] - new.size[2] if old.hangs else 0])
            replacements.append(Replacement(old.objects, asset, old.pose @ pose(drop, scale=scale), shifts))
        return replacements

    def _redirect_links(self, gone: set[bpy.types.Object], successors: dict) -> None:
        """Point the modifiers, constraints and drivers that name an old object at its successor."""
        for obj in self._reader.scene.objects:
            if has_links(obj) and obj not in gone:
                for holder, attribute in list(object_links(obj)):
                    if getattr(holder, attribute) in gone:
                        setattr(holder, attribute, successors[getattr(holder, attribute)])

    def _put_away_assets(self, gone: set[bpy.types.Object]) -> set[bpy.types.Object]:
        """Those that the file's own library keeps. They only leave the scene."""
        roots = [obj for obj in gone if obj.asset_data or obj.use_fake_user]
        kept = {member for root in roots for member in (root, *root.children_recursive)} & gone
        for obj in kept:
            obj.use_fake_user = True
            for collection in self._homes[obj]:
                collection.objects.unlink(obj)
        return kept

    def _inherit(self, replacement: Replacement, made: list[bpy.types.Object], gone: set[bpy.types.Object]) -> None:
        """The new root takes the old one's marks and selection, and its lights unless it brings its own."""
        old, new = replacement.old[0], made[0]
        for key in ITEM_MARKS:
            if key in old:
                new[key] = old[key]
        new.select_set(any(obj.select_get() for obj in replacement.old))
        if self._reader.view_layer.objects.active in replacement.old:
            self._reader.view_layer.objects.active = new
        spared = {"CAMERA", "SPEAKER", "LIGHT"} - {obj.type for obj in made}
        gone -= {obj for obj in replacement.old[1:] if obj.type in spared}

    def _carry(self, obj: bpy.types.Object, world: Matrix, shifts: dict, successors: dict) -> None:
        if obj.library:
            self.result.notes.append(f"'{obj.name}' is linked from another file, and could not be moved")
            return
        if obj in shifts:
            world.translation += Vector(shifts[obj] / self._reader.metres)
            self.result.moved.append(obj)
        if obj.parent in successors:
            obj.parent, obj.parent_type = successors[obj.parent], "OBJECT"
            obj.matrix_parent_inverse = obj.parent.matrix_world.inverted_safe()
        obj.matrix_world = world


def _adopt(new: bpy.types.Object, parent: bpy.types.Object | None, like: bpy.types.Object) -> None:
    """Give an object a parent in the way that `like` has one, without moving or shearing it."""
    if parent is None:
        return
    new.parent = parent
    if parent == like.parent and like.parent_type != "OBJECT":
        new.parent_type, new.parent_bone, new.parent_vertices = like.parent_type, like.parent_bone, like.parent_vertices
        holder = like.matrix_world @ (like.matrix_parent_inverse @ like.matrix_basis).inverted_safe()
    else:
        holder = parent.matrix_world
    new.matrix_parent_inverse = holder.inverted_safe()
