"""The selected faces of a mesh as a floor. They are kept as an area in the mesh's own coordinates, not by number."""

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.floors.ground import Ground, walkable
from ...core.geometry.mesh import Mesh
from ...core.geometry.surface import Surface
from ...core.geometry.transforms import transformed
from .arrays import read
from .records import Place
from .units import metres_per_unit

SMALLEST = 1.0  # square metres; a smaller selection is left over from modelling


def selected_faces(obj: bpy.types.Object, *, or_all: bool = False) -> Place | None:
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
    ground = walkable(Mesh(transformed(matrix, mesh.vertices), triangles)) if mesh.is_finite else None
    if ground is None or ground.shadow.area <= (0 if or_all else SMALLEST):
        return None
    return Place(obj, (0.0, 0.0, 0.0), faces_at(shapely.MultiPolygon(ground.pieces), ground.surface, matrix))


def faces_at(area: shapely.Geometry, surface: Surface, matrix: Floats) -> str:
    """An area of the world as the `extent` of a place."""
    inverse = np.linalg.pinv(matrix[:3, :3])

    def to_own(points: Floats) -> Floats:
        return (np.column_stack([points[:, :2], surface.heights(points[:, :2])]) - matrix[:3, 3]) @ inverse.T

    return str(shapely.to_wkt(shapely.transform(shapely.force_3d(area), to_own, include_z=True), rounding_precision=6))


def ground_of_faces(place: Place, whole: Mesh, matrix: Floats) -> tuple[Ground, list[shapely.Polygon]]:
    """The picked areas in the world, and the faces of the object's mesh that lie at their height."""
    area = shapely.from_wkt(place.extent, on_invalid="ignore")
    if area is not None and area.has_z:
        area = shapely.transform(area, lambda points: transformed(matrix, points), include_z=True)
        heights, corners = shapely.get_coordinates(area, include_z=True)[:, 2], whole.vertices[whole.triangles]
        slack = 0.3 + np.ptp(heights)  # modifiers may have displaced them, and a hill may rise within the outline
        near = (corners[..., 2].max(1) > heights.min() - slack) & (corners[..., 2].min(1) < heights.max() + slack)
        ground = walkable(Mesh(whole.vertices, whole.triangles[near])) if near.any() else None
        pieces = shapely.get_parts(shapely.force_2d(area).buffer(0))
        if ground and len(pieces):
            return ground, list(pieces)
    raise LikewiseError(f"The picked faces of '{place.owner.name}' are no longer there. Pick them again.")
