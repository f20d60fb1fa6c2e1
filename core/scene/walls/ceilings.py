"""What covers a floor: ceilings, and the floors above."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.mesh import Mesh, merged, normals_of, plan_areas, surface_points
from ...geometry.polygons import chord_length, grown
from ...geometry.shadows import shadow_of
from ...geometry.transforms import rotation
from ..dimensions import COVERS, HEADROOM, REACH, SAME_LEVEL, WALL_TOUCH
from ..floor import Floor
from ..floors.walkable import close_cracks
from ..item import ItemShape
from ..items.index import SceneIndex
from ..objects import SceneObject

ROOF_POINTS = 400
LOWEST_EAVES = 1.5  # m over the floor of an attic, a step from its outline
SHORTEST_BEAM, DEEPEST_BEAM = 1.5, 0.6  # m; a wall cupboard is deeper, from top to bottom
PARTLY = 0.25  # of a floor's area; less overhead is a shelf or a lamp


class Ceiling:
    """The lowest broad sheet of an object's level faces that are overhead, for a floor at some level."""

    def __init__(self, obj: SceneObject, level: float) -> None:
        mesh = merged(obj.meshes)
        a, b, c = (mesh.vertices[:, 2][corner] for corner in mesh.triangles.T)
        triangles = mesh.triangles[(a > level + HEADROOM) & (np.abs(a - b) + np.abs(a - c) < SAME_LEVEL)]
        corners = mesh.vertices[triangles]
        _, sheets = np.unique(np.round(corners[:, 0, 2] / SAME_LEVEL), return_inverse=True)
        areas = np.bincount(sheets, np.abs(normals_of(corners)[:, 2]) / 2, minlength=1)
        sheet = int((areas >= areas.max() / 2).argmax())
        self.area = float(areas[sheet])
        self.height = float(corners[sheets == sheet, 0, 2].min(initial=np.inf) - level)
        self._mesh = Mesh(mesh.vertices, triangles[sheets == sheet])

    @cached_property
    def shadow(self) -> shapely.Geometry:
        return close_cracks(shadow_of(self._mesh))


class Ceilings:
    """Those over one level floor."""

    def __init__(self, floor: Floor, index: SceneIndex) -> None:
        self._polygon, self._level, self._index = floor.polygon, floor.surface.level, index
        self._taken: list[Ceiling] = []
        self.height = np.inf  # of the lowest that covers all of the floor

    def lowest_hanging(self, objects: Sequence[SceneObject]) -> float:
        """The height of the lowest broad sheet among those objects that are wholly overhead, wherever it lies."""
        least = PARTLY * self._polygon.area
        ceilings = [self._of(obj) for obj in objects if self.hangs(obj) and obj.span > least and obj.meshes]
        return min((ceiling.height for ceiling in ceilings if ceiling.area > least), default=np.inf)

    def hangs(self, obj: SceneObject) -> bool:
        return bool(obj.low[2] > self._level + HEADROOM)

    def take_from_shell(self, shell: SceneObject) -> None:
        """A ceiling that is part of the walls or of the floor's own mesh. The mere tops of walls cover far less."""
        is_large = shell.high[2] > self._level + HEADROOM and shell.span > COVERS * self._polygon.area
        if is_large and self._of(shell).area > PARTLY * shell.span:
            self._take(shell, COVERS)

    def take(self, obj: SceneObject) -> bool:
        """Count an object as a ceiling if it is one, or has one, and say whether."""
        may_be = obj.high[2] - self._level > HEADROOM and obj.span > PARTLY * self._polygon.area and obj.meshes
        return bool(may_be) and self._take(obj, PARTLY if self.hangs(obj) else COVERS)

    def is_roof(self, obj: SceneObject) -> bool:
        """Whether an object covers much of the floor overhead, at any slope, and hangs nowhere low within it."""
        if obj.high[2] < self._level + HEADROOM or obj.span < PARTLY * self._polygon.area or not obj.meshes:
            return False
        mesh, inner = merged(obj.meshes), grown(self._polygon, -REACH)
        low = mesh.vertices[mesh.vertices[:, 2] < self._level + LOWEST_EAVES]
        if shapely.contains_xy(inner, *low[:, :2].T).any():  # such as the trunks of a wood
            return False
        within = shapely.contains_xy(inner, *surface_points(mesh, ROOF_POINTS)[:, :2].T)
        return bool(np.abs(plan_areas(mesh)[0]).sum() * within.sum() / ROOF_POINTS > PARTLY * self._polygon.area)

    def is_beam(self, shape: ItemShape, height: float) -> bool:
        """Whether something overhead runs from wall to wall, as no shelf or lamp does. It may be several beams.

        Along a wall it must be as high as the walls, `height`, unlike the top of a bookcase.
        """
        is_lower = shape.top - self._level < height - WALL_TOUCH < np.inf
        is_at_a_wall = self._polygon.boundary.dwithin(shapely.Point(shape.centre), shape.size.min() / 2 + WALL_TOUCH)
        if shape.height > DEEPEST_BEAM or (is_lower and is_at_a_wall and shape.size.min() < DEEPEST_BEAM):
            return False
        ways = rotation(shape.angle).T
        chords = np.array([chord_length(self._polygon, shape.centre, way) for way in ways])
        return bool((shape.size > np.maximum(COVERS * chords, SHORTEST_BEAM)).any())

    def are_under(self, points: Floats, heights: Floats) -> Bools:
        """Whether some ceiling is under each of (n, 2) points, at these heights over the floor."""
        upstairs = np.zeros(len(points), bool)
        for ceiling in self._taken:
            upstairs |= (heights >= ceiling.height - SAME_LEVEL) & shapely.intersects_xy(ceiling.shadow, *points.T)
        return upstairs

    def _of(self, obj: SceneObject) -> Ceiling:
        return self._index.once(Ceiling, obj, self._level)

    def _take(self, obj: SceneObject, least_share: float) -> bool:
        ceiling, area = self._of(obj), self._polygon.area
        share = (ceiling.shadow & self._polygon).area / area if ceiling.area > least_share * area else 0
        if share > least_share:
            self._taken.append(ceiling)
        if share > COVERS:
            self.height = min(self.height, ceiling.height)
        return share > least_share
