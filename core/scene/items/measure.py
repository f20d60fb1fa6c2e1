"""Measures items: an oriented box, a footprint, a base and a range of heights."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.mesh import Mesh, MeshInstance, merged, plan_areas, triangle_samples
from ...geometry.polygons import grown, hull_of
from ...geometry.shadows import shadow_of
from ...geometry.transforms import QUARTER, rotation, transformed
from ..dimensions import WIDEST_FURNITURE
from ..item import ItemShape
from .fronts import backrest_side, plain_side

LEAST_TILT = 1e-3  # sine of a tilt that is only rounding
BASE_SHARE = 0.1  # of an item's height
SMALLEST = 0.01  # m; a light or an upright sheet still takes up this much
SOLID_SHARE = 0.85  # a shape that fills this much of a simpler one is taken for it
FAR_TIGHTER = 0.7  # of the box along its own axes, for another box to suit a mesh that is not boxy
HOLLOW_SIZE = 0.9  # m; nothing fits into the hollow of a smaller item
CELLS = 24  # across the raster on which hollows are found
PATH_HEIGHT = 0.1  # of its length
MOST_SHADOWED = 50_000  # triangles
MOST_EXTREMES = 300
SAMPLES = 6000  # ten a cell


class RigidMeshes(NamedTuple):
    """What is measured as one item."""

    name: str
    matrix: Floats  # (4, 4) of its root, whose axes hint at its front
    meshes: tuple[MeshInstance, ...]  # may be empty, as for a light


class MeshProfile:
    """What like items share: a mesh that stands along its own Z, seen from above in its own units."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self.bottom, self.top = mesh.vertices[:, 2].min(), mesh.vertices[:, 2].max()
        self.hull = hull_of(mesh.vertices[:, :2])
        self.hull_points = shapely.get_coordinates(self.hull)

    @cached_property
    def skew(self) -> float:
        """The angle at which a boxy or a long mesh lies in its own frame, as when a rotation was applied."""
        tight = shapely.oriented_envelope(self.hull)
        is_boxy = SOLID_SHARE * tight.area < self.hull.area or tight.area < 1e-5 * tight.length**2  # or a mere sheet
        if tight.area >= (0.98 if is_boxy else FAR_TIGHTER) * np.ptp(self.hull_points, axis=0).prod():
            return 0.0
        x, y = max(np.diff(shapely.get_coordinates(tight), axis=0), key=np.linalg.norm)
        return float((np.arctan2(y, x) + QUARTER / 2) % QUARTER - QUARTER / 2)

    @cached_property
    def backrest(self) -> complex | None:
        """The direction in which a backrest or a headboard lies."""
        return backrest_side(self.mesh.vertices, self.hull, np.exp(1j * self.skew))

    @cached_property
    def back(self) -> complex:
        """The direction of its back: by its shape, or else the side of its box that is nearest to its own +Y."""
        axis = complex(np.exp(1j * self.skew))
        return self.backrest or plain_side(self.mesh.vertices, axis) or 1j * axis

    @cached_property
    def base(self) -> Floats | None:
        """(n, 2) ring around the lowest part, or None if that is about as wide as the whole."""
        vertices, level = self.mesh.vertices, self.bottom + BASE_SHARE * (self.top - self.bottom)
        low = vertices[:, 2] <= level
        lows = low.take(self.mesh.triangles.T).sum(0, dtype=np.uint8)
        cut = self.mesh.triangles[(lows > 0) & (lows < 3)]
        starts, ends = cut.ravel(), cut[:, [2, 0, 1]].ravel()
        crossing = low[starts] != low[ends]
        a, b = vertices[starts[crossing]], vertices[ends[crossing]]
        cuts = a + (b - a) * ((level - a[:, 2]) / (b[:, 2] - a[:, 2]))[:, None]
        base = hull_of(np.concatenate([vertices[low], cuts])[:, :2])
        if base.area >= SOLID_SHARE * self.hull.area:
            return None
        return _ring(base if base.area else base.buffer(self.hull.area**0.5 / 100, quad_segs=1))

    @cached_property
    def convex(self) -> Floats | None:
        """(n, 2) ring around the whole, or None if that is a box."""
        is_box = self.hull.area >= 0.97 * shapely.oriented_envelope(self.hull).area
        return None if is_box else _ring(self.hull)

    @cached_property
    def hollowed(self) -> Floats | None:
        """As `convex`, but without the hollow of an L or a U."""
        low, size = self.hull_points.min(0), np.ptp(self.hull_points, axis=0)
        areas = np.cumsum(np.abs(plan_areas(self.mesh)[0]), dtype=float)
        if not len(areas) or not areas[-1] or not size.all():
            return self.convex
        chosen = np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])
        corners, weights = self.mesh.triangles.take(chosen, axis=0).T, triangle_samples(SAMPLES).T
        vertices = self.mesh.vertices[:: 1 + len(self.mesh.vertices) // (10 * SAMPLES), :2]
        points = np.hstack([[(axis.take(corners) * weights).sum(0) for axis in self.mesh.vertices.T[:2]], vertices.T])
        covered = np.zeros((CELLS, CELLS + 2), np.int8)
        column, row = ((points - low[:, None]) / size[:, None] * CELLS).clip(0, CELLS - 1).astype(int)
        covered[column, row + 1] = 1
        if covered.sum() / CELLS**2 * size.prod() > SOLID_SHARE * self.hull.area:
            return self.convex
        (column, start), (_, end) = np.nonzero(np.diff(covered) > 0), np.nonzero(np.diff(covered) < 0)
        cells = shapely.union_all(shapely.box(column, start, column + 1, end))
        if cells.geom_type != "Polygon":
            return self.convex
        hollowed = shapely.Polygon(shapely.get_coordinates(cells.exterior) / CELLS * size + low) & self.hull
        if hollowed.geom_type != "Polygon" or hollowed.area > SOLID_SHARE * self.hull.area:
            return self.convex
        return _ring(hollowed)

    @cached_property
    def shadow(self) -> shapely.Polygon | None:
        """What a low, winding thing such as a path really covers, holes included; None for any other."""
        size = np.ptp(self.hull_points, axis=0).max()
        if (
            self.convex is None
            or self.top - self.bottom > PATH_HEIGHT * size
            or len(self.mesh.triangles) > MOST_SHADOWED
        ):
            return None
        gap = size / CELLS / 4  # as between its flagstones
        covered = grown(grown(shadow_of(self.mesh), gap), -gap).simplify(size / 1000)
        is_hollow = covered.geom_type == "Polygon" and 0 < covered.area < SOLID_SHARE * self.hull.area
        return covered if is_hollow else None

    @cached_property
    def extremes(self) -> Floats:
        """(n, 3) vertices that bound the mesh at any tilt: its hull's or, if that is dense, a spread of them."""
        points = self.mesh.vertices
        if len(points) > MOST_EXTREMES:
            from scipy.spatial import ConvexHull

            points = points[ConvexHull(points, qhull_options="QJ").vertices]
        if len(points) > MOST_EXTREMES:
            ways = np.indices((9, 9, 9)).reshape(3, -1).T - 4.0
            ways = ways[np.abs(ways).max(1) == 4] / np.maximum(np.ptp(points, axis=0), 1e-9)
            points = points[np.unique([(points @ way).argmax() for way in ways])]
        return points


def _ring(polygon: shapely.Polygon) -> Floats:
    return shapely.get_coordinates(polygon.simplify(polygon.area**0.5 / 200).exterior)


class Measurer:
    """Measures items, working out each distinct mesh once."""

    def __init__(self) -> None:
        self._digests: dict[Mesh, bytes] = {}
        self._profiles: dict[tuple[bytes, int], MeshProfile] = {}

    def measure(self, wholes: Sequence[RigidMeshes]) -> list[ItemShape]:
        if not wholes:
            return []
        frames = np.array([rigid.matrix for rigid in wholes])
        # Imported models often stand along their own Y.
        lengths = np.linalg.norm(frames[:, :3, :3], axis=1)
        rises = np.where(lengths > 0, frames[:, 2, :3] / np.maximum(lengths, 1e-30), 1) * [0.7, 0.7, 1]
        alike: dict[tuple[bytes, int], list[int]] = defaultdict(list)
        for index, up in enumerate(np.abs(rises).argmax(1).tolist()):
            up_axis = (up + 1) * (1 if rises[index, up] > 0 else -1)
            alike[self._shape_key(wholes[index]), up_axis].append(index)
        shapes: dict[int, ItemShape] = {}
        for (digest, up_axis), indices in alike.items():
            upright = _upright_frame(up_axis)
            if (digest, up_axis) not in self._profiles:
                own = [MeshInstance(mesh, upright.T @ matrix) for mesh, matrix in _own_meshes(wholes[indices[0]])]
                mesh = merged(own) if own else Mesh(np.zeros((1, 3)), np.empty((0, 3), int))
                self._profiles[digest, up_axis] = MeshProfile(mesh)
            names = [wholes[index].name for index in indices]
            key = hashlib.blake2b(digest, digest_size=8).hexdigest()
            shapes |= zip(
                indices, _shapes(self._profiles[digest, up_axis], key, names, frames[indices] @ upright), strict=True
            )
        return [shapes[index] for index in range(len(wholes))]

    def _shape_key(self, rigid: RigidMeshes) -> bytes:
        for mesh, _ in rigid.meshes:
            if mesh not in self._digests:
                self._digests[mesh] = hashlib.blake2b(mesh.vertices.tobytes(), digest_size=16).digest()
        if len(rigid.meshes) == 1 and rigid.meshes[0].matrix is rigid.matrix:
            return self._digests[rigid.meshes[0].mesh]
        return b"".join(self._digests[mesh] + (matrix.round(3) + 0.0).tobytes() for mesh, matrix in _own_meshes(rigid))


def _own_meshes(rigid: RigidMeshes) -> list[MeshInstance]:
    inverse = np.eye(4)
    inverse[:3, :3] = np.linalg.pinv(rigid.matrix[:3, :3])
    inverse[:3, 3] = -inverse[:3, :3] @ rigid.matrix[:3, 3]
    return [MeshInstance(mesh, inverse @ matrix) for mesh, matrix in rigid.meshes]


@cache
def _upright_frame(up_axis: int) -> Floats:
    """(4, 4) turn from a frame with Z up to one whose up is axis |up_axis| (1 to 3), with that sign."""
    up = np.sign(up_axis) * np.eye(3)[abs(up_axis) - 1]
    across = np.eye(3)[1 if abs(up_axis) == 1 else 0]
    turn = np.eye(4)
    turn[:3, :3] = np.column_stack([across, np.cross(up, across), up])
    return turn


def _shapes(profile: MeshProfile, key: str, names: list[str], frames: Floats) -> list[ItemShape]:
    """One shape for each (4, 4) frame in which the profile stands."""
    normals = np.cross(frames[:, :3, 0], frames[:, :3, 1])
    ups = normals * (np.sign(normals[:, 2]) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30))[:, None]
    backs = frames[:, :2, :2] @ [profile.back.real, profile.back.imag]
    angles = np.arctan2(-backs[:, 0], backs[:, 1])
    turns = rotation(angles)
    flat = turns.transpose(0, 2, 1) @ frames[:, :2, :2]  # from the mesh's units to the item's own frame
    hulls = flat @ profile.hull_points.T
    middles, sizes = (hulls.min(2) + hulls.max(2)) / 2, np.ptp(hulls, axis=2).clip(SMALLEST)
    centres = frames[:, :2, 3] + np.einsum("nij,nj->ni", turns, middles)
    bottoms, tops = frames[:, 2, 3] + frames[:, 2, 2] * np.array([[profile.bottom], [profile.top]])

    def polygons(ring: Floats | None) -> Sequence[shapely.Polygon | None]:
        return (
            [None] * len(names) if ring is None else shapely.polygons(ring @ flat.transpose(0, 2, 1) - middles[:, None])
        )

    def in_frame(shadow: shapely.Polygon, row: int) -> shapely.Polygon:
        return shapely.transform(shadow, lambda points: points @ flat[row].T - middles[row])

    if sizes.max() > WIDEST_FURNITURE and profile.shadow:
        footprints: Sequence[shapely.Polygon | None] = [in_frame(profile.shadow, row) for row in range(len(names))]
    else:
        footprints = polygons(profile.hollowed if sizes.max() > HOLLOW_SIZE else profile.convex)
    bases = polygons(profile.base)
    tilted = np.hypot(ups[:, 0], ups[:, 1]) > LEAST_TILT
    return [
        _tilted_shape(profile, key, name, frames[i], float(angles[i]), ups[i])
        if tilted[i]
        else ItemShape(
            name,
            key,
            centres[i],
            float(angles[i]),
            sizes[i],
            float(bottoms[i]),
            float(tops[i]),
            footprints[i],
            bases[i],
            has_front=profile.backrest is not None,
            vertex_count=len(profile.mesh.vertices),
        )
        for i, name in enumerate(names)
    ]


def _tilted_shape(profile: MeshProfile, key: str, name: str, frame: Floats, angle: float, up: Floats) -> ItemShape:
    turn = rotation(angle)
    points = transformed(frame, profile.extremes)
    own = points[:, :2] @ turn
    middle = (own.min(0) + own.max(0)) / 2
    hull, base = hull_of(own - middle), None
    if profile.base is not None:
        foot = np.column_stack([profile.base, np.full(len(profile.base), profile.bottom)])
        base = shapely.Polygon(transformed(frame, foot)[:, :2] @ turn - middle)
    size, bottom, top = np.ptp(own, axis=0).clip(SMALLEST), float(points[:, 2].min()), float(points[:, 2].max())
    footprint, has_front = hull if hull.area else None, profile.backrest is not None
    return ItemShape(name, key, turn @ middle, angle, size, bottom, top, footprint, base, up, has_front=has_front)
