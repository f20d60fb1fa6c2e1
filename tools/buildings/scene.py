"""Puts the meshes of `model` into a Blender scene, with no marks, collections or parents."""

from collections.abc import Sequence

import bpy
import numpy as np
import shapely
from mathutils import Matrix

from likewise.addon.blender.arrays import write
from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh

from ..scenes import add_object
from .model import DOOR, WINDOW, Hole, bed, cabinet, chair, flat, pose, table, walls_around

FLAT = shapely.box(0, 0, 4.5, 4), shapely.box(4.7, 0, 9.7, 4), shapely.box(0, 4.2, 9.7, 7.7)


def add(name: str, mesh: Mesh, matrix: Floats | None = None) -> bpy.types.Object:
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.triangles.size)
    data.polygons.add(len(mesh.triangles))
    write(data.vertices, "co", mesh.vertices)
    write(data.loops, "vertex_index", mesh.triangles, np.int32)
    write(data.polygons, "loop_start", np.arange(0, mesh.triangles.size, 3), np.int32)
    data.update(calc_edges=True)
    obj = add_object(name, data)
    if matrix is not None:
        obj.matrix_world = Matrix(matrix.tolist())
    return obj


def add_parts(name: str, meshes: Sequence[Mesh], matrix: Floats) -> list[bpy.types.Object]:
    return [add(name, mesh, matrix) for mesh in meshes]


def bedroom() -> dict[str, tuple[list[Mesh], Floats]]:
    """The furniture of a room of 4.5 by 4 m, in parts."""
    return {
        "Bed": (bed(), pose(1.055, 2, np.pi / 2)),
        "Nightstand": (cabinet(0.4, 0.4, 0.5), pose(0.23, 3.05, np.pi / 2)),
        "Wardrobe": (cabinet(1.2, 0.6, 2.1), pose(4.17, 2.9, -np.pi / 2)),
        "Desk": (table(1.2, 0.6), pose(3.3, 0.33, np.pi)),
        "Chair": (chair(), pose(3.3, 0.6)),
    }


def add_furniture(at: Floats | None = None) -> dict[str, list[bpy.types.Object]]:
    at = np.eye(4) if at is None else at
    return {name: add_parts(name, meshes, at @ matrix) for name, (meshes, matrix) in bedroom().items()}


def add_flat(door_top: float = DOOR[1]) -> tuple[bpy.types.Object, bpy.types.Object]:
    """The floor and the one wall mesh of three empty rooms, which are `FLAT`."""
    doors = [((2.4, 4), (3.3, 4)), ((6, 4), (6.9, 4)), ((9.7, 5), (9.7, 6))]
    windows = [((1, 0), (2.4, 0)), ((6, 0), (8, 0)), ((3, 7.7), (6, 7.7))]
    holes = [*(Hole(*ends, 0, door_top) for ends in doors), *(Hole(*ends, *WINDOW) for ends in windows)]
    return add("Plane", flat(shapely.box(-3, -3, 13, 11), 0)), add("Cube", walls_around(FLAT, holes, 0.2))
