"""Reads objects as the single shapes that the style distance compares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import bpy
import numpy as np

from ...core.library.pieces import Piece
from .geometry import Geometry


class Families:
    """Hierarchies. Blender's own `children` searches the whole file at every call."""

    def __init__(self, objects: Iterable[bpy.types.Object]) -> None:
        self._children = defaultdict(list)
        for obj in objects:
            self._children[obj.parent].append(obj)

    def of(self, root: bpy.types.Object) -> list[bpy.types.Object]:
        """The object and its descendants, parents first."""
        members = [root]
        for member in members:
            members += self._children[member]
        return members


def roots_of(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    among = set(objects)
    return [obj for obj in objects if obj.parent not in among]


def read_piece(geometry: Geometry, name: str, objects: Sequence[bpy.types.Object], *, rooted: bool = True) -> Piece:
    """The objects as one piece, in the frame of the first, or of the world if they are not `rooted`."""
    # Proxies, cutters and collision shells say nothing about style.
    real = [obj for obj in objects if not (obj.hide_render or obj.hide_viewport or obj.display_type == "WIRE")]
    parts = [part for obj in real for part in geometry.parts(obj)]
    parts = parts or [part for obj in objects for part in geometry.parts(obj)]
    return Piece.of(name, parts, geometry.matrix(objects[0]) if rooted else geometry.scaled(np.eye(4)))


class Stage:
    """A scene apart, in which objects are loaded and evaluated without touching the artist's."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene, self.view_layer = scene, scene.view_layers[0]

    def entered(self) -> AbstractContextManager[object]:
        """Empty the stage, and have operators work in it."""
        self.show([])
        return bpy.context.temp_override(scene=self.scene, view_layer=self.view_layer, collection=self.scene.collection)

    def show(self, objects: Iterable[bpy.types.Object], metres: float = 1.0) -> Geometry:
        """Evaluate these objects and no others."""
        held = self.scene.collection
        for child in list(held.children):
            held.children.unlink(child)
        for obj in list(held.objects):
            held.objects.unlink(obj)
        for obj in objects:
            held.objects.link(obj)
        self.view_layer.update()
        return Geometry(self.view_layer.depsgraph, metres)


@contextmanager
def staged() -> Iterator[Stage]:
    scene = bpy.data.scenes.new("Likewise Stage")
    try:
        yield Stage(scene)
    finally:
        bpy.data.scenes.remove(scene)


def instance_of(collection: bpy.types.Collection) -> bpy.types.Object:
    empty = bpy.data.objects.new(collection.name, None)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def things_of(context: bpy.types.Context, objects: Iterable[bpy.types.Object]) -> list[list[bpy.types.Object]]:
    """The whole things that these objects belong to, each once and with its root first."""
    families, seen, things = Families(bpy.data.objects), set(), []
    for family in sorted(map(families.of, objects), key=len, reverse=True):
        if family[0] not in seen:
            seen.update(family)
            things.append(family)
    return things
