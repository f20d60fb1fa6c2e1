"""Smooth maps that move the area of one view onto that of another. Points are (n, 2), in the unit square."""

from functools import lru_cache

import numpy as np

from ..arrays import Floats
from .view import CELLS, TICKS, View, bell

BLUR = 0.07  # of the transport plan
BALANCE = 0.95  # below 1, area may be left unmatched rather than carried far
ROUNDS = 40  # of Sinkhorn's iteration
SLICE_BLUR = 0.04
SLICE_SHIFT = 0.35  # a slice moves this share of the way from its place in the box to its place by area


class Transport:
    """Entropic optimal transport between the interiors. The Gaussian kernel is separable, so a round is four products.

    Blur pulls every point inward. Taking off the same pull of a shape onto itself leaves equal shapes unmoved.
    """

    def __init__(self, source: View, target: View) -> None:
        self._to_target, self._to_itself = _pull(source, target), _own_pull(source)

    def carry(self, points: Floats) -> Floats:
        across, up = (bell(coordinate, BLUR) for coordinate in points.clip(0, 1).T)

        def destination(pull: Floats) -> Floats:
            by_y, by_x = (across @ pull) * up, (up @ pull.T) * across
            return np.column_stack([by_x @ TICKS, by_y @ TICKS]) / by_y.sum(1, keepdims=True)

        return points + destination(self._to_target) - destination(self._to_itself)


def _pull(source: View, target: View) -> Floats:
    """The (CELLS, CELLS) scaling of the target's side."""
    kernel, pull = bell(TICKS, BLUR), target.mass
    for _ in range(ROUNDS):
        push = source.mass * (kernel @ pull @ kernel) ** -BALANCE
        pull = target.mass * (kernel @ push @ kernel) ** -BALANCE
    return pull


@lru_cache(maxsize=8)
def _own_pull(view: View) -> Floats:
    """One example serves many targets."""
    return _pull(view, view)


def slice_map(source: View, target: View, points: Floats, axis: int) -> Floats:
    """Keeps each point's share of the way across its slice, the slices being stacked along `axis` (Knothe's map)."""
    order = slice(None, None, -1 if axis else 1)
    here, there = (view.mass.T if axis else view.mass for view in (source, target))
    along, across = points[:, order].T
    shifted = _position(there.sum(1)[None], _share(here.sum(1)[None], along))
    shifted = along + SLICE_SHIFT * (shifted - along)
    share = _share(bell(along, SLICE_BLUR) @ here, across)
    return np.column_stack([shifted, _position(bell(shifted, SLICE_BLUR) @ there, share)])[:, order]


def _share(profiles: Floats, positions: Floats) -> Floats:
    """The (n,) share of each of (n, CELLS) profiles that lies before its position."""
    return (profiles * (positions[:, None] * CELLS - np.arange(CELLS)).clip(0, 1)).sum(1) / profiles.sum(1)


def _position(profiles: Floats, shares: Floats) -> Floats:
    """The inverse of `_share`."""
    profiles = profiles / profiles.sum(1, keepdims=True) + 1e-12
    before = profiles.cumsum(1) - profiles
    return ((shares.clip(1e-3, 1 - 1e-3)[:, None] - before) / profiles).clip(0, 1).mean(1)
