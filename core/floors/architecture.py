"""Tells the architecture around a floor from its furniture, by geometry and by the artist's marks."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal

import numpy as np
import shapely

from ..arrays import Bools, Floats
from ..layout.items import Item
from .floor import Floor, Opening
from .ground import HEADROOM, walkable
from .solids import Solid, merged
from .surface import Surface

Verdict = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "FINISH", "CEILING"]

REACH = 0.5  # m beyond the outline in which its walls, doors and windows lie
GATE_REACH = 3.0  # m
COVERS = 0.85  # of the floor; what spans more encloses or finishes it
FINISH_HEIGHT = 0.08  # m
WALL_THICKNESS = 0.45  # m
PILLAR_WIDTH = 1.0  # m
TOUCH = 0.05  # m


def footprint(item: Item, *, base: bool = False) -> shapely.Polygon:
    """An item's footprint, or that of its lowest part, in the world."""
    own = (item.base if base else None) or item.footprint or shapely.box(*-item.size / 2, *item.size / 2)
    cos, sin = np.cos(item.angle), np.sin(item.angle)
    return shapely.transform(own, lambda points: points @ [[cos, sin], [-sin, cos]] + item.centre)


def opening_at(floor: Floor, item: Item) -> Opening | None:
    """The stretch of the outline that a door, window, gate or street lies at; None if it belongs to another floor."""
    shape, boundary = footprint(item), floor.polygon.boundary
    gap = shape.distance(boundary)
    level = floor.surface.heights(item.centre[None])[0]
    if gap > REACH or (floor.surface.is_level and not (item.top > level - REACH and item.bottom < level + HEADROOM)):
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


class Architecture:
    """The verdicts on the solids near one floor. Those without one are furniture, here or next door."""

    def __init__(
        self,
        floor: Floor,
        near: Sequence[Solid],
        ground: Collection[Solid],
        measure: Callable[[Sequence[Sequence[Solid]]], list[Item]],
    ) -> None:
        self._floor, self._measure = floor, measure
        self.verdicts: dict[Solid, Verdict] = {}
        self.surface: Surface = floor.surface
        self.height = np.inf  # of the ceiling or the next floor
        self._decks: list[tuple[shapely.Geometry, float]] = []
        self._blocks: list[Item] = []
        self._take_marks(near)
        unmarked = [solid for solid in near if solid not in self.verdicts and solid.mark is None]
        if unmarked:
            lows, highs = np.array([solid.low for solid in unmarked]), np.array([solid.high for solid in unmarked])
            level = floor.surface.heights((lows + highs)[:, :2] / 2)
            bottoms, tops, spans = lows[:, 2] - level, highs[:, 2] - level, (highs - lows)[:, :2].prod(1)

            def where(mask: Bools) -> list[Solid]:
                return [
                    unmarked[i] for i in np.flatnonzero(mask) if unmarked[i] not in self.verdicts and unmarked[i].parts
                ]

            if floor.surface.is_level:
                self._find_decks(where((tops > HEADROOM) & (spans > floor.polygon.area / 4)))
                self._find_finishes(where((tops > -1e-3) & (tops < FINISH_HEIGHT) & (spans > 0)))
            self._find_enclosures(where(spans > COVERS * floor.polygon.area))
            if floor.surface.is_level:
                self._find_walls(where((tops > HEADROOM) & (bottoms < 0.3)))

    def is_upstairs(self, points: Floats, bottoms: Floats) -> Bools:
        """Whether things at (n, 2) points, beginning at these heights over the floor, are on a floor above."""
        upstairs = bottoms >= self.height - 0.01
        for area, height in self._decks:
            upstairs |= (bottoms >= height - 0.01) & shapely.intersects_xy(area, *points.T)
        return upstairs

    def blocks(self) -> list[Item]:
        """The architecture that may stand inside the outline."""
        return self._blocks

    def _take_marks(self, near: Sequence[Solid]) -> None:
        for solid in near:
            source: Solid | None = solid
            while source and source.mark is None:
                source = source.parent
            if source is None or source.mark in (None, "TRAVEL"):
                continue
            if source is solid or source.mark != "WALL" or not source.parts:  # a picture may be a wall's child
                self.verdicts[solid] = source.mark  # type: ignore[assignment]
        standing = [s for s, verdict in self.verdicts.items() if verdict in ("WALL", "OBSTACLE", "STAY") and s.parts]
        for solid, item in zip(standing, self._measure([[solid] for solid in standing]), strict=True):
            if self.verdicts[solid] == "OBSTACLE" or self._share(item) < COVERS:
                self._blocks.append(item)

    def _share(self, item: Item) -> float:
        """How much of the floor lies within the hull of an item's lowest part."""
        return (footprint(item, base=True).convex_hull & self._floor.polygon).area / self._floor.polygon.area

    def _find_decks(self, solids: list[Solid]) -> None:
        """Ceilings and upper floors: level faces overhead."""
        polygon, level = self._floor.polygon, self._floor.surface.level
        for solid in solids:
            mesh = merged(solid.parts)
            heights = mesh.vertices[mesh.triangles, 2]
            overhead = (heights.min(1) > level + HEADROOM) & (np.ptp(heights, axis=1) < 0.01)
            deck = walkable(type(mesh)(mesh.vertices, mesh.triangles[overhead])) if overhead.any() else None
            share = (deck.shadow & polygon).area / polygon.area if deck else 0
            hangs = solid.low[2] > level + HEADROOM
            if deck and share > (0.25 if hangs else COVERS):
                self.verdicts[solid] = "CEILING" if hangs else "WALL"
                self._decks.append((deck.shadow, float(heights[overhead].min() - level)))
                if share > COVERS:
                    self.height = min(self.height, self._decks[-1][1])

    def _find_finishes(self, solids: list[Solid]) -> None:
        """Planks, tiles or a fitted carpet: thin pieces of one height that cover the floor between them."""
        items = self._measure([[solid] for solid in solids])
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
        for solid, item in zip(solids, self._measure([[solid] for solid in solids]), strict=True):
            inside = (footprint(item, base=True) & self._floor.polygon).area / footprint(item, base=True).area
            is_rug = item.top - item.bottom < FINISH_HEIGHT / 2 and inside > 0.99
            if self._share(item) > COVERS and not is_rug:
                self.verdicts[solid] = "WALL"

    def _find_walls(self, solids: list[Solid]) -> None:
        """Tall slabs on the outline, and partitions and pillars that rise as high as those."""
        polygon, level = self._floor.polygon, self._floor.surface.level
        solids = [
            solid
            for solid in solids
            if not (
                solid.parent
                and solid.parent.parts
                and solid.parent not in self.verdicts
                and solid.parent.high[2] > level + FINISH_HEIGHT
            )
        ]
        slabs = [
            (solid, item)
            for solid, item in zip(solids, self._measure([[solid] for solid in solids]), strict=True)
            if item.base is None and (item.size.min() < WALL_THICKNESS or item.size.max() < PILLAR_WIDTH)
        ]
        if not slabs:
            return
        centres = np.array([item.centre for _, item in slabs])
        sizes = np.array([item.size for _, item in slabs])
        depths = shapely.distance(polygon.boundary, shapely.points(centres))
        depths *= np.where(shapely.contains_xy(polygon, *centres.T), 1, -1)
        is_long = (sizes.max(1) > 2 * sizes.min(1)) & (sizes.min(1) < WALL_THICKNESS)
        is_wall = is_long & (depths < 0.005) & (depths > -REACH)
        tops = np.array([item.top for _, item in slabs]) - level
        outer = [*tops[is_wall], *(s.high[2] - level for s, verdict in self.verdicts.items() if verdict == "WALL")]
        height = min(self.height, max((top for top in outer if top > HEADROOM), default=np.inf))
        lines_wall = is_long & (depths < sizes.min(1) / 2 + TOUCH)
        if np.isfinite(height):
            to_the_top = (tops > height - TOUCH) & ((tops < height + REACH) | np.isfinite(self.height))
            is_wall |= to_the_top & ~lines_wall
        else:
            is_wall |= lines_wall & (tops > 2.3) & (sizes.max(1) > 1.5)
        for index in np.flatnonzero(is_wall):
            self.verdicts[slabs[index][0]] = "WALL"
            self._blocks.append(slabs[index][1])
