"""The jobs of the Style panel that only read the scene, as steps for the operators and the console alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import bpy

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.library import search
from ...core.library.assets import Asset, Filter, Pool
from ...core.library.kinds import Kinds
from ...core.library.organise import StyleMap, organise
from ...core.library.pictures import picture
from ...core.library.search import Match
from ...core.library.shapes import description_of, sketch_of
from ...core.steps import Steps, finish, part_of
from ...core.style.distance import Element, explain
from .folders import personal
from .sources import Pieces, Source, narrowed, pool_of

BUILDING_METRES = 3  # a query this wide and deep may well be looking for things with floors and walls


@dataclass(frozen=True)
class Ranking:
    queries: list[Asset]
    matches: list[Match]
    catalogs: list[str]  # what the filters could be set to
    tag_names: list[str]


@dataclass(frozen=True)
class Reasons:
    pictures: list[tuple[str, Floats]]  # name and RGBA pixels of the query, then of the match
    elements: list[Element]


@dataclass(frozen=True)
class Suggestion:
    piece: Asset
    match: Match | None  # None if the library has nothing of its kind, or nothing that fits better


def ranking(
    context: bpy.types.Context,
    query: Pieces,
    source: Source,
    wanted: Filter,
    limit: int,
    *,
    fold: bool = True,
    preview: Callable[[Ranking], None] | None = None,
) -> Steps[Ranking]:
    if limit < 1:
        raise LikewiseError(f"The limit must be at least 1, not {limit}.")
    model = personal().model()
    queries = yield from pool_of(context, query, model, room=True)
    is_building = any(min(asset.size[:2]) > BUILDING_METRES for asset in queries.assets)
    whole = yield from source.pool(context, model, with_architecture=is_building)
    tags = {tag for asset in whole.assets for tag in asset.tags + asset.own_tags}.union(personal().tag_names())
    found = Ranking(list(queries.assets), [], sorted({asset.catalog for asset in whole.assets} - {""}), sorted(tags))
    pool = _others(narrowed(whole, wanted), queries, source)
    early = (lambda matches: preview(replace(found, matches=matches))) if preview else None
    return replace(found, matches=(yield from search.rank(queries, pool, model, limit, fold=fold, preview=early)))


def reasons(context: bpy.types.Context, queries: Sequence[Asset], match: Asset, side: int) -> Reasons:
    """Pictures of a match and of the query nearest to it, with their matching elements in the same colours."""
    model = personal().model()
    query = _nearest(context, queries, match)
    elements = explain(description_of(query), description_of(match), model).elements
    regions = [element.points_a for element in elements], [element.points_b for element in elements]
    pictures = [
        (asset.name, picture(sketch_of(asset), side, points, description_of(asset).points))
        for asset, points in zip((query, match), regions, strict=True)
    ]
    return Reasons(pictures, elements)


def teach(context: bpy.types.Context, queries: Sequence[Asset], preferred: Asset, other: Asset) -> None:
    """Of a room's pieces, the one nearest to the preferred asset is taken as the reason for preferring it."""
    personal().teach(_nearest(context, queries, preferred), preferred, other)


def _nearest(context: bpy.types.Context, queries: Sequence[Asset], asset: Asset) -> Asset:
    model = personal().model()
    one, many = finish(pool_of(context, asset, model)), finish(pool_of(context, queries, model))
    return search.shortlist(one, many, 1, fold=False)[0].asset


def suggestions(
    context: bpy.types.Context, reference: Pieces, objects: Pieces, source: Source
) -> Steps[list[Suggestion]]:
    model = personal().model()
    queries, pieces = (
        (yield from pool_of(context, reference, model)),
        (yield from pool_of(context, objects, model, room=True)),
    )
    pool = _others((yield from source.pool(context, model)), queries, source)
    kinds, different = Kinds(pool.assets), search.distinct(pieces)
    best: dict[str, Match | None] = {}
    for row, piece in enumerate(different.assets):
        job = search.better_than(different.take([row]), queries, pool.take(kinds.like(piece, queries.assets)), model)
        best[piece.digest] = yield from part_of(job, row / len(different.assets), (row + 1) / len(different.assets))
    asked = {asset.uid for asset in queries.assets}
    return [Suggestion(piece, best[piece.digest]) for piece in pieces.assets if piece.uid not in asked]


def misfits(context: bpy.types.Context, objects: Pieces) -> Steps[list[Match]]:
    model = personal().model()
    room = yield from pool_of(context, objects, model, room=True)
    if len(search.distinct(room).assets) < 3:
        raise LikewiseError("It takes three different pieces to tell which one fits least. Select more of the room.")
    return (yield from search.misfits(room, model))


def style_map(context: bpy.types.Context, source: Source, wanted: Filter, clusters: int | None) -> Steps[StyleMap]:
    pool = narrowed((yield from source.pool(context, personal().model())), wanted)
    return (yield from organise(pool, clusters))


def _others(pool: Pool, queries: Pool, source: Source) -> Pool:
    """Without the queries themselves and, in a search of the whole open file, without their copies."""
    asked = {(asset.path, asset.name, asset.uid) for asset in queries.assets}
    copies = {asset.digest for asset in queries.assets} if source.open_file else set()
    rows = [
        row
        for row, asset in enumerate(pool.assets)
        if (asset.path, asset.name, asset.uid) not in asked and not (asset.uid and asset.digest in copies)
    ]
    return pool if len(rows) == len(pool.assets) else pool.take(rows)
