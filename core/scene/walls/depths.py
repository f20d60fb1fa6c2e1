"""How far objects reach into a room: from its outline, and from the faces of its walls."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.mesh import merged, surface_points
from ...geometry.plane import as_points, as_xy
from ...geometry.segments import Track
from ..dimensions import REACH
from ..floor import Floor
from ..items.index import SceneIndex
from ..objects import SceneObject
from .sections import LOW, SKIN, faces_of

POINTS = 400  # on each object
STRETCH = 0.3  # m of the outline that one point accounts for
OUTSIDE = 0.004  # m; what reaches in less is at or beyond the outline


class Depths(NamedTuple):
    """Points spread over the faces of one or more objects."""

    points: Floats  # (n, 3), with heights over the floor
    depths: Floats  # (n,) inside the outline; negative beyond it
    stations: Floats  # (n,) along the outline, of the nearest point on it

    @classmethod
    def joined(cls, several: Iterable["Depths"]) -> "Depths":
        return cls(*map(np.concatenate, zip(*several, strict=True)))

    @property
    def front(self) -> float:
        """How far it reaches in, but for a handle or a shelf."""
        return self._depth_at(0.88)

    @property
    def back(self) -> float:
        return self._depth_at(0.05)

    @property
    def outside(self) -> float:
        """The share of it that is at or beyond the outline."""
        return float((self.depths < OUTSIDE).mean())

    @property
    def run(self) -> float:
        """The length of outline that it lies along."""
        return STRETCH * len(np.unique(np.floor(self.stations[self.depths > -REACH] / STRETCH)))

    def _depth_at(self, share: float) -> float:
        """The quantile, for which NumPy's own function takes ten times as long."""
        count = len(self.depths)
        return float(np.interp(share * (count - 1), np.arange(count), np.sort(self.depths)))


class WallFace(NamedTuple):
    """The wall at one place of an outline, along a line into the room."""

    depth: float  # of its inner face, as in `Depths`
    is_open: bool  # at the height that was asked about, it has a hole
    is_sheet: bool = False  # it has no thickness


class OutlineGauge:
    """Measures against one level floor's outline."""

    def __init__(self, floor: Floor, index: SceneIndex) -> None:
        self._polygon, self.level, self._index = floor.polygon, floor.surface.level, index
        rings = shapely.get_rings(shapely.orient_polygons(floor.polygon.simplify(0.02)))
        self._track = Track([as_points(ring.coords) for ring in rings])

    def depths_at(self, points: Floats) -> Floats:
        """Of (n, 2) points."""
        return self._track.distances(as_points(points)) * np.where(shapely.contains_xy(self._polygon, *points.T), 1, -1)

    def depths_of(self, obj: SceneObject) -> Depths:
        points = self._index.once(_points_on, obj) - [0, 0, self.level]
        return Depths(points, self.depths_at(points[:, :2]), self._track.stations(as_points(points[:, :2])))

    def length_of_sides(self, points: Floats) -> float:
        """Of the straight stretches of outline that are nearest to any of (n, 2) points."""
        return float(2 * self._track.boxes.half.real[np.unique(self._track.nearest(as_points(points))[1])].sum())

    def wall_face(self, point: Floats, walls: Sequence[SceneObject]) -> WallFace | None:
        """Where the outline is nearest to a (3,) point, whose height is over the floor; None if no wall is there."""
        stations = self._track.stations(as_points(point[:2]))
        foot, inward = as_xy(self._track.at(stations)), as_xy(1j * self._track.tangents(stations))
        near = [wall for wall in walls if ((wall.low[:2] - REACH < foot) & (foot < wall.high[:2] + REACH)).all()]
        faces = [faces_of(wall, self.level, self._index) for wall in near]
        cuts = [each.profiles(foot, inward, REACH)[0] for each in faces]
        depths, bottoms, tops = np.concatenate([np.empty((0, 3)), *cuts]).T
        at_height = (bottoms < point[2]) & (point[2] < tops)
        if at_height.any():
            is_sheet = np.ptp(depths[at_height]) < SKIN and not all(each.section(LOW).is_closed for each in faces)
            return WallFace(float(depths[at_height].max()), is_open=False, is_sheet=bool(is_sheet))
        is_spanned = (bottoms > point[2]).any()  # or else the wall is only low
        return WallFace(float(depths.max()), is_open=True) if is_spanned else None

    def is_before_a_wall(self, point: Floats, walls: Sequence[SceneObject]) -> bool:
        """Whether a (3,) point is on the room's side of a whole wall, although it may be beyond the outline."""
        face = self.wall_face(point, walls)
        if face is None:  # a wall that leans or curves away has no upright face
            place = np.append(point[:2], point[2] + self.level)
            return any(((wall.low < place) & (place < wall.high)).all() for wall in walls)
        return bool(not face.is_open and self.depths_at(point[None, :2])[0] > face.depth)


def _points_on(obj: SceneObject) -> Floats:
    return surface_points(merged(obj.meshes), POINTS)
