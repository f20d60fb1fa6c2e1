"""Reads a finely subdivided object at a lower level, which has the same shape in a fraction of the faces.

Blender leaves a last Subdivision Surface to the graphics card, and works it out only when Python asks for the mesh.
At level 6, that takes a second for a mug.
"""

import bpy

from ...core.geometry.mesh import Mesh
from .arrays import read_mesh
from .geometry import may_instance
from .unseen import evaluated_apart

LEAST_LEVEL, ENOUGH_FACES = 2, 500
LEAST_DROP = 2  # levels; one less is not worth a second evaluation


def lower_level(obj: bpy.types.Object) -> int | None:
    """The level that is enough for measuring a mesh object; None if it is best read as it is."""
    if obj.type != "MESH" or not obj.modifiers or obj.data.is_editmode or may_instance(obj):
        return None
    last = obj.modifiers[-1]
    if last.type != "SUBSURF" or not last.show_viewport:
        return None
    levels = range(LEAST_LEVEL, last.levels - LEAST_DROP + 1)
    return next((level for level in levels if len(obj.data.polygons) * 4**level >= ENOUGH_FACES), None)


def read_at_level(scene: bpy.types.Scene, obj: bpy.types.Object, level: int) -> Mesh:
    """In the object's own coordinates. The object itself is not changed."""
    stand_in = obj.copy()
    try:
        modifier = stand_in.modifiers[-1]
        modifier.levels, modifier.quality, stand_in.hide_viewport = level, 1, False  # quality costs, and moves no bound
        with evaluated_apart(scene, [stand_in]) as (depsgraph, _):
            return read_mesh(stand_in.evaluated_get(depsgraph).data)
    finally:
        bpy.data.objects.remove(stand_in)
