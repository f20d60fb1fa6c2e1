"""The items that Rank and Swap take whole."""

from collections.abc import Iterable

import bpy

from ...core.scene.rooms import membership
from ..blender.hierarchy import Families
from ..scene.reader import SceneReader


def items_of(
    reader: SceneReader, objects: Iterable[bpy.types.Object], *, with_architecture: bool = True
) -> list[list[bpy.types.Object]]:
    """The objects of each item that these belong to, each item once and with its root first.

    An object that is marked as an asset, or is not in the scene, is an item with its descendants.
    """
    asked = list(dict.fromkeys(objects))
    families = Families(bpy.data.objects)
    items = [families.of(obj) for obj in asked if obj.asset_data]
    in_assets = {member for item in items for member in item}
    rest = [obj for obj in asked if obj not in in_assets]
    if rest:
        known = reader.index.by_original
        in_scene = [known[obj] for obj in rest if obj in known]
        elsewhere = [[obj, *obj.children_recursive] for obj in rest if obj not in known]
        found = membership.items_of(reader.finder, in_scene, with_architecture=with_architecture)
        inner = {member for item in elsewhere for member in item[1:]}
        items += [item for item in ([obj.original for obj in members] for members in found) if item[0] not in inner]
        items += [item for item in elsewhere if item[0] not in inner]
    return list({item[0]: item for item in items}.values())
