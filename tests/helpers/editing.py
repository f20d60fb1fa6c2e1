"""What an artist does by hand."""

from pathlib import Path

import bpy
import numpy as np

from tools.fixtures.scenes import select

RELEASED = Path(__file__).parents[1] / "released"


def open_released(name):
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / name), load_ui=False)


def reopen(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))


def duplicate(*objects, by):
    select(objects[0], objects)
    bpy.ops.object.duplicate()
    for obj in bpy.context.selected_objects:
        obj.location.xy = np.add(obj.location.xy, by)
    return bpy.context.active_object


def delete(*objects):
    select(objects[0], objects)
    bpy.ops.object.delete()


def apply_transforms(*objects):
    select(objects[0], objects)
    bpy.ops.object.transform_apply(isolate_users=True)


def set_origin(*objects, at):
    select(objects[0], objects)
    bpy.context.scene.cursor.location = at
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")


def exclude(*objects):
    """Move objects to a new collection that is left out of the view layer, and return that one's entry there."""
    home = bpy.data.collections.new("Put Away")
    bpy.context.scene.collection.children.link(home)
    for obj in objects:
        for old in obj.users_collection:
            old.objects.unlink(obj)
        home.objects.link(obj)
    entry = bpy.context.view_layer.layer_collection.children[home.name]
    entry.exclude = True
    return entry


HIDINGS = {
    "eye": lambda obj: obj.hide_set(True),
    "disabled": lambda obj: setattr(obj, "hide_viewport", True),
    "excluded": exclude,
}
