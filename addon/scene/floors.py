"""Reads the ground that a mesh or a closed curve stands for."""

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.floors.ground import Ground, walkable
from ...core.geometry.mesh import MeshInstance, merged
from ...core.geometry.polygons import filled_loops
from ...core.geometry.transforms import transformed
from .arrays import read, read_positions
from .geometry import Geometry

MOST_TRIANGLES = 10_000_000
WIDTHS = 0.01, 100_000.0  # m


def read_ground(obj: bpy.types.Object, geometry: Geometry) -> Ground:
    if obj.type not in ("MESH", "CURVE"):
        raise LikewiseError(f"'{obj.name}' is not a floor. Use a mesh or a closed curve.")
    parts = geometry.own_parts(obj) if obj.type == "MESH" else _fill_curve(obj, geometry)
    if sum(len(part.mesh.triangles) for part in parts) > MOST_TRIANGLES:
        raise LikewiseError(f"'{obj.name}' has over {MOST_TRIANGLES:,} triangles. Lower its subdivision or split it.")
    mesh = merged(parts)
    if not len(mesh.triangles):
        remedy = "Fill its outline with F in Edit Mode" if obj.type == "MESH" else "Close it with Alt+C in Edit Mode"
        raise LikewiseError(f"'{obj.name}' has no faces. {remedy}.")
    _check_finite(obj, mesh.vertices)
    ground = walkable(mesh)
    if ground is None:
        raise LikewiseError(f"'{obj.name}' has no area seen from above. Use a floor that lies flat, not a wall.")
    width = float(np.ptp(mesh.box[:, :2], axis=0).max())
    if not WIDTHS[0] <= width <= WIDTHS[1]:
        raise LikewiseError(
            f"'{obj.name}' is {width:.3g} m across, and a floor must be between 1 cm and 100 km. "
            "Scale it, or set the scene's Unit Scale."
        )
    return ground


def _check_finite(obj: bpy.types.Object, points: Floats) -> None:
    if not np.isfinite(points).all():
        raise LikewiseError(f"'{obj.name}' has coordinates that are not numbers. Delete or reset those vertices.")


def _fill_curve(obj: bpy.types.Object, geometry: Geometry) -> tuple[MeshInstance, ...]:
    """A filled curve's faces, or else the area inside its closed splines, which a bevel only dresses."""
    curve = obj.data
    if curve.dimensions == "2D" and curve.fill_mode != "NONE" and not curve.bevel_depth and not curve.bevel_object:
        faces = geometry.converted(obj)
        if len(faces.triangles):
            return (MeshInstance(faces, geometry.matrix(obj)),)
    obj.update_from_editmode()
    line = curve.copy()
    line.dimensions, line.bevel_object = "3D", None
    line.bevel_depth = line.extrude = line.offset = 0
    holder = bpy.data.objects.new(obj.name, line)
    try:
        mesh = holder.to_mesh()
        if mesh is None or not mesh.edges:
            return ()
        ends = transformed(geometry.matrix(obj), read_positions(mesh))[read(mesh.edges, "vertices", 2, np.int32)]
    finally:
        bpy.data.batch_remove([holder, line])
    _check_finite(obj, ends)
    return (MeshInstance(filled_loops(ends), np.eye(4)),)
