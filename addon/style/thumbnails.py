"""Thumbnails are drawn only once a panel has asked for them, and then from a timer, a few at a time."""

from typing import TYPE_CHECKING, Any

import bpy
import bpy.utils.previews

from ...core.errors import LikewiseError
from ...core.steps import Progress, Steps, advance
from .background import redraw

if TYPE_CHECKING:
    from ...core.arrays import Floats
    from ...core.library.assets import Asset

SLICE_SECONDS = 0.06
MOST_KEPT = 300  # about 60 MB

_previews: Any = None
_wanted: dict[str, "Asset"] = {}


def icon(asset: "Asset") -> int:
    """For `template_icon`; 0 until the thumbnail is ready."""
    key = asset.appearance or asset.digest
    if _previews is not None and key in _previews:
        return _previews[key].icon_id
    _wanted[key] = asset
    if not (bpy.app.background or bpy.app.timers.is_registered(draw_wanted)):  # a timer hangs the bpy wheel at exit
        bpy.app.timers.register(draw_wanted)
    return 0


def draw_wanted() -> float | None:
    unfinished = advance(_drawing(), SLICE_SECONDS)
    redraw()
    return 0.0 if unfinished else None


def _drawing() -> Steps[None]:
    import numpy as np

    from ...core.library.thumbnails import asset_thumbnail

    while _wanted:
        asset = _wanted.pop(key := next(iter(_wanted)))
        try:
            store(key, asset_thumbnail(asset))
        except LikewiseError:  # its index has changed; using the asset will say so
            store(key, np.zeros((1, 1, 4), np.float32))
        if _wanted:
            yield Progress(f"Drawing {asset.name}", 0.0)


def store(key: str, pixels: "Floats") -> int:
    """Keep RGBA pixels (n, n, 4) as a preview, and return its icon."""
    global _previews
    if _previews is None:
        _previews = bpy.utils.previews.new()
    if key in _previews or len(_previews) >= MOST_KEPT:
        del _previews[key if key in _previews else next(iter(_previews))]
    preview = _previews.new(key)
    preview.image_size = pixels.shape[:2]
    preview.image_pixels_float.foreach_set(pixels.ravel())
    return preview.icon_id


def clear() -> None:
    global _previews
    if bpy.app.timers.is_registered(draw_wanted):
        bpy.app.timers.unregister(draw_wanted)
    if _previews is not None:
        bpy.utils.previews.remove(_previews)
    _previews = None
    _wanted.clear()
