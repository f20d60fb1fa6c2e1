"""Draws panels and menus into Blender's own `UILayout`, which a popover gives even without a window."""

import ast
import ctypes
import inspect
import re
from types import SimpleNamespace

import bpy

from likewise.addon.ui.sidebar import panel_width, text_width

SIDEBAR_WIDTH = 280  # pixels, as Blender opens it
BUTTON_EDGES = 12
MAY_BE_CUT = ("Settings.folder", "pick_match", "browse_style_map(tile")  # a typed path, and names under thumbnails
NO_ICON = "no icon for icon ID"  # the wheel loads none, although it checks their names


class SidebarContext:
    """Blender's context, but for the sidebar's width, which is never worked out without a window."""

    region = SimpleNamespace(width=SIDEBAR_WIDTH)

    def __getattr__(self, name):
        return getattr(bpy.context, name)


def registered(kind):
    classes = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LIKEWISE_")]
    return [cls for cls in classes if issubclass(cls, kind)]


def in_sidebar():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "UI")
    return bpy.context.temp_override(window=window, area=area, region=region)


def tree_of(layout):
    try:
        return layout.introspect()[0]
    except SyntaxError as error:  # Blender evaluates what it has written, and does not escape a text's last quote
        return ast.literal_eval(re.sub(r"(?<=[^:'])'{4},", r"\\'''',", error.text))[0]


def controls_in(item):
    return [each for child in item["items"] for each in controls_in(child)] if "items" in item else [item]


def width_of(item):
    """The least in which no text is cut off."""
    if "items" not in item:
        may_be_cut = any(name in item.get("rna", item.get("operator", "")) for name in MAY_BE_CUT)
        return 0 if may_be_cut else text_width(bpy.context, item["draw_string"]) + BUTTON_EDGES
    widths = [width_of(child) for child in item["items"]]
    return sum(widths) if item["type"] in ("LAYOUT_ROW", "LAYOUT_SPLIT") else max(widths, default=0)


class Drawn:
    """What was put into a layout. `in` looks through its texts, operator calls and properties."""

    def __init__(self, tree):
        self.controls = controls_in(tree)
        self.text = " ".join(filter(None, (control["draw_string"] for control in self.controls)))
        self.fits = width_of(tree) <= panel_width(SidebarContext()) + 2 * BUTTON_EDGES

    def __contains__(self, text):
        names = (control.get(key, "") for control in self.controls for key in ("operator", "rna"))
        return text in self.text or any(text in name for name in names)

    def __repr__(self):
        return self.text


class Sidebar:
    def __init__(self, capfd):
        self._capfd = capfd

    def draw(self, cls, methods=("draw",), **fields):
        """Only Blender can make an instance of `cls`, so its methods get a plain holder of the layout and `fields`."""
        self._printed()
        with in_sidebar():
            popover = bpy.context.window_manager.popover_begin__internal()
            holder = SimpleNamespace(layout=popover.layout, **fields)
            for name, function in inspect.getmembers(cls, inspect.isfunction):
                setattr(holder, name, function.__get__(holder))
            for name in methods:
                getattr(holder, name)(SidebarContext())
            drawn = Drawn(tree_of(popover.layout))
        # Blender only prints an unknown property, operator, menu or list, and an exception in a list's row.
        complaints = [line for line in self._printed().splitlines() if NO_ICON not in line]
        assert not complaints, complaints
        return drawn

    def panels(self):
        """All that show now, unfolded, by their labels."""
        every = {panel.bl_idname: panel for panel in registered(bpy.types.Panel)}

        def shows(panel):
            parent = every.get(getattr(panel, "bl_parent_id", ""))
            return (not parent or shows(parent)) and (not hasattr(panel, "poll") or panel.poll(SidebarContext()))

        drawn = {}
        for panel in filter(shows, every.values()):
            methods = [name for name in ("draw_header_preset", "draw") if hasattr(panel, name)]
            drawn[panel.bl_label] = self.draw(panel, methods)
            assert drawn[panel.bl_label].fits, f"{panel.bl_label} is too wide: {drawn[panel.bl_label]}"
        return drawn

    def _printed(self):
        ctypes.CDLL(None).fflush(None)
        return "".join(self._capfd.readouterr())
