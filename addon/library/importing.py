"""Blender's own importers, each with its default axes."""

from pathlib import Path

import bpy

from ...core.errors import LikewiseError
from ..blender.stage import Stage

IMPORTERS = {
    ".glb": ("import_scene", "gltf"),
    ".gltf": ("import_scene", "gltf"),
    ".fbx": ("import_scene", "fbx"),
    ".obj": ("wm", "obj_import"),
    ".stl": ("wm", "stl_import"),
    ".ply": ("wm", "ply_import"),
}


def import_file(path: Path, stage: Stage) -> list[bpy.types.Object]:
    """All objects of a file, in the order made. On the stage one unit is a metre, and no setting is the artist's."""
    group, name = IMPORTERS[path.suffix.lower()]
    if name not in dir(getattr(bpy.ops, group)):
        raise LikewiseError(f"Blender's {name} importer is switched off. Enable it under Add-ons in Preferences.")
    with stage.entered():
        getattr(getattr(bpy.ops, group), name)(filepath=str(path))
    stage.view_layer.update()
    objects = sorted(stage.scene.objects, key=lambda obj: obj.session_uid)
    return with_geometry([obj for obj in objects if obj.visible_get(view_layer=stage.view_layer)], objects)


def with_geometry(visible: list[bpy.types.Object], objects: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """The hierarchies that show something, roots first. A file's cameras and studio lights are no part of its asset."""

    def root(obj: bpy.types.Object) -> bpy.types.Object:
        return root(obj.parent) if obj.parent else obj

    shown = ("MESH", "CURVE", "SURFACE", "FONT", "META")
    roots = {root(obj) for obj in visible if obj.type in shown or obj.instance_collection}
    kept = [obj for obj in objects if root(obj) in roots and obj.type != "CAMERA"]
    return sorted(kept, key=lambda obj: obj.parent is not None)


def reason(error: Exception) -> str:
    """The line of an operator's error that says what went wrong, without the traceback that Blender puts around it."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
    return lines[-1].strip().removeprefix("Error: ") if lines else type(error).__name__
