"""What the Style panel's settings ask for."""

from dataclasses import replace

import bpy

from ...core.errors import LikewiseError
from ...core.library.assets import Filter
from ..blender.units import metres_per_unit
from ..library.folders import asset_libraries, library_at
from .scope import Scope


def panel_scope(scene: bpy.types.Scene) -> Scope:
    """In a window, nothing waits for the image model to see a whole library."""
    return replace(_locations(scene), colour=scene.likewise_style.colour, waits=bpy.app.background)


def _locations(scene: bpy.types.Scene) -> Scope:
    settings = scene.likewise_style
    if settings.source == "COLLECTION":
        if settings.collection is None:
            raise LikewiseError("No collection is set. Choose one under Likewise Style > Look In.")
        return Scope(collections=[settings.collection])
    if settings.source == "FOLDER":
        return Scope([library_at(settings.folder)])
    if settings.source == "LIBRARY" and settings.library:
        return Scope([library_at(settings.library)])
    libraries = [] if settings.source == "FILE" else asset_libraries()
    if settings.source == "LIBRARY" and not libraries:
        raise LikewiseError("There is no asset library. Add one in Preferences > File Paths, or look in a folder.")
    return Scope(libraries, open_file=settings.source != "LIBRARY")


def panel_filter(scene: bpy.types.Scene) -> Filter:
    settings, metres = scene.likewise_style, metres_per_unit(scene)
    heights = settings.min_height * metres, settings.max_height * metres or float("inf")
    return Filter(
        settings.words, settings.catalog, settings.tag, heights, "" if settings.kind == "ANY" else settings.kind.lower()
    )
