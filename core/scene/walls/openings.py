"""Doors and windows that are only gaps in walls, and the items that are fitted into them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.polygons import grown
from ...geometry.segments import segments_of
from ..dimensions import RUG_HEIGHT
from ..floor import Opening
from ..item import ItemShape, footprint
from .gaps import DOUBLE_DOOR, SLIT, Gap
from .plan import WallPlan
from .sections import LOW, MIDDLE, SKIN

FLUSH = 0.035  # m; a face set back no further is still the wall, and not a leaf or a pane in a reveal
REVEAL = 0.4  # m behind a wall's face in which its door or window sits
NARROWEST_OPENING = 0.25  # m
LOWEST_OPENING = 0.25  # m from sill to head
HEAD = 1.8  # m; what begins higher is a lintel
DOOR_HEIGHT = 2.0  # m, where nothing tells
WIDEST_HATCH = 4.0  # m; a longer stretch that is open to the top is a low wall, not a window
FRAME = 0.25  # m that a frame may stand out around its opening
LEAF = 0.2  # m thick on average, with its handles


@dataclass(frozen=True, eq=False)
class WallOpening:
    """An opening as it shows in one face of a wall."""

    opening: Opening
    inward: Floats  # (2,) from the face into the room
    is_door: bool

    def on(self, polygon: shapely.Polygon, reach: float) -> Opening | None:
        """The same opening on the outline of a floor that comes within reach of this face."""
        ends = self.opening.ends
        strip = shapely.LineString(ends + reach * self.inward) & polygon
        if strip.length < NARROWEST_OPENING:
            return None
        width = self.opening.width
        way = (ends[1] - ends[0]) / width
        along = (shapely.get_coordinates(strip) - ends[0]) @ way
        ends = ends[0] + np.outer([along.min(), along.max()], way)
        # The floor's own edge may run in front of the face.
        ray = shapely.LineString(ends.mean(0) + np.outer([0, reach], self.inward))
        return replace(self.opening, ends=ends + (ray - polygon).length * self.inward)

    def holds(self, shape: ItemShape, level: float, *, is_in_wall: bool) -> bool:
        """Whether an item is the opening's frame, pane or leaf, shut or open."""
        (start, end), bottom, top = self.opening.ends, level + self.opening.bottom, level + self.opening.top
        width = self.opening.width
        if shape.size.max() > width + 2 * FRAME or shape.top < bottom - FRAME or shape.bottom > top + FRAME:
            return False
        covered = footprint(shape)
        frame = np.column_stack([(end - start) / width, self.inward])
        along, depth = (shape.centre - start) @ frame
        corners = (shapely.get_coordinates(covered) - start) @ frame
        is_a_sill = shape.height < RUG_HEIGHT
        is_in_the_way = self.is_door and shape.top < top - FRAME and np.ptp(corners[:, 1]) > FRAME and not is_a_sill
        if (
            is_in_wall
            and not is_in_the_way
            and -FRAME < along < width + FRAME
            and -REVEAL < depth < FLUSH
            and np.ptp(corners[:, 1]) < 2 * REVEAL
        ):
            return bool(-FLUSH < along < width + FLUSH or shape.height > 0.8 * (top - bottom))
        if not (self.is_door and shape.bottom < level + LOW and abs(shape.top - top) < FRAME):
            return False
        if covered.area < LEAF * shape.size.max():
            hinges = shapely.points([start, end])
            return bool(0.4 * width < shape.size.max() < width + LEAF and covered.dwithin(hinges, LEAF).any())
        (first, back), (last, front) = corners.min(0), corners.max(0)
        return bool(back < -FLUSH and front > 0 and first < FLUSH and last > width - FLUSH)


def openings_in_walls(plan: WallPlan) -> list[WallOpening]:
    """Wherever a face of the walls is missing at some height."""
    faces = shapely.multilinestrings(shapely.get_rings(shapely.get_parts(plan.covered)))
    missing = [faces - grown(cut.lines, SKIN + FLUSH) for cut in plan.cuts]
    if not missing:
        return []
    doors = _stretches(missing[0])
    windows = shapely.union_all(missing[1:], grid_size=SKIN / 100) - grown(missing[0], 2 * FLUSH)
    stretches = np.concatenate([doors, _stretches(windows)])
    lengths = np.hypot(*(stretches[:, 1] - stretches[:, 0]).T)
    ways = (stretches[:, 1] - stretches[:, 0]) / lengths[:, None]
    inwards = ways[:, ::-1] * [1, -1]
    middles = shapely.get_coordinates(shapely.shortest_line(faces, shapely.points(stretches.mean(1))))[::2]
    sides = shapely.contains_xy(plan.covered, *(middles + SKIN / 2 * inwards).T)
    inwards[sides] *= -1
    stretches += ways[:, None] * [[-SKIN - FLUSH], [SKIN + FLUSH]] - SKIN * inwards[:, None]
    profiles = plan.faces.profiles(middles - SKIN * inwards, inwards, REVEAL)
    openings = []
    for index, (ends, inward, profile) in enumerate(zip(stretches, inwards, profiles, strict=True)):
        flush = profile[np.abs(profile[:, 0]) < FLUSH + SKIN]
        for bottom, top in _voids(flush):
            if np.isinf(top):  # a wall that is only thicker at its foot goes on behind
                top = min(
                    [plan.faces.top, *profile[(profile[:, 2] > bottom + LOWEST_OPENING) & (profile[:, 0] < 0), 1]]
                )
                if plan.faces.top < HEAD or lengths[index] > WIDEST_HATCH:
                    continue
            if top - bottom > LOWEST_OPENING and bottom < HEAD and (bottom < LOW) == (index < len(doors)):
                openings.append(WallOpening(Opening(ends, bottom, top), inward, bottom < LOW and top > MIDDLE))
                break
    return openings


def openings_of_gap(gap: Gap, fillers: Sequence[ItemShape]) -> list[WallOpening]:
    """Both faces of a bridged gap. A sill or a pane that stands in it makes it a window."""
    if gap.width < SLIT:
        return []
    sills = [shape.top for shape in fillers if shape.bottom < LOW < shape.top < HEAD]
    panes = [shape.bottom for shape in fillers if LOW < shape.bottom < HEAD]
    heads = [shape.bottom for shape in fillers if shape.bottom >= HEAD] or [i.top for i in fillers if i.top > HEAD]
    bottom, top = min(sills or panes, default=0.0), min(heads, default=DOOR_HEIGHT)
    is_door = not bottom and (gap.width < DOUBLE_DOOR or not fillers)
    way = (gap.ends[1] - gap.ends[0]) / gap.width
    ends, across = gap.ends + np.outer([-SKIN, SKIN], way), way[::-1] * [1, -1]
    return [
        WallOpening(Opening(ends + inward * (gap.thickness / 2 - SKIN), bottom, top), inward, is_door)
        for inward in (across, -across)
    ]


def _stretches(lines: shapely.Geometry) -> Floats:
    """(n, 2, 2) straight runs; a curved window becomes a few chords."""
    parts = shapely.get_parts(lines)
    joined = shapely.line_merge(shapely.multilinestrings(parts[shapely.length(parts) > 0]))
    segments = segments_of(joined.simplify(FLUSH))
    return segments[np.hypot(*(segments[:, 1] - segments[:, 0]).T) > NARROWEST_OPENING]


def _voids(profile: Floats) -> Iterator[tuple[float, float]]:
    """The ranges of height that no row of a profile covers, lowest first."""
    reached = 0.0
    for bottom, top in sorted(profile[:, 1:].tolist()):
        if bottom > reached + SKIN:
            yield reached, bottom
        reached = max(reached, top)
    yield reached, np.inf
