"""Sorting, grouping and sampling the rows of arrays."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .vectors import TINY


class Table:
    """A dataclass whose fields are columns of equal length, indexed like one array."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*[column[rows] for column in vars(self).values()])

    def __setitem__(self, rows: Any, other: Self) -> None:
        for name, column in vars(self).items():
            column[rows] = getattr(other, name)

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        columns = zip(*(vars(table).values() for table in tables), strict=True)
        return cls(*[c[0].joined(c) if isinstance(c[0], Table) else np.concatenate(c) for c in columns])


def stable_order(values: Floats) -> Ints:
    """The order from least to greatest. Rounding errors, which depend on where a floor lies, break no tie."""
    return np.argsort(np.round(values, 6), kind="stable")


def occurrences(values: NDArray[Any]) -> Ints:
    """How many times each value has occurred before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), dtype=int)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def mask_of(count: int, indices: Any) -> Bools:
    """A (count,) mask that is true at the indices."""
    mask = np.zeros(count, dtype=bool)
    mask[np.asarray(indices, dtype=int)] = True
    return mask


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each element's run, and its place in that run."""
    runs = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    return runs, np.arange(len(runs), dtype=np.int32) - (np.cumsum(counts) - counts).astype(np.int32)[runs]


def rows_of(owners: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Every row of the sorted column `owners` that belongs to one of `wanted`, and to which of them."""
    ends = owners.searchsorted(wanted, "right")
    counts = ends - owners.searchsorted(wanted)
    which = np.arange(len(counts)).repeat(counts)
    return np.arange(len(which)) + (ends - counts.cumsum())[which], which


def members_of(labels: Ints) -> list[Ints]:
    """The indices that bear each label from 0 up."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def renumbered(labels: Ints) -> Ints:
    """From 0, in order of first appearance."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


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
    """At most `count` indices, and how many others each stands for. Important ones are all kept."""
    if len(importance) <= count:
        return np.arange(len(importance)), np.ones(len(importance))
    chances = np.minimum(importance * (count / importance.sum(dtype=float)), 1)
    chosen = spread_evenly(chances, int(chances.sum()))
    return chosen, 1 / chances[chosen]
