"""Parents and children, and where they put an object."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import bpy
from mathutils import Matrix

from ...core.geometry.graphs import descendants

IDENTITY = Matrix.Identity(4).freeze()


class Families:
    """Blender's own `children` searches the whole file at every call."""

    def __init__(self, objects: Iterable[bpy.types.Object]) -> None:
        self._children = defaultdict(list)
        for obj in objects:
            self._children[obj.parent].append(obj)

    def children(self, obj: bpy.types.Object) -> list[bpy.types.Object]:
        return self._children.get(obj, [])

    def of(self, root: bpy.types.Object) -> list[bpy.types.Object]:
        """The object and its descendants, parents first."""
        return descendants(root, self.children)


def roots_of(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    among = set(objects)
    return [obj for obj in objects if obj.parent not in among]


def depth_of(obj: bpy.types.Object) -> int:
    """The number of its ancestors."""
    return 0 if obj.parent is None else 1 + depth_of(obj.parent)


def parent_like(copy: bpy.types.Object, source: bpy.types.Object, parent: bpy.types.Object) -> None:
    """Hang a copy on a parent just as its source hangs on its own."""
    copy.parent, copy.parent_type, copy.parent_bone = parent, source.parent_type, source.parent_bone
    copy.matrix_parent_inverse, copy.matrix_basis = source.matrix_parent_inverse, source.matrix_basis


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """Where an object is. Blender's own `matrix_world` is stale for one that is excluded or disabled in viewports."""
    return obj.matrix_world.copy() if obj.constraints and _was_evaluated(obj) else rest_matrix(obj)


def rest_matrix(obj: bpy.types.Object) -> Matrix:
    """Where an object is in the world before its constraints."""
    return obj.matrix_basis.copy() if obj.parent is None else parent_space(obj) @ obj.matrix_basis


def basis_at(obj: bpy.types.Object, matrix: Matrix) -> Matrix:
    """The `matrix_basis` that gives an object this `rest_matrix`."""
    return matrix if obj.parent is None else parent_space(obj).inverted_safe() @ matrix


def local_matrix(obj: bpy.types.Object) -> Matrix:
    """Where a child is on its parent."""
    return obj.matrix_parent_inverse @ obj.matrix_basis


def parent_space(obj: bpy.types.Object) -> Matrix:
    """The matrix that takes a child from its own basis into the world."""
    follows_part = obj.parent_type != "OBJECT" or (obj.parent.type == "CURVE" and obj.parent.data.use_path)
    if follows_part and _was_evaluated(obj):  # only Blender knows where a bone, a vertex or a path has got to
        return obj.matrix_world @ obj.matrix_basis.inverted_safe()
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse


def _was_evaluated(obj: bpy.types.Object) -> bool:
    return bool(obj.matrix_world != IDENTITY)
