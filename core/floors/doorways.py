"""Finds the gaps that have no lintel to show them, by carrying each wall on from where it ends."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.segments import segments_of
from .masonry import SKIN

BEVEL = 0.025  # m; shorter edges only round a corner
THICKEST_END = 1.0  # m
SLIT = 0.45  # m; nobody passes through less
DOOR = 1.3  # m; the widest single door
DOUBLE_DOOR = 2.1
WIDEST_GAP = 6.0  # between two ends that face each other
ARCHWAY = 3.2  # the widest of these that counts with nothing in it
NECK = 0.75  # a doubtful doorway is at most this share of the width of the rooms that it joins
SMALLEST_ROOM = 0.9  # square metres
CUBICLE = 3.5  # square metres; a smaller space behind a screen is a shower or a nook of its room
HALL = 8  # times the area of a room that opens off it


class Span(IntEnum):
    """What a gap lies between, the surest first."""

    ENDS = 0  # two ends of wall that face each other
    END_AND_FACE = 1  # a door in a corner
    FACES = 2  # a door as wide as the passage that it closes, where one of the walls ends


class End(NamedTuple):
    """Where a wall stops."""

    corners: Floats  # (2, 2): right, then left, looking along `way`
    way: Floats  # (2,) in which the wall would go on
    run: float  # length of the wall behind it

    @property
    def thickness(self) -> float:
        return float(np.hypot(*(self.corners[1] - self.corners[0])))

    def sides(self) -> list["End"]:
        """The last stretch of each face, as the end of a wall that would leave it at a right angle."""
        (right, left), back = self.corners, min(self.thickness, SLIT) * self.way
        across = (left - right) / self.thickness
        return [End(np.array([right - back, right]), -across, 0), End(np.array([left, left - back]), across, 0)]

    def bridge(self, width: float, span: Span) -> "Gap":
        """It reaches a little into the wall that it meets, which may stand askew."""
        near = self.corners - SKIN * self.way
        far = self.corners + (width + min(self.thickness / 4, 4 * SKIN) + SKIN / 2) * self.way
        line = self.corners.mean(0) + np.outer([0, width], self.way)
        return Gap(shapely.Polygon([near[0], far[0], far[1], near[1]]), line, self.thickness, span)


class Space(NamedTuple):
    """A piece of floor between walls and gaps."""

    area: float
    width: float  # of the largest circle in it
    gaps: int


@dataclass(frozen=True, eq=False)
class Gap:
    """The piece of wall that would close a gap."""

    polygon: shapely.Polygon
    ends: Floats  # (2, 2) of its centre line
    thickness: float
    span: Span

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
    pieces = shapely.get_parts(shapely.orient_polygons(covered.simplify(SKIN / 3)))
    rings = shapely.get_rings(pieces)
    ends = [end for ring in rings for end in _ends(shapely.get_coordinates(ring))]
    if not ends:
        return []
    edges = segments_of(rings)
    tree = shapely.STRtree(shapely.linestrings(edges))
    tips, ways = np.array([end.corners.mean(0) for end in ends]), np.array([end.way for end in ends])
    gaps = []
    for end in ends:
        is_wall = end.run > 0.9 * end.thickness
        for side in end.sides() if end.run > SLIT else ():
            if SLIT < (width := _clear_run(side, edges, tree)) < DOOR:
                gaps.append(side.bridge(width, Span.FACES))
        width = _clear_run(end, edges, tree)
        if not SKIN < width < WIDEST_GAP:
            continue
        misses = np.hypot(*(tips - end.corners.mean(0) - width * end.way).T)
        facing = np.flatnonzero((misses < 0.1 + end.thickness / 2) & (ways @ end.way < -0.8))
        if (is_wall or width < DOOR) and any(0.4 < ends[other].thickness / end.thickness < 2.5 for other in facing):
            gaps.append(end.bridge(width, Span.ENDS))
        elif is_wall and width < DOUBLE_DOOR:
            gaps.append(end.bridge(width, Span.END_AND_FACE))
    return sorted(gaps, key=lambda gap: (gap.span, round(gap.width, 3), gap.polygon.area))


def doorways(gaps: list[Gap], filled: Collection[Gap], free: shapely.Geometry, has_lintels: bool) -> list[Gap]:
    """Those gaps that part one room from another or from the outside, given the floor between the walls.

    Where doors have lintels, a gap without one is more likely the end of a screen or the mouth of an alcove.
    """
    gaps = sorted((gap for gap in gaps if gap in filled or gap.width < ARCHWAY), key=lambda gap: gap not in filled)
    found = _parting([gap for gap in gaps if gap.span != Span.FACES or gap in filled], filled, free, has_lintels)
    mouths = [gap for gap in gaps if gap.span == Span.FACES and gap not in filled]
    return _parting([*found, *mouths], found, free, has_lintels) if mouths and not has_lintels else found


def _parting(gaps: list[Gap], certain: Collection[Gap], free: shapely.Geometry, has_lintels: bool) -> list[Gap]:
    """Closes every gap, then opens again those that part no rooms, the least likely first."""
    pairs = [(gap, gap in certain) for gap in _uncrossed(gaps)]
    if not pairs:
        return []
    cells = shapely.get_parts(free - shapely.union_all([gap.polygon for gap, _ in pairs]))
    cells = cells[~shapely.is_empty(cells)]
    outside = len(cells)
    sides = np.full(2 * len(pairs), outside)
    point, cell = shapely.STRtree(cells).query(shapely.points([s for gap, _ in pairs for s in gap.sides]), "within")
    sides[point] = cell
    widths = 2 * shapely.length(shapely.maximum_inscribed_circle(cells, 10 * SKIN))
    spaces = [*map(Space, shapely.area(cells), widths, np.bincount(sides, minlength=outside)), Space(np.inf, np.inf, 0)]
    space_of, kept = np.arange(outside + 1), []
    for (gap, sure), both in reversed(list(zip(pairs, sides.reshape(-1, 2), strict=True))):
        a, b = space_of[both]
        smaller, larger = sorted([spaces[a], spaces[b]])
        leads_out = outside in (a, b) and gap.span != Span.FACES
        if sure or (a != b and (leads_out or _parts_rooms(gap, smaller, larger, has_lintels))):
            kept.append((gap, sure, both))
        elif a != b and outside not in (a, b):
            space_of[space_of == b] = a
            spaces[a] = Space(
                smaller.area + larger.area, max(smaller.width, larger.width), smaller.gaps + larger.gaps - 2
            )
    return [gap for gap, sure, both in kept if sure or space_of[both[0]] != space_of[both[1]]]


def _parts_rooms(gap: Gap, smaller: Space, larger: Space, has_lintels: bool) -> bool:
    if smaller.area < SMALLEST_ROOM:
        return False
    if gap.width < SLIT or (gap.span == Span.ENDS and gap.width < DOOR):
        return True
    is_off_a_hall = np.inf > larger.area > HALL * smaller.area
    if gap.span == Span.FACES:
        return is_off_a_hall and smaller.gaps == 1
    if gap.width > NECK * (smaller.area**0.5 if gap.width < DOOR else smaller.width):
        return False
    if has_lintels:
        return is_off_a_hall and smaller.area > CUBICLE
    if gap.span == Span.ENDS:
        return True
    if gap.width > DOOR:
        return larger.area > 3 * smaller.area
    return is_off_a_hall or smaller.area > CUBICLE or larger.gaps > 2


def _ends(ring: Floats) -> list[End]:
    """The places where a ring with the wall on its left turns back on itself."""
    lengths = np.hypot(*np.diff(ring, axis=0).T)
    long = lengths > BEVEL
    starts, stops, lengths = ring[:-1][long], ring[1:][long], lengths[long]
    ways, count = (stops - starts) / lengths[:, None], len(lengths)
    following = np.roll(ways, -1, 0)
    turns_left = ways[:, 0] * following[:, 1] - ways[:, 1] * following[:, 0] > -0.1
    ends, searching = [], np.ones(count, bool)
    for step in range(1, min(5, count)):
        searching &= np.roll(turns_left, 1 - step)
        found = searching & ((ways * np.roll(ways, -step, 0)).sum(1) < -0.8)
        searching &= ~found
        for right in np.flatnonzero(found):
            left = (right + step) % count
            way = ways[right] * lengths[right] - ways[left] * lengths[left]
            way /= np.hypot(*way)
            corners = np.array([stops[right], starts[left]])
            tip = (np.concatenate([corners, stops[np.arange(right, right + step) % count]]) @ way).max()
            end = End(corners + np.outer(tip - corners @ way, way), way, float(max(lengths[right], lengths[left])))
            (x, y), (dx, dy) = way, end.corners[1] - end.corners[0]
            if SKIN < x * dy - y * dx < THICKEST_END:
                ends.append(end)
    return ends


def _clear_run(end: End, edges: Floats, tree: shapely.STRtree) -> float:
    """How far the middle of a wall could go on before it met another."""
    start = end.corners.mean(0) + SKIN * end.way
    met = edges[tree.query(shapely.LineString([start, start + WIDEST_GAP * end.way]), "intersects")] - start
    along, across = met @ end.way, met @ [-end.way[1], end.way[0]]
    slopes = across[:, 0] - across[:, 1]
    shares = np.divide(across[:, 0], slopes, out=np.zeros(len(met)), where=slopes != 0)
    return float((along[:, 0] + shares * (along[:, 1] - along[:, 0])).min(initial=np.inf)) + SKIN


def _uncrossed(gaps: list[Gap]) -> list[Gap]:
    if not gaps:
        return []
    cores = shapely.linestrings([[[0.9, 0.1], [0.1, 0.9]] @ gap.ends for gap in gaps])
    zones = shapely.buffer(cores, [gap.thickness / 2 + 6 * SKIN for gap in gaps], cap_style="flat")
    mouths = np.array([gap.span == Span.FACES for gap in gaps])
    cores[mouths] = zones[mouths]  # these come in pairs side by side, one from each wall
    dropped = np.zeros(len(gaps), bool)
    for first, second in sorted(np.sort(shapely.STRtree(zones).query(cores, "intersects").T).tolist()):
        dropped[second] |= first != second and not dropped[first]
    return [gap for gap, is_dropped in zip(gaps, dropped, strict=True) if not is_dropped]
