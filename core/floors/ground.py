"""The walkable top of a mesh, and its outline from above."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..geometry.mesh import Mesh, coincident, components_of, plan_areas
from ..geometry.shadows import shadow_of
from ..geometry.surface import Surface, surface_of

STEEP = 0.1  # a face whose normal rises less than this is a wall or a rim
SAME_LEVEL = 0.01  # m
STEP = 0.5  # m; a platform no higher than this is floor
HEADROOM = 1.9  # m; two sheets further apart are a floor and a ceiling, not the two sides of a slab
LEDGE = 0.45  # m; anything narrower is the top of a wall, a sill or a skirting board
CRACK = 0.03  # m; gaps between planks and tiles up to this width are closed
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


def close_cracks(area: shapely.Geometry) -> shapely.Geometry:
    if area.is_empty or (area.geom_type == "Polygon" and not area.interiors):
        return area
    reach = min(CRACK / 2, area.area**0.5 / 200)
    closed = area.buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    if len(shapely.get_rings(shapely.get_parts(closed))) == len(shapely.get_rings(shapely.get_parts(area))):
        return area
    return closed.simplify(reach / 4)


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

    def sheets_of(triangles: Ints) -> Ints:
        return np.unique(components_of(triangles, len(mesh.vertices)), return_inverse=True)[1]

    sheets = sheets_of(mesh.triangles)
    if sheets.any():
        sheets = sheets_of(coincident(mesh.vertices)[mesh.triangles])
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
