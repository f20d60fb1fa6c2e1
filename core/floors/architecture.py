"""Tells the architecture around a floor from its furniture, by geometry and by the artist's marks."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from ..arrays import Bools, Floats
from ..geometry.surface import Surface
from ..scene.floor import Floor, Opening
from ..scene.item import ItemShape, footprint
from .ground import HEADROOM
from .openings import Aperture
from .solids import Mark, Solid
from .surroundings import Surroundings

Verdict = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "FINISH", "CEILING"]

REACH = 0.5  # m beyond the outline in which its walls, doors and windows lie
COVERS = 0.85  # of the floor; what spans more encloses or finishes it
FINISH_HEIGHT = 0.08  # m
TOUCH = 0.05  # m


def opening_at(floor: Floor, item: ItemShape, farthest: float = REACH) -> Opening | None:
    """The stretch of the outline that a door, window, gate or street lies at; None if it belongs to another floor."""
    shape, boundary = footprint(item), floor.polygon.boundary
    gap = shape.distance(boundary)
    level = floor.surface.heights(item.centre[None])[0]
    if gap > farthest or (floor.surface.is_level and not (item.top > level - REACH and item.bottom < level + HEADROOM)):
        return None
    near = boundary & shape.buffer(gap + TOUCH, join_style="mitre")
    corners = shapely.get_coordinates(shapely.convex_hull(near))
    if len(corners) < 2:
        return None
    # Where the side wall of a corner is caught too, the longest straight stretch is the opening's.
    stretches = [shapely.get_coordinates(line) for line in shapely.get_parts(shapely.line_merge(near))]
    steps = np.concatenate([np.diff(line, axis=0) for line in stretches] or [np.diff(corners, axis=0)])
    longest = np.hypot(*steps.T).argmax()
    start = np.concatenate([line[:-1] for line in stretches] or [corners])[longest]
    along = steps[longest] / np.hypot(*steps[longest])
    span, reach = (shapely.get_coordinates(shape) - start) @ along, (corners - start) @ along
    first, last = max(span.min(), reach.min()), min(span.max(), reach.max())
    if last - first < min(0.3, item.size.max() / 2):
        return None
    return Opening(start + np.outer([first, last], along), item.bottom - level, item.top - level)


def inherited_mark(solid: Solid) -> Mark | None:
    """A solid's own mark, or else that of its nearest marked ancestor. A picture may be a wall's child, though."""
    source: Solid | None = solid
    while source and source.mark is None:
        source = source.parent
    return None if source is None or (source is not solid and source.mark == "WALL" and source.parts) else source.mark


@dataclass(frozen=True)
class Enclosure:
    """What is known of the walls of a whole storey. They are already cut out of the outlines of its rooms."""

    walls: Set[Solid] = frozenset()
    apertures: Sequence[Aperture] = ()
    barrier: shapely.Geometry | None = None  # what they cover from above, with their doorways
    height: float = np.inf  # above which nothing is in a room

    @cached_property
    def lines(self) -> shapely.STRtree:
        """Of the apertures."""
        return shapely.STRtree([shapely.LineString(aperture.opening.ends) for aperture in self.apertures])


class Architecture:
    """The verdicts on the solids near one room. Those without one are furniture, here or next door."""

    def __init__(
        self, floor: Floor, near: Sequence[Solid], ground: Collection[Solid], around: Surroundings, known: Enclosure
    ) -> None:
        self._floor, self._around = floor, around
        self.verdicts: dict[Solid, Verdict] = dict.fromkeys(known.walls, "WALL")
        self.surface: Surface = floor.surface
        self.ceiling = np.inf  # or the next floor
        self._highest = np.inf if floor.is_outdoors else known.height
        self.blocks: list[ItemShape] = []  # the architecture that may stand inside the outline
        self._decks: list[tuple[shapely.Geometry, float]] = []
        self._take_marks([solid for solid in near if solid not in known.walls])
        if floor.surface.is_level:
            self._find_ceilings([*ground, *(solid for solid in near if solid in known.walls)])
        unmarked = [solid for solid in near if solid not in self.verdicts and solid.mark is None]
        if not unmarked:
            return
        lows, highs = np.array([solid.low for solid in unmarked]), np.array([solid.high for solid in unmarked])
        tops, spans = highs[:, 2] - floor.surface.level, (highs - lows)[:, :2].prod(1)

        def where(mask: Bools) -> list[Solid]:
            return [unmarked[i] for i in np.flatnonzero(mask) if unmarked[i] not in self.verdicts and unmarked[i].parts]

        if floor.surface.is_level:
            self._find_decks(where((tops > HEADROOM) & (spans > floor.polygon.area / 4)))
            self._find_finishes(where((tops > -1e-3) & (tops < FINISH_HEIGHT) & (spans > 0)))
        self._find_enclosures(where(spans > COVERS * floor.polygon.area))

    @property
    def height(self) -> float:
        """Above which nothing is in the room."""
        return min(self.ceiling, self._highest)

    def is_upstairs(self, points: Floats, bottoms: Floats) -> Bools:
        """Whether things at (n, 2) points, beginning at these heights over the floor, are on a floor above."""
        upstairs = bottoms >= self.height - 0.01
        for area, height in self._decks:
            upstairs |= (bottoms >= height - 0.01) & shapely.intersects_xy(area, *points.T)
        return upstairs

    def _take_marks(self, near: Sequence[Solid]) -> None:
        marked = {s: mark for s in near if (s.mark or s.parent) and (mark := inherited_mark(s)) and mark != "TRAVEL"}
        self.verdicts |= marked
        standing = [solid for solid, mark in marked.items() if mark in ("WALL", "OBSTACLE", "STAY") and solid.parts]
        for solid, item in self._around.each(standing).items():
            if marked[solid] == "OBSTACLE" or self._share(item) < COVERS:
                self.blocks.append(item)

    def _share(self, item: ItemShape) -> float:
        """How much of the floor lies within the hull of an item's lowest part."""
        return (footprint(item, base=True).convex_hull & self._floor.polygon).area / self._floor.polygon.area

    def _find_ceilings(self, shells: list[Solid]) -> None:
        """Ceilings that are part of the walls or of the floor's own mesh. The mere tops of walls cover far less."""
        level = self._floor.surface.level
        for solid in shells:
            span = (solid.high - solid.low)[:2].prod()
            is_large = solid.high[2] > level + HEADROOM and span > COVERS * self._floor.polygon.area
            if is_large and self._around.deck(solid, level).area > span / 4:
                self._take_deck(solid, COVERS)

    def _find_decks(self, solids: list[Solid]) -> None:
        """Ceilings and upper floors: level faces overhead."""
        for solid in solids:
            hangs = solid.low[2] > self._floor.surface.level + HEADROOM
            if self._take_deck(solid, 0.25 if hangs else COVERS):
                self.verdicts[solid] = "CEILING" if hangs else "WALL"

    def _take_deck(self, solid: Solid, least_share: float) -> bool:
        polygon, deck = self._floor.polygon, self._around.deck(solid, self._floor.surface.level)
        share = (deck.shadow & polygon).area / polygon.area if deck.area > least_share * polygon.area else 0
        if share > least_share:
            self._decks.append((deck.shadow, deck.height))
        if share > COVERS:
            self.ceiling = min(self.ceiling, deck.height)
        return share > least_share

    def _find_finishes(self, solids: list[Solid]) -> None:
        """Planks, tiles or a fitted carpet: thin pieces of one height that cover the floor between them."""
        items = list(self._around.each(solids).values())
        tops = np.array([item.top for item in items])
        order = np.argsort(tops)
        for layer in np.split(order, np.flatnonzero(np.diff(tops[order]) > 0.002) + 1):
            if sum(items[index].size.prod() for index in layer) < 0.8 * self._floor.polygon.area:
                continue
            covered = shapely.union_all([footprint(items[index]) for index in layer]) & self._floor.polygon
            if covered.area > (0.8 if len(layer) > 2 else 0.95) * self._floor.polygon.area:
                self.verdicts |= {solids[index]: "FINISH" for index in layer}
                self.surface = Surface(max(self.surface.level, float(np.median(tops[layer]))))

    def _find_enclosures(self, solids: list[Solid]) -> None:
        """A ring of walls, a fence, a skirting board or a terrain: too wide to stand on the floor."""
        for solid, item in self._around.each(solids).items():
            base = footprint(item, base=True)
            is_rug = item.top - item.bottom < FINISH_HEIGHT / 2 and (base & self._floor.polygon).area > 0.99 * base.area
            if self._share(item) > COVERS and not is_rug and not self._is_scatter(solid, item):
                self.verdicts[solid] = "WALL"

    def _is_scatter(self, solid: Solid, item: ItemShape) -> bool:
        """Whether a wide mesh is many things. The separate pickets or panels of a fence all stand on the outline."""
        clumps = self._around.clumps(solid, item, self._floor.surface)
        points = shapely.points(np.reshape([clump.matrix[:2, 3] for clump in clumps], (-1, 2)))
        return not shapely.dwithin(self._floor.polygon.boundary, points, REACH / 2).all()
