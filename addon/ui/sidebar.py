"""What every panel of the sidebar has in common."""

from collections.abc import Iterable
from typing import Any

import blf
import bpy

FONT = 0
MARGINS = 64  # pixels, at a resolution scale of 1: the tabs, and the edges of a panel and of a box in it
ICON = 22
LINE = 0.8  # of a row, for the lines of a paragraph


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Likewise"


def panel_width(context: bpy.types.Context) -> float:
    """In pixels, at a resolution scale of 1."""
    return float(context.region.width / (context.preferences.system.ui_scale or 1) - MARGINS)


def text_width(context: bpy.types.Context, text: str) -> float:
    """In the same pixels as `panel_width`."""
    scale = context.preferences.system.ui_scale or 1
    blf.size(FONT, context.preferences.ui_styles[0].widget.points * scale)
    return float(blf.dimensions(FONT, text)[0] / scale)


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """A label that wraps to the sidebar's width."""
    width = panel_width(context) - (0 if icon == "NONE" else ICON)
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(context, f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    column = layout.column(align=True)
    column.scale_y = LINE if len(lines) > 1 else 1
    for index, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False)


def changed(settings: Any, names: Iterable[str]) -> list[str]:
    """Those of these properties that differ from their defaults."""
    properties = settings.bl_rna.properties
    return [name for name in names if getattr(settings, name) != getattr(properties[name], "default", None)]


def draw_change_count(header: bpy.types.UILayout, count: int) -> None:
    """In the header of a panel, so that no setting acts unseen while that is folded."""
    if count:
        header.label(text=f"{count} changed ")


def split_labels(layout: bpy.types.UILayout) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
