"""Finds the triangle of a mesh, seen from above, at each of many points, in time linear in both."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from .indexing import expand

Weights = tuple[Floats, Floats, Floats]  # of a triangle's three corners, for each of n points

MARGIN = 1e-4  # a point this far outside a triangle, in barycentric terms, is inside it
LEAST_CELLS = 16_384  # so that a few long slivers do not all share every cell
MOST_ENTRIES = 4_000_000  # beyond this, and beyond 8 a triangle, slivers make the grid coarser
LARGE = 16  # a triangle whose box covers more cells is listed only in those that it touches
FEW = 4096
BATCH = 65_536  # points or entries at a time, which bounds the memory


class Locator:
    """A grid over (n, 2) vertices and (m, 3) triangles, each cell listing the triangles that may touch it."""

    def __init__(self, vertices: Floats, triangles: Ints) -> None:
        self._triangles = triangles
        self._x, self._y = np.ascontiguousarray(vertices.T, dtype=float)
        (left, right), (bottom, top) = (_span(axis, triangles) for axis in (self._x, self._y))
        self._low = np.array([left.min(), bottom.min()])
        extent = np.maximum([right.max(), top.max()] - self._low, np.finfo(float).eps)
        cells = max(len(triangles) / 2, LEAST_CELLS)
        self._cell = max(np.sqrt(extent.prod() / cells), extent.max() / cells)
        while True:
            self._shape = (extent / self._cell).astype(int) + 1
            column, row = self._index(left, 0), self._index(bottom, 1)
            columns, rows = self._index(right, 0) - column + 1, self._index(top, 1) - row + 1
            counts = columns.astype(np.int64) * rows
            if counts.sum() <= max(MOST_ENTRIES, 8 * len(triangles)):
                break
            self._cell *= 2
        del left, right, bottom, top
        self._list_triangles(column, row, columns, counts)

    def locate(self, points: Floats) -> tuple[Ints, Floats]:
        """The (n,) triangle under each of (n, 2) points, and the (n, 3) weights of its corners.

        A point just off the mesh gets a triangle close by, with weights that stay in it; one far off gets -1.
        """
        found, weights = np.empty(len(points), np.int32), np.empty((len(points), 3))
        for start in range(0, len(points), BATCH):
            batch = slice(start, start + BATCH)
            found[batch], _ = self._best(points[batch], _inside, enough=-MARGIN)
            raw = np.where(found[batch] >= 0, self._barycentric(found[batch], *points[batch].T), 1).clip(0)
            weights[batch] = (raw / raw.sum(0)).T
        return found, weights

    def highest(self, points: Floats, heights: Floats) -> tuple[Ints, Floats]:
        """By the vertices' `heights`, the top triangle over each of (n, 2) points and its height; else -1 and -inf."""

        def height(triangles: Ints, weights: Weights) -> Floats:
            found = (heights.take(self._triangles.take(triangles, axis=0).T) * weights).sum(0)
            return np.where(_inside(triangles, weights) >= -MARGIN, found, -np.inf)

        return self._best(points, height, enough=np.inf)

    def _best(self, points: Floats, score: Callable[[Ints, Weights], Floats], enough: float) -> tuple[Ints, Floats]:
        """The best-scoring triangle in each point's cell, and its score. The search stops at one that has `enough`."""
        x, y = np.ascontiguousarray(points.T)
        cells = self._index(x, 0) * self._shape[1] + self._index(y, 1)
        entry, end = self._starts[cells], self._starts[cells + 1]
        found, best = np.full(len(x), -1, np.int32), np.full(len(x), -np.inf)
        searching = np.flatnonzero(entry < end)
        while len(searching):
            # The last few points, in crowded cells, try many triangles at once.
            width = int(np.clip(FEW // len(searching), 1, (end[searching] - entry[searching]).max()))
            tried = self._entries[np.minimum(entry[searching, None] + np.arange(width), end[searching, None] - 1)]
            weights = self._barycentric(tried.ravel(), x[searching].repeat(width), y[searching].repeat(width))
            scores = score(tried.ravel(), weights)
            top = np.arange(0, tried.size, width) + (scores.reshape(-1, width).argmax(1) if width > 1 else 0)
            better = scores[top] > best[searching]
            found[searching[better]], best[searching[better]] = tried.take(top[better]), scores[top[better]]
            entry[searching] += width
            searching = searching[(best[searching] < enough) & (entry[searching] < end[searching])]
        return found, best

    def _index(self, coordinates: Floats, axis: int) -> Ints:
        return ((coordinates - self._low[axis]) / self._cell).clip(0, self._shape[axis] - 1).astype(np.int32)

    def _barycentric(self, triangles: Ints, x: Floats, y: Floats) -> Weights:
        """The three weights of each point in its triangle; NaN if that has no area."""
        corners = self._triangles.take(triangles, axis=0).T
        return _weights_of_origin(self._x.take(corners) - x, self._y.take(corners) - y)

    def _list_triangles(self, column: Ints, row: Ints, columns: Ints, counts: Ints) -> None:
        """Sort the triangles into the cells of their boxes, given by first column and row, width and cell count."""
        ends = np.cumsum(counts)
        cuts = np.unique([0, *np.searchsorted(ends, np.arange(BATCH, ends[-1], BATCH)), len(ends)])
        keys = []
        for first, last in pairwise(cuts):
            runs, places = expand(counts[first:last])
            owner = runs.astype(np.int64) + first
            up, along = np.divmod(places.astype(np.int64), columns[owner])
            i, j = column[owner] + along, row[owner] + up
            kept = counts[owner] <= LARGE
            kept[~kept] = self._touches(owner[~kept], i[~kept], j[~kept])
            keys.append((i * self._shape[1] + j << 32 | owner)[kept])
        ordered = np.concatenate(keys)
        del keys
        ordered.sort()
        self._entries = ordered.astype(np.int32)
        self._starts = np.searchsorted(ordered, np.arange(self._shape.prod() + 1, dtype=np.int64) << 32)

    def _touches(self, triangles: Ints, i: Ints, j: Ints) -> Ints:
        """Whether no edge of each triangle has the whole of its cell on the outer side."""
        x, y = self._low[0] + i * self._cell, self._low[1] + j * self._cell
        corners = [self._barycentric(triangles, x + dx, y + dy) for dx in (0, self._cell) for dy in (0, self._cell)]
        return (np.max(corners, axis=0) >= -MARGIN).all(0)


def barycentric(corners: Floats, points: Floats) -> Floats:
    """(n, 3) weights of (n, 2) points in (n, 3, 2 or 3) triangles, seen from above; NaN where one has no area."""
    return np.column_stack(_weights_of_origin(corners[..., 0].T - points[:, 0], corners[..., 1].T - points[:, 1]))


def _weights_of_origin(x: Floats, y: Floats) -> Weights:
    """Of the point (0, 0) in triangles whose corners have these (3, n) coordinates."""
    (ax, bx, cx), (ay, by, cy) = x, y
    a, b, c = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
    area = a + b + c
    area[area == 0] = np.nan
    return a / area, b / area, c / area


def _inside(triangles: Ints, weights: Weights) -> Floats:
    """How far inside its triangle each point is: its least weight."""
    return np.fmax(np.minimum(np.minimum(weights[0], weights[1]), weights[2]), -np.inf)


def _span(coordinates: Floats, triangles: Ints) -> tuple[Floats, Floats]:
    """The least and the greatest of one coordinate over each triangle."""
    a, b, c = (coordinates.take(corner) for corner in triangles.T)
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
