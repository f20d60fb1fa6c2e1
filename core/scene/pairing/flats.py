"""Divides the rooms of a building into flats: those that are behind one front door."""

from collections.abc import Collection

import numpy as np

from ...geometry.graphs import connected
from ...geometry.indexing import members_of
from .connections import Connections

FEWEST_IN_A_FLAT = 3  # rooms; two may be a bedroom and its balcony
MOST_DOORS_IN_A_FLAT = 9  # to other rooms, from one; a room with more serves a hotel, a school or an office


def flats_of(connections: Connections) -> list[list[int]]:
    """The rows of the rooms of each flat. A landing or a corridor that flats share is a flat by itself."""
    ways = connections.ways
    shared = {row for row in range(len(ways)) if _is_shared(row, ways)}
    pairs = [(row, other) for row, others in enumerate(ways) for other in others if shared.isdisjoint((row, other))]
    return [rows.tolist() for rows in members_of(connected(len(ways), *np.array(pairs, int).reshape(-1, 2).T))]


def _is_shared(row: int, ways: list[set[int]]) -> bool:
    """Whether a room has doors to very many others, or mainly to whole flats."""
    if len(ways[row]) > MOST_DOORS_IN_A_FLAT:
        return True
    wings = [_behind(first, row, ways) for first in ways[row]] if len(ways[row]) > 1 else []
    flats = [wing for wing in wings if len(wing) >= FEWEST_IN_A_FLAT and len(ways[row].intersection(wing)) == 1]
    return len(flats) > max(1, len(wings) / 2)


def _behind(first: int, start: int, ways: list[set[int]]) -> Collection[int]:
    """The rooms that are reached from `first` without a way back through `start`."""
    found = {start, first}
    waiting = [first]
    while waiting:
        new = ways[waiting.pop()] - found
        found |= new
        waiting += new
    return found - {start}
