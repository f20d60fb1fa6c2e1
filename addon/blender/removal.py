"""Removes objects, and leaves nothing of them behind."""

from collections.abc import Collection, Iterable

import bpy

from .hierarchy import rest_matrix
from .made import MADE

# Blender visits every object of the file for each one that it removes: a minute, for 20,000 of them. Beyond this many
# visits the objects are only unlinked, and Blender drops them when the file is saved.
MOST_VISITS = 50_000_000


def remove_objects(scene: bpy.types.Scene, unwanted: Iterable[bpy.types.ID]) -> None:
    """Remove objects or collections, with the data that Likewise made for them. Their children stay in place."""
    gone = set(unwanted)
    orphans = {obj: rest_matrix(obj) for obj in scene.objects if obj.parent in gone and obj not in gone} if gone else {}
    for obj, matrix in orphans.items():
        obj.parent, obj.matrix_basis = None, matrix
    objects = {data for data in gone if isinstance(data, bpy.types.Object)}
    if len(objects) * len(bpy.data.objects) > MOST_VISITS:
        for collection in (scene.collection, *bpy.data.collections):
            for obj in [obj for obj in collection.objects if obj in objects]:
                collection.objects.unlink(obj)
        gone -= objects
    _remove(gone)
    stores: list[Iterable[bpy.types.ID]] = [bpy.data.meshes, bpy.data.curves, bpy.data.node_groups, bpy.data.actions]
    _remove([data for store in stores for data in store if not data.users and MADE in data])


def _remove(blocks: Collection[bpy.types.ID]) -> None:
    if blocks:  # even for none, Blender would work out all relations of the scene again
        bpy.data.batch_remove(blocks)


def remove_newer(mark: int) -> None:
    """Remove all data that is newer than the block with this `session_uid`. These only ever grow."""
    bpy.data.batch_remove(_newer(mark))


def remove_unused_newer(mark: int) -> None:
    """Remove only the newer data that nothing older has come to use, and the libraries of which nothing is left."""
    fresh = _newer(mark)
    users = bpy.data.user_map(subset=fresh)
    unused = set(fresh) - {block for block in fresh if isinstance(block, bpy.types.Library)}
    while needed := {block for block in unused if users[block] - unused}:
        unused -= needed
    libraries = {block.library for block in set(fresh) - unused}
    libraries |= {getattr(library, "archive_parent_library", None) for library in libraries}
    bpy.data.batch_remove(unused)
    for library in [each for each in bpy.data.libraries if each.session_uid > mark and each not in libraries]:
        bpy.data.libraries.remove(library)


def _newer(mark: int) -> list[bpy.types.ID]:
    kinds = {p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION"}
    kinds -= {"all_ids", "shape_keys"}  # shape keys go with their mesh
    return [block for kind in kinds for block in getattr(bpy.data, kind) if block.session_uid > mark]
