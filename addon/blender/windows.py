"""What goes on in Blender's windows."""

import bpy


def is_running(*prefixes: str) -> bool:
    """Whether a modal operator is running whose name starts so."""
    windows = bpy.context.window_manager.windows
    return any(operator.bl_idname.startswith(prefixes) for window in windows for operator in window.modal_operators)


def viewports() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    windows = bpy.context.window_manager.windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
