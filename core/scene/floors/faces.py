"""Picked faces as a floor. They are kept as an area in their object's own coordinates, not by number."""

from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Floats
from ...errors import LikewiseError
from ...geometry.mesh import Mesh, merged
from ...geometry.surface import Surface
from ...geometry.transforms import transformed
from ..floor_ref import FloorRef
from ..objects import SceneObject
from .walkable import Walkable, walkable_top

DISPLACED = 0.3  # m by which modifiers may have moved the faces


def extent_of(area: shapely.Geometry, surface: Surface, matrix: Floats) -> str:
    """An area of the world as the `extent` of a `FloorRef`, for an object with this (4, 4) matrix."""
    inverse = np.linalg.pinv(matrix[:3, :3])

    def to_own(points: Floats) -> Floats:
        return (np.column_stack([points[:, :2], surface.heights(points[:, :2])]) - matrix[:3, 3]) @ inverse.T

    return str(shapely.to_wkt(shapely.transform(shapely.force_3d(area), to_own, include_z=True), rounding_precision=6))


def in_new_coordinates(ref: FloorRef, change: Floats) -> FloorRef:
    """The same floor, after a (4, 4) change of its object's own coordinates."""
    x, y, z = transformed(change, np.array(ref.anchor)).tolist()
    if not ref.is_faces:
        return replace(ref, anchor=(x, y, z))
    area = shapely.transform(shapely.from_wkt(ref.extent), lambda points: transformed(change, points), include_z=True)
    return replace(ref, anchor=(x, y, z), extent=str(shapely.to_wkt(area, rounding_precision=6)))


def picked_faces(obj: SceneObject, extent: str) -> tuple[Walkable, list[shapely.Polygon]]:
    """The faces of an object that lie at the height of an extent, and that extent's outlines in the world."""
    gone = LikewiseError(f"The picked faces of '{obj.name}' are no longer there. Pick them again.")
    area = shapely.from_wkt(extent, on_invalid="ignore")
    if area is None or not area.has_z or obj.type != "MESH":
        raise gone
    area = shapely.transform(area, lambda points: transformed(obj.matrix, points), include_z=True)
    whole = merged(obj.floor_meshes)
    heights, corners = shapely.get_coordinates(area, include_z=True)[:, 2], whole.vertices[whole.triangles, 2]
    slack = DISPLACED + np.ptp(heights)  # a hill may rise within the outline
    near = (corners.max(1) > heights.min() - slack) & (corners.min(1) < heights.max() + slack)
    walkable = walkable_top(Mesh(whole.vertices, whole.triangles[near])) if near.any() else None
    outlines = shapely.get_parts(shapely.force_2d(area).buffer(0))
    if walkable is None or not len(outlines):
        raise gone
    return walkable, list(outlines)
