"""Removes copies, and leaves nothing of them behind."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy

from .duplicates import MADE
from .records import held_objects

# Blender visits every object of the file for each one that it removes: a minute, for 20,000 of them. Beyond this many
# visits the objects are only unlinked, and Blender drops them when the file is saved.
MOST_VISITS = 50_000_000


@contextmanager
def tidying(scene: bpy.types.Scene) -> Iterator[list[bpy.types.ID]]:
    """Removes what is put in the list, and all that only the records or the removed objects kept in the file."""
    held = held_objects(scene)
    unwanted: list[bpy.types.ID] = []
    yield unwanted
    gone = {*unwanted, *(data for data in held if not data.users)}
    if not gone:
        return
    for obj in scene.objects:
        if obj.parent in gone and obj not in gone:
            matrix, obj.parent = obj.matrix_world.copy(), None
            obj.matrix_world = matrix
    objects = {data for data in gone if isinstance(data, bpy.types.Object)}
    if len(objects) * len(bpy.data.objects) > MOST_VISITS:
        for collection in (scene.collection, *bpy.data.collections):
            for obj in [obj for obj in collection.objects if obj in objects]:
                collection.objects.unlink(obj)
        gone -= objects
    bpy.data.batch_remove(gone)
    stores: Iterable[Iterable[bpy.types.ID]] = (bpy.data.meshes, bpy.data.node_groups, bpy.data.actions)
    bpy.data.batch_remove([data for store in stores for data in store if not data.users and MADE in data])
