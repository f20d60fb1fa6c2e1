"""Tells the architecture around a room from its furniture, by geometry and by the artist's marks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.mesh import merged, plan_areas
from ...geometry.polygons import is_wider, points_over
from ...geometry.surface import Surface
from ..dimensions import (
    COVERS,
    FINISH_HEIGHT,
    HANGING,
    HEADROOM,
    LARGEST_OPEN_ROOM,
    REACH,
    RUG_HEIGHT,
    SAME_LEVEL,
    WIDEST_FURNITURE,
)
from ..floor import Floor
from ..item import ItemShape, footprint
from ..items.clumps import clumps_among, clumps_of, components_with_bounds
from ..items.fence_items import fence_objects
from ..objects import SceneObject
from ..verdict import CERTAIN, DOUBTFUL, EVEN, Verdict
from ..walls.ceilings import Ceilings
from ..walls.depths import OutlineGauge
from ..walls.enclosure import Enclosure
from ..walls.ledges import Ledges
from ..walls.linings import WINDOW_SIZE, Linings
from ..walls.lintels import find_lintels
from ..walls.named import find_named
from ..walls.plan import NARROWEST_ROOM
from ..walls.split_off import split_from
from ..walls.stairs import find_stairs

SMALLEST_RING = 2.0  # square metres within a skirting board
AIR = 0.15  # of its box from above, for the area of a frame's faces, both upper and lower
SAME_FINISH = 0.002  # m between the tops of its planks


class Architecture:
    """The verdicts on the objects near one room. Those without one are furniture, here or next door."""

    def __init__(self, floor: Floor, near: Sequence[SceneObject], enclosure: Enclosure) -> None:
        self._floor, self._enclosure, self._index = floor, enclosure, enclosure.index
        self._is_level = floor.surface.is_level or (enclosure.has_walls and not floor.is_outdoors)  # but for bumps
        self._ceilings = Ceilings(floor, self._index)
        self._over_walls = np.inf if floor.is_outdoors else enclosure.height
        self.verdicts = {obj: Verdict("WALL", reason) for obj, reason in enclosure.walls.items()}
        self.close_calls: dict[SceneObject, Verdict] = {}  # the verdicts that only just fail
        self.surface = floor.surface  # raised to the top of a finish
        self.blocks: list[ItemShape] = []  # the architecture that may stand inside the outline

        self._walls = [obj for obj in near if obj in enclosure.walls]
        self._shells = [*enclosure.floor_objects, *self._walls]
        self._take_marks([obj for obj in near if obj not in enclosure.walls])
        if self._is_level:
            for shell in self._shells:
                self._ceilings.take_from_shell(shell)
            self._find_ceilings(self._undecided(near))
            self._find_ceiling_tiles(self._undecided(near))
            self._find_finishes(self._undecided(near))
        self._find_other_ground(self._undecided(near))
        if self._is_level and is_wider(floor.polygon, NARROWEST_ROOM):
            self._find_built_in([obj for obj in self._undecided(near) if obj.meshes])
        self._find_surrounds(self._undecided(near))

    @property
    def ceiling(self) -> float:
        """Its height over the floor, or that of the next floor."""
        return self._ceilings.height

    @property
    def height(self) -> float:
        """Above which nothing is in the room."""
        return min(self.ceiling, self._over_walls)

    def is_upstairs(self, points: Floats, bottoms: Floats) -> Bools:
        """Whether items at (n, 2) points, beginning at these heights over the floor, are on a floor above."""
        return (bottoms >= self.height - SAME_LEVEL) | self._ceilings.are_under(points, bottoms)

    def hangs_on_a_wall(self, shape: ItemShape) -> bool:
        """Whether it has a whole wall behind it. That may stand back from the outline, or have a niche."""
        if self._enclosure.has_room_at(shape.centre) and not shapely.contains_xy(self._floor.polygon, *shape.centre):
            return False
        corners = shapely.get_coordinates(footprint(shape))
        front = (shape.centre + 3 * corners[self._gauge.depths_at(corners).argmax()]) / 4
        point = np.append(front, (shape.bottom + shape.top) / 2 - self._floor.surface.level)
        return self._is_level and self._gauge.is_before_a_wall(point, self._shells)

    def wall_under(self, shape: ItemShape) -> SceneObject | None:
        """The wall on whose own shelf or sill an item stands."""
        level = self._floor.surface.level
        walls = [obj for obj in self._walls if ((obj.low[:2] < shape.centre) & (shape.centre < obj.high[:2])).all()]
        return next((wall for wall in walls if self._index.once(Ledges, wall, level).hold(shape)), None)

    @property
    def _top(self) -> float:
        """Where the walls end or meet the ceiling, over the floor; infinite if neither is known."""
        return min(self.ceiling, self._enclosure.top or np.inf)

    @cached_property
    def _gauge(self) -> OutlineGauge:
        return OutlineGauge(self._floor, self._index)

    def _undecided(self, near: Sequence[SceneObject]) -> list[SceneObject]:
        return [obj for obj in near if obj not in self.verdicts and obj.mark is None]

    def _is_indoors(self) -> bool:
        """A fence or a hedge on the outline of a garden is part of its design."""
        if self._enclosure.has_walls:
            return not self._floor.is_outdoors
        return bool(np.isfinite(self.ceiling) or self._floor.polygon.area < LARGEST_OPEN_ROOM)

    def _take_marks(self, near: Sequence[SceneObject]) -> None:
        standing = []
        for obj in near:
            mark = obj.inherited_mark
            if mark and mark != "TRAVEL":
                self.verdicts[obj] = Verdict(mark, "it is marked so", CERTAIN)
            if mark in ("WALL", "OBSTACLE", "STAY") and obj.meshes:
                standing.append(obj)
        for obj, shape in self._index.shapes(standing).items():
            if self.verdicts[obj].kind == "OBSTACLE" or self._share_within(shape) < COVERS:
                self.blocks.append(shape)

    def _share_within(self, shape: ItemShape) -> float:
        """How much of the floor lies within the hull of a shape's lowest part."""
        return (footprint(shape, base=True).convex_hull & self._floor.polygon).area / self._floor.polygon.area

    def _find_ceilings(self, objects: list[SceneObject]) -> None:
        for obj in objects:
            if self._ceilings.take(obj):
                kind: Literal["CEILING", "WALL"] = "CEILING" if self._ceilings.hangs(obj) else "WALL"
                self.verdicts[obj] = Verdict(kind, "it covers the floor overhead")
            elif self._ceilings.is_roof(obj):
                self.verdicts[obj] = Verdict("CEILING", "it is a roof")

    def _find_ceiling_tiles(self, objects: list[SceneObject]) -> None:
        hanging = [obj for obj in objects if self._ceilings.hangs(obj) and obj.size[2] < HANGING]
        for layer in self._layers(hanging):
            self.verdicts |= dict.fromkeys(layer, Verdict("CEILING", "it is a tile of the ceiling"))

    def _find_finishes(self, objects: list[SceneObject]) -> None:
        """Planks, tiles or a fitted carpet."""
        level = self._floor.surface.level
        for layer in self._layers([obj for obj in objects if -1e-3 < obj.high[2] - level < FINISH_HEIGHT]):
            self.verdicts |= dict.fromkeys(layer, Verdict("FINISH", "it covers the floor"))
            self.surface = Surface(max(self.surface.level, float(np.median([obj.high[2] for obj in layer]))))

    def _layers(self, objects: list[SceneObject]) -> Iterator[list[SceneObject]]:
        """Each set of thin objects of one height that cover the floor between them."""
        polygon, thin = self._floor.polygon, [obj for obj in objects if obj.span > 0 and obj.meshes]
        shapes = list(self._index.shapes(thin).values())
        tops = np.array([shape.top for shape in shapes])
        order = np.argsort(tops)
        for rows in np.split(order, np.flatnonzero(np.diff(tops[order]) > SAME_FINISH) + 1):
            if sum(_area_from_above(thin[row], shapes[row]) for row in rows) < 0.6 * polygon.area:
                continue
            covered = shapely.union_all([footprint(shapes[row]) for row in rows]) & polygon
            if covered.area > (0.8 if len(rows) > 2 else 0.95) * polygon.area:
                yield [thin[row] for row in rows[_not_on_others([shapes[row] for row in rows])]]

    def _find_other_ground(self, objects: list[SceneObject]) -> None:
        """What is about as wide as the floor and no higher: its foundation, a collision twin, a navigation mesh."""
        polygon = self._floor.polygon
        heights = self.surface.heights(points_over(polygon))
        lowest, highest = heights.min() - HEADROOM, heights.max() + FINISH_HEIGHT  # any lower is the storey below
        low = [
            obj for obj in objects if obj.span > COVERS * polygon.area and lowest < obj.high[2] < highest and obj.meshes
        ]
        for obj, shape in self._index.shapes(low).items():
            is_rug = shape.height > 0 and shape.bottom > self.surface.level - SAME_LEVEL and self.surface.is_level
            if not is_rug and (footprint(shape).convex_hull & polygon).area > COVERS * polygon.area:
                self.verdicts[obj] = Verdict("FLOOR", "it is as wide as the floor, and no higher")

    def _find_built_in(self, objects: list[SceneObject]) -> None:
        """Outdoors, only what is in the walls of a house; a fence or a hedge is part of the design."""
        enclosure = self._enclosure
        seen = set(enclosure.in_sight(objects, self._floor))
        shapes = self._index.shapes(objects)
        high = [obj for obj in objects if obj not in seen and shapes[obj].bottom > self.surface.level + HANGING]
        seen.update(obj for obj in high if self.hangs_on_a_wall(shapes[obj]))
        objects = [obj for obj in objects if obj in seen]
        self.verdicts |= dict.fromkeys(
            split_from(self._walls, objects, self._index), Verdict("WALL", "it was split from a wall")
        )
        is_indoors = self._is_indoors()
        if is_indoors and not enclosure.has_walls and np.isinf(self.ceiling):  # it may yet be a small garden
            fences = fence_objects(objects, self._floor, self._index)
            objects = [obj for obj in objects if obj not in fences]
        if is_indoors:
            self._find_stairs(self._undecided(objects))
            self.verdicts |= find_lintels(self._index.shapes(self._undecided(objects)), enclosure)
        self._find_linings(self._undecided(objects if is_indoors else enclosure.in_walls(objects)))
        if is_indoors:
            self._find_beams(self._undecided(objects))
            self.verdicts |= find_named(self._index.shapes(self._undecided(objects)), self._floor)

    def _find_linings(self, objects: list[SceneObject]) -> None:
        """Among whole objects, and then among the clumps of any that may be all the doors or windows in one mesh."""
        self._weigh_linings(objects)
        rest = self._index.items([obj] for obj in self._undecided(objects))
        wide = [item for item in rest if item.shape.size.max() > WIDEST_FURNITURE and item.shape.height > WINDOW_SIZE]
        split = clumps_among(wide, self._index, self.surface)
        if split:
            self._weigh_linings([part for item in rest for part in split.get(item, item.objects)])

    def _weigh_linings(self, objects: list[SceneObject]) -> None:
        for obj, verdict in Linings(self._gauge, objects, self._shells, self._top, self._index).verdicts().items():
            if verdict.confidence > EVEN:
                self.verdicts[obj] = verdict
            elif verdict.confidence > 1 - DOUBTFUL:
                self.close_calls[obj] = verdict

    def _find_beams(self, objects: list[SceneObject]) -> None:
        for obj, shape in self._index.shapes(obj for obj in objects if self._ceilings.hangs(obj)).items():
            if self._ceilings.is_beam(shape, self._top):
                self.verdicts[obj] = Verdict("CEILING", "it runs from wall to wall overhead")

    def _find_stairs(self, objects: list[SceneObject]) -> None:
        shapes = self._index.shapes(objects)
        for obj in find_stairs(shapes, self.surface.level):
            self.verdicts[obj] = Verdict("OBSTACLE", "it is part of a stair")
            self.blocks.append(shapes[obj])

    def _find_surrounds(self, objects: list[SceneObject]) -> None:
        """Walls, a terrain or trim in one mesh: too wide to stand on the floor, or mostly the room's air."""
        polygon, is_walled = self._floor.polygon, self._enclosure.has_walls and not self._floor.is_outdoors
        least = min(COVERS * polygon.area, WIDEST_FURNITURE**2 if is_walled else np.inf)
        wide = [obj for obj in objects if obj.span > least and obj.meshes]
        fences = set() if self._is_indoors() else fence_objects(wide, self._floor, self._index)
        for obj, shape in self._index.shapes(obj for obj in wide if obj not in fences).items():
            base = footprint(shape, base=True)
            is_rug = shape.height < RUG_HEIGHT and (base & polygon).area > 0.99 * base.area
            if self._share_within(shape) > COVERS and not is_rug and not self._is_scatter(obj, shape):
                self.verdicts[obj] = Verdict("WALL", "it runs all round the floor")
            elif is_walled and shape.bottom < self.surface.level + HANGING and _is_frame(obj, shape):
                self.verdicts[obj] = Verdict("FINISH", "it is a thin frame around much of the room", DOUBTFUL)

    def _is_scatter(self, obj: SceneObject, shape: ItemShape) -> bool:
        """Whether a wide mesh is many items. The separate pickets or panels of a fence all stand on the outline."""
        clumps = clumps_of(obj, shape, self._index, self._floor.surface)
        points = shapely.points(np.reshape([clump.matrix[:2, 3] for clump in clumps], (-1, 2)))
        return not shapely.dwithin(self._floor.polygon.boundary, points, REACH / 2).all()


def _area_from_above(obj: SceneObject, shape: ItemShape) -> float:
    """That of its box or, if less, of its faces: a skirting board runs all round a floor, and covers none of it."""
    if shape.area < SMALLEST_RING:
        return shape.area
    return min(shape.area, float(np.abs(plan_areas(merged(obj.meshes))[0]).sum()))


def _is_frame(obj: SceneObject, shape: ItemShape) -> bool:
    """Whether long strips stand around mere air. The joined legs of many desks are as airy, but short."""
    if shape.size.min() < WIDEST_FURNITURE or _area_from_above(obj, shape) > AIR * shape.area:
        return False
    _, low, high = components_with_bounds(merged(obj.meshes))
    return bool((high - low)[:, :2].max() > WIDEST_FURNITURE / 2)


def _not_on_others(shapes: list[ItemShape]) -> Bools:
    """Which are not a rug or a coaster, whose middle lies on a far larger one of them."""
    covered = np.array([footprint(shape) for shape in shapes])
    small, large = shapely.STRtree(covered).query(shapely.points([shape.centre for shape in shapes]), "within")
    areas = shapely.area(covered)
    return ~np.isin(np.arange(len(shapes)), small[areas[large] > 2 * areas[small]])
