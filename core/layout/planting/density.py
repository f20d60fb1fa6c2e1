"""Evens out the map for a large scatter, so that an even wood arrives even."""

import numpy as np

from ...geometry.plane import GOLDEN_ANGLE, Points
from ..target.layout_map import LayoutMap

EVEN_SAMPLES = 1000  # points spread evenly over each floor
QUANTILES = np.linspace(0, 1, 33)
TRANSPORT_ROUNDS, SLICES = 12, 5
STRIDE = 1.8  # times the mean of the slices' moves, each of which mends only its own direction
EVEN_ENOUGH = 0.012  # floor widths by which quantiles may differ, as they do for two lattices on one shape


def evened(layout_map: LayoutMap, places: Points) -> Points:
    """Mapped places, moved on until equal areas of the example have equal areas of the target.

    The forest judges each point alone, and piles a crowd into ridges. Sliced optimal transport moves the images of
    even samples until their quantiles match the target's in every direction, and the places drift along.
    """
    space, example = layout_map.space, layout_map.space.example
    samples = example.outline.lattice(np.sqrt(example.floor.polygon.area / EVEN_SAMPLES))
    goals = space.lattice(EVEN_SAMPLES**-0.5)
    points = np.concatenate([layout_map.smooth_places(samples), places])
    for round_ in range(TRANSPORT_ROUNDS):
        directions = space.heading * np.exp(1j * (GOLDEN_ANGLE * (round_ + 1) + np.pi * np.arange(SLICES) / SLICES))
        projections = (points * directions.conj()[:, None]).real
        found = np.quantile(projections[:, : len(samples)], QUANTILES, axis=1).T
        moves = np.quantile((goals * directions.conj()[:, None]).real, QUANTILES, axis=1).T - found
        if round_ == 0 and np.abs(moves).mean() < EVEN_ENOUGH * space.width:
            return places
        slides = np.array([np.interp(*slice_) for slice_ in zip(projections, found, moves, strict=True)])
        points = space.outline.inset(points + STRIDE / SLICES * directions @ slides, np.zeros(len(points)))
    return points[len(samples) :]
