"""Gathers the best style matches of some items as their alternatives."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np

from ...core.errors import LikewiseError
from ...core.layout.variation.alternatives import size_misfit
from ...core.library.assets import Asset, Filter
from ...core.scene.item import Item
from ...core.scene.items.scale import likely_unit
from ...core.scene.rooms.membership import items_of
from ...core.steps import Steps, finish, part_of
from ...core.wording import listed
from ..blender.removal import remove_objects
from .matching import kind_of, ranking
from .scope import Among, Scope, as_list, reader_for_style
from .swap import add_item

COLLECTION = "Alternatives"
MATCHED = "likewise_match"  # on an alternative: the digest of its asset, so that it is gathered only once
RANKED = 200  # matches, among which those of an item's size are looked for


def gather_alternatives(
    items: bpy.types.Object | Iterable[bpy.types.Object],
    among: Among = None,
    *,
    count: int = 3,
    collection: bpy.types.Collection | None = None,
) -> bpy.types.Collection:
    """Add the `count` best style matches of each item, of its kind and about its size, to a collection.

    By default that is a new one. `among` is as in `rank_by_style`. Pass the result as a transfer's `alternatives`.
    """
    if not isinstance(count, int) or count < 1:
        raise LikewiseError(f"{count!r} is no count. Use a whole number from 1 up.")
    if not isinstance(collection, bpy.types.Collection | None):
        raise LikewiseError(f"{collection!r} is no collection. Pass one, or none for a new one.")
    objects = as_list(items, (bpy.types.Object,), "the items")
    return finish(gather_steps(bpy.context, objects, Scope.of(among), count, collection))


def gather_steps(
    context: bpy.types.Context,
    objects: Sequence[bpy.types.Object],
    scope: Scope,
    count: int,
    collection: bpy.types.Collection | None,
) -> Steps[bpy.types.Collection]:
    """For each item, its `count` best matches of its kind and size. Without a `collection`, an excluded one is made."""
    reader = reader_for_style(context)
    known = [reader.index.by_original[obj] for obj in objects if obj in reader.index.by_original]
    found = reader.index.items(items_of(reader.finder, known, with_architecture=False))
    items = list({item.shape.key: item for item in found if item.shape.area}.values())
    if not items:
        raise LikewiseError("No item is selected. Select the furniture of the example that is to have alternatives.")
    wanted: dict[str, tuple[Asset, float]] = {}
    for done, item in enumerate(items):
        assets = yield from part_of(_best(bpy.context, item, scope, count), done / len(items), (done + 1) / len(items))
        wanted |= {asset.digest: (asset, max(*item.shape.size, item.shape.height)) for asset in assets}
    if not wanted:
        names = listed([item.root.name for item in items])
        raise LikewiseError(
            f"No match is about as large as {names} and of its kind. Choose other libraries under Style."
        )
    gathered = {obj.get(MATCHED) for obj in collection.all_objects} if collection else set()
    roots = _added(bpy.context, [each for digest, each in wanted.items() if digest not in gathered])
    return _kept_in(bpy.context, roots, collection)


def _best(context: bpy.types.Context, item: Item, scope: Scope, count: int) -> Steps[list[Asset]]:
    size, height = np.append(item.shape.size, item.shape.height), item.shape.height
    wanted = Filter(height=(height / 2, 2 * height), kind=(yield from kind_of(context, item.root.original)))
    found = yield from ranking(context, item.root.original, scope, wanted, RANKED)
    assets = [match.asset for match in found.matches]
    sizes = (np.multiply(each.size, likely_unit(max(each.size), size.max())) for each in assets)
    fitting = [each for each, own in zip(assets, sizes, strict=True) if size_misfit(size, own) <= 1]
    return fitting[:count]


def _added(context: bpy.types.Context, assets: Sequence[tuple[Asset, float]]) -> list[bpy.types.Object]:
    """Their roots. If one cannot be loaded, none is added. The selection stays as it is."""
    selected, active, roots = context.selected_objects, context.view_layer.objects.active, []
    try:
        for asset, size in assets:
            roots.append(add_item(context, asset, (0, 0, 0), size).placed[0])
            roots[-1][MATCHED] = asset.digest
    except BaseException:
        remove_objects(context.scene, [obj for root in roots for obj in (root, *root.children_recursive)])
        raise
    finally:
        for obj in context.view_layer.objects:
            obj.select_set(obj in selected)
        context.view_layer.objects.active = active
    return roots


def _kept_in(
    context: bpy.types.Context, roots: Sequence[bpy.types.Object], collection: bpy.types.Collection | None
) -> bpy.types.Collection:
    """They go into a new collection that is excluded, so that they are in no room and no render."""
    if collection and not roots:
        return collection
    home = bpy.data.collections.new("Style Matches" if collection else COLLECTION)
    (collection or context.scene.collection).children.link(home)
    for obj in (member for root in roots for member in (root, *root.children_recursive)):
        for old in obj.users_collection:
            old.objects.unlink(obj)
        home.objects.link(obj)
    for view_layer in context.scene.view_layers:
        layers = [view_layer.layer_collection]
        for layer in layers:  # grows as it goes
            layers += layer.children
        next(layer for layer in layers if layer.collection == home).exclude = True
    return collection or home
