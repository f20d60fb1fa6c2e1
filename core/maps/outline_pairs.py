"""Pairs the outline of a target with the example's, in order, with corners on corners where that is cheap."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Ints
from .chart import Chart, Corner, evenly_along, inward_along

OUTLINE_SAMPLES = 80  # round the target
FINER = 3  # the example has this many for each, so that the pace along it can vary
STEPS = np.arange(4 * FINER + 1)  # how many of those one sample of the target may advance
PACE_COST = 0.02 * np.log((STEPS + 0.5) / (FINER + 0.5)) ** 2  # costs are in squared distances from `guess`
FACING_COST = 0.01  # for walls that are square to each other
CORNER_REWARD = 0.08  # for each radian by which both corners turn
HOLE_SAMPLES = 16
LEAST_HOLE = 0.004  # a smaller hole, as a share of the floor, is painted over as if it were not there
HOLE_REACH = 0.3  # holes further apart than this, by the coarse map, are not the same hole


class OutlinePairs(NamedTuple):
    points: Floats  # (n, 2) on the target's rings, the `OUTLINE_SAMPLES` of the outer one first
    places: Floats  # (n, 2) on the example's
    pinned: Floats  # (n,) from 0, free to slide along the boundary, to 1
    holes: list[tuple[int, int]]  # the rings of the target and of the example that are one hole


def pair_outlines(example: Chart, target: Chart, guess: Callable[[Floats], Floats], stretch: Floats) -> OutlinePairs:
    """`guess` takes (n, 2) target points to about their places; `stretch` (2,) evens out the floors' proportions."""
    points, turns = _with_corners(evenly_along(target.rings[0] * stretch, OUTLINE_SAMPLES) / stretch, target.corners)
    places, own_turns = _with_corners(evenly_along(example.rings[0], OUTLINE_SAMPLES * FINER), example.corners)
    shared = np.minimum(np.abs(turns)[:, None], np.abs(own_turns)) - np.abs(turns[:, None] - own_turns) / 2
    shared = shared.clip(0, np.pi / 2)
    cost = ((guess(points)[:, None] - places) ** 2).sum(2) - CORNER_REWARD * shared
    cost += FACING_COST * (1 - inward_along(points * stretch) @ inward_along(places).T)
    match = _cyclic_match(cost)
    rings = [(points, places[match], shared[np.arange(OUTLINE_SAMPLES), match] / (np.pi / 2))]
    holes = _pair_holes(example, target, guess)
    rings += [_round_hole(target.rings[ring], example.rings[own]) for ring, own in holes]
    points, places, pinned = (np.concatenate(column) for column in zip(*rings, strict=True))
    return OutlinePairs(points, places, pinned, holes)


def _with_corners(samples: Floats, corners: list[Corner]) -> tuple[Floats, Floats]:
    """The (n, 2) samples with the nearest to each corner moved onto it, and the (n,) turn at each."""
    turns = np.zeros(len(samples))
    for corner in corners:
        nearest = np.hypot(*(samples - corner.point).T).argmin()
        samples[nearest], turns[nearest] = corner.point, corner.turn
    return samples, turns


def _cyclic_match(cost: Floats) -> Ints:
    """For each row of an (n, m) cost, a column, such that the columns go once round and the sum is low.

    A free path of two laps settles in its middle. The pair that it has there anchors a lap that must close.
    """
    rows, columns = cost.shape
    anchor = _cheapest_path(np.vstack([cost, cost]), closed=False)[rows]
    lap = np.roll(cost, -anchor, axis=1)
    lap = np.pad(lap, ((0, 1), (0, 1)), mode="wrap")
    return (_cheapest_path(lap, closed=True)[:-1] + anchor) % columns


def _cheapest_path(cost: Floats, closed: bool) -> Ints:
    """A column for each row, advancing by `STEPS`: from the first to the last if `closed`, else round and round."""
    columns = np.arange(cost.shape[1])
    earlier = columns[:, None] - STEPS
    pace = np.where(closed & (earlier < 0), np.inf, PACE_COST)
    total = np.where(closed & (columns > 0), np.inf, cost[0])
    choices = []
    for row in cost[1:]:
        options = total[earlier] + pace
        choices.append(options.argmin(1))
        total = options[columns, choices[-1]] + row
    path = [columns[-1] if closed else total.argmin()]
    for choice in reversed(choices):
        path.append((path[-1] - choice[path[-1]]) % len(columns))
    return np.array(path[::-1])


def _pair_holes(example: Chart, target: Chart, guess: Callable[[Floats], Floats]) -> list[tuple[int, int]]:
    """The ring numbers of the holes that are each other's nearest."""
    (rings, centres), (own_rings, own_centres) = _large_holes(target), _large_holes(example)
    if not len(rings) or not len(own_rings):
        return []
    apart = np.linalg.norm(guess(centres)[:, None] - own_centres, axis=2)
    return [
        (rings[row], own_rings[column])
        for row, column in enumerate(apart.argmin(1))
        if apart[:, column].argmin() == row and apart[row, column] < HOLE_REACH
    ]


def _large_holes(chart: Chart) -> tuple[Ints, Floats]:
    """Their ring numbers and (n, 2) centres."""
    holes = np.array([shapely.Polygon(ring) for ring in chart.rings[1:]], object)
    large = np.flatnonzero(shapely.area(holes) >= LEAST_HOLE)
    return large + 1, shapely.get_coordinates(shapely.centroid(holes[large]))


def _round_hole(ring: Floats, own_ring: Floats) -> tuple[Floats, Floats, Floats]:
    """Points round a hole of the target, and as many round the example's, starting on the same side."""
    points, places = evenly_along(ring, HOLE_SAMPLES), evenly_along(own_ring, HOLE_SAMPLES * FINER)
    trials = np.array([np.roll(places, -start, axis=0)[::FINER] for start in range(len(places))])
    best = (trials * (points - points.mean(0))).sum((1, 2)).argmax()
    return points, trials[best], np.full(HOLE_SAMPLES, 0.25)
