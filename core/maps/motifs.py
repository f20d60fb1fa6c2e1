"""Paint that one smooth map cannot carry: a border, paint in the corners, a pond where the target has a courtyard.

A motif is lifted off the example, by reading just beside it, and stamped on the target wherever it belongs.
"""

from typing import NamedTuple, Protocol

from ..arrays import Floats, Ints
from .channels import Channel
from .chart import Chart

SOFT_TAIL = 1.6  # soft paint is taken to end at this many times the radius at which it is half as strong


class Stamp(NamedTuple):
    points: Ints  # (k,) which of the target's points it covers
    places: Floats  # (k, 2) where they read the example
    weights: Floats  # (k,) for gradients; crisp paint takes the stamp above one half


class Motif(Protocol):
    @property
    def channel(self) -> Channel:
        """The channel that shows it."""

    def lifted(self, places: Floats) -> Floats:
        """(n, 2) places on the example, with those in the motif moved just out of it."""

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        """Where it lies among (n, 2) target points, which the smooth map takes to (n, 2) places."""
