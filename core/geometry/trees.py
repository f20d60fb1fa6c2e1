"""Hierarchies."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Node = TypeVar("Node")


def descendants(root: Node, children_of: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """A node and all that are below it, parents first."""
    nodes = [root]
    for node in nodes:
        nodes += children_of(node)
    return nodes
