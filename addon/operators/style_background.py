"""Work that goes on while the artist does: indexing, and ranking again when a filter or the library changes."""

import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import bpy
from bpy.app.handlers import persistent

from ...core.errors import LikewiseError
from ...core.steps import Progress, Steps
from ..settings.style_results import shown

if TYPE_CHECKING:
    from ...core.library.library import Library
    from ..library.sources import Pieces

INDEXING, RANKING, WARMING = "indexing", "ranking", "warming"
SLICE_SECONDS = 0.05
WAITING_SECONDS = 0.1  # between looks at the workers

_jobs: dict[str, Steps[None]] = {}
_queue: list["Library"] = []
progress: dict[str, Progress] = {}


def start(name: str, steps: Steps[None]) -> None:
    stop(name)
    _jobs[name], shown.problem = steps, ""
    if not bpy.app.timers.is_registered(advance):
        bpy.app.timers.register(advance, persistent=True)


def stop(name: str) -> None:
    progress.pop(name, None)
    if name in _jobs:
        _jobs.pop(name).close()


def is_running(name: str) -> bool:
    return name in _jobs


def advance() -> float | None:
    """Give each job a slice of time, or less if it is only waiting. Returns the pause before the next."""
    pause, before = WAITING_SECONDS, dict(progress)
    for name, steps in list(_jobs.items()):
        deadline, alive = time.monotonic() + SLICE_SECONDS, False
        try:
            while name in _jobs and (step := next(steps)) != progress.get(name):
                progress[name] = step
                if time.monotonic() > deadline:
                    pause = 0.0
                    break
            alive = True
        except StopIteration:
            pass
        except LikewiseError as error:
            shown.problem = str(error)
        finally:
            if not alive and _jobs.get(name) is steps:
                stop(name)
    if progress != before or not _jobs:
        redraw()
    return pause if _jobs else None


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()


def indexing(libraries: list["Library"], *, retry_failed: bool = False, adopt_shared: bool = True) -> Steps[None]:
    """The list may grow meanwhile."""
    from ..library.indexing import update

    results = []
    for library in libraries:
        survey = library.survey(retry_failed=retry_failed)
        results.append((yield from update(library, survey, adopt_shared=adopt_shared)))
        if survey.stale or survey.gone:
            rank_again()
    shown.indexed = results


def index_in_background(libraries: Sequence["Library"], **options: bool) -> None:
    """Libraries that are asked for while others are being indexed wait their turn."""
    if not is_running(INDEXING):
        _queue.clear()
        start(INDEXING, indexing(_queue, **options))
    _queue.extend(library for library in libraries if library not in _queue)


def ranking(context: bpy.types.Context, query: "Pieces", *, refresh: bool) -> Steps[None]:
    """Rank as the panel says, and show first the shortlist, then the final order."""
    from ..library import matching

    settings, before = context.scene.likewise_style, (shown.queries, shown.matches, shown.is_final)

    def preview(early: matching.Ranking) -> None:
        shown.show(early, is_final=False)
        redraw()

    source = replace(settings.where(), refresh=refresh)
    try:
        shown.show(
            (yield from matching.ranking(context, query, source, settings.wanted(), settings.limit, preview=preview))
        )
    except BaseException:
        if not shown.is_final:
            shown.queries, shown.matches, shown.is_final = before
        raise


def rank_again() -> None:
    """With the same query, which need not be selected or even exist any more. Without a window, no timer runs."""
    if shown.queries and not bpy.app.background:
        stop(RANKING)
        start(RANKING, ranking(bpy.context, shown.queries, refresh=False))


def warm_up() -> None:
    """Import what Rank needs while the artist reaches for its button."""

    def imports() -> Steps[None]:
        for module in ("...core.style.description", "..scene.things", "..library.matching"):
            yield Progress(module, 0)
            import_module(module, __package__)

    if not bpy.app.background:
        start(WARMING, imports())


@persistent
def _stop_ranking(*_: Any) -> None:
    stop(RANKING)


def register() -> None:
    bpy.app.handlers.load_pre.insert(0, _stop_ranking)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_stop_ranking)
    for name in list(_jobs):
        stop(name)
    if bpy.app.timers.is_registered(advance):
        bpy.app.timers.unregister(advance)
