"""Applies the plan of a swap: the new items take over all that the old ones were to the rest of the file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.geometry.transforms import pose
from ..blender.hierarchy import parent_space
from ..blender.journal import journalled
from ..blender.links import has_links, object_links
from ..blender.marks import ITEM_MARKS
from ..blender.stored import LAYOUTS
from ..blender.succession import hand_over
from ..scene.reader import SceneReader
from .items import Objects
from .placing import place_asset
from .replacement import Replacement, SwapPlan

EQUIPMENT = {"CAMERA", "SPEAKER", "LIGHT"}  # an item's stay, unless the new one brings its own


@dataclass
class Swapped:
    placed: list[bpy.types.Object] = field(default_factory=list)  # the root of each new item
    moved: list[bpy.types.Object] = field(default_factory=list)  # what stood on the old ones
    notes: list[str] = field(default_factory=list)


class Takeover:
    """Refuses the items that cannot be replaced, and later replaces them."""

    def __init__(self, context: bpy.types.Context, reader: SceneReader, items: Sequence[Objects]) -> None:
        self._context, self._reader = context, reader
        self._homes: dict[bpy.types.Object, list[bpy.types.Collection]] = defaultdict(list)
        for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
            for obj in collection.objects:
                self._homes[obj].append(collection)
        self._present = set(context.scene.objects)
        self._in_view_layer = set(context.view_layer.objects)
        for item in items:
            self._check(item)
        self._successors: dict[bpy.types.Object, bpy.types.Object] = {}  # of the objects that go
        self.result = Swapped()

    def _check(self, item: Objects) -> None:
        if item[0] not in self._present:
            raise LikewiseError(f"'{item[0].name}' is not in this scene. Choose an object that is.")
        for obj in item:
            if any(block.library or block.override_library for block in (obj, *self._homes[obj])):
                raise LikewiseError(f"'{obj.name}' is linked from another file. Make it local before swapping it.")

    def apply(self, plan: SwapPlan) -> list[bpy.types.Object]:
        """Returns the objects that this makes needless. After a failure, all that was in the file is as it was."""
        self.result.notes += plan.notes
        with journalled() as self._journal:
            for each in plan.replacements:
                self._place(each, plan.shifts.get(each.old[0], np.zeros(3)))  # it may stand on another swapped item
            self._tell_records(plan.replacements)
            steps = {obj: self._local(obj, shift) for obj, shift in plan.shifts.items() if obj not in self._successors}
            self._pass_on_relatives(plan.replacements)
            for obj, step in steps.items():
                self._move(obj, step)
            self._redirect_links()
            kept = self._put_away_assets()
        return [obj for obj in self._successors if obj not in kept]

    def _place(self, replacement: Replacement, lift: Floats) -> None:
        """The new root takes the old one's collections, marks, selection and visibility."""
        old, *parts = replacement.old
        made = place_asset(replacement.asset, pose(lift) @ replacement.pose, self._reader.metres, self._homes[old])
        new, spared = made[0], EQUIPMENT - {obj.type for obj in made}
        self._successors |= dict.fromkeys([old, *(obj for obj in parts if obj.type not in spared)], new)
        self.result.placed.append(new)
        for key in ITEM_MARKS:
            if key in old:
                new[key] = old[key]
        for flag in ("hide_render", "hide_viewport"):
            for obj in made if all(getattr(each, flag) for each in replacement.old) else ():
                setattr(obj, flag, True)
        if old in self._in_view_layer:
            self._inherit_view(replacement.old, made)

    def _inherit_view(self, old: Objects, made: Objects) -> None:
        made[0].select_set(any(obj.select_get() for obj in old))
        if self._context.view_layer.objects.active in old:
            self._journal.set(self._context.view_layer.objects, "active", made[0])
        for obj in made if all(each.hide_get() for each in old) else ():
            obj.hide_set(True)

    def _tell_records(self, replacements: Sequence[Replacement]) -> None:
        scene = self._context.scene
        if LAYOUTS.key in scene:
            self._journal.on_failure(scene.__setitem__, LAYOUTS.key, scene[LAYOUTS.key].to_dict())
        hand_over({each.old[0]: self._successors[each.old[0]] for each in replacements})

    def _local(self, obj: bpy.types.Object, shift: Floats) -> Vector:
        """A (3,) shift in metres as a change of an object's location."""
        frame = parent_space(obj) if obj.parent else Matrix()
        return frame.to_3x3().inverted_safe() @ Vector(shift / self._reader.metres)

    def _move(self, obj: bpy.types.Object, step: Vector) -> None:
        if obj.library:
            self.result.notes.append(f"'{obj.name}' is linked from another file, and could not be moved")
            return
        attribute = "delta_location" if obj.animation_data else "location"  # keys would take the location back
        self._journal.set(obj, attribute, getattr(obj, attribute) + step)
        self.result.moved.append(obj)

    def _pass_on_relatives(self, replacements: Sequence[Replacement]) -> None:
        """Parents and children keep their own transforms, and so their keys, and stay where they are in the world."""
        children = [obj for obj in bpy.data.objects if obj.parent in self._successors and obj not in self._successors]
        frames = [parent_space(child) for child in children]
        for each, new in zip(replacements, self.result.placed, strict=True):
            self._adopt(new, like=each.old[0])
        for child, frame in zip(children, frames, strict=True):
            parent = self._successors[child.parent]
            inverse = parent.matrix_basis.inverted_safe() @ frame  # the basis of a new root is its place in the world
            for attribute in ("matrix_parent_inverse", "parent_type"):  # Blender resets these with the parent
                self._journal.set(child, attribute, getattr(child, attribute))
            self._journal.set(child, "parent", parent)
            child.parent_type, child.matrix_parent_inverse = "OBJECT", inverse

    def _adopt(self, new: bpy.types.Object, like: bpy.types.Object) -> None:
        """Give an object a parent in the way that `like` has one, without moving or shearing it."""
        if like.parent in self._successors:
            new.parent = self._successors[like.parent]
            new.matrix_parent_inverse = new.parent.matrix_basis.inverted_safe()
        elif like.parent:
            new.parent = like.parent
            new.parent_type, new.parent_bone = like.parent_type, like.parent_bone
            new.parent_vertices = like.parent_vertices
            new.matrix_parent_inverse = like.matrix_parent_inverse @ parent_space(like).inverted_safe()

    def _redirect_links(self) -> None:
        """Point the modifiers, constraints and drivers that name an old object at its successor."""
        for obj in bpy.data.objects:
            if has_links(obj) and obj not in self._successors:
                for holder, attribute in list(object_links(obj)):
                    if getattr(holder, attribute) in self._successors:
                        self._journal.set(holder, attribute, self._successors[getattr(holder, attribute)])

    def _put_away_assets(self) -> set[bpy.types.Object]:
        """Those that the file's own library keeps. They only leave the scene."""
        roots = [obj for obj in self._successors if obj.asset_data or obj.use_fake_user]
        kept = {member for root in roots for member in (root, *root.children_recursive)} & self._successors.keys()
        for obj in kept:
            self._journal.set(obj, "use_fake_user", True)
            for collection in self._homes[obj]:
                collection.objects.unlink(obj)
                self._journal.on_failure(collection.objects.link, obj)
        return kept
