"""What the artist's selection and mode mean for an operator."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...core.errors import LikewiseError
from ..settings.rooms import place_of, wish_of
from .faces import selected_faces
from .places import FloorLike


def example_and_targets(context: bpy.types.Context) -> tuple[FloorLike, list[FloorLike]]:
    """The active object and the other selected ones, or the rooms picked in their place.

    In Edit Mode an object stands for its selected faces. With no target, the example's empty rooms are the targets.
    """
    example, picked, others = wish_of(context)
    source = place_of(example) if example else context.active_object
    if source is None:
        raise LikewiseError("There is no example. Pick the furnished room, or select the furnished floor last.")
    targets: list[FloorLike] = [*map(place_of, picked), *(selected_faces(obj) or obj for obj in others)]
    if example is None:
        return selected_faces(source) or source, targets or [source]
    return source, targets or [example.owner]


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
