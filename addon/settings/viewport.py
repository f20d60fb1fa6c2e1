"""The switches of the overlay and of live mode. They belong to the session: no file or undo step holds them."""

from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty

from ..viewport.guides import guides
from ..viewport.live import live


def _set_heat_map(_: Any, on: bool) -> None:
    guides.heat_map = on
    guides.changed()


class ViewportSettings(bpy.types.PropertyGroup):
    guides: BoolProperty(
        name="Show Guides",
        description="Draw the outlines, corners, doors and windows as Likewise reads them, and the items and groups "
        "that will travel",
        get=lambda _: guides.is_on,
        set=lambda _, on: guides.switch(on),
    )
    heat_map: BoolProperty(
        name="Heat Map",
        description="For the selected item, shade each target by how well each place would suit it",
        default=True,
        get=lambda _: guides.heat_map,
        set=_set_heat_map,
    )
    live: BoolProperty(
        name="Live Mode",
        description="Make transferred copies follow when you move an item on the example or reshape a target",
        get=lambda _: live.is_on,
        set=lambda _, on: live.switch(on),
    )


CLASSES = (ViewportSettings,)


def register() -> None:
    bpy.types.WindowManager.likewise_viewport = PointerProperty(type=ViewportSettings)


def unregister() -> None:
    guides.switch(False)
    live.switch(False)
    del bpy.types.WindowManager.likewise_viewport
