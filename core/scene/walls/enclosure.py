"""The walls that stand on one floor, their openings, and the rooms that they make."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.surface import Surface, UnevenSurface
from ..dimensions import COVERS, REACH, STEP, WALL_FOOT
from ..floor import Floor
from ..item import Item, ItemShape
from ..items.clumps import clumps_among, clumps_of
from ..items.index import SceneIndex
from ..items.joined_furniture import HIGHEST, ROOMY
from ..objects import SceneObject, object_middles
from .arches import Arches
from .ceilings import Ceilings
from .fences import fences_among
from .openings import WallOpening, openings_in_walls
from .partition import Partition
from .plan import WallPlan
from .rules import FULL_HEIGHT, TALL, Reasons, find_walls, has_long_lines, is_even
from .sections import LOW, SKIN, Faces, faces_of, is_cut

LOWEST_WALL = 0.6  # m, if it runs all round the floor, as in a cut-away model
ABOVE_WALLS = 0.5  # m; what begins higher over the walls is the roof, or lights the whole scene


class Enclosure:
    """`floor_objects` are what the floor is made of or dropped onto; `ignored` objects are treated as absent."""

    def __init__(
        self,
        floor: Floor,
        index: SceneIndex,
        floor_objects: Collection[SceneObject],
        ignored: Collection[SceneObject] = (),
    ) -> None:
        self.floor, self.index, self.floor_objects = floor, index, floor_objects
        self.rooms = [floor]  # with the walls cut out of their outlines
        self.walls: Reasons = {}  # without the floor's own objects
        self.top = 0.0  # of the walls, over the floor
        self._partition: Partition | None = None
        if _is_built_on(floor.surface):
            near = index.near(floor.polygon, REACH)
            self._enclose([obj for obj in near if obj not in floor_objects and obj not in ignored])

    @property
    def has_walls(self) -> bool:
        return self._partition is not None

    @property
    def height(self) -> float:
        """Above which nothing is in a room."""
        return self.top + ABOVE_WALLS if self.top > FULL_HEIGHT else np.inf

    @property
    def barrier(self) -> shapely.Geometry:
        """What the walls cover from above, with their doorways."""
        return self._partition.barrier if self._partition else shapely.Polygon()

    def has_room_at(self, point: Floats) -> bool:
        return bool(len(self._room_tree.query(shapely.Point(point), "within")))

    @cached_property
    def _room_tree(self) -> shapely.STRtree:
        return shapely.STRtree([room.polygon for room in self.rooms])

    def in_walls(self, objects: list[SceneObject]) -> list[SceneObject]:
        """Those of some objects whose middle is in a wall or one of its openings."""
        are_in = shapely.dwithin(self.barrier, shapely.points(object_middles(objects)), 2 * SKIN)
        return [objects[row] for row in np.flatnonzero(are_in)]

    def in_sight(self, objects: list[SceneObject], room: Floor) -> list[SceneObject]:
        """Those of some objects whose middle is not beyond a wall of a room, as next door's furniture is."""
        middles = shapely.points(object_middles(objects))
        is_beyond = shapely.intersects(self.barrier, shapely.shortest_line(middles, room.polygon))
        return [objects[row] for row in np.flatnonzero(~is_beyond | shapely.intersects(self.barrier, middles))]

    def openings_holding(self, shapes: list[ItemShape], level: float) -> dict[int, WallOpening]:
        """For each of these that is a frame, a pane or a leaf, by its number, the opening that it sits in."""
        partition = self._partition
        if partition is None or not partition.openings:
            return {}
        points = shapely.points(np.reshape([shape.centre for shape in shapes], (-1, 2)))
        in_wall = shapely.intersects(partition.barrier, points)
        return {
            row: partition.openings[line]
            for row, line in partition.lines.query(points, "dwithin", 2 * REACH).T.tolist()
            if partition.openings[line].holds(shapes[row], level, is_in_wall=in_wall[row])
        }

    def _enclose(self, near: list[SceneObject]) -> None:
        level = self.floor.surface.level
        cut = [obj for obj in near if is_cut(obj, level)]
        walls = self._find_walls(cut, near)
        if not walls:
            return
        plan, openings = self.index.once(_plan_of, tuple(walls), level, index=self.index)
        loose = self.index.shapes(obj for obj in cut if obj not in walls)
        self._partition = Partition(self.floor, plan, openings, loose.values())
        self.rooms = Arches(plan, loose, self.index).joined(self._partition.rooms) or self.rooms
        self.walls = {obj: why for obj, why in walls.items() if obj not in self.floor_objects}
        self.top = plan.faces.top

    def _find_walls(self, cut: list[SceneObject], near: list[SceneObject]) -> Reasons:
        known = {obj: "it is marked as a wall" for obj in cut if obj.inherited_mark == "WALL"}
        known |= {obj: "it is the floor's own mesh" for obj in self.floor_objects if self._has_own_walls(obj)}
        shapes = self.index.shapes(obj for obj in cut if self._may_be_a_wall(obj))
        shapes = {obj: shape for obj, shape in shapes.items() if not self._is_roomful(obj, shape)}
        if not shapes:
            return known
        ceiling = Ceilings(self.floor, self.index).lowest_hanging(near)
        walls = find_walls(self.floor, shapes, known, self.index, ceiling)
        if walls.keys() - known and np.isinf(ceiling):
            fences = fences_among([obj for obj in near if obj.meshes and obj not in known], self.floor, self.index)
            if not fences.isdisjoint(walls):
                shapes = {obj: shape for obj, shape in shapes.items() if obj not in fences}
                walls = find_walls(self.floor, shapes, known, self.index, ceiling) if shapes else known
        others = [Item((obj,), shape) for obj, shape in shapes.items() if obj not in walls] if walls else []
        split = clumps_among(others, self.index, self.floor.surface)
        if split:  # pillars may be joined in one mesh
            shapes |= self.index.shapes(clump for clumps in split.values() for clump in clumps)
            walls = find_walls(self.floor, shapes, known, self.index, ceiling)
        return {obj: why for obj, why in walls.items() if obj in known or not self._is_part_of_furniture(obj, walls)}

    def _has_own_walls(self, obj: SceneObject) -> bool:
        level = self.floor.surface.level
        if obj.high[2] <= level + LOWEST_WALL:
            return False
        faces = Faces.of(obj.floor_meshes, level) if obj.holds_scatter else faces_of(obj, level, self.index)
        return has_long_lines(faces)

    def _may_be_a_wall(self, obj: SceneObject) -> bool:
        level = self.floor.surface.level
        stands = obj.high[2] > level + LOWEST_WALL and obj.low[2] < level + WALL_FOOT
        is_large = obj.high[2] > level + TALL or obj.span > COVERS * self.floor.polygon.area
        return bool(stands and is_large and not obj.inherited_mark)

    def _is_roomful(self, obj: SceneObject, shape: ItemShape) -> bool:
        """Whether a mesh comes apart into items, of which most are far lower than it is."""
        if (
            shape.size.min() < ROOMY
            or shape.height > HIGHEST
            or is_even(faces_of(obj, self.floor.surface.level, self.index))
        ):
            return False
        tops = [
            clump.high[2]
            for clump in clumps_of(obj, shape, self.index, self.floor.surface)
            if is_cut(clump, shape.bottom)
        ]
        return bool(tops) and bool(np.quantile(tops, 0.6) < shape.bottom + 0.7 * shape.height)

    def _is_part_of_furniture(self, obj: SceneObject, walls: Reasons) -> bool:
        parent = obj.parent
        if parent is None or parent in walls or parent in self.floor_objects:
            return False
        return bool(parent.meshes and parent.high[2] > self.floor.surface.level + LOW)


def _plan_of(walls: tuple[SceneObject, ...], level: float, index: SceneIndex) -> tuple[WallPlan, list[WallOpening]]:
    plan = WallPlan(Faces.joined([faces_of(obj, level, index) for obj in walls]))
    return plan, openings_in_walls(plan)


def _is_built_on(surface: Surface) -> bool:
    """Whether a floor is level enough for rooms: one with a sill or a platform is, a hillside is not."""
    if not isinstance(surface, UnevenSurface):
        return True
    return bool(np.ptp(surface.mesh.vertices[surface.mesh.triangles[:, 0], 2]) <= STEP)
