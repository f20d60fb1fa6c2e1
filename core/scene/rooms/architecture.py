"""Tells the architecture around a room from its furniture, by geometry and by the artist's marks."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.surface import Surface
from ..dimensions import COVERS, FINISH_HEIGHT, REACH, RUG_HEIGHT, SAME_LEVEL
from ..floor import Floor
from ..item import ItemShape, footprint
from ..items.clumps import clumps_of
from ..objects import SceneObject
from ..verdict import CERTAIN, Verdict
from ..walls.ceilings import Ceilings
from ..walls.enclosure import Enclosure

SAME_FINISH = 0.002  # m between the tops of its planks


class Architecture:
    """The verdicts on the objects near one room. Those without one are furniture, here or next door."""

    def __init__(self, floor: Floor, near: Sequence[SceneObject], enclosure: Enclosure) -> None:
        self._floor, self._index = floor, enclosure.index
        self._ceilings = Ceilings(floor, self._index)
        self._over_walls = np.inf if floor.is_outdoors else enclosure.height
        self.verdicts = {obj: Verdict("WALL", reason) for obj, reason in enclosure.walls.items()}
        self.surface = floor.surface  # raised to the top of a finish
        self.blocks: list[ItemShape] = []  # the architecture that may stand inside the outline

        self._take_marks([obj for obj in near if obj not in enclosure.walls])
        if floor.surface.is_level:
            for shell in (*enclosure.floor_objects, *(obj for obj in near if obj in enclosure.walls)):
                self._ceilings.take_from_shell(shell)
            self._find_ceilings(self._undecided(near))
            self._find_finishes(self._undecided(near))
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

    def _undecided(self, near: Sequence[SceneObject]) -> list[SceneObject]:
        return [obj for obj in near if obj not in self.verdicts and obj.mark is None]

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

    def _find_finishes(self, objects: list[SceneObject]) -> None:
        """Planks, tiles or a fitted carpet: thin objects of one height that cover the floor between them."""
        level, polygon = self._floor.surface.level, self._floor.polygon
        thin = [obj for obj in objects if -1e-3 < obj.high[2] - level < FINISH_HEIGHT and obj.span > 0 and obj.meshes]
        shapes = list(self._index.shapes(thin).values())
        tops = np.array([shape.top for shape in shapes])
        order = np.argsort(tops)
        for rows in np.split(order, np.flatnonzero(np.diff(tops[order]) > SAME_FINISH) + 1):
            if sum(shapes[row].area for row in rows) < 0.8 * polygon.area:
                continue
            covered = shapely.union_all([footprint(shapes[row]) for row in rows]) & polygon
            if covered.area > (0.8 if len(rows) > 2 else 0.95) * polygon.area:
                self.verdicts |= {thin[row]: Verdict("FINISH", "it covers the floor") for row in rows}
                self.surface = Surface(max(self.surface.level, float(np.median(tops[rows]))))

    def _find_surrounds(self, objects: list[SceneObject]) -> None:
        """A ring of walls, a fence, a skirting board or a terrain: too wide to stand on the floor."""
        polygon = self._floor.polygon
        least = COVERS * polygon.area
        for obj, shape in self._index.shapes(obj for obj in objects if obj.span > least and obj.meshes).items():
            base = footprint(shape, base=True)
            is_rug = shape.height < RUG_HEIGHT and (base & polygon).area > 0.99 * base.area
            if self._share_within(shape) > COVERS and not is_rug and not self._is_scatter(obj, shape):
                self.verdicts[obj] = Verdict("WALL", "it runs all round the floor")

    def _is_scatter(self, obj: SceneObject, shape: ItemShape) -> bool:
        """Whether a wide mesh is many items. The separate pickets or panels of a fence all stand on the outline."""
        clumps = clumps_of(obj, shape, self._index, self._floor.surface)
        points = shapely.points(np.reshape([clump.matrix[:2, 3] for clump in clumps], (-1, 2)))
        return not shapely.dwithin(self._floor.polygon.boundary, points, REACH / 2).all()
