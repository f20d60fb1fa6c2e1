"""Reads the examples of a run, and pairs its targets with them."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy

from ...core.scene.floor_ref import FloorRef
from ...core.scene.pairing.pairs import Pair
from ...core.scene.pairing.premises import furnished_with
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ...core.steps import Steps, part_of
from ..blender.layout_records import read_fixed_pairs
from ..scene.arguments import FloorLike, Floors, floor_list, owner_of_floor
from .chosen import ExampleReading, Items, read_examples


class Paired(NamedTuple):
    readings: list[ExampleReading]  # from one reader
    pairs: list[Pair | Refusal]

    @property
    def examples(self) -> list[Room]:
        return [reading.example for reading in self.readings]


def paired_steps(
    context: bpy.types.Context,
    example_floors: Floors,
    target_floors: Floors,
    terrain: bpy.types.Object | None = None,
    items: Items = None,
) -> Steps[Paired]:
    """Changes nothing in the file.

    Unless `items` says all that travels, further rooms may be examples: one that a target is set to take after, and
    the furnished rooms of the example's own flat that are among the targets, where each has a floor of its own.
    """
    given, targets = floor_list(example_floors), floor_list(target_floors)
    examples: Floors = given or example_floors
    if given and items is None:
        examples = given = [*given, *_fixed_examples(context.scene, given, targets)]
    paired = yield from part_of(_paired(context, examples, targets, terrain, items), 0.0, 0.9)
    rooms = [pair.target for pair in paired.pairs if isinstance(pair, Pair)]
    more = furnished_with(paired.readings[0].reader.finder, paired.examples, rooms) if items is None else []
    if more:
        paired = yield from part_of(
            _paired(context, [*given, *(room.ref for room in more)], targets, terrain), 0.9, 1.0
        )
    return paired


def _paired(
    context: bpy.types.Context, examples: Floors, targets: Floors, terrain: bpy.types.Object | None, items: Items = None
) -> Steps[Paired]:
    readings = read_examples(context, examples, terrain, items)
    return Paired(readings, (yield from readings[0].reader.pairs([each.example for each in readings], targets)))


def _fixed_examples(
    scene: bpy.types.Scene, examples: Sequence[FloorLike], targets: Sequence[FloorLike]
) -> list[FloorRef]:
    """Those on other floors than the given ones, which rooms of these targets are set to take after."""
    of_examples, of_targets = list(map(owner_of_floor, examples)), list(map(owner_of_floor, targets))
    found = [
        fixed.example
        for fixed in read_fixed_pairs(scene)
        if fixed.example and fixed.example.owner not in examples and fixed.target.owner in of_targets
        if fixed.instead_of is None or fixed.instead_of.owner in of_examples
    ]
    return list(dict.fromkeys(found))
