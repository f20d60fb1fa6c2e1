"""A grid: units at the crossings of straight lines. One with a single line is a straight row."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ...geometry.plane import Motions, Points, as_xy, least_twist, turns_along
from ..example.families import MOSTLY
from ..example.neighbours import OVERLAPPING
from ..example.situation import Situation
from .crossings import Crossings
from .lines import WALKWAY, Lines, find_lines
from .units import Units, unit_boxes
from .walls import StraightWall

BY_EYE = np.radians(8)  # by which a unit that was meant to stand square may be turned
LOPSIDED_UNIT = 0.1  # metres between the middles of a unit and of its anchor that show which way it faces
WIDEST_BERTH = 0.9  # metres; no more is kept between a grid and what stands near it
FREE_END = 1.5  # metres more before a grid than behind it
NO_UNIT = -1


@dataclass(frozen=True, eq=False)
class Grid:
    """Arrays have one row a unit. The frame of the grid has its X along `direction`."""

    units: Units
    direction: complex
    lines: tuple[Lines, Lines]  # those that follow each other along X, and along Y
    cells: Ints  # for each crossing its unit, or NO_UNIT
    pattern: Ints  # the same, with like units where a column or a corner left a crossing empty
    poses: Motions  # each takes a unit into the frame, square to it and with its crossing at the origin
    boxes: Boxes  # around each unit, so posed
    sorts: Ints  # equal for units of one kind that face the same way
    facing: complex  # the way that the first unit faces in the frame
    is_directed: bool  # the units plainly all face that way
    wall: StraightWall | None  # that which a row stands against
    margin: float  # metres from the outline to the nearest unit
    berth: float  # and from any other stack
    overlapped: Ints  # the stacks that it ran through, like a rig of lights, and which are no obstacles to it
    spreads: bool  # without Fill its steps grow with the floor, as those of trees and lights do

    @property
    def is_row(self) -> bool:
        return not all(lines.grows for lines in self.lines)

    @property
    def is_tight(self) -> bool:
        """Whether the units stand shoulder to shoulder, as seats do that look the same way."""
        return bool(self.lines[int(abs(self.facing.real) > 0.5)].aisles.min() < WALKWAY)

    @property
    def corners(self) -> Points:
        """Those of the ground that it covers in the example."""
        x, y = self.lines[0].extent, self.lines[1].extent
        return self.direction * (np.array(x)[[0, 1, 1, 0]] + 1j * np.array(y)[[0, 0, 1, 1]])


def make_grid(
    found: Situation, kinds: Ints, units: Units, crossings: Crossings, wall: StraightWall | None = None
) -> Grid:
    """The grid of some units, whose anchors stand at the crossings in the same order."""
    direction, stacks = crossings.direction, found.stacks
    poses = _poses(found, units, direction, wall)
    boxes = unit_boxes(found, units, poses)
    facings, is_plain = _facings(found, units, poses, boxes)
    sorts = np.unique(4 * kinds[units.anchors] + np.round(np.angle(facings) / (np.pi / 2)) % 4, return_inverse=True)[1]
    cells = np.full(crossings.shape, NO_UNIT)
    cells[tuple(crossings.cells.T)] = np.arange(len(units))
    lines = _lines(crossings, cells, sorts, boxes, 0), _lines(crossings, cells, sorts, boxes, 1)
    facing = _towards_head(found, crossings, complex(facings[0]), units)
    as_built = boxes.moved(poses.inverse())
    hangs_free = stacks.hanging[units.anchors].all() and wall is None
    return Grid(
        units,
        direction,
        lines,
        cells,
        _with_holes_filled(cells, lines, crossings.is_staggered),
        poses,
        boxes,
        sorts,
        facing,
        bool(is_plain.mean() > MOSTLY and np.abs(facings.mean()) > MOSTLY),
        wall,
        _margin(found, as_built),
        *_berth(found, units, as_built),
        bool(hangs_free or (units.are_single and stacks.trees[units.anchors].all())),
    )


def _poses(found: Situation, units: Units, direction: complex, wall: StraightWall | None) -> Motions:
    """A unit at a wall keeps its own gap and angle to it. Others lose the little by which they were out of line."""
    anchors = found.boxes[units.anchors]
    if wall is not None:
        return Motions.taking(wall.start + wall.axis * wall.along(anchors.centre), 0, 1 / direction)
    turns = anchors.axis / direction
    usual = least_twist(turns_along(np.array((turns**4).sum())) ** 0.25)
    usual = usual if abs(np.angle(usual)) > BY_EYE / 2 else np.array(1 + 0j)
    twists = least_twist(turns / usual)
    is_square = np.abs(np.angle(twists)) < BY_EYE
    return Motions.taking(
        anchors.centre, 0, 1 / direction / np.where(is_square & (is_square.mean() > MOSTLY), twists, 1)
    )


def _facings(found: Situation, units: Units, poses: Motions, boxes: Boxes) -> tuple[Points, Bools]:
    """The axis of the frame along which each unit faces, and whether more than its anchor's own axes say so."""
    anchors = found.boxes[units.anchors].moved(poses)
    away_from_seats = anchors.centre - boxes.centre
    is_lopsided = np.abs(away_from_seats) > LOPSIDED_UNIT
    facings = turns_along(np.where(is_lopsided, away_from_seats, -1j * anchors.axis))
    return np.round(facings / least_twist(facings)), is_lopsided | found.stacks.has_front[units.anchors]


def _towards_head(found: Situation, crossings: Crossings, facing: complex, units: Units) -> complex:
    """Units with no evident front face the end of the room that is left free, if one plainly is, as pews do."""
    way = facing * crossings.direction
    floor, own = (found.outline.rings[0] / way).real, (found.boxes.centre[units.anchors] / way).real
    is_reversed = own.min() - floor.min() > floor.max() - own.max() + FREE_END
    has_seats = np.isin(found.table_of[found.stacks.has_front], units.anchors).any()
    return -facing if is_reversed and not (has_seats or found.stacks.has_front[units.anchors].any()) else facing


def _lines(crossings: Crossings, cells: Ints, sorts: Ints, boxes: Boxes, axis: int) -> Lines:
    line, count = crossings.cells[:, axis], crossings.shape[axis]
    middles, halves = as_xy(boxes.centre)[:, axis], as_xy(boxes.half)[:, axis]
    before, after = np.full((2, count), -np.inf)
    np.maximum.at(before, line, halves - middles)
    np.maximum.at(after, line, halves + middles)
    table = np.moveaxis(np.where(cells == NO_UNIT, NO_UNIT, sorts[cells]), axis, 0)
    alternate = crossings.is_staggered or (_agreement(table, 1) < 1 - MOSTLY and _agreement(table, 2) > MOSTLY)
    return find_lines(crossings.places[axis], before, after, alternate, crossings.is_staggered)


def _agreement(sorts: Ints, apart: int) -> float:
    """The share of units that are of the same sort as the one some lines further on."""
    first, second = sorts[:-apart], sorts[apart:]
    both = (first != NO_UNIT) & (second != NO_UNIT)
    return float(np.mean(first[both] == second[both])) if both.any() else 1.0


def _with_holes_filled(cells: Ints, lines: tuple[Lines, Lines], is_staggered: bool) -> Ints:
    """Each empty crossing takes after a unit a whole number of periods away, if there is one."""
    x, y = np.indices(cells.shape)
    phases = x % lines[0].period * lines[1].period + y % lines[1].period
    is_taken = cells != NO_UNIT
    of_phase = np.full(phases.max() + 1, NO_UNIT if is_staggered else 0)
    of_phase[phases[is_taken]] = cells[is_taken]
    return np.where(is_taken, cells, of_phase[phases])


def _margin(found: Situation, boxes: Boxes) -> float:
    """Columns do not count: a grid keeps its distance from the walls, but runs close by those."""
    edges = found.outline.walls.boxes
    _, index = found.outline.walls.nearest(boxes.centre)
    return float(max(gaps(boxes, edges[index]).min(), 0))


def _berth(found: Situation, units: Units, boxes: Boxes) -> tuple[float, Ints]:
    """The least distance to another stack, and the stacks that reach into several units and so do not count."""
    others = np.flatnonzero(~mask_of(len(found), units.stack) & ~found.stacks.flat)
    i, j = near_pairs(boxes, found.boxes[others], WIDEST_BERTH)
    distances: Floats = gaps(boxes[i], found.boxes[others[j]])
    is_overlapped = np.bincount(j[distances < OVERLAPPING], minlength=len(others)) > max(len(units) / 4, 1)
    berth = np.clip(distances[~is_overlapped[j]].min(initial=WIDEST_BERTH), 0, WIDEST_BERTH)
    return float(berth), others[is_overlapped]
