"""The bases of operators: for work that is done at once, and for work that can take a while."""

import time
from typing import Any

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Progress, SceneChangedError, Steps, finish
from ..blender.watch import WatchedSteps

# Work between two looks at the event queue. Where drawing is slow, slices grow, so that it does not starve the job.
SHORTEST_SLICE, LONGEST_SLICE = 0.1, 0.4
READS_ONLY = {"REGISTER"}  # the options of an operator that changes nothing in the file, and so is no undo step
NAVIGATION = {
    *("MOUSEMOVE", "MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE"),
    *("TRACKPADPAN", "TRACKPADZOOM", "MOUSEROTATE", "NDOF_MOTION"),
}


def refuse(operator: type[bpy.types.Operator], reason: str) -> bool:
    """For a `poll` that fails."""
    operator.poll_message_set(reason)
    return False


def show_progress(context: bpy.types.Context, progress: Progress) -> None:
    def draw(bar: bpy.types.Header, _context: bpy.types.Context) -> None:
        row = bar.layout.row()
        row.ui_units_x = 20
        row.progress(factor=progress.share, text=f"{progress.text}: {progress.share:.0%}")
        bar.layout.label(text="Esc cancels")

    context.workspace.status_text_set(draw)


class Action(bpy.types.Operator):
    """Does its work at once, and reports a `LikewiseError` as a refusal."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        """Do the work and `report` on it."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            self.run(context)
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class Job(Action):
    """Runs `steps` to the end from a script or the redo panel; from a click, in slices that Esc can stop."""

    _steps: WatchedSteps | None = None
    _timer: Any = None

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        """As `run`. Read `context` before the first yield."""
        raise NotImplementedError

    def interrupted(self) -> None:
        """The scene was changed from another window, and the job has stopped."""
        self.report({"WARNING"}, f"{self.bl_label} was stopped, because the scene changed while it ran. Run it again.")

    def run(self, context: bpy.types.Context) -> None:
        finish(self.steps(context))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self._steps = WatchedSteps(self.steps(context))
        self._paused = time.monotonic()
        state = self._advance(context)
        if state == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
            context.window.cursor_modal_set("WAIT")
        return state

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} was cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._advance(context)
        # The view may move, but the scene must not change under the job. Other windows cannot be held back.
        return {"PASS_THROUGH"} if event.type in NAVIGATION else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._steps is None:  # Blender also calls this when an operator's popup is dismissed
            return
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)
        for area in context.screen.areas:
            area.tag_redraw()
        self._steps.close()

    def _advance(self, context: bpy.types.Context) -> set[str]:
        assert self._steps is not None
        seconds = min(max(SHORTEST_SLICE, 2 * (time.monotonic() - self._paused)), LONGEST_SLICE)
        state = "CANCELLED"
        try:
            progress = self._steps.advance(context, seconds)
            if progress:
                show_progress(context, progress)
            self._paused, state = time.monotonic(), "RUNNING_MODAL" if progress else "FINISHED"
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
        except SceneChangedError:
            self.interrupted()
        finally:
            if state != "RUNNING_MODAL":
                self.cancel(context)
        return {state}
