"""Keeps the overlay of floors and items up to date, a slice of work at a time."""

import time
from typing import TYPE_CHECKING

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Steps, advance
from ..blender.windows import is_running
from . import overlay
from .listener import DRAGS, Listener

if TYPE_CHECKING:
    from .guide_drawing import ShownFloors, ShownRule

OVERLAY = "guides"
QUIET_SECONDS = 0.1  # the scene must rest this long before it is read again
SLICE_SECONDS = 0.05


class Guides(Listener):
    def __init__(self) -> None:
        super().__init__()
        self.heat_map = True
        self.summary = ""
        self.has_item = False  # one is selected, so that there can be a heat map
        self.problems: list[str] = []
        self.rules: list[ShownRule] = []
        self._floors: ShownFloors | None = None
        self._steps: Steps[None] | None = None
        self._changed_at = 0.0
        self._is_reading = False

    def changed(self, depsgraph: bpy.types.Depsgraph | None = None) -> None:
        if not self._is_reading:  # reading a curve makes an object for a moment
            self._steps, self._changed_at = None, time.monotonic()
            self.wake()

    def forget(self) -> None:
        self.changed()
        self.summary, self.problems, self.rules, self.has_item = "", [], [], False
        self._floors = self._floors if self.is_on else None
        overlay.show(OVERLAY, None)

    def tick(self, context: bpy.types.Context) -> float | None:
        if time.monotonic() < self._changed_at + QUIET_SECONDS or is_running(*DRAGS, "LIKEWISE_OT_"):
            return QUIET_SECONDS / 2
        self._steps, self._is_reading = self._steps or self.steps(context), True
        try:
            if advance(self._steps, SLICE_SECONDS):
                return 0.0
            self._steps = None
            context.area.tag_redraw()
            return None
        finally:
            context.evaluated_depsgraph_get()
            self._is_reading = False

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from .guide_drawing import ShownFloors, guide_steps

        try:
            found = yield from guide_steps(context, self._floors or ShownFloors(), heat_map=self.heat_map)
        except LikewiseError as error:
            found, self.problems = None, [str(error)]
        else:
            self.problems = found.problems if found else []
        self.summary, self._floors = (found.summary, found.floors) if found else ("", self._floors)
        self.rules, self.has_item = (found.rules, found.has_item) if found else ([], False)
        overlay.show(OVERLAY, found.drawing if found else None)


guides = Guides()
