"""Puts a target's copies in their places, and points them at each other as their sources point at each other."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import Floats
from ...core.geometry.stances import same
from ...core.geometry.transforms import is_rigid
from ..blender.animation import spins
from ..blender.duplicates import relink
from ..blender.hierarchy import Families, basis_at, depth_of, local_matrix, rest_matrix
from ..blender.journal import Journal
from ..blender.layout_types import UNMOVED, CopyEntry
from ..blender.links import has_links


class PlannedCopy(NamedTuple):
    entries: dict[bpy.types.Object, CopyEntry]  # by source
    models: dict[bpy.types.Object, bpy.types.Object]  # what each takes after
    starts: dict[bpy.types.Object, Floats]  # (4, 4) from which each starts on the example
    motion: Floats  # (4, 4)
    held: set[bpy.types.Object]  # its objects that stay where they are


class Arranging:
    """Gathers the moves on one target, and then makes them. `floors` are the target's, by those of the example."""

    def __init__(self, floors: Mapping[bpy.types.Object, bpy.types.Object]) -> None:
        self._floors = floors
        self._planned: list[PlannedCopy] = []
        self._goals: dict[bpy.types.Object, Floats] = {}  # in the world
        self._new_origins: dict[bpy.types.Object, Floats] = {}  # the offsets that copies give up

    def add(self, planned: PlannedCopy) -> None:
        self._planned.append(planned)

    def move(self, obj: bpy.types.Object, matrix: Floats) -> None:
        self._goals[obj] = matrix

    def carry(self, objects: Iterable[bpy.types.Object], motion: Floats) -> None:
        for obj in objects if motion is not UNMOVED else ():
            if not obj.library:
                self.move(obj, motion @ np.array(rest_matrix(obj)))

    def apply(self, entries: Sequence[CopyEntry], families: Families, journal: Journal, *, unties: bool) -> None:
        """With `unties`, a copy that the artist has parented to another is freed from it."""
        copies = {entry.copy for entry in entries if entry.copy} if unties else set()
        sources, hung = {}, set()
        for planned in self._planned:
            for source, entry in planned.entries.items():
                if entry.hold and (entry.is_child or source.parent in planned.entries):
                    continue  # a part that the artist has moved stays as it is
                if source.parent in planned.entries:
                    self._goals.pop(entry.copy, None)
                    _hang(entry, planned, journal)
                    hung.add(entry.copy)
                    continue
                self._aim(entry, planned)
                if entry.is_child or entry.copy.parent in copies:
                    self._goals.setdefault(entry.copy, np.array(rest_matrix(entry.copy)))
                    journal.set(entry.copy, "parent", None)
                    entry.is_child = False
                sources[entry.copy] = source
        for copy, offset in self._new_origins.items():  # what else hangs on it stays with its mesh
            for child in (each for each in families.children(copy) if each.parent == copy and each not in hung):
                inverse = Matrix(np.linalg.pinv(offset).tolist()) @ child.matrix_parent_inverse
                journal.set(child, "matrix_parent_inverse", inverse)
        for obj in sorted(self._goals, key=depth_of):
            _put(obj, self._goals[obj], sources.get(obj), journal)
        self._relink(entries, journal)

    def _aim(self, entry: CopyEntry, planned: PlannedCopy) -> None:
        """A copy that shows its source's data has its source's origin too."""
        copy, offset = entry.copy, entry.offset
        if offset is not UNMOVED and copy.data == planned.models[entry.source].data:
            entry.offset, self._new_origins[copy] = UNMOVED, offset
        if copy not in planned.held:
            pose = planned.motion @ planned.starts[entry.source]
            self.move(copy, pose if entry.offset is UNMOVED else pose @ np.linalg.pinv(entry.offset))
        elif offset is not entry.offset:
            self.move(copy, self._goals.get(copy, np.array(rest_matrix(copy))) @ offset)

    def _relink(self, entries: Sequence[CopyEntry], journal: Journal) -> None:
        linked = [each for each in self._planned if any(has_links(entry.copy) for entry in each.entries.values())]
        if not linked:
            return
        firsts = {
            entry.source: entry.copy for entry in entries if entry.copy and entry.source and not entry.key.ordinal
        }
        motions = {source: Matrix(each.motion.tolist()) for each in self._planned for source in each.entries}
        for planned in linked:
            own = {source: entry.copy for source, entry in planned.entries.items()}
            own_motions = dict.fromkeys(own, Matrix(planned.motion.tolist()))
            counterparts = ChainMap(own, dict(self._floors), firsts)
            for source, copy in own.items():
                relink(copy, source, counterparts, ChainMap(own_motions, motions), journal.set)


def _hang(entry: CopyEntry, planned: PlannedCopy, journal: Journal) -> None:
    """As its source hangs on its parent. If that would stay in place when its parent is deleted, so will the copy."""
    copy, source, parent = entry.copy, entry.source, planned.entries[entry.source.parent].copy
    entry.is_child = True
    if copy in planned.held and copy.parent == parent and _are_equal(local_matrix(copy), local_matrix(source)):
        return
    inverse, basis = source.matrix_parent_inverse, source.matrix_basis
    is_plain = not (source.animation_data or source.constraints) and source.parent_type == "OBJECT"
    if is_plain and _are_equal(basis, rest_matrix(source)) and is_rigid(planned.motion):
        motion = Matrix(planned.motion.tolist())
        inverse, basis = inverse @ motion.inverted(), motion @ basis
    for name, value in (("parent", parent), ("parent_type", source.parent_type), ("parent_bone", source.parent_bone)):
        if getattr(copy, name) != value:
            journal.set(copy, name, value)
    for name, value in (("matrix_parent_inverse", inverse), ("matrix_basis", basis)):
        if not _are_equal(getattr(copy, name), value):
            journal.set(copy, name, value)


def _put(obj: bpy.types.Object, goal: Floats, source: bpy.types.Object | None, journal: Journal) -> None:
    """Put an object at a (4, 4) matrix in the world; a copy that turns as its source does, at every frame."""
    if same(np.array(rest_matrix(obj), float), goal):
        return
    basis = basis_at(obj, Matrix(goal.tolist()))
    if source is None or not spins(obj):
        journal.set(obj, "matrix_basis", basis)
        return
    turn = basis.to_3x3().normalized() @ source.matrix_basis.to_3x3().normalized().inverted_safe()
    if obj.rotation_mode == "QUATERNION":
        journal.set(obj, "delta_rotation_quaternion", turn.to_quaternion() @ source.delta_rotation_quaternion)
    else:
        order = source.delta_rotation_euler.order
        journal.set(obj, "delta_rotation_euler", (turn @ source.delta_rotation_euler.to_matrix()).to_euler(order))
    journal.set(obj, "location", basis.translation - obj.delta_location)


def _are_equal(a: Matrix, b: Matrix) -> bool:
    return same(np.array(a, float), np.array(b, float))
