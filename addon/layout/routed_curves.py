"""Gives a copy that follows another route, such as a path or a fence, a curve of its own. Originals are only read."""

from collections.abc import Iterator
from functools import cache

import bpy
import numpy as np

from ...core.geometry.boxes import SLACK
from ...core.geometry.routes import Route
from ...core.scene.item import Item
from ...core.scene.items.index import SceneIndex
from ..blender.curves import followed_curve, write_route
from .models import Models
from .stretched_meshes import DECIMALS


class RoutedModels:
    """The models that are duplicated in place of an item's own objects."""

    def __init__(self, index: SceneIndex, models: Models) -> None:
        self._index, self._models = index, models
        self.of = cache(self._routed)

    def _routed(self, item: Item, route: Route) -> dict[bpy.types.Object, bpy.types.Object]:
        """By source: the curve, and each object whose Array modifier must give it the length of the new route."""
        shown = [obj.original for obj in item.objects if obj.meshes]
        source, before = followed_curve(shown[0]), item.shape.route
        assert source is not None and before is not None
        matrix = self._index.by_original[source].matrix
        model = self._models.add(source.copy())
        model.data = self._models.keep(source.data.copy())
        model.data.use_fake_user = False
        model.shape_key_clear()
        write_route(model.data, route.transformed(np.linalg.pinv(matrix)).rounded(DECIMALS))
        models, growth = {source: model}, route.length / max(before.length, SLACK)
        for bent in (obj for obj in shown if obj != source):
            # An array has whole modules, so only these two make it end where its curve does.
            model.data.use_stretch = model.data.use_deform_bounds = True
            if any(_counted_arrays(bent)):
                models[bent] = self._models.add(bent.copy())
                for array in _counted_arrays(models[bent]):
                    array.count, array.fit_length = max(round(array.count * growth), 1), array.fit_length * growth
        return models


def _counted_arrays(obj: bpy.types.Object) -> Iterator[bpy.types.ArrayModifier]:
    """Those that run along the curve, and do not take its length by themselves."""
    axis = "XYZ".index(next(each for each in obj.modifiers if each.type == "CURVE").deform_axis[-1])
    for array in (each for each in obj.modifiers if each.type == "ARRAY" and each.fit_type != "FIT_CURVE"):
        is_relative = array.use_relative_offset and array.relative_offset_displace[axis]
        if is_relative or (array.use_constant_offset and array.constant_offset_displace[axis]):
            yield array
