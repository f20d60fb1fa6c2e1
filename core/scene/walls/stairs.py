"""Finds stairs: treads at even heights, each a step further on. Shelves are as even, but lie over each other."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import merged, normals_of
from ..dimensions import HANGING, SAME_LEVEL
from ..item import ItemShape, footprint
from ..names import named_as
from ..objects import SceneObject

FEWEST_TREADS = 7
RISE = 0.11, 0.3  # m
GOING = 0.12, 0.5  # m between the middles of two treads
SMALLEST_TREAD = 0.1  # square metres; the rung of a ladder is smaller
BESIDE_STAIR = 0.15  # m, in which its strings and railings lie


def find_stairs(shapes: Mapping[SceneObject, ItemShape], level: float) -> list[SceneObject]:
    """The objects of the flights that rise from a level, with their railings."""
    least = FEWEST_TREADS * RISE[0]
    large = [obj for obj, shape in shapes.items() if min(shape.height, shape.size.max()) > least]
    standing = [obj for obj in large if shapes[obj].bottom < level + 2 * HANGING]
    stairs = [obj for obj in standing if named_as(obj.name) == "STAIR" or _is_flight(*_level_faces(obj))]
    alike = defaultdict(list)
    for obj, shape in shapes.items():
        if shape.area > SMALLEST_TREAD:
            alike[tuple(np.sort(shape.size).round(2))].append(obj)
    for treads in alike.values():
        if _is_flight(np.array([shapes[obj].top for obj in treads]), np.array([shapes[obj].centre for obj in treads])):
            stairs += treads
    return stairs + [
        obj for obj in large if obj not in stairs and _climbs_beside(shapes[obj], [shapes[s] for s in stairs])
    ]


def _level_faces(obj: SceneObject) -> tuple[Floats, Floats]:
    """The (n,) heights at which an object has a broad level top, and the (n, 2) middle of each."""
    mesh = merged(obj.meshes)
    corners = mesh.vertices[mesh.triangles]
    corners = corners[np.ptp(corners[..., 2], axis=1) < SAME_LEVEL]
    areas, middles = np.abs(normals_of(corners)[:, 2]) / 2, corners.mean(1)
    heights, rows = np.unique(np.round(middles[:, 2] / SAME_LEVEL), return_inverse=True)
    totals = np.bincount(rows, areas, len(heights))
    broad = totals > SMALLEST_TREAD
    moments = np.column_stack([np.bincount(rows, areas * middles[:, axis], len(heights)) for axis in (0, 1)])
    heights, centres = heights[broad] * SAME_LEVEL, moments[broad] / totals[broad, None]
    is_top = np.diff(heights, append=np.inf) > RISE[0] / 1.5  # and not the underside of a tread
    return heights[is_top], centres[is_top]


def _is_flight(heights: Floats, centres: Floats) -> bool:
    if len(heights) < FEWEST_TREADS:
        return False
    order = np.argsort(heights)
    rises, goings = np.diff(heights[order]), np.hypot(*np.diff(centres[order], axis=0).T)
    is_step = (RISE[0] < rises) & (rises < RISE[1]) & (GOING[0] < goings) & (goings < GOING[1])
    is_step &= np.abs(rises - np.median(rises)) < 3 * SAME_LEVEL
    return bool(is_step.sum() >= max(FEWEST_TREADS - 1, 0.7 * len(rises)))


def _climbs_beside(shape: ItemShape, stairs: list[ItemShape]) -> bool:
    if not stairs or shape.top < max(stair.top for stair in stairs):
        return False
    return any(footprint(shape).dwithin(footprint(stair), BESIDE_STAIR) for stair in stairs)
