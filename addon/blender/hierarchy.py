"""Parents and children."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import bpy

from ...core.geometry.graphs import descendants


class Families:
    """Blender's own `children` searches the whole file at every call."""

    def __init__(self, objects: Iterable[bpy.types.Object]) -> None:
        self._children = defaultdict(list)
        for obj in objects:
            self._children[obj.parent].append(obj)

    def of(self, root: bpy.types.Object) -> list[bpy.types.Object]:
        """The object and its descendants, parents first."""
        return descendants(root, self._children.__getitem__)


def roots_of(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    among = set(objects)
    return [obj for obj in objects if obj.parent not in among]


def parent_like(copy: bpy.types.Object, source: bpy.types.Object, parent: bpy.types.Object) -> None:
    """Hang a copy on a parent just as its source hangs on its own."""
    copy.parent, copy.parent_type, copy.parent_bone = parent, source.parent_type, source.parent_bone
    copy.matrix_parent_inverse, copy.matrix_basis = source.matrix_parent_inverse, source.matrix_basis
