"""The full solve of live mode, and its place in the undo history."""

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ..blender.modes import object_mode
from ..viewport.live import live
from .job import NAVIGATION, Job
from .undo_steps import end_step, step_ender

OWN_STEP = "Follow Example"
# The names of the undo steps that live mode joins, by the operator that makes each.
EDITS = {
    "TRANSFORM_OT_translate": "Move",
    "TRANSFORM_OT_rotate": "Rotate",
    "TRANSFORM_OT_resize": "Resize",
    "OBJECT_OT_delete": "Delete",
    "OBJECT_OT_duplicate_move": "Duplicate Objects",
    "OBJECT_OT_duplicate_move_linked": "Duplicate Linked",
    "LIKEWISE_OT_mark": "Mark As",
    "LIKEWISE_OT_group": "Group Items",
}


def _name(step: str) -> str:
    return step.lower().replace(" ", "_")


class Follow(Job):
    """Update the layouts whose example or target was edited in live mode"""

    bl_idname = "likewise.follow"
    bl_label = OWN_STEP
    bl_options = {"INTERNAL"}
    _claimed: tuple[int, str] | None = None

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..viewport.following import follow_steps

        was_editing, live.problem = context.mode != "OBJECT", ""
        try:
            with object_mode(context):
                live.problem = next(iter((yield from follow_steps(context, live.stale))), "")
        except LikewiseError as error:
            live.problem = str(error)
            self.report({"WARNING"}, live.problem)
        else:
            # In Object Mode, since a step of Edit Mode holds only the mesh.
            live.tag_edited()
            end_step(_name(self._claim_step(context)))
            if was_editing:
                bpy.ops.object.mode_set(mode="EDIT")
        live.settle()

    def interrupted(self) -> None:
        """The layouts are still stale, so the solve starts again when the artist pauses."""
        live.postpone()

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """The artist goes first: any key or click stops the solve, which starts again when they pause."""
        if event.type == "TIMER":
            return super().modal(context, event)
        if event.value != "PRESS" or event.type in NAVIGATION:
            return {"PASS_THROUGH"}
        self.cancel(context)
        if event.type == "ESC":
            live.settle()
            return {"CANCELLED"}
        self._claim_step(context)  # the key or click may add a step after the edit's
        live.postpone()
        return {"CANCELLED", "PASS_THROUGH"}

    @classmethod
    def _claim_step(cls, context: bpy.types.Context) -> str:
        """The undo step to join. Each edit's is given once: a later change came from a field, not an operator."""
        for last in context.window_manager.operators[-1:]:
            edit = last.as_pointer(), str(getattr(last.properties, "value", ""))
            if edit != cls._claimed:
                cls._claimed = edit
                return EDITS.get(last.bl_idname, OWN_STEP)
        return OWN_STEP


CLASSES = (Follow, *(step_ender(_name(step), step, joins=step != OWN_STEP) for step in (OWN_STEP, *EDITS.values())))
