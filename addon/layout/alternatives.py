"""The objects of a collection as alternatives, which may stand in the place of items of their size."""

from dataclasses import dataclass

import bpy

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.scene.item import Item
from ..blender.geometry import Geometry
from ..blender.unseen import read_unseen, visible_objects
from ..scene.reader import SceneReader

MOST_ALTERNATIVES = 500


@dataclass(frozen=True, eq=False)
class Alternative(Item):
    """In the place of an item of the example, where its `shape` is measured."""

    stands_for: Item
    motion: Floats  # (4, 4) from where its objects are to that place, in Blender's units


def read_alternatives(reader: SceneReader, collection: bpy.types.Collection) -> list[Item]:
    """One for each object that has no parent there, with its children. They may be hidden or excluded."""
    objects = {obj for obj in collection.all_objects if obj.type != "CAMERA"}
    roots = [obj for obj in collection.all_objects if obj in objects and obj.parent not in objects]
    if len(roots) > MOST_ALTERNATIVES:
        raise LikewiseError(
            f"'{collection.name}' holds {len(roots):,} alternatives, and the limit is {MOST_ALTERNATIVES}. "
            "Parent the parts of each to one object, or take some out."
        )
    if missing := next((obj for obj in roots if obj not in reader.index.by_original), None):
        raise LikewiseError(
            f"The alternative '{missing.name}' is not in scene '{reader.scene.name}'. "
            f"Link '{collection.name}' to the scene; it may be excluded."
        )
    shown = {obj for obj in objects if obj in roots or not obj.hide_render}  # but not a hidden cutter
    hidden = shown - visible_objects(reader.view_layer, shown)
    index = reader.index_by(Geometry(reader.depsgraph, reader.metres, read_unseen(reader.scene, hidden)), hidden)
    families = [index.by_original[root].family() for root in roots]
    return index.items(family for family in families if any(obj.meshes for obj in family))
