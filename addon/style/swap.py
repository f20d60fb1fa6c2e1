"""Swap and Add: loads assets and puts them in the scene, as one change."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...core.geometry.transforms import pose
from ...core.library.assets import Asset
from ..blender.modes import object_mode
from ..blender.removal import remove_objects
from ..blender.units import RealSize
from ..scene.reader import SceneReader
from ..scene.scale import size_notes
from .items import Objects, copies_of, items_to_replace
from .loading import load_assets, loading, objects_in_open_file
from .placing import place_asset
from .replacement import plan_swap, read_old_items
from .scope import reader_for_style
from .takeover import Swapped, Takeover


def swap_items(
    context: bpy.types.Context,
    pairs: Sequence[tuple[bpy.types.Object, Asset]],
    *,
    all_copies: bool,
    keep_height: bool,
    real_size: RealSize | None = None,
) -> Swapped:
    """Replace the item that each object belongs to by its asset. Its data stays in the file, as after Delete.

    `real_size` is the one by which the assets were chosen. It holds unless the scene has its own.
    """
    with object_mode(context):
        wanted, sources = dict(pairs), objects_in_open_file(asset for _, asset in pairs)
        reader = SceneReader(context, real_size=real_size, around=[*wanted, *sources])
        items, assets = _chosen(reader, wanted)
        if all_copies:
            copies = {obj: asset for item, asset in zip(items, assets, strict=True) for obj in copies_of(reader, item)}
            reader = SceneReader(context, real_size=real_size, around=[*copies, *wanted, *sources])
            items, assets = _chosen(reader, copies | wanted)
        takeover, old_items = Takeover(context, reader, items), read_old_items(reader, items)
        if reader.real_size is real_size:  # no layout has told the artist of it
            takeover.result.notes += size_notes(reader)
        with loading() as stage:
            loaded = load_assets(reader, assets, stage)
            plan = plan_swap(old_items, [loaded[asset] for asset in assets], keep_height=keep_height)
            needless = takeover.apply(plan)
        remove_objects(context.scene, needless)
    _name(takeover.result.placed, assets)
    context.view_layer.update()
    return takeover.result


def _chosen(reader: SceneReader, wanted: dict[bpy.types.Object, Asset]) -> tuple[list[Objects], list[Asset]]:
    """The items to replace, and the asset for each."""
    items = items_to_replace(reader, wanted)
    return items, [next(wanted[obj] for obj in item if obj in wanted) for item in items]


def add_item(context: bpy.types.Context, asset: Asset, location: Sequence[float], expected: float | None) -> Swapped:
    """Stand an asset at a point, and select it. `expected` is a likely size in metres, for a file with no unit."""
    result, home = Swapped(), context.collection
    if home.library or home.override_library or not context.view_layer.active_layer_collection.is_visible:
        home = context.scene.collection
    with object_mode(context), loading() as stage:
        reader = reader_for_style(context, objects_in_open_file([asset]))
        loaded = load_assets(reader, [asset], stage)[asset]
        where = pose(np.multiply(location, reader.metres), scale=loaded.scale_for(expected, result.notes))
        result.placed.append(place_asset(loaded, where, reader.metres, [home])[0])
    _name(result.placed, [asset])
    for obj in context.selected_objects:
        obj.select_set(False)
    context.view_layer.update()
    result.placed[0].select_set(True)
    context.view_layer.objects.active = result.placed[0]
    return result


def _name(roots: Sequence[bpy.types.Object], assets: Sequence[Asset]) -> None:
    """Once the loaded objects are gone, their names are free."""
    for root, asset in zip(roots, assets, strict=True):
        root.name = asset.name
