"""Plans where assets stand in for items, and where what stood on those goes. The scene does not change here."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.geometry.mesh import Mesh
from ...core.geometry.transforms import pose, transformed
from ...core.layout.target.stand_in import Place, stand_in
from ...core.scene.dimensions import HANGING, REACH, STEP
from ...core.scene.floor import Floor
from ...core.scene.items.item_mesh import StandingMesh
from ...core.scene.items.measure import MeshProfile
from ...core.scene.items.supports import RestingStack, Supports, landing
from ...core.scene.rooms.membership import rooms_under
from ..blender.item_meshes import read_item_mesh
from ..scene.reader import SceneReader
from .items import Objects, scene_objects
from .placing import LoadedAsset


class OldItem(NamedTuple):
    objects: Objects
    mesh: StandingMesh
    pose: Floats  # (4, 4) of that mesh, in metres
    place: Place
    stacks: list[RestingStack]  # on it
    hangs: bool


class Replacement(NamedTuple):
    old: Objects
    asset: LoadedAsset
    pose: Floats  # (4, 4) of the asset's standing mesh, in metres


class SwapPlan(NamedTuple):
    replacements: list[Replacement]
    shifts: dict[bpy.types.Object, Floats]  # (3,) of what stood on the old items, in metres
    notes: list[str]


def read_old_items(reader: SceneReader, items: Sequence[Objects]) -> list[OldItem]:
    """Before any asset is loaded, which would end the reader's view of the scene."""
    supports = Supports(reader.index)
    members = scene_objects(reader, [obj for item in items for obj in item])
    floors = [room.floor for room in rooms_under(reader.finder, members)]
    outlines = shapely.STRtree([floor.polygon for floor in floors])
    meshes: dict[Hashable, StandingMesh] = {}  # linked duplicates share one
    old_items = []
    for item in items:
        own, mesh = set(scene_objects(reader, item)), read_item_mesh(reader.geometry, item[0].name, item)
        key = mesh.key, round(mesh.scale, 6)
        if key not in meshes:
            meshes[key] = StandingMesh.of(mesh)
        standing = meshes[key]
        where = standing.pose_of(mesh)
        near = outlines.query(shapely.Point(where[:2, 3]), "dwithin", REACH)
        place = _place(where, [floors[row] for row in sorted(near)])
        stacks, hangs = supports.stacks_on(own, standing, where), supports.hangs(own, standing, where)
        old_items.append(OldItem(item, standing, where, place, stacks, hangs))
    return old_items


def _place(where: Floats, floors: Sequence[Floor]) -> Place:
    """On the nearest of these floors, and of several storeys on the highest that is not above it."""
    x, y, z = where[:3, 3].tolist()
    lifts = {floor: z - float(floor.surface.heights(where[None, :2, 3])[0]) for floor in floors}
    under = [floor for floor in floors if lifts[floor] > -STEP]
    floor = min(under, key=lambda floor: (floor.polygon.distance(shapely.Point(x, y)), lifts[floor]), default=None)
    outline, is_raised = (floor.polygon, lifts[floor] > HANGING) if floor else (None, False)
    return Place(complex(x, y), complex(*where[:2, 0]), outline, is_raised)


def plan_swap(old_items: Sequence[OldItem], assets: Sequence[LoadedAsset], *, keep_height: bool) -> SwapPlan:
    replacements, notes = [], list[str]()
    shifts: dict[bpy.types.Object, Floats] = defaultdict(lambda: np.zeros(3))
    scaled, profile = cache(StandingMesh.scaled), cache(MeshProfile)
    for old, asset in zip(old_items, assets, strict=True):
        if keep_height and min(old.mesh.size[2], asset.standing.size[2]) > 0:
            scale = float(old.mesh.size[2] / asset.standing.size[2])
        else:
            scale = asset.scale_for(old.mesh.size.max(), notes)
        new = scaled(asset.standing, scale)
        origin, turn = stand_in(profile(old.mesh.mesh), profile(new.mesh), old.place)
        bottom = old.pose[2, 3] + (old.mesh.size[2] - new.size[2] if old.hangs else 0)
        where = pose(np.array([origin.real, origin.imag, bottom]), float(np.angle(turn)))
        replacements.append(Replacement(old.objects, asset, where @ pose(np.zeros(3), scale=scale)))
        for stack, shift in zip(old.stacks, _landings(old, new, where), strict=True):
            for root in stack.roots:
                shifts[root.original] += shift  # a cup on a swapped tray on a swapped table moves twice
    return SwapPlan(replacements, dict(shifts), notes)


def _landings(old: OldItem, new: StandingMesh, where: Floats) -> list[Floats]:
    """The (3,) shift in the world of each stack on the old item, for a new one at a (4, 4) pose."""
    if not old.stacks:
        return []
    turn = np.linalg.inv(old.pose) @ where
    turn[:3, 3] = 0
    turned = StandingMesh(Mesh(transformed(turn, new.mesh.vertices), new.mesh.triangles), new.base)
    motion = old.pose.copy()
    motion[:3, 3] = where[:3, 3] - old.pose[:3, 3]
    return [transformed(motion, landing(old.mesh, turned, stack.low, stack.high)) for stack in old.stacks]
