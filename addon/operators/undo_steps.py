"""Lets work that comes after an operator has ended join that operator's undo step."""

import bpy


def step_ender(name: str, step: str, *, joins: bool = True) -> type[bpy.types.Operator]:
    """Blender replaces the last undo step with a grouped one of the same name. That name is fixed at registration."""

    class EndStep(bpy.types.Operator):
        """Record what has followed an action in that action's undo step"""

        bl_idname = f"likewise.end_{name}"
        bl_label = bl_undo_group = step
        bl_options = {"INTERNAL", "UNDO_GROUPED" if joins else "UNDO"}

        def execute(self, context: bpy.types.Context) -> set[str]:
            return {"FINISHED"}

    return EndStep


def end_step(name: str) -> None:
    """Not from within an operator that is an undo step itself, where Blender writes none."""
    getattr(bpy.ops.likewise, f"end_{name}")("EXEC_DEFAULT", True)
