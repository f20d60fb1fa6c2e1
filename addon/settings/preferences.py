"""The add-on's preferences, as Blender shows them."""

import bpy
from bpy.props import IntProperty

from ..blender.preferences import ADDON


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


CLASSES = (Preferences,)
