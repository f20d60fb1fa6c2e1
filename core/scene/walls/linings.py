"""Finds the architecture that lines a room, by how little it reaches in, whatever its own shape.

Seen from inside, a wall of many small modules, a skirting board, a window bay and a door on a solid wall are all flush
with the outline. So is a picture, but it hangs in front of a whole wall; and so is the back of a wardrobe, but the
rest of the wardrobe stands before it.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from ...geometry.graphs import connected
from ...geometry.indexing import members_of
from ...geometry.polygons import hull_of
from ..dimensions import FOOT, HANGING, REACH, TRIM_TOUCH
from ..item import footprint
from ..items.index import SceneIndex
from ..names import Named, named_as
from ..objects import SceneObject
from ..verdict import DOUBTFUL, Verdict
from .depths import Depths, OutlineGauge

FLUSH_FRONT = 0.13  # m that a door, a frame or a pilaster may reach into the room
SKIN_FRONT = 0.07  # m; and what runs along a whole wall, unlike a curtain
NAMED_FRONT = 0.3  # m; and what is also called so
LONG_RUN = 2.0  # m of outline
WHOLE_SIDE = 0.85  # of a side's length
LOW_WALL = 0.6  # m; what is lower is a skirting board
DOOR_SIZE = 0.55, 2.4, 1.65  # m wide at least and at most, and high at least
WINDOW_SIZE = 0.7  # m wide and high at least, on a wall that has no hole for it
FEWEST_SHELVES = 3  # that make the board which they touch the side of a bookcase
SET_IN = 0.02  # m by which a door or a window is set into its wall, or at most stands off it


def find_linings(
    gauge: OutlineGauge, objects: Sequence[SceneObject], walls: Sequence[SceneObject], index: SceneIndex
) -> dict[SceneObject, Verdict]:
    """The verdicts on those of some objects that line a level floor, beside the `walls` that are known."""
    return _Linings(gauge, objects, walls, index).verdicts()


class _Linings:
    def __init__(
        self, gauge: OutlineGauge, objects: Sequence[SceneObject], walls: Sequence[SceneObject], index: SceneIndex
    ) -> None:
        self._level, self._walls, self._gauge = gauge.level, list(walls), gauge
        self._shapes = index.shapes(obj for obj in objects if obj.high[2] > self._level - SET_IN)
        centres = np.reshape([shape.centre for shape in self._shapes.values()], (-1, 2))
        self._depths: dict[SceneObject, Depths] = {}
        for (obj, shape), depth in zip(self._shapes.items(), self._gauge.depths_at(centres), strict=True):
            is_wide = shape.size.min() > 2 * NAMED_FRONT and depth < shape.size.max() / 2 + REACH
            is_next_door = depth < -REACH and shape.height < HANGING  # its floor, or its ceiling
            if (depth < NAMED_FRONT or is_wide) and not is_next_door:
                depths = self._gauge.depths_of(obj)
                if len(depths.points) and self._is_flush(obj, depths):
                    self._depths[obj] = depths

    def verdicts(self) -> dict[SceneObject, Verdict]:
        found = {}
        for obj, depths in self._depths.items():
            verdict = self._as_a_run(obj, depths)
            if verdict:
                found[obj] = verdict
        self._walls += [obj for obj, verdict in found.items() if verdict.kind == "WALL"]
        for heap in self._heaps([obj for obj in self._depths if obj not in found]):
            verdict = self._as_a_fitting(heap)
            if verdict:
                found |= dict.fromkeys(heap, verdict)
        return found

    def _is_flush(self, obj: SceneObject, depths: Depths) -> bool:
        is_named = named_as(obj.name) in ("WALL", "DOOR", "WINDOW", "FINISH")
        is_large = self._shapes[obj].size.max() > LONG_RUN
        return depths.front < (NAMED_FRONT if is_named else FLUSH_FRONT) or (is_large and depths.outside > 0.6)

    def _as_a_run(self, obj: SceneObject, depths: Depths) -> Verdict | None:
        """One object that runs along a whole side, or round a corner."""
        shape = self._shapes[obj]
        stands = shape.bottom < self._level + HANGING
        is_wall = stands and shape.top > self._level + LOW_WALL
        is_within = depths.outside < 0.5
        if shape.size.max() < LONG_RUN or (is_within and depths.front > SKIN_FRONT and named_as(obj.name) != "WALL"):
            return None
        turns_a_corner = shape.size.min() > 2 * REACH and depths.run > 0.6 * shape.size.sum()
        is_whole_side = min(depths.run, shape.size.max()) > WHOLE_SIDE * self._gauge.side_length(shape.centre)
        if not is_within and (stands or turns_a_corner or is_whole_side or shape.size.min() > 2 * REACH):
            return Verdict("WALL" if is_wall else "FINISH", "it lies in the walls")
        if turns_a_corner or (is_whole_side and not self._has_furniture_before([obj])):
            return Verdict("WALL" if is_wall else "FINISH", "it runs along the outline")
        return None

    def _heaps(self, objects: list[SceneObject]) -> list[list[SceneObject]]:
        """Those that touch each other, such as a frame with its leaf and handle."""
        if not objects:
            return []
        shapes = [self._shapes[obj] for obj in objects]
        covered = np.array([hull_of(self._depths[obj].points[:, :2]) for obj in objects])
        bottoms, tops = np.array([(shape.bottom, shape.top) for shape in shapes]).T
        a, b = shapely.STRtree(covered).query(covered, "dwithin", TRIM_TOUCH)
        touch = (bottoms[a] < tops[b] + TRIM_TOUCH) & (bottoms[b] < tops[a] + TRIM_TOUCH)
        # A skirting board in short lengths touches every door and all that stands along it.
        is_low = tops < self._level + HANGING
        is_foot = is_low & np.array([shape.size.max() < FOOT for shape in shapes])
        touch &= ~is_foot[a] & ~is_foot[b]
        is_furniture = np.array([named_as(obj.name) == "FURNITURE" for obj in objects])
        touch &= (is_low[a] == is_low[b]) & (is_furniture[a] == is_furniture[b])
        return [[objects[row] for row in rows] for rows in members_of(connected(len(objects), a[touch], b[touch]))]

    def _as_a_fitting(self, heap: list[SceneObject]) -> Verdict | None:
        depths = Depths.joined(self._depths[obj] for obj in heap)
        bottom = min(self._shapes[obj].bottom for obj in heap) - self._level
        top = max(self._shapes[obj].top for obj in heap) - self._level
        width = 2 * float(shapely.minimum_bounding_radius(hull_of(depths.points[:, :2])))
        named = {kind for obj in heap if (kind := named_as(obj.name))}
        is_strip = top < HANGING and width > LONG_RUN / 2 and depths.back < SET_IN
        if is_strip and (depths.front < SKIN_FRONT or width > LONG_RUN) and named != {"FURNITURE"}:
            return Verdict("FINISH", "it runs along the foot of a wall")
        is_in_the_wall = depths.outside > 0.5 and width > DOOR_SIZE[0] and top - bottom > DOOR_SIZE[2]
        if not is_in_the_wall and self._has_furniture_before(heap):
            return None
        if bottom < HANGING:
            return self._standing(depths, width, top, named)
        return self._hanging(depths, width, bottom, top, named)

    def _standing(self, depths: Depths, width: float, top: float, named: set[Named]) -> Verdict | None:
        is_in_the_wall = depths.outside > 0.5
        if not is_in_the_wall and (depths.back > SET_IN or named == {"FURNITURE"}) and named != {"DOOR"}:
            return None
        if top > DOOR_SIZE[2] and DOOR_SIZE[0] < width < DOOR_SIZE[1] and named != {"WALL"}:
            return Verdict("DOOR", "it is flush with the wall, and as large as a door", DOUBTFUL)
        is_parapet = is_in_the_wall and min(top, width) > HANGING and "FURNITURE" not in named
        if top > DOOR_SIZE[2] or is_parapet or named == {"WALL"}:
            return Verdict("WALL", "it stands in the line of the walls")
        return None

    def _hanging(self, depths: Depths, width: float, bottom: float, top: float, named: set[Named]) -> Verdict | None:
        middle = np.append((depths.points.min(0) + depths.points.max(0))[:2] / 2, (bottom + top) / 2)
        face = self._gauge.wall_face(middle, self._walls)
        back, front = (depth - (face.depth if face else 0) for depth in (depths.back, depths.front))
        if face and face.is_open and back + front < 0 and named != {"FURNITURE"}:
            return Verdict("WINDOW", "it sits in a hole of the wall")
        if named and named <= {"WINDOW", "WALL", "FINISH"}:
            return Verdict(
                "WINDOW" if "WINDOW" in named else "FINISH", "it is flush with the wall, and called so", DOUBTFUL
            )
        is_large = min(width, top - bottom) > WINDOW_SIZE
        if face and is_large and back < -SET_IN < SET_IN < front and "FURNITURE" not in named:
            return Verdict("WINDOW", "it is set into the wall, and as large as a window", DOUBTFUL)
        return None

    def _has_furniture_before(self, heap: list[SceneObject]) -> bool:
        """Whether an object that does reach into the room is its parent, or is fitted to it as to a back panel."""
        if any(obj.parent in self._shapes and obj.parent not in self._depths for obj in heap):
            return True
        bottom, top = min(obj.low[2] for obj in heap), max(obj.high[2] for obj in heap)
        low = np.min([obj.low[:2] for obj in heap], 0) - TRIM_TOUCH
        high = np.max([obj.high[:2] for obj in heap], 0) + TRIM_TOUCH
        covered = hull_of(np.concatenate([self._depths[obj].points[:, :2] for obj in heap]))
        shares = [
            (min(top, shape.top) - max(bottom, shape.bottom)) / max(top - bottom, SET_IN)
            for obj, shape in self._shapes.items()
            if obj not in self._depths and (obj.low[:2] < high).all() and (obj.high[:2] > low).all()
            if covered.dwithin(footprint(shape), TRIM_TOUCH)
        ]
        shares = [share for share in shares if share > 0]  # of its height, for each object that touches it
        if top - bottom > DOOR_SIZE[2] and covered.length / 2 > DOOR_SIZE[1]:  # much is pushed against a whole wall
            return max(shares, default=0) > 0.9
        return max(shares, default=0) > 0.2 or len(shares) >= FEWEST_SHELVES
