"""The straight walls of a floor, each as a frame in which places are measured along it and out from it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.plane import Motions, Points
from ...geometry.segments import Segments
from ...scene.dimensions import REACH
from ...scene.floor import Opening
from ..outline.outline_track import OutlineTrack

SHORTEST_WALL = 0.45  # metres; a shorter edge is the side of a pilaster, a column or a doorway
LONGEST_BREAK = 1.5  # metres of doorway or chimney breast after which the same wall goes on
IN_ONE_PLANE = 0.02  # metres
MOST_WALLS = 64  # the longest of a floor, which bounds the work on a ragged outline
SAME_WAY = np.cos(np.radians(46))  # of two walls at a right angle, one is always this near to any direction


@dataclass(frozen=True)
class StraightWall:
    start: complex
    axis: complex  # along it, of unit length
    inward: complex  # towards the floor
    length: float

    @property
    def end(self) -> complex:
        return self.start + self.axis * self.length

    def reversed(self) -> "StraightWall":
        """The same wall from its other end. What is carried to it is mirrored."""
        return StraightWall(self.end, -self.axis, self.inward, self.length)

    def along(self, points: Points | complex) -> Floats:
        return ((np.asarray(points) - self.start) * self.axis.conjugate()).real

    def out(self, points: Points | complex) -> Floats:
        return ((np.asarray(points) - self.start) * self.inward.conjugate()).real

    def stretches_of(self, boxes: Boxes) -> Floats:
        """(n, 2): where each box begins and ends along the wall."""
        return self.along(boxes.centre)[:, None] + boxes.reach(self.axis)[:, None] * [-1, 1]

    def depths_of(self, boxes: Boxes) -> Floats:
        """(n, 2): how far the back and the front of each box are from the wall."""
        return self.out(boxes.centre)[:, None] + boxes.reach(self.inward)[:, None] * [-1, 1]

    def carried_to(self, other: "StraightWall", shifts: Floats | float) -> Motions:
        """The motions that take what is at this wall to another, and some metres further along it."""
        mirrored = (self.inward / self.axis * other.axis / other.inward).real < 0
        turn = other.axis * (self.axis if mirrored else self.axis.conjugate())
        return Motions.taking(self.start, other.start + other.axis * shifts, turn, mirrored)


class StraightWalls:
    """Those of one floor, in their order round its outline, each with the floor on its left."""

    def __init__(self, outline: OutlineTrack) -> None:
        edges = outline.edges
        lengths = 2 * edges.boxes.half.real
        longest = np.argsort(-lengths.round(6), kind="stable")[:MOST_WALLS]
        self.all: list[StraightWall] = []
        for edge in np.sort(longest[lengths[longest] > SHORTEST_WALL]):
            axis = complex(edges.boxes.axis[edge])
            self._add(StraightWall(complex(edges.starts[edge]), axis, 1j * axis, float(lengths[edge])))
        self._segments = Segments([np.array([wall.start, wall.end]) for wall in self.all])

    def index_at(self, points: Points, reach: float) -> Ints:
        """The wall that is nearest to each point, or -1 if none is within reach."""
        if not self.all:
            return np.full(len(points), -1)
        distances, index = self._segments.nearest(points)
        return np.where(distances <= reach, index, -1)

    def facing(self, inward: complex) -> list[StraightWall]:
        """Those that face about one way, longest first."""
        walls = [wall for wall in self.all if (wall.inward * inward.conjugate()).real > SAME_WAY]
        return sorted(walls, key=lambda wall: -round(wall.length, 6))

    def piece_at(self, opening: Opening) -> StraightWall | None:
        """The piece of a wall's face that an opening takes up."""
        middle = complex(*opening.ends.mean(0))
        index = self.index_at(np.array([middle]), REACH)[0]
        if index < 0:
            return None
        wall = self.all[index]
        start = wall.start + wall.axis * (float(wall.along(middle)) - opening.width / 2)
        return StraightWall(start, wall.axis, wall.inward, opening.width)

    def _add(self, wall: StraightWall) -> None:
        """As one with an earlier wall, if it carries that on or leads up to it."""
        for index, other in enumerate(self.all):
            for first, second in ((other, wall), (wall, other)):
                in_plane = np.abs(first.out(np.array([second.start, second.end]))).max() < IN_ONE_PLANE
                gap = first.along(second.start) - first.length
                if in_plane and abs(first.axis - second.axis) < 1 and -IN_ONE_PLANE < gap < LONGEST_BREAK:
                    length = float(first.along(second.end))
                    self.all[index] = StraightWall(first.start, first.axis, first.inward, length)
                    return
        self.all.append(wall)
