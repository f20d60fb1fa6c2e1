"""The examples and the targets that the artist's selection and mode name."""

import bpy

from ...core.errors import LikewiseError
from .arguments import FloorLike, owner_of_floor
from .faces import selected_faces
from .picks import read_selection


def example_and_targets(context: bpy.types.Context) -> tuple[list[FloorLike], list[FloorLike]]:
    """The active object and the other selected ones, or the rooms picked in their place.

    In Edit Mode an object stands for its selected faces. With no target, the example's empty rooms are the targets.
    """
    selection, active = read_selection(context), context.active_object
    targets: list[FloorLike] = [pick.ref for pick in selection.picked_targets]
    targets += [selected_faces(obj) or obj for obj in selection.selected_targets]
    if selection.examples:
        examples: list[FloorLike] = [pick.ref for pick in selection.examples]
        return examples, targets or list(dict.fromkeys(map(owner_of_floor, examples)))
    if active is None:
        raise LikewiseError("There is no example. Pick the furnished room, or select the furnished floor last.")
    return [selected_faces(active) or active], targets or [active]
