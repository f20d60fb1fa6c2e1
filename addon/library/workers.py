"""Runs and watches the processes that index a library, and those that run the image model."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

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
FILES_IN_HAND = 2  # so that a worker never waits for its next file
WORTH_A_WORKER = 8  # files, or assets left in one file, that repay the start of one more process
LOCK = "lock"  # tells the workers that this Blender lives; Windows goes on naming a dead one as their parent
ATTEMPTS = 2  # a worker may die for reasons other than its file


class Worker:
    """One process. Its scratch folder stands in for the artist's settings, which it must neither read nor change."""

    def __init__(self, library: Library, scratch: Path) -> None:
        self.files: deque[str] = deque()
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
        self._send(library.root, library.index, news, scratch / LOCK)

    def give(self, task: str, path: str, stamp: str) -> None:
        self.files.append(path)
        self._heard = time.monotonic()
        self._send(task, path, stamp)

    def _send(self, *texts: str | Path) -> None:
        """As ASCII, so that no system's encoding plays a part."""
        assert self._process.stdin
        with suppress(OSError):  # it has died, which the next look will show
            self._process.stdin.write(json.dumps(list(map(str, texts))).encode() + b"\n")

    def finished_files(self) -> list[str]:
        """Those done since the last call."""
        *lines, self._unread = (self._unread + self._news.read()).split("\n")
        finished = []
        for event, value in map(json.loads, lines):
            self.ready, self._heard = True, time.monotonic()
            if event == "stop":
                raise LikewiseError(value)
            if event == "done":
                finished.append(self.files.popleft())
            self.assets_left = value
            self.assets_in_file = value and max(value, self.assets_in_file)
        return finished

    def has_failed(self) -> bool:
        stuck = bool(self.files) and time.monotonic() - self._heard > SILENCE_SECONDS
        return stuck or self._process.poll() is not None

    def last_output(self) -> str:
        return self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._news.close()


class WorkerPool:
    """Hands files to at most `size` workers. At the end, idle ones join in on files that hold many assets."""

    TASK = "index"

    def __init__(self, library: Library, stamps: dict[str, str], size: int, scratch: Path) -> None:
        self._library, self._stamps, self._size, self._scratch = library, stamps, size, scratch
        self._waiting = deque(sorted(stamps))
        self._crashes: Counter[str] = Counter()
        self.unfinished = set(stamps)
        self.workers: list[Worker] = []

    def run(self) -> Steps[None]:
        try:
            while self.unfinished:
                self.advance()
                done = f"{len(self._stamps) - len(self.unfinished)} of {len(self._stamps)}"
                yield Progress(self._text(done), self.share_done(), is_waiting=True)
                time.sleep(POLL_SECONDS)
        finally:
            for worker in self.workers:
                worker.stop()

    def advance(self) -> None:
        for worker in list(self.workers):
            failed = worker.has_failed()  # asked first, so that none of its news is missed
            self.unfinished.difference_update(worker.finished_files())
            if failed:
                self._on_exit(worker)
        large = [w.files[0] for w in self.workers if w.files and w.assets_left >= WORTH_A_WORKER]
        wanted = bool(large) or len(self._waiting) >= WORTH_A_WORKER or (self._waiting and not self.workers)
        if wanted and len(self.workers) < self._size:
            self.workers.append(Worker(self._library, self._scratch))
        for worker in self.workers:
            while self._waiting and len(worker.files) < FILES_IN_HAND:
                worker.give(self.TASK, path := self._waiting.popleft(), self._stamps[path])
            if large and not worker.files:
                worker.give(self.TASK, large[0], self._stamps[large[0]])

    def share_done(self) -> float:
        begun = {w.files[0]: 1 - w.assets_left / w.assets_in_file for w in self.workers[::-1] if w.assets_in_file}
        return 1 - sum(1 - begun.get(path, 0) for path in self.unfinished) / len(self._stamps)

    def _on_exit(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.stop()
        if not worker.ready:
            raise LikewiseError(f"A second Blender could not be started to read the library: {worker.last_output()}")
        self._crashes.update(list(worker.files)[:1])
        for path in self.unfinished.intersection(worker.files):
            if self._crashes[path] < ATTEMPTS:
                self._waiting.append(path)
            else:
                self._give_up(path)

    def _text(self, done: str) -> str:
        return f"Indexing {self._library.root.name}, {done} files"

    def _give_up(self, path: str) -> None:
        problem = "Blender crashed or hung while reading it"
        record(self._library.index, FileRow(path, strict_stamp(self._library.root / path), "", "{}", problem), [])
        self.unfinished.discard(path)


class EmbeddingPool(WorkerPool):
    """In place of files it hands out the keys of pictures, and in place of their stamps the image model's folder."""

    TASK = "embed"

    def _text(self, done: str) -> str:
        return f"Image model, {done} assets"

    def _give_up(self, path: str) -> None:
        raise LikewiseError("The image model crashed or hung. Free some memory, or use fewer workers in Preferences.")


def index_files(library: Library, stamps: dict[str, str], workers: int | None) -> Steps[None]:
    return _run(WorkerPool, library, stamps, workers)


def embed_pictures(index: Path, keys: Iterable[str], model_folder: Path, workers: int | None) -> Steps[None]:
    return _run(EmbeddingPool, Library(index.parent, index), dict.fromkeys(keys, str(model_folder)), workers)


def _run(pool: type[WorkerPool], library: Library, stamps: dict[str, str], workers: int | None) -> Steps[None]:
    """However the job ends, no process is left, and what was done is kept."""
    size = min(workers or min(os.cpu_count() or 1, USUAL_WORKERS), MOST_WORKERS)
    try:
        folder = tempfile.TemporaryDirectory(prefix="likewise-", ignore_cleanup_errors=True)
        with folder as scratch, locked(Path(scratch, LOCK)):
            yield from pool(library, stamps, size, Path(scratch)).run()
    except (OSError, sqlite3.Error) as error:
        remedy = "Check that there is memory to spare, and room in the folder for temporary files."
        raise LikewiseError(f"A second Blender could not be run to read {library.root} ({error}). {remedy}") from error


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
