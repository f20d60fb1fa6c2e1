"""Evens out the map for a large scatter, so that an even wood arrives even."""

import numpy as np

from ..geometry.plane import GOLDEN_ANGLE, Points
from .guide import Guide

WITNESSES = 1000  # points spread evenly over each floor
QUANTILES = np.linspace(0, 1, 33)
ROUNDS, SLICES = 12, 5
STRIDE = 1.8  # times the mean of the slices' moves, each of which mends only its own direction
EVEN_ENOUGH = 0.012  # floor widths by which quantiles may differ, as they do for two lattices on one shape


def evened(guide: Guide, places: Points) -> Points:
    """Mapped places, moved on until equal areas of the example have equal areas of the target.

    The forest judges each point alone, and piles a crowd into ridges. Sliced optimal transport moves the images of
    even witnesses until their quantiles match the target's in every direction, and the places drift along.
    """
    site, example = guide.site, guide.site.example
    samples = example.walls.lattice(np.sqrt(example.floor.polygon.area / WITNESSES))
    goals = site.lattice(WITNESSES**-0.5)
    points = np.concatenate([guide.flow(samples)[0].points(samples), places])
    for round_ in range(ROUNDS):
        directions = site.heading * np.exp(1j * (GOLDEN_ANGLE * (round_ + 1) + np.pi * np.arange(SLICES) / SLICES))
        shadows = (points * directions.conj()[:, None]).real
        found = np.quantile(shadows[:, : len(samples)], QUANTILES, axis=1).T
        moves = np.quantile((goals * directions.conj()[:, None]).real, QUANTILES, axis=1).T - found
        if round_ == 0 and np.abs(moves).mean() < EVEN_ENOUGH * site.width:
            return places
        slides = np.array([np.interp(*slice_) for slice_ in zip(shadows, found, moves, strict=True)])
        points = site.walls.inset(points + STRIDE / SLICES * directions @ slides, np.zeros(len(points)))
    return points[len(samples) :]
