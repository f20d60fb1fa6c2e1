"""What a seed changes: plants turn, and like neighbours trade places."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.plane import Motions, as_xy, nearest
from .copies import Copies
from .example import TABLE_HEIGHT, Example
from .grids import Grid
from .site import Site

LIKE_SIZE = 1.5  # plants of different kinds trade places if width and height agree to this factor
LONG = 2.0  # a thing this many times as long as wide has a direction that matters
TRADE_WITH = 4  # one of this many nearest neighbours, so that a stand of pines stays a stand of pines


def can_vary(example: Example) -> Bools:
    """The pieces with no front: scattered ones and plants in rows, but not benches, nor seats set out in ranks."""
    low = example.scattered & ~example.pieces.stemmed & (example.pieces.boxes.high < TABLE_HEIGHT)
    ranked = low.any() and Grid.under(example.centres[low]) is not None
    sides = as_xy(example.boxes.half)
    long = (sides.max(1) > LONG * sides.min(1)) & ~example.pieces.stemmed
    return (example.scattered & ~long & ~(low & ranked)) | (example.lined & example.by_base)


def varied(site: Site, copies: Copies, seed: int) -> Copies:
    """The same places, with the copies that can vary turned at random and dealt out afresh."""
    example = site.example
    rows = np.flatnonzero(can_vary(example)[copies.piece])
    if not seed or not len(rows):
        return copies
    random = np.random.default_rng(abs(seed))
    own = copies[rows]
    places = own.motion.points(example.centres[own.piece])
    dealt = own[_trades(site, own.piece, nearest(places, places, TRADE_WITH + 1)[1], random)]
    turns = np.exp(2j * np.pi * random.random(len(rows)))
    motions = Motions.taking(example.centres[dealt.piece], places, own.motion.turn * turns, own.motion.mirrored)
    result = copies[np.arange(len(copies))]
    result[rows] = replace(dealt, motion=motions)
    return result


def _trades(site: Site, pieces: Ints, near: Ints, random: np.random.Generator) -> Ints:
    """A permutation that swaps pairs of like neighbours in the same zone."""
    example, rows = site.example, np.arange(len(pieces))
    others = near[rows, random.integers(near.shape[1], size=len(rows))]
    boxes, a, b = example.pieces.boxes, pieces, pieces[others]
    sizes = np.log(np.maximum(np.column_stack([np.abs(boxes.half), boxes.high]), 0.01))
    like = (np.abs(sizes[a] - sizes[b]).max(1) < np.log(LIKE_SIZE)) & example.scattered[a] & example.scattered[b]
    like |= (example.families[a] == example.families[b]) & (example.scattered[a] == example.scattered[b])
    if site.zones is not None:
        zones = site.zones.on_example(as_xy(example.centres[pieces]))
        like &= zones == zones[others]
    order = rows.tolist()
    for i, j in zip(rows[like].tolist(), others[like].tolist(), strict=True):
        if order[i] == i and order[j] == j:
            order[i], order[j] = j, i
    return np.array(order)
