"""Brings a library's index up to date."""

from dataclasses import dataclass, field

from ...core.errors import LikewiseError
from ...core.library.database import StoreError
from ...core.library.index import adopt, files_without_appearances, prune, record_folder, recorded_files
from ...core.library.library import FolderChanges, Library
from ...core.steps import Progress, Steps, part_of
from ..blender.preferences import worker_count
from .folders import user_data
from .workers import index_files


@dataclass(frozen=True)
class Indexed:
    """Files are given by their full paths."""

    indexed: list[str]  # read now
    unchanged: list[str]
    failed: list[tuple[str, str]]  # file and reason, now or when it was last read
    removed: list[str]
    assets: int  # in the whole library
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        files = f"{len(self.indexed)} files indexed, {len(self.unchanged)} unchanged, {len(self.failed)} failed"
        return f"{self.assets} assets: {files}"

    def __repr__(self) -> str:
        return f"<{self.summary}>"


def update(
    library: Library, changes: FolderChanges, workers: int | None = None, *, adopt_shared: bool = True
) -> Steps[Indexed]:
    """Read what `changes` found new or changed. Cancelled, it goes on from the same place next time."""
    if workers is not None and workers < 1:
        raise LikewiseError(f"Indexing needs at least one worker, not {workers}.")
    stale, notes = dict(changes.stale), []
    if changes.are_any:
        record_folder(library.index, changes.gone, changes.back, changes.catalogs)
    if changes.gone and not changes.stale and not changes.unchanged:
        notes.append(f"{library.root} is empty. If its drive is not mounted, mount it: the index is kept")
    if stale and adopt_shared:
        try:
            yield from _adopt_shared(library, stale)
        except StoreError as error:
            notes.append(f"The shared index was passed over: {error}")
    if stale:
        yield from index_files(library, stale, workers or worker_count())
    if changes.are_any:
        prune(library.index)
        pool = library.pool(user_data().model())  # caches its vectors now, while nobody waits for a match
        try:
            yield from user_data().follow_tags(library.root, pool.assets)
        except StoreError as error:
            notes.append(f"Your tags were not brought up to date: {error}")
    problems = library.problems()
    return Indexed(
        [library.full_path(path) for path in sorted(changes.stale) if path not in problems],
        [library.full_path(path) for path in sorted(changes.unchanged) if path not in problems],
        [(library.full_path(path), why) for path, why in sorted([*problems.items(), *changes.barred])],
        [library.full_path(path) for path in changes.gone],
        library.asset_count(),
        notes,
    )


def _adopt_shared(library: Library, stale: dict[str, str]) -> Steps[None]:
    """Take out of `stale` the files that the library's shared index has read already.

    From one of an earlier release only descriptions can be had, so its files are still read for their materials.
    """
    shared = recorded_files(library.shared_index)
    known = [shared[path] for path in stale if path in shared and not shared[path].problem]
    outdated = files_without_appearances(library.shared_index)
    for done, row in enumerate(known):
        yield Progress("Copying the shared index", done / len(known))
        adoption = adopt(library.index, library.shared_index, library.root, row, stale[row.path])
        if (yield from part_of(adoption, done / len(known), (done + 1) / len(known))) and row.path not in outdated:
            del stale[row.path]
