"""The add-on's preferences. Installed as a pip package, it has none."""

import bpy

ADDON = __package__.rsplit(".", 2)[0]


def worker_count() -> int | None:
    """None leaves it to the machine."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return (addon.preferences.workers or None) if addon and addon.preferences else None
