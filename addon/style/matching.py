"""The jobs of the Style panel that only read the scene, as steps for the operators and the console alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import bpy

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.image_model.model import ImageModel
from ...core.library import search
from ...core.library.appearances import swatches_of
from ...core.library.assets import Asset, Filter, Pool
from ...core.library.blend import KindEffects
from ...core.library.descriptions import description_of, proxy_of
from ...core.library.organise import StyleMap, organise
from ...core.library.pools import stored_pool
from ...core.library.search import Match
from ...core.library.stand_ins import StandIns
from ...core.library.text_search import matches_for
from ...core.library.thumbnails import thumbnail_of, with_palette
from ...core.steps import Steps
from ...core.style.distance import Element, explain
from ..library.folders import user_data
from ..library.image_model import image_model_folder
from ..scene.reader import SceneReader
from .scope import AssetsLike, Scope, embedded, narrowed, pool_of, reader_for_style
from .suggesting import Suggestion, suggestions_for

BUILDING_METRES = 3  # a query this wide and deep may well be looking for assets with floors and walls
PALETTE_HEIGHT = 0.08  # of a thumbnail in Why


@dataclass(frozen=True)
class Ranking:
    queries: list[Asset]  # none for a search by text
    matches: list[Match]
    catalogs: list[str]  # what the filters could be set to
    tag_names: list[str]
    unseen: list[Asset]  # the queries and then the candidates that the image model has yet to see
    text: str = ""


@dataclass(frozen=True)
class WhyThumbnails:
    thumbnails: list[tuple[str, Floats]]  # name and RGBA pixels of the query, then of the match
    elements: list[Element]
    swatches: list[Floats]  # of each, as `Palette.swatches`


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
    _check_limit(limit)
    reader, model = reader_for_style(context), user_data().model()
    queries = yield from pool_of(reader, query, model, room=True)
    is_building = any(min(asset.size[:2]) > BUILDING_METRES for asset in queries.assets)
    whole = yield from scope.pool(reader, model, with_architecture=is_building)
    if scope.waits:
        queries, whole = (yield from embedded(queries, model)), (yield from embedded(whole, model))
    found, effects = _no_matches(queries, whole), KindEffects(whole, queries)
    expected = max(max(asset.size) for asset in queries.assets)
    queries, pool = map(effects.removed, (queries, _others(narrowed(whole, wanted, expected), queries, scope)))
    early = (lambda matches: preview(replace(found, matches=matches))) if preview else None
    matches = yield from search.rank(queries, pool, model, limit, colour=scope.colour, fold=fold, preview=early)
    return replace(found, matches=matches)


def text_ranking(context: bpy.types.Context, text: str, scope: Scope, wanted: Filter, limit: int) -> Steps[Ranking]:
    _check_limit(limit)
    if not (isinstance(text, str) and text.strip()):
        raise LikewiseError(f'Describe what to look for, such as "gothic bed", not {text!r:.80}.')
    if not (folder := image_model_folder()):
        raise LikewiseError("Searching by description needs the image model. Install it, or filter by name instead.")
    model = user_data().model()
    whole = yield from scope.pool(reader_for_style(context), model)
    if scope.waits:
        whole = yield from embedded(whole, model)
    matches = matches_for(text, narrowed(whole, wanted), ImageModel(folder), limit)
    return replace(_no_matches(Pool.joined([]), whole), matches=matches, text=text)


def kind_of(context: bpy.types.Context, item: bpy.types.Object) -> Steps[str]:
    """Of an item in the open file, given by any of its objects. Empty if it has none. `Filter(kind=...)` takes it."""
    model = user_data().model()
    pool = yield from pool_of(reader_for_style(context), item, model)
    return (yield from embedded(pool, model)).assets[0].kind


def _check_limit(limit: int) -> None:
    if not isinstance(limit, Integral) or limit < 1:
        raise LikewiseError(f"The limit must be a whole number of at least 1, not {limit!r:.80}.")


def _no_matches(queries: Pool, whole: Pool) -> Ranking:
    tags = {tag for asset in whole.assets for tag in asset.tags + asset.own_tags}.union(user_data().tag_names())
    catalogs = {asset.catalog for asset in whole.assets} - {""}
    unseen = queries.without_embedding() + whole.without_embedding() if image_model_folder() else []
    return Ranking(list(queries.assets), [], sorted(catalogs), sorted(tags), unseen)


def why_thumbnails(queries: Sequence[Asset], match: Asset, side: int) -> WhyThumbnails:
    """Of a match and of the query nearest to it: their matching elements in the same colours, over their palettes."""
    model, strip = user_data().model(), round(PALETTE_HEIGHT * side)
    assets = _nearest(queries, match), match
    elements = explain(description_of(assets[0]), description_of(match), model).elements
    regions = [element.points_a for element in elements], [element.points_b for element in elements]
    swatches, thumbnails = list(map(swatches_of, assets)), []
    for asset, points, own in zip(assets, regions, swatches, strict=True):
        clay = thumbnail_of(proxy_of(asset), side - 2 * strip, points, description_of(asset).points)
        thumbnails.append((asset.name, with_palette(clay, own, strip)))
    return WhyThumbnails(thumbnails, elements, swatches)


def teach(queries: Sequence[Asset], preferred: Asset, other: Asset) -> None:
    """Of a room's items, the one nearest to the preferred asset is taken as the reason for preferring it."""
    user_data().teach(_nearest(queries, preferred), preferred, other)


def _nearest(queries: Sequence[Asset], asset: Asset) -> Asset:
    model = user_data().model()
    one, many = stored_pool([asset], model), stored_pool(queries, model)
    return many.assets[int(search.rough_distances(many, one, model).argmin())]


def suggestions(
    context: bpy.types.Context, reference: AssetsLike, objects: AssetsLike, scope: Scope
) -> Steps[list[Suggestion]]:
    reader = reader_for_style(context)
    items = yield from pool_of(reader, objects, user_data().model(), room=True)
    queries, items, pool = yield from comparable_pools(reader, reference, items, scope)
    asked, stand_ins = {asset.uid for asset in queries.assets}, StandIns(pool.assets)
    found = yield from suggestions_for(
        items, queries, pool, lambda one: stand_ins.like(one.assets[0], queries.assets), scope.colour
    )
    return [each for each in found if each.piece.uid not in asked]


def comparable_pools(
    reader: SceneReader, reference: AssetsLike, items: Pool, scope: Scope
) -> Steps[tuple[Pool, Pool, Pool]]:
    """The reference, some items and the other assets of the scope, ready to be ranked against each other."""
    model = user_data().model()
    queries = yield from pool_of(reader, reference, model)
    whole = yield from scope.pool(reader, model)
    if scope.waits:
        whole = yield from embedded(whole, model)
    queries, items = (yield from embedded(queries, model)), (yield from embedded(items, model))
    queries, items, pool = map(KindEffects(whole, queries).removed, (queries, items, _others(whole, queries, scope)))
    return queries, items, pool


def misfits(context: bpy.types.Context, objects: AssetsLike, colour: float) -> Steps[list[Match]]:
    reader, model = reader_for_style(context), user_data().model()
    room = yield from pool_of(reader, objects, model, room=True)
    if len(search.distinct(room).assets) < 3:
        raise LikewiseError("It takes three different items to tell which one fits least. Select more of the room.")
    return (yield from search.misfits((yield from embedded(room, model)), model, colour))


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
