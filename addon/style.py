"""The Style panel's jobs, for the console. docs/style.md has examples.

`among` is where to look: objects, a collection, a library folder, the name of one of Blender's asset libraries, or a
list of those. A scene, or nothing, stands for the open file. Folders are brought up to date first.
"""

import math
import os
from collections.abc import Iterable, Sequence

import bpy

from ..core.errors import LikewiseError
from ..core.library.assets import Asset, Filter
from ..core.library.organise import StyleMap
from ..core.library.search import Match
from ..core.steps import finish
from .library import matching, placing, tagging
from .library.folders import library_at, personal
from .library.indexing import Indexed, update
from .library.matching import Suggestion
from .library.open_file import owner_of
from .library.sources import Among, Piecelike, Pieces, Source, listed, object_of, pool_of
from .scene.swap import Swapped

__all__ = [
    "add_asset",
    "apply_suggestions",
    "find_misfits",
    "index_library",
    "object_of",
    "organise_library",
    "propose_tags",
    "rank_by_style",
    "reset_teaching",
    "suggest_matches",
    "swap_asset",
    "tag_assets",
    "teach_style",
]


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
        library.index.unlink(missing_ok=True)
    result = finish(update(library, library.survey(retry_failed=retry_failed), workers, adopt_shared=not rebuild))
    if share:
        library.share()
    return result


def rank_by_style(
    query: Pieces,
    among: Among = None,
    *,
    limit: int = 12,
    name: str = "",
    catalog: str = "",
    tag: str = "",
    height: tuple[float, float] = (0, math.inf),
    fold: bool = True,
) -> list[Match]:
    """The assets nearest in style to an object, or on average to several, best first.

    `name`, `catalog`, `tag` and `height` (metres) narrow the search. `fold` puts near-duplicates under one match.
    """
    wanted = Filter(name, catalog, tag, height)
    return finish(matching.ranking(bpy.context, query, Source.of(among), wanted, limit, fold=fold)).matches


def swap_asset(
    objects: bpy.types.Object | Iterable[bpy.types.Object],
    match: Piecelike,
    *,
    all_copies: bool = False,
    keep_height: bool = False,
) -> Swapped:
    """Replace objects by a match, on the same base and with the same facing, parent and collections.

    `all_copies` swaps every copy that Transfer Layout made of them too. `keep_height` scales the match to each object.
    """
    asset = _asset(match)
    pairs = [(obj, asset) for obj in listed(objects, (bpy.types.Object,), "the objects to replace")]
    return placing.swap(bpy.context, pairs, all_copies=all_copies, keep_height=keep_height)


def add_asset(match: Piecelike, location: Sequence[float] | None = None) -> bpy.types.Object:
    """Stand a match at a point, by default the 3D cursor. Returns its root."""
    location = bpy.context.scene.cursor.location if location is None else location
    return placing.add(bpy.context, _asset(match), location, None).placed[0]


def suggest_matches(reference: Pieces, objects: Pieces, among: Among = None) -> list[Suggestion]:
    """For each of `objects`, the asset of its kind that goes best with `reference`. Nothing is changed yet."""
    return finish(matching.suggestions(bpy.context, reference, objects, Source.of(among)))


def apply_suggestions(suggestions: Iterable[Suggestion], *, all_copies: bool = False) -> Swapped:
    """Swap each piece for its suggested match."""
    pairs = [(owner_of(each.piece), each.match.asset) for each in suggestions if each.match]
    return placing.swap(bpy.context, pairs, all_copies=all_copies, keep_height=False)


def find_misfits(objects: Pieces) -> list[Match]:
    """The pieces that fit the others least, worst first, each with its mean distance from them."""
    return finish(matching.misfits(bpy.context, objects))


def organise_library(among: Among = None, *, clusters: int | None = None) -> StyleMap:
    """Cluster by style and lay out in 2D. The result has `.assets`, and their `.clusters` and `.positions`."""
    return finish(matching.style_map(bpy.context, Source.of(among), Filter(), clusters))


def tag_assets(pieces: Pieces, tag: str, *, remove: bool = False) -> None:
    """Give objects or matches a style tag of the artist's own."""
    tagging.set_tag(finish(pool_of(bpy.context, pieces, personal().model())).assets, tag, remove=remove)


def propose_tags(among: Among = None, *, asset_tags: Iterable[str] = ()) -> list[tuple[Asset, list[str]]]:
    """Pairs of each untagged asset and its proposed tags, of which there are none where Likewise is unsure.

    `asset_tags` names those of Blender's asset tags that stand for styles, to be spread too.
    """
    return finish(tagging.proposals(bpy.context, Source.of(among), listed(asset_tags, (str,), "names of tags")))


def teach_style(query: Piecelike, preferred: Piecelike, other: Piecelike) -> int:
    """Teach that `preferred` goes better with `query` than `other` does. Returns the number of lessons so far."""
    personal().teach(_asset(query), _asset(preferred), _asset(other))
    return personal().lesson_count()


def reset_teaching() -> None:
    """Forget all lessons, and return to the bundled weights. Tags stay."""
    personal().forget_lessons()


def _asset(piece: Piecelike) -> Asset:
    assets = finish(pool_of(bpy.context, piece, personal().model())).assets
    if len(assets) > 1:
        raise LikewiseError(f"Give one object or match, not {len(assets)}.")
    return assets[0]
