"""Notices when the scene changes under work that has paused, as it can from a second window."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from ...core.steps import Progress, SceneChangedError, Steps, advance
from .arrays import read
from .units import metres_per_unit

REPLACING = ("undo_pre", "redo_pre", "load_pre")  # after these, no reference to the file's data may be used
# What is read of a scene. The scene itself is updated by a mere click, so its state is compared instead.
READ = (bpy.types.Object, bpy.types.Mesh, bpy.types.Curve, bpy.types.Collection, bpy.types.Image)


class SceneWatch:
    """Watches from `start` to `stop`. It calls `before_replacing` at the last moment at which references are good."""

    def __init__(self, before_replacing: Callable[[], None] = lambda: None) -> None:
        self._before_replacing = before_replacing
        self._handlers = {"depsgraph_update_post": self._updated, **dict.fromkeys(REPLACING, self._replacing)}
        self._has_changed = False
        self._depsgraph = self._frame = 0
        self._state: object = None
        self._places = b""

    def start(self, context: bpy.types.Context) -> None:
        """Take the scene as it is, with all that the work itself has changed."""
        self._depsgraph = context.evaluated_depsgraph_get().as_pointer()
        self._state, self._places, self._frame = _state(context), _places(context), context.scene.frame_current
        for name, handler in self._handlers.items():
            getattr(bpy.app.handlers, name).append(handler)

    def stop(self) -> None:
        for name, handler in self._handlers.items():
            with suppress(ValueError):  # opening a file drops handlers
                getattr(bpy.app.handlers, name).remove(handler)

    def has_changed(self, context: bpy.types.Context) -> bool:
        """Selecting is no change, nor is playing an animation."""
        depsgraph = context.evaluated_depsgraph_get()  # calls `_updated` now for what has yet to be evaluated
        if self._has_changed or depsgraph.as_pointer() != self._depsgraph or _state(context) != self._state:
            return True
        return context.scene.frame_current == self._frame and _places(context) != self._places

    def _updated(self, _scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
        if depsgraph.as_pointer() == self._depsgraph:
            self._has_changed |= any(isinstance(update.id, READ) for update in depsgraph.updates)

    def _replacing(self, *_: Any) -> None:
        self._has_changed = True
        self._before_replacing()


def _state(context: bpy.types.Context) -> object:
    numbers = read(context.scene.objects, "session_uid", dtype=np.int32).tobytes()
    return numbers, len(context.visible_objects), metres_per_unit(context.scene), context.mode


def _places(context: bpy.types.Context) -> bytes:
    """Objects that are not evaluated move without an update."""
    return read(context.scene.objects, "matrix_basis", 16).tobytes()


def existing(blocks: Iterable[bpy.types.ID]) -> list[bpy.types.ID]:
    """Without those that were purged during a pause, on which `batch_remove` would crash Blender."""
    found = []
    for block in blocks:
        with suppress(ReferenceError):
            found.append(block.original)
    return found


class WatchedSteps:
    """A job that runs in slices, and never goes on in a scene that has changed between two of them."""

    def __init__(self, steps: Steps[None]) -> None:
        self._steps, self._watch = steps, SceneWatch(self._interrupt)
        self._is_paused = False

    def advance(self, context: bpy.types.Context, seconds: float) -> Progress | None:
        """As `steps.advance`. Raises `SceneChangedError` once the job has taken back what it had made."""
        has_changed = self._is_paused and self._watch.has_changed(context)
        self._watch.stop()
        if has_changed:
            self._interrupt()
            raise SceneChangedError
        progress = advance(self._steps, seconds)
        if progress:
            self._is_paused = True
            self._watch.start(context)
        return progress

    def close(self) -> None:
        self._watch.stop()
        with suppress(ReferenceError):  # what it would take back has been deleted already
            self._steps.close()

    def _interrupt(self) -> None:
        with suppress(SceneChangedError, ReferenceError):
            self._steps.throw(SceneChangedError())
