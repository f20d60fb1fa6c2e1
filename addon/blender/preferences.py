"""What Blender's preferences say. Installed as a pip package, the add-on has none of its own."""

import bpy

ADDON = __package__.rsplit(".", 2)[0]


def worker_count() -> int | None:
    """None leaves it to the machine."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return (addon.preferences.workers or None) if addon and addon.preferences else None


def offline_reason() -> str:
    """What the user must do before Likewise may use the network; empty if it may."""
    if bpy.app.online_access:
        return ""
    if bpy.app.online_access_override:
        return "Blender was started offline. Start it without --offline-mode"
    return "Blender is offline. Switch on Allow Online Access in Preferences > System"
