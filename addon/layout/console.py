"""Layouts from a script."""

import bpy

from ...core.errors import LikewiseError
from ...core.steps import finish
from ..blender.layout_records import read_records
from ..blender.layout_types import LayoutOptions, LayoutRecord
from ..scene.arguments import FloorLike, Floors, floor_list
from ..scene.reader import SceneReader
from .applying import LayoutResult
from .chosen import Items
from .job import clear_records, revise_steps, transfer_steps
from .run import Change


def transfer_layout(
    example: Floors,
    targets: Floors,
    *,
    fill: bool = False,
    seed: int = 0,
    instances: bool = False,
    count: int = 0,
    terrain: bpy.types.Object | None = None,
    items: Items = None,
) -> list[LayoutResult]:
    """Carry the layout on the floor `example` to each of `targets`, or update the copies made earlier.

    Every furnished room of `example`, which may be a list of floors, is an example. Each target room takes after the
    one that it is most like.
    `fill` keeps the spacing of rows and the density of scatter. A `seed` other than 0 varies each target.
    A `count` other than 0 is how many units the example's main grid or row gets, such as 24 tables.
    `instances` makes geometry-nodes instances of numerous items. `terrain` names the mesh that lots lie over.
    `items` are exactly the objects that travel, with their children, in this run and in later ones; "GUESS" ends that.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    options = LayoutOptions(bool(fill), seed, bool(instances), count)
    return finish(transfer_steps(bpy.context, example, targets, options, terrain, items=items))


def revise_layout(target: FloorLike, change: Change) -> list[LayoutResult]:
    """Lay out a target again: "TURN", "MIRROR", the "NEXT" alternative, or "RESET" to forget these and hand edits."""
    if change not in ("TURN", "MIRROR", "NEXT", "RESET"):
        raise LikewiseError(f"{change!r} is not a change. Use 'TURN', 'MIRROR', 'NEXT' or 'RESET'.")
    found = _layouts_on(bpy.context, [target])
    if not found:
        raise LikewiseError(f"'{getattr(target, 'name', target)}' has no layout yet. Run Transfer Layout first.")
    return finish(revise_steps(bpy.context, found[-1:], change))


def clear_layout(targets: Floors) -> int:
    """Remove what Likewise made on these targets, and nothing else. Returns the number of objects removed."""
    return clear_records(bpy.context.scene, _layouts_on(bpy.context, targets))


def _layouts_on(context: bpy.types.Context, targets: Floors) -> list[LayoutRecord]:
    """Oldest first."""
    floors = floor_list(targets)
    found = [record for record in read_records(context.scene) if record.target.owner in floors]
    refs = [floor for floor in floors if not isinstance(floor, bpy.types.Object)]
    if refs:
        reader = SceneReader(context)
        rooms = [reader.example(ref) for ref in refs]
        found += [record for record in reader.earlier.records if any(room.is_at(record.target) for room in rooms)]
    return sorted({record.number: record for record in found}.values(), key=lambda record: int(record.number))
