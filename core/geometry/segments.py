"""Line segments in the plane: the nearest to a point, stations along them, and what they wind around."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats, Ints
from .boxes import SLACK, Boxes
from .plane import Points, are_few_pairs, as_xy

RUN_SPACING = 1.0  # between the stations of one run and the next, so that none belongs to both


def segments_of(lines: shapely.Geometry) -> Floats:
    """(n, 2, 2) segments of some line strings or rings."""
    points, owners = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return np.stack([points[:-1], points[1:]], 1)[owners[:-1] == owners[1:]]


def winding_numbers(segments: Floats, points: Floats) -> Ints:
    """How often (n, 2, 2) directed segments wind anticlockwise around each of (m, 2) points."""
    far = np.column_stack([np.full(len(points), segments[..., 0].max(initial=0)), points[:, 1]])
    rays = shapely.linestrings(np.stack([points, far], 1))
    point, segment = shapely.STRtree(shapely.linestrings(segments)).query(rays)
    (ax, ay), (bx, by) = (segments[segment] - points[point, None]).transpose(1, 2, 0)
    left = ax * by - ay * bx
    crossings = ((ay <= 0) & (by > 0) & (left > 0)) * 1.0 - ((ay > 0) & (by <= 0) & (left < 0))
    return np.bincount(point, crossings, len(points)).astype(int)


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
        if are_few_pairs(len(points), len(self)):
            squares = self._squared_distances(points)
            index = np.round(squares, 9).argmin(0)
            return np.sqrt(squares[index, np.arange(len(points))]), index
        index = self._tree.nearest(shapely.points(as_xy(points)))
        offsets = self.boxes[index].offsets(points)
        return np.hypot(np.maximum(offsets.real, 0), offsets.imag), index

    def distances(self, points: Points) -> Floats:
        """From each point to the nearest segment."""
        if are_few_pairs(len(points), len(self)):
            return np.sqrt(self._squared_distances(points).min(0))
        return self.nearest(points)[0]

    def project(self, points: Points) -> tuple[Floats, Ints, Floats]:
        """As `nearest`, and how far from that segment's start its point nearest to each lies."""
        distances, index = self.nearest(points)
        along = ((points - self.starts[index]) * self.boxes.axis[index].conj()).real
        return distances, index, np.clip(along, 0, 2 * self.boxes.half.real[index])

    def _squared_distances(self, points: Points) -> Floats:
        """(segments, points)."""
        beyond = self.boxes.offsets_of_all(points)
        np.maximum(beyond, 0, out=beyond)
        beyond *= beyond
        return beyond[0] + beyond[1]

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
        return self.boxes.axis[np.maximum(np.searchsorted(self._segment_stations, stations + SLACK) - 1, 0)]

    def stations(self, points: Points) -> Floats:
        """The station nearest to each point."""
        _, index, along = self.project(points)
        return self._segment_stations[index] + along
