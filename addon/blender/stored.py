"""The custom properties in which Likewise stores records, each with a version. docs/formats.md describes them."""

from typing import Any, NamedTuple

import bpy

from ...core.errors import LikewiseError


class NewerFormatError(LikewiseError):
    """A record that this release can neither read nor rewrite."""


class StoredProperty(NamedTuple):
    key: str
    version: int
    refusal: str  # about the holder, whose name goes in place of {}

    def read(self, holder: bpy.types.ID) -> Any:
        """The record on a scene, an object, a mesh or an image; empty if it has none."""
        if self.is_newer(holder):
            raise NewerFormatError(f"{self.refusal.format(holder.name)} Update the add-on.")
        return holder.get(self.key, {})

    def is_newer(self, holder: bpy.types.ID) -> bool:
        version = holder[self.key].get("version") if self.key in holder else self.version
        return not isinstance(version, int) or version > self.version

    def write(self, holder: bpy.types.ID, **fields: Any) -> None:
        holder[self.key] = {"version": self.version, **fields}

    def drop_second_copy(self, holder: bpy.types.ID) -> None:
        """Blender 5 copies each custom property of an older file, and the copy holds on to all that it refers to."""
        if bpy.app.version >= (5, 0) and (copies := holder.bl_system_properties_get()):
            copies.pop(self.key, None)


LAYOUTS = StoredProperty("likewise_layouts", 2, "The layouts in scene '{}' were made by a newer Likewise.")
PAINT = StoredProperty("likewise_paint", 2, "'{}' was painted by a newer Likewise.")
TAGS = StoredProperty("likewise_tags", 1, "The tags of '{}' were written by a newer Likewise.")


def has_chosen(scene: bpy.types.Scene) -> bool:
    """Whether the items of any example are chosen. Cheap enough for a panel, and never a refusal."""
    return "chosen" in scene.get(LAYOUTS.key, ())
