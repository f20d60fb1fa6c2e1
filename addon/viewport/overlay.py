"""Paints finished drawings over the 3D viewport. While there are none, there is no draw handler."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ..blender.windows import viewports
from .label_lines import LabelLines

if TYPE_CHECKING:
    from .drawing import Drawing

FONT, FONT_SIZE = 0, 12
LINE_SPACING = 1.25


class _Overlay:
    def __init__(self, drawing: "Drawing") -> None:
        self.scene = bpy.context.scene.session_uid
        self.labels, self._faces, self._lines = drawing.labels, drawing.joined_faces(), drawing.joined_lines()

    @cached_property
    def batches(self) -> list[tuple[gpu.types.GPUShader, gpu.types.GPUBatch, float]]:
        """Each with its shader and the width of its lines. They can be made only while drawing."""
        faces, lines = map(gpu.shader.from_builtin, ("SMOOTH_COLOR", "POLYLINE_SMOOTH_COLOR"))
        parts = [(faces, "TRIS", self._faces, 0.0)] + [(lines, "LINES", ends, w) for w, ends in self._lines.items()]
        return [
            (shader, batch_for_shader(shader, kind, {"pos": points, "color": colours}), width)
            for shader, kind, (points, colours), width in parts
            if len(points)
        ]


_overlays: dict[str, _Overlay] = {}
_handles: list[Any] = []


def show(name: str, drawing: "Drawing | None") -> None:
    """Put up a drawing of the current scene in place of the last of that name, or take that one down."""
    if drawing is not None:
        _overlays[name] = _Overlay(drawing)
    elif _overlays.pop(name, None) is None:
        return
    space = bpy.types.SpaceView3D
    if _overlays and not _handles and not bpy.app.background:  # the bpy wheel would crash at exit
        _handles.append(space.draw_handler_add(_draw_shapes, (), "WINDOW", "POST_VIEW"))
        _handles.append(space.draw_handler_add(_draw_labels, (), "WINDOW", "POST_PIXEL"))
    while _handles and not _overlays:
        space.draw_handler_remove(_handles.pop(), "WINDOW")
    for _, area in viewports():
        area.tag_redraw()


def shown() -> list[str]:
    return list(_overlays)


def texts() -> list[str]:
    return [label.text for overlay in _overlays.values() for label in overlay.labels]


def _visible_overlays() -> list[_Overlay]:
    if not bpy.context.space_data.overlay.show_overlays:
        return []
    return [overlay for overlay in _overlays.values() if overlay.scene == bpy.context.scene.session_uid]


def _draw_shapes() -> None:
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE")  # walls would hide most of what lies on a floor
    for overlay in _visible_overlays():
        for shader, batch, width in overlay.batches:
            shader.bind()
            if width:
                shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
                shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
            batch.draw(shader)
    gpu.state.blend_set("NONE")


def _draw_labels() -> None:
    context = bpy.context
    blf.size(FONT, FONT_SIZE * context.preferences.system.ui_scale)
    blf.enable(FONT, blf.SHADOW)
    blf.shadow(FONT, 6, 0, 0, 0, 1)  # 6 is an outline
    blf.shadow_offset(FONT, 0, 0)
    lines = LabelLines(LINE_SPACING * FONT_SIZE * context.preferences.system.ui_scale)
    for overlay in _visible_overlays():
        for point, text, colour in overlay.labels:
            if pixel := location_3d_to_region_2d(context.region, context.region_data, point):
                width, height = blf.dimensions(FONT, text)
                left = pixel.x - width / 2
                blf.position(FONT, round(left), round(lines.place(left, left + width, pixel.y) - height / 2), 0)
                blf.color(FONT, *colour)
                blf.draw(FONT, text)
    blf.disable(FONT, blf.SHADOW)
