"""A floor in coordinates of its own: centred, turned and scaled to an area of one. Lengths here are in those units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import left_of, unit
from ..mapping.corners import arc_lengths, cross, points_along, turn_between
from ..mapping.outline import Outline

MOST_RASTER_CELLS = 150_000  # in the box of a raster, however little of it the floor fills
LEAST_ROWS = 6  # across a thin floor
BOUNDARY_STEP = 0.004  # between the samples from which depths are measured
MOST_BOUNDARY_SAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Raster:
    """The centres of a grid of cells."""

    low: Floats  # (2,) the first centre
    step: Floats  # (2,)
    shape: tuple[int, int]  # by x and y

    @classmethod
    def over(cls, points: Floats, step: Floats | float, margin: int = 0) -> "Raster":
        """Cells of about `step` that fill the box of (n, 2) points, with `margin` more all round."""
        extent = np.ptp(points, axis=0)
        counts = extent / step
        counts *= min(1.0, np.sqrt(MOST_RASTER_CELLS / counts.prod()))
        counts = np.ceil(counts - 0.01).clip(LEAST_ROWS, MOST_RASTER_CELLS / LEAST_ROWS)
        columns, rows = counts.astype(int) + 2 * margin
        return cls(points.min(0) + (0.5 - margin) * extent / counts, extent / counts, (columns, rows))

    @cached_property
    def points(self) -> Floats:
        """(n, 2), in the order of a flattened array of `shape`."""
        return self.low + np.indices(self.shape).reshape(2, -1).T * self.step

    def sample(self, field: Floats, points: Floats, which: Ints | int = 0) -> tuple[Floats, Floats]:
        """The (n,) bilinear values of a field at (n, 2) points, and its (n, 2) slopes. It goes on beyond its edge.

        Of several fields in a stack, each point reads the one that `which` gives.
        SciPy's `map_coordinates` gives no slopes, and does not go on linearly.
        """
        place = (points - self.low) / self.step
        cell = place.astype(int).clip(0, np.subtract(self.shape, 2))
        (u, v), first = (place - cell).T, (which * self.shape[0] + cell[:, 0]) * self.shape[1] + cell[:, 1]
        a, b, c, d = (field.take(first + offset) for offset in (0, self.shape[1], 1, self.shape[1] + 1))
        twist = a - b - c + d
        by_x = b - a + twist * v
        return a + by_x * u + (c - a) * v, np.column_stack([by_x, c - a + twist * u]) / self.step


@dataclass(frozen=True)
class Corner:
    point: Floats  # (2,)
    heading: float  # of the edge that leaves it, which has the floor on its left
    turn: float  # positive where the floor is convex
    reach: float  # the length of the shorter of its edges


class Chart:
    """An outline seen in a frame: a (2, 2) matrix whose columns are the chart's axes in the world."""

    def __init__(self, outline: Outline, frame: Floats) -> None:
        self.outline, self.frame = outline, frame
        self.scale = float(np.sqrt(outline.polygon.area))
        self._order = 1 if np.linalg.det(frame) > 0 else -1
        self.rings = [self.from_world(ring)[:: self._order] for ring in outline.rings]
        self.polygon = shapely.Polygon(self.rings[0], self.rings[1:])
        shapely.prepare(self.polygon)

    def from_world(self, points: Floats) -> Floats:
        return (points - self.outline.centroid) @ (self.frame / self.scale)

    def to_world(self, points: Floats) -> Floats:
        return points @ (self.frame.T * self.scale) + self.outline.centroid

    def contains(self, points: Floats) -> Bools:
        return shapely.contains_xy(self.polygon, points[:, 0], points[:, 1])

    def spread(self, count: int, stretch: Floats | float = 1.0, holes: bool = True) -> Floats:
        """About `count` (n, 2) points on a grid over the floor, even once it is scaled by `stretch`.

        Whatever the shape, they are from a quarter to twice as many: a floor that the grid misses gets its outline.
        """
        polygon = self.polygon if holes else self.filled
        grid = Raster.over(self.rings[0], np.sqrt(polygon.area / count) / np.asarray(stretch)).points
        points = grid[shapely.contains_xy(polygon, grid[:, 0], grid[:, 1])]
        if len(points) > 2 * count:
            return points[np.linspace(0, len(points) - 1, count).astype(int)]
        return points if len(points) > count / 4 else evenly_along(self.rings[0], count)

    @cached_property
    def spread_by_axis(self) -> Floats:
        """The (2,) standard deviations of x and y over the area within the outer ring."""
        a, b = self.rings[0][:-1], self.rings[0][1:]
        areas = cross(a, b)
        return np.sqrt(areas @ (a * a + a * b + b * b) / (6 * areas.sum()))

    @cached_property
    def corners(self) -> list[Corner]:
        """Those of the outer ring, anticlockwise."""
        edges = [self.from_world(edge)[:: self._order] for edge in self.outline.ring_edges[0]][:: self._order]
        corners = []
        for before, after in zip(edges[-1:] + edges[:-1], edges, strict=True):
            arriving, leaving = before[-1] - before[-2], after[1] - after[0]
            reach = min(arc_lengths(before)[-1], arc_lengths(after)[-1])
            heading = np.arctan2(leaving[1], leaving[0])
            corners.append(Corner(after[0], heading, float(turn_between(arriving, leaving)), reach))
        return corners

    def depths(self, points: Floats, holes: bool = True) -> tuple[Floats, Floats]:
        """How far (n, 2) points lie inside the boundary, negative outside, and the (n, 2) directions further in.

        It measures to samples of the rings; the exact `Segments.project` would give other directions round a corner.
        """
        tree, inward = self._all_samples if holes else self._outer_samples
        distances, nearest = tree.query(points)
        offsets, inward = points - tree.data[nearest], inward[nearest]
        across = (offsets * inward).sum(1)
        inside = shapely.contains_xy(self.polygon if holes else self.filled, points[:, 0], points[:, 1])
        # Beside a wall its normal is exact; beyond its end, the way from the nearest sample is.
        beside = distances**2 - across**2 <= (0.51 * self._sample_step) ** 2
        depths = np.where(beside, np.abs(across), distances) * np.where(inside, 1, -1)
        inward[~beside] = offsets[~beside] / depths[~beside, None]
        return depths, inward

    def within(self, points: Floats, depth: float) -> Ints:
        """Which of (n, 2) points are outside or less than about `depth` inside; far quicker than `depths`."""
        core = self.polygon.buffer(-1.02 * depth, quad_segs=4)
        shapely.prepare(core)
        return np.flatnonzero(~shapely.contains_xy(core, points[:, 0], points[:, 1]))

    @cached_property
    def filled(self) -> shapely.Polygon:
        """The polygon without its holes."""
        filled = shapely.Polygon(self.rings[0])
        shapely.prepare(filled)
        return filled

    @cached_property
    def _sample_step(self) -> float:
        return max(BOUNDARY_STEP, self.polygon.length / MOST_BOUNDARY_SAMPLES)

    @cached_property
    def _all_samples(self) -> tuple[cKDTree, Floats]:
        return self._sampled(self.rings) if len(self.rings) > 1 else self._outer_samples

    @cached_property
    def _outer_samples(self) -> tuple[cKDTree, Floats]:
        return self._sampled(self.rings[:1])

    def _sampled(self, rings: list[Floats]) -> tuple[cKDTree, Floats]:
        """The middles of short stretches of the rings, and their inward normals."""
        lines = [shapely.get_coordinates(shapely.LineString(ring).segmentize(self._sample_step)) for ring in rings]
        middles = np.vstack([(line[1:] + line[:-1]) / 2 for line in lines])
        return cKDTree(middles), unit(left_of(np.vstack([np.diff(line, axis=0) for line in lines])))


def evenly_along(ring: Floats, count: int) -> Floats:
    """(count, 2) points at equal distances round a closed ring, from its start."""
    return points_along(ring, np.arange(count) * arc_lengths(ring)[-1] / count)


def inward_along(samples: Floats) -> Floats:
    """The (n, 2) unit normals into the floor at (n, 2) samples round a ring."""
    return unit(left_of(np.roll(samples, -1, axis=0) - np.roll(samples, 1, axis=0)))
