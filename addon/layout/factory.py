"""Makes the new objects and data that all targets of one run share."""

from functools import cache

import bpy

from ...core.scene.item import Item
from ..blender.duplicates import Duplicator
from ..blender.instancers import instancing_nodes
from ..blender.traits import Traits
from .clump_meshes import ClumpModels
from .originals import Originals


class CopyFactory(Duplicator):
    def __init__(self, originals: Originals) -> None:
        super().__init__()
        self.originals = originals
        self.models: list[bpy.types.Object] = []  # objects in no scene that copies take after; the caller removes them
        self.nodes = cache(lambda model: self.keep(instancing_nodes(model)))
        self._clumps = ClumpModels(originals.reader, self.keep, self.models)
        self._clump_traits = cache(originals.trait_reader.of)

    def model(self, item: Item, source: bpy.types.Object) -> tuple[bpy.types.Object, Traits]:
        """The object that the copies of a source take after, and the traits that it gives them."""
        clump = item.clumps.get(source)
        if clump is None:
            return source, self.originals.traits[source]
        model = self._clumps.model(source, clump)
        return model, self._clump_traits(model)
