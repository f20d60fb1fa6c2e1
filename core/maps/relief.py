"""The mounds and basins of a floor as a map, and how they fade out on a flat target. World metres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..geometry.mesh import Mesh
from ..geometry.surface import LEVEL, Surface, surface_of
from ..scene.floor import Floor
from .floor_faces import FloorFaces
from .map_values import ImageSampler, MapValues
from .resolution import GRID_STEPS
from .uv_projection import in_frame, out_of_frame

CELLS = 160  # along a square floor: over twice as fine as the grid on which a target is cut
MOST_CELLS = 2048  # along a thin one
MARGIN = 4  # cells beyond the outline
BLUR = np.array([1, 4, 6, 4, 1]) / 16  # under a cell of a target's grid, on which a cliff would be a staircase
LEAST_RELIEF = 0.03  # m; less is a floor that is not quite flat
SLOPING = 0.999  # the normal of a slope rises less: 2.5 degrees
LEAST_SLOPING = 0.003  # of a floor; one that has only steps and platforms was built so, and has no relief
PLANE_POINTS = 2000
RIM_POINTS = 1000  # so the outline has a third of the say, and a hill that fills the floor rises from it
PLANE_ROUNDS = 30
STEEPEST = 2.0  # rise over run. A cliff would be jagged on a grid, and a rerun would read it as a hole in the floor
# Both are shares of the square root of a target's area.
FADE_WIDTH = 0.06
APRON = 1.5 * GRID_STEPS[0]  # round what stands on it, so that no face under that is raised


@dataclass(frozen=True, eq=False)
class ReliefMap:
    """How far a floor lies over its overall slope, in the cells of a grid in its frame."""

    floor: Floor
    cells: Floats  # (rows, columns)
    low: Floats  # (2,) the grid's corner
    extent: Floats  # (2,)

    def as_map(self, vertices: Floats, triangles: Ints) -> MapValues:
        """For paint on (n, 2) vertices and (m, 3) triangles, however coarse these are."""
        sampler = self._sampler(self._uvs(vertices).astype(np.float32)[triangles])
        return MapValues(self.cells.reshape(-1, 1), sampler, is_gradient=True)

    def _sampler(self, uvs: Floats) -> ImageSampler:
        return ImageSampler(uvs, self.cells.shape[1], self.cells.shape[0])

    def _uvs(self, points: Floats) -> Floats:
        return (in_frame(self.floor, points) - self.low) / self.extent


def relief_of(floor: Floor) -> ReliefMap | None:
    """None if the floor has neither mounds nor basins."""
    if floor.surface.is_level:
        return None
    ring = in_frame(floor, shapely.get_coordinates(floor.polygon.exterior))
    step = max(floor.polygon.area**0.5 / CELLS, np.ptp(ring, axis=0).max() / MOST_CELLS)
    low, size = ring.min(0) - MARGIN * step, np.ceil(np.ptp(ring, axis=0) / step - 0.01).astype(int) + 2 * MARGIN
    points = out_of_frame(floor, low + (np.indices(size[::-1])[::-1].reshape(2, -1).T + 0.5) * step)
    is_inside = shapely.contains_xy(floor.polygon, *points.T)
    inside = points[is_inside][:: 1 + is_inside.sum() // (4 * PLANE_POINTS)]
    if not len(inside) or (floor.surface.normals(inside)[:, 2] < SLOPING).mean() < LEAST_SLOPING:
        return None
    near = shapely.contains_xy(floor.polygon.buffer(MARGIN * step), *points.T)
    cells = np.zeros(len(points), np.float32)
    cells[near] = floor.surface.heights(points[near]) - _overall_slope(floor, inside, points[near])
    cells = cells.reshape(size[::-1])
    for axis in (0, 1):
        cells = np.apply_along_axis(np.convolve, axis, cells, BLUR, "same").astype(np.float32)
    cells[np.abs(cells) < LEVEL] = 0
    has_relief = np.abs(cells.ravel()[is_inside]).max()
    return ReliefMap(floor, cells, low, size * step) if has_relief > LEAST_RELIEF else None


def _overall_slope(floor: Floor, inside: Floats, points: Floats) -> Floats:
    """At (n, 2) `points`, the plane of least absolute deviation: a level lawn is that plane, whatever is dug in it."""
    rim = shapely.line_interpolate_point(floor.polygon.exterior, np.arange(RIM_POINTS) / RIM_POINTS, normalized=True)
    samples = np.vstack(
        [inside[np.linspace(0, len(inside) - 1, PLANE_POINTS).astype(int)], shapely.get_coordinates(rim)]
    )
    terms = np.column_stack([in_frame(floor, samples), np.ones(len(samples))])
    heights, weights = floor.surface.heights(samples), np.ones(len(samples))
    for _ in range(PLANE_ROUNDS):  # least squares, reweighted
        plane = np.linalg.lstsq(terms.T * weights @ terms, terms.T * weights @ heights, rcond=None)[0]
        weights = 1 / np.abs(heights - terms @ plane).clip(LEVEL / 10)
    return in_frame(floor, points) @ plane[:2] + plane[2]


def _lowered(heights: Floats, edges: Ints, rises: Floats) -> Floats:
    """The greatest (n,) heights, up to the given ones, that climb no (m, 2) edge by more than its rise."""
    if (np.abs(heights[edges[:, 0]] - heights[edges[:, 1]]) <= rises).all():
        return heights
    from scipy.sparse import coo_matrix, csgraph

    # They are the shortest paths from one more node, which has an edge to each vertex. No edge may weigh zero.
    count = len(heights)
    ends = np.vstack([edges, np.column_stack([np.full(count, count), np.arange(count)])])
    graph = coo_matrix((np.concatenate([rises, heights + 1]), tuple(ends.T)), (count + 1, count + 1))
    return csgraph.dijkstra(graph.tocsr(), directed=False, indices=count)[:count] - 1


@dataclass(frozen=True, eq=False)
class Fade:
    """How much relief a flat floor takes: none at its outline, nor under what stands on it."""

    polygon: shapely.Polygon
    level: float  # of the floor without any relief
    standing: Sequence[shapely.Polygon] = ()
    shown: float = 1.0  # the share that the artist has left switched on

    def weights(self, points: Floats) -> Floats:
        """(n,) from 0 to 1, at (n, 2) points."""
        width = FADE_WIDTH * self.polygon.area**0.5
        shares = shapely.contains_xy(self._free, *points.T).astype(float)
        near = np.flatnonzero(shares * ~shapely.contains_xy(self._free.buffer(-width), *points.T))
        (rows, _), gaps = self._edges.query_nearest(
            shapely.points(points[near]), width, return_distance=True, all_matches=False
        )
        shares[near[rows]] = gaps / width
        return shares**2 * (3 - 2 * shares)

    def faded(self, floor_faces: FloorFaces, relief: Floats) -> Floats:
        """What is left of the example's (n,) relief at a floor's vertices, once it is faded and has no cliffs."""
        sheet, vertices = floor_faces.sheet, floor_faces.elements("POINT")
        points, faded, uneven = sheet.points("POINT", vertices), relief.astype(float), np.flatnonzero(relief)
        faded[uneven] *= self.weights(points[uneven])
        edges = sheet.edges[floor_faces.elements("EDGE")]
        edges = np.searchsorted(vertices, edges[np.isin(edges, vertices).all(1)])
        rises = STEEPEST * np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T)
        return _lowered(faded.clip(0), edges, rises) - _lowered((-faded).clip(0), edges, rises)

    def surface(self, floor_faces: FloorFaces, relief: Floats) -> Surface:
        """The ground once its vertices have this (n,) faded relief."""
        positions = floor_faces.sheet.positions.copy()
        positions[:, 2] = self.level
        positions[floor_faces.elements("POINT"), 2] += self.shown * relief
        return surface_of(Mesh(positions, floor_faces.sheet.fans(floor_faces.faces)))

    @cached_property
    def _free(self) -> shapely.Geometry:
        apron = APRON * self.polygon.area**0.5
        return self.polygon - shapely.union_all(shapely.buffer(list(self.standing), apron, quad_segs=2))

    @cached_property
    def _edges(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.get_rings(shapely.get_parts(self._free)))
