"""Looks after the records of layouts when a file is opened or saved. Nothing is done for a file that has none."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..blender.stored import LAYOUTS


def _scenes_with_records() -> list[bpy.types.Scene]:
    scenes = [scene for scene in bpy.data.scenes if LAYOUTS.key in scene and not scene.library]
    return [scene for scene in scenes if not LAYOUTS.is_newer(scene)]


@persistent
def _opened(*_: Any) -> None:
    """Meet the objects as they were saved, so that whatever the artist does next can be told from that."""
    if scenes := _scenes_with_records():
        from ..blender.layout_records import tidy_ids, upgrade
        from ..blender.succession import adapt_to_this_blender

        for scene in scenes:
            upgrade(scene)
            adapt_to_this_blender(scene)
        tidy_ids()


@persistent
def _saving(*_: Any) -> None:
    """Only this session knows which of two objects with one id is the duplicate."""
    if _scenes_with_records():
        from ..blender.layout_records import tidy_ids

        tidy_ids()


def register() -> None:
    bpy.app.handlers.load_post.append(_opened)
    bpy.app.handlers.save_pre.append(_saving)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_opened)
    bpy.app.handlers.save_pre.remove(_saving)
