"""Histograms that share each value between neighbouring bins, so that a small change in shape stays small."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.vectors import TINY


class Axis(NamedTuple):
    """Values placed among evenly spaced bins."""

    below: Ints  # the bin below each value
    onward: Floats  # the share that goes to the bin above
    bins: int


def linear(values: Floats | Ints, low: float, high: float, bins: int) -> Axis:
    places = np.clip((values - low) / (high - low), 0, 1 - 1e-6) * (bins - 1)
    below = places.astype(int)
    return Axis(below, places - below, bins)


def logarithmic(values: Floats | Ints, low: float, high: float, bins: int) -> Axis:
    return linear(np.log(np.maximum(values, low)), np.log(low), np.log(high), bins)


def tally(groups: Ints, count: int, weights: Floats, *axes: Axis) -> Floats:
    """The joint histogram of each of `count` groups, as (count, bins)."""
    cells, shares, size = groups[None], weights[None], count
    for below, onward, bins in axes:
        cells = cells * bins + below
        cells, shares = np.concatenate([cells, cells + 1]), np.concatenate([shares * (1 - onward), shares * onward])
        size *= bins
    return np.bincount(cells.ravel(), shares.ravel(), size).reshape(count, -1).astype(float)


def proportions(tallies: Floats) -> Floats:
    return tallies / (tallies.sum(axis=-1, keepdims=True) + TINY)


def root_histogram(weights: Floats, *axes: Axis) -> Floats:
    """Square roots of the shares, so that Euclidean distance between two of them is Hellinger's."""
    return np.sqrt(proportions(tally(np.zeros(len(weights), int), 1, weights, *axes)[0]))
