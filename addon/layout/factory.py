"""Makes the new objects and data that all targets of one run share."""

from functools import cache

import bpy

from ...core.geometry.routes import Route
from ...core.layout.bend import Bend
from ...core.layout.stretch import Stretch
from ...core.scene.item import Item
from ..blender.duplicates import Duplicator
from ..blender.instancers import instancing_nodes
from ..blender.traits import Traits
from .bent_models import BentModels
from .clump_meshes import ClumpModels
from .models import Models
from .originals import Originals
from .routed_curves import RoutedModels
from .stretched_meshes import StretchedModels


class CopyFactory(Duplicator):
    def __init__(self, originals: Originals) -> None:
        super().__init__()
        self.originals = originals
        self.models = Models(self.keep)
        self.nodes = cache(lambda model: self.keep(instancing_nodes(model)))
        self._clumps = ClumpModels(originals.reader, self.models)
        self._stretched = StretchedModels(originals, self._clumps, self.models)
        self._routed = RoutedModels(originals.reader.index, self.models)
        self._bent = BentModels(self._stretched, self._routed, self.models)
        self._model_traits = cache(originals.trait_reader.of)

    def model(
        self,
        item: Item,
        source: bpy.types.Object,
        stretches: tuple[Stretch, ...],
        route: Route | None,
        bend: Bend | None,
    ) -> tuple[bpy.types.Object, Traits]:
        """The object that the copies of a source take after, and the traits that it gives them."""
        model = self._stretched.of(item, stretches).get(source) if stretches else None
        if route is not None:
            model = self._routed.of(item, route).get(source)
        if bend is not None:
            model = self._bent.of(item, bend).get(source)
        if model is None and source in item.clumps:
            model = self._clumps.model(source, item.clumps[source])
        return (source, self.originals.traits[source]) if model is None else (model, self._model_traits(model))
