"""The base of operators whose work can take a while."""

import time
from typing import Any

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Steps, finish

SLICE_SECONDS = 0.1  # work between two looks at the event queue
NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "MOUSEMOVE"}


class Job(bpy.types.Operator):
    """Runs `steps` to the end from a script or the redo panel; from a click, in slices that Esc can stop."""

    bl_options = {"REGISTER", "UNDO"}

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        """Do the work and `report` on it. Read `context` before the first yield; raise `LikewiseError` to refuse."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            finish(self.steps(context))
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self._steps = self.steps(context)
        self._timer: Any = None
        state = self._advance(context)
        if state == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return state

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} was cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._advance(context)
        # The view may move, but the scene must not change under the job.
        return {"PASS_THROUGH"} if event.type in NAVIGATION else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._steps.close()
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)

    def _advance(self, context: bpy.types.Context) -> set[str]:
        deadline, state = time.monotonic() + SLICE_SECONDS, "CANCELLED"
        try:
            progress = next(self._steps)
            while time.monotonic() < deadline:
                progress = next(self._steps)
            context.workspace.status_text_set(f"{progress.text}: {progress.share:.0%}. Esc cancels")
            state = "RUNNING_MODAL"
        except StopIteration:
            state = "FINISHED"
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
        finally:
            if state != "RUNNING_MODAL":
                self.cancel(context)
        return {state}
