"""Work that goes on while the artist does: indexing, the image model, and ranking again after a change."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Progress, Steps, advance
from ..blender.windows import viewports
from .shown import shown

if TYPE_CHECKING:
    from ...core.library.assets import Asset
    from ...core.library.library import Library
    from .matching import Ranking
    from .scope import AssetsLike

INDEXING, RANKING, WARMING = "indexing", "ranking", "warming"
EMBEDDING, EMBEDDING_QUERIES = "embedding", "embedding queries"
SLICE_SECONDS = 0.05
WAITING_SECONDS = 0.1  # between looks at the workers

_jobs: dict[str, Steps[None]] = {}
_queue: list["Library"] = []
progress: dict[str, Progress] = {}


def start(name: str, steps: Steps[None]) -> None:
    stop(name)
    _jobs[name], shown.problem = steps, ""
    if not bpy.app.timers.is_registered(run_jobs):
        bpy.app.timers.register(run_jobs, persistent=True)


def stop(name: str) -> None:
    progress.pop(name, None)
    if name in _jobs:
        _jobs.pop(name).close()


def stop_all() -> None:
    for name in list(_jobs):
        stop(name)
    if bpy.app.timers.is_registered(run_jobs):
        bpy.app.timers.unregister(run_jobs)


def is_running(name: str) -> bool:
    return name in _jobs


def run_jobs() -> float | None:
    """Give each job a slice of time. Returns the pause before the next, as a timer does."""
    before = dict(progress)
    for name, steps in list(_jobs.items()):
        reached = None
        try:
            reached = advance(steps, SLICE_SECONDS)
        except LikewiseError as error:
            shown.problem = str(error)
        finally:
            is_current = _jobs.get(name) is steps  # an earlier job may have started this one afresh
            if is_current and reached:
                progress[name] = reached
            elif is_current:
                stop(name)
    if progress != before or not _jobs:
        redraw()
    if not _jobs:
        return None
    return WAITING_SECONDS if all(name in progress and progress[name].is_waiting for name in _jobs) else 0.0


def redraw() -> None:
    for _, area in viewports():
        for region in area.regions:
            if region.type == "UI":
                region.tag_redraw()


def indexing(libraries: list["Library"], *, retry_failed: bool = False, adopt_shared: bool = True) -> Steps[None]:
    """The list may grow meanwhile."""
    from ..library.indexing import update

    results = []
    for library in libraries:
        changes = yield from library.changes(retry_failed=retry_failed)
        results.append((yield from update(library, changes, adopt_shared=adopt_shared)))
        if changes.are_any:
            rank_again()
    shown.indexed = results
    if bpy.app.background:
        yield from _embedding(libraries, adopt_shared=adopt_shared)
    else:
        _start_embedding(EMBEDDING, _embedding(list(libraries), adopt_shared=adopt_shared))


def _embedding(
    libraries: Sequence["Library"], local: Sequence["Asset"] = (), *, adopt_shared: bool = True
) -> Steps[None]:
    """Have the image model see some assets and whole libraries, and then rank again."""
    from ..library.embedding import embed_assets, embed_library

    added = [(yield from embed_assets(local, may_block=False))]
    for library in libraries:
        added.append((yield from embed_library(library, adopt_shared=adopt_shared)))
    if any(added):
        rank_again()


def _embed_unseen(ranking: "Ranking", libraries: Sequence["Library"]) -> None:
    """The queries are a job of their own, so that they never wait for a large library."""
    if queries := [asset for asset in ranking.unseen[: len(ranking.queries)] if asset in ranking.queries]:
        _start_embedding(EMBEDDING_QUERIES, _embedding([], queries))
    elif ranking.unseen:
        _start_embedding(EMBEDDING, _embedding(libraries, [asset for asset in ranking.unseen if not asset.path]))


def _start_embedding(name: str, steps: Steps[None]) -> None:
    if not (is_running(name) or shown.is_embedding_stopped):
        start(name, steps)


def index_in_background(libraries: Sequence["Library"], **options: bool) -> None:
    """Libraries that are asked for while others are being indexed wait their turn."""
    if not is_running(INDEXING):
        _queue.clear()
        start(INDEXING, indexing(_queue, **options))
    _queue.extend(library for library in libraries if library not in _queue)


def panel_ranking(context: bpy.types.Context, query: "AssetsLike | str", *, refresh: bool) -> Steps[None]:
    """Rank as the panel says, by items or by a text, and show first the shortlist, then the final order."""
    from . import matching
    from .panel import panel_filter, panel_scope

    settings, before = context.scene.likewise_style, (shown.queries, shown.matches, shown.is_final)

    def preview(early: matching.Ranking) -> None:
        shown.show(early, is_final=False)
        redraw()

    scope, wanted = replace(panel_scope(context.scene), refresh=refresh), panel_filter(context.scene)
    try:
        if isinstance(query, str):
            ranking = yield from matching.text_ranking(context, query, scope, wanted, settings.limit)
        else:
            ranking = yield from matching.ranking(context, query, scope, wanted, settings.limit, preview=preview)
    except BaseException:
        if not shown.is_final:
            shown.queries, shown.matches, shown.is_final = before
        raise
    shown.show(ranking)
    if not scope.waits:
        _embed_unseen(ranking, scope.libraries)


def rank_again() -> None:
    """With the same query, which need not be selected or even exist any more. Without a window, no timer runs."""
    if (shown.queries or shown.text) and not bpy.app.background:
        stop(RANKING)
        start(RANKING, panel_ranking(bpy.context, shown.queries or shown.text, refresh=False))


def warm_up() -> None:
    """Import what Rank needs while the artist reaches for its button."""

    def imports() -> Steps[None]:
        for module in ("...core.style.description", "..scene.reader", ".matching"):
            yield Progress(module, 0)
            import_module(module, __package__)

    if not bpy.app.background:
        start(WARMING, imports())
