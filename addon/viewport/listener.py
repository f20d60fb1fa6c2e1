"""The base of features that keep up with the scene. While one is off, it has no handler and no timer."""

from collections.abc import Callable
from typing import Any

import bpy

from ..blender.windows import viewports

DRAGS = ("TRANSFORM_OT_", "GIZMOGROUP_OT_", "OBJECT_OT_duplicate_move", "MESH_OT_extrude")


class Listener:
    """Handlers only take note; the work is done in `tick`, from a timer. Opening a file turns a listener off."""

    def __init__(self) -> None:
        self.is_on = False
        self._timer = self._tick_in_viewport  # Blender knows a timer by identity, and each bound method is new
        self._handlers: dict[str, Callable[..., None]] = {
            "depsgraph_update_post": self._updated,
            **dict.fromkeys(("undo_pre", "redo_pre", "frame_change_post"), self._restart),
            "load_pre": lambda *_: self.switch(False),
        }

    def changed(self, depsgraph: bpy.types.Depsgraph) -> None:
        """The scene has changed."""
        raise NotImplementedError

    def forget(self) -> None:
        """Drop all that was read from the scene, which may be about to be replaced."""
        raise NotImplementedError

    def tick(self, context: bpy.types.Context) -> float | None:
        """Do a little work. Returns the seconds until the next tick, or None to sleep until `wake`."""
        raise NotImplementedError

    def switch(self, on: bool) -> None:
        if on == self.is_on:
            return
        self.is_on = on
        for name, handler in self._handlers.items():
            handlers: list[Any] = getattr(bpy.app.handlers, name)
            (handlers.append if on else handlers.remove)(handler)
        if not on and bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)
        self._restart()

    def wake(self) -> None:
        if self.is_on and not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer)

    def _updated(self, _scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
        self.changed(depsgraph)

    def _restart(self, *_: Any) -> None:
        self.forget()
        self.wake()

    def _tick_in_viewport(self) -> float | None:
        for window, area in viewports():
            with bpy.context.temp_override(window=window, area=area):
                bpy.context.evaluated_depsgraph_get()  # calls `changed` now for what has happened since the last tick
                return self.tick(bpy.context)
        return None
