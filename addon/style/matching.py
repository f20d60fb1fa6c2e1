"""The jobs of the Style panel that only read the scene, as steps for the operators and the console alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import bpy

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.library import search
from ...core.library.assets import Asset, Filter, Pool
from ...core.library.descriptions import description_of, proxy_of
from ...core.library.kinds import Kinds
from ...core.library.organise import StyleMap, organise
from ...core.library.search import Match
from ...core.library.thumbnails import thumbnail_of
from ...core.steps import Steps, part_of
from ...core.style.distance import Element, explain
from ..library.folders import user_data
from .scope import AssetsLike, Scope, narrowed, pool_of, reader_for_style, stored_pool

BUILDING_METRES = 3  # a query this wide and deep may well be looking for assets with floors and walls


@dataclass(frozen=True)
class Ranking:
    queries: list[Asset]
    matches: list[Match]
    catalogs: list[str]  # what the filters could be set to
    tag_names: list[str]


@dataclass(frozen=True)
class WhyThumbnails:
    thumbnails: list[tuple[str, Floats]]  # name and RGBA pixels of the query, then of the match
    elements: list[Element]


@dataclass(frozen=True)
class Suggestion:
    piece: Asset  # the item that the match would replace
    match: Match | None  # None if the library has nothing of its kind, or nothing that fits better


def ranking(
    context: bpy.types.Context,
    query: AssetsLike,
    scope: Scope,
    wanted: Filter,
    limit: int,
    *,
    fold: bool = True,
    preview: Callable[[Ranking], None] | None = None,
) -> Steps[Ranking]:
    if limit < 1:
        raise LikewiseError(f"The limit must be at least 1, not {limit}.")
    reader, model = reader_for_style(context), user_data().model()
    queries = yield from pool_of(reader, query, model, room=True)
    is_building = any(min(asset.size[:2]) > BUILDING_METRES for asset in queries.assets)
    whole = yield from scope.pool(reader, model, with_architecture=is_building)
    tags = {tag for asset in whole.assets for tag in asset.tags + asset.own_tags}.union(user_data().tag_names())
    found = Ranking(list(queries.assets), [], sorted({asset.catalog for asset in whole.assets} - {""}), sorted(tags))
    expected = max(max(asset.size) for asset in queries.assets)
    pool = _others(narrowed(whole, wanted, expected), queries, scope)
    early = (lambda matches: preview(replace(found, matches=matches))) if preview else None
    return replace(found, matches=(yield from search.rank(queries, pool, model, limit, fold=fold, preview=early)))


def why_thumbnails(queries: Sequence[Asset], match: Asset, side: int) -> WhyThumbnails:
    """Of a match and of the query nearest to it, with their matching elements in the same colours."""
    model = user_data().model()
    query = _nearest(queries, match)
    elements = explain(description_of(query), description_of(match), model).elements
    regions = [element.points_a for element in elements], [element.points_b for element in elements]
    thumbnails = [
        (asset.name, thumbnail_of(proxy_of(asset), side, points, description_of(asset).points))
        for asset, points in zip((query, match), regions, strict=True)
    ]
    return WhyThumbnails(thumbnails, elements)


def teach(queries: Sequence[Asset], preferred: Asset, other: Asset) -> None:
    """Of a room's items, the one nearest to the preferred asset is taken as the reason for preferring it."""
    user_data().teach(_nearest(queries, preferred), preferred, other)


def _nearest(queries: Sequence[Asset], asset: Asset) -> Asset:
    model = user_data().model()
    one, many = stored_pool([asset], model), stored_pool(queries, model)
    return search.shortlist(one, many, 1, fold=False)[0].asset


def suggestions(
    context: bpy.types.Context, reference: AssetsLike, objects: AssetsLike, scope: Scope
) -> Steps[list[Suggestion]]:
    reader, model = reader_for_style(context), user_data().model()
    queries, items = (
        (yield from pool_of(reader, reference, model)),
        (yield from pool_of(reader, objects, model, room=True)),
    )
    pool = _others((yield from scope.pool(reader, model)), queries, scope)
    kinds, different = Kinds(pool.assets), search.distinct(items)
    best: dict[str, Match | None] = {}
    for row, item in enumerate(different.assets):
        job = search.better_than(different.take([row]), queries, pool.take(kinds.like(item, queries.assets)), model)
        best[item.digest] = yield from part_of(job, row / len(different.assets), (row + 1) / len(different.assets))
    asked = {asset.uid for asset in queries.assets}
    return [Suggestion(item, best[item.digest]) for item in items.assets if item.uid not in asked]


def misfits(context: bpy.types.Context, objects: AssetsLike) -> Steps[list[Match]]:
    reader, model = reader_for_style(context), user_data().model()
    room = yield from pool_of(reader, objects, model, room=True)
    if len(search.distinct(room).assets) < 3:
        raise LikewiseError("It takes three different items to tell which one fits least. Select more of the room.")
    return (yield from search.misfits(room, model))


def style_map(context: bpy.types.Context, scope: Scope, wanted: Filter, clusters: int | None) -> Steps[StyleMap]:
    pool = narrowed((yield from scope.pool(reader_for_style(context), user_data().model())), wanted)
    return (yield from organise(pool, clusters))


def _others(pool: Pool, queries: Pool, scope: Scope) -> Pool:
    """Without the queries themselves and, in a search of the whole open file, without their copies."""
    asked = {(asset.path, asset.name, asset.uid) for asset in queries.assets}
    copies = {asset.digest for asset in queries.assets} if scope.open_file else set()
    rows = [
        row
        for row, asset in enumerate(pool.assets)
        if (asset.path, asset.name, asset.uid) not in asked and not (asset.uid and asset.digest in copies)
    ]
    return pool if len(rows) == len(pool.assets) else pool.take(rows)
