"""What the forest says about a pair of floors, on a coarse grid: where each place on the target comes from."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..mapping.mapper import Mapper
from .chart import Chart

SAMPLES = 100  # on each floor; the forest is asked about every pair
SHARPNESS = 2  # the power of the likelihoods; at 1, the average drifts towards the middle of the floor
NEARNESS = 0.25  # the weight of a prior for like places, which decides where the forest has no opinion
LEAST_LIKELIHOOD = 0.01
BALANCING_ROUNDS = 40


class CoarseMap(NamedTuple):
    points: Floats  # (n, 2) of the target's chart
    places: Floats  # (n, 2) of the example's, which they read
    trust: Floats  # (n,) from 0 to 1
    stretch: Floats  # (2,) the scaling that gives the target the example's proportions

    def guess(self, points: Floats) -> Floats:
        """About where any (n, 2) target points read: a plain stretch, and a local mean of the offsets from it."""
        points, known = points * self.stretch, self.points * self.stretch
        weights = self.trust / (((points[:, None] - known) ** 2).sum(2) + 0.5 / SAMPLES) ** 3
        return points + weights @ (self.places - known) / weights.sum(1, keepdims=True)


def coarse_map(example: Chart, target: Chart, backward: Mapper, stretch: Floats) -> CoarseMap:
    """Where a grid over the target reads the example, by the forest behind a mapper from the one to the other.

    Hecher et al. (6.2) average the paint by likelihood, which lets some areas of the example go unread. Here the
    likelihoods are balanced so that every area is read equally (Sinkhorn), and positions are averaged, not paint.
    """
    points, candidates = target.spread(SAMPLES, stretch), example.spread(SAMPLES)
    likelihood = backward.likelihood(target.to_world(points), example.to_world(candidates))
    apart = ((points / target.spread_by_axis)[:, None] - candidates / example.spread_by_axis) ** 2
    coupling = _balanced((likelihood + LEAST_LIKELIHOOD) ** SHARPNESS / (1 + NEARNESS * apart.sum(2)) ** 4)
    places = coupling @ candidates
    doubt = coupling @ (candidates**2).sum(1) - (places**2).sum(1)
    return CoarseMap(points, places, 1 / (1 + doubt / max(np.median(doubt), 1 / SAMPLES)), stretch)


def _balanced(weights: Floats) -> Floats:
    """The (n, m) weights scaled so that each row sums to one and all columns to about the same."""
    columns = np.ones(weights.shape[1])
    for _ in range(BALANCING_ROUNDS):
        columns = 1 / ((1 / (weights @ columns)) @ weights)
    coupling = weights * columns
    return coupling / coupling.sum(1, keepdims=True)
