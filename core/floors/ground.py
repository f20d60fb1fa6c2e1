"""The walkable top of a mesh, and its outline from above."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Ints
from .solids import Mesh
from .surface import Surface, surface_of

STEEP = 0.1  # a face whose normal rises less than this is a wall or a rim
SAME_LEVEL = 0.01  # m
STEP = 0.5  # m; a platform no higher than this is floor
HEADROOM = 1.9  # m; two sheets further apart are a floor and a ceiling, not the two sides of a slab
LEDGE = 0.45  # m; anything narrower is the top of a wall, a sill or a skirting board
CRACK = 0.03  # m; gaps between planks and tiles up to this width are closed
PRECISION = 1e-6  # of a floor's size; Blender's coordinates have seven digits
SCULPTED = 50  # triangles; an uneven top with more is terrain, not a roof


@dataclass(frozen=True, eq=False)
class Ground:
    """Triangles that can be stood on, in world metres."""

    mesh: Mesh

    @cached_property
    def surface(self) -> Surface:
        return surface_of(self.mesh)

    @cached_property
    def shadow(self) -> shapely.Geometry:
        return close_cracks(shadow_of(self.mesh))

    @cached_property
    def pieces(self) -> list[shapely.Polygon]:
        """The separate outlines, largest first, without crumbs."""
        pieces = [piece for piece in shapely.get_parts(self.shadow) if piece.area > 1e-4 * self.shadow.area]
        return sorted(pieces, key=lambda piece: (-float(f"{piece.area:.4g}"), piece.bounds))

    def surface_of(self, piece: shapely.Polygon) -> Surface:
        """The surface of one piece, which may be level although the whole is not."""
        if self.surface.is_level or len(self.pieces) == 1:
            return self.surface
        inside = shapely.contains_xy(piece, *self._centres.T)
        return surface_of(Mesh(self.mesh.vertices, self.mesh.triangles[inside])) if inside.any() else self.surface

    @cached_property
    def _centres(self) -> Floats:
        return self.mesh.vertices[self.mesh.triangles, :2].mean(1)


def walkable(mesh: Mesh) -> Ground | None:
    """The top of a plane, slab or terrain, or the floor of a shell; None if every face is vertical or empty.

    Normals are often flipped, so they only serve to tell the two sides of one slab apart.
    """
    areas, rises = plan_areas(mesh)
    lying = rises > STEEP
    if not lying.any():
        return None
    ground = Ground(mesh if lying.all() else Mesh(mesh.vertices, mesh.triangles[lying]))
    if ground.surface.is_level:
        return ground
    layers = _layers(ground.mesh, areas[lying])
    if len(layers) == 1:
        return ground
    largest = max(layer.area for layer in layers)
    layers = [layer for layer in layers if layer.area > min(LEDGE**2, largest / 2)]
    kept: list[_Layer] = []
    for layer in [layer for layer in layers if not layer.is_ledge] or layers[:1]:
        kept = _stack(kept, layer)
    return Ground(Mesh(mesh.vertices, np.concatenate([layer.ground.mesh.triangles for layer in kept])))


def filled(lines: Floats) -> Mesh:
    """Triangles that fill the closed loops among (n, 2, 3) segments. A loop inside another is a hole."""
    area = shapely.build_area(shapely.node(shapely.multilinestrings(shapely.linestrings(lines))))
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(area), include_z=True)
    corners = rings.reshape(-1, 4, 3)[:, :3].reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3))


def shadow_of(mesh: Mesh) -> shapely.Geometry:
    """The area that triangles cover from above, however they are welded, wound or overlaid.

    With every triangle turned anticlockwise, inner edges cancel, and the rest wind around what is covered.
    """
    edges = _border(mesh)
    if not len(edges):
        return shapely.Polygon()
    ends = mesh.vertices[edges, :2]
    origin = ends.min((0, 1))
    grid = PRECISION * float((ends - origin).max())
    ends = np.round((ends - origin) / grid)
    lines = shapely.linestrings(ends)
    chains = shapely.line_merge(shapely.multilinestrings(lines))
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(chains, grid_size=1))))
    if len(faces) > 1:
        faces = faces[_winding(ends, lines, shapely.get_coordinates(shapely.point_on_surface(faces))) > 0]
    covered = shapely.union_all(faces, grid_size=1).simplify(2)
    return shapely.transform(covered, lambda points: points * grid + origin)


def close_cracks(area: shapely.Geometry) -> shapely.Geometry:
    if area.is_empty or (area.geom_type == "Polygon" and not area.interiors):
        return area
    reach = min(CRACK / 2, area.area**0.5 / 200)
    closed = area.buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    if len(shapely.get_rings(shapely.get_parts(closed))) == len(shapely.get_rings(shapely.get_parts(area))):
        return area
    return closed.simplify(reach / 4)


def plan_areas(mesh: Mesh) -> tuple[Floats, Floats]:
    """Each triangle's signed area from above, and how steeply its normal rises, from 0 to 1."""
    x, y, z = (np.ascontiguousarray(axis, np.float32) for axis in (mesh.vertices - mesh.vertices[:1]).T)
    a, b, c = np.ascontiguousarray(mesh.triangles.T)
    (ux, vx), (uy, vy), (uz, vz) = ((axis[b] - axis[a], axis[c] - axis[a]) for axis in (x, y, z))
    up = ux * vy - uy * vx
    length = np.hypot(np.hypot(uy * vz - uz * vy, uz * vx - ux * vz), up)
    return up / 2, np.abs(up) / np.maximum(length, np.finfo(np.float32).tiny)


def _uncancelled(starts: Ints, ends: Ints) -> Ints:
    """(n, 2) directed edges that remain when each cancels one that runs the other way."""
    keys = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends).astype(np.int64) << 1
    keys |= starts < ends
    keys.sort()
    forward = (keys & 1).astype(np.int8) * 2 - 1
    keys >>= 1
    first = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    net = np.add.reduceat(forward, first, dtype=np.int32)
    keys, net = keys[first[net != 0]], net[net != 0]
    edges = np.column_stack([keys >> 31, keys & (2**31 - 1)])
    return np.repeat(np.where(net[:, None] > 0, edges, edges[:, ::-1]), np.abs(net), axis=0)


def twins(points: Floats) -> Ints:
    """For each point, the first of those at the same place."""
    cells = np.round((points - points.min(0)) / (PRECISION * np.ptp(points, axis=0).max())).astype(np.int64)
    _, first, inverse = np.unique(cells @ (1 << 21) ** np.arange(points.shape[1], dtype=np.int64), True, True)
    return first[inverse]


def _border(mesh: Mesh) -> Ints:
    triangles = np.where(plan_areas(mesh)[0][:, None] > 0, mesh.triangles, mesh.triangles[:, ::-1])
    loose = _uncancelled(triangles.ravel(), np.roll(triangles, -1, 1).ravel())
    if not len(loose):
        return loose
    welded = loose.ravel()[twins(mesh.vertices[loose.ravel(), :2])].reshape(-1, 2)
    welded = welded[welded[:, 0] != welded[:, 1]]
    return _uncancelled(*welded.T)


def _winding(ends: Floats, lines: shapely.Geometry, points: Floats) -> Ints:
    """How often (n, 2, 2) directed segments wind around each point."""
    far = np.column_stack([np.full(len(points), ends[..., 0].max()), points[:, 1]])
    point, line = shapely.STRtree(lines).query(shapely.linestrings(np.stack([points, far], 1)))
    (ax, ay), (bx, by) = (ends[line] - points[point, None]).transpose(1, 2, 0)
    left = ax * by - ay * bx
    crossings = ((ay <= 0) & (by > 0) & (left > 0)) * 1.0 - ((ay > 0) & (by <= 0) & (left < 0))
    return np.bincount(point, crossings, len(points)).astype(int)


@dataclass(frozen=True, eq=False)
class _Layer:
    """The sheets of lying faces at one height."""

    ground: Ground
    level: float
    area: float
    faces_up: bool

    @cached_property
    def is_ledge(self) -> bool:
        shadow = self.ground.shadow
        return bool(shadow.buffer(-LEDGE / 2, join_style="mitre").area <= 0.1 * shadow.area)


def _layers(mesh: Mesh, signed_areas: Floats) -> list[_Layer]:
    """Lowest first."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    def sheets_of(triangles: Ints) -> Ints:
        pairs = np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel()
        links = coo_matrix((np.ones(len(pairs[0]), bool), pairs), (len(mesh.vertices),) * 2)
        return np.unique(connected_components(links, directed=False)[1][triangles[:, 0]], return_inverse=True)[1]

    sheets = sheets_of(mesh.triangles)
    if sheets.any():
        sheets = sheets_of(twins(mesh.vertices)[mesh.triangles])
    areas = np.abs(signed_areas)
    levels = np.bincount(sheets, areas * mesh.vertices[mesh.triangles, 2].mean(1)) / np.bincount(sheets, areas)
    order = np.argsort(levels)
    layer_of = np.empty(len(levels), int)
    layer_of[order] = np.cumsum(np.diff(levels[order], prepend=levels.min()) > SAME_LEVEL)
    by_layer = np.argsort(layer_of[sheets], kind="stable")
    return [
        _Layer(
            Ground(Mesh(mesh.vertices, mesh.triangles[faces])),
            float(np.average(levels[sheets[faces]], weights=areas[faces])),
            float(areas[faces].sum()),
            bool(signed_areas[faces].sum() > 0),
        )
        for faces in np.split(by_layer, np.cumsum(np.bincount(layer_of[sheets]))[:-1])
    ]


def _stack(kept: list[_Layer], layer: _Layer) -> list[_Layer]:
    """The walkable layers, given one more that lies higher than all so far."""
    shadow = layer.ground.shadow
    for under in reversed(kept):
        shared = shadow.intersection(under.ground.shadow).area
        if shared < min(shadow.area, under.ground.shadow.area) / 2:
            continue
        gap, covers = layer.level - under.level, shared > under.ground.shadow.area / 2
        sculpted = len(layer.ground.mesh.triangles) > SCULPTED and not layer.ground.surface.is_level
        if covers and (gap < HEADROOM or (sculpted and layer.faces_up and not under.faces_up)):
            is_underside = layer.faces_up != under.faces_up
            return [other for other in kept if not (other is under and is_underside)] + [layer]
        return [*kept, layer] if gap <= STEP else kept
    return [*kept, layer]
