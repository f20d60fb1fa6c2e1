"""The features of a pair of points, one in each outline.

A cue describes both points by a few numbers, and its feature is the gap between the two descriptions. The paper takes
a Gaussian of that gap (equation 3); trees need none, and it would flatten all large gaps to zero.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.vectors import squared_distances
from .outline_samples import OutlineSamples, corner_shifts, corner_weights, outline_shifts
from .point_features import point_features
from .transport import Transport, slice_map
from .view import View
from .wall_map import WallMap

# Each cue with the length of its description. The model file stores these names; "rim" is the map of `OutlineSamples`.
SHARED = {  # both points are described by their `point_features`
    "box x": 1,
    "box y": 1,
    "centroid offset": 2,
    "outwardness": 1,
    "depth": 1,
    "at wall": 1,
    "side gaps": 4,
    "at corner": 1,
    "corner direction": 2,
    "corner offset": 2,
    "at inner corner": 1,
}
MIRRORED = {"mirror x": 1, "mirror y": 1, "side x": 1, "side y": 1}  # these count where both shapes are symmetric
FORWARD = {"walls": 2, "rim": 2, "corners": 2, "columns": 2, "rows": 2}  # a map of the point, against the place
BACKWARD = {"rim back": 2}  # the point, against a map of the place
CUES = SHARED | MIRRORED | FORWARD | BACKWARD
OWN = ("depth", "at wall", "at corner", "at inner corner", "outwardness")  # also given as they are, for both points

CUE_OF_ROW = np.repeat(np.arange(len(CUES)), list(CUES.values()))
SYMMETRY_POWER = 12  # a shape that is nine tenths symmetric counts as a quarter so
_SUM_BY_CUE = (np.arange(len(CUES))[:, None] == CUE_OF_ROW).astype(np.float32)
_MAP_ROWS = slice(sum((SHARED | MIRRORED).values()), None)
_OWN_ROWS = [CUE_OF_ROW.tolist().index(list(CUES).index(name)) for name in OWN]


@dataclass(frozen=True)
class Pairs:
    """n points, each with k places."""

    squares: Floats  # (cues, n, k): the squared gaps
    point: Floats  # (OWN, n, 1)
    place: Floats  # (OWN, n, k)


def least(scores: Floats, count: int) -> Ints:
    """The columns of the `count` least of each row of (n, m) scores, or of all if there are fewer."""
    count = min(count, scores.shape[1])
    return np.argpartition(scores, count - 1, axis=1)[:, :count]


def shortlist(points: Floats, places: Floats, count: int) -> Ints:
    """For (rows, n) described points, the (n, count) described places on which the smooth maps agree best."""
    return least(squared_distances(points[_MAP_ROWS].T, places[_MAP_ROWS].T), count)


def pair_up(points: Floats, places: Floats, chosen: Ints) -> Pairs:
    """Each of (rows, n) described points with its (n, k) choice of (rows, m) described places."""
    gaps = places.take(chosen, axis=1)
    own = gaps[_OWN_ROWS]
    gaps -= points[:, :, None]
    gaps *= gaps
    squares = (_SUM_BY_CUE @ gaps.reshape(len(gaps), -1)).reshape(-1, *chosen.shape)
    return Pairs(squares, points[_OWN_ROWS, :, None], own)


class Cues:
    """Describes points of a source view and places of a target view, all (n, 2), as (rows, n) arrays to compare."""

    def __init__(self, source: View, target: View) -> None:
        self.source, self.target = source, target
        self.transport = Transport(source, target)

    def of_points(self, points: Floats) -> Floats:
        seen, weights = point_features(self.source, _samples_of(self.source), points)
        points = seen["box"]
        carried = self.transport.carry(points)
        forward = [
            self._wall_map.carry(points),
            points + weights @ self._outline_shifts[0],
            carried + corner_weights(points, self.source.corners[0]) @ self._corner_shifts,
            *(slice_map(self.source, self.target, points, axis) for axis in (0, 1)),
        ]
        return self._rows(seen, [guess * self.target.sides for guess in forward], [points] * len(BACKWARD))

    def of_places(self, places: Floats) -> Floats:
        return self._of_seen_places(*point_features(self.target, _samples_of(self.target), places))

    @cached_property
    def of_candidates(self) -> Floats:
        """`of_places` for the target's own candidates."""
        return self._of_seen_places(*_seen_candidates(self.target))

    def _of_seen_places(self, seen: dict[str, Floats], weights: Floats) -> Floats:
        places = seen["box"]
        backward: list[Floats] = [places + weights @ self._outline_shifts[1]]
        return self._rows(seen, [places * self.target.sides] * len(FORWARD), backward)

    def _rows(self, seen: dict[str, Floats], forward: list[Floats], backward: list[Floats]) -> Floats:
        symmetry = np.minimum(self.source.symmetry, self.target.symmetry) ** SYMMETRY_POWER
        mirrored = [seen["box"] * symmetry, seen["side x"] * symmetry[0], seen["side y"] * symmetry[1]]
        columns = [*(seen[name] for name in SHARED), *mirrored, *forward, *backward]
        return np.ascontiguousarray(np.hstack(columns).T, dtype=np.float32)

    @cached_property
    def _wall_map(self) -> WallMap:
        return WallMap(_samples_of(self.source), _samples_of(self.target))

    @cached_property
    def _outline_shifts(self) -> tuple[Floats, Floats]:
        return outline_shifts(_samples_of(self.source), _samples_of(self.target))

    @cached_property
    def _corner_shifts(self) -> Floats:
        return corner_shifts(
            self.source, self.target, (_samples_of(self.source), _samples_of(self.target)), self.transport
        )


_samples_of = lru_cache(maxsize=24)(OutlineSamples)


@lru_cache(maxsize=8)
def _seen_candidates(view: View) -> tuple[dict[str, Floats], Floats]:
    return point_features(view, _samples_of(view), view.candidates)
