"""Transfer and Transfer Maps from a script."""

from collections.abc import Iterable
from typing import Literal, TypeVar

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Steps, finish
from ..blender.layout_types import LayoutOptions
from ..layout.applying import LayoutResult
from ..layout.chosen import Items
from ..layout.console import layouts_on
from ..layout.run import Change
from ..maps.options import RESOLUTION, MapsOptions
from ..maps.run import MapsResult
from ..scene.arguments import FloorLike, Floors
from .job import WholeResult, transfer_steps
from .maps_job import maps_steps
from .revising import revise_steps

Results = TypeVar("Results")


def transfer(
    example: Floors,
    targets: Floors,
    *,
    fill: bool = False,
    seed: int = 0,
    instances: bool = False,
    count: int = 0,
    variation: float = 0.0,
    alternatives: bpy.types.Collection | None = None,
    items: Items = None,
    maps: Iterable[str] | None = None,
    images: Iterable[bpy.types.Image] = (),
    mode: Literal["CRISP", "SOFT"] = "CRISP",
    output: Literal["MESH", "IMAGE"] = "MESH",
    resolution: int = RESOLUTION,
    subdivide: bool = True,
    look: bool = True,
    terrain: bpy.types.Object | None = None,
) -> list[WholeResult]:
    """Carry the layout, the paint and the ground's look of `example` to each of `targets`, from one plan.

    The options are those of `transfer_layout` and `transfer_maps`, and each result has the fields of both.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    for_layout = LayoutOptions(bool(fill), seed, bool(instances), count, variation, alternatives)
    for_maps = MapsOptions(mode, output, resolution, bool(subdivide), _names(maps), _images(images), bool(look))
    return _in_same_mode(transfer_steps(bpy.context, example, targets, for_layout, for_maps, terrain, items))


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
    look: bool = True,
    terrain: bpy.types.Object | None = None,
) -> list[MapsResult]:
    """Carry the paint on the floor `example` to each of `targets`, under its own names.

    `maps` names what to carry; by default, all that is ticked. `images` are further maps, placed by the example's UVs.
    "SOFT" averages as the paper does. The output "IMAGE" bakes images of `resolution` pixels and adds no vertex.
    `subdivide` lets a coarse target be cut. `look` gives a target the example's material, UVs and scatter, each
    unless it has its own. `terrain` names the mesh that lots lie over.
    Raises `LikewiseError`, having changed nothing, if the example or every target is unusable.
    """
    options = MapsOptions(mode, output, resolution, bool(subdivide), _names(maps), _images(images), bool(look))
    return _in_same_mode(maps_steps(bpy.context, example, targets, options, terrain))


def revise_layout(target: FloorLike, change: Change) -> list[LayoutResult]:
    """Lay out a target again: "TURN", "MIRROR", the "NEXT" alternative, or "RESET" to forget these and hand edits.

    If `transfer` made the layout, its paint goes along.
    """
    if change not in ("TURN", "MIRROR", "NEXT", "RESET"):
        raise LikewiseError(f"{change!r} is not a change. Use 'TURN', 'MIRROR', 'NEXT' or 'RESET'.")
    found = layouts_on(bpy.context, [target])
    if not found:
        raise LikewiseError(f"'{getattr(target, 'name', target)}' has no layout yet. Run Transfer Layout first.")
    return _in_same_mode(revise_steps(bpy.context, found[-1:], change))


def _names(maps: Iterable[str] | None) -> list[str] | None:
    return [maps] if isinstance(maps, str) else None if maps is None else list(maps)


def _images(images: Iterable[bpy.types.Image]) -> list[bpy.types.Image]:
    return list(images) if isinstance(images, Iterable) and not isinstance(images, str) else [images]


def _in_same_mode(steps: Steps[Results]) -> Results:
    was = bpy.context.active_object.mode if bpy.context.active_object else "OBJECT"
    results = finish(steps)
    if was != "OBJECT":
        bpy.ops.object.mode_set(mode=was)
    return results
