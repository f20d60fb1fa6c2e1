"""Understanding a storey of 40 rooms, furnishing 30 flats, and parks of separate and of joined trees."""

from typing import get_args

import bpy
import numpy as np
import shapely

import likewise
from likewise.core.geometry.mesh import MeshInstance, merged

from ..fixtures import meshes
from ..fixtures.flats import Modelling, add_building, flat_plan, furnish
from ..fixtures.mesh_objects import add_model
from ..fixtures.scenes import add_object, select
from ..fixtures.storeys import add_storey, furniture_in_parts
from .report import Report


def time_storey(report: Report, count: int, furnished: int, wall_detail: int, furniture_detail: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    floor = add_storey(count, furnished, wall_detail, furniture_detail)
    select(floor)
    triangles = sum(len(mesh.polygons) for mesh in bpy.data.meshes)
    name = f"{count} rooms, {furnished} furnished, {triangles:,} triangles"
    with report.timed(f"{name}: find_rooms"):
        rooms = likewise.find_rooms()
    assert len(rooms) == count + 2 and sum(len(room.items) for room in rooms) == furnished * len(furniture_in_parts())
    if furnished == 1:
        with report.timed(f"{name}: operator"):
            bpy.ops.likewise.transfer_layout()


def time_flats(report: Report, count: int, modelling: Modelling) -> None:
    """Each room has a size of its own, so that no layout is a mere copy."""
    bpy.ops.wm.read_homefile(use_empty=True)
    rng = np.random.default_rng(0)
    plans = [flat_plan(number, rng) for number in range(count + 1)]
    floors, furniture = add_building(plans, modelling), furnish(plans[0])
    select(floors[0][modelling == "SEPARATE"], [floor for each in floors for floor in each])
    for name, variation in (("operator", 0), ("again, with variation", 1)):
        with report.timed(f"{count} flats of six rooms, {modelling.lower()}: {name}"):
            bpy.ops.likewise.transfer_layout(variation=variation)
    assert sum(obj.data == furniture["Toilet"].data for obj in bpy.data.objects) == count + 1


def time_park(report: Report, count: int, kind: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    side = int(np.ceil(count**0.5))
    places = (np.indices((side, side)).reshape(2, -1).T[:count] + 1) * 2.8
    floor = add_model("Park", meshes.flat(shapely.box(0, 0, *[2.8 * (side + 1)] * 2), 0))
    if kind == "in one mesh":
        tree = meshes.joined(meshes.tree())
        add_model("Trees", merged(MeshInstance(tree, meshes.pose(*at)) for at in places))
    else:
        for mesh in meshes.tree() if kind == "in two parts" else [meshes.joined(meshes.tree())]:
            first = add_model("Tree", mesh, meshes.pose(*places[0]))
            for at in places[1:]:
                add_object("Tree", first.data, at)
    select(floor)
    with report.timed(f"{count:,} trees {kind}: find_rooms"):
        (room,) = likewise.find_rooms(floor)
    assert len(room.items) == count


def run(report: Report, scale: int) -> None:
    time_storey(report, 40 * scale, 1, 0, 0)
    time_storey(report, 40 * scale, 40 * scale, *((3, 3) if scale == 1 else (1, 1)))  # a million triangles or so
    time_storey(report, 40, 1, 4, 0)  # nearly all in the walls
    for modelling in get_args(Modelling):
        time_flats(report, 30 * scale, modelling)
    for kind in ("of one object each", "in two parts", "in one mesh"):
        time_park(report, 2000 * scale, kind)
