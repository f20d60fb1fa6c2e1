"""The artist's word on what an object is, given by a mark or by a collection."""

from typing import get_args

import bpy

from ...core.floors.solids import Mark
from ..settings.marks import MARK

COLLECTIONS: dict[str, Mark] = {"walls": "WALL", "doors": "DOOR", "windows": "WINDOW", "obstacles": "OBSTACLE"}


def read_marks(scene: bpy.types.Scene) -> dict[bpy.types.Object, Mark]:
    """An object's own mark wins over its collection's, and an inner collection's over an outer one's."""
    marks: dict[bpy.types.Object, Mark] = {}
    for collection in scene.collection.children_recursive:
        stem, dot, number = collection.name.rpartition(".")
        name = stem if dot and number.isdigit() else collection.name  # Blender calls a second one Doors.001
        if mark := COLLECTIONS.get(name.strip().casefold()):
            marks |= dict.fromkeys(collection.all_objects, mark)
    known = get_args(Mark)
    return marks | {obj: obj[MARK] for obj in scene.objects if obj.get(MARK) in known}
