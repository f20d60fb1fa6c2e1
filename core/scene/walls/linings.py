"""Finds the architecture that lines a room, by how little it reaches in, whatever its own shape.

Seen from inside, a wall of many small modules, a skirting board, a window bay and a door on a solid wall are all flush
with the outline. So is a picture, but it hangs in front of a whole wall; and so is the back of a wardrobe, but the
rest of the wardrobe stands before it. No one sign settles that, so the cues are weighed: first for each object, as a
length of something that runs along the walls, and then for each heap of those that touch, as a door or a window.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
import shapely

from ...arrays import Floats
from ..dimensions import FOOT, HANGING, HEADROOM, REACH, TRIM_TOUCH, WALL_TOUCH, WIDEST_FURNITURE
from ..item import ItemShape, boxes_of
from ..items.index import SceneIndex
from ..objects import SceneObject
from ..verdict import EVEN, Architectural, Cue, Verdict, ramp, weighed
from .depths import OutlineGauge, WallFace
from .heaps import Heap, courses_of, touching_heaps
from .sections import Faces, faces_of

FLUSH_FRONT = 0.13  # m that a door, a frame or a pilaster may reach into the room
SKIN_FRONT = 0.07  # m; and what runs along a whole wall, unlike a curtain
NAMED_FRONT = 0.3  # m; and what is also called so, or is at the top of the walls
LONG_RUN = 2.0  # m of outline
SHORTEST_SIDE = 2.5  # m; a shelf or a picture may be as long as a shorter one
LOW_WALL = 0.6  # m; what is lower is a skirting board
DOOR_SIZE = 0.55, 2.4, 1.65  # m wide at least and at most, and high at least
WINDOW_SIZE = 0.7  # m wide and high at least, on a wall that has no hole for it
SET_IN = 0.02  # m by which a door or a window is set into its wall, or at most stands off it
MOST_BARS = 3  # to either side of a window's middle; a radiator or a curtain has more ribs

# The weights of cues. What is flush is mostly furniture, and one clear cue or two hints outweigh that.
PRIOR = Cue(-2.0)
HINT, CLEAR, DECISIVE = 1.5, 3.5, 5.5


class Linings:
    """Among some objects near a level floor, beside the `walls` that are known, which are `height` high."""

    def __init__(
        self,
        gauge: OutlineGauge,
        objects: Sequence[SceneObject],
        walls: Sequence[SceneObject],
        height: float,
        index: SceneIndex,
    ) -> None:
        self._level, self._walls, self._gauge = gauge.level, list(walls), gauge
        self._height, self._index = height, index
        self._shapes = index.shapes(obj for obj in objects if obj.high[2] > self._level - SET_IN)
        centres = np.reshape([shape.centre for shape in self._shapes.values()], (-1, 2))
        self._flush: dict[SceneObject, Heap] = {}
        for (obj, shape), depth in zip(self._shapes.items(), gauge.depths_at(centres), strict=True):
            is_wide = shape.size.min() > 2 * NAMED_FRONT and depth < shape.size.max() / 2 + REACH
            is_next_door = depth < -REACH and shape.height < HANGING  # its floor, or its ceiling
            if (depth < NAMED_FRONT or is_wide) and not is_next_door:
                alone = Heap([obj], gauge.depths_of(obj), shape.bottom - self._level, shape.top - self._level)
                if len(alone.depths.points) and self._is_flush(alone, shape):
                    self._flush[obj] = alone

    def verdicts(self) -> dict[SceneObject, Verdict]:
        """The likeliest for each flush object, including those that do not hold."""
        found: dict[SceneObject, Verdict] = {}
        for course in courses_of(list(self._flush.values())):
            found |= self._as_runs(course)
        self._walls += [obj for obj, verdict in found.items() if verdict.kind == "WALL" and verdict.confidence > EVEN]
        rest = [obj for obj in self._flush if found[obj].confidence <= EVEN and not self._rests_on_furniture(obj)]
        for heap in touching_heaps([self._flush[obj] for obj in rest]):
            verdict = self._standing(heap) if heap.stands else self._hanging(heap)
            found |= {obj: verdict for obj in heap.objects if verdict.confidence > found[obj].confidence}
        return found

    def _is_flush(self, alone: Heap, shape: ItemShape) -> bool:
        may_jut = bool(alone.named & {"WALL", "DOOR", "WINDOW", "FINISH"}) or self._is_cornice_high(alone)
        is_mostly_beyond = shape.size.max() > LONG_RUN and alone.depths.outside > 0.6
        return alone.depths.front < (NAMED_FRONT if may_jut else FLUSH_FRONT) or is_mostly_beyond

    def _is_cornice_high(self, heap: Heap) -> bool:
        return heap.top > self._height - WALL_TOUCH and heap.height < NAMED_FRONT

    # What runs along the walls.

    def _share_along(self, course: Heap) -> float:
        """From 0 to 1, how clearly some objects together run along whole sides of the outline."""
        shapes = [self._shapes[obj] for obj in course.objects]
        run = min(course.depths.run, sum(shape.size.max() for shape in shapes))
        sides = self._gauge.length_of_sides(np.array([shape.centre for shape in shapes]))
        return ramp(run / max(sides, SHORTEST_SIDE), 0.5, 0.85)

    def _as_runs(self, course: Heap) -> Iterator[tuple[SceneObject, Verdict]]:
        """Furniture counts against a course only if it is fitted to all of it. A bed may stand before one panel."""
        along = self._share_along(course)
        fit = cache(lambda: min(self._fit_of_furniture(self._flush[obj]) for obj in course.objects))
        for obj in course.objects:
            alone, cues = self._flush[obj], self._cues_of_a_run(obj, along)
            if sum(cue.weight for cue in cues) > 0:  # a name alone is weighed with all that it touches
                cues += _by_context(alone, fit())
            yield obj, weighed("WALL" if alone.stands and alone.top > LOW_WALL else "FINISH", cues)

    def _cues_of_a_run(self, obj: SceneObject, along: float) -> list[Cue]:
        alone, shape = self._flush[obj], self._shapes[obj]
        depths, length = alone.depths, shape.size.max()
        is_low, is_high = alone.top < HANGING, self._is_cornice_high(alone)
        is_wide = shape.size.min() > 2 * REACH
        if is_wide and length > LONG_RUN:  # round a corner
            along = ramp(depths.run / shape.size.sum(), 0.45, 0.65)
        is_strip = depths.back < SET_IN and length > max(FOOT, alone.height)
        is_long_and_beyond = depths.outside > 0.5 and length > LONG_RUN
        is_in_the_walls = is_long_and_beyond and (alone.stands or is_wide)
        is_midway = not alone.stands and alone.top < self._height - HANGING and not is_long_and_beyond
        may_jut = is_high or is_long_and_beyond or (alone.stands and depths.outside > 0.5) or "WALL" in alone.named
        return [
            PRIOR,
            Cue(DECISIVE * along, "it runs along the outline"),
            Cue(DECISIVE * is_in_the_walls, "it lies in the walls"),
            Cue(CLEAR * (is_strip and is_low) * ramp(length, 0.2, 0.5), "it runs along the foot of a wall"),
            Cue(CLEAR * (is_strip and is_high) * ramp(length, 1.0, LONG_RUN), "it runs along the top of a wall"),
            Cue(-is_midway * (CLEAR if alone.height > HANGING else HINT)),  # a blackboard, or a shelf
            Cue(0 if may_jut else -CLEAR * ramp(depths.front, SKIN_FRONT / 2, FLUSH_FRONT)),
        ]

    # Doors, windows and short pieces of wall.

    def _standing(self, heap: Heap) -> Verdict:
        narrowest, widest, lowest = DOOR_SIZE
        is_door = heap.top > lowest and narrowest < heap.width < widest and heap.named != {"WALL"}
        is_in_the_line = heap.depths.outside > 0.5 and max(heap.top, heap.width) > HANGING
        is_large = heap.top > lowest or min(heap.top, heap.width) > HANGING
        if not is_large:
            return weighed("FINISH", [PRIOR])
        face = self._face_behind(heap)
        is_sunk = face is not None and not face.is_open  # into a wall that is whole without it
        cues = [
            PRIOR,
            Cue(CLEAR * is_door * _door_high(heap), "it is flush with the wall, and as large as a door"),
            Cue((HINT if is_sunk else DECISIVE) * is_in_the_line, "it stands in the line of the walls"),
            Cue(CLEAR * (heap.top > self._wall_high), "it is flush with the wall, and as high"),
            Cue(-CLEAR * ramp(heap.depths.back, SET_IN, 3 * SET_IN)),
        ]
        return weighed("DOOR" if is_door else "WALL", [*cues, *_by_context(heap, self._fit_of_furniture(heap))])

    def _hanging(self, heap: Heap) -> Verdict:
        face = self._face_behind(heap)
        back, front = (depth - (face.depth if face else 0) for depth in (heap.depths.back, heap.depths.front))
        is_in_a_hole = face is not None and face.is_open and back + front < 0
        is_large = min(heap.width, heap.height) > WINDOW_SIZE
        has_body = face is not None and not face.is_sheet  # whatever is hung by eye pokes through a sheet
        is_set_in = has_body and is_large and back < -SET_IN < SET_IN < front
        cues = [
            PRIOR,
            Cue(CLEAR * is_in_a_hole, "it sits in a hole of the wall"),
            Cue(2 * HINT * is_set_in * _door_high(heap), "it is set into the wall, and as large as a window"),
            Cue(2 * HINT * (is_large and self._has_bars(heap)), "it is as large as a window, and has bars like one"),
        ]
        kind: Architectural = "WINDOW" if is_in_a_hole or is_large or "WINDOW" in heap.named else "FINISH"
        return weighed(kind, [*cues, *_by_context(heap, self._fit_of_furniture(heap))])

    @property
    def _wall_high(self) -> float:
        """Over which a heap is as high as the walls, or would be if they were known."""
        return self._height - HANGING if np.isfinite(self._height) else HEADROOM

    def _face_behind(self, heap: Heap) -> WallFace | None:
        return self._gauge.wall_face(np.append(heap.middle, (heap.bottom + heap.top) / 2), self._walls)

    def _has_bars(self, heap: Heap) -> bool:
        """Whether a few upright edges part its middle from foot to top, as they do not in a picture or a screen."""
        faces = Faces.joined([faces_of(obj, self._level, self._index) for obj in heap.objects])
        for share in (0.3, 0.7):
            segments = faces.section(heap.bottom + share * heap.height).segments
            offsets = np.hypot(*(segments.mean(1) - heap.middle).T)
            starts, ends = self._gauge.depths_at(segments.reshape(-1, 2)).reshape(-1, 2).T
            lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
            is_edge = (np.abs(ends - starts) > np.maximum(lengths / 2, SET_IN / 4)) & (lengths < FLUSH_FRONT)
            bars = np.unique(np.round(offsets[is_edge & (offsets < 0.3 * heap.width)] / SKIN_FRONT))
            if not 0 < len(bars) <= MOST_BARS:
                return False
        return True

    # The furniture before them.

    def _fit_of_furniture(self, heap: Heap) -> float:
        """From 0 to 1, how well an object that reaches into the room is fitted to it, as to a back panel."""
        if heap.top < HANGING:  # furniture stands along a skirting board
            return 0.0
        if any(obj.parent in self._shapes and obj.parent not in self._flush for obj in heap.objects):
            return 1.0
        tree, bottoms, tops = self._deep
        rows = tree.query(heap.covered, "dwithin", TRIM_TOUCH)
        rows = rows[(bottoms[rows] < heap.top - SET_IN) & (tops[rows] > heap.bottom + SET_IN)]
        shared = shapely.intersection(shapely.buffer(tree.geometries[rows], WALL_TOUCH, quad_segs=1), heap.covered)
        share = 2 * shapely.minimum_bounding_radius(shared).max(initial=0) / max(heap.width, SET_IN)
        return ramp(share, 0.5, 0.8)

    def _rests_on_furniture(self, obj: SceneObject) -> bool:
        """As a screen does that stands on a desk, and touches the window behind it."""
        tree, bottoms, tops = self._deep
        rows = tree.query(shapely.Point(self._shapes[obj].centre), "within")
        return bool(((np.abs(tops[rows] - self._flush[obj].bottom) < SET_IN) & (bottoms[rows] < HANGING)).any())

    @cached_property
    def _deep(self) -> tuple[shapely.STRtree, Floats, Floats]:
        """The boxes of the objects that are not flush, with their (n,) bottoms and tops over the floor."""
        deep = [shape for obj, shape in self._shapes.items() if obj not in self._flush]
        boxes = boxes_of([shape for shape in deep if shape.size.min() < WIDEST_FURNITURE])
        return shapely.STRtree(boxes.polygons()), boxes.low - self._level, boxes.high - self._level


def _door_high(heap: Heap) -> float:
    """From 0 to 1, how surely its top is as high as the head of a door or a window."""
    return ramp(heap.top, DOOR_SIZE[2], HEADROOM)


def _by_context(heap: Heap, fit: float) -> list[Cue]:
    """What tells for or against every kind: names, and how well furniture is fitted to it, from 0 to 1."""
    by_name = -CLEAR if "FURNITURE" in heap.named else CLEAR * bool(heap.named)
    return [Cue(by_name, "it is flush with the wall, and called so"), Cue(-DECISIVE * fit)]
