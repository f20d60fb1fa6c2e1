"""Swap and Add: loads assets and puts them in the scene, as one change."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...core.geometry.transforms import pose
from ...core.library.assets import Asset
from ..scene.records import sibling_copies
from ..scene.selection import object_mode
from ..scene.shapes import things_of
from ..scene.swap import Swap, Swapped, place, remove_with_data
from ..scene.units import metres_per_unit
from .loading import load, loading


def swap(
    context: bpy.types.Context, pairs: Sequence[tuple[bpy.types.Object, Asset]], *, all_copies: bool, keep_height: bool
) -> Swapped:
    """Replace the whole thing that each object belongs to by its asset."""
    wanted = dict(pairs)
    for obj, asset in pairs if all_copies else ():
        wanted = dict.fromkeys(sibling_copies(obj), asset) | wanted
    with object_mode(context):
        things = things_of(context, wanted)
        assets = [next(wanted[obj] for obj in thing if obj in wanted) for thing in things]
        job = Swap(context, things)
        with loading() as stage:
            templates = {asset: load(context, asset, stage) for asset in dict.fromkeys(assets)}
            needless = job.apply([templates[asset] for asset in assets], keep_height=keep_height)
        remove_with_data(needless)
    _name(job.result.placed, assets)
    context.view_layer.update()
    return job.result


def add(context: bpy.types.Context, asset: Asset, location: Sequence[float], expected: float | None) -> Swapped:
    """Stand an asset at a point, and select it. `expected` is a likely size in metres, for a file with no unit."""
    result, home = Swapped(), context.collection
    if home.library or home.override_library or not context.view_layer.active_layer_collection.is_visible:
        home = context.scene.collection
    with object_mode(context), loading() as stage:
        template = load(context, asset, stage)
        position = np.multiply(location, metres_per_unit(context.scene))
        stance = pose(position, scale=template.scale_for(expected, result.notes))
        result.placed.append(place(context, template, stance, [home])[0])
    _name(result.placed, [asset])
    for obj in context.selected_objects:
        obj.select_set(False)
    context.view_layer.update()
    result.placed[0].select_set(True)
    context.view_layer.objects.active = result.placed[0]
    return result


def _name(roots: Sequence[bpy.types.Object], assets: Sequence[Asset]) -> None:
    """Once the templates are gone, their names are free."""
    for root, asset in zip(roots, assets, strict=True):
        root.name = asset.name
