"""A piece of the plane that is moved, and perhaps bent, to another place."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Ints
from .locator import Locator
from .plane import Motions, Points, as_points, as_xy, turns_along
from .segments import Segments


@dataclass(frozen=True, eq=False)
class Warp:
    """Triangles whose nodes go to their images. What lies beside them goes as the nearest edge does."""

    nodes: Points
    images: Points
    triangles: Ints  # (m, 3)
    rim: Ints  # (k, 2) the edges that only one triangle has

    @classmethod
    def of(cls, shape: shapely.Geometry) -> "Warp":
        """One that leaves an area where it is. Its nodes are the area's corners."""
        corners = shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape)).reshape(-1, 4, 2)[:, :3]
        nodes, triangles = np.unique(as_points(corners), return_inverse=True)
        triangles = triangles.reshape(-1, 3)
        edges = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
        edges, counts = np.unique(edges, axis=0, return_counts=True)
        return cls(nodes, nodes, triangles, edges[counts == 1])

    def then(self, motion: Motions) -> "Warp":
        return replace(self, images=motion.points(self.images))

    @cached_property
    def inverse(self) -> "Warp":
        return replace(self, nodes=self.images, images=self.nodes)

    @cached_property
    def shape(self) -> shapely.Geometry:
        """What its nodes cover."""
        triangles = shapely.polygons(as_xy(self.nodes[self.triangles]))
        shape = shapely.union_all(triangles[shapely.area(triangles) > 0])
        shapely.prepare(shape)
        return shape

    def points(self, points: Points) -> Points:
        return self.follow(points)[0]

    def follow(self, points: Points) -> tuple[Points, Floats]:
        """Where points go, and how far each is from the triangles."""
        distances, edge, along = self._edges.project(points)
        axis, (first, last) = self._edges.boxes.axis[edge], self.images[self.rim[edge]].T
        feet = self._edges.starts[edge] + along * axis
        shares = along / (2 * self._edges.boxes.half.real[edge])
        places = first + shares * (last - first) + (points - feet) * turns_along(last - first) / axis
        inside = shapely.contains_xy(self.shape, points.real, points.imag)
        if inside.any():
            triangles, weights = self._locator.locate(as_xy(points[inside]))
            places[inside] = (self.images[self.triangles[triangles]] * weights).sum(1)
        return places, distances * ~inside

    @cached_property
    def _edges(self) -> Segments:
        return Segments(list(self.nodes[self.rim]))

    @cached_property
    def _locator(self) -> Locator:
        return Locator(as_xy(self.nodes), self.triangles)
