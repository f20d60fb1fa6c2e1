"""An outline seen in one frame and scaled into the unit square, with what a mapping needs of it worked out once."""

from functools import cached_property, lru_cache

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.plane import as_points
from ..geometry.segments import Segments
from ..geometry.vectors import left_of, unit
from .corners import arc_lengths, points_along, simplified, turn_between
from .outline import Outline

CELLS = 32  # of the grid that holds the area, along each side
TICKS = (np.arange(CELLS) + 0.5) / CELLS
LONGEST_ASPECT = 2.0  # the model has seen no longer shapes, so longer ones are seen squeezed to this
LEAST_HOLE = 0.015  # a hole with a smaller share of the area is a column: it is avoided, and otherwise ignored
MOST_SEGMENTS = 64
FINEST = 1e-3  # the walls follow the outline no closer than this
HUB_BLUR = 0.15  # the hub is where the floor, blurred by this much, is densest
HUB_SOFTNESS = 0.03  # or nearly as dense: so a long plateau has its hub in the middle
CANDIDATES = 700  # about this many places are tried inside, and a row along the walls
MOST_CANDIDATE_CELLS = 96
WALL_ROW = 0.004  # how far that row stands from the walls
MOST_IN_WALL_ROW = 200


def bell(positions: Floats, sigma: float) -> Floats:
    """The (n, CELLS) Gaussian weights of the grid's rows or columns about (n,) positions."""
    return np.exp(-0.5 * ((positions[:, None] - TICKS) / sigma) ** 2)


def square_grid(cells: int) -> Floats:
    """The (cells², 2) centres of a grid on the unit square, by x and then y."""
    return (np.indices((cells, cells)).reshape(2, -1).T + 0.5) / cells


def row_along(rings: list[Floats], spacing: float) -> tuple[Floats, Floats]:
    """Evenly spaced (n, 2) points on closed rings, and the unit normals there that point into the floor."""
    points, normals = [], []
    for ring in rings:
        along = arc_lengths(ring)
        count = max(round(along[-1] / spacing), 4)
        at = (np.arange(count) + 0.5) * along[-1] / count
        points.append(points_along(ring, at))
        normals.append(left_of(unit(np.diff(ring, axis=0)))[np.searchsorted(along, at) - 1])
    return np.vstack(points), np.vstack(normals)


class View:
    """All positions are in the unit square, which is the bounding box along the frame's axes."""

    def __init__(self, outline: Outline, frame: Floats) -> None:
        """`frame` is (2, 2), its columns the view's axes in the world; it may mirror."""
        self.outline, self._frame = outline, frame
        self._order = slice(None, None, 1 if np.linalg.det(frame) > 0 else -1)  # keeps the floor on the left
        outer = (outline.seen_rings[0] - outline.centroid) @ frame
        self._low, self.extent = outer.min(0), np.ptp(outer, axis=0)
        sides = np.maximum(self.extent, self.extent.max() / LONGEST_ASPECT)
        self.sides: Floats = sides / np.hypot(*sides)  # (2,): turns unit offsets into shares of the diagonal
        areas = [shapely.Polygon(ring).area for ring in outline.seen_rings]
        self._kept_rings = [0] + [i for i, area in enumerate(areas) if i and area > LEAST_HOLE * areas[0]]

    def to_unit(self, points: Floats) -> Floats:
        """(n, 2) world points in the unit square."""
        return ((points - self.outline.centroid) @ self._frame - self._low) / self.extent

    def to_world(self, points: Floats) -> Floats:
        """The inverse of `to_unit`."""
        return (points * self.extent + self._low) @ self._frame.T + self.outline.centroid

    @cached_property
    def rings(self) -> list[Floats]:
        """Closed rings of few vertices, the outer one first, which start at the same place however the mesh does."""
        rings = []
        for index in self._kept_rings:
            ring = self.to_unit(self.outline.seen_rings[index])[self._order]
            start = (ring[:-1] @ [np.cos(1), np.sin(1)]).argmax()
            rings.append(np.vstack([ring[start:-1], ring[: start + 1]]))
        tolerance = FINEST
        while sum(map(len, rings)) > MOST_SEGMENTS and tolerance < 1 / CELLS:
            thinned = [ring[simplified(ring, tolerance)] for ring in rings]
            rings = [new if len(new) > 3 else old for new, old in zip(thinned, rings, strict=True)]
            tolerance *= 1.5
        return rings

    @cached_property
    def polygon(self) -> shapely.Polygon:
        polygon = shapely.Polygon(self.rings[0], self.rings[1:])
        shapely.prepare(polygon)
        return polygon

    @cached_property
    def walls(self) -> tuple[Floats, Floats]:
        """The (s, 2) starts of the rings' segments, and the (s, 2) steps to their ends."""
        return np.vstack([ring[:-1] for ring in self.rings]), np.vstack([np.diff(ring, axis=0) for ring in self.rings])

    @cached_property
    def segments(self) -> Segments:
        """The rings' segments, scaled by `sides` so that distances to them are shares of the diagonal."""
        return Segments([as_points(ring * self.sides) for ring in self.rings])

    @cached_property
    def corners(self) -> tuple[Floats, Floats, Floats]:
        """The (c, 2) corners, the (c, 2) change of the wall's direction at each, and (c,) 1 where it juts inward."""
        rings = [self.outline.ring_edges[index] for index in self._kept_rings]
        around = [[edges[i - 1][-2], *edge[:2]] for edges in rings for i, edge in enumerate(edges)]
        before, corners, after = self.to_unit(np.reshape(around, (-1, 3, 2))).transpose(1, 0, 2)[self._order]
        incoming, outgoing = unit(corners - before), unit(after - corners)
        return corners, outgoing - incoming, (turn_between(incoming, outgoing) < 0).astype(float)

    @cached_property
    def mass(self) -> Floats:
        """The (CELLS, CELLS) share of the area in each cell, by x and y."""
        grid = square_grid(2 * CELLS) + np.array([1e-6, 2e-6])  # off the diagonals, on which walls often lie
        cover = shapely.contains_xy(self.polygon, *grid.T).reshape(CELLS, 2, CELLS, 2).mean((1, 3))
        # A trace of mass along the walls keeps a sliver from falling between the grid's points.
        x, y = row_along(self.rings[:1], 1 / CELLS)[0].T
        cover += 1e-3 * bell(x, 1 / CELLS).T @ bell(y, 1 / CELLS)
        return cover / cover.sum()

    @cached_property
    def centroid(self) -> Floats:
        return _mean_place(self.mass)

    @cached_property
    def hub(self) -> Floats:
        """The (2,) place that a person would call the middle: an L's elbow, not its centroid."""
        blur = bell(TICKS, HUB_BLUR)
        density = blur @ self.mass @ blur
        return _mean_place(self.mass * np.exp((density / density.max() - 1) / HUB_SOFTNESS))

    @cached_property
    def symmetry(self) -> Floats:
        """The (2,) share of the area that mirroring x, or y, leaves in place."""
        return np.array([np.minimum(self.mass, np.flip(self.mass, axis)).sum() for axis in (0, 1)])

    @cached_property
    def candidate_cells(self) -> int:
        return min(round(np.sqrt(CANDIDATES / max(self.polygon.area, 1e-9))), MOST_CANDIDATE_CELLS)

    @cached_property
    def candidates(self) -> Floats:
        """The (m, 2) places that a mapping chooses among."""
        cells = self.candidate_cells
        grid = square_grid(cells) + np.array([1e-6, 2e-6])
        row, normals = row_along(self.rings, max(1.5 / cells, self.polygon.length / MOST_IN_WALL_ROW))
        return np.vstack([grid[shapely.contains_xy(self.polygon, *grid.T)], row + WALL_ROW * normals])


def _mean_place(weights: Floats) -> Floats:
    return np.array([weights.sum(1) @ TICKS, weights.sum(0) @ TICKS]) / weights.sum()


def view_of(outline: Outline, frame: Floats) -> View:
    """The view, shared with recent mappers: one example serves many targets."""
    return _recent_view(outline, tuple(frame.round(14).flat))


@lru_cache(maxsize=24)
def _recent_view(outline: Outline, frame: tuple[float, ...]) -> View:
    return View(outline, np.reshape(frame, (2, 2)))
