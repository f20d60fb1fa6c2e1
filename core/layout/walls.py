"""A floor's outline as things meet it: how far away it is, and how a straight back rests against it."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints
from ..floors.floor import Floor
from .boxes import TOUCH, Boxes
from .plane import FEW_PAIRS, Points, as_points, as_xy, least_twist, unit

SHARP = np.radians(25)  # a smaller bend is part of a curved wall, as in a circle of 16 sides
FACET = 0.003  # metres of play for a back on a curve that is made of flat faces
OPEN_REACH = 0.02  # how closely the open sides follow the outline
MOST_CELLS = 400_000  # in the bounding box of a lattice, which a thin winding floor hardly fills
RUN_SPACING = 1.0  # between the stations of one run and the next, so that none belongs to both


class Segments:
    """Line segments, for finding the nearest."""

    def __init__(self, lines: list[Points]) -> None:
        lines = lines or [np.empty(0, dtype=complex)]
        self.starts = np.concatenate([line[:-1] for line in lines])
        self.ends = np.concatenate([line[1:] for line in lines])
        self.boxes = Boxes.along(self.starts, self.ends)

    def __len__(self) -> int:
        return len(self.starts)

    def nearest(self, points: Points) -> tuple[Floats, Ints]:
        """The distance from each point to the nearest segment, and its index."""
        if len(points) * len(self) <= FEW_PAIRS or len(self) < 32:
            squares = self._squared_distances(points[:, None], self.boxes)
            index = np.round(squares, 9).argmin(1)
            return np.sqrt(squares[np.arange(len(points)), index]), index
        index = self._tree.nearest(shapely.points(as_xy(points)))
        return np.sqrt(self._squared_distances(points, self.boxes[index])), index

    @staticmethod
    def _squared_distances(points: Points, segments: Boxes) -> Floats:
        local = (points - segments.centre) * segments.axis.conj()
        return np.maximum(np.abs(local.real) - segments.half.real, 0) ** 2 + local.imag**2

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.linestrings(as_xy(np.column_stack([self.starts, self.ends]))))


class Track(Segments):
    """Polylines laid end to end. A station is a distance along them, and each polyline is a run."""

    def __init__(self, runs: list[Points]) -> None:
        super().__init__(runs)
        stations, end = [], 0.0
        for run in runs:
            stations.append(end + np.concatenate([[0], np.cumsum(np.abs(np.diff(run)))]))
            end = stations[-1][-1] + RUN_SPACING
        self.first, self.last = np.array([(run[0], run[-1]) for run in stations]).T
        self._vertices, self._stations = np.concatenate(runs), np.concatenate(stations)
        self._segment_stations = np.concatenate([run[:-1] for run in stations])

    def at(self, stations: Any) -> Points:
        return np.interp(stations, self._stations, self._vertices)

    def run_of(self, stations: Floats) -> Ints:
        return np.maximum(np.searchsorted(self.first - RUN_SPACING / 2, stations) - 1, 0)

    def tangents(self, stations: Floats) -> Points:
        return self.boxes.axis[np.maximum(np.searchsorted(self._segment_stations, stations + TOUCH) - 1, 0)]

    def stations(self, points: Points) -> Floats:
        """The station nearest to each point."""
        index = self.nearest(points)[1]
        along = ((points - self.starts[index]) * self.boxes.axis[index].conj()).real
        return self._segment_stations[index] + np.clip(along, 0, 2 * self.boxes.half.real[index])


class Walls:
    """The true outline, cut at its sharp corners into straight or curved runs that have the floor on their left."""

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        shapely.prepare(floor.polygon)
        rings = shapely.get_rings(shapely.orient_polygons(floor.polygon))
        self.rings = [self.from_landmark(ring) for ring in rings]
        self.edges = Track([run for ring in self.rings for run in _runs(ring)])
        self.closed: Segments = self.edges  # the edges that are not open sides
        if floor.open_sides is not None and not floor.open_sides.is_empty:
            rest = shapely.get_parts(floor.polygon.boundary.difference(floor.open_sides.buffer(OPEN_REACH)))
            self.closed = Segments([as_points(line.coords) for line in rest if line.length > 4 * OPEN_REACH])

    def contains(self, points: Points) -> Bools:
        return shapely.contains_xy(self.floor.polygon, points.real, points.imag)

    def clamp(self, points: Points) -> Points:
        return as_points(self.floor.outline.clamp(as_xy(points)))

    def twists(self, boxes: Boxes) -> Points:
        """The least turn that would make each box square to the nearest edge."""
        return least_twist(self.edges.boxes.axis[self.edges.nearest(boxes.centre)[1]] * boxes.axis.conj())

    def inset(self, points: Points, margins: Floats) -> Points:
        """The points, with those that are off the floor or too near its edge moved in."""
        distances, index = self.edges.nearest(points)
        inside = self.contains(points)
        rows = np.flatnonzero(~inside | (distances < margins))
        feet = self.edges.at(self.edges.stations(points[rows]))
        inward = np.where(distances[rows] > TOUCH, unit(points[rows] - feet) * np.where(inside[rows], 1, -1), 0)
        moved = points.copy()
        moved[rows] = feet + margins[rows] * np.where(inward, inward, 1j * self.edges.boxes.axis[index[rows]])
        return moved

    def lattice(self, step: float, reach: float = 0.0) -> Points:
        """The points of a square grid on the floor or within reach of it. The grid turns and moves with the floor."""
        heading = np.exp(1j * self.floor.outline.heading)
        ring = as_xy(self.rings[0] / heading)
        step = max(step, float(np.sqrt(np.ptp(ring, axis=0).prod() / MOST_CELLS)))
        counts = np.ceil(np.round(np.ptp(ring, axis=0) / step, 6))
        x, y = (step * (np.arange(count) - (count - 1) / 2) for count in counts)
        points = (complex(*(ring.min(0) + ring.max(0)) / 2) + (x[:, None] + 1j * y).ravel()) * heading
        inside = self.contains(points)
        if reach:
            inside |= self.edges.nearest(points)[0] < reach
        return points[inside] if inside.any() else self.clamp(points[:1])

    def seat(self, stations: Floats, widths: Any) -> tuple[Points, Points, Floats]:
        """Where the middle of a straight back of some width rests, its outward normal, and its gap to a hollow wall."""
        edges, run = self.edges, self.edges.run_of(stations)
        first, last = edges.first[run], edges.last[run]
        stations = np.clip(stations, first, last)
        arcs = widths = np.maximum(widths, TOUCH)
        for _ in range(2):  # a curved wall is longer than the back that spans it, by about 3 (sag / width)**2
            behind = edges.at(np.clip(stations + np.linspace(-0.5, 0.5, 7)[:, None] * arcs, first, last))
            outward, middle = -1j * unit(behind[-1] - behind[0]), behind[len(behind) // 2]
            sags = ((middle - behind) * outward.conj()).real.max(0)
            arcs = widths * (1 + 4 * (sags / widths) ** 2)
        sags = sags + np.minimum(sags, FACET)
        return middle - outward * sags, outward, sags

    def from_landmark(self, ring: shapely.LinearRing) -> Points:
        """A closed ring without needless vertices, from a start that does not depend on how it was modelled."""
        points = as_points(ring.coords)[:-1]
        outline = self.floor.outline
        ahead = ((points - complex(*outline.centroid)) * np.exp(-1j * (outline.heading + 1))).real
        start = ahead.argmax()
        line = shapely.linestrings(as_xy(np.concatenate([points[start:], points[: start + 1]])))
        return as_points(line.simplify(TOUCH / 2).coords)


def _runs(ring: Points) -> list[Points]:
    steps = np.diff(ring)
    corners = np.flatnonzero(np.abs(np.angle(steps * np.roll(steps, 1).conj())) > SHARP)
    twice = np.concatenate([ring[:-1], ring])
    if not len(corners):  # go round a little further, so that a back can rest across the seam
        return [twice[: len(ring) + len(ring) // 4]]
    return [twice[a : b + 1] for a, b in zip(corners, [*corners[1:], corners[0] + len(steps)], strict=True)]
