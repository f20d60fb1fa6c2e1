"""Layouts from a script."""

from typing import NamedTuple

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from ...core.scene.pairing.pairs import Pair
from ...core.steps import finish
from ..blender.layout_records import read_records
from ..blender.layout_types import LayoutOptions, LayoutRecord
from ..scene.arguments import FloorLike, Floors, floor_list, name_of
from ..scene.reader import SceneReader
from ..scene.rooms import ListedRoom, listed_room
from .applying import LayoutResult
from .chosen import Items
from .fixing import Wanted, set_example_steps
from .job import clear_records, transfer_steps
from .paired import paired_steps
from .promoting import use_room_steps


class ListedPair(NamedTuple):
    target: ListedRoom
    example: ListedRoom | None  # None if the target is left empty
    reason: str  # why it is


def transfer_layout(
    example: Floors,
    targets: Floors,
    *,
    fill: bool = False,
    seed: int = 0,
    instances: bool = False,
    count: int = 0,
    variation: float = 0.0,
    alternatives: bpy.types.Collection | None = None,
    terrain: bpy.types.Object | None = None,
    items: Items = None,
) -> list[LayoutResult]:
    """Carry the layout on the floor `example` to each of `targets`, or update the copies made earlier.

    Every furnished room of `example`, which may be a list of floors, is an example. Each target room takes after the
    one that it is most like.
    `fill` keeps the spacing of rows and the density of scatter. A `seed` other than 0 varies each target.
    A `count` other than 0 is how many units the example's main grid or row gets, such as 24 tables.
    `variation`, from 0 to 1, shifts loose things, leaves out small ones and draws on the collection `alternatives`.
    `instances` makes geometry-nodes instances of numerous items. `terrain` names the mesh that lots lie over.
    `items` are exactly the objects that travel, with their children, in this run and in later ones; "GUESS" ends that.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    options = LayoutOptions(bool(fill), seed, bool(instances), count, variation, alternatives)
    return finish(transfer_steps(bpy.context, example, targets, options, terrain, items=items))


def pair_rooms(example: Floors, targets: Floors) -> list[ListedPair]:
    """Which example each target room would take after in `transfer_layout`. Changes nothing."""
    readings, pairs = finish(paired_steps(bpy.context, example, targets))
    metres = readings[0].reader.metres
    examples = {each.example: listed_room(each.example, metres) for each in readings}
    return [
        ListedPair(listed_room(pair.target, metres), examples[pair.example] if pair.example else None, pair.reason)
        for pair in pairs
        if isinstance(pair, Pair)
    ]


def set_example(targets: Floors, example: Wanted) -> list[LayoutResult]:
    """Let these rooms take after `example` for good. None leaves them empty, and "GUESS" takes your word back.

    Those that have a layout get the new one at once, and their results are returned.
    """
    floors = floor_list(targets)
    for each in (*floors, *([] if example is None or example == "GUESS" else [example])):
        if not isinstance(each, bpy.types.Object | FloorRef):
            raise LikewiseError(f"{name_of(each)!r} is no floor. Pass an object, or a room from find_rooms().")
    return finish(set_example_steps(bpy.context, dict.fromkeys(floors, example)))


def use_room(target: FloorLike, *, same_shape: bool = False) -> list[LayoutResult]:
    """Make a target that you have improved the example of the others that took after the same room as it did.

    With `same_shape`, only of those that have its shape and size. Returns their results.
    """
    found = layouts_on(bpy.context, [target])
    if len({record.target for record in found}) != 1:
        state = "has several furnished rooms. Pass one, from find_rooms()" if found else "has no layout yet"
        raise LikewiseError(f"'{name_of(target)}' {state}.")
    return finish(use_room_steps(bpy.context, found[-1], same_shape=bool(same_shape)))


def clear_layout(targets: Floors) -> int:
    """Remove what Likewise made on these targets, and nothing else. Returns the number of objects removed."""
    return clear_records(bpy.context.scene, layouts_on(bpy.context, targets))


def layouts_on(context: bpy.types.Context, targets: Floors) -> list[LayoutRecord]:
    """Oldest first."""
    floors = floor_list(targets)
    found = [record for record in read_records(context.scene) if record.target.owner in floors]
    refs = [floor for floor in floors if not isinstance(floor, bpy.types.Object)]
    if refs:
        reader = SceneReader(context)
        rooms = [reader.example(ref) for ref in refs]
        found += [record for record in reader.earlier.records if any(room.is_at(record.target) for room in rooms)]
    return sorted({record.number: record for record in found}.values(), key=lambda record: int(record.number))
