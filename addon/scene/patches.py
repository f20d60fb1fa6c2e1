"""Finds the objects that make one floor together: planks, tiles and patches of ground."""

from collections.abc import Callable, Collection

import bpy
import numpy as np
import shapely

from ...core.errors import LikewiseError
from ...core.floors.ground import Ground
from ...core.floors.solids import Solid
from ...core.floors.surroundings import Surroundings
from ...core.geometry.graphs import connected
from ...core.geometry.polygons import grown
from ...core.scene.item import footprint
from ..settings.rooms import FLOOR

GAP = 0.06  # m between planks
THICKEST = 0.35  # m
SAME_TOP = 0.025  # m
PLANK = 1.2, 4  # m wide at most, and so many times as long
TILE = 1.05  # m; too small for a room either way
FEWEST_PLANKS = 3
OVERLAP = 0.6  # m; the floors of two rooms overlap by less, under their wall
LOW_FURNITURE = 1.5  # m; walls and trees stand on the line between two floors too
STRADDLE = 0.3  # m of a piece of furniture on each side of a seam


class Patches:
    """Two floors that merely touch are two floors. It takes the artist's word, or a sign, to make them one."""

    def __init__(
        self,
        surroundings: Surroundings,
        objects: dict[Solid, bpy.types.Object],
        ground_of: Callable[[bpy.types.Object], Ground],
        ignored: Collection[Solid],
    ) -> None:
        self._around, self._objects, self._ground_of, self._ignored = surroundings, objects, ground_of, ignored
        self._floors: dict[Solid, list[Solid]] = {}
        sizes = surroundings.highs - surroundings.lows
        self._is_sheet = (sizes[:, 2] < THICKEST) & (sizes[:, :2].min(1) > sizes[:, 2])

    def floor_with(self, solid: Solid) -> list[Solid]:
        """All pieces of the floor, this one first."""
        if solid not in self._floors:
            found = self._pieces(solid)
            self._floors |= dict.fromkeys(found, found)
        return [solid, *(other for other in self._floors[solid] if other is not solid)]

    def _pieces(self, solid: Solid) -> list[Solid]:
        if (word := self._objects[solid].get(FLOOR)) is not None:
            return [solid, *(s for s in self._around.solids if s is not solid and self._objects[s].get(FLOOR) == word)]
        if solid.high[2] - solid.low[2] > THICKEST or not solid.is_one_mesh:
            return [solid]
        if self._is_plank(solid) and len(planks := self._planks(solid)) >= FEWEST_PLANKS:
            return planks
        pieces = [solid]
        for piece in pieces:
            pieces += [
                other for other in self._level_with(piece, GAP) if other not in pieces and self._join(piece, other)
            ]
        return pieces

    def _level_with(self, solid: Solid, reach: float) -> list[Solid]:
        lows, highs = self._around.lows, self._around.highs
        level = np.flatnonzero(self._is_sheet & (np.abs(highs[:, 2] - solid.high[2]) < SAME_TOP))
        near = ((lows[level, :2] < solid.high[:2] + reach) & (highs[level, :2] > solid.low[:2] - reach)).all(1)
        found = (self._around.solids[index] for index in level[near])
        return [s for s in found if not (s.mark or s in self._ignored or FLOOR in self._objects[s]) and s.is_one_mesh]

    def _is_plank(self, solid: Solid) -> bool:
        width, length = sorted(self._around.each([solid])[solid].size)
        return bool(length < TILE or (width < PLANK[0] and length > PLANK[1] * width) or width < TILE / 2)

    def _planks(self, solid: Solid) -> list[Solid]:
        planks = self._around.each([solid, *(s for s in self._level_with(solid, np.inf) if s is not solid)])
        planks = {plank: item for plank, item in planks.items() if self._is_plank(plank)}
        shapes = [footprint(item) for item in planks.values()]
        labels = connected(len(shapes), *shapely.STRtree(shapes).query(shapes, "dwithin", GAP))
        return [plank for plank, label in zip(planks, labels, strict=True) if label == labels[0]]

    def _join(self, one: Solid, other: Solid) -> bool:
        """Whether two patches overlap widely, or share a piece of furniture. A rug lies within its floor."""
        shared = np.minimum(one.high, other.high)[:2] - np.maximum(one.low, other.low)[:2]
        if any((shared > (patch.high - patch.low)[:2] - GAP).all() for patch in (one, other)) or shared.max() < OVERLAP:
            return False
        try:
            a, b = (self._ground_of(self._objects[patch]).shadow for patch in (one, other))
        except LikewiseError:
            return False
        both = a & b
        if both.area > 0.9 * min(a.area, b.area) or not a.dwithin(b, GAP):
            return False
        return not grown(both, -OVERLAP / 2).is_empty or self._share_furniture(a, b, one.high[2])

    def _share_furniture(self, a: shapely.Geometry, b: shapely.Geometry, level: float) -> bool:
        seam = a & grown(b, GAP)
        near = [] if seam.is_empty else self._around.near(seam, 0)
        low = [s for s in near if level - GAP < s.low[2] and level + GAP < s.high[2] < level + LOW_FURNITURE]
        inner_a, inner_b = grown(a, -STRADDLE), grown(b, -STRADDLE)
        return any(
            shape.intersects(inner_a) and shape.intersects(inner_b) and shape.area < min(a.area, b.area)
            for item in self._around.each(
                [s for s in low if s.parts and not s.mark and s not in self._ignored]
            ).values()
            for shape in [footprint(item, base=True)]
            if item.size.min() > 2 * STRADDLE
        )
