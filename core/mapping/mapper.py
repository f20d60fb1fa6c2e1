"""Carries points from one outline to another. World coordinates, any unit."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..geometry.transforms import rotation
from .alignment import Alignment, rank_alignments
from .cues import Cues, Pairs, least, pair_up, shortlist
from .inputs import as_outline, checked_points
from .model import (
    FINALISTS,
    SHORTLIST,
    PointModel,
    calibration,
    cell_share,
    forest_features,
    guessed_likelihoods,
    load_model,
)
from .outline import Outline
from .turns import WallField, turns_between
from .view import view_of

POINTS_AT_ONCE = 512
PAIRS_AT_ONCE = 8192  # these two bound the memory, and keep the arrays in the processor's cache
SHARPNESS = 2.5  # a place is the mean of the finalists, weighted by this power of their likelihood
PEAK_REACH = 0.07  # or of those this near the best, as a share of the diagonal, if that mean is outside
HOPELESS = 0.01  # below this share of its peak the first guess stands: the forest would only say "none"
# The share of area on which two outlines differ, once stretched to one box. Up to the first figure they are one shape
# and the stretch is the answer; from the second on the forest alone decides.
SAME_SHAPE, OTHER_SHAPE = 0.01, 0.06


def _batches(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


class Mapper:
    """Maps from one outline to another. Each step is worked out once, when it is first needed."""

    def __init__(
        self,
        source: Outline,
        target: Outline,
        alignment: Alignment,
        *,
        heading: float | None = None,
        model: PointModel | None = None,
    ) -> None:
        """`heading` is the angle of the source that the model takes for its x axis; by default the source's own."""
        self.source, self.target, self.alignment = source, target, alignment
        frame = rotation(source.heading if heading is None else heading)
        self._here, self._there = view_of(source, frame), view_of(target, alignment.matrix @ frame)
        self._model = model or load_model()

    def sketch(self, points: Floats) -> Floats:
        """A cheap smooth map of (n, 2) points, without the forest. They may fall a little outside the target."""
        if self.alignment.exact:
            return (points - self.source.centroid) @ self.alignment.matrix.T + self.target.centroid
        carried = self._here.to_unit(points)
        for batch in _batches(len(points), POINTS_AT_ONCE):
            carried[batch] = self._cues.transport.carry(carried[batch])
        return self._there.to_world(carried)

    def map(self, points: Floats) -> tuple[Floats, Floats]:
        """The (n, 2) most likely places of (n, 2) points, strictly inside the target, and their (n,) likelihoods."""
        places: Floats = np.empty((len(points), 2))
        confidence = np.empty(len(points))
        for batch, described in self._described(points, PAIRS_AT_ONCE // SHORTLIST):
            places[batch], confidence[batch] = self._best_places(described)
        places = self._there.to_world(places)
        if self._difference < 1:
            places += (1 - self._difference) * (self.sketch(points) - places)
        return self.target.clamp(places), confidence

    def likelihood(self, points: Floats, candidates: Floats) -> Floats:
        """How likely each of (n, 2) points is to go to each of (m, 2) candidates in the target: (n, m), from 0 to 1."""
        likelihoods = np.empty((len(points), len(candidates)), np.float32)
        if not likelihoods.size:
            return likelihoods
        spots = self._there.to_unit(candidates)
        places = np.hstack([self._cues.of_places(spots[batch]) for batch in _batches(len(spots), POINTS_AT_ONCE)])
        for batch, described in self._described(points, max(PAIRS_AT_ONCE // max(len(spots), SHORTLIST), 1)):
            constants, peaks = calibration(self._shortlisted(described)[2], cell_share(self._there))
            for chunk in _batches(len(spots), PAIRS_AT_ONCE):
                chosen = np.arange(len(spots))[chunk]
                pairs = pair_up(described, places, np.broadcast_to(chosen, (len(peaks), len(chosen))))
                guessed = guessed_likelihoods(self._model.guess.scores(pairs), constants)
                rated = np.nonzero(guessed > HOPELESS * np.minimum(peaks, 1)[:, None])
                guessed[rated] = self._model.forest.predict(forest_features(pairs, guessed, peaks, *rated))
                likelihoods[batch, chunk] = guessed
        return likelihoods

    def turns(self, points: Floats, places: Floats) -> Floats:
        """The (n,) anticlockwise angles by which the walls round (n, 2) points turn beyond the alignment."""
        turns = np.zeros(len(points))
        if not self.alignment.exact:
            here, there = self._here.to_unit(points), self._there.to_unit(places)
            for batch in _batches(len(points), POINTS_AT_ONCE):
                turns[batch] = turns_between(self._walls[0].at(here[batch]), self._walls[1].at(there[batch]))
        return -turns if self.alignment.mirrored else turns

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self._here, self._there)

    @cached_property
    def _walls(self) -> tuple[WallField, WallField]:
        return WallField(self._here), WallField(self._there)

    @cached_property
    def _difference(self) -> float:
        """From 0 for one shape, however stretched, to 1 for clearly different ones."""
        differing = 0.0 if self.alignment.exact else np.abs(self._here.mass - self._there.mass).sum() / 2
        return float(np.interp(differing, [SAME_SHAPE, OTHER_SHAPE], [0, 1]))

    def _described(self, points: Floats, size: int) -> Iterator[tuple[slice, Floats]]:
        """The points' (rows, size) descriptions, batch by batch."""
        for outer in _batches(len(points), POINTS_AT_ONCE):
            described = self._cues.of_points(self._here.to_unit(points[outer]))
            for inner in _batches(described.shape[1], size):
                chunk = described[:, inner]
                yield slice(outer.start + inner.start, outer.start + inner.start + chunk.shape[1]), chunk

    def _shortlisted(self, described: Floats) -> tuple[Floats, Pairs, Floats]:
        """Each point's (n, k, 2) shortlist of candidates, its pairs with them, and their (n, k) scores."""
        chosen = shortlist(described, self._cues.of_candidates, SHORTLIST)
        pairs = pair_up(described, self._cues.of_candidates, chosen)
        return self._there.candidates.take(chosen, axis=0), pairs, self._model.guess.scores(pairs)

    def _best_places(self, described: Floats) -> tuple[Floats, Floats]:
        """The (n, 2) places in the unit square, and the (n,) likelihoods of the best candidates."""
        spots, pairs, scores = self._shortlisted(described)
        constants, peaks = calibration(scores, cell_share(self._there))
        finalists = least(-scores, FINALISTS)
        rows = np.arange(len(scores))[:, None]
        guessed = guessed_likelihoods(scores, constants)
        features = forest_features(pairs, guessed, peaks, rows.repeat(finalists.shape[1]), finalists.ravel())
        likelihoods = self._model.forest.predict(features).reshape(finalists.shape)
        spots, weights = spots[rows, finalists], likelihoods.astype(float) ** SHARPNESS + 1e-30

        places = _weighted_mean(spots, weights)
        astray = ~shapely.contains_xy(self._there.polygon, *places.T)
        if astray.any():  # two peaks, with a notch between them
            from_best = (spots - spots[rows, weights.argmax(1)[:, None]]) * self._there.sides
            places[astray] = _weighted_mean(spots, weights * ((from_best**2).sum(2) < PEAK_REACH**2))[astray]
        return places, likelihoods.max(1)


def _weighted_mean(spots: Floats, weights: Floats) -> Floats:
    """The (n, 2) means of (n, k, 2) spots."""
    return (weights[:, None] @ spots)[:, 0] / weights.sum(1, keepdims=True)


def map_points(
    source: shapely.Polygon | ArrayLike, target: shapely.Polygon | ArrayLike, points: ArrayLike, *, align: bool = True
) -> Floats:
    """Where (m, 2) points of the source outline belong in the target outline: (m, 2), all strictly inside it.

    Outlines are shapely polygons or (n, 2) arrays of vertices. The target is first turned or mirrored to fit the source
    best; `align=False` keeps the axes as given. A point outside the source counts as the nearest point on its edge.
    """
    here, there = as_outline(source, "The source outline"), as_outline(target, "The target outline")
    inside = here.clamp(checked_points(points, "The list of points"))
    alignment = rank_alignments(here, there)[0] if align else Alignment()
    return Mapper(here, there, alignment, heading=None if align else 0.0).map(inside)[0]
