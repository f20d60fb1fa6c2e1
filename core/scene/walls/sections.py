"""Cuts through the upright faces of a mesh, as an architect's plan does. Heights are above the floor."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.mesh import Mesh, MeshInstance, plan_areas
from ...geometry.segments import winding_numbers
from ...geometry.transforms import transformed
from ..items.index import SceneIndex
from ..objects import SceneObject

# The heights of the cuts are odd, so that no face lies in one.
LOW = 0.213  # over skirting boards and thresholds, under window sills
MIDDLE = 1.213  # through most windows
UPPER = 1.763  # through high windows, still under the head of a door
HIGH = 2.353  # through lintels, under beams and cornices
STEEPEST_WALL = 0.3  # a face whose normal rises more than this is a roof, a floor or a soffit
SKIN = 0.01  # m added to each side of a face, which closes hairline gaps and gives a sheet a body
WELD = 1e-4  # m
STRAIGHT = 0.002  # m; a line that strays less is one segment


class Faces:
    """The upright triangles of some meshes."""

    def __init__(self, corners: Floats) -> None:
        self.corners = corners  # (n, 3, 3)
        self.low = np.minimum(np.minimum(corners[:, 0], corners[:, 1]), corners[:, 2])
        self.high = np.maximum(np.maximum(corners[:, 0], corners[:, 1]), corners[:, 2])
        self._sections: dict[float, Section] = {}

    @classmethod
    def of(cls, meshes: Iterable[MeshInstance], level: float) -> "Faces":
        corners = [np.empty((0, 3, 3))]
        for mesh, matrix in meshes:
            vertices = transformed(matrix, mesh.vertices) - [0, 0, level]
            triangles = mesh.triangles if np.linalg.det(matrix[:3, :3]) > 0 else mesh.triangles[:, ::-1]
            corners.append(vertices[triangles[plan_areas(Mesh(vertices, triangles))[1] < STEEPEST_WALL]])
        return cls(corners[1] if len(corners) == 2 else np.concatenate(corners))

    @classmethod
    def joined(cls, several: list["Faces"]) -> "Faces":
        return several[0] if len(several) == 1 else cls(np.concatenate([faces.corners for faces in several]))

    @cached_property
    def top(self) -> float:
        return float(self.high[:, 2].max(initial=0))

    def section(self, height: float) -> "Section":
        if height not in self._sections:
            crossing = (self.low[:, 2] <= height) & (self.high[:, 2] > height)
            self._sections[height] = Section(_cut(self.corners[crossing], 2, height)[..., :2])
        return self._sections[height]

    def profiles(self, points: Floats, ways: Floats, depth: float) -> list[Floats]:
        """Upright cuts from (n, 2) points along unit ways: for each, (m, 3) rows of distance, bottom and top."""
        if not len(points):
            return []
        near = np.arange(len(self.corners))
        for axis in (0, 1):
            stops = np.sort(points[:, axis])
            before = np.searchsorted(stops, self.low[near, axis] - depth)
            near = near[before < np.searchsorted(stops, self.high[near, axis] + depth)]
        (x0, y0), (x1, y1) = self.low[near, :2].T - depth, self.high[near, :2].T + depth
        profiles = []
        for (x, y), (dx, dy) in zip(points, ways, strict=True):
            corners = self.corners[near[(x0 < x) & (x < x1) & (y0 < y) & (y < y1)]] - [x, y, 0]
            cuts = _cut(corners @ np.array([[-dy, dx, 0], [dx, dy, 0], [0, 0, 1]]), 0, WELD)
            rows = np.column_stack([cuts[..., 1].mean(1), cuts[..., 2].min(1), cuts[..., 2].max(1)])
            profiles.append(rows[np.abs(rows[:, 0]) < depth])
        return profiles


def faces_of(obj: SceneObject, level: float, index: SceneIndex) -> Faces:
    """An object's upright faces, over a floor at some level."""
    return index.once(_own_faces, obj, level)


def _own_faces(obj: SceneObject, level: float) -> Faces:
    return Faces.of(obj.meshes, level)


def is_cut(obj: SceneObject, level: float) -> bool:
    """Whether a plan of a floor at some level shows an object."""
    return bool(obj.high[2] > level + LOW and obj.low[2] < level + HIGH and obj.meshes)


class Section:
    """One level cut."""

    def __init__(self, segments: Floats) -> None:
        segments = np.round(segments / WELD) * WELD
        self.segments = segments[(segments[:, 0] != segments[:, 1]).any(1)]  # (n, 2, 2), solid on their left

    @cached_property
    def lines(self) -> shapely.Geometry:
        """The segments joined end to end, however finely the faces were divided."""
        if not len(self.segments):
            return shapely.MultiLineString()
        joined = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(self.segments)))
        return shapely.simplify(joined, STRAIGHT, preserve_topology=False)

    @cached_property
    def is_closed(self) -> bool:
        """Whether it is all loops, as a cut through objects with thickness is."""
        starts, ends = np.sort(self.segments[..., 0] + 1j * self.segments[..., 1], axis=0).T
        return bool((starts == ends).all())

    @cached_property
    def area(self) -> float:
        """Of the material, if the section is closed."""
        (ax, ay), (bx, by) = (self.segments - self.segments[:1, :1]).transpose(1, 2, 0)
        return float(abs((ax * by - ay * bx).sum()) / 2)

    def encloses(self, point: shapely.Point) -> bool:
        """Whether a point lies in the material of closed walls, by their winding number."""
        return bool(winding_numbers(self.segments, shapely.get_coordinates(point))[0])


def _cut(corners: Floats, axis: int, at: float) -> Floats:
    """(m, 2, 3) segments in which a plane across one axis meets (n, 3, 3) triangles."""
    beyond = corners[..., axis] > at
    following = np.roll(beyond, -1, 1)
    ends = []
    for crossing, is_falling in ((beyond & ~following, True), (~beyond & following, False)):
        triangle, corner = np.nonzero(crossing)
        a, b = corners[triangle, corner], corners[triangle, (corner + 1) % 3]
        if is_falling:  # so that both triangles at an edge compute the very same point
            a, b = b, a
        ends.append(a + (b - a) * ((at - a[:, axis]) / (b[:, axis] - a[:, axis]))[:, None])
    return np.stack(ends, 1)
