"""Changes to the file that can be taken back, so that a run which fails halfway has changed nothing."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import bpy
from mathutils import Color, Euler, Matrix, Quaternion, Vector


class Journal:
    def __init__(self, undo: ExitStack) -> None:
        self.on_failure = undo.callback
        self.last_steps: list[Callable[[], object]] = []

    def set(self, holder: Any, name: str, value: Any) -> None:
        old = getattr(holder, name)
        if isinstance(old, Color | Euler | Matrix | Quaternion | Vector):  # these are views of Blender's own data
            old = old.copy()
        elif isinstance(old, bpy.types.bpy_prop_array):
            old = old[:]
        setattr(holder, name, value)
        self.on_failure(setattr, holder, name, old)

    def at_last(self, step: Callable[..., object], *arguments: Any) -> None:
        """Put off what cannot be taken back until all else has succeeded."""
        self.last_steps.append(partial(step, *arguments))


@contextmanager
def journalled() -> Iterator[Journal]:
    with ExitStack() as undo:
        journal = Journal(undo)
        yield journal
        undo.pop_all()
    for step in journal.last_steps:
        step()
