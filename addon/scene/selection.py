"""What the artist's selection and mode mean for an operator."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .site import FloorLike


def example_and_targets(context: bpy.types.Context) -> tuple[FloorLike, list[FloorLike]]:
    """The active object and the other selected ones. Selected alone, a floor's other rooms are the targets."""
    example = context.active_object
    return example, [obj for obj in context.selected_objects if obj != example] or [example]


@contextmanager
def object_mode(context: bpy.types.Context) -> Iterator[None]:
    """Undo in Edit Mode covers only the edited mesh, so work ends in Object Mode, unless it fails."""
    mode = context.active_object.mode if context.active_object else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    except BaseException:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
        raise
