"""The bases of operators: for work that is done at once, and for work that can take a while."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Progress, SceneChangedError, Steps, advance, finish
from ..blender.watch import WatchedSteps
from .undo_steps import end_step, step_ender

# Work between two looks at the event queue. Where drawing is slow, slices grow, so that it does not starve the job.
SHORTEST_SLICE, LONGEST_SLICE = 0.1, 0.4
LONGEST_REDO = 1.0  # seconds for which the redo panel may hold up Blender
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
    """Runs `steps` to the end from a script; from a click, in slices that Esc can stop.

    Blender's redo panel cannot pause. A long job therefore ends there with nothing changed, is resumed as if by a
    click, and joins the undo step that the panel has left.
    """

    _steps: WatchedSteps | None = None
    _timer: Any = None
    _redo = 0  # the number of the redo that this run resumes; 0 for a click
    _redos = 0  # on the class: how many have been resumed
    _is_resuming = False  # on the class, while one is being started

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        """As `run`. Read `context` before the first yield."""
        raise NotImplementedError

    def interrupted(self) -> None:
        """The scene was changed from another window, and the job has stopped."""
        self.report({"WARNING"}, f"{self.bl_label} was stopped, because the scene changed while it ran. Run it again.")

    def run(self, context: bpy.types.Context) -> None:
        is_redo = self.options.is_repeat or self.options.is_repeat_last
        if not is_redo or "UNDO" not in self.bl_options or bpy.app.background:
            finish(self.steps(context))
            return
        with closing(self.steps(context)) as steps:
            if advance(steps, LONGEST_REDO):
                Job._redos += 1
                given = {
                    name: each for name, each in self.as_keywords().items() if self.properties.is_property_set(name)
                }
                _soon(context, partial(_resume, _name_of(type(self)), given, Job._redos))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self._steps = WatchedSteps(self.steps(context))
        self._paused, self._redo = time.monotonic(), Job._redos if Job._is_resuming else 0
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
        if self._redo and event.value == "RELEASE":  # of a field of the redo panel that is still being dragged
            return {"PASS_THROUGH"}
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
            if self._redo in (0, Job._redos):  # else the redo panel has started it anew
                self.interrupted()
        finally:
            if state != "RUNNING_MODAL":
                self.cancel(context)
        if state == "FINISHED" and self._redo:  # Blender would write a second undo step
            _soon(context, partial(_join_redo, _name_of(type(self))))
            return {"CANCELLED"}
        return {state}


def _soon(context: bpy.types.Context, work: Callable[[], None]) -> None:
    """Once the running operator has ended."""
    window, area = context.window, context.area

    def in_same_area() -> None:
        if window in bpy.context.window_manager.windows[:]:
            with bpy.context.temp_override(window=window, area=area if area in window.screen.areas[:] else None):
                work()

    bpy.app.timers.register(in_same_area)


def _resume(name: str, properties: dict[str, Any], redo: int) -> None:
    operator = getattr(bpy.ops.likewise, name)
    if redo == Job._redos and operator.poll():
        Job._is_resuming = True
        try:
            operator("INVOKE_DEFAULT", **properties)
        finally:
            Job._is_resuming = False


def _join_redo(name: str) -> None:
    end_step(f"redo_{name}")
    space = bpy.context.space_data
    if getattr(space, "show_region_hud", False):  # a new step puts the redo panel away, and this brings it back
        space.show_region_hud = True


def _name_of(job: type[Job]) -> str:
    return job.bl_idname.removeprefix("likewise.")


def _with_undo(base: type[Job]) -> Iterator[type[Job]]:
    for job in base.__subclasses__():
        if "bl_idname" in vars(job) and "UNDO" in job.bl_options:
            yield job
        yield from _with_undo(job)


_step_enders: list[type[bpy.types.Operator]] = []


def register() -> None:
    for name, label in {_name_of(job): job.bl_label for job in _with_undo(Job)}.items():
        _step_enders.append(step_ender(f"redo_{name}", label))
        bpy.utils.register_class(_step_enders[-1])


def unregister() -> None:
    while _step_enders:
        bpy.utils.unregister_class(_step_enders.pop())
