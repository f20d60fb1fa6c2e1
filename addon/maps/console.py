"""Maps from a script."""

from collections.abc import Iterable
from typing import Literal

import bpy

from ...core.steps import finish
from ..scene.arguments import FloorLike, Floors
from .job import transfer_steps
from .options import RESOLUTION, MapsOptions
from .run import MapsResult


def transfer_maps(
    example: FloorLike,
    targets: Floors,
    *,
    maps: Iterable[str] | None = None,
    images: Iterable[bpy.types.Image] = (),
    mode: Literal["CRISP", "SOFT"] = "CRISP",
    output: Literal["MESH", "IMAGE"] = "MESH",
    resolution: int = RESOLUTION,
    subdivide: bool = True,
    terrain: bpy.types.Object | None = None,
) -> list[MapsResult]:
    """Carry the paint on the floor `example` to each of `targets`, under its own names.

    `maps` names what to carry; by default, all that is ticked. `images` are further maps, placed by the example's UVs.
    "SOFT" averages as the paper does. The output "IMAGE" bakes images of `resolution` pixels and adds no vertex.
    `subdivide` lets a coarse target be cut. `terrain` names the mesh that lots lie over.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    names = [maps] if isinstance(maps, str) else None if maps is None else list(maps)
    listed = list(images) if isinstance(images, Iterable) and not isinstance(images, str) else [images]
    options = MapsOptions(mode, output, resolution, bool(subdivide), names, listed)
    was = bpy.context.active_object.mode if bpy.context.active_object else "OBJECT"
    results = finish(transfer_steps(bpy.context, example, targets, options, terrain))
    if was != "OBJECT":
        bpy.ops.object.mode_set(mode=was)
    return results
