"""Meshes of walls and of furniture in loose parts. No Blender is needed."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from likewise.core.geometry.segments import segments_of

HEIGHT = 2.6  # m, of walls
DOOR, WINDOW = (0.0, 2.05), (0.9, 2.1)  # bottom and top


class Hole(NamedTuple):
    """A door or window through a wall, given by two points on one of its faces."""

    a: Sequence[float]
    b: Sequence[float]
    bottom: float = DOOR[0]
    top: float = DOOR[1]


def joined(meshes: Iterable[Mesh]) -> Mesh:
    return merged(MeshInstance(mesh, np.eye(4)) for mesh in meshes)


def _soup(corners: Floats) -> Mesh:
    return Mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def sheets(lines: Floats, bottom: float, top: float) -> Mesh:
    """Upright faces without thickness on (n, 2, 2) segments."""
    plan = lines[:, [0, 1, 1, 0, 1, 0]]
    heights = np.broadcast_to(np.array([bottom, bottom, top, bottom, top, top])[:, None], (*plan.shape[:2], 1))
    return _soup(np.concatenate([plan, heights], -1))


def flat(area: shapely.Geometry, height: float) -> Mesh:
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(area))
    plan = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    return _soup(np.pad(plan, ((0, 0), (0, 0), (0, 1)), constant_values=height))


def prism(area: shapely.Geometry, bottom: float, top: float) -> Mesh:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    under = flat(area, bottom)
    return joined(
        [sheets(segments_of(rings), bottom, top), flat(area, top), Mesh(under.vertices, under.triangles[:, ::-1])]
    )


def box(x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> Mesh:
    return prism(shapely.box(x[0], y[0], x[1], y[1]), *z)


def walls_around(
    rooms: Sequence[shapely.Polygon], holes: Sequence[Hole], thickness: float, height: float = HEIGHT
) -> Mesh:
    """One mesh of walls outside the rooms, with holes cut through."""
    inside = shapely.union_all(rooms)
    plan = shapely.union_all([room.buffer(thickness, join_style="mitre", mitre_limit=2) for room in rooms]) - inside
    cutters = [shapely.LineString([h.a, h.b]).buffer(thickness + 0.01, cap_style="flat") for h in holes]
    levels = sorted({0.0, height, *(min(z, height) for hole in holes for z in (hole.bottom, hole.top))})
    layers = []
    for bottom, top in pairwise(levels):
        cut = [cutter for cutter, hole in zip(cutters, holes, strict=True) if hole.bottom <= bottom < hole.top]
        layers.append(prism(plan - shapely.union_all(cut) if cut else plan, bottom, top))
    return joined(layers)


def subdivided(mesh: Mesh, times: int) -> Mesh:
    """Four triangles for each, so many times over."""
    corners = mesh.vertices[mesh.triangles]
    for _ in range(times):
        points = np.concatenate([corners, (corners + np.roll(corners, -1, 1)) / 2], 1)
        corners = points[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]].reshape(-1, 3, 3)
    return _soup(corners)


def _legs(width: float, depth: float, top: float, bottom: float = 0.0) -> list[Mesh]:
    side = min(0.05, width / 4, depth / 4)
    xs, ys = ((-half, half - side) for half in (width / 2, depth / 2))
    return [box((x, x + side), (y, y + side), (bottom, top)) for x in xs for y in ys]


def table(width: float, depth: float, sunk: float = 0.0) -> list[Mesh]:
    return [box((-width / 2, width / 2), (-depth / 2, depth / 2), (0.71, 0.75)), *_legs(width, depth, 0.71, -sunk)]


def chair(width: float = 0.44, depth: float = 0.44) -> list[Mesh]:
    """It faces -Y."""
    x, back = (-width / 2, width / 2), depth / 2
    return [box(x, (-back, back), (0.42, 0.46)), box(x, (back - 0.04, back), (0.46, 0.9)), *_legs(width, depth, 0.42)]


def bed(width: float = 1.6, depth: float = 2.05) -> list[Mesh]:
    """Frame, mattress, headboard, footboard and two pillows."""
    x, head = (-width / 2, width / 2), depth / 2 - 0.05
    return [
        box(x, (-head, head), (0.12, 0.3)),
        box((x[0] + 0.02, x[1] - 0.02), (-head + 0.02, head), (0.3, 0.5)),
        box(x, (head, depth / 2), (0, 1.0)),
        box(x, (-depth / 2, -head), (0, 0.45)),
        *(
            box((left, left + 0.4 * width), (head - 0.45, head - 0.05), (0.5, 0.62))
            for left in (-0.45 * width, 0.05 * width)
        ),
    ]


def sofa(width: float = 2.0, depth: float = 0.9) -> list[Mesh]:
    arm, (left, right), back = 0.15, (-width / 2, width / 2), depth / 2 - 0.18
    return [
        box((left + arm, right - arm), (-depth / 2, back), (0, 0.3)),
        box((left, right), (back, depth / 2), (0, 0.85)),
        *(box((x, x + arm), (-depth / 2, back), (0, 0.6)) for x in (left, right - arm)),
        *(box((x, x + right - arm), (-depth / 2, back), (0.3, 0.44)) for x in (left + arm, 0)),
    ]


def cabinet(width: float, depth: float, height: float = 0.85) -> list[Mesh]:
    """Carcass, top and door."""
    x, front = (-width / 2, width / 2), -depth / 2 + min(0.02, depth / 4)
    return [
        box(x, (front, depth / 2), (0, height - 0.03)),
        box(x, (-depth / 2, depth / 2), (height - 0.03, height)),
        box((0.9 * x[0], 0.9 * x[1]), (-depth / 2, front), (0.1, height - 0.06)),
    ]


def tree(width: float = 3.0, height: float = 5.0) -> list[Mesh]:
    """Trunk and crown."""
    middle = shapely.Point(0, 0)
    return [prism(middle.buffer(0.15, 2), 0, 0.5 * height), prism(middle.buffer(width / 2, 2), 0.45 * height, height)]


def pose(x: float, y: float, angle: float = 0.0, z: float = 0.0) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])
