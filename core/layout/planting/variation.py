"""What a seed changes: plants turn, and like neighbours trade places."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.plane import Motions, as_xy, nearest
from ..example.example import Example
from ..target.copies import Copies
from ..target.space import TargetSpace

LIKE_SIZE = 1.5  # plants of different families trade places if width and height agree to this factor
LONG = 2.0  # a stack this many times as long as wide has a direction that matters
TRADE_WITH = 4  # one of this many nearest neighbours, so that a stand of pines stays a stand of pines


def can_vary(example: Example) -> Bools:
    """The stacks with no front: scattered ones, and plants in rows and grids, but not benches."""
    sides = as_xy(example.layout_boxes.half)
    long = (sides.max(1) > LONG * sides.min(1)) & ~example.stacks.stemmed
    in_line = (example.roles.in_row | example.roles.laid) & example.roles.planted
    return (example.roles.scattered & ~long) | (in_line & example.by_base)


def varied(space: TargetSpace, copies: Copies, seed: int) -> Copies:
    """The same places, with the copies that can vary turned at random and dealt out afresh."""
    example = space.example
    rows = np.flatnonzero(can_vary(example)[copies.stack])
    if not seed or not len(rows):
        return copies
    random = np.random.default_rng(abs(seed))
    own = copies[rows]
    places = own.motion.points(example.centres[own.stack])
    dealt = own[_trades(space, own.stack, nearest(places, places, TRADE_WITH + 1)[1], random)]
    turns = np.exp(2j * np.pi * random.random(len(rows)))
    motions = Motions.taking(example.centres[dealt.stack], places, own.motion.turn * turns, own.motion.mirrored)
    result = copies[np.arange(len(copies))]
    result[rows] = replace(dealt, motion=motions)
    return result


def _trades(space: TargetSpace, stacks: Ints, near: Ints, random: np.random.Generator) -> Ints:
    """A permutation that swaps pairs of like neighbours in the same zone."""
    example, rows = space.example, np.arange(len(stacks))
    others = near[rows, random.integers(near.shape[1], size=len(rows))]
    boxes, a, b = example.stacks.full_boxes, stacks, stacks[others]
    sizes = np.log(np.maximum(np.column_stack([np.abs(boxes.half), boxes.high]), 0.01))
    like = (
        (np.abs(sizes[a] - sizes[b]).max(1) < np.log(LIKE_SIZE))
        & example.roles.scattered[a]
        & example.roles.scattered[b]
    )
    like |= (example.roles.families[a] == example.roles.families[b]) & (
        example.roles.scattered[a] == example.roles.scattered[b]
    )
    if space.zones is not None:
        zones = space.zones.on_example(as_xy(example.centres[stacks]))
        like &= zones == zones[others]
    order = rows.tolist()
    for i, j in zip(rows[like].tolist(), others[like].tolist(), strict=True):
        if order[i] == i and order[j] == j:
            order[i], order[j] = j, i
    return np.array(order)
