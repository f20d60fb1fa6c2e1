"""The walkable top of a mesh, and its outline from above."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...errors import LikewiseError
from ...geometry.indexing import members_of
from ...geometry.mesh import Mesh, coincident, components_of, merged, plan_areas
from ...geometry.polygons import grown
from ...geometry.shadows import shadow_of
from ...geometry.surface import LEVEL, Surface, surface_of
from ..dimensions import FINISH_HEIGHT, HEADROOM, SAME_LEVEL, STEP
from ..objects import SceneObject

STEEP = 0.1  # a face whose normal rises less than this is a wall or a rim
LEDGE = 0.45  # m; anything narrower is the top of a wall, a sill or a skirting board
CRACK = 0.03  # m; gaps between planks and tiles up to this width are closed
WIDEST_JOINT = 0.2  # m; and up to this width, if the floor is all planks or tiles
FEWEST_PLANKS = 3
TILE = 1.05  # m; too small for a room either way
SMALLEST_PLATFORM = 1.5  # square metres; a smaller sheet over a floor is the top of an item
SCULPTED = 50  # triangles; an uneven top with more is terrain, not a roof
MOST_FLOOR_TRIANGLES = 10_000_000
WIDTHS = 0.01, 100_000.0  # m


@dataclass(frozen=True, eq=False)
class Walkable:
    """Triangles that can be stood on."""

    mesh: Mesh
    level: float | None = None  # of a floor that is level but for its bevels, sills and coves

    @cached_property
    def surface(self) -> Surface:
        return surface_of(self.mesh) if self.level is None else Surface(self.level)

    @cached_property
    def shadow(self) -> shapely.Geometry:
        return close_cracks(_close_joints(shadow_of(self.mesh)))

    @cached_property
    def outlines(self) -> list[shapely.Polygon]:
        """The separate outlines, largest first, without crumbs."""
        outlines = [outline for outline in shapely.get_parts(self.shadow) if outline.area > 1e-4 * self.shadow.area]
        return sorted(outlines, key=lambda outline: (-float(f"{outline.area:.4g}"), outline.bounds))

    def surface_of(self, outline: shapely.Polygon) -> Surface:
        """The surface within one outline, which may be level although the whole is not."""
        if self.surface.is_level or len(self.outlines) == 1:
            return self.surface
        inside = shapely.contains_xy(outline, *self._centres.T)
        return surface_of(Mesh(self.mesh.vertices, self.mesh.triangles[inside])) if inside.any() else self.surface

    @cached_property
    def _centres(self) -> Floats:
        return self.mesh.vertices[self.mesh.triangles, :2].mean(1)


def walkable_floor(obj: SceneObject) -> Walkable:
    """That of an object which is meant to be a floor. Raises `LikewiseError` if it cannot be one."""
    if not obj.may_be_a_floor:
        raise not_a_floor(obj.name)
    meshes = obj.floor_meshes
    if sum(len(instance.mesh.triangles) for instance in meshes) > MOST_FLOOR_TRIANGLES:
        raise LikewiseError(
            f"'{obj.name}' has over {MOST_FLOOR_TRIANGLES:,} triangles. Lower its subdivision or split it."
        )
    mesh = merged(meshes)
    if not len(mesh.triangles):
        remedy = "Fill its outline with F in Edit Mode" if obj.type == "MESH" else "Close it with Alt+C in Edit Mode"
        raise LikewiseError(f"'{obj.name}' has no faces. {remedy}.")
    check_finite(obj.name, mesh.vertices)
    walkable = walkable_top(mesh)
    if walkable is None:
        raise no_area(obj.name)
    width = float(np.ptp(mesh.box[:, :2], axis=0).max())
    if not WIDTHS[0] <= width <= WIDTHS[1]:
        raise LikewiseError(
            f"'{obj.name}' is {width:.3g} m across, and a floor must be between 1 cm and 100 km. "
            "Scale it, or set the scene's Unit Scale."
        )
    return walkable


def not_a_floor(name: str) -> LikewiseError:
    return LikewiseError(f"'{name}' is not a floor. Use a mesh or a closed curve.")


def no_area(name: str) -> LikewiseError:
    return LikewiseError(f"'{name}' has no area seen from above. Use a floor that lies flat, not a wall.")


def check_finite(name: str, points: Floats) -> None:
    if not np.isfinite(points).all():
        raise LikewiseError(f"'{name}' has coordinates that are not numbers. Delete or reset those vertices.")


def walkable_top(mesh: Mesh) -> Walkable | None:
    """The top of a plane, slab or terrain, or the floor of a shell; None if every face is vertical or empty.

    Normals are often flipped, so they only serve to tell the two sides of one slab apart.
    """
    areas, rises = plan_areas(mesh)
    lying = rises > STEEP
    if not lying.any():
        return None
    walkable = Walkable(mesh if lying.all() else Mesh(mesh.vertices, mesh.triangles[lying]))
    if walkable.surface.is_level:
        return walkable
    levels = _levels(walkable.mesh, areas[lying])
    if len(levels) == 1:
        return levelled(walkable)
    largest = max(level.area for level in levels)
    levels = [level for level in levels if level.area > min(LEDGE**2, largest / 2)]
    kept: list[_Level] = []
    for level in [level for level in levels if not level.is_ledge] or levels[:1]:
        kept = _with_level(kept, level)
    return levelled(Walkable(Mesh(mesh.vertices, np.concatenate([level.walkable.mesh.triangles for level in kept]))))


def levelled(walkable: Walkable) -> Walkable:
    """The same, but level if one plane makes most of it and all the rest is narrow, or lies under that plane."""
    mesh = walkable.mesh
    areas, heights = np.abs(plan_areas(mesh)[0]), mesh.vertices[mesh.triangles, 2]
    is_level = np.ptp(heights, axis=1) < LEVEL
    if walkable.surface.is_level or areas[is_level].sum() < areas.sum() / 3:
        return walkable
    _, band_of = np.unique(np.round(heights[is_level, 0] / SAME_LEVEL), return_inverse=True)
    broad = np.flatnonzero(np.bincount(band_of, areas[is_level]) > walkable.shadow.area / 2)
    if not len(broad):
        return walkable
    rows = np.flatnonzero(is_level)[band_of == broad[-1]]
    level = float(np.average(heights[rows, 0], weights=areas[rows]))
    plane = Walkable(Mesh(mesh.vertices, mesh.triangles[rows])).shadow
    raised = shadow_of(Mesh(mesh.vertices, mesh.triangles[heights.max(1) > level + SAME_LEVEL]))
    if not all(grown(rest, -LEDGE / 2).is_empty for rest in (walkable.shadow - plane, raised)):
        return walkable
    return Walkable(mesh, level)


def _close_joints(area: shapely.Geometry) -> shapely.Geometry:
    """Planks or tiles as one area. Gaps between rooms, which are wider than these, stay open."""
    parts = shapely.get_parts(area)
    if len(parts) < FEWEST_PLANKS:
        return area
    widths = shapely.minimum_clearance(shapely.oriented_envelope(parts))
    is_plank = widths < TILE
    if shapely.area(parts[is_plank]).sum() < 0.8 * area.area:
        return area
    reach = min(float(np.median(widths[is_plank])), WIDEST_JOINT) / 2
    return grown(grown(area, reach), -reach).simplify(reach / 20)


def close_cracks(area: shapely.Geometry) -> shapely.Geometry:
    if area.is_empty or (area.geom_type == "Polygon" and not area.interiors):
        return area
    reach = min(CRACK / 2, area.area**0.5 / 200)
    closed = area.buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    if len(shapely.get_rings(shapely.get_parts(closed))) == len(shapely.get_rings(shapely.get_parts(area))):
        return area
    return closed.simplify(reach / 4)


@dataclass(frozen=True, eq=False)
class _Level:
    """The sheets of lying faces at one height."""

    walkable: Walkable
    height: float
    area: float
    faces_up: bool
    largest_sheet: float  # its area

    @cached_property
    def is_ledge(self) -> bool:
        shadow = self.walkable.shadow
        return bool(shadow.simplify(CRACK).buffer(-LEDGE / 2, join_style="mitre").area <= 0.1 * shadow.area)


def _levels(mesh: Mesh, signed_areas: Floats) -> list[_Level]:
    """Lowest first."""

    def sheets_of(triangles: Ints) -> Ints:
        return np.unique(components_of(triangles, len(mesh.vertices)), return_inverse=True)[1]

    sheets = sheets_of(mesh.triangles)
    if sheets.any():
        sheets = sheets_of(coincident(mesh.vertices)[mesh.triangles])
    areas = np.abs(signed_areas)
    sheet_areas = np.bincount(sheets, areas)
    heights = np.bincount(sheets, areas * mesh.vertices[mesh.triangles, 2].mean(1)) / sheet_areas
    order = np.argsort(heights)
    level_of = np.empty(len(heights), int)
    level_of[order] = np.cumsum(np.diff(heights[order], prepend=heights.min()) > SAME_LEVEL)
    return [
        _Level(
            Walkable(Mesh(mesh.vertices, mesh.triangles[faces])),
            float(np.average(heights[sheets[faces]], weights=areas[faces])),
            float(areas[faces].sum()),
            bool(signed_areas[faces].sum() > 0),
            float(sheet_areas[sheets[faces]].max()),
        )
        for faces in members_of(level_of[sheets])
    ]


def _with_level(kept: list[_Level], level: _Level) -> list[_Level]:
    """The walkable levels, given one more that lies higher than all so far."""
    shadow = level.walkable.shadow
    for under in reversed(kept):
        shared = shadow.intersection(under.walkable.shadow).area
        if shared < min(shadow.area, under.walkable.shadow.area) / 2:
            continue
        gap, covers = level.height - under.height, shared > under.walkable.shadow.area / 2
        is_small = level.largest_sheet < min(SMALLEST_PLATFORM, under.largest_sheet / 10)
        if is_small and gap > FINISH_HEIGHT:
            return kept
        sculpted = len(level.walkable.mesh.triangles) > SCULPTED and not level.walkable.surface.is_level
        if covers and (gap < HEADROOM or (sculpted and level.faces_up and not under.faces_up)):
            is_underside = level.faces_up != under.faces_up
            return [other for other in kept if not (other is under and is_underside)] + [level]
        return [*kept, level] if gap <= STEP else kept
    return [*kept, level]
