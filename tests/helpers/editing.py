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
