"""Finds the objects near a place, and remembers what has been worked out about them, for all rooms of a scene."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ..item import Item, ItemShape
from ..objects import SceneObject, object_bounds
from .measure import Measurer, RigidMeshes

Result = TypeVar("Result")


class SceneIndex:
    def __init__(self, objects: Iterable[SceneObject]) -> None:
        objects = list(objects)
        self.by_original: dict[Any, SceneObject] = {obj.original: obj for obj in objects}
        self.visible = [obj for obj in objects if not obj.hidden]
        self.lows, self.highs = object_bounds(self.visible)
        self._measurer = Measurer()
        self._shapes: dict[tuple[SceneObject, ...], ItemShape] = {}
        self._results: dict[Hashable, Any] = {}

    def near(self, polygon: shapely.Geometry, reach: float) -> list[SceneObject]:
        """The visible objects whose bounds come within reach of the polygon's, at any height."""
        return [self.visible[row] for row in _rows_near(self.lows, self.highs, polygon, reach)]

    def hidden_near(self, polygon: shapely.Geometry, reach: float) -> list[SceneObject]:
        hidden, lows, highs = self._hidden
        return [hidden[row] for row in _rows_near(lows, highs, polygon, reach)]

    @cached_property
    def _hidden(self) -> tuple[list[SceneObject], Floats, Floats]:
        hidden = [obj for obj in self.by_original.values() if obj.hidden]
        return hidden, *object_bounds(hidden)

    def around(self, low: Floats, high: Floats) -> list[SceneObject]:
        """The visible objects whose bounds hold all of a box, seen from above."""
        found = ((self.lows[:, :2] <= low) & (self.highs[:, :2] >= high)).all(1)
        return [self.visible[row] for row in np.flatnonzero(found)]

    def items(self, wholes: Iterable[Sequence[SceneObject]]) -> list[Item]:
        """One item for each list of objects, measured in the frame of the first."""
        keys = [tuple(objects) for objects in wholes]
        new = [key for key in keys if key not in self._shapes]
        rigid = [RigidMeshes(key[0].name, key[0].matrix, tuple(m for obj in key for m in obj.meshes)) for key in new]
        for key, shape in zip(new, self._measurer.measure(rigid), strict=True):
            route, *others = {obj.route for obj in key if obj.meshes} or {None}
            self._shapes[key] = shape if route is None or others else replace(shape, route=route)
        return [Item(key, self._shapes[key]) for key in keys]

    def shapes(self, objects: Iterable[SceneObject]) -> dict[SceneObject, ItemShape]:
        """Each object measured by itself."""
        return {item.root: item.shape for item in self.items([obj] for obj in objects)}

    def once(self, work: Callable[..., Result], *key: Hashable, **context: Any) -> Result:
        """The result of `work(*key, **context)`, which is called only the first time for each key."""
        if (work, key) not in self._results:
            self._results[work, key] = work(*key, **context)
        return self._results[work, key]


def _rows_near(lows: Floats, highs: Floats, polygon: shapely.Geometry, reach: float) -> Ints:
    low, high = np.reshape(polygon.bounds, (2, 2)) + np.array([[-reach], [reach]])
    (x0, y0, z0), (x1, y1, _) = lows.T, highs.T
    found = (x0 <= high[0]) & (y0 <= high[1]) & (x1 >= low[0]) & (y1 >= low[1]) & np.isfinite(x0 + y0 + z0)
    return np.flatnonzero(found)
