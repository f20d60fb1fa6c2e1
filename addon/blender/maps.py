"""Which maps an object has. Cheap enough for a panel to draw."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import bpy

if TYPE_CHECKING:
    from ...core.maps.sheet import Domain

MATERIALS = "Materials by Face"
SUBDIVIDED = "Subdivided"  # begins the note on a target that was cut
KEPT = ".kept"  # ends the name of paint that a transfer set aside
MAP_TYPES = {"FLOAT_COLOR", "BYTE_COLOR", "FLOAT", "INT", "BOOLEAN"}  # the types of attribute that can hold a map
# Blender keeps these as ordinary attributes, but they shape the mesh.
BUILT_IN = {"id", "material_index", "sharp_edge", "sharp_face", "uv_seam", "freestyle_edge", "freestyle_face"}
BUILT_IN |= {"crease_edge", "crease_vert", "bevel_weight_edge", "bevel_weight_vert"}


class Map(NamedTuple):
    name: str
    kind: Literal["ATTRIBUTE", "GROUP", "MATERIALS", "IMAGE", "RELIEF"]
    domain: "Domain"
    data_type: str

    @property
    def is_colour(self) -> bool:
        return self.data_type.endswith("COLOR")

    @property
    def is_kept(self) -> bool:
        return bool(re.search(rf"{re.escape(KEPT)}(\.\d+)?$", self.name))


FACE_MATERIALS = Map(MATERIALS, "MATERIALS", "FACE", "INT")
RELIEF = Map("Ground Relief", "RELIEF", "POINT", "FLOAT")
RELIEF_ATTRIBUTE = ".likewise relief"  # holds that map on a target


def maps_on(obj: bpy.types.Object) -> list[Map]:
    """All the paint in a mesh object, with what was set aside."""
    if obj.type != "MESH":
        return []
    maps = [
        Map(attribute.name, "ATTRIBUTE", attribute.domain, attribute.data_type)
        for attribute in obj.data.attributes
        if attribute.data_type in MAP_TYPES and attribute.name not in BUILT_IN and attribute.name[:1] != "."
    ]
    maps.sort(key=lambda each: not each.is_colour)
    maps += [Map(group.name, "GROUP", "POINT", "FLOAT") for group in obj.vertex_groups]
    maps += [RELIEF] if RELIEF_ATTRIBUTE in obj.data.attributes else []
    return [*maps, FACE_MATERIALS] if len(obj.material_slots) > 1 else maps


def listed_images(obj: bpy.types.Object) -> list[bpy.types.Image]:
    return [entry.image for entry in _setting(obj, "images") if entry.image]


def offered_maps(obj: bpy.types.Object, images: Sequence[bpy.types.Image]) -> list[Map]:
    """The maps that an example can give, but for its relief. An image arrives as a colour attribute."""
    maps = [each for each in maps_on(obj) if not each.is_kept and each != RELIEF]
    return maps + [Map(image.name, "IMAGE", "POINT", "FLOAT_COLOR") for image in images]


def offered_by_all(objects: Sequence[bpy.types.Object], images: Sequence[bpy.types.Image]) -> list[Map]:
    """The maps of a floor made of several objects: each name once, as the first to have it stores it."""
    firsts: dict[tuple[str, str], Map] = {}
    for obj in objects:
        for each in offered_maps(obj, images):
            firsts.setdefault((each.name, each.kind), each)
    return list(firsts.values())


def is_painted(obj: bpy.types.Object) -> bool:
    """Whether it has a map other than its materials, which a mere outline may have too."""
    return any(each.kind != "MATERIALS" for each in offered_maps(obj, listed_images(obj)))


def unticked(obj: bpy.types.Object) -> set[str]:
    return {entry.name for entry in _setting(obj, "unticked")}


def _setting(obj: bpy.types.Object, name: str) -> Any:
    return getattr(obj.likewise_maps, name) if hasattr(obj, "likewise_maps") else ()  # a script need not register
