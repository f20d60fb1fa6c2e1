"""Understanding a storey of 40 rooms and a million triangles, and parks of separate and of joined trees."""

import bpy
import numpy as np
import shapely

import likewise
from likewise.core.geometry.mesh import MeshInstance, merged

from ..buildings import model
from ..buildings.scene import add, add_parts, bedroom
from ..scenes import add_object, select
from .report import Report

WIDTH, DEPTH, WALL, CORRIDOR = 4.5, 4.0, 0.2, 2.0


def add_storey(count: int, furnished: int, wall_detail: int, furniture_detail: int) -> bpy.types.Object:
    """Rooms on both sides of a corridor. Each level of detail makes four times the triangles; no mesh is shared."""
    length = count // 2 * (WIDTH + WALL) - WALL
    rooms, holes, poses = [shapely.box(0, -CORRIDOR / 2, length, CORRIDOR / 2)], [], []
    for index in range(count):
        x, side = index // 2 * (WIDTH + WALL), 1 if index % 2 else -1
        near, far = side * (CORRIDOR / 2 + WALL), side * (CORRIDOR / 2 + WALL + DEPTH)
        rooms.append(shapely.box(x, min(near, far), x + WIDTH, max(near, far)))
        holes += [model.Hole((x + 1.8, near), (x + 2.7, near)), model.Hole((x + 1, far), (x + 2.4, far), *model.WINDOW)]
        poses.append(model.pose(x + WIDTH, far, np.pi) if side > 0 else model.pose(x, far))
    add("Walls", model.subdivided(model.walls_around(rooms, holes, WALL), wall_detail))
    for at in poses[:furnished]:
        for name, (meshes, matrix) in bedroom().items():
            add_parts(name, [model.subdivided(mesh, furniture_detail) for mesh in meshes], at @ matrix)
    return add("Floor", model.flat(shapely.box(-5, -10, length + 5, 10), 0))


def time_storey(report: Report, count: int, furnished: int, wall_detail: int, furniture_detail: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    floor = add_storey(count, furnished, wall_detail, furniture_detail)
    select(floor)
    triangles = sum(len(mesh.polygons) for mesh in bpy.data.meshes)
    name = f"{count} rooms, {furnished} furnished, {triangles:,} triangles"
    with report.timed(f"{name}: find_rooms"):
        rooms = likewise.find_rooms()
    assert len(rooms) == count + 2 and sum(len(room.items) for room in rooms) == furnished * len(bedroom())
    if furnished == 1:
        with report.timed(f"{name}: operator"):
            bpy.ops.likewise.transfer_layout()


def time_park(report: Report, count: int, kind: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    side = int(np.ceil(count**0.5))
    places = (np.indices((side, side)).reshape(2, -1).T[:count] + 1) * 2.8
    floor = add("Park", model.flat(shapely.box(0, 0, *[2.8 * (side + 1)] * 2), 0))
    if kind == "in one mesh":
        tree = model.joined(model.tree())
        add("Trees", merged(MeshInstance(tree, model.pose(*at)) for at in places))
    else:
        for mesh in model.tree() if kind == "in two parts" else [model.joined(model.tree())]:
            first = add("Tree", mesh, model.pose(*places[0]))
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
    for kind in ("of one object each", "in two parts", "in one mesh"):
        time_park(report, 2000 * scale, kind)
