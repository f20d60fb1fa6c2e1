"""Matches the rooms of one flat with those of the examples' flats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from .likeness import unlikeness

# All on the scale of `unlikeness`.
UNLIKE = 3.0  # a room that differs more is of another kind
FIRST_CLAIM = 1.5  # more is allowed to the one room of a flat that is most like an example: each flat needs its bath
UNUSED = 1.3  # a room takes after an example that none would, if it is only this much less like that one
OTHER_FLAT = 1.0  # at most, for a room that is not of the example flat which fits best as a whole
CLOSE = 0.2  # a lead that tells nothing
SAME_ROOM = 0.3  # rooms that differ less are the same room again


class ExampleFlat(NamedTuple):
    profiles: Floats  # (ways, n, k): its rooms may be understood in more than one way
    gives: Bools  # (n,) which of its rooms are examples


class Counterpart(NamedTuple):
    """The room that a target is most like, by its row among the rooms of all example flats."""

    row: int
    is_like: bool = True  # False if even that one is too unlike it
    rival: int | None = None  # a room of another kind that it is as like, which leaves it untold


def counterparts(flat: Floats, examples: Sequence[ExampleFlat]) -> list[Counterpart]:
    """One for each room of a flat with these (n, k) profiles."""
    understood = [min(each.profiles, key=lambda way: _misfit(unlikeness(flat, way))) for each in examples]
    by_flat = [unlikeness(flat, profiles) for profiles in understood]
    misfits = np.array(list(map(_misfit, by_flat)))
    surcharges = np.minimum(misfits - misfits.min(), OTHER_FLAT)
    costs = np.hstack([each + more for each, more in zip(by_flat, surcharges, strict=True)])
    plain, gives = np.hstack(by_flat), np.concatenate([each.gives for each in examples])
    between = unlikeness(np.vstack(understood), np.vstack(understood))
    costs[:, ~gives & (between[:, gives] < SAME_ROOM).any(1)] = (
        np.inf
    )  # the twin of a furnished room is waiting its turn
    is_of_the_best = np.repeat(np.arange(len(examples)) == misfits.argmin(), [len(each.gives) for each in examples])
    limits = UNLIKE + FIRST_CLAIM * (plain < plain.min(0) + SAME_ROOM)
    found = []
    for row, best in enumerate(_spread(costs, is_of_the_best).tolist()):
        is_rival = (np.abs(costs[row] - costs[row, best]) < CLOSE) & (between[best] > UNLIKE) & gives[best]
        is_rival &= plain[row, best] > plain[:, best].min()
        rival = int(is_rival.argmax()) if is_rival.any() else None
        found.append(Counterpart(best, bool(plain[row, best] < limits[row, best]), rival))
    return found


def _misfit(costs: Floats) -> float:
    """Of two flats as wholes, from the (t, e) costs of their rooms. A room with no like counts, on either side."""
    return float(sum(np.minimum(costs.min(axis), UNLIKE + FIRST_CLAIM).mean() for axis in (0, 1)))


def _spread(costs: Floats, wanted: Bools) -> Ints:
    """The cheapest example of each room, but a room leaves one that it shares for a `wanted` one that has none.

    So of two bedrooms that are both most like the larger of two examples, the smaller takes after the smaller.
    """
    rows, chosen = np.arange(len(costs)), costs.argmin(1)
    while True:
        counts = np.bincount(chosen, minlength=costs.shape[1])
        regrets = costs - costs[rows, chosen, None] + costs / 100  # of equal regrets, the room that is more alike
        regrets[counts[chosen] < 2] = regrets[:, (counts > 0) | ~wanted] = np.inf
        row, column = np.unravel_index(regrets.argmin(), regrets.shape)
        if regrets[row, column] > UNUSED:
            return chosen
        chosen[row] = column
