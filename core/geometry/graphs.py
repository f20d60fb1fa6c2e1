"""Connected components, and hierarchies."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from ..arrays import Ints

Node = TypeVar("Node")

FEW_LINKS = 2000  # up to this many, NumPy is about as quick as SciPy, whose slow import a plain room is then spared


def connected(count: int, first: Ints, second: Ints) -> Ints:
    """A label from 0 for each of `count` nodes, equal for those that links connect. The arrays are the links' ends.

    Components are numbered in the order of their lowest nodes.
    """
    if not len(first):
        return np.arange(count, dtype=np.int32)
    if len(first) <= FEW_LINKS:
        lowest = _lowest_nodes(count, first, second)
        return np.cumsum(lowest == np.arange(count), dtype=np.int32)[lowest] - 1
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _lowest_nodes(count: int, first: Ints, second: Ints) -> Ints:
    """The lowest node of each node's component, by hooking and pointer jumping (Shiloach and Vishkin)."""
    lowest = np.arange(count)
    while (lowest[first] != lowest[second]).any():
        a, b = lowest[first], lowest[second]
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest


def descendants(root: Node, children_of: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """A node and all that are below it, parents first."""
    nodes = [root]
    for node in nodes:
        nodes += children_of(node)
    return nodes
