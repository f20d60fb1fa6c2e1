"""How unlike two rooms are, by what a floor plan shows of them.

Each measure is on a scale on which 1 is a difference that one notices, and about 3 makes another kind of room. The
scales are set by hand, from the sizes of ordinary rooms.
"""

import numpy as np

from ...arrays import Bools, Floats
from ..floor import Floor
from .balconies import LIVED_IN, balcony_odds
from .connections import BEYOND, Connections

CUPBOARD, SERVICE_ROOM = 1.0, 7.5  # square metres at most; the second is a bathroom, a store or a small kitchen
# Steep where use changes: from a cupboard to a service room, and from that to a room to live in.
AREA_MEASURES = (
    (0.3, CUPBOARD, 1.8, 5.0, SERVICE_ROOM, 10, 18, 30, 60, 60_000),
    (-1, 0, 3, 4.1, 5.4, 7.4, 8.2, 9, 9.7, 20),
)
WIDTH_MEASURES = (0.5, 1.2, 2.0, 2.8, 5.0, 500.0), (0.0, 1.0, 1.5, 2.7, 3.2, 8.0)  # a bed and a way past it need 2.7 m
DAYLIGHT = 1.5  # less than a kind apart, since a bathroom may have a window or none
BALCONY = 6.0  # so that no likeness in size puts a bed outside
THROUGH = (1, 2, 3, 5), (0.0, 1.0, 2.2, 2.6)  # by the number of ways out: a dead end, a passage, a hall
HALLWAY = 3.0  # for a way through that is too narrow for anything else
MAIN = 2.0  # for the room that is clearly the largest of its flat
# For a tiny room, by the number of larger service rooms in its flat: the second is mostly a toilet, the third a store.
LESSER = np.array([0.0, 1.5, 5.5])
TINY = (2.4, 3.0), (1.0, 0.0)  # by square metres
# What is left of the other differences between two balconies, and between the main rooms of two flats.
AMONG_BALCONIES, AMONG_MAIN_ROOMS = 0.2, 0.5
SAME_SHAPE = 0.02  # the share by which two rooms of one design may differ

AREA, IS_BALCONY, IS_THROUGH, IS_MAIN, IS_LESSER = 0, 2, 5, 6, 7  # columns of a profile


def profiles_of(connections: Connections, flat: list[int]) -> Floats:
    """(n, k) measures of the rooms of a flat. One that the model does not show, such as its windows, is NaN."""
    floors = [connections.floors[row] for row in flat]
    areas, widths = np.array([floor.polygon.area for floor in floors]), connections.widths[flat]
    outside = balcony_odds(connections, flat, _depths(connections, flat))
    has_windows, has_doors = any(floor.windows for floor in floors), any(floor.doors for floor in floors)
    counts = dict(zip(flat, (1 - outside) * (areas > CUPBOARD), strict=True))  # as a room that a door leads to
    leads_to = [{*connections.doors[row].tolist(), *(connections.ways[row] if has_doors else ())} for row in flat]
    ways = np.array([sum(counts.get(other, 1.0) for other in others) for others in leads_to])
    is_lit = np.array([bool(floor.windows) for floor in floors]) | (areas > 2 * LIVED_IN)
    narrow = np.interp(widths, (2.2, 3.0), (1, 0))
    indoors = 1 - outside
    through = np.interp(ways, *THROUGH) * indoors
    is_service = (areas < SERVICE_ROOM) & (outside < 0.5) & (ways < 1.5)
    larger = (is_service & (areas > 1.1 * areas[:, None])).sum(1)
    return np.column_stack(
        [
            _area_measure(areas),
            np.interp(np.log(np.maximum(widths, 0.1)), np.log(WIDTH_MEASURES[0]), WIDTH_MEASURES[1]),
            BALCONY * outside,
            DAYLIGHT * np.maximum(is_lit, outside) if has_windows else np.full(len(flat), np.nan),
            HALLWAY * narrow * np.interp(ways, (1, 2, 3), (0, 0.4, 1)) * indoors,
            through if has_doors else np.full(len(flat), np.nan),
            MAIN * _mainness(areas * indoors * (1 - narrow / 2) * (1 + through / 5)),
            LESSER[np.minimum(larger, 2)] * np.interp(areas, *TINY) * is_service,
        ]
    )


def by_itself(profiles: Floats) -> Floats:
    """Without the measures of a room's place among others."""
    own = profiles.copy()
    own[:, [IS_THROUGH, IS_MAIN, IS_LESSER]] = np.nan
    return own


def profile_alone(floor: Floor) -> Floats:
    """(1, k), for a room that is in no flat."""
    return by_itself(profiles_of(Connections([floor]), [0]))


def ways_to_understand(profiles: Floats, is_furnished: Bools, has_bed: Bools) -> Floats:
    """(ways, n, k) profiles of an example flat: as its plan has them and, if that differs, as its furniture does.

    Where a bed stands in the main room, the next largest is the living room, which other flats have as their main one.
    """
    areas, main = profiles[:, AREA], np.nan_to_num(profiles[:, IS_MAIN]).argmax()
    may_be_lived_in = (
        is_furnished & ~has_bed & (areas > _area_measure(LIVED_IN)) & (profiles[:, IS_BALCONY] < BALCONY / 2)
    )
    if not (has_bed[main] and may_be_lived_in.any()):
        return profiles[None]
    living, meant = np.where(may_be_lived_in, areas, -np.inf).argmax(), profiles.copy()
    meant[:, IS_MAIN] = MAIN * (np.arange(len(meant)) == living)
    meant[living, IS_THROUGH], meant[has_bed, IS_THROUGH] = np.nan, 0.0
    return np.array([profiles, meant])


def unlikeness(targets: Floats, examples: Floats) -> Floats:
    """(t, e) from their profiles; 0 for twins."""
    differences = np.nan_to_num(np.abs(targets[:, None] - examples)).sum(2)
    shared = np.nan_to_num(np.minimum(targets[:, None], examples))
    differences *= 1 - (1 - AMONG_BALCONIES) * shared[..., IS_BALCONY] / BALCONY
    return differences * (1 - (1 - AMONG_MAIN_ROOMS) * shared[..., IS_MAIN] / MAIN)


def is_same_shape(one: Floor, other: Floor) -> bool:
    """Whether two rooms are as large, as long in outline and have as many openings, however they are turned."""
    measures = [(each.polygon.area, each.polygon.length, len(each.doors), len(each.windows)) for each in (one, other)]
    return bool(np.allclose(measures[0], measures[1], rtol=SAME_SHAPE))


def _area_measure(areas: Floats | float) -> Floats:
    return np.interp(np.log(areas), np.log(AREA_MEASURES[0]), AREA_MEASURES[1])


def _mainness(sizes: Floats) -> Floats:
    """(n,) shares that add up to 1, of which a room that is clearly the largest has nearly all."""
    weights = (sizes / max(sizes.max(), 1e-9)) ** 8
    return weights / max(weights.sum(), 1e-9)


def _depths(connections: Connections, flat: list[int]) -> dict[int, int]:
    """For each room, how many doors it is from the entrance: the room with a front door and the most others."""
    members = set(flat)
    ways = {row: connections.ways[row] & members for row in flat}

    def entrance_rank(row: int) -> tuple[float, float]:
        has_front_door = any(other == BEYOND or other not in members for other in connections.doors[row].tolist())
        return len(ways[row]) + 1.5 * has_front_door, connections.polygons[row].area

    depths = {max(flat, key=entrance_rank): 0}
    waiting = list(depths)
    for row in waiting:  # grows as it goes
        new = sorted(ways[row] - depths.keys())
        depths |= dict.fromkeys(new, depths[row] + 1)
        waiting += new
    return depths
