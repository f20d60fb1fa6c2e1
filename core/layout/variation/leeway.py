"""What may vary in an example. Whatever is fitted, follows a rule or is marked as a feature has no leeway."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import gaps, near_pairs
from ...geometry.indexing import mask_of
from ...scene.dimensions import HOVER
from ..example.example import Example
from ..example.neighbours import TOUCHING
from ..example.situation import FEATURE

PORTABLE = 1.25, 1.9  # m long and high at most, for what a person shifts without thinking
PROP = 0.02, 0.55  # m, from the least to the most that a prop is long
LOW_PROP = 0.7  # m high at most, on the floor or on another item
PICTURE_DEPTH, PICTURE_SIDE, PICTURE_BOTTOM = 0.08, (0.2, 1.5), 0.8  # m; a switch is smaller and a radiator lower
BY_THE_WALL = 0.15  # m from the middle of a tap to the wall, at most
# What is shaped like a prop or a picture, but is installed.
INSTALLED = re.compile(r"tap|faucet|switch|socket|outlet|radiator|thermostat|mirror|sconce|\btv|television|screen|sign")


@dataclass(frozen=True, eq=False)
class Leeway:
    """Arrays have one row an item."""

    shifts: Bools  # it may be a little out of place, with all that rests on it
    is_optional: Bools  # it may be absent
    is_replaceable: Bools  # an alternative may stand in its place
    table_of: Ints  # for a seat, the item that it is drawn up to; else -1


def find_leeway(example: Example, is_ruled: Bools) -> Leeway:
    """`is_ruled` has a row for each item: whether a rule places it, be that only on some targets."""
    stacks, boxes = example.stacks, example.stacks.item_boxes
    of_item, support = stacks.of_item, stacks.support
    lengths, widths = 2 * np.maximum(boxes.half.real, boxes.half.imag), 2 * np.minimum(boxes.half.real, boxes.half.imag)
    heights, carries = boxes.high - boxes.low, mask_of(len(boxes), support[support >= 0])
    is_against = example.contact.against[of_item]
    is_fixed = np.array(
        [
            item.role == FEATURE or item.route is not None or bool(INSTALLED.search(item.name.lower()))
            for item in stacks.items
        ]
    )
    is_free = ~is_fixed & ~is_ruled & ~example.roles.planted[of_item]

    is_prop = (lengths > PROP[0]) & (lengths < PROP[1]) & (heights < LOW_PROP)
    is_on_top = (support >= 0) & (np.abs(boxes.low - boxes.high[support]) < HOVER)
    from_wall = ((example.contact.foot[of_item] - boxes.centre) * example.contact.normal[of_item].conj()).real
    is_put_on = is_prop & is_on_top & ~(is_against & (from_wall < BY_THE_WALL))
    is_portable = (lengths < PORTABLE[0]) & (heights < PORTABLE[1]) & ~_is_fitted(example)[of_item]
    stands_free = (support < 0) & stacks.standing[of_item] & ~is_against & is_portable
    sides = np.sort([lengths, heights], axis=0)
    is_picture = (
        (support < 0)
        & is_against
        & (widths < PICTURE_DEPTH)
        & (boxes.low > PICTURE_BOTTOM)
        & (sides[0] > PICTURE_SIDE[0])
        & (sides[1] < PICTURE_SIDE[1])
        & ~example.curtains[of_item]
    )
    table = example.roles.table_of[of_item]
    is_whole = (support < 0) | is_on_top
    return Leeway(
        is_free & (stands_free | is_put_on),
        is_free & ~carries & (is_put_on | is_picture | (stands_free & is_prop & (table < 0))),
        ~is_fixed & is_whole & ~(is_ruled & (is_against | ~stacks.standing[of_item])),
        np.where((table >= 0) & (support < 0), stacks.main_item[table], -1),
    )


def _is_fitted(example: Example) -> Bools:
    """Which stacks touch another that stands, other than a seat and its table."""
    boxes, standing, table_of = example.stacks.full_boxes, example.stacks.standing, example.roles.table_of
    i, j = near_pairs(boxes, boxes, TOUCHING)
    touches = (i != j) & standing[j] & (gaps(boxes[i], boxes[j]) < TOUCHING) & (table_of[i] < 0) & (table_of[j] != i)
    return mask_of(len(boxes), i[touches])
