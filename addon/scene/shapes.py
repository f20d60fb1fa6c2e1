"""Reads objects as the single shapes that the style distance compares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ...core.geometry.transforms import transformed
from ...core.library.pieces import Piece
from .geometry import Geometry

PILE_LIFT = 1e-3  # an imported mesh stands on its origin or surrounds it; a drawer or mattress starts higher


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

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Empty the stage, and have operators work in it."""
        self.show([])
        with ExitStack() as leave:
            # An override is not enough: importers ask for the active object, which is that of the window's scene.
            if window := bpy.context.window:
                leave.callback(setattr, window, "view_layer", window.view_layer)
                leave.callback(setattr, window, "scene", window.scene)
                window.scene = self.scene
            leave.enter_context(bpy.context.temp_override(scene=self.scene, view_layer=self.view_layer))
            yield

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


def things_of(
    context: bpy.types.Context, objects: Iterable[bpy.types.Object], *, with_architecture: bool = True
) -> list[list[bpy.types.Object]]:
    """The whole things that these objects belong to, each once and with its root first.

    As in a layout, except that marked assets and meshes that were imported onto one spot stay apart.
    """
    from .things import whole_things

    asked = dict.fromkeys(objects)
    families = Families(bpy.data.objects)
    marked = [families.of(obj) for obj in asked if obj.asset_data]
    inside = {member for family in marked for member in family}
    rest = [obj for obj in asked if obj not in inside]
    things = []
    for thing in whole_things(context, rest, with_architecture=with_architecture) if rest else ():
        roots = roots_of(thing)
        if len(roots) > 1 and (any(root.asset_data for root in roots) or _is_pile(roots)):
            things += [each for each in map(families.of, roots) if any(obj in asked for obj in each)]
        else:
            things.append(thing)
    return list({thing[0]: thing for thing in (*marked, *things)}.values())


def _is_pile(objects: Sequence[bpy.types.Object]) -> bool:
    """Whether two of them share an origin and an axis, and one is mostly inside the other."""
    corners = np.array([transformed(np.array(obj.matrix_world), np.array(obj.bound_box)) for obj in objects])
    origins = np.array([obj.matrix_world.translation for obj in objects])
    low, high = corners.min(1), corners.max(1)
    grounded = low[:, 2] - origins[:, 2] < PILE_LIFT
    for a in range(1, len(objects)):
        sizes = np.minimum(high[:a] - low[:a], high[a] - low[a])
        shared = (np.minimum(high[:a], high[a]) - np.maximum(low[:a], low[a])).clip(0)
        centred = (np.abs((low + high)[:a] - (low + high)[a])[:, :2] < sizes[:, :2] / 2).all(1)
        smaller = np.minimum((high[:a] - low[:a]).prod(1), (high[a] - low[a]).prod())
        together = grounded[a] & grounded[:a] & (origins[:a] == origins[a]).all(1)
        if (centred & together & (shared.prod(1) > smaller / 2)).any():
            return True
    return False
