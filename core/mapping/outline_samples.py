"""Matches samples of two views' outer outlines, in order, and their corners. Points are (n, 2), in the unit square."""

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import left_of, squared_distances, unit
from .corners import arc_lengths, points_along
from .transport import Transport
from .view import View

SAMPLES = 72
REACH = 0.11  # the wall's direction and bend are measured this far to either side
SOFTENING = 0.05  # of the weights, so that a point at the wall follows more than one sample

# What makes two samples alike: their places, and with these weights the wall's direction and bend there.
DIRECTION_WEIGHT = 0.2
BEND_WEIGHT = 0.5
TEMPERATURE = 0.25
STEP_ODDS = (0.6, 1.0, 0.6, 0.27, 0.12, 0.055, 0.025, 0.011)  # that one sample here advances 0, 1, 2... there

CORNER_SPREAD = 0.03  # squared distance within which corners attract each other
CORNER_BEND_WEIGHT = 0.1
UNMATCHED_CORNER = 0.02  # the odds that a corner has no counterpart
CORNER_REACH = 0.2  # how far a corner drags its surroundings


class OutlineSamples:
    """Evenly spaced samples of a view's outer outline."""

    def __init__(self, view: View) -> None:
        ring = view.rings[0]
        length = arc_lengths(ring)[-1]
        at = (np.arange(SAMPLES) + 0.5) * length / SAMPLES
        self.points, behind, ahead, just_behind, just_ahead = (
            points_along(ring, (at + step) % length) for step in (0, -REACH, REACH, -REACH / 5, REACH / 5)
        )
        facings = left_of(unit(ahead - behind))
        self.bends = ((behind + ahead) / 2 - self.points) / REACH
        self.normals = left_of(unit(just_ahead - just_behind))
        places = (self.points - (view.centroid + 0.5) / 2) * view.sides * np.sqrt(2)
        self.traits = np.hstack([places, DIRECTION_WEIGHT * facings, BEND_WEIGHT * self.bends])

    def weights(self, points: Floats) -> Floats:
        """The (n, SAMPLES) say of each sample at each point: mean value coordinates, made positive."""
        heights = np.abs(points @ self.normals.T - (self.points * self.normals).sum(1))
        squares = squared_distances(points, self.points) + SOFTENING**2
        weights = (heights + 1e-4) / (squares * np.sqrt(squares))
        return weights / weights.sum(1, keepdims=True)

    def bends_at(self, corners: Floats) -> Floats:
        return self.bends[squared_distances(corners, self.points).argmin(1)]


def outline_shifts(source: OutlineSamples, target: OutlineSamples) -> tuple[Floats, Floats]:
    """The (SAMPLES, 2) moves of the source's samples to the target's outline, and of the target's to the source's."""
    pairs = [(source, target), (source, source), (target, source), (target, target)]
    gaps = np.array([np.sqrt(squared_distances(a.traits, b.traits) + SOFTENING**2) for a, b in pairs])
    odds = _ordered_matches(np.exp(-gaps / TEMPERATURE))
    there, stay, back, stay_back = (match @ b.points for match, (_, b) in zip(odds, pairs, strict=True))
    return there - stay, back - stay_back


def _ordered_matches(likeness: Floats) -> Floats:
    """How probably each row goes with each column when both are walked round in order: (k, SAMPLES, SAMPLES).

    This is the forward-backward algorithm on a ring. Half a lap's run-up stands in for the missing start.
    """
    steps = sum(odds * np.roll(np.eye(SAMPLES), step, axis=1) for step, odds in enumerate(STEP_ODDS))
    both_ways = np.concatenate([likeness, likeness[:, ::-1, ::-1]]).transpose(1, 0, 2).copy()
    both_ways /= both_ways.max(2, keepdims=True)  # so that a lap and a half stays within double precision
    arriving = np.empty_like(both_ways)
    state = np.ones_like(both_ways[0])
    for row in range(-SAMPLES // 2, SAMPLES):
        arriving[row] = state @ steps
        state = arriving[row] * both_ways[row]
    forward, backward = np.split((arriving / arriving.sum(2, keepdims=True)).transpose(1, 0, 2), 2)
    odds = forward * likeness * backward[:, ::-1, ::-1] + 1e-300
    return odds / odds.sum(2, keepdims=True)


def corner_shifts(
    source: View, target: View, samples: tuple[OutlineSamples, OutlineSamples], transport: Transport
) -> Floats:
    """The (c, 2) moves that take the source's corners from where `transport` leaves them to like corners nearby."""
    here, there = source.corners[0], target.corners[0]
    carried = transport.carry(here)
    gaps = squared_distances(carried, there)
    gaps += CORNER_BEND_WEIGHT * squared_distances(samples[0].bends_at(here), samples[1].bends_at(there))
    odds = np.exp(-gaps / CORNER_SPREAD)
    total = odds.sum(1, keepdims=True)
    return (odds @ there - total * carried) / (total + UNMATCHED_CORNER)


def corner_weights(points: Floats, corners: Floats, reach: float = CORNER_REACH) -> Floats:
    """The (n, c) say of each corner at each point. Far from all corners they sum to less than one."""
    weights = np.exp(-np.sqrt(squared_distances(points, corners)) / reach)
    return weights / np.maximum(weights.sum(1, keepdims=True), 1)
