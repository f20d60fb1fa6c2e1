"""A target in its own frame, in which all rooms of one shape are the very same, wherever they lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.surface import Surface
from ..geometry.transforms import pose, rotation, wrapped
from ..mapping.alignment import Alignment
from ..scene.floor import Floor, Opening, Water
from ..scene.item import ItemShape
from .plan import Plan
from .target.target import Target

DECIMALS = 4  # of a metre. Single precision is good to a hundredth of a millimetre, 100 m from the origin
SMALL_FLOOR = 2.0  # square metres; on less, lengths keep all their digits
ANGLE_STEPS = 36_000  # to the full turn


@dataclass(frozen=True, eq=False)
class OwnFrame:
    """Along a floor's own axes, from the corner of its bounds. Lengths are rounded there, and lists are sorted."""

    floor: Floor

    @staticmethod
    def suits(target: Target) -> bool:
        """Uneven ground and paint are tied to the world."""
        return target.floor.surface.is_level and target.zones is None

    def target(self, target: Target) -> Target:
        from_world = np.linalg.inv(self._to_world)
        return replace(
            target,
            floor=self._own_floor(),
            obstacles=self._obstacles(target.obstacles),
            late_obstacles=self._obstacles(target.late_obstacles),
            pinned={copy: from_world @ motion for copy, motion in target.pinned.items()},
            alignment=target.alignment and _turned(target.alignment, -self.floor.axis),
        )

    def in_world(self, plan: Plan) -> Plan:
        """Stretches and routes are in the example's world, and stay."""
        return replace(plan, motions=self._to_world @ plan.motions, alignment=_turned(plan.alignment, self.floor.axis))

    @cached_property
    def _to_world(self) -> Floats:
        turn = rotation(self.floor.axis)
        corner = turn @ (shapely.get_coordinates(self.floor.polygon) @ turn).min(0)
        return pose(np.append(corner, self.floor.surface.level), self.floor.axis)

    def _own_floor(self) -> Floor:
        floor = self.floor
        return replace(
            floor,
            polygon=self._polygon(floor.polygon),
            surface=Surface(),
            doors=self._openings(floor.doors),
            windows=self._openings(floor.windows),
            axis=0.0,
            open_sides=floor.open_sides and shapely.normalize(shapely.transform(floor.open_sides, self._points)),
            ceiling=self._rounded(floor.ceiling),
            waters=tuple(Water(self._polygon(each.shape), self._height(each.level)) for each in floor.waters),
        )

    def _polygon(self, polygon: shapely.Polygon) -> shapely.Polygon:
        """Unrounded, if rounding would make it cross itself."""
        rounded = shapely.remove_repeated_points(shapely.transform(polygon, self._points))
        return shapely.normalize(rounded if rounded.is_valid else shapely.transform(polygon, self._exact_points))

    def _openings(self, openings: Sequence[Opening]) -> tuple[Opening, ...]:
        own = [
            Opening(np.array(sorted(self._points(each.ends).tolist())), *self._rounded([each.bottom, each.top]))
            for each in openings
        ]
        return tuple(sorted(own, key=lambda each: (each.ends.tolist(), each.bottom)))

    def _obstacles(self, shapes: Sequence[ItemShape]) -> tuple[ItemShape, ...]:
        return tuple(sorted(map(self._obstacle, shapes), key=lambda each: (each.bottom, *each.centre, *each.size)))

    def _obstacle(self, shape: ItemShape) -> ItemShape:
        steps = round((shape.angle - self.floor.axis) / (2 * np.pi) * ANGLE_STEPS) % ANGLE_STEPS
        return replace(
            shape,
            name="",
            key="",
            centre=self._points(shape.centre),
            angle=2 * np.pi * steps / ANGLE_STEPS,
            size=np.maximum(self._rounded(shape.size), 10.0**-DECIMALS),
            bottom=self._height(shape.bottom),
            top=self._height(shape.top),
            footprint=self._outline_of_item(shape.footprint),
            base=self._outline_of_item(shape.base),
            up=None if shape.up is None else self._rounded(shape.up @ self._to_world[:3, :3]),
            route=shape.route and shape.route.transformed(np.linalg.inv(self._to_world)),
        )

    def _outline_of_item(self, polygon: shapely.Polygon | None) -> shapely.Polygon | None:
        """It is in the item's frame already."""
        rounded = polygon and shapely.transform(polygon, self._rounded)
        return rounded if rounded and rounded.is_valid else polygon

    def _exact_points(self, points: Floats) -> Floats:
        return (points - self._to_world[:2, 3]) @ self._to_world[:2, :2]

    def _points(self, points: Floats) -> Floats:
        return self._rounded(self._exact_points(points))

    def _height(self, height: float) -> float:
        return self._rounded(height - self.floor.surface.level)

    def _rounded(self, lengths: Any) -> Any:
        """Adding zero makes the two zeros one."""
        return (np.round(lengths, DECIMALS) if self._is_rounded else np.asarray(lengths)) + 0.0

    @cached_property
    def _is_rounded(self) -> bool:
        return bool(self.floor.polygon.area >= SMALL_FLOOR)


def _turned(alignment: Alignment, angle: float) -> Alignment:
    return replace(alignment, angle=float(wrapped(alignment.angle + angle)))
