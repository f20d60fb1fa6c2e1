"""Keeps linear algebra on one thread. Our matrices are small, and more threads only wait for each other."""

import sys
from contextlib import closing
from functools import cache

from threadpoolctl import ThreadpoolController

from .steps import Steps, T


def on_one_thread(steps: Steps[T]) -> Steps[T]:
    """While the job runs, and not in its pauses. On a busy machine that makes a lot several times as fast."""
    with closing(steps):
        while True:
            with _controller(has_scipy="scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"):
                try:
                    progress = next(steps)
                except StopIteration as stop:
                    return stop.value
            yield progress


@cache
def _controller(*, has_scipy: bool) -> ThreadpoolController:
    """It knows the libraries that are loaded when it is made, and SciPy brings its own."""
    return ThreadpoolController()
