"""Long work as a generator, so that one implementation serves both scripts and a responsive window.

A job yields `Progress` at least every few tenths of a second and returns its result. Scripts `finish` it; an
operator advances it from a timer and cancels it with `close()`. A job that has begun to change the file undoes
that on `GeneratorExit`, as on any other exception.
"""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    text: str
    share: float  # 0 to 1


Steps = Generator[Progress, None, T]


def finish(steps: Steps[T]) -> T:
    """Run a job to its end and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def part_of(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """A job as one stretch of a larger job's progress."""
    with closing(steps):
        while True:
            try:
                text, share = next(steps)
            except StopIteration as stop:
                return stop.value
            yield Progress(text, start + share * (end - start))
