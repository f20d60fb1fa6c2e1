"""The faces that are selected in Edit Mode, as a floor."""

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.geometry.mesh import Mesh
from ...core.geometry.polygons import hull_of
from ...core.geometry.transforms import transformed
from ...core.scene.floor_ref import FloorRef
from ...core.scene.floors.faces import extent_of
from ...core.scene.floors.walkable import walkable_top
from ..blender.arrays import read
from ..blender.units import known_real_size, metres_per_unit

SMALLEST = 1.0  # square metres; a smaller selection is left over from modelling
SMALLEST_SHARE = 0.1  # of its mesh from above; a larger one counts in a scene that may be far too small


def selected_faces(obj: bpy.types.Object, *, or_all: bool = False) -> FloorRef | None:
    """What can be stood on among the faces selected in Edit Mode; None if that is nothing, or the whole mesh."""
    if obj.type != "MESH" or obj.mode != "EDIT" or not obj.data.total_face_sel:
        return None
    obj.update_from_editmode()
    chosen = read(obj.data.polygons, "select", dtype=bool)
    if not chosen.any() or (chosen.all() and not or_all):
        return None
    # A mesh that is being edited does not offer its attributes.
    mesh = Mesh(read(obj.data.vertices, "co", 3), read(obj.data.loop_triangles, "vertices", 3, np.int32))
    metres = metres_per_unit(bpy.context.scene)
    matrix = np.diag([metres, metres, metres, 1]) @ np.array(obj.matrix_world, float)
    triangles = mesh.triangles[chosen[read(obj.data.loop_triangles, "polygon_index", dtype=np.int32)]]
    walkable = walkable_top(Mesh(transformed(matrix, mesh.vertices), triangles)) if mesh.is_finite else None
    if walkable is None or walkable.shadow.area <= (0 if or_all else _smallest_area(mesh, matrix)):
        return None
    return FloorRef(obj, (0.0, 0.0, 0.0), extent_of(shapely.MultiPolygon(walkable.outlines), walkable.surface, matrix))


def _smallest_area(mesh: Mesh, matrix: Floats) -> float:
    """Of a selection that is meant. The scene's real size is only inferred once its floor has been named."""
    if known_real_size(bpy.context.scene):
        return SMALLEST
    return min(SMALLEST, SMALLEST_SHARE * hull_of(transformed(matrix, mesh.box)[:, :2]).area)
