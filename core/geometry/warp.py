"""A piece of the plane that is moved, and perhaps bent, to another place."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Ints
from .boxes import SLACK
from .locator import barycentric
from .plane import Motions, Points, as_points, as_xy, turns_along
from .segments import Segments
from .vectors import TINY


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
        shape = shapely.union_all(self._tree.geometries)
        shapely.prepare(shape)
        return shape

    @property
    def folded_share(self) -> float:
        """Of its area, which is turned over."""
        before, after = _areas(self.nodes[self.triangles]), _areas(self.images[self.triangles])
        return float(np.abs(before)[before * after <= 0].sum() / np.abs(before).sum())

    def points(self, points: Points) -> Points:
        return self.follow(points)[0]

    def follow(self, points: Points) -> tuple[Points, Floats]:
        """Where points go, and how far each is from the triangles."""
        distances, edge, along = self._edges.project(points)
        axis, (first, last) = self._edges.boxes.axis[edge], self.images[self.rim[edge]].T
        feet = self._edges.starts[edge] + along * axis
        shares = along / np.maximum(2 * self._edges.boxes.half.real[edge], TINY)
        places = first + shares * (last - first) + (points - feet) * turns_along(last - first) / axis
        inside = np.flatnonzero(shapely.contains_xy(self.shape, points.real, points.imag))
        rows, triangles = self._tree.query_nearest(shapely.points(as_xy(points[inside])), all_matches=False)
        corners = self._solid[triangles]
        weights = barycentric(as_xy(self.nodes[corners]), as_xy(points[inside[rows]]))
        places[inside[rows]], distances[inside] = (self.images[corners] * weights).sum(1), 0
        return places, distances

    @cached_property
    def _edges(self) -> Segments:
        return Segments(list(self.nodes[self.rim]))

    @cached_property
    def _solid(self) -> Ints:
        """The triangles that have an area."""
        return self.triangles[np.abs(_areas(self.nodes[self.triangles])) > SLACK**2]

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.polygons(as_xy(self.nodes[self._solid])))


def _areas(corners: Points) -> Floats:
    """Of (m, 3) triangles; negative for those that run clockwise."""
    return ((corners[:, 1] - corners[:, 0]).conj() * (corners[:, 2] - corners[:, 0])).imag / 2
