"""The sidebar's options for maps, and what each painted object remembers of its ticks and images."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty

from ..maps import options

# Shared by the sidebar and the redo panel.
MODE: dict[str, Any] = {
    "name": "Mode",
    "description": "How a target reads the example",
    "items": (
        ("CRISP", "Crisp", "Keep regions whole and edges sharp. Layouts agree with it"),
        ("SOFT", "Soft", "Average over all the likely places, for haze and wear. Small regions wash out"),
    ),
}
OUTPUT: dict[str, Any] = {
    "name": "Output",
    "description": "What holds the paint on a target",
    "items": (
        ("MESH", "Mesh", "Attributes and vertex groups, under the example's names"),
        ("IMAGE", "Images", "A packed image for each map, with a UV map called Likewise. No vertex is added"),
    ),
}
RESOLUTION: dict[str, Any] = {
    "name": "Resolution",
    "description": "The longer side of a baked image",
    "subtype": "PIXEL",
    "default": options.RESOLUTION,
    "min": options.LEAST_RESOLUTION,
    "max": options.MOST_RESOLUTION,
}
SUBDIVIDE: dict[str, Any] = {
    "name": "Subdivide",
    "description": "Cut a target into a grid if it has too few vertices to hold the paint",
    "default": True,
}
LOOK: dict[str, Any] = {
    "name": "Floor's Look",
    "description": "Give a target the example's material, UVs and scatter, each unless it has its own",
    "default": True,
}


class UntickedMap(bpy.types.PropertyGroup):
    """A map that stays behind, by its `name`."""


class ImageMap(bpy.types.PropertyGroup):
    image: PointerProperty(name="Image", description="A map, placed by the example's UVs", type=bpy.types.Image)


class ObjectMaps(bpy.types.PropertyGroup):
    unticked: CollectionProperty(type=UntickedMap)
    images: CollectionProperty(type=ImageMap)


class MapsSettings(bpy.types.PropertyGroup):
    mode: EnumProperty(**MODE, options=set())
    output: EnumProperty(**OUTPUT, options=set())
    resolution: IntProperty(**RESOLUTION, options=set())
    subdivide: BoolProperty(**SUBDIVIDE, options=set())
    look: BoolProperty(**LOOK, options=set())


CLASSES = (UntickedMap, ImageMap, ObjectMaps, MapsSettings)


def register() -> None:
    bpy.types.Object.likewise_maps = PointerProperty(type=ObjectMaps)
    bpy.types.Scene.likewise_maps = PointerProperty(type=MapsSettings)


def unregister() -> None:
    del bpy.types.Object.likewise_maps, bpy.types.Scene.likewise_maps
