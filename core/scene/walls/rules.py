"""Tells walls and pillars from tall furniture, by cutting through them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.mesh import merged, normals_of
from ...geometry.polygons import chord_length, grown
from ...geometry.segments import segments_of
from ...geometry.vectors import left_of
from ..dimensions import COVERS, SAME_LEVEL, WALL_TOUCH
from ..floor import Floor
from ..item import ItemShape, boxes_of, footprint
from ..items.index import SceneIndex
from ..items.measure import SMALLEST
from ..objects import SceneObject, object_middles
from .gaps import ARCHWAY
from .plan import WallPlan
from .sections import HIGH, LOW, MIDDLE, Faces, faces_of

TALL = 1.9  # m; no lower object is a wall, unless it runs all round the floor
FULL_HEIGHT = 2.3  # m; hardly any furniture is higher
THICKEST_SLAB = 0.45  # m; a wardrobe is deeper
THINNEST_SLAB = 0.04  # m; a board of furniture is thinner, and a mere sheet has no thickness at all
LONGEST_BOARD = 3.0  # m
SHELF = 0.22  # m; a thicker slab that stands along a wall is a bookcase
PILLAR = 1.0  # m wide at most
WIDEST_PIER = 2.5  # m
BARE_BLOCK = 6  # points of a ring with four corners, which may begin on a side
PLUMB = 0.999  # cosine of the most that a wall leans
BEHIND_BOOKCASE, BEHIND_CURTAIN = 0.15, 0.35  # m to its wall, at most
RUN = 1.0  # m; walls are made of lines at least this long
LEAST_LENGTH = 4.0  # m of free slabs, before they count as walls
CUBICLE = 5.0  # square metres; a shower or a curtained bed is smaller
FEWEST_FURNISHINGS = 3  # objects that stand in a block, if it is a room
SHED = 25.0  # square metres; a smaller roofed building in the open is an item

Reasons = dict[SceneObject, str]  # why each is a wall


def find_walls(
    floor: Floor, shapes: Mapping[SceneObject, ItemShape], known: Reasons, index: SceneIndex, ceiling: float
) -> Reasons:
    """The walls and pillars among objects that stand on a level floor, beside those that are known to be walls.

    Meshes that run around a space and slabs on the outline come first. They tell how high the walls are, and what
    else rises that high and is plain from foot to top joins them.
    """
    rules = _WallRules(floor, shapes, index)
    evident = known | rules.enclosing() | rules.on_the_outline() or rules.free_standing() or rules.kit()
    if not evident:
        return {}
    height = min(ceiling, rules.usual_height(list(evident)))
    walls = {obj: why for obj, why in evident.items() if obj in known or rules.is_high_enough(obj, height)}
    for obj in rules.as_high_as(height):
        walls.setdefault(obj, "it is as high as the walls")
    for bookcase in rules.bookcases(list(walls), height):
        del walls[bookcase]
    for pillar in rules.pillars(height, has_ceiling=bool(np.isfinite(ceiling))):
        walls.setdefault(pillar, "it is a pillar")
    for obj in rules.continuing(list(walls)):
        walls.setdefault(obj, "it carries on a wall")
    for obj in rules.like_modules(list(walls)):
        walls.setdefault(obj, "it is of the same kit as the walls")
    return walls


def has_long_lines(faces: Faces) -> bool:
    """Whether both foot and top are cut in long lines, and not in the dots of posts, trunks or leaves."""
    for height in (LOW, _overhead(faces)):
        lines = shapely.get_parts(faces.section(height).lines)
        x0, y0, x1, y1 = shapely.bounds(lines).T
        if shapely.length(lines[np.hypot(x1 - x0, y1 - y0) > RUN]).sum() <= 0.3 * shapely.length(lines).sum():
            return False
    return True


def is_even(faces: Faces) -> bool:
    """Whether there is about as much of a mesh at its top as at its foot, as there is of walls."""
    return bool(faces.section(_overhead(faces)).lines.length > 0.7 * faces.section(LOW).lines.length)


class _WallRules:
    def __init__(self, floor: Floor, shapes: Mapping[SceneObject, ItemShape], index: SceneIndex) -> None:
        self._floor, self._shapes, self._index = floor, shapes, index
        self._tops = {obj: shape.top - floor.surface.level for obj, shape in shapes.items()}
        self._prisms = [obj for obj, shape in shapes.items() if _is_prism(shape)]
        self._slabs = dict.fromkeys(obj for obj in self._prisms if self._is_slab(obj))  # as an ordered set

    def enclosing(self) -> Reasons:
        return {obj: "it runs around a room" for obj in self._winding if self._is_building(obj)}

    def on_the_outline(self) -> Reasons:
        return dict.fromkeys(self._outer_slabs, "it is a tall slab on the outline")

    def free_standing(self) -> Reasons:
        """Slabs anywhere on the floor that are long enough between them. They are high, or several are the highest."""
        slabs = [obj for obj in self._slabs if self._length(obj) > RUN]
        slabs = [obj for obj in slabs if not _is_board(self._shapes[obj]) and self._is_plain(obj)]
        top = max(self._tops.values())
        highest = [obj for obj in slabs if self._tops[obj] > top - WALL_TOUCH and self._length(obj) > 2 * RUN]
        slabs = [obj for obj in slabs if self._tops[obj] > FULL_HEIGHT] or (highest if len(highest) > 1 else [])
        if sum(map(self._length, slabs)) < LEAST_LENGTH:
            return {}
        return dict.fromkeys(slabs, "it is a long slab, higher than furniture")

    def kit(self) -> Reasons:
        """Like modules that are too thick or too rough for slabs, but stand end to end around a space."""
        tall = [obj for obj in self._prisms if self._tops[obj] > TALL]
        long = [obj for obj in tall if self._length(obj) > max(RUN, 2 * self._shapes[obj].size.min())]
        modules = self._as_large_as_several(long, long)
        boxes = boxes_of([self._shapes[obj] for obj in modules]).polygons()
        chains = shapely.get_parts(shapely.union_all(grown(boxes, WALL_TOUCH)))
        around = shapely.union_all(chains[shapely.area(shapely.convex_hull(chains)) > 2 * shapely.area(chains)])
        found = [obj for obj, box in zip(modules, boxes, strict=True) if around.intersects(box)]
        return {obj: "it is one of the modules around a room" for obj in found if has_long_lines(self._faces(obj))}

    def usual_height(self, walls: Sequence[SceneObject]) -> float:
        """The median, by length."""
        tops = np.array([self._faces(obj).top for obj in walls])
        order = np.argsort(tops)
        lengths = np.cumsum([self._faces(walls[row]).section(LOW).lines.length for row in order])
        return float(tops[order[np.searchsorted(lengths, lengths[-1] / 2)]])

    def is_high_enough(self, obj: SceneObject, height: float) -> bool:
        """A slab that is lower than the other walls is a screen, unless it is higher than any furniture."""
        return obj not in self._slabs or self._tops[obj] > min(height - WALL_TOUCH, FULL_HEIGHT)

    def as_high_as(self, height: float) -> list[SceneObject]:
        """Inner walls. What might be furniture must reach the very top."""
        found = [obj for obj in self._winding if self._tops[obj] > max(height - WALL_TOUCH, TALL)]
        for slab in self._slabs:
            if _may_be_furniture(self._shapes[slab]):
                is_high = self._tops[slab] > height - WALL_TOUCH / 2
            else:
                is_high = self.is_high_enough(slab, height)
            if is_high and (slab in self._outer_slabs or self._is_plain(slab)):
                found.append(slab)
        return found

    def bookcases(self, walls: Sequence[SceneObject], height: float) -> list[SceneObject]:
        """The inner slabs among the walls that only stand with their back to a longer one."""
        lines = shapely.STRtree([self._faces(obj).section(LOW).lines for obj in walls])
        found = []
        for row, obj in enumerate(walls):
            if obj not in self._slabs or obj in self._outer_slabs:
                continue
            shape, is_as_high = self._shapes[obj], self._tops[obj] > height - WALL_TOUCH
            is_wall = is_as_high and (shape.size.min() < SHELF or shape.size.max() > LEAST_LENGTH)
            if not is_wall and _backs_on_a_wall(shape, lines, row, BEHIND_BOOKCASE if is_as_high else BEHIND_CURTAIN):
                found.append(obj)
        return found

    def continuing(self, walls: Sequence[SceneObject]) -> list[SceneObject]:
        """Long winding meshes that are higher than furniture and join a wall, such as a row of window bays."""
        lines = shapely.STRtree([self._faces(obj).section(LOW).lines for obj in walls])
        long = [obj for obj in self._winding if self._tops[obj] > FULL_HEIGHT and self._length(obj) > LEAST_LENGTH]
        return [obj for obj in long if len(lines.query(self._faces(obj).section(LOW).lines, "dwithin", WALL_TOUCH))]

    def like_modules(self, walls: Sequence[SceneObject]) -> list[SceneObject]:
        """Those as large as several of the walls, such as the module that has the door."""
        return self._as_large_as_several([obj for obj in self._shapes if self._length(obj) > RUN], walls)

    def pillars(self, height: float, *, has_ceiling: bool) -> list[SceneObject]:
        lowest, highest = max(height - WALL_TOUCH, TALL), np.inf if has_ceiling else height + PILLAR
        found = []
        for obj in self._prisms:
            width, length = sorted(self._shapes[obj].size)
            is_compact = length <= PILLAR and (obj not in self._slabs or width > length / 2)
            if (
                lowest < self._tops[obj] < highest
                and (is_compact or self._is_pier(obj, height))
                and self._is_column(obj)
            ):
                found.append(obj)
        return found

    def _as_large_as_several(self, objects: Sequence[SceneObject], others: Sequence[SceneObject]) -> list[SceneObject]:
        known = np.reshape([_measures(shape) for shape in self._index.shapes(others).values()], (-1, 3))
        return [obj for obj in objects if (np.abs(known - _measures(self._shapes[obj])) < WALL_TOUCH).all(1).sum() > 2]

    @cached_property
    def _outer_slabs(self) -> dict[SceneObject, None]:
        return dict.fromkeys(obj for obj in self._slabs if self._is_on_the_outline(obj) and self._is_plain(obj))

    @cached_property
    def _winding(self) -> list[SceneObject]:
        """The wide meshes that are thin walls with air between them, and not blocks."""
        dotted: set[str] = set()  # shapes already known to be cut in dots, which spares their duplicates
        found = []
        for obj in self._prisms:
            shape = self._shapes[obj]
            if shape.size.min() < THICKEST_SLAB or shape.size.max() <= PILLAR or shape.key in dotted:
                continue
            if not has_long_lines(self._faces(obj)):
                dotted.add(shape.key)
            elif self._spans_the_floor(obj) or self._is_mostly_air(obj) or self._holds_furniture(obj):
                found.append(obj)
        return found

    def _faces(self, obj: SceneObject) -> Faces:
        return faces_of(obj, self._floor.surface.level, self._index)

    def _length(self, obj: SceneObject) -> float:
        return float(self._shapes[obj].size.max())

    def _is_slab(self, obj: SceneObject) -> bool:
        is_thin = self._shapes[obj].size.min() < np.clip(self._length(obj) / 8, THICKEST_SLAB, PILLAR)
        return bool(self._tops[obj] > TALL and is_thin and self._length(obj) > RUN / 2)

    def _depth(self, obj: SceneObject) -> float:
        """How far its centre lies inside the outline."""
        polygon, centre = self._floor.polygon, shapely.Point(self._shapes[obj].centre)
        return polygon.boundary.distance(centre) * (1 if polygon.contains(centre) else -1)

    def _is_on_the_outline(self, slab: SceneObject) -> bool:
        """Whether its centre is on or beyond the outline, or it stands along a whole edge of the floor."""
        shape, depth = self._shapes[slab], self._depth(slab)
        if depth < SMALLEST:
            return True
        if depth > shape.size.min() / 2 + WALL_TOUCH or shape.size.min() > SHELF:
            return False
        return self._length(slab) > max(
            2 * RUN, COVERS * chord_length(self._floor.polygon, shape.centre, shape.direction)
        )

    def _spans_the_floor(self, obj: SceneObject) -> bool:
        polygon = self._floor.polygon
        return bool((footprint(self._shapes[obj]).convex_hull & polygon).area / polygon.area > 0.5)

    def _is_mostly_air(self, obj: SceneObject) -> bool:
        foot = self._faces(obj).section(LOW)
        most = 0.45 * foot.lines.convex_hull.area
        if self._tops[obj] < TALL or (foot.is_closed and foot.area > most):
            return False
        return bool(WallPlan(self._faces(obj)).standing.area < most)

    def _holds_furniture(self, obj: SceneObject) -> bool:
        """Whether what is cut like a solid block is hollow after all, as a cube that serves as a room is."""
        shape, level = self._shapes[obj], self._floor.surface.level
        if shape.area < CUBICLE or self._tops[obj] < TALL:
            return False
        inner = grown(footprint(shape), -THICKEST_SLAB)
        low = [each for each in self._index.near(inner, 0) if level < each.high[2] < level + TALL and each.is_shown]
        standing = [each for each in low if abs(each.low[2] - level) < WALL_TOUCH]
        return bool(shapely.contains_xy(inner, *object_middles(standing).T).sum() >= FEWEST_FURNISHINGS)

    def _is_building(self, obj: SceneObject) -> bool:
        """Whether winding walls can be nothing else, as a shower, a folding screen or a garden shed can."""
        if self._spans_the_floor(obj):  # as a wood does too, but that is cut in short rings
            return self._index.once(_longest_stretch, self._faces(obj)) > self._length(obj) / 3
        area = self._shapes[obj].area
        if self._tops[obj] < FULL_HEIGHT - 2 * WALL_TOUCH or area < CUBICLE:
            return False
        foot = self._faces(obj).section(LOW).lines
        hull = foot.convex_hull.boundary
        if (hull & foot.buffer(THICKEST_SLAB / 2, quad_segs=1)).length < 0.35 * hull.length:  # a tree of crossed cards
            return False
        return area > SHED or self._roof_area(obj) < area / 2

    def _roof_area(self, obj: SceneObject) -> float:
        mesh = merged(obj.meshes)
        corners = mesh.vertices[mesh.triangles]
        overhead = corners[corners[..., 2].min(1) > self._floor.surface.level + TALL]
        return float(np.abs(normals_of(overhead)[:, 2]).sum() / 2)

    def _is_plain(self, obj: SceneObject) -> bool:
        """Whether both sides of a slab are whole at its foot or its top, as those of shelves or a ladder are not."""
        shape, faces = self._shapes[obj], self._faces(obj)
        line = shape.centre + np.outer([-1, 1], shape.direction) * shape.size.max() / 2
        across = left_of(shape.direction) * shape.size.min() / 2
        sides = shapely.linestrings([line - across, line + across])
        for height in (LOW, _overhead(faces)):
            cut = faces.section(height).lines.buffer(WALL_TOUCH, quad_segs=1)
            if (shapely.length(sides & cut) > 0.8 * self._length(obj)).all():
                return True
        return False

    def _is_pier(self, obj: SceneObject, height: float) -> bool:
        """Whether it is a bare, deep block up to the walls' very top, such as a chimney breast."""
        if obj in self._slabs or self._length(obj) > WIDEST_PIER or self._tops[obj] < height - SAME_LEVEL:
            return False
        faces = self._faces(obj)
        return bool(shapely.get_num_coordinates(faces.section(_overhead(faces)).lines) <= BARE_BLOCK)

    def _is_column(self, obj: SceneObject) -> bool:
        faces = self._faces(obj)
        areas = [faces.section(height).lines.convex_hull.area for height in (LOW, MIDDLE, _overhead(faces))]
        return bool(min(areas) > 0.3 * self._shapes[obj].area)


def _is_prism(shape: ItemShape) -> bool:
    """Whether it is about as wide at its foot as anywhere, as no tree or lamp is."""
    return (shape.up is None or shape.up[2] > PLUMB) and (shape.base is None or shape.base.length > shape.size.sum())


def _measures(shape: ItemShape) -> Floats:
    """Its width, length and top."""
    return np.append(np.sort(shape.size), shape.top)


def _is_board(shape: ItemShape) -> bool:
    return bool(SMALLEST < shape.size.min() < THINNEST_SLAB and shape.size.max() < LONGEST_BOARD)


def _may_be_furniture(shape: ItemShape) -> bool:
    """A board, or a short slab as deep as a shelf."""
    return _is_board(shape) or bool(shape.size.min() > SHELF and shape.size.max() < 2 * RUN)


def _overhead(faces: Faces) -> float:
    return min(HIGH, faces.top - WALL_TOUCH / 2)


def _backs_on_a_wall(shape: ItemShape, lines: shapely.STRtree, own: int, gap: float) -> bool:
    """Whether a slab stands with its back to a longer one of these lines, other than its own."""
    zone, length = footprint(shape).buffer(gap, join_style="mitre"), shape.size.max()
    others = [lines.geometries[row] for row in lines.query(zone, "intersects") if row != own]
    others = [line for line in others if shapely.minimum_bounding_radius(line) > length / 2 + WALL_TOUCH]
    segments = [segment for line in others for segment in segments_of(line & zone)]
    return any(abs((end - start) @ shape.direction) > 0.8 * length for start, end in segments)


def _longest_stretch(faces: Faces) -> float:
    """Across the largest piece of some walls' foot, with their doorways bridged."""
    lines = shapely.get_parts(faces.section(LOW).lines.buffer(ARCHWAY / 4, quad_segs=1))
    return float(2 * shapely.minimum_bounding_radius(lines).max(initial=0))
