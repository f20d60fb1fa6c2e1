"""Objects in no scene, which copies take after where they cannot show their source's own mesh."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import bpy

from ..blender.made import made_meshes


class Models:
    """Those of one run, which removes them at its end. `keep` is told of all new data."""

    def __init__(self, keep: Callable[[Any], Any]) -> None:
        self.keep = keep
        self.objects: list[bpy.types.Object] = []

    def add(self, model: bpy.types.Object) -> bpy.types.Object:
        self.objects.append(self.keep(model))
        return model

    @cached_property
    def meshes(self) -> dict[Hashable, bpy.types.Mesh]:
        """By their `mesh_content`: those of earlier runs, and those that are added here."""
        return made_meshes()
