"""Takes apart the furniture of a room that was joined into one mesh, where items touch or share a rug."""

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...geometry.graphs import connected
from ...geometry.indexing import members_of, renumbered
from ...geometry.mesh import Mesh, MeshInstance, compact
from ...geometry.surface import Surface
from ..dimensions import PART_GAP, RUG_HEIGHT
from .measure import Measurer, RigidMeshes
from .part_boxes import PartBoxes
from .parts import PANEL, join_parts

ROOMY = 2.0  # m across, at least, is the furniture of a room
HIGHEST = 3.5  # m, up to a lamp on the ceiling; trees and houses are higher
MOST_COMPONENTS = 10_000  # more are foliage
MOST_PARTS = 400  # the largest components are measured, and the others go with the nearest of these
FEWEST_HEAPS = 3  # of furniture that stands apart; one item may well have two
MOST_COVERED = 0.7  # of the area around all of it; a table with its chairs covers more, and a room is walked in


def furniture_in(mesh: Mesh, components: Ints, low: Floats, high: Floats, surface: Surface) -> Ints | None:
    """A label for each component, equal for those of one item; None if the mesh is no roomful of furniture.

    The mesh is in world metres, `components` labels its triangles, and `low` and `high` are (n, 3) around each.
    """
    size = high.max(0) - low.min(0)
    if size[:2].min() < ROOMY or size[2] > HIGHEST or not FEWEST_HEAPS <= len(low) <= MOST_COMPONENTS:
        return None
    largest = np.argsort(-np.linalg.norm(high - low, axis=1).round(3), kind="stable")[:MOST_PARTS]
    triangles = members_of(components)
    meshes = [(_alone(mesh, triangles[component]),) for component in largest]
    shapes = Measurer().measure([RigidMeshes("", own[0].matrix, own) for own in meshes])
    boxes = PartBoxes(shapes, meshes)
    lifts = boxes.bottoms - surface.heights(boxes.centres)
    if not _is_roomful(boxes, lifts):
        return None
    nearest = _nearest_boxes((low + high) / 2, low[largest], high[largest])
    nearest[largest] = np.arange(len(largest))
    return renumbered(join_parts(shapes, meshes, lifts <= PART_GAP)[nearest])


def _alone(mesh: Mesh, triangles: Ints) -> MeshInstance:
    used, corners = compact(mesh.triangles[triangles], len(mesh.vertices))
    return MeshInstance(Mesh(mesh.vertices[used], corners), np.eye(4))


def _is_roomful(boxes: PartBoxes, lifts: Floats) -> bool:
    """Whether several heaps of touching parts stand on the floor, with room to walk between them."""
    is_solid = lifts + boxes.heights > RUG_HEIGHT
    a, b = boxes.touching_pairs(is_solid)
    heaps = members_of(connected(len(boxes), a[is_solid[b]], b[is_solid[b]]))
    standing = [rows for rows in heaps if is_solid[rows[0]] and lifts[rows].min() <= PART_GAP]
    hulls = [shapely.multipolygons(boxes.polygons[rows]).convex_hull for rows in standing]
    bulky = [hull for hull in hulls if not hull.buffer(-PANEL / 2).is_empty]
    if len(bulky) < FEWEST_HEAPS:
        return False
    covered = shapely.union_all(boxes.polygons[np.concatenate(standing)])
    return bool(covered.area < MOST_COVERED * covered.convex_hull.area)


def _nearest_boxes(points: Floats, low: Floats, high: Floats) -> Ints:
    """For each of (n, 3) points, the nearest of some (m, 3) boxes; the last, if it is in several."""
    nearest, least = np.zeros(len(points), int), np.full(len(points), np.inf)
    for row in range(len(low)):
        distances = np.linalg.norm(points - points.clip(low[row], high[row]), axis=1)
        nearest[distances <= least] = row
        least = np.minimum(least, distances)
    return nearest
