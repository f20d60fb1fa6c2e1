"""Which items one instancer stands for, and which of an earlier run did."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.scene.item import Item
from ..blender.instancers import instanced_model
from .edits import EarlierCopy
from .originals import Originals


class InstanceGroup(NamedTuple):
    """Objects with equal traits, each with its item and its place on a target."""

    sources: tuple[bpy.types.Object, ...]
    items: tuple[Item, ...]
    matrices: Floats  # (n, 4, 4)


def instance_groups(originals: Originals, instanced: Sequence[tuple[Item, Floats]]) -> list[InstanceGroup]:
    """For items, each with its (4, 4) motion."""
    alike = defaultdict(list)
    for item, motion in instanced:
        for source in (obj.original for obj in item.objects if not obj.hidden):
            if source.data or source.instance_collection:
                alike[id(originals.traits[source])].append((source, item, motion @ originals.stances.of(source).matrix))
    columns = (zip(*members, strict=True) for members in alike.values())
    return [InstanceGroup(sources, items, np.array(matrices)) for sources, items, matrices in columns]


def earlier_instancer(originals: Originals, group: InstanceGroup, among: Sequence[EarlierCopy]) -> EarlierCopy | None:
    """That of one of a group's sources or, if its own source is gone, one that shows the same data."""
    for each in among:
        if each.entries[0].source in group.sources:
            return each
    for each in among:
        model = instanced_model(each.objects[0]) if each.objects else None
        if model and model not in originals.travelling and model.data == group.sources[0].data:
            return each
    return None
