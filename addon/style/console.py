"""The Style panel's jobs, for the console. docs/manual/console.md has examples.

`among` is where to look: objects, a collection, a library folder, the name of one of Blender's asset libraries, or a
list of those. A scene, or nothing, stands for the open file. Folders are brought up to date first.
"""

import math
import os
from collections.abc import Iterable, Sequence

import bpy

from ...core.appearance.colour_weight import COLOUR_WEIGHT, checked_colour
from ...core.appearance.kind_names import checked_kind
from ...core.errors import LikewiseError
from ...core.library.assets import LOCAL, Asset, Filter
from ...core.library.organise import StyleMap
from ...core.library.search import Match
from ...core.steps import finish
from ..library.embedding import embed_library
from ..library.folders import library_at, user_data
from ..library.indexing import Indexed, update
from . import matching, tagging
from .open_file import owner_of
from .restyling import RoomLike, restyling
from .scope import Among, AssetLike, AssetsLike, Scope, as_list, pool_of, reader_for_style
from .suggesting import Suggestion
from .swap import add_item, swap_items
from .takeover import Swapped


def index_library(
    folder: str | os.PathLike[str],
    *,
    workers: int | None = None,
    retry_failed: bool = False,
    rebuild: bool = False,
    share: bool = False,
) -> Indexed:
    """Index the assets under a folder, or what has changed since the last time.

    `retry_failed` reads again the unchanged files that failed; `rebuild` reads all again. `share` leaves a copy of the
    index in the folder, from which everyone else's fills itself. Nothing else there is ever written.
    """
    library = library_at(folder)
    if rebuild:
        library.discard_index()
    changes = finish(library.changes(retry_failed=retry_failed))
    result = finish(update(library, changes, workers, adopt_shared=not rebuild))
    if finish(embed_library(library, workers, adopt_shared=not rebuild)):
        library.pool(user_data().model())  # caches its vectors now, while nobody waits for a match
    if share:
        library.share()
    return result


def rank_by_style(
    query: AssetsLike,
    among: Among = None,
    *,
    limit: int = 12,
    kind: str | None = None,
    colour: float = COLOUR_WEIGHT,
    name: str = "",
    catalog: str = "",
    tag: str = "",
    height: tuple[float, float] = (0, math.inf),
    fold: bool = True,
) -> list[Match]:
    """The assets nearest in style to an object, or on average to several, best first.

    `kind` (such as "lamp"), `name`, `catalog`, `tag` and `height` (metres) narrow the search. `colour` is its weight
    against form, from 0 to 1. `fold` puts near-duplicates under one match.
    """
    wanted = Filter(name, catalog, tag, height, checked_kind(kind) if kind else "")
    return finish(matching.ranking(bpy.context, query, Scope.of(among, colour), wanted, limit, fold=fold)).matches


def find_assets(text: str, among: Among = None, *, limit: int = 12, kind: str | None = None) -> list[Match]:
    """The assets that look most like a description in English, such as "gothic bed". It needs the image model."""
    wanted = Filter(kind=checked_kind(kind) if kind else "")
    return finish(matching.text_ranking(bpy.context, text, Scope.of(among), wanted, limit)).matches


def swap_asset(
    objects: bpy.types.Object | Iterable[bpy.types.Object],
    match: AssetLike,
    *,
    all_copies: bool = False,
    keep_height: bool = False,
) -> Swapped:
    """Replace objects by a match, on the same base and with the same facing, parent and collections.

    `all_copies` swaps every copy that Transfer Layout made of them too. `keep_height` scales the match to each object.
    """
    asset = _asset(match)
    pairs = [(obj, asset) for obj in as_list(objects, (bpy.types.Object,), "the objects to replace")]
    return swap_items(bpy.context, pairs, all_copies=all_copies, keep_height=keep_height)


def add_asset(match: AssetLike, location: Sequence[float] | None = None) -> bpy.types.Object:
    """Stand a match at a point, by default the 3D cursor. Returns its root."""
    location = bpy.context.scene.cursor.location if location is None else location
    return add_item(bpy.context, _asset(match), location, None).placed[0]


def suggest_matches(
    reference: AssetsLike, objects: AssetsLike, among: Among = None, *, colour: float = COLOUR_WEIGHT
) -> list[Suggestion]:
    """For each of `objects`, the asset of its kind that goes best with `reference`. Nothing is changed yet."""
    return finish(matching.suggestions(bpy.context, reference, objects, Scope.of(among, colour)))


def restyle_room(
    reference: AssetsLike,
    among: Among = None,
    *,
    room: RoomLike | Iterable[RoomLike] | None = None,
    colour: float = COLOUR_WEIGHT,
) -> list[Suggestion]:
    """For each item of a room, the asset of its kind and size that goes best with `reference`. Nothing is changed yet.

    `room` is one of `find_rooms`, a floor or any object in the room. By default it is the room of the reference.
    """
    return finish(restyling(bpy.context, reference, room, Scope.of(among, colour)))


def apply_suggestions(suggestions: Iterable[Suggestion], *, all_copies: bool = False) -> Swapped:
    """Swap each item for its suggested match."""
    suggestions = as_list(suggestions, (Suggestion,), "suggestions")
    pairs = [(owner_of(each.piece), each.match.asset) for each in suggestions if each.match]
    real_size = next((each.real_size for each in suggestions if each.real_size), None)
    return swap_items(bpy.context, pairs, all_copies=all_copies, keep_height=False, real_size=real_size)


def object_of(match: Match | Asset) -> bpy.types.Object | bpy.types.Collection | None:
    """The root object, or the collection, of a match in the open file; None for one in a library."""
    asset = match.asset if isinstance(match, Match) else match
    return owner_of(asset) if asset.storage == LOCAL else None


def find_misfits(objects: AssetsLike, *, colour: float = COLOUR_WEIGHT) -> list[Match]:
    """The items that fit the others least, worst first, each with its mean distance from them."""
    return finish(matching.misfits(bpy.context, objects, checked_colour(colour)))


def organise_library(among: Among = None, *, clusters: int | None = None) -> StyleMap:
    """Cluster by style and lay out in 2D. The result has `.assets`, and their `.clusters` and `.positions`."""
    return finish(matching.style_map(bpy.context, Scope.of(among), Filter(), clusters))


def tag_assets(pieces: AssetsLike, tag: str, *, remove: bool = False) -> None:
    """Give objects or matches a style tag of the artist's own."""
    tagging.set_tag(
        finish(pool_of(reader_for_style(bpy.context), pieces, user_data().model())).assets, tag, remove=remove
    )


def propose_tags(among: Among = None, *, asset_tags: Iterable[str] = ()) -> list[tuple[Asset, list[str]]]:
    """Pairs of each untagged asset and its proposed tags, of which there are none where Likewise is unsure.

    `asset_tags` names those of Blender's asset tags that stand for styles, to be spread too.
    """
    return finish(tagging.proposals(bpy.context, Scope.of(among), as_list(asset_tags, (str,), "names of tags")))


def teach_style(query: AssetLike, preferred: AssetLike, other: AssetLike) -> int:
    """Teach that `preferred` goes better with `query` than `other` does. Returns the number of lessons so far."""
    user_data().teach(_asset(query), _asset(preferred), _asset(other))
    return user_data().lesson_count()


def reset_teaching() -> None:
    """Forget all lessons, and return to the bundled weights. Tags stay."""
    user_data().forget_lessons()


def _asset(given: AssetLike) -> Asset:
    around = as_list(given, (bpy.types.Object,), "an object") if isinstance(given, bpy.types.Object) else None
    assets = finish(pool_of(reader_for_style(bpy.context, around), given, user_data().model())).assets
    if len(assets) > 1:
        raise LikewiseError(f"Give one object or match, not {len(assets)}.")
    return assets[0]
