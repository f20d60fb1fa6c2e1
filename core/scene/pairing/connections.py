"""Which rooms a door, a window or only a wall lies between."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Ints
from ..dimensions import HEADROOM, REACH
from ..floor import Floor, Opening

BEYOND = -1  # in place of a room: the street, the stairs or the open air
DEEPEST_REVEAL = 0.8  # m between the two faces of one opening
PARALLEL = 0.9  # the cosine between those faces, at least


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

    def _are_level(self, rooms: Ints, others: Ints) -> Ints:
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
