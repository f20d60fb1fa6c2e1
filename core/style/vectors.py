"""Row-wise arithmetic on arrays of 3D vectors."""

import numpy as np

from ..arrays import Floats, Ints

TINY = 1e-20  # keeps a quotient finite, and is within float32's range


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Vectors of length one. A zero vector stays zero."""
    return vectors / (length(vectors)[..., None] + TINY)


def bounding_cube(points: Floats) -> tuple[Floats, float]:
    """Its low corner and its side. Column by column is several times quicker than reducing along an axis."""
    low, high = np.array([(column.min(), column.max()) for column in points.T]).T
    return low, float((high - low).max())


def totals(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The sum of `values` (n,) in each of at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def sums(groups: Ints, values: Floats, count: int) -> Floats:
    """The sum (count, d) of the rows of `values` (n, d) in each group."""
    return np.stack([totals(groups, column, count) for column in values.T], axis=1)


def means(groups: Ints, values: Floats, weights: Floats, count: int) -> Floats:
    """The weighted mean (count, d) of the rows of `values` (n, d) in each group; zero for an empty group."""
    return sums(groups, values * weights[:, None], count) / (np.bincount(groups, weights, count)[:, None] + TINY)


def spread_evenly(weights: Floats, count: int) -> Ints:
    """`count` indices in order, each as often as its weight deserves: systematic sampling, with no chance in it."""
    running = np.cumsum(weights, dtype=float)
    return np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count)


def thinned(importance: Floats, count: int) -> tuple[Ints, Floats]:
    """At most `count` indices, and how many items each stands for. Important items are all kept."""
    if len(importance) <= count:
        return np.arange(len(importance)), np.ones(len(importance))
    chances = np.minimum(importance * (count / importance.sum(dtype=float)), 1)
    chosen = spread_evenly(chances, int(chances.sum()))
    return chosen, 1 / chances[chosen]
