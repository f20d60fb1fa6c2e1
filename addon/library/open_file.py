"""The open file as a library. Descriptions are cached by geometry, so a mesh is described once in any file."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import ExitStack
from typing import NamedTuple, TypeAlias

import bpy

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.library.assets import LOCAL, Asset, Pool
from ...core.library.database import StoreError
from ...core.library.index import opened
from ...core.library.pieces import Piece
from ...core.library.shapes import keep_newest, store_piece, vectors_of
from ...core.steps import Progress, Steps
from ...core.style.model import StyleModel
from ..scene.geometry import Geometry
from ..scene.shapes import instance_of, read_piece, staged, things_of
from ..scene.units import metres_per_unit
from .folders import data_folder

CACHED_SHAPES = 3000  # about 150 MB
TAGS, TAGS_VERSION = "likewise_tags", 1

Owner: TypeAlias = bpy.types.Object | bpy.types.Collection


class Thing(NamedTuple):
    owner: Owner  # its root object, or a collection that is marked as an asset
    objects: list[bpy.types.Object]


def things_at(
    context: bpy.types.Context, objects: Iterable[bpy.types.Object], *, with_architecture: bool = True
) -> list[Thing]:
    return [Thing(thing[0], thing) for thing in things_of(context, objects, with_architecture=with_architecture)]


def things_in(
    context: bpy.types.Context, collection: bpy.types.Collection | None, *, with_architecture: bool
) -> list[Thing]:
    """A collection's, or else what the scene shows together with the file's marked assets."""
    context.view_layer.update()
    if collection:
        kits, objects = collection.children_recursive, list(collection.all_objects)
    else:
        kits, objects = bpy.data.collections, [obj for obj in context.view_layer.objects if obj.visible_get()]
        objects += [obj for obj in bpy.data.objects if obj.asset_data and not obj.library]
    things = [Thing(kit, list(kit.all_objects)) for kit in kits if kit.asset_data and not kit.library]
    inside = {obj for thing in things for obj in thing.objects if not obj.asset_data}
    return things + things_at(
        context, [obj for obj in objects if obj not in inside], with_architecture=with_architecture
    )


def owner_of(asset: Asset) -> Owner:
    for blocks in (bpy.data.objects, bpy.data.collections):
        for block in blocks:
            if block.session_uid == asset.uid:
                return block
    raise LikewiseError(f"'{asset.name}' is no longer in this file. Rank again.")


def read_pieces(context: bpy.types.Context, things: Sequence[Thing], *, strict: bool) -> list[tuple[Owner, Piece]]:
    """In metres. What the view layer does not evaluate, such as an excluded collection, is evaluated on a stage."""
    metres = metres_per_unit(context.scene)
    depsgraph = context.evaluated_depsgraph_get()
    geometry, evaluated = Geometry(depsgraph, metres), {obj.original for obj in depsgraph.ids}
    shown = {owner: (geometry, objects) for owner, objects in things if owner in evaluated and owner in objects}
    with ExitStack() as cleanup:
        if absent := {owner: objects for owner, objects in things if owner not in shown}:
            for owner in absent:
                if isinstance(owner, bpy.types.Collection):
                    absent[owner] = [instance_of(owner)]
                    cleanup.callback(bpy.data.objects.remove, absent[owner][0])
            apart = cleanup.enter_context(staged()).show({obj for each in absent.values() for obj in each}, metres)
            shown |= {owner: (apart, objects) for owner, objects in absent.items()}
        pieces = []
        for owner, _ in things:
            try:
                pieces.append((owner, read_piece(shown[owner][0], owner.name, shown[owner][1])))
            except LikewiseError:
                if strict:
                    raise
        return pieces


def local_pool(context: bpy.types.Context, things: Sequence[Thing], model: StyleModel, *, strict: bool) -> Steps[Pool]:
    """Things with no usable surface are left out or, if `strict`, refused. The file is read before any pause."""
    cache = data_folder() / "indexes" / "open-files.sqlite"
    pieces = [(_blank_asset(owner), piece) for owner, piece in read_pieces(context, things, strict=strict)]
    stored: dict[Hashable, tuple[str, Floats]] = {}
    assets = []
    for done, (blank, piece) in enumerate(pieces):
        if (key := piece.key) not in stored:
            yield Progress(f"Describing {piece.name}", done / len(pieces))
            try:
                stored[key] = store_piece(cache, piece)
            except LikewiseError as error:
                if strict or isinstance(error, StoreError):
                    raise
                continue
        digest, (width, depth, height) = stored[key][0], (stored[key][1] * piece.scale).tolist()
        assets.append(blank._replace(digest=digest, size=(width, depth, height), store=str(cache)))
    digests = [asset.digest for asset in assets]
    if not strict:
        keep_newest(cache, CACHED_SHAPES + len(stored), digests)
    with opened(cache) as database:
        return Pool(assets, vectors_of(database, digests, model))


def tags_on(owner: Owner) -> tuple[str, ...]:
    stored = owner.get(TAGS, {"version": TAGS_VERSION, "names": ""})
    if stored["version"] > TAGS_VERSION:
        raise LikewiseError(f"The tags of '{owner.name}' were written by a newer Likewise. Update the add-on.")
    return tuple(stored["names"].splitlines())


def set_tags_on(owner: Owner, tags: Iterable[str]) -> None:
    if names := "\n".join(dict.fromkeys(tags)):
        owner[TAGS] = {"version": TAGS_VERSION, "names": names}
    elif TAGS in owner:
        del owner[TAGS]


def _blank_asset(owner: Owner) -> Asset:
    marking = owner.asset_data
    catalog, tags = (marking.catalog_simple_name, [tag.name for tag in marking.tags]) if marking else ("", [])
    return Asset(owner.name, LOCAL, "", (0, 0, 0), "", "", catalog, tuple(tags), owner.session_uid, tags_on(owner))
