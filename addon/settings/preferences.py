"""The add-on's preferences. Installed as a pip package, it has none."""

import bpy
from bpy.props import IntProperty

ADDON = __package__.rsplit(".", 2)[0]


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    workers: IntProperty(
        name="Indexing Processes",
        description="How many Blenders read a library at once, at some 400 MB each. Zero is one a core, up to 4",
        min=0,
        max=16,
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "workers")
        self.layout.operator("likewise.open_data_folder", icon="FILE_FOLDER")


def worker_count() -> int | None:
    """None leaves it to the machine."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return (addon.preferences.workers or None) if addon and addon.preferences else None


CLASSES = (Preferences,)
