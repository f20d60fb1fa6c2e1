"""Tells a flat's balconies from its rooms, also where no wall or railing is modelled."""

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.polygons import grown
from ..dimensions import REACH
from .connections import BEYOND, Connections

# The cues, as log-odds. They are set by hand, so that one strong cue or several weak ones decide.
MOST_ARE_ROOMS = -2.5
UNWALLED_SIDES = 6.0  # for an outline of which half or more is known to have no wall
LOOKED_INTO = 5.0  # a room that is nearer to the front door has a window onto it
NEEDS_NO_WINDOW = 3.5  # it is large enough to live in, and has none although other rooms have
LIGHTS_A_ROOM = 2.5  # it is behind a large room that has no window, whose light must come through its door
GLAZED_DOOR = 2.0  # that door is wider than a leaf
ON_THE_FACADE = 2.0  # that door is close to a window of the same room
EXPOSED = 4.0  # for each share of its outline beyond a half that has no other room beside it
OWN_WINDOW = -3.0
OFF_A_HALL = -3.0  # no room that it is reached from is large enough to live in
LEADS_ON = -4.0

LIVED_IN = 8.0  # square metres at least
OUTDOOR_STORE = 2.0  # square metres at most, for a room that is reached over a balcony
DOOR_LEAF = 1.3  # m wide at most
NEAR_A_WINDOW = 1.0  # m


def balcony_odds(connections: Connections, flat: list[int], depths: dict[int, int]) -> Floats:
    """(n,) from 0 for a room indoors to 1 for a balcony. `depths` count the doors from the flat's entrance."""
    odds: dict[int, float] = {}
    for row in sorted(flat, key=lambda row: (depths[row], -connections.polygons[row].area)):
        indoors = {other for other, chance in odds.items() if chance < 0.5}
        odds[row] = 1 / (1 + np.exp(-_cues(connections, row, indoors, depths)))
    return np.array([odds[row] for row in flat])


def _cues(connections: Connections, row: int, indoors: set[int], depths: dict[int, int]) -> float:
    """`indoors` are those rooms nearer to the entrance that are no balconies."""
    floors, floor = connections.floors, connections.floors[row]
    doors, windows = connections.doors[row].tolist(), set(connections.windows[row].tolist())
    if depths[row] == 0:
        return MOST_ARE_ROOMS + LEADS_ON
    unwalled = floor.open_sides.length / floor.polygon.exterior.length if floor.open_sides else 0.0
    before = indoors.intersection(doors)
    only_through_it = [other for other in set(doors) & depths.keys() if connections.ways[other] == {row}]
    lived_in = [floors[other] for other in before if floors[other].polygon.area > LIVED_IN]
    ways_in = [door for door, other in zip(floor.doors, doors, strict=True) if other in before]
    lines = shapely.MultiLineString([door.ends for door in ways_in])
    has_windows = any(floors[other].windows for other in depths)
    facade = [shapely.LineString(window.ends) for room in lived_in for window in room.windows]
    return float(
        MOST_ARE_ROOMS
        + UNWALLED_SIDES * min(1.0, 2 * unwalled)
        + LOOKED_INTO * bool(windows & indoors)
        + NEEDS_NO_WINDOW * (has_windows and _is_dark(connections, row))
        + LIGHTS_A_ROOM * (has_windows and any(_is_dark(connections, other) for other in before))
        + GLAZED_DOOR * any(door.width > DOOR_LEAF for door in ways_in)
        + ON_THE_FACADE * any(lines.dwithin(window, NEAR_A_WINDOW) for window in facade)
        + EXPOSED * (_exposed_share(connections, row) - 0.5)
        + OWN_WINDOW * (BEYOND in windows)
        + OFF_A_HALL * (not lived_in)
        + LEADS_ON * any(floors[other].polygon.area > OUTDOOR_STORE for other in only_through_it if other not in before)
    )


def _is_dark(connections: Connections, row: int) -> bool:
    """Whether a room is wide enough to live in, as a hall is not, and yet has no window."""
    return bool(connections.widths[row] ** 2 > LIVED_IN and not connections.floors[row].windows)


def _exposed_share(connections: Connections, row: int) -> float:
    outline = connections.polygons[row].exterior
    others = shapely.union_all([shapely.Polygon(), *grown(connections.polygons[connections.beside[row]], REACH)])
    return float((outline - others).length / outline.length)
