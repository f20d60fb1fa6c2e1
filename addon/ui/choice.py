"""Whether the selection names floors, as far as can be told without reading the scene."""

from typing import NamedTuple

import bpy

from ..blender.units import known_real_size, metres_per_unit
from ..operators.inventory import clicked_row, is_listed_floor
from ..scene.picks import read_selection

NARROWEST_STOREY = 2.5  # m
FLAT = 0.25  # of its width, for the height of a floor


class Choice(NamedTuple):
    """With the names of the floors or picked rooms."""

    owner: bpy.types.Object  # of the first example
    examples: list[str]
    targets: list[str]


def chosen_floors(context: bpy.types.Context) -> Choice | None:
    """None if nothing is selected, or what looks like furniture. A transfer does not go by this guess."""
    examples, picked, others = read_selection(context)
    active, targets = context.active_object, [each.name for each in (*picked, *others)]
    if examples:
        return Choice(examples[0].ref.owner, [each.name for each in examples], targets)
    if active and active.select_get() and _may_be_a_floor(active, context.scene, has_targets=bool(targets)):
        return Choice(active, [active.name], targets)
    return None


def _may_be_a_floor(obj: bpy.types.Object, scene: bpy.types.Scene, *, has_targets: bool) -> bool:
    if is_listed_floor(obj, scene):
        return True
    if (row := clicked_row(scene)) and obj.session_uid in row["objects"].to_list():
        return False
    if obj.type not in ("MESH", "CURVE"):
        return has_targets and obj.instance_collection is not None
    height, width, _ = sorted(obj.dimensions)
    is_flat = height < FLAT * width and (has_targets or not known_real_size(scene))
    return bool(is_flat or width * metres_per_unit(scene) > NARROWEST_STOREY)
