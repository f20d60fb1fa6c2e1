"""Cuts a coarse target into a grid, away from the file, so that a cancelled run leaves it as it was."""

from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Floats
from ...core.maps.resolution import CutGrid
from ...core.maps.sheet import Sheet
from ...core.steps import Progress, Steps
from ..blender.arrays import read, read_positions, write
from .mesh_paint import read_sheet

SHIFT = "likewise_shift"  # while cutting: how far shape keys and modifiers move each vertex
SNAP = 0.02  # a cut goes through a vertex that is this near, as a share of the grid's step
MOST_MULTIPLIED = 16  # modifiers that make more faces of each would make millions of a grid


def resists_cutting(obj: bpy.types.Object, rounded: bool) -> bool:
    """Whether cutting would lose sculpting, square a `rounded` outline, or multiply into too many faces."""
    dividers = [modifier for modifier in obj.modifiers if modifier.type in ("SUBSURF", "MULTIRES")]
    levels = sum(max(modifier.levels, modifier.render_levels) for modifier in dividers)
    if any(modifier.type == "MULTIRES" for modifier in dividers) or 4**levels > MOST_MULTIPLIED:
        return True
    return bool(dividers and rounded)


def cut(obj: bpy.types.Object, sheet: Sheet, matrix: Floats, grid: CutGrid) -> Steps[tuple[bmesh.types.BMesh, Sheet]]:
    """The object's mesh with its UVs, materials, paint and shape keys, cut on a grid, and how it will lie."""
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    shifts = (sheet.positions - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T - read_positions(obj.data)
    layer = mesh.verts.layers.float_vector.new(SHIFT)
    mesh.verts.ensure_lookup_table()
    for index in np.flatnonzero(np.abs(shifts).max(1) > 1e-6 * np.ptp(read_positions(obj.data))).tolist():
        mesh.verts[index][layer] = shifts[index]
    mesh.faces.ensure_lookup_table()
    faces = [mesh.faces[index] for index in grid.faces.tolist()]
    for index, (axis, lines) in enumerate(zip(grid.axes, grid.lines, strict=True)):
        normal = axis @ matrix[:2, :3]
        length = float(np.linalg.norm(normal))
        offsets = ((lines - axis @ matrix[:2, 3]) / length).tolist()
        direction = Vector(normal / length)
        # A face waits until the cuts reach it, since each cut takes time for every face that it is given.
        waiting = [(min(vertex.co.dot(direction) for vertex in face.verts), face) for face in faces]
        waiting.sort(key=lambda pair: -pair[0])
        faces = []
        reached: list[Any] = []
        for number, offset in enumerate(offsets):
            while waiting and waiting[-1][0] < offset:
                reached.append(waiting.pop()[1])
            if reached:
                yield Progress(f"Subdividing {obj.name}", (index + number / len(offsets)) / 2)
                behind, reached = _split(mesh, reached, direction, offset, SNAP * grid.step / length)
                faces += behind if number else []  # what lies before the first line is no part of a floor
    return mesh, _sheet_of(mesh, matrix)


def _split(mesh: bmesh.types.BMesh, faces: list[Any], normal: Vector, offset: float, snap: float) -> tuple[Any, Any]:
    """Cut faces by a plane; those behind it, and those in front."""
    edges = list(dict.fromkeys(edge for face in faces for edge in face.edges))
    result = bmesh.ops.bisect_plane(mesh, geom=faces + edges, dist=snap, plane_co=normal * offset, plane_no=normal)
    behind: list[Any] = []
    ahead: list[Any] = []
    for face in result["geom"]:
        if type(face) is bmesh.types.BMFace:
            (behind if face.calc_center_median().dot(normal) < offset else ahead).append(face)
    return behind, ahead


def _sheet_of(mesh: bmesh.types.BMesh, matrix: Floats) -> Sheet:
    scratch = bpy.data.meshes.new(SHIFT)
    try:
        mesh.to_mesh(scratch)
        shifted = read_positions(scratch) + read(scratch.attributes[SHIFT].data, "vector", 3)
        write(scratch.attributes["position"].data, "vector", shifted)
        scratch.update()
        return read_sheet(scratch, matrix)
    finally:
        bpy.data.meshes.remove(scratch)
        mesh.verts.layers.float_vector.remove(mesh.verts.layers.float_vector[SHIFT])
