"""Tells walls and pillars from tall furniture, by cutting through them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import shapely

from ..geometry.mesh import merged
from ..geometry.segments import segments_of
from ..scene.floor import Floor
from ..scene.item import ItemShape, footprint
from .masonry import Masonry
from .measure import SMALLEST
from .sections import HIGH, LOW, MIDDLE, Faces
from .solids import Solid

TALL = 1.9  # m; no lower thing is a wall, unless it runs all round the floor
FULL_HEIGHT = 2.3  # m; hardly any furniture is higher
THICKEST = 0.45  # m; a wardrobe is deeper
THINNEST = 0.04  # m; a board of furniture is thinner, and a mere sheet has no thickness at all
SHELF = 0.22  # m; a thicker slab that stands along a wall is a bookcase
PILLAR = 1.0  # m wide at most
TOUCH = 0.05  # m
PLUMB = 0.999  # cosine of the most that a wall leans
STAND_OFF = 0.15  # m between a bookcase and its wall, at most
RUN = 1.0  # m; walls are made of lines at least this long
LEAST_LENGTH = 4.0  # m of free slabs, before they count as walls
CUBICLE = 5.0  # square metres; a shower or a curtained bed is smaller
SHED = 25.0  # square metres; a smaller roofed building in the open is an item


def find_walls(
    floor: Floor,
    items: Mapping[Solid, ItemShape],
    known: Sequence[Solid],
    faces_of: Callable[[Solid], Faces],
    ceiling: float,
) -> list[Solid]:
    """The walls and pillars among solids that stand on a level floor, beside those that are known to be walls.

    Meshes that run around a space and slabs on the outline come first. They tell how high the walls are, and what
    else rises that high and is plain from foot to top joins them.
    """
    level = floor.surface.level
    tops = {solid: item.top - level for solid, item in items.items()}
    upright = [solid for solid, item in items.items() if _is_prism(item)]
    slabs = [s for s in upright if tops[s] > TALL and items[s].size.min() < THICKEST and items[s].size.max() > RUN / 2]
    rejected: set[str] = set()
    winding = []
    for solid in upright:
        item = items[solid]
        if item.size.min() >= THICKEST and item.size.max() > PILLAR and item.key not in rejected:
            if not has_long_lines(faces_of(solid)):
                rejected.add(item.key)
            elif _is_winding(faces_of(solid), item, floor):
                winding.append(solid)
    outer = [s for s in slabs if _depth(floor, items[s]) < SMALLEST and _is_plain(faces_of(s), items[s])]
    seeds = [*known, *(s for s in winding if _is_building(s, faces_of(s), items[s], floor)), *outer]
    if not seeds:
        free = [s for s in slabs if tops[s] > FULL_HEIGHT and items[s].size.max() > RUN and not _is_board(items[s])]
        seeds = [solid for solid in free if _is_plain(faces_of(solid), items[solid])]
        if sum(items[solid].size.max() for solid in seeds) < LEAST_LENGTH:
            return []
    height = min(ceiling, _usual_height([faces_of(solid) for solid in seeds]))
    lowest = min(height - TOUCH, FULL_HEIGHT)
    walls = [s for s in seeds if s in known or s not in slabs or tops[s] > lowest]
    walls += [s for s in winding if s not in walls and tops[s] > max(height - TOUCH, TALL)]
    taken = set(walls)
    walls += [
        solid
        for solid in slabs
        if solid not in taken
        and tops[solid] > (height - TOUCH / 2 if _may_be_furniture(items[solid]) else lowest)
        and _is_plain(faces_of(solid), items[solid])
    ]
    inner = set(slabs) - set(outer)
    lines = shapely.STRtree([faces_of(solid).section(LOW).lines for solid in walls])
    walls = [
        solid
        for index, solid in enumerate(walls)
        if solid not in inner
        or (items[solid].size.min() < SHELF and tops[solid] > height - TOUCH)
        or not _lines_a_wall(items[solid], lines, index)
    ]
    taken, highest = set(slabs), np.inf if np.isfinite(ceiling) else height + PILLAR
    return walls + [
        solid
        for solid in upright
        if solid not in taken or items[solid].size.min() > items[solid].size.max() / 2
        if items[solid].size.max() <= PILLAR and max(height - TOUCH, TALL) < tops[solid] < highest
        if solid not in walls and _is_column(faces_of(solid), items[solid])
    ]


def _is_prism(item: ItemShape) -> bool:
    """Whether it is about as wide at its foot as anywhere, as no tree or lamp is."""
    return (item.up is None or item.up[2] > PLUMB) and (item.base is None or item.base.length > item.size.sum())


def _is_board(item: ItemShape) -> bool:
    return bool(SMALLEST < item.size.min() < THINNEST)


def _may_be_furniture(item: ItemShape) -> bool:
    """A board, or a short slab as deep as a shelf, is a wall only if it reaches the very top."""
    return _is_board(item) or bool(item.size.min() > SHELF and item.size.max() < 2 * RUN)


def _depth(floor: Floor, item: ItemShape) -> float:
    """How far an item's centre lies inside the outline."""
    distance = floor.polygon.boundary.distance(shapely.Point(item.centre))
    return distance if shapely.contains_xy(floor.polygon, *item.centre) else -distance


def _overhead(faces: Faces) -> float:
    return min(HIGH, faces.top - TOUCH / 2)


def _usual_height(walls: list[Faces]) -> float:
    """The median, by length."""
    tops = np.array([faces.top for faces in walls])
    order = np.argsort(tops)
    lengths = np.cumsum([walls[index].section(LOW).lines.length for index in order])
    return float(tops[order[np.searchsorted(lengths, lengths[-1] / 2)]])


def has_long_lines(faces: Faces) -> bool:
    """Whether both foot and top are cut in long lines, and not in the dots of posts, trunks or leaves."""
    for height in (LOW, _overhead(faces)):
        lines = shapely.get_parts(faces.section(height).lines)
        x0, y0, x1, y1 = shapely.bounds(lines).T
        if shapely.length(lines[np.hypot(x1 - x0, y1 - y0) > RUN]).sum() <= 0.3 * shapely.length(lines).sum():
            return False
    return True


def _covers(item: ItemShape, floor: Floor) -> float:
    return (footprint(item).convex_hull & floor.polygon).area / floor.polygon.area


def _is_winding(faces: Faces, item: ItemShape, floor: Floor) -> bool:
    """Whether a mesh is thin walls with air between them, and not a block."""
    if _covers(item, floor) > 0.5:
        return True
    foot = faces.section(LOW)
    if item.top - floor.surface.level < TALL or (foot.is_closed and foot.area > 0.45 * foot.lines.convex_hull.area):
        return False
    return bool(Masonry(faces).standing.area < 0.45 * foot.lines.convex_hull.area)


def _is_building(solid: Solid, faces: Faces, item: ItemShape, floor: Floor) -> bool:
    """Whether winding walls can be nothing else, as a shower, a folding screen or a garden shed can."""
    if _covers(item, floor) > 0.5:
        return True
    if item.top - floor.surface.level < FULL_HEIGHT - 2 * TOUCH or item.size.prod() < CUBICLE:
        return False
    foot = faces.section(LOW).lines
    rim = foot.convex_hull.boundary
    if (rim & foot.buffer(THICKEST / 2, quad_segs=1)).length < 0.35 * rim.length:  # a tree of crossed cards
        return False
    if item.size.prod() > SHED:
        return True
    mesh = merged(solid.parts)
    corners = mesh.vertices[mesh.triangles]
    overhead = corners[corners[..., 2].min(1) > floor.surface.level + TALL]
    roof = np.abs(np.cross(overhead[:, 1] - overhead[:, 0], overhead[:, 2] - overhead[:, 0])[:, 2]).sum() / 2
    return bool(roof < item.size.prod() / 2)


def _is_plain(faces: Faces, item: ItemShape) -> bool:
    """Whether both sides of a slab are whole at its foot or its top, as those of shelves or a ladder are not."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(footprint(item)))
    first = int(np.hypot(*np.diff(corners[:3], axis=0).T).argmax())
    sides = shapely.linestrings([corners[first : first + 2], corners[first + 2 : first + 4]])
    return any(
        (shapely.length(sides & faces.section(height).lines.buffer(TOUCH, quad_segs=1)) > 0.8 * item.size.max()).all()
        for height in (LOW, _overhead(faces))
    )


def _is_column(faces: Faces, item: ItemShape) -> bool:
    areas = [faces.section(height).lines.convex_hull.area for height in (LOW, MIDDLE, _overhead(faces))]
    return bool(min(areas) > 0.3 * item.size.prod())


def _lines_a_wall(item: ItemShape, lines: shapely.STRtree, own: int) -> bool:
    """Whether a slab stands with its back to a longer wall."""
    angle = item.angle + np.pi / 2 * item.size.argmax()
    zone = footprint(item).buffer(STAND_OFF, join_style="mitre")
    others = [lines.geometries[index] for index in lines.query(zone, "intersects") if index != own]
    others = [line for line in others if shapely.minimum_bounding_radius(line) > item.size.max() / 2 + TOUCH]
    pieces = [piece for line in others for piece in segments_of(line & zone)]
    return any(abs((end - start) @ [np.cos(angle), np.sin(angle)]) > 0.8 * item.size.max() for start, end in pieces)
