"""Prints one table row for each timed step."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


def peak_megabytes() -> float:
    """The most memory that this process has held; NaN on Windows, which has no such counter here."""
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


class Report:
    """Memory is the peak above what the process held when the report began, which is Blender's own."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._own = peak_megabytes()

    @contextmanager
    def timed(self, name: str, *, is_rerun: bool = False) -> Iterator[None]:
        """Only a rerun profits from what earlier steps have left in memory."""
        module = sys.modules.get("likewise.core.memory")  # importing it would spare a first use its imports
        if module and not is_rerun:
            module.forget_all()
        start, cpu = time.perf_counter(), time.process_time()
        yield
        self.seconds[name] = time.perf_counter() - start
        cpu, memory = time.process_time() - cpu, peak_megabytes() - self._own
        print(f"{name:<72}{self.seconds[name]:9.3f} s {cpu:9.3f} s CPU {memory:6.0f} MB", flush=True)

    def figure(self, name: str, value: float) -> None:
        print(f"{name:<72}{value:9.3f}", flush=True)
