"""Turns what the artist names, be it objects, a collection, folders or matches, into pools of assets."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import bpy

from ...core.errors import LikewiseError
from ...core.library.assets import LOCAL, Asset, Filter, Pool
from ...core.library.index import opened
from ...core.library.library import Library
from ...core.library.search import Match
from ...core.library.shapes import vectors_of
from ...core.steps import Steps
from ...core.style.model import StyleModel
from .folders import library_at, personal
from .indexing import update
from .open_file import local_pool, owner_of, things_at, things_in

Piecelike: TypeAlias = bpy.types.Object | Match | Asset
Pieces: TypeAlias = Piecelike | bpy.types.Collection | Iterable[Piecelike]
Place: TypeAlias = bpy.types.Object | bpy.types.Collection | bpy.types.Scene | str | os.PathLike[str]
Among: TypeAlias = Place | Iterable[Place] | None


@dataclass(frozen=True)
class Source:
    """Where to look. A scene stands for the open file."""

    libraries: Sequence[Library] = ()
    objects: Sequence[bpy.types.Object] = ()
    collections: Sequence[bpy.types.Collection] = ()
    open_file: bool = False
    refresh: bool = True  # whether to index what has changed before looking

    @classmethod
    def of(cls, among: Among) -> "Source":
        if among is None:
            return cls(open_file=True)
        kinds = (bpy.types.Object, bpy.types.Collection, bpy.types.Scene, str, os.PathLike)
        places = listed(among, kinds, "objects, a collection or a folder")
        return cls(
            list(dict.fromkeys(library_at(each) for each in places if isinstance(each, str | os.PathLike))),
            [each for each in places if isinstance(each, bpy.types.Object)],
            [each for each in places if isinstance(each, bpy.types.Collection)],
            any(isinstance(each, bpy.types.Scene) for each in places),
        )

    def pool(self, context: bpy.types.Context, model: StyleModel, *, with_architecture: bool = False) -> Steps[Pool]:
        """The open file's floors and walls are left out, unless they are asked for."""
        things = things_at(context, self.objects)
        for collection in self.collections:
            things += things_in(context, collection, with_architecture=True)
        if self.open_file:
            things += things_in(context, None, with_architecture=with_architecture)
        things = list({thing.owner: thing for thing in things}.values())
        pools = [(yield from local_pool(context, things, model, strict=False))] if things else []
        for library in self.libraries:
            if self.refresh and ((survey := library.survey()).stale or survey.gone):
                yield from update(library, survey)
            pools.append(library.pool(model))
        pool = Pool.joined(pools)
        if len(pools) > 1:  # libraries may nest, and may hold the open file
            rows = {(asset.path, asset.name, asset.kind, asset.uid): row for row, asset in enumerate(pool.assets)}
            here = str(Path(bpy.data.filepath).resolve()) if self.open_file and bpy.data.filepath else None
            pool = pool.take(row for key, row in rows.items() if key[0] != here)
        return pool


def listed(given: Any, kinds: tuple[type, ...], wanted: str) -> list[Any]:
    """One thing or several, as a list."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, kinds) else [given]
    for item in items:
        if not isinstance(item, kinds):
            raise LikewiseError(f"Give {wanted}, not {given!r:.80}.")
        if isinstance(item, bpy.types.ID):
            try:
                _ = item.name
            except ReferenceError as error:
                raise LikewiseError("One of the objects has been deleted. Choose another.") from error
    return items


def pool_of(context: bpy.types.Context, pieces: Pieces, model: StyleModel, *, room: bool = False) -> Steps[Pool]:
    """Of several objects, those with no surface are passed over and so, in a `room`, are floors and walls."""
    kinds = (bpy.types.Object, bpy.types.Collection, Match, Asset)
    items = [item.asset if isinstance(item, Match) else item for item in listed(pieces, kinds, "objects or matches")]
    objects = [item for item in items if isinstance(item, bpy.types.Object)]
    objects += [obj for item in items if isinstance(item, bpy.types.Collection) for obj in item.all_objects]
    furniture = things_at(context, objects, with_architecture=False) if room and len(objects) > 1 else []
    things = furniture or things_at(context, objects)
    pools = [(yield from local_pool(context, things, model, strict=len(things) == 1))] if things else []
    for asset in (item for item in items if isinstance(item, Asset)):
        with opened(Path(asset.store)) as database:
            pools.append(Pool([asset], vectors_of(database, [asset.digest], model)))
    pool = Pool.joined(pools)
    if not pool.assets:
        raise LikewiseError("There is no mesh among these objects. Choose an object with a surface.")
    return pool


def narrowed(pool: Pool, wanted: Filter) -> Pool:
    if wanted == Filter():
        return pool
    tags: list[tuple[str, ...]] = []
    if wanted.tag:
        own, proposed = personal().own_tags(pool.assets), personal().proposed_tags(pool.assets)
        tags = [asset.tags + (mine or guess) for asset, mine, guess in zip(pool.assets, own, proposed, strict=True)]
    return pool.take(wanted.rows(pool.assets, tags))


def object_of(match: Match | Asset) -> bpy.types.Object | bpy.types.Collection | None:
    """The root object, or the collection, of a match in the open file; None for one in a library."""
    asset = match.asset if isinstance(match, Match) else match
    return owner_of(asset) if asset.kind == LOCAL else None
