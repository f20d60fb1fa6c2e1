"""Finds the gaps that have no lintel to show them, by carrying each wall on from where it ends."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.segments import segments_of
from ...geometry.vectors import left_of
from .sections import SKIN

BEVEL = 0.025  # m; shorter edges only round a corner
MOST_END_EDGES = 3  # across the end of a wall
THICKEST_END = 1.0  # m
SLIT = 0.45  # m; nobody passes through less
SINGLE_DOOR, DOUBLE_DOOR = 1.3, 2.1  # m wide at most
ARCHWAY = 3.2  # m; the widest gap that counts with nothing in it
WIDEST_GAP = 6.0  # between two ends that face each other


class Between(IntEnum):
    """What a gap lies between, the surest first."""

    ENDS = 0  # two ends of wall that face each other
    END_AND_FACE = 1  # a door in a corner
    FACES = 2  # a door as wide as the passage that it closes, where one of the walls ends


class WallEnd(NamedTuple):
    """Where a wall stops."""

    corners: Floats  # (2, 2): right, then left, looking along `way`
    way: Floats  # (2,) in which the wall would go on
    run: float  # length of the wall behind it

    @property
    def thickness(self) -> float:
        return float(np.hypot(*(self.corners[1] - self.corners[0])))

    def sides(self) -> list["WallEnd"]:
        """The last stretch of each face, as the end of a wall that would leave it at a right angle."""
        (right, left), back = self.corners, min(self.thickness, SLIT) * self.way
        across = (left - right) / self.thickness
        return [WallEnd(np.array([right - back, right]), -across, 0), WallEnd(np.array([left, left - back]), across, 0)]

    def bridge(self, width: float, between: Between) -> "Gap":
        """It reaches a little into the wall that it meets, which may stand askew."""
        near = self.corners - SKIN * self.way
        far = self.corners + (width + min(self.thickness / 4, 4 * SKIN) + SKIN / 2) * self.way
        line = self.corners.mean(0) + np.outer([0, width], self.way)
        return Gap(shapely.Polygon([near[0], far[0], far[1], near[1]]), line, self.thickness, between)


@dataclass(frozen=True, eq=False)
class Gap:
    """The stretch of wall that would close a gap."""

    polygon: shapely.Polygon
    ends: Floats  # (2, 2) of its centre line
    thickness: float
    between: Between

    @property
    def width(self) -> float:
        return float(np.hypot(*(self.ends[1] - self.ends[0])))

    @property
    def sides(self) -> Floats:
        """(2, 2) points just before and behind it."""
        x, y = (self.ends[1] - self.ends[0]) / self.width
        reach = self.thickness / 2 + 5 * SKIN
        return self.ends.mean(0) + np.outer([reach, -reach], [-y, x])


def find_gaps(covered: shapely.Geometry) -> list[Gap]:
    """All that might be doorways in the walls that cover an area, the likeliest first."""
    polygons = shapely.get_parts(shapely.orient_polygons(covered.simplify(SKIN / 3)))
    rings = shapely.get_rings(polygons)
    ends = [end for ring in rings for end in _ends(shapely.get_coordinates(ring))]
    if not ends:
        return []
    edges = segments_of(rings)
    tree = shapely.STRtree(shapely.linestrings(edges))
    tips, ways = np.array([end.corners.mean(0) for end in ends]), np.array([end.way for end in ends])
    gaps = []
    for end in ends:
        is_wall = end.run > 0.6 * end.thickness
        for side in end.sides() if end.run > SLIT else ():
            width = _clear_run(side, edges, tree)
            if SLIT < width < SINGLE_DOOR:
                gaps.append(side.bridge(width, Between.FACES))
        width = _clear_run(end, edges, tree)
        if not SKIN < width < WIDEST_GAP:
            continue
        misses = np.hypot(*(tips - end.corners.mean(0) - width * end.way).T)
        facing = np.flatnonzero((misses < 0.1 + end.thickness / 2) & (ways @ end.way < -0.8))
        if (is_wall or width < SINGLE_DOOR) and any(
            0.4 < ends[other].thickness / end.thickness < 2.5 for other in facing
        ):
            gaps.append(end.bridge(width, Between.ENDS))
        elif is_wall and width < ARCHWAY:
            gaps.append(end.bridge(width, Between.END_AND_FACE))
    return sorted(gaps, key=lambda gap: (gap.between, round(gap.width, 3), gap.polygon.area))


def _ends(ring: Floats) -> list[WallEnd]:
    """The places where a ring with the wall on its left turns back on itself, within a few edges."""
    lengths = np.hypot(*np.diff(ring, axis=0).T)
    long = lengths > BEVEL
    starts, stops, lengths = ring[:-1][long], ring[1:][long], lengths[long]
    ways, count = (stops - starts) / lengths[:, None], len(lengths)
    following = np.roll(ways, -1, 0)
    turns_left = ways[:, 0] * following[:, 1] - ways[:, 1] * following[:, 0] > -0.1

    ends, searching = [], np.ones(count, bool)
    for step in range(1, min(MOST_END_EDGES + 2, count)):
        searching &= np.roll(turns_left, 1 - step)
        turns_back = searching & ((ways * np.roll(ways, -step, 0)).sum(1) < -0.8)
        searching &= ~turns_back
        for right in np.flatnonzero(turns_back):
            left = (right + step) % count
            way = ways[right] * lengths[right] - ways[left] * lengths[left]
            between = stops[np.arange(right, right + step) % count]
            run = float(max(lengths[right], lengths[left]))
            ends.append(_squared_off(np.array([stops[right], starts[left]]), between, way / np.hypot(*way), run))
    return [end for end in ends if SKIN < left_of(end.way) @ (end.corners[1] - end.corners[0]) < THICKEST_END]


def _squared_off(corners: Floats, between: Floats, way: Floats, run: float) -> WallEnd:
    """The end with its (2, 2) corners moved forward to the farthest of the (n, 2) points between them."""
    tip = (np.concatenate([corners, between]) @ way).max()
    return WallEnd(corners + np.outer(tip - corners @ way, way), way, run)


def _clear_run(end: WallEnd, edges: Floats, tree: shapely.STRtree) -> float:
    """How far the middle of a wall could go on before it met another."""
    start = end.corners.mean(0) + SKIN * end.way
    met = edges[tree.query(shapely.LineString([start, start + WIDEST_GAP * end.way]), "intersects")] - start
    along, across = met @ end.way, met @ left_of(end.way)
    slopes = across[:, 0] - across[:, 1]
    shares = np.divide(across[:, 0], slopes, out=np.zeros(len(met)), where=slopes != 0)
    return float((along[:, 0] + shares * (along[:, 1] - along[:, 0])).min(initial=np.inf)) + SKIN
