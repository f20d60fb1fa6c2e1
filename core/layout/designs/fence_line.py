"""The line that a fence takes on a target, and its division into bays."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.boxes import SLACK
from ...geometry.indexing import Table, stable_order
from ...geometry.plane import Points, turns_along
from ...geometry.segments import Track
from ..outline.outline_track import SHARP

SHORTEST_BAY = 0.4  # m; corners that are closer share a post
BAY_SAG = 0.08  # m by which a bay may cut a bend
KINK = np.radians(1)  # a long straight edge ends in a post, unless the line turns less there
SQUEEZE = 1.35  # a bay is never more than this many times its usual length


@dataclass(frozen=True, eq=False)
class Bays(Table):
    """Straight pieces of a fence, one after the other, with the lot on their left."""

    start: Points
    end: Points
    turn_before: Floats  # the angle to the left by which the fence turns at its start; 0 where it begins
    turn_after: Floats

    @classmethod
    def through(cls, points: Points, is_closed: bool) -> "Bays":
        steps = np.diff(points)
        turns = np.angle(steps / np.roll(steps, 1))
        turns[0] *= is_closed
        return cls(points[:-1], points[1:], turns, np.roll(turns, -1))

    @property
    def length(self) -> Floats:
        return np.abs(self.end - self.start)

    @property
    def axis(self) -> Points:
        return turns_along(self.end - self.start)


class FenceLine:
    """A closed ring, anticlockwise. Its stations go round and round."""

    def __init__(self, ring: Track) -> None:
        self.ring, self.perimeter = ring, float(ring.last[0])
        lengths = 2 * ring.boxes.half.real
        self._vertices = np.cumsum(lengths) - lengths
        self._longer_edges = np.maximum(lengths, np.roll(lengths, 1))
        # Measured over some way, so that the steps of a jagged outline are no corners.
        before, here, after = (self.at(self._vertices + way * SHORTEST_BAY) for way in (-1, 0, 1))
        self._turns = np.abs(np.angle((after - here) * (here - before).conj()))
        self.corners = self._apart(self._turns > SHARP)

    def at(self, stations: Floats) -> Points:
        return self.ring.at(stations % self.perimeter)

    def shortest(self, steps: Floats) -> Floats:
        """Differences of stations, the shorter way round."""
        return (steps + self.perimeter / 2) % self.perimeter - self.perimeter / 2

    def bays(self, start: float, end: float, usual: float, *, can_stretch: bool) -> Bays:
        """Bays of about their usual length between two stations: equal between two corners, and shorter in a bend.

        If they cannot stretch, all but the last before each corner have just that length.
        """
        kinks = self._apart((self._turns > SHARP) | ((self._turns > KINK) & (self._longer_edges > 1.5 * usual)))
        fixed = [start, *self._between(kinks, start + SHORTEST_BAY / 2, end - SHORTEST_BAY / 2), end]
        stations = [self._divided(first, last, usual, can_stretch) for first, last in pairwise(fixed)]
        return Bays.through(self.at(np.concatenate([*stations, [end]])), end - start > self.perimeter - SLACK)

    def stations_within(self, area: shapely.Geometry) -> list[tuple[float, float]]:
        """The first and the last station of each piece of the ring that lies in an area."""
        ring = np.append(self.ring.starts, self.ring.starts[0])
        pieces = shapely.get_parts(shapely.linestrings(ring.real, ring.imag) & area)
        pieces = pieces[shapely.length(pieces) > 0]
        middles = shapely.get_coordinates(shapely.line_interpolate_point(pieces, 0.5, normalized=True)) @ [1, 1j]
        stations, halves = self.ring.stations(middles), shapely.length(pieces) / 2
        return list(zip((stations - halves).tolist(), (stations + halves).tolist(), strict=True))

    def _divided(self, first: float, last: float, usual: float, can_stretch: bool) -> Floats:
        """The stations at which the bays start."""
        bays = (last - first) / usual
        count = max(round(bays), int(np.ceil(bays / SQUEEZE))) if can_stretch else int(np.ceil(bays - 0.01))
        stations = np.linspace(first, last, max(count, 1) + 1)
        if not can_stretch:
            stations[:-1] = first + usual * np.arange(len(stations) - 1)
        vertices = self._between(self._vertices, first + SHORTEST_BAY, last - SHORTEST_BAY)
        if not len(vertices):
            return stations[:-1]
        points, bay = self.at(stations), np.searchsorted(stations, vertices) - 1
        sags = np.abs(((self.at(vertices) - points[bay]) / turns_along(np.diff(points))[bay]).imag).round(6)
        if sags.max() < BAY_SAG:
            return stations[:-1]
        worst = float(vertices[sags.argmax()])
        return np.append(
            self._divided(first, worst, usual, can_stretch), self._divided(worst, last, usual, can_stretch)
        )

    def _between(self, stations: Floats, first: float, last: float) -> Floats:
        """Those of some stations that lie between two, in order, and numbered on from the first."""
        ahead = np.sort((stations - first) % self.perimeter)
        return first + ahead[ahead < last - first]

    def _apart(self, wanted: Bools) -> Floats:
        """The stations of some vertices, less those that are close to a sharper one."""
        kept: list[float] = []
        for station in self._vertices[wanted][stable_order(-self._turns[wanted])].tolist():
            if np.abs(self.shortest(np.array(kept) - station)).min(initial=np.inf) > SHORTEST_BAY:
                kept.append(station)
        return np.sort(kept)
