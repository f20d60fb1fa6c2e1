"""Doors and windows that are only gaps in walls, and the things that are fitted into them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.polygons import grown
from ..geometry.segments import segments_of
from ..scene.floor import Opening
from ..scene.item import ItemShape, footprint
from .doorways import DOUBLE_DOOR, SLIT, Gap
from .masonry import SKIN, Masonry
from .sections import LOW, MIDDLE

FLUSH = 0.035  # m; a face set back no further is still the wall, and not a leaf or a pane in a reveal
REVEAL = 0.4  # m behind a wall's face in which its door or window sits
NARROWEST = 0.25  # m
LOWEST = 0.25  # m from sill to head
HEAD = 1.8  # m; what begins higher is a lintel
DOOR_HEIGHT = 2.0  # m, where nothing tells
WIDEST_HATCH = 4.0  # m; a longer stretch that is open to the top is a low wall, not a window
FRAME = 0.25  # m that a frame may stand out around its opening
LEAF = 0.2  # m thick, with its handles


@dataclass(frozen=True, eq=False)
class Aperture:
    """An opening as it shows in one face of a wall."""

    opening: Opening
    inward: Floats  # (2,) from the face into the room
    is_door: bool

    def on(self, polygon: shapely.Polygon, reach: float) -> Opening | None:
        """The same opening on the outline of a floor that comes within reach of this face."""
        ends = self.opening.ends
        strip = shapely.LineString(ends + reach * self.inward) & polygon
        if strip.length < NARROWEST:
            return None
        width = float(np.hypot(*(ends[1] - ends[0])))
        way = (ends[1] - ends[0]) / width
        along = (shapely.get_coordinates(strip) - ends[0]) @ way
        ends = ends[0] + np.outer([along.min(), along.max()], way)
        # The floor's own edge may run in front of the face.
        ray = shapely.LineString(ends.mean(0) + np.outer([0, reach], self.inward))
        return replace(self.opening, ends=ends + (ray - polygon).length * self.inward)

    def holds(self, item: ItemShape, level: float, *, is_in_wall: bool) -> bool:
        """Whether a thing is the opening's frame, pane or leaf, shut or open."""
        (start, end), bottom, top = self.opening.ends, level + self.opening.bottom, level + self.opening.top
        width = float(np.hypot(*(end - start)))
        if item.size.max() > width + 2 * FRAME or item.top < bottom - FRAME or item.bottom > top + FRAME:
            return False
        shape = footprint(item)
        frame = np.column_stack([(end - start) / width, self.inward])
        along, depth = (item.centre - start) @ frame
        corners = (shapely.get_coordinates(shape) - start) @ frame
        if (
            is_in_wall
            and -FRAME < along < width + FRAME
            and -REVEAL < depth < FLUSH
            and np.ptp(corners[:, 1]) < 2 * REVEAL
        ):
            return bool(-FLUSH < along < width + FLUSH or item.top - item.bottom > 0.8 * (top - bottom))
        if not (self.is_door and item.bottom < level + LOW and abs(item.top - top) < FRAME):
            return False
        if item.size.min() < LEAF:
            hinges = shapely.points([start, end])
            return bool(0.4 * width < item.size.max() < width + LEAF and shape.dwithin(hinges, LEAF).any())
        (first, back), (last, front) = corners.min(0), corners.max(0)
        return bool(back < -FLUSH and front > 0 and first < FLUSH and last > width - FLUSH)


def apertures_in(masonry: Masonry) -> list[Aperture]:
    """Wherever a face of the walls is missing at some height."""
    faces = shapely.multilinestrings(shapely.get_rings(shapely.get_parts(masonry.covered)))
    missing = [faces - grown(cut.lines, SKIN + FLUSH) for cut in masonry.cuts]
    if not missing:
        return []
    doors = _stretches(missing[0])
    windows = shapely.union_all(missing[1:], grid_size=SKIN / 100) - grown(missing[0], 2 * FLUSH)
    stretches = np.concatenate([doors, _stretches(windows)])
    lengths = np.hypot(*(stretches[:, 1] - stretches[:, 0]).T)
    ways = (stretches[:, 1] - stretches[:, 0]) / lengths[:, None]
    inwards = ways[:, ::-1] * [1, -1]
    middles = shapely.get_coordinates(shapely.shortest_line(faces, shapely.points(stretches.mean(1))))[::2]
    sides = shapely.contains_xy(masonry.covered, *(middles + SKIN / 2 * inwards).T)
    inwards[sides] *= -1
    stretches += ways[:, None] * [[-SKIN - FLUSH], [SKIN + FLUSH]] - SKIN * inwards[:, None]
    profiles = masonry.faces.profiles(middles - SKIN * inwards, inwards, REVEAL)
    apertures = []
    for index, (ends, inward, profile) in enumerate(zip(stretches, inwards, profiles, strict=True)):
        flush = profile[np.abs(profile[:, 0]) < FLUSH + SKIN]
        for bottom, top in _voids(flush):
            if np.isinf(top):  # a wall that is only thicker at its foot goes on behind
                top = min([masonry.faces.top, *profile[(profile[:, 2] > bottom + LOWEST) & (profile[:, 0] < 0), 1]])
                if masonry.faces.top < HEAD or lengths[index] > WIDEST_HATCH:
                    continue
            if top - bottom > LOWEST and bottom < HEAD and (bottom < LOW) == (index < len(doors)):
                apertures.append(Aperture(Opening(ends, bottom, top), inward, bottom < LOW and top > MIDDLE))
                break
    return apertures


def apertures_of(gap: Gap, fillers: Sequence[ItemShape]) -> list[Aperture]:
    """Both faces of a bridged gap. A sill or a pane that stands in it makes it a window."""
    if gap.width < SLIT:
        return []
    sills = [item.top for item in fillers if item.bottom < LOW < item.top < HEAD]
    panes = [item.bottom for item in fillers if LOW < item.bottom < HEAD]
    heads = [item.bottom for item in fillers if item.bottom >= HEAD] or [i.top for i in fillers if i.top > HEAD]
    bottom, top = min(sills or panes, default=0.0), min(heads, default=DOOR_HEIGHT)
    is_door = not bottom and (gap.width < DOUBLE_DOOR or not fillers)
    way = (gap.ends[1] - gap.ends[0]) / gap.width
    ends, across = gap.ends + np.outer([-SKIN, SKIN], way), way[::-1] * [1, -1]
    return [
        Aperture(Opening(ends + inward * (gap.thickness / 2 - SKIN), bottom, top), inward, is_door)
        for inward in (across, -across)
    ]


def _stretches(lines: shapely.Geometry) -> Floats:
    """(n, 2, 2) straight runs; a curved window becomes a few chords."""
    parts = shapely.get_parts(lines)
    joined = shapely.line_merge(shapely.multilinestrings(parts[shapely.length(parts) > 0]))
    pieces = segments_of(joined.simplify(FLUSH))
    return pieces[np.hypot(*(pieces[:, 1] - pieces[:, 0]).T) > NARROWEST]


def _voids(profile: Floats) -> Iterator[tuple[float, float]]:
    """The ranges of height that no row of a profile covers, lowest first."""
    reached = 0.0
    for bottom, top in sorted(profile[:, 1:].tolist()):
        if bottom > reached + SKIN:
            yield reached, bottom
        reached = max(reached, top)
    yield reached, np.inf
