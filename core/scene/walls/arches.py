"""Two spaces that only a wide arch parts are one room, such as a double living room."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

import shapely

from ...geometry.polygons import grown, largest_polygon, overlap
from ..dimensions import HEADROOM, REACH
from ..floor import Floor, Opening
from ..items.index import SceneIndex
from ..objects import SceneObject
from .plan import WallPlan
from .sections import LOW, STRAIGHT, faces_of

NARROWEST_ARCH = 2.4  # m, which is more than a double door
ARCHED = 0.7  # of the side along which the two spaces meet
VERANDA = 0.3  # more of its outline is open than of the room's, if a space behind a wide opening is outside


class Arches:
    """In some walls. An opening in which one of the `loose` objects is a leaf or a pane is a door."""

    def __init__(self, plan: WallPlan, loose: Collection[SceneObject], index: SceneIndex) -> None:
        self._plan, self._loose, self._index = plan, loose, index

    def joined(self, rooms: list[Floor]) -> list[Floor]:
        """The same rooms, in which two that an arch joins stand as one, in the place of the first."""
        for one, other in combinations([room for room in rooms if _wide_doors(room) and not room.is_outdoors], 2):
            is_veranda = abs(_open_share(one) - _open_share(other)) > VERANDA
            if not is_veranda and one.polygon.dwithin(other.polygon, REACH) and (both := self._as_one(one, other)):
                return self.joined([both if room is one else room for room in rooms if room is not other])
        return rooms

    def _as_one(self, one: Floor, other: Floor) -> Floor | None:
        lines = [shapely.MultiLineString([door.ends for door in _wide_doors(room)]) for room in (one, other)]
        zone = overlap(*shapely.buffer(lines, REACH, cap_style="flat"))
        side = one.polygon.exterior & grown(other.polygon, one.polygon.distance(other.polygon) + STRAIGHT)
        width = (lines[0] & zone).length
        if zone.is_empty or width < ARCHED * side.length or self._is_shut(zone, width, one.surface.level):
            return None
        parts = [zone - self._plan.standing, one.polygon, other.polygon]
        open_sides = [room.open_sides for room in (one, other) if room.open_sides]
        return replace(
            one,
            polygon=largest_polygon(shapely.union_all(parts)).simplify(STRAIGHT),
            doors=tuple(
                door for door in (*one.doors, *other.doors) if not shapely.contains_xy(zone, *door.ends.mean(0))
            ),
            windows=(*one.windows, *other.windows),
            open_sides=shapely.union_all(open_sides) if open_sides else None,
        )

    def _is_shut(self, zone: shapely.Geometry, width: float, level: float) -> bool:
        """A frame alone has little at the height of a knee."""
        tall = [obj for obj in self._index.near(zone, 0) if obj in self._loose and obj.size[2] > HEADROOM]
        return sum((faces_of(obj, level, self._index).section(LOW).lines & zone).length for obj in tall) > width / 2


def _wide_doors(room: Floor) -> list[Opening]:
    return [door for door in room.doors if door.width > NARROWEST_ARCH]


def _open_share(room: Floor) -> float:
    return float(room.open_sides.length / room.polygon.exterior.length) if room.open_sides else 0.0
