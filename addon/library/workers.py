"""Runs and watches the processes that index a library, and those that run the image model."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.errors import LikewiseError
from ...core.library.database import locked
from ...core.library.files import strict_stamp
from ...core.library.index import FileRow, record
from ...core.library.library import Library
from ...core.steps import Progress, Steps

MOST_WORKERS = 16
USUAL_WORKERS = 4  # each is a whole Blender of some 400 MB
POLL_SECONDS = 0.01
SILENCE_SECONDS = 600  # for one asset; a worker that takes longer is stuck
TASKS_IN_HAND = 2  # so that a worker never waits for its next
WORTH_A_WORKER = 8  # tasks, or assets left in one file, that repay the start of one more process
LOCK = "lock"  # tells the workers that this Blender lives; Windows goes on naming a dead one as their parent
ATTEMPTS = 2  # a worker may die for reasons other than its task


class Work(NamedTuple):
    """What workers are to add to one index."""

    store: Path  # the index
    tasks: Mapping[str, tuple[str | Path, ...]]  # by name: a method of `Indexer`, and its arguments
    title: str
    noun: str  # what the progress counts
    give_up: Callable[[str], None]  # told of a task on which one worker after another has died


class Worker:
    """One process. Its scratch folder stands in for the artist's settings, which it must neither read nor change."""

    def __init__(self, work: Work, scratch: Path) -> None:
        self._work = work
        self.tasks: deque[str] = deque()
        self.assets_left = self.assets_in_file = 0
        self.ready = False
        folder = Path(tempfile.mkdtemp(dir=scratch))
        self._log, news = folder / "log", folder / "news"
        news.touch()
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                _command(),
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                bufsize=0,
                cwd=folder,
                env=_environment(folder),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        self._news, self._unread, self._heard = news.open(encoding="ascii"), "", time.monotonic()
        self._send(work.store, news, scratch / LOCK)

    def give(self, task: str) -> None:
        self.tasks.append(task)
        self._heard = time.monotonic()
        self._send(*self._work.tasks[task])

    def _send(self, *texts: str | Path) -> None:
        """As ASCII, so that no system's encoding plays a part."""
        assert self._process.stdin
        with suppress(OSError):  # it has died, which the next look will show
            self._process.stdin.write(json.dumps(list(map(str, texts))).encode() + b"\n")

    def finished_tasks(self) -> list[str]:
        """Those done since the last call."""
        *lines, self._unread = (self._unread + self._news.read()).split("\n")
        finished = []
        for event, value in map(json.loads, lines):
            self.ready, self._heard = True, time.monotonic()
            if event == "stop":
                raise LikewiseError(value)
            if event == "done":
                finished.append(self.tasks.popleft())
            self.assets_left = value
            self.assets_in_file = value and max(value, self.assets_in_file)
        return finished

    def has_failed(self) -> bool:
        stuck = bool(self.tasks) and time.monotonic() - self._heard > SILENCE_SECONDS
        return stuck or self._process.poll() is not None

    def last_output(self) -> str:
        return self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._news.close()


class WorkerPool:
    """Hands tasks to at most `size` workers. At the end, idle ones join in on files that hold many assets."""

    def __init__(self, work: Work, size: int, scratch: Path) -> None:
        self._work, self._size, self._scratch = work, size, scratch
        self._waiting = deque(sorted(work.tasks))
        self._crashes: Counter[str] = Counter()
        self._unfinished = set(work.tasks)
        self._workers: list[Worker] = []

    def run(self) -> Steps[None]:
        work = self._work
        try:
            while self._unfinished:
                self._advance()
                done = f"{len(work.tasks) - len(self._unfinished)} of {len(work.tasks)}"
                yield Progress(f"{work.title}, {done} {work.noun}", self._share_done(), is_waiting=True)
                time.sleep(POLL_SECONDS)
        finally:
            for worker in self._workers:
                worker.stop()

    def _advance(self) -> None:
        for worker in list(self._workers):
            failed = worker.has_failed()  # asked first, so that none of its news is missed
            self._unfinished.difference_update(worker.finished_tasks())
            if failed:
                self._on_exit(worker)
        large = [w.tasks[0] for w in self._workers if w.tasks and w.assets_left >= WORTH_A_WORKER]
        wanted = bool(large) or len(self._waiting) >= WORTH_A_WORKER or (self._waiting and not self._workers)
        if wanted and len(self._workers) < self._size:
            self._workers.append(Worker(self._work, self._scratch))
        for worker in self._workers:
            while self._waiting and len(worker.tasks) < TASKS_IN_HAND:
                worker.give(self._waiting.popleft())
            if large and not worker.tasks:
                worker.give(large[0])

    def _share_done(self) -> float:
        begun = {w.tasks[0]: 1 - w.assets_left / w.assets_in_file for w in self._workers[::-1] if w.assets_in_file}
        return 1 - sum(1 - begun.get(task, 0) for task in self._unfinished) / len(self._work.tasks)

    def _on_exit(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.stop()
        if not worker.ready:
            raise LikewiseError(f"A second Blender could not be started to read the library: {worker.last_output()}")
        self._crashes.update(list(worker.tasks)[:1])
        for task in self._unfinished.intersection(worker.tasks):
            if self._crashes[task] < ATTEMPTS:
                self._waiting.append(task)
            else:
                self._work.give_up(task)
                self._unfinished.discard(task)


def index_files(library: Library, stamps: dict[str, str], workers: int | None) -> Steps[None]:
    def give_up(path: str) -> None:
        problem = "Blender crashed or hung while reading it"
        record(library.index, FileRow(path, strict_stamp(library.root / path), "", "{}", problem), [])

    tasks = {path: ("index", library.root, path, stamp) for path, stamp in stamps.items()}
    return _run(Work(library.index, tasks, f"Indexing {library.root.name}", "files", give_up), workers)


def embed_pictures(index: Path, keys: Iterable[str], model_folder: Path, workers: int | None) -> Steps[None]:
    def give_up(_key: str) -> None:
        raise LikewiseError("The image model crashed or hung. Free some memory, or use fewer workers in Preferences.")

    tasks = {key: ("embed", model_folder, key) for key in keys}
    return _run(Work(index, tasks, "Image model", "assets", give_up), workers)


def _run(work: Work, workers: int | None) -> Steps[None]:
    """However the job ends, no process is left, and what was done is kept."""
    size = min(workers or min(os.cpu_count() or 1, USUAL_WORKERS), MOST_WORKERS)
    try:
        folder = tempfile.TemporaryDirectory(prefix="likewise-", ignore_cleanup_errors=True)
        with folder as scratch, locked(Path(scratch, LOCK)):
            yield from WorkerPool(work, size, Path(scratch)).run()
    except (OSError, sqlite3.Error) as error:
        remedy = "Check that there is memory to spare, and room in the folder for temporary files."
        raise LikewiseError(f"{work.title}: a second Blender could not be run ({error}). {remedy}") from error


def _command() -> list[str]:
    # A worker starts without extensions, so it knows the package by its plain name.
    package = __package__.split(".", 2)[2] if __package__.startswith("bl_ext.") else __package__
    start = f"from {package}.worker import main; main()"
    if not bpy.app.binary_path:  # the bpy wheel
        return [sys.executable, "-c", start]
    options = "--background --factory-startup --disable-autoexec --threads 1 --python-use-system-env --python-expr"
    return [bpy.app.binary_path, *options.split(), start]


def _environment(scratch: Path) -> dict[str, str]:
    ours = ("BLENDER_USER_", "PYTHONHOME") if bpy.app.binary_path else ("BLENDER_USER_",)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    specs = [find_spec(name) for name in ("numpy", "scipy")]
    folders = [Path(spec.origin).parents[1] for spec in specs if spec and spec.origin] + [Path(__file__).parents[3]]
    environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    environment |= dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP", "TMP"), str(scratch))
    return environment | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
