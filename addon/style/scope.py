"""Turns what the artist names, be it objects, a collection, folders or matches, into pools of assets."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy

from ...core.appearance.colour_weight import COLOUR_WEIGHT, checked_colour
from ...core.errors import LikewiseError
from ...core.library.assets import FURNITURE_METRES, Asset, Filter, Pool
from ...core.library.library import Library
from ...core.library.paths import is_same_file
from ...core.library.pools import stored_pool
from ...core.library.search import Match
from ...core.steps import Steps
from ...core.style.model import StyleModel
from ..library.embedding import embed_assets
from ..library.folders import library_at, user_data
from ..library.image_model import image_model_folder
from ..library.indexing import update
from ..scene.reader import SceneReader
from .open_file import assets_at, assets_in, local_pool

AssetLike: TypeAlias = bpy.types.Object | Match | Asset
AssetsLike: TypeAlias = AssetLike | bpy.types.Collection | Iterable[AssetLike]
Location: TypeAlias = bpy.types.Object | bpy.types.Collection | bpy.types.Scene | str | os.PathLike[str]
Among: TypeAlias = Location | Iterable[Location] | None


@dataclass(frozen=True)
class Scope:
    """Where to look, and how. A scene stands for the open file."""

    libraries: Sequence[Library] = ()
    objects: Sequence[bpy.types.Object] = ()
    collections: Sequence[bpy.types.Collection] = ()
    open_file: bool = False
    refresh: bool = True  # whether to index what has changed before looking
    waits: bool = True  # for the image model to see what is there, or else goes by what it has seen so far
    colour: float = COLOUR_WEIGHT  # against form

    @classmethod
    def of(cls, among: Among, colour: float = COLOUR_WEIGHT) -> "Scope":
        colour = checked_colour(colour)
        if among is None:
            return cls(open_file=True, colour=colour)
        kinds = (bpy.types.Object, bpy.types.Collection, bpy.types.Scene, str, os.PathLike)
        locations = as_list(among, kinds, "objects, a collection or a folder")
        return cls(
            list(dict.fromkeys(library_at(each) for each in locations if isinstance(each, str | os.PathLike))),
            [each for each in locations if isinstance(each, bpy.types.Object)],
            [each for each in locations if isinstance(each, bpy.types.Collection)],
            any(isinstance(each, bpy.types.Scene) for each in locations),
            colour=colour,
        )

    def pool(self, reader: SceneReader, model: StyleModel, *, with_architecture: bool = False) -> Steps[Pool]:
        """The open file's floors and walls are left out, unless they are asked for."""
        local = assets_at(reader, self.objects)
        for collection in self.collections:
            local += assets_in(reader, collection, with_architecture=True)
        if self.open_file:
            local += assets_in(reader, None, with_architecture=with_architecture)
        local = list({asset.owner: asset for asset in local}.values())
        pools = [(yield from local_pool(reader, local, model, strict=False))] if local else []
        for library in self.libraries:
            changes = (yield from library.changes()) if self.refresh else None
            if changes and changes.are_any:
                yield from update(library, changes)
            pools.append(library.pool(model))
        pool = Pool.joined(pools)
        if len(pools) > 1:  # libraries may nest, and may hold the open file
            rows = {asset.place: row for row, asset in enumerate(pool.assets)}
            here = bpy.data.filepath if self.open_file else ""
            pool = pool.take(row for key, row in rows.items() if not is_same_file(here, key[0]))
        return pool


def reader_for_style(context: bpy.types.Context, around: Sequence[bpy.types.Object] | None = None) -> SceneReader:
    """For the jobs that leave layouts as they are."""
    return SceneReader(context, needs_records=False, around=around)


def as_list(given: Any, kinds: tuple[type, ...], wanted: str) -> list[Any]:
    """One value or several, as a list."""
    entries = list(given) if isinstance(given, Iterable) and not isinstance(given, kinds) else [given]
    for entry in entries:
        if not isinstance(entry, kinds):
            raise LikewiseError(f"Give {wanted}, not {given!r:.80}.")
        if isinstance(entry, bpy.types.ID):
            try:
                _ = entry.name
            except ReferenceError as error:
                raise LikewiseError("One of the objects has been deleted. Choose another.") from error
    return entries


def pool_of(reader: SceneReader, given: AssetsLike, model: StyleModel, *, room: bool = False) -> Steps[Pool]:
    """Of several objects, those with no surface are passed over and so, in a `room`, are floors and walls."""
    kinds = (bpy.types.Object, bpy.types.Collection, Match, Asset)
    entries = [
        entry.asset if isinstance(entry, Match) else entry for entry in as_list(given, kinds, "objects or matches")
    ]
    objects = [entry for entry in entries if isinstance(entry, bpy.types.Object)]
    objects += [obj for entry in entries if isinstance(entry, bpy.types.Collection) for obj in entry.all_objects]
    furniture = assets_at(reader, objects, with_architecture=False) if room and len(objects) > 1 else []
    local = furniture or assets_at(reader, objects)
    pools = [(yield from local_pool(reader, local, model, strict=len(local) == 1))] if local else []
    pool = Pool.joined([*pools, stored_pool([entry for entry in entries if isinstance(entry, Asset)], model)])
    if not pool.assets:
        raise LikewiseError("There is no mesh among these objects. Choose an object with a surface.")
    return pool


def embedded(pool: Pool, model: StyleModel) -> Steps[Pool]:
    """The pool once the image model, if it is installed, has seen all its pictures."""
    if not image_model_folder() or not (missing := pool.without_embedding()):
        return pool
    yield from embed_assets(missing, may_block=True)
    return stored_pool(pool.assets, model)


def narrowed(pool: Pool, wanted: Filter, expected: float = 0.0) -> Pool:
    """`expected` is the size of the query, in metres. What goes with a cup may still be furniture."""
    if wanted == Filter():
        return pool
    tags: list[tuple[str, ...]] = []
    if wanted.tag:
        own, proposed = user_data().own_tags(pool.assets), user_data().proposed_tags(pool.assets)
        tags = [asset.tags + (mine or guess) for asset, mine, guess in zip(pool.assets, own, proposed, strict=True)]
    return pool.take(wanted.rows(pool.assets, tags, max(expected, FURNITURE_METRES)))
