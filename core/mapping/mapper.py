"""Carries points from one outline to another."""

import numpy as np
import shapely

from ..arrays import Floats
from .alignment import Alignment, rank_alignments
from .outline import Outline, rotation

SIGMA = 0.05


class Mapper:
    """Maps from one outline to another, in world coordinates."""

    def __init__(self, source: Outline, target: Outline, alignment: Alignment, heading: float | None = None) -> None:
        self.source, self.target, self.alignment = source, target, alignment
        self._frame = rotation(source.heading if heading is None else heading)
        self._goal = alignment.matrix @ self._frame

    def sketch(self, points: Floats) -> Floats:
        """A cheap smooth map of (n, 2) points; they may fall outside the target."""
        a, b = self.source.rings[0] @ self._frame, self.target.rings[0] @ self._goal
        return ((points @ self._frame - a.min(0)) / np.ptp(a, axis=0) * np.ptp(b, axis=0) + b.min(0)) @ self._goal.T

    def map(self, points: Floats) -> tuple[Floats, Floats]:
        """The (n, 2) most likely places, strictly inside the target, and their (n,) likelihoods from 0 to 1."""
        sketched = self.sketch(points)
        places = self.target.clamp(sketched)
        return places, np.exp(-((places - sketched) ** 2).sum(1) / (2 * (SIGMA * self.target.diagonal) ** 2))

    def likelihood(self, points: Floats, candidates: Floats) -> Floats:
        """How likely, from 0 to 1, each of (n, 2) points is to go to each of (m, 2) candidates: (n, m)."""
        gaps = self.map(points)[0][:, None] - candidates
        return np.exp(-(gaps**2).sum(2) / (2 * (SIGMA * self.target.diagonal) ** 2))

    def turns(self, points: Floats, places: Floats) -> Floats:
        """The (n,) angles by which the points' surroundings turn beyond the alignment."""
        return np.zeros(len(points))


def map_points(
    source: shapely.Polygon | Floats, target: shapely.Polygon | Floats, points: Floats, *, align: bool = True
) -> Floats:
    """Where (m, 2) points of the source outline belong in the target outline."""
    a, b = Outline(shapely.Polygon(source)), Outline(shapely.Polygon(target))
    mapper = Mapper(a, b, rank_alignments(a, b)[0]) if align else Mapper(a, b, Alignment(), heading=0.0)
    return mapper.map(np.asarray(points, dtype=float))[0]
