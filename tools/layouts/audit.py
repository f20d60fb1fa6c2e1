"""Measures a plan with plain polygons, and with none of the solver's own geometry."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.layout.plan import Plan
from likewise.core.scene.floor import Floor
from likewise.core.scene.item import ItemShape

SLIVER = 0.02  # the share of a footprint by which an overlap may grow
ON_WALL, WALL_PLAY = 0.12, 0.03  # metres
DOORWAY = 0.6
RUG, TREE = 0.06, 2.4  # heights


def moved(points: Floats, motion: Floats) -> Floats:
    """(..., 2) points under a level (4, 4) motion."""
    return points @ motion[:2, :2].T + motion[:2, 3]


def in_world(item: ItemShape, local: Floats) -> Floats:
    cos, sin = np.cos(item.angle), np.sin(item.angle)
    return local @ np.array([[cos, sin], [-sin, cos]]) + item.centre


def outline_of(item: ItemShape, motion: Floats | None = None) -> shapely.Polygon:
    """What an item covers, or a tree's trunk; with a motion, what its copy does."""
    shape = item.base if item.base and item.top - item.bottom > TREE else item.footprint
    shape = shape or shapely.box(*-item.size / 2, *item.size / 2)
    return shapely.transform(shape, lambda xy: moved(in_world(item, xy), np.eye(4) if motion is None else motion))


class Audit:
    """Arrays have one row for each copy of the plan. Floors are taken to be level."""

    def __init__(self, example: Floor, items: Sequence[ItemShape], target: Floor, plan: Plan) -> None:
        self.example, self.target, self.plan = example, target, plan
        self.items = [items[index] for index in plan.items]
        self.before: Any = np.array([outline_of(item) for item in self.items])
        self.after: Any = np.array([outline_of(*pair) for pair in zip(self.items, plan.motions, strict=True)])
        self.low, self.high = np.reshape([(i.bottom, i.top) for i in self.items], (-1, 2)).T - example.surface.level
        self.solid = self.high > RUG

    def faults(self) -> list[str]:
        """Every broken rule, with the name of an item that breaks it."""
        if not self.items:
            return []
        rules = {
            "outside": self._outside,
            "overlaps": self._overlapping,
            "off its wall": self._off_wall,
            "in a doorway": self._in_doorway,
        }
        return [f"{self.items[row].name}: {rule}" for rule, test in rules.items() for row in test()]

    def together(self) -> float:
        """The share of touching pairs that are still within 15 cm; NaN if none touched."""
        i, j = shapely.STRtree(self.before).query(self.before, "dwithin", 0.05)
        pairs = (i < j) & self.solid[i] & self.solid[j]
        return (
            float(shapely.dwithin(self.after[i[pairs]], self.after[j[pairs]], 0.15).mean()) if pairs.any() else np.nan
        )

    def likeness(self) -> float:
        """The correlation of the distances between items, before and after; NaN for fewer than four."""
        if self.solid.sum() < 4:
            return np.nan
        i, j = np.triu_indices(self.solid.sum(), 1)
        old, new = (shapely.centroid(shapes[self.solid]) for shapes in (self.before, self.after))
        return float(np.corrcoef(shapely.distance(old[i], old[j]), shapely.distance(new[i], new[j]))[0, 1])

    def _outside(self) -> Any:
        old = shapely.area(shapely.difference(self.before, self.example.polygon))
        new = shapely.area(shapely.difference(self.after, self.target.polygon))
        return np.flatnonzero(new > old + SLIVER * shapely.area(self.before))

    def _overlapping(self) -> Any:
        i, j = shapely.STRtree(self.after).query(self.after, "intersects")
        level = (i < j) & (self.solid[i] == self.solid[j]) & (self.low[i] < self.high[j]) & (self.low[j] < self.high[i])
        i, j = i[level], j[level]
        old, new = (shapely.area(shapely.intersection(shapes[i], shapes[j])) for shapes in (self.before, self.after))
        areas = shapely.area(self.before)
        return j[new > old * (self.plan.items[i] != self.plan.items[j]) + SLIVER * np.minimum(areas[i], areas[j])]

    def _off_wall(self) -> Any:
        """An item keeps its back on a wall if that was on one, and otherwise any side that was."""
        rows = []
        for row in np.flatnonzero(self.solid & shapely.dwithin(self.before, self.example.polygon.boundary, ON_WALL)):
            item = self.items[row]
            middles = in_world(item, np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]) * item.size / 2)
            old = shapely.distance(shapely.points(middles), self.example.polygon.boundary)
            new = shapely.distance(shapely.points(moved(middles, self.plan.motions[row])), self.target.polygon.boundary)
            sides = slice(1) if old[0] <= ON_WALL else slice(None)
            if old.min() <= ON_WALL and new[sides].min() > old[sides][old[sides] <= ON_WALL].max() + WALL_PLAY:
                rows.append(row)
        return rows

    def _in_doorway(self) -> Any:
        ways = [shapely.LineString(door.ends).buffer(DOORWAY, cap_style="flat") for door in self.target.doors]
        taken = shapely.area(shapely.intersection(self.after, shapely.union_all(ways) & self.target.polygon))
        return np.flatnonzero(self.solid & (self.low < 2) & (taken > SLIVER * shapely.area(self.after)))
