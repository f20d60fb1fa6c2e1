"""A scene apart from the artist's, for assets."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import bpy

from .geometry import Geometry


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
