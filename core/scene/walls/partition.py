"""Divides a floor into the rooms that its walls make."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from ...geometry.polygons import grown, is_wider, largest_polygon, overlap, square_envelope
from ..dimensions import HANGING
from ..floor import Floor
from ..item import ItemShape, footprint
from .doorways import SMALLEST_ROOM, doorways
from .gaps import Between, Gap
from .openings import FLUSH, HEAD, WallOpening, openings_of_gap
from .plan import NARROWEST_ROOM, THICKEST_WALL, WallPlan
from .sections import SKIN, STRAIGHT

SHEET = 0.0004  # m left to each side of a wall, so that one without thickness still parts the floor
SHORT_OF_WALL = 0.16  # m; a floor that stops this short of a wall is still bounded by it
WALLED = 0.2  # of an outline; with less, its other walls are taken to be left out, not open
PORCH = 0.53  # of its outline is wall, if a space is a room with open sides; the notch of an L has half
SMALLEST_PORCH = 4.0  # square metres
CORNER = 0.35  # of its outline is wall, if two walls with a door or an end missing make a room
APRON = 2.0  # m before the open side of a room; furniture there shows that the room goes on


class Partition:
    """One floor between its walls. `loose` are the other objects around, which may fill a gap or furnish a room."""

    def __init__(
        self, floor: Floor, plan: WallPlan, in_walls: list[WallOpening], loose: Collection[ItemShape] = ()
    ) -> None:
        self._floor, self._plan, self._loose = floor, plan, loose
        around = shapely.box(*floor.polygon.bounds).buffer(THICKEST_WALL, join_style="mitre")
        covered = overlap(plan.covered, around)
        are_near = shapely.dwithin([gap.polygon for gap in plan.gaps], floor.polygon, SHORT_OF_WALL)
        gaps = [plan.gaps[row] for row in np.flatnonzero(are_near)]
        fillers = _fillers(gaps, list(loose), floor.surface.level)
        has_lintels = any(opening.is_door for opening in in_walls)
        bridged = doorways(gaps, {gap for gap in gaps if fillers[gap]}, floor.polygon - covered, has_lintels)
        self.barrier = shapely.union_all([covered, *(gap.polygon for gap in bridged)])
        shapely.prepare(self.barrier)
        ends = np.reshape([each.opening.ends for each in in_walls], (-1, 2, 2))  # of a whole building, maybe
        self.openings = [in_walls[row] for row in np.flatnonzero(shapely.contains_xy(around, *ends.T).any(0))]
        self.openings += [opening for gap in bridged for opening in openings_of_gap(gap, fillers[gap])]

    @cached_property
    def rooms(self) -> list[Floor]:
        """From south-west to north-east, with what is outdoors last. None has a name yet."""
        whole = self._floor.polygon
        cells = [self._to_faces(cell) for cell in shapely.get_parts(whole - self.barrier) if _is_roomy(cell)]
        if len(cells) == 1 and _is_all_of(cells[0], whole):
            cells = [whole]
        rooms = [self._described(cell) for cell in cells]
        if len(rooms) == 1 and (room := self._open_room_in(rooms[0].polygon)):
            rest = [part for part in shapely.get_parts(rooms[0].polygon - grown(room, SKIN)) if _is_grounds(part)]
            return [self._described(room), *(self._described(part, is_outdoors=True) for part in rest)]
        around = [room for room in rooms if self._surrounds(room, rooms)]
        indoors = [room for room in rooms if room not in around]
        indoors = [room for room in indoors if not self._is_core(room)] or indoors
        outdoors = [polygon for room in around for polygon in self._with_porches(room)]
        return sorted([*indoors, *outdoors], key=_reading_order)

    def _to_faces(self, cell: shapely.Polygon) -> shapely.Polygon:
        """A space between skins, out to the faces themselves."""
        reach = SKIN if self._plan.has_thickness else SKIN - SHEET
        return largest_polygon(grown(cell, reach) & self._floor.polygon).simplify(STRAIGHT)

    @cached_property
    def _near_walls(self) -> shapely.Geometry:
        near = grown(self.barrier, SHORT_OF_WALL)
        shapely.prepare(near)
        return near

    def _unwalled(self, polygon: shapely.Polygon) -> shapely.Geometry:
        outline = polygon.exterior
        return shapely.LineString() if self._near_walls.contains(outline) else outline - self._near_walls

    @cached_property
    def lines(self) -> shapely.STRtree:
        """Of the openings."""
        return shapely.STRtree([shapely.LineString(in_wall.opening.ends) for in_wall in self.openings])

    def _described(self, polygon: shapely.Polygon, *, is_outdoors: bool = False) -> Floor:
        near = [self.openings[i] for i in np.sort(self.lines.query(polygon, "dwithin", SHORT_OF_WALL))]
        found = [(in_wall.is_door, in_wall.on(polygon, SHORT_OF_WALL)) for in_wall in near]
        unwalled = self._unwalled(polygon)
        is_open = SHORT_OF_WALL < unwalled.length < (1 - WALLED) * polygon.exterior.length
        if is_open:  # out to the faces of the walls again
            unwalled = polygon.exterior & grown(unwalled, SHORT_OF_WALL - FLUSH)
        return replace(
            self._floor,
            polygon=polygon,
            doors=tuple(opening for is_door, opening in found if opening and is_door),
            windows=tuple(opening for is_door, opening in found if opening and not is_door),
            open_sides=unwalled if is_open else None,
            is_outdoors=is_outdoors,
        )

    def _is_core(self, room: Floor) -> bool:
        """Whether a sealed space is the inside of a thick wall or a shaft."""
        if room.doors or room.windows or not self._plan.cuts or room.open_sides is not None:
            return False
        if self._plan.has_thickness:
            return self._plan.cuts[0].encloses(room.polygon.point_on_surface())
        return not is_wider(room.polygon, THICKEST_WALL)

    def _surrounds(self, room: Floor, rooms: list[Floor]) -> bool:
        """Whether a space lies around another, and has little wall of its own."""
        outline, hull = room.polygon.exterior, room.polygon.convex_hull
        if self._unwalled(room.polygon).length < (1 - PORCH) * outline.length:
            return False
        return any(other is not room and hull.contains(other.polygon.point_on_surface()) for other in rooms)

    def _open_room_in(self, space: shapely.Polygon) -> shapely.Polygon | None:
        """The room that two or three walls make on a floor which goes on behind them, if it has the furniture."""
        if self._unwalled(space).length < (1 - PORCH) * space.exterior.length:
            return None
        room = max(self._between_walls(space, np.array([self.barrier]), CORNER), key=shapely.area, default=None)
        if room is None:
            return None
        standing = [shape.centre for shape in self._loose if shape.bottom < self._floor.surface.level + HANGING]
        points = shapely.points(np.reshape(standing, (-1, 2)))
        points = points[space.contains(points)]
        outside = points[~room.dwithin(points, SHORT_OF_WALL)]
        is_before_it = ~self.barrier.intersects(shapely.shortest_line(outside, room)) & room.dwithin(outside, APRON)
        is_furnished = len(points) - len(outside) > 2 * len(outside)
        is_waiting = not len(points) and self._walled_share(room) > PORCH
        return room if (is_furnished or is_waiting) and not is_before_it.any() else None

    def _between_walls(self, space: shapely.Polygon, walls: shapely.Geometry, walled: float) -> list[shapely.Polygon]:
        """The roomy parts of a space within the rectangle around any of some walls, with such a share of wall."""
        buildings = np.array([square_envelope(each) for each in walls if each.area], dtype=object)
        built = shapely.union_all(
            [shapely.Polygon(), *grown(buildings[shapely.area(buildings) > SMALLEST_PORCH], -SKIN)]
        )
        polygons = overlap(space, built)
        polygons = shapely.get_parts(overlap(grown(grown(polygons, -NARROWEST_ROOM / 2), NARROWEST_ROOM / 2), polygons))
        return [
            polygon.simplify(STRAIGHT)
            for polygon in polygons
            if polygon.area > SMALLEST_PORCH and is_wider(polygon, THICKEST_WALL)
            if self._walled_share(polygon) > walled
        ]

    def _walled_share(self, polygon: shapely.Polygon) -> float:
        return float((polygon.exterior & grown(self.barrier, SKIN)).length / polygon.exterior.length)

    def _with_porches(self, outdoors: Floor) -> list[Floor]:
        """The space outdoors, less the rooms that open onto it with no wall between."""
        porches = self._between_walls(outdoors.polygon, shapely.get_parts(self.barrier), PORCH)
        rest = (
            largest_polygon(outdoors.polygon - grown(shapely.union_all(porches), SKIN)) if porches else outdoors.polygon
        )
        return [*map(self._described, porches), self._described(rest, is_outdoors=True)]


def _fillers(gaps: list[Gap], loose: list[ItemShape], level: float) -> dict[Gap, list[ItemShape]]:
    """The sills, lintels, panes and shut leaves in each gap, with their heights over the floor."""
    fillers: dict[Gap, list[ItemShape]] = {gap: [] for gap in gaps}
    if gaps and loose:
        zones = grown(np.array([gap.polygon for gap in gaps]), 2 * FLUSH)
        for index, zone in shapely.STRtree(zones).query(shapely.points([i.centre for i in loose]), "within").T:
            shape, covered, gap = loose[index], footprint(loose[index]), gaps[zone]
            is_built_in = shape.top > level + HEAD or abs(shape.size.min() + 2 * SKIN - gap.thickness) < SKIN
            fits = shape.size.max() > 0.4 * gap.width and (covered & zones[zone]).area > 0.7 * covered.area
            if is_built_in and fits and gap.between != Between.FACES:
                fillers[gap].append(replace(shape, bottom=shape.bottom - level, top=shape.top - level))
    return fillers


def _is_all_of(cell: shapely.Polygon, whole: shapely.Polygon) -> bool:
    """Whether the walls only run along the outline. A screen without thickness takes no area, but adds length."""
    is_as_large = whole.area - cell.area < 3 * SHEET * whole.length and len(cell.interiors) == len(whole.interiors)
    return bool(is_as_large and cell.length < whole.length + NARROWEST_ROOM)


def _is_roomy(cell: shapely.Polygon) -> bool:
    return bool(cell.area > 0.9 * SMALLEST_ROOM and not grown(cell, -NARROWEST_ROOM / 2).is_empty)


def _is_grounds(part: shapely.Polygon) -> bool:
    """Whether what is left of a floor around a room is more than a margin."""
    return is_wider(part, THICKEST_WALL)


def _reading_order(room: Floor) -> tuple[bool, float, float]:
    centre = room.polygon.centroid
    return room.is_outdoors, round(centre.y), round(centre.x, 2)
