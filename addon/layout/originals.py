"""The example's items as Blender objects: what all targets of one run ask about them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import bpy
import numpy as np

from ...core.geometry.stances import origin_change
from ...core.geometry.transforms import transformed
from ...core.scene.item import Item
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.hierarchy import Families
from ..blender.layout_types import INSTANCES, CopyEntry
from ..blender.stances import Stances
from ..blender.traits import TraitReader, Traits
from ..scene.reader import SceneReader

UNRENDERED = ("object", "hide_render")


class Originals:
    """Valid until the scene changes."""

    def __init__(self, reader: SceneReader, example: Room) -> None:
        self.reader, self.example, self.layout = reader, example, example.layout
        self.stances, self.trait_reader = Stances(), TraitReader()
        self.alternatives: dict[bpy.types.Object, SceneObject] = {}  # each as if its collection were shown

    @cached_property
    def families(self) -> Families:
        return Families(self.reader.scene.objects)

    @cached_property
    def travelling(self) -> set[bpy.types.Object]:
        return set(self._numbers)

    @cached_property
    def traits(self) -> dict[bpy.types.Object, Traits]:
        """Those that each object gives its copies."""
        return self._traits_of(self.layout)

    def add_alternatives(self, alternatives: Sequence[Item]) -> None:
        """Their objects may be sources too."""
        self.alternatives |= {obj.original: obj for item in alternatives for obj in item.objects}
        self.travelling.update(self.alternatives)
        self.traits.update(self._traits_of(alternatives))

    def _traits_of(self, items: Sequence[Item]) -> dict[bpy.types.Object, Traits]:
        found = {}
        for item in items:
            members = set(item.originals)
            for obj in item.objects:
                source = obj.original
                found[source] = self.trait_reader.of_source(
                    source, self.travelling, is_root=source.parent not in members
                )
                if obj.hidden and self._is_left_out_of_renders(source):
                    found[source] = {**found[source], UNRENDERED: True}
        return found

    def number_of(self, entry: CopyEntry) -> int | None:
        """That of the item which an earlier copy's source belongs to now."""
        if entry.key.clump == INSTANCES or entry.source not in self._numbers:
            return None
        usual = self._by_key.get((entry.key.root, entry.key.clump))
        if usual is not None and entry.source in self.layout[usual].originals:
            return usual
        numbers = self._numbers[entry.source]
        if entry.key.clump:
            return self._reshaped_clump(entry, numbers)
        return next((number for number in numbers if not self.layout[number].clump), None)

    @cached_property
    def _numbers(self) -> dict[bpy.types.Object, list[int]]:
        """Of the items that each object is a part of: several, for a mesh of clumps or a helper that they share."""
        numbers = defaultdict(list)
        for number, item in enumerate(self.layout):
            for source in item.originals:
                numbers[source].append(number)
        return dict(numbers)

    @cached_property
    def _by_key(self) -> dict[tuple[bpy.types.Object, str], int]:
        return {(item.root.original, item.clump_key): number for number, item in enumerate(self.layout)}

    def _reshaped_clump(self, entry: CopyEntry, numbers: list[int]) -> int | None:
        """The clump that is where an earlier one was, now that it or its mesh's origin has been edited."""
        change = origin_change(entry.source_stance, self.stances.of(entry.source))
        was = transformed(change, np.array(entry.key.clump.split(), float))
        point = transformed(self.reader.geometry.matrix(entry.source), was)[:2]
        shapes = {number: self.layout[number].shape for number in numbers}
        nearest = min(shapes, key=lambda number: np.linalg.norm(shapes[number].centre - point))
        return nearest if np.linalg.norm(shapes[nearest].centre - point) < shapes[nearest].size.min() / 2 else None

    def _is_left_out_of_renders(self, source: bpy.types.Object) -> bool:
        """By its collections, which its copies are not in."""
        is_excluded = source.name not in self.reader.view_layer.objects
        return is_excluded or all(home.hide_render for home in source.users_collection)
