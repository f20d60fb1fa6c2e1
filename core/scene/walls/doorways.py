"""Tells which gaps in the walls are doorways, by the spaces that they would part."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Ints
from .gaps import ARCHWAY, DOUBLE_DOOR, SINGLE_DOOR, SLIT, Between, Gap
from .sections import SKIN

NECK = 0.75  # a doubtful doorway is at most this share of the width of the rooms that it joins
SMALLEST_ROOM = 0.9  # square metres
NOOK = 3.5  # square metres; a smaller space behind a screen is a shower or a nook of its room
HALL = 8  # times the area of a room that opens off it


class Space(NamedTuple):
    """Some floor between walls and gaps."""

    area: float
    width: float  # of the largest circle in it
    gaps: int

    def joined(self, other: "Space") -> "Space":
        """The two as one, without the gap between them."""
        return Space(self.area + other.area, max(self.width, other.width), self.gaps + other.gaps - 2)


def doorways(gaps: list[Gap], filled: Collection[Gap], free: shapely.Geometry, has_lintels: bool) -> list[Gap]:
    """Those gaps that part one room from another or from the outside, given the floor between the walls.

    Where doors have lintels, a gap without one is more likely the end of a screen or the mouth of an alcove.
    """
    gaps = sorted((gap for gap in gaps if gap in filled or gap.width < ARCHWAY), key=lambda gap: gap not in filled)
    doubtful = [gap for gap in gaps if gap.between == Between.FACES and gap not in filled]
    found = _parting([gap for gap in gaps if gap not in doubtful], filled, free, has_lintels)
    if has_lintels or not doubtful:
        return found
    return _parting([*found, *doubtful], found, free, has_lintels)


def _parting(gaps: list[Gap], certain: Collection[Gap], free: shapely.Geometry, has_lintels: bool) -> list[Gap]:
    """Closes every gap, then opens again those that part no rooms, the least likely first."""
    gaps = _uncrossed(gaps)
    if not gaps:
        return []
    spaces, sides = _spaces_between(gaps, free)
    outside = len(spaces) - 1
    joined_into = np.arange(len(spaces))  # the space that each has become a part of
    closed = []
    for gap, both in reversed(list(zip(gaps, sides, strict=True))):
        a, b = joined_into[both]
        if gap in certain:
            closed.append((gap, both))
        elif a != b:
            smaller, larger = sorted([spaces[a], spaces[b]])
            leads_out = outside in (a, b)
            if (leads_out and _is_like_a_door(gap)) or _parts_rooms(gap, smaller, larger, has_lintels):
                closed.append((gap, both))
            elif not leads_out:
                joined_into[joined_into == b] = a
                spaces[a] = smaller.joined(larger)
    return [gap for gap, (a, b) in closed if gap in certain or joined_into[a] != joined_into[b]]


def _spaces_between(gaps: list[Gap], free: shapely.Geometry) -> tuple[list[Space], Ints]:
    """The spaces that remain with all gaps closed, the outside last, and the (n, 2) spaces on the sides of each gap."""
    cells = shapely.get_parts(free - shapely.union_all([gap.polygon for gap in gaps]))
    cells = cells[~shapely.is_empty(cells)]
    sides = np.full(2 * len(gaps), len(cells))
    side, cell = shapely.STRtree(cells).query(shapely.points([point for gap in gaps for point in gap.sides]), "within")
    sides[side] = cell
    widths = 2 * shapely.length(shapely.maximum_inscribed_circle(cells, 10 * SKIN))
    spaces = map(Space, shapely.area(cells), widths, np.bincount(sides, minlength=len(cells)))
    return [*spaces, Space(np.inf, np.inf, 0)], sides.reshape(-1, 2)


def _is_like_a_door(gap: Gap) -> bool:
    return gap.between == Between.ENDS or (gap.between == Between.END_AND_FACE and gap.width < DOUBLE_DOOR)


def _parts_rooms(gap: Gap, smaller: Space, larger: Space, has_lintels: bool) -> bool:
    if smaller.area < SMALLEST_ROOM:
        return False
    if gap.width < SLIT or (gap.between == Between.ENDS and gap.width < SINGLE_DOOR):
        return True
    is_off_a_hall = np.inf > larger.area > HALL * smaller.area
    if not _is_like_a_door(gap):
        return is_off_a_hall and smaller.gaps == 1
    if gap.width > NECK * (smaller.area**0.5 if gap.width < SINGLE_DOOR else smaller.width):
        return False
    if has_lintels:
        return is_off_a_hall and smaller.area > NOOK
    if gap.between == Between.ENDS:
        return True
    if gap.width > SINGLE_DOOR:
        return larger.area > 3 * smaller.area
    return is_off_a_hall or smaller.area > NOOK or larger.gaps > 2


def _uncrossed(gaps: list[Gap]) -> list[Gap]:
    """Of gaps that cross each other, only the first."""
    if not gaps:
        return []
    cores = shapely.linestrings([[[0.9, 0.1], [0.1, 0.9]] @ gap.ends for gap in gaps])
    zones = shapely.buffer(cores, [gap.thickness / 2 + 6 * SKIN for gap in gaps], cap_style="flat")
    in_pairs = np.array([gap.between == Between.FACES for gap in gaps])
    cores[in_pairs] = zones[in_pairs]  # these come in pairs side by side, one from each wall
    dropped = np.zeros(len(gaps), bool)
    for first, second in sorted(np.sort(shapely.STRtree(zones).query(cores, "intersects").T).tolist()):
        dropped[second] |= first != second and not dropped[first]
    return [gap for gap, is_dropped in zip(gaps, dropped, strict=True) if not is_dropped]
