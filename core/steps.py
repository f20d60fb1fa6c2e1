"""Long work as a generator, so that one implementation serves both scripts and a responsive window.

A job yields `Progress` at least every few tenths of a second and returns its result. Scripts `finish` it; an
operator `advance`s it from a timer and cancels it with `close()`. A job that has begun to change the file undoes
that on `GeneratorExit`, as on any other exception.
"""

import gc
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

T = TypeVar("T")

NEW_OBJECTS = 50_000  # between two garbage collections, while a job runs


class Progress(NamedTuple):
    text: str
    share: float  # 0 to 1
    is_waiting: bool = False  # for another process, so that asking again at once is no use


Steps = Generator[Progress, None, T]


class SceneChangedError(Exception):
    """Thrown into a paused job when what it has read no longer holds. Any object that it knows may be gone."""


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """A job keeps nearly all that it makes, and looking through that again and again takes a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_collecting_rarely()
def finish(steps: Steps[T]) -> T:
    """Run a job to its end and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


@_collecting_rarely()
def advance(steps: Steps[None], seconds: float) -> Progress | None:
    """Run a job for a slice of time, and at least one step. Returns how far it has come, or None at its end."""
    deadline = time.monotonic() + seconds
    for progress in steps:
        if progress.is_waiting or time.monotonic() >= deadline:
            return progress
    return None


def part_of(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """A job as one stretch of a larger job's progress."""
    return relayed(steps, lambda progress: progress._replace(share=start + progress.share * (end - start)))


def relayed(steps: Steps[T], change: Callable[[Progress], Progress]) -> Steps[T]:
    """A job with each report of its progress changed."""
    with closing(steps):
        while True:
            try:
                progress = next(steps)
            except StopIteration as stop:
                return stop.value
            yield change(progress)
