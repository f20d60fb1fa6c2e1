"""Pads: the ground under and round a large thing goes where that thing went, and the rest flows between."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.plane import Points
from ..geometry.warp import Warp

MARGIN = 0.6  # metres round a thing that belong to its pad: a bare strip, a bank, the soft edge of a brush
SHARPNESS = 3  # between two pads, each counts by this power of its nearness (Shepard)
TOUCHING = 0.01  # metres


@dataclass(frozen=True, eq=False)
class Pads:
    """Those of one target. Each warp takes a thing's footprint from the example to its place."""

    warps: Sequence[Warp] = ()
    absent: Sequence[shapely.Geometry] = ()  # the footprints of those that the target does not get

    def __bool__(self) -> bool:
        return bool(self.warps or self.absent)

    @cached_property
    def inverse(self) -> "Pads":
        """From the target to the example."""
        return Pads([warp.inverse for warp in self.warps])

    @cached_property
    def ground(self) -> shapely.Geometry:
        """All that they cover where they start, margins included."""
        ground = shapely.union_all([*(warp.shape for warp in self.warps), *self.absent]).buffer(MARGIN, quad_segs=3)
        shapely.prepare(ground)
        return ground

    def bend(self, points: Points, places: Points, reach: float) -> tuple[Points, Floats]:
        """The `places` that some other map gives `points`, drawn to where the pads take them; and by what share.

        The share is 1 on a pad, and fades to 0 over `reach` metres. Where the two are farther apart than that, a
        mixture would be like neither, so there is none.
        """
        totals, sums, shares = np.zeros(len(points)), np.zeros(len(points), complex), np.zeros(len(points))
        for warp in self.warps:
            x0, y0, x1, y1 = np.add(warp.shape.bounds, np.repeat([-1, 1], 2) * (MARGIN + reach))
            near = np.flatnonzero((points.real > x0) & (points.real < x1) & (points.imag > y0) & (points.imag < y1))
            own, distances = warp.follow(points[near])
            fading = np.clip(1 - (distances - MARGIN) / reach, 0, 1)
            fading *= (distances <= MARGIN) | (np.abs(own - places[near]) < 2 * reach)
            closeness = fading**2 * (3 - 2 * fading)
            weights = closeness / (distances + TOUCHING) ** SHARPNESS
            totals[near] += weights
            sums[near] += weights * (own - places[near])
            shares[near] = np.maximum(shares[near], closeness)
        return places + shares * sums / np.where(totals > 0, totals, 1), shares
