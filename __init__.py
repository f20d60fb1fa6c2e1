"""Likewise carries a layout or paint from one floor to others, and finds meshes that share a style.

The public names load on first use, so that enabling the add-on stays quick and `core` needs no Blender.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "LikewiseError": ".core.errors",
    "map_points": ".core.mapping.mapper",
    "style_distances": ".core.style.distance",
    "transfer_layout": ".addon.layout.console",
    "revise_layout": ".addon.transfer.console",
    "clear_layout": ".addon.layout.console",
    "pair_rooms": ".addon.layout.console",
    "set_example": ".addon.layout.console",
    "use_room": ".addon.layout.console",
    "find_rooms": ".addon.scene.rooms",
    "transfer": ".addon.transfer.console",
    "transfer_maps": ".addon.transfer.console",
    "index_library": ".addon.style.console",
    "rank_by_style": ".addon.style.console",
    "find_assets": ".addon.style.console",
    "gather_alternatives": ".addon.style.alternatives",
    "swap_asset": ".addon.style.console",
    "add_asset": ".addon.style.console",
    "suggest_matches": ".addon.style.console",
    "restyle_room": ".addon.style.console",
    "apply_suggestions": ".addon.style.console",
    "object_of": ".addon.style.console",
    "find_misfits": ".addon.style.console",
    "organise_library": ".addon.style.console",
    "tag_assets": ".addon.style.console",
    "propose_tags": ".addon.style.console",
    "teach_style": ".addon.style.console",
    "reset_teaching": ".addon.style.console",
    "install_image_model": ".addon.library.image_model",
    "remove_image_model": ".addon.library.image_model",
}
__all__ = ["register", "unregister"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__


def register() -> None:
    """Add the operators and the sidebar tab to Blender."""
    from .addon import registration

    registration.register()


def unregister() -> None:
    """Remove all that `register` added."""
    from .addon import registration

    registration.unregister()
