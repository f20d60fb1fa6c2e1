"""Finds the objects that make one floor together: planks, tiles and slabs of ground."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import shapely

from ...errors import LikewiseError
from ...geometry.graphs import connected
from ...geometry.indexing import members_of
from ...geometry.mesh import MeshInstance, merged
from ...geometry.polygons import grown
from ..dimensions import REACH, STEP, WALL_FOOT
from ..item import footprint
from ..items.index import SceneIndex
from ..objects import SceneObject, object_bounds, object_middles
from .walkable import FEWEST_PLANKS, TILE, Walkable, levelled, walkable_floor

PLANK_GAP = 0.06  # m
THICKEST_FLOOR = 0.35  # m
SAME_TOP = 0.025  # m
PLANK = 1.2, 4  # m wide at most, and so many times as long
FEWEST_MODULES = 4
MODULE = 2.1, 6.1  # m a side; a smaller square is no room, and one up to the larger may be a module of a kit
OVERLAP = 0.6  # m; the floors of two rooms overlap by less, under their wall
LOW_FURNITURE = 1.5  # m; walls and trees stand on the line between two floors too
STRADDLE = 0.3  # m of an item on each side of a seam


def touching(objects: Sequence[SceneObject]) -> list[list[SceneObject]]:
    """The objects that a script names together, divided into those that may make one floor."""
    lows, highs = np.nan_to_num(object_bounds(objects))
    boxes = shapely.box(*lows[:, :2].T, *highs[:, :2].T)
    a, b = shapely.STRtree(boxes).query(boxes, "dwithin", PLANK_GAP)
    is_level = (lows[a, 2] < highs[b, 2] + STEP) & (lows[b, 2] < highs[a, 2] + STEP)
    labels = connected(len(objects), a[is_level], b[is_level])
    return [[objects[row] for row in rows] for rows in members_of(labels)] if objects else []


class JoinedFloors:
    """Two floors that merely touch are two floors. It takes the artist's word, or a sign, to make them one."""

    def __init__(self, index: SceneIndex, ignored: Collection[SceneObject]) -> None:
        self._index, self._ignored = index, ignored
        self._floors: dict[SceneObject, list[SceneObject]] = {}
        sizes = index.highs - index.lows
        self._is_sheet = (sizes[:, 2] < THICKEST_FLOOR) & (sizes[:, :2].min(1) > sizes[:, 2])

    def objects_with(self, obj: SceneObject) -> list[SceneObject]:
        """All objects of the floor, this one first."""
        if obj not in self._floors:
            found = self._find(obj)
            self._floors |= dict.fromkeys(found, found)
        return [obj, *(other for other in self._floors[obj] if other is not obj)]

    def outlines_of(self, objects: Sequence[SceneObject]) -> tuple[Walkable, list[shapely.Polygon]]:
        """The walkable top of some objects together, and its outlines with the gaps between them closed."""
        if len(objects) == 1:
            walkable = self._walkable(objects[0])
            return walkable, walkable.outlines
        walkable = levelled(Walkable(merged(MeshInstance(self._walkable(obj).mesh, np.eye(4)) for obj in objects)))
        closed = grown(grown(walkable.shadow, PLANK_GAP / 2), -PLANK_GAP / 2).simplify(PLANK_GAP / 20)
        return walkable, sorted(
            shapely.get_parts(closed), key=lambda outline: (-round(outline.area, 2), outline.bounds)
        )

    def _walkable(self, obj: SceneObject) -> Walkable:
        return self._index.once(walkable_floor, obj)

    def _find(self, obj: SceneObject) -> list[SceneObject]:
        if obj.marks.floor is not None:
            others = (other for other in self._index.visible if other is not obj)
            return [obj, *(other for other in others if other.marks.floor == obj.marks.floor)]
        if obj.size[2] > THICKEST_FLOOR or not obj.meshes:
            return [obj]
        planks = self._planks(obj) if self._is_plank(obj) else []
        if len(planks) >= FEWEST_PLANKS:
            return planks
        modules = self._modules(obj)
        slabs = modules if len(modules) >= FEWEST_MODULES and self._are_one_floor(modules) else [obj]
        for slab in slabs:  # grows as it goes
            beside = [other for other in self._level_with(slab, PLANK_GAP) if other not in slabs]
            slabs += [other for other in beside if self._are_one(slab, other)]
        return slabs

    def _level_with(self, obj: SceneObject, reach: float) -> list[SceneObject]:
        """The unmarked sheets within reach whose top is as high."""
        lows, highs = self._index.lows, self._index.highs
        level = np.flatnonzero(self._is_sheet & (np.abs(highs[:, 2] - obj.high[2]) < SAME_TOP))
        near = ((lows[level, :2] < obj.high[:2] + reach) & (highs[level, :2] > obj.low[:2] - reach)).all(1)
        found = [self._index.visible[row] for row in level[near]]
        return [other for other in found if self._is_free(other) and other.marks.floor is None and other.meshes]

    def _is_free(self, obj: SceneObject) -> bool:
        return not obj.mark and obj not in self._ignored

    def _is_plank(self, obj: SceneObject) -> bool:
        width, length = sorted(self._index.shapes([obj])[obj].size)
        return bool(length < TILE or (width < PLANK[0] and length > PLANK[1] * width) or width < TILE / 2)

    def _planks(self, first: SceneObject) -> list[SceneObject]:
        return self._abutting(first, self._is_plank)

    def _modules(self, first: SceneObject) -> list[SceneObject]:
        """The abutting sheets that are as large as this one, or are a half or a quarter of it."""
        size = np.sort(self._index.shapes([first])[first].size)
        if size[1] > MODULE[1] or size[1] > 2 * size[0] + PLANK_GAP:
            return [first]

        def is_module(obj: SceneObject) -> bool:
            sides = np.sort(self._index.shapes([obj])[obj].size)[:, None]
            return bool((np.abs(sides - size[1] * np.array([0.5, 1])) < PLANK_GAP).any(1).all()) or obj is first

        modules = self._abutting(first, is_module)
        return [*modules, *filter(is_module, self._in_holes(modules))] if len(modules) >= FEWEST_MODULES else modules

    def _in_holes(self, modules: list[SceneObject]) -> list[SceneObject]:
        """The sheets between some modules that begin as low as those, but carry pebbles or a grating."""
        covered = shapely.union_all([footprint(shape) for shape in self._index.shapes(modules).values()])
        near = [obj for obj in self._index.near(covered, PLANK_GAP) if self._is_free(obj) and obj.meshes]
        near = [obj for obj in near if obj.marks.floor is None]
        sheets = [
            obj for obj in near if abs(obj.low[2] - modules[0].low[2]) < SAME_TOP and obj.size[2] < THICKEST_FLOOR
        ]
        middles = shapely.points(object_middles(sheets))
        return [
            sheets[row] for row in np.flatnonzero(covered.convex_hull.contains(middles) & ~covered.contains(middles))
        ]

    def _abutting(self, first: SceneObject, counts: Callable[[SceneObject], bool]) -> list[SceneObject]:
        """The sheets that count, and are level with the first and connected to it."""
        shapes = self._index.shapes([first, *(obj for obj in self._level_with(first, np.inf) if obj is not first)])
        sheets = [obj for obj in shapes if counts(obj)]
        covered = [footprint(shapes[sheet]) for sheet in sheets]
        labels = connected(len(sheets), *shapely.STRtree(covered).query(covered, "dwithin", PLANK_GAP))
        return [sheet for sheet, label in zip(sheets, labels, strict=True) if label == labels[0]]

    def _are_one_floor(self, modules: list[SceneObject]) -> bool:
        """Whether each is too small for a room, or walls stand on them, but leave most open to a neighbour."""
        shapes = self._index.shapes(modules)
        if shapes[modules[0]].size.max() < MODULE[0]:
            return True
        covered = np.array([footprint(shape) for shape in shapes.values()])
        whole, level = shapely.union_all(grown(covered, PLANK_GAP)), modules[0].high[2]
        near = [obj for obj in self._index.near(whole, REACH) if obj.mark == "WALL" or self._is_free(obj)]
        near = [obj for obj in near if obj.low[2] < level + WALL_FOOT]
        tall = self._index.shapes(obj for obj in near if obj.high[2] > level + LOW_FURNITURE and obj.meshes)
        walls = [shape for shape in tall.values() if shape.size.min() < shape.size.max() / 3]
        walled = shapely.union_all(grown(np.array([shapely.Polygon(), *map(footprint, walls)]), STRADDLE))
        open_seams = shapely.difference(shapely.boundary(covered), walled | grown(whole.boundary, STRADDLE))
        are_open = shapely.length(open_seams) > shapes[modules[0]].size.min() / 2
        return bool(sum(shape.size.max() for shape in walls) > whole.boundary.length / 3 and are_open.mean() > 0.5)

    def _are_one(self, one: SceneObject, other: SceneObject) -> bool:
        """Whether two slabs overlap widely, or share an item. A rug lies within its floor."""
        shared = np.minimum(one.high, other.high)[:2] - np.maximum(one.low, other.low)[:2]
        if any((shared > slab.size[:2] - PLANK_GAP).all() for slab in (one, other)) or shared.max() < OVERLAP:
            return False
        try:
            a, b = self._walkable(one).shadow, self._walkable(other).shadow
        except LikewiseError:
            return False
        both = a & b
        if both.area > 0.9 * min(a.area, b.area) or not a.dwithin(b, PLANK_GAP):
            return False
        return not grown(both, -OVERLAP / 2).is_empty or self._share_furniture(a, b, one.high[2])

    def _share_furniture(self, a: shapely.Geometry, b: shapely.Geometry, level: float) -> bool:
        seam = a & grown(b, PLANK_GAP)
        near = [] if seam.is_empty else self._index.near(seam, 0)
        near = [obj for obj in near if obj.low[2] > level - PLANK_GAP and self._is_free(obj)]
        low = [obj for obj in near if level + PLANK_GAP < obj.high[2] < level + LOW_FURNITURE and obj.meshes]
        inner_a, inner_b = grown(a, -STRADDLE), grown(b, -STRADDLE)
        wide = [shape for shape in self._index.shapes(low).values() if shape.size.min() > 2 * STRADDLE]
        bases = [footprint(shape, base=True) for shape in wide]
        return any(
            base.intersects(inner_a) and base.intersects(inner_b) and base.area < min(a.area, b.area) for base in bases
        )
