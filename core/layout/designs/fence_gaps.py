"""Where a fence is open on a target: its gateways, the stretches that it leaves out, and what is in its way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.boxes import Boxes, collides
from ...geometry.plane import as_points, as_xy
from ...scene.dimensions import HEADROOM
from ...scene.items.fence import Fence, Gateway, Unfenced
from ...scene.items.fence_parts import LOWEST_TOP, boundary_of
from ...scene.items.fenced_boundary import WIDEST_GATEWAY
from ..outline.clearances import door_clearances
from ..target.space import TargetSpace
from .fence_line import SHORTEST_BAY, FenceLine

# From (n, 2) points of the example's boundary to where they belong on the target's, or near it.
BoundaryMap = Callable[[Floats], Floats]

SAMPLES = 16  # round the example, whose places tell whether the target is a mirror image
TO_CORNER = 0.08  # of the perimeter; a fence that ended at a corner goes this far to do so again
WAY_IN = 4.0  # m; a stretch with no fence shrinks no further, since it may be the only way in
SLIDES = 0.05 * np.arange(200)[:, None] * [1, -1]  # m by which a gateway may give way, nearest first


class PlacedGateway(NamedTuple):
    gateway: Gateway
    start: complex  # on the target's line, anticlockwise
    end: complex


class FenceGaps:
    """Of one fence on one target. A pair of stations is the first and the last of a piece of its line."""

    def __init__(self, fence: Fence, line: FenceLine, space: TargetSpace, boundary_map: BoundaryMap) -> None:
        self._fence, self._line, self._space = fence, line, space
        boundary = boundary_of(space.example.floor)
        samples = boundary.at(np.arange(SAMPLES) / SAMPLES * boundary.last[0])
        points = [samples, np.array([each.middle for each in fence.gateways]), *(e.points for e in fence.unfenced)]
        places = as_points(boundary_map(as_xy(np.concatenate(points))))
        around = places[:SAMPLES] - places[0]
        self.is_mirrored = bool((around[:-1].conj() * around[1:]).imag.sum() < 0)
        _, middles, *unfenced = np.split(line.ring.stations(places), np.cumsum([len(each) for each in points])[:-1])

        self._open = [self._unfenced(*each) for each in zip(fence.unfenced, unfenced, strict=True)]
        self.gateways: list[PlacedGateway] = []
        self._gaps: list[tuple[float, float]] = []
        # The drive keeps its place, and a gate gives way.
        wanted = zip(fence.gateways, middles.tolist(), strict=True)
        for gateway, station in sorted(wanted, key=lambda pair: (len(pair[0].parts) > 0, -round(pair[0].width, 3))):
            self._place(gateway, station)
        self._open += [*self._gaps, *self._at_doors(), *self._blocked()]

    def fenced(self) -> list[tuple[float, float]]:
        """The pieces of the line that are left to be fenced."""
        line, spans = self._line, [(first, last) for first, last in self._open if last > first]
        if not spans:
            start = float(line.corners[0]) if len(line.corners) else 0.0
            return [(start, start + line.perimeter)]
        starts = np.array([first for first, _ in spans]) % line.perimeter
        ends = (starts + np.ptp(spans, axis=1))[np.argsort(starts)]
        starts = np.sort(starts)
        reached = np.maximum(np.maximum.accumulate(ends), ends.max() - line.perimeter)
        pieces = zip(reached.tolist(), [*starts[1:].tolist(), starts[0] + line.perimeter], strict=True)
        return [(first, last) for first, last in pieces if last - first > SHORTEST_BAY * 0.99]

    def _unfenced(self, unfenced: Unfenced, stations: Floats) -> tuple[float, float]:
        line = self._line
        ends = stations[0] + np.array([0, line.shortest(np.diff(stations)).sum()])
        for end in np.flatnonzero(unfenced.at_corners):
            steps = line.shortest(line.corners - ends[end])
            if np.abs(steps).min(initial=np.inf) < TO_CORNER * line.perimeter:
                ends[end] += steps[np.abs(steps).round(6).argmin()]
        first, last = ends[::-1] if self.is_mirrored else ends
        least = min(np.abs(np.diff(unfenced.points)).sum(), WAY_IN)
        widening = max(least - (last - first), 0) / 2
        return float(first - widening), float(last + widening)

    def _place(self, gateway: Gateway, wanted: float) -> None:
        """At the nearest station where it is clear of the other gateways and, if it has a gate, of the corners."""
        line, half, stations = self._line, gateway.width / 2, wanted + SLIDES.ravel()
        is_free = np.full(len(stations), gateway.width < line.perimeter / 3)
        for first, last in self._gaps:
            is_free &= np.abs(line.shortest(stations - (first + last) / 2)) >= half + (last - first) / 2 + SHORTEST_BAY
        if len(gateway.parts):
            is_straight = (np.abs(line.shortest(stations[:, None] - line.corners)) >= half).all(1)
            is_free &= is_straight | (not (is_free & is_straight).any())
        for station in stations[is_free][:1].tolist():
            self._gaps.append((station - half, station + half))
            self.gateways.append(PlacedGateway(gateway, *line.at(np.array(self._gaps[-1]))))

    def _at_doors(self) -> list[tuple[float, float]]:
        """The target's own gates stay open, unless the fence closes the example's or has a gateway there already."""
        line, space, leading = self._line, self._space, self._fence.tiers[0].parts.boxes
        own = door_clearances(space.example.floor, abs(self._fence.offset) + SHORTEST_BAY)
        inwards = 1j * own.axis * own.half.imag
        if collides(Boxes.along(own.centre - inwards, own.centre + inwards), leading).any():
            return []
        found = []
        for door in (door for door in space.floor.doors if door.width < WIDEST_GATEWAY):
            station = float(line.ring.stations(as_points(door.ends.mean(0)))[0])
            is_served = any(abs(line.shortest(np.array(station - sum(gap) / 2))) < door.width / 2 for gap in self._gaps)
            found += [] if is_served else [(station - door.width / 2, station + door.width / 2)]
        return found

    def _blocked(self) -> list[tuple[float, float]]:
        """Where a house, or a neighbour's fence, stands on the line."""
        obstacles = self._space.obstacles
        obstacles = obstacles[(obstacles.high > LOWEST_TOP) & (obstacles.low < HEADROOM)]
        if not len(obstacles):
            return []
        margin = self._fence.thickness / 2 * (1 + 1j)
        widened = Boxes(obstacles.centre, obstacles.axis, obstacles.half + margin, obstacles.low, obstacles.high)
        return self._line.stations_within(shapely.union_all(widened.polygons()))
