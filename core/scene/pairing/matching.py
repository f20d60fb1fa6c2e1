"""Matches the rooms of one flat with those of the examples' flats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools
from .likeness import Profiles, unlikeness

UNLIKE = 3.0


class ExampleFlat(NamedTuple):
    profiles: Profiles
    gives: Bools  # which of its rooms are examples


class Counterpart(NamedTuple):
    """The room that a target is most like, by its row among the rooms of all example flats."""

    row: int
    is_like: bool = True  # False if even that one is too unlike it
    rival: int | None = None  # a room that it is as like, if that leaves it untold


def counterparts(flat: Profiles, examples: Sequence[ExampleFlat]) -> list[Counterpart]:
    """One for each room of the flat."""
    costs = np.hstack([unlikeness(flat, each.profiles) for each in examples])
    costs = costs + 0.1 * ~np.concatenate([each.gives for each in examples])
    return [Counterpart(int(row.argmin()), bool(row.min() < UNLIKE)) for row in costs]
