"""Edit Mode and undo."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...core.steps import SceneChangedError


@contextmanager
def object_mode(context: bpy.types.Context) -> Iterator[None]:
    """Undo in Edit Mode covers only the edited mesh, so work ends in Object Mode, unless it fails."""
    mode = context.active_object.mode if context.active_object else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    except SceneChangedError:  # the mode is the artist's again
        raise
    except BaseException:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
        raise
