"""Stands a loaded asset somewhere in the scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import Floats
from ...core.geometry.transforms import pose
from ...core.scene.items.item_mesh import ItemMesh, StandingMesh
from ...core.scene.items.scale import likely_unit
from ..blender.duplicates import Duplicator, relink
from ..blender.hierarchy import parent_like, roots_of

SMALLEST_EMPTY = 0.1  # metres


@dataclass(eq=False)
class LoadedAsset:
    """An asset's objects, from which copies are made."""

    objects: list[bpy.types.Object]
    hidden: set[bpy.types.Object]
    mesh: ItemMesh  # in metres
    unit: float  # metres for one unit of the objects' transforms
    unitless: bool = False  # whether its file leaves the unit open

    @cached_property
    def standing(self) -> StandingMesh:
        return StandingMesh.of(self.mesh)

    def scale_for(self, expected: float | None, notes: list[str]) -> float:
        """1, unless its size beside the `expected` one in metres shows that it is in centimetres or millimetres."""
        scale = likely_unit(self.standing.size.max(), expected) if self.unitless and expected else 1.0
        unit = "centimetres" if scale > 0.005 else "millimetres"
        note = f"'{self.mesh.name}' states no unit, and was taken to be in {unit}"
        if scale != 1 and note not in notes:
            notes.append(note)
        return scale


def place_asset(
    asset: LoadedAsset, where: Floats, metres: float, homes: Sequence[bpy.types.Collection]
) -> list[bpy.types.Object]:
    """Linked duplicates of an asset under one root, which comes first.

    `where` is the (4, 4) pose of its standing mesh, in metres, and `metres` the length of the scene's unit.
    """
    origin = np.zeros(3)
    to_scene = pose(origin, scale=1 / metres) @ where
    unplaced = np.linalg.inv(asset.standing.pose_of(asset.mesh))
    motion = Matrix((to_scene @ unplaced @ pose(origin, scale=asset.unit)).tolist())
    roots, duplicator = roots_of(asset.objects), Duplicator()
    copies = {obj: duplicator.duplicate(obj, is_root=obj in roots, travelling=asset.objects) for obj in asset.objects}
    made = list(copies.values())
    keyed = [root for root in roots if root.animation_data]  # their keys would take back a turn or a scale of their own
    for source, copy in copies.items():
        if source in roots and source not in keyed:
            copy.matrix_basis = motion @ source.matrix_world
        elif source not in roots:
            parent_like(copy, source, copies[source.parent])
        relink(copy, source, copies, dict.fromkeys(copies, motion))
    if len(roots) > 1 or keyed:
        handle = bpy.data.objects.new(asset.mesh.name, None)
        handle.matrix_basis = Matrix(to_scene.tolist()).normalized()
        handle.location, handle.empty_display_size = to_scene[:3, 3], SMALLEST_EMPTY / metres
        for root in roots:
            copies[root].parent, copies[root].matrix_parent_inverse = handle, handle.matrix_basis.inverted()
        for root in keyed:
            copies[root].matrix_parent_inverse @= motion @ root.matrix_world @ root.matrix_basis.inverted_safe()
        made.insert(0, handle)
    for obj in made:
        for collection in homes:
            collection.objects.link(obj)
    for source in asset.hidden:
        try:
            copies[source].hide_set(True)
        except RuntimeError:  # its collection is excluded, so the view layer can store nothing about it
            copies[source].hide_viewport = True
    return made
