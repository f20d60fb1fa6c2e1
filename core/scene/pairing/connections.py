"""Which rooms a door, a window or only a wall lies between."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.polygons import grown, widest_circle
from ..dimensions import HEADROOM, REACH, TRIM_TOUCH
from ..floor import Floor, Opening
from ..rooms.purpose import LARGEST_ROOM

BEYOND = -1  # in place of a room: the street, the stairs or the open air
DEEPEST_REVEAL = 0.8  # m between the two faces of one opening
NARROWEST_WAY = 0.5  # m
PARALLEL = 0.9  # the cosine between those faces, at least


def may_be_in_a_flat(floor: Floor) -> bool:
    """A large floor with no door is a lot or a field."""
    return not floor.is_outdoors and (bool(floor.doors) or floor.polygon.area < LARGEST_ROOM)


class Connections:
    """Among any rooms indoors, on any storeys. Each is known by its row in `floors`."""

    def __init__(self, floors: Sequence[Floor]) -> None:
        self.floors = floors
        self.polygons = np.array([floor.polygon for floor in floors], dtype=object)
        self._levels = np.array([floor.surface.level for floor in floors])

    @cached_property
    def doors(self) -> list[Ints]:
        """For each room, the room that each of its doors leads to."""
        return self._far_sides([floor.doors for floor in self.floors])

    @cached_property
    def windows(self) -> list[Ints]:
        """For each room, the room that each of its windows looks into."""
        return self._far_sides([floor.windows for floor in self.floors])

    @cached_property
    def beside(self) -> list[Ints]:
        """For each room, those that are no more than a wall away."""
        rooms, others = shapely.STRtree(self.polygons).query(self.polygons, "dwithin", REACH)
        counts = (rooms != others) & self._are_level(rooms, others)
        return [np.sort(others[counts & (rooms == row)]) for row in range(len(self.floors))]

    @cached_property
    def ways(self) -> list[set[int]]:
        """For each room, those that it has a door to, or is open to."""
        ways: list[set[int]] = [set() for _ in self.floors]
        for row, doors in enumerate(self.doors):
            for other in {*doors.tolist(), *self._open_to(row)} - {BEYOND}:
                ways[row].add(other)
                ways[other].add(row)
        return ways

    def is_sealed(self, row: int) -> bool:
        """Whether a room has no way in although those around it have, as a shaft or a light well has not."""
        is_among_doors = any(self.floors[other].doors for other in self.beside[row])
        return is_among_doors and not self.floors[row].doors and not self.ways[row]

    @cached_property
    def widths(self) -> Floats:
        """(n,) of the widest circle in each room."""
        return np.array([widest_circle(polygon, polygon.area**0.5 / 100)[1] for polygon in self.polygons])

    def _open_to(self, row: int) -> list[int]:
        """The rooms whose floors meet its own with no wall between. Where no doors are modelled, all beside it."""
        floor = self.floors[row]
        beside = self.beside[row] if may_be_in_a_flat(floor) else self.beside[row][:0]
        if not any(self.floors[other].doors for other in (row, *beside)):
            return beside.tolist()
        meeting = shapely.intersection(floor.polygon.exterior, grown(self.polygons[beside], TRIM_TOUCH))
        meets = shapely.length(meeting) > NARROWEST_WAY
        has_no_walls = bool(floor.doors) and meets.all()  # then only the doors tell
        return [] if has_no_walls else beside[meets].tolist()

    def _are_level(self, rooms: Ints, others: Ints) -> Bools:
        return np.abs(self._levels[rooms] - self._levels[others]) < HEADROOM / 2

    def _far_sides(self, openings: list[tuple[Opening, ...]]) -> list[Ints]:
        """Two rooms share an opening if each has one, and those are face to face."""
        counts = [len(each) for each in openings]
        rooms = np.repeat(np.arange(len(counts)), counts)
        ends = np.reshape([opening.ends for each in openings for opening in each], (-1, 2, 2))
        middles, steps = ends.mean(1), ends[:, 1] - ends[:, 0]
        widths = np.maximum(np.hypot(*steps.T), 1e-9)
        along, lines = steps / widths[:, None], shapely.linestrings(ends)
        a, b = shapely.STRtree(lines).query(lines, "dwithin", DEEPEST_REVEAL)
        offsets = middles[b] - middles[a]
        are_facing = (
            (rooms[a] != rooms[b])
            & self._are_level(rooms[a], rooms[b])
            & (np.abs((along[a] * along[b]).sum(1)) > PARALLEL)
            & (np.abs((along[a] * offsets).sum(1)) < np.maximum(widths[a], widths[b]) / 2)
        )
        order = np.flatnonzero(are_facing)[np.argsort(-np.hypot(*offsets[are_facing].T), kind="stable")]
        far = np.full(len(rooms), BEYOND)
        far[a[order]] = rooms[b[order]]  # the nearest is written last
        return np.split(far, np.cumsum(counts)[:-1])
