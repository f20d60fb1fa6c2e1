"""Finds the grids and the straight rows among like stacks, and tells them from what only happens to be in line."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.boxes import gaps, near_pairs
from ...geometry.indexing import mask_of, stable_order, totals
from ...geometry.plane import as_xy
from ...geometry.polygons import hull_of
from ..example.families import MANY, MOSTLY
from ..example.neighbours import ARM_REACH
from ..example.seats import MUCH_SMALLER
from ..example.situation import GRID, ROW, Situation
from ..example.wall_contact import BESIDE
from .crossings import Crossings, crossings_along, find_crossings
from .grid import WIDEST_BERTH, Grid, make_grid
from .lines import WALKWAY
from .units import LEAST_UNITS, Units, clustered, units_around
from .walls import StraightWalls

MOST_KINDS = 40  # the most important, which bounds the work among thousands of odd stacks
WIDEST_AISLE = 3.0  # metres; a few pieces of furniture that stand further apart have nothing to do with each other
LEAST_SLAB = 9  # fewer units that all touch are one island of furniture


class GridFinder:
    """Takes the stacks of each grid that it finds out of `free`, which it shares with the finders of other rules."""

    def __init__(self, found: Situation, kinds: Ints, walls: StraightWalls, free: Bools, in_run: Bools) -> None:
        """Stacks that could be `in_run` are only taken for a grid that goes on across the floor."""
        self.in_run = in_run
        self.found, self.kinds, self.walls, self.free = found, kinds, walls, free
        self.directions = [complex(np.exp(1j * angle)) for angle in found.floor.outline.directions]
        self.is_marked = (found.marked == ROW) | (found.marked == GRID)

    def grids(self, could_be_in_row: Bools, *, at_walls: bool) -> list[Grid]:
        """Kind by kind, so that the larger stacks choose their units first. Trees of several species may share one.

        A kind that has no grid of two lines each way may have rows: against walls if asked, and standing free.
        """
        found = []
        for kind in self._kinds():
            like = self.kinds == kind
            found += self._free_standing(like, least_lines=2)
            like &= could_be_in_row & ~self.in_run
            found += self._at_walls(like) if at_walls else []
            found += self._free_rows(like & ~self.found.contact.against)
        return self._merged(found + self._free_standing(self.found.stacks.trees, least_lines=2))

    def _merged(self, grids: list[Grid]) -> list[Grid]:
        """Grids of different units that are threaded through each other, as one."""
        for first, second in combinations(grids, 2):
            if self._are_interleaved(first, second):
                units = Units.joined(first.units, second.units)
                crossings = find_crossings(self.found.boxes.centre[units.anchors], [first.direction])
                if crossings and len(crossings.rows) == len(units):
                    rest = [grid for grid in grids if grid not in (first, second)]
                    return self._merged([make_grid(self.found, self.kinds, units, crossings), *rest])
        return grids

    def _kinds(self) -> Ints:
        """Those that could be anchors, most important first. Seats go with their tables."""
        found, kinds, counts = self.found, self.kinds, np.maximum(np.bincount(self.kinds), 1)
        is_seat = (found.table_of >= 0) & (found.marked == "")
        enough = np.where(totals(kinds, self.is_marked.astype(float)) > 0, 2, LEAST_UNITS)
        could = np.flatnonzero(
            (totals(kinds, self.free.astype(float)) >= enough)
            & (totals(kinds, is_seat.astype(float)) <= MOSTLY * counts)
        )
        importance = totals(kinds, found.importance)
        could = could[stable_order(-importance[could])[:MOST_KINDS]]
        hangs = totals(kinds, found.stacks.hanging.astype(float)) > 0
        return could[np.lexsort([-(importance / counts)[could].round(5), hangs[could]])]

    def _free_standing(self, like: Bools, least_lines: int) -> list[Grid]:
        """The grid of some stacks, and then any of those that it leaves over."""
        anchors = np.flatnonzero(like & self.free)
        crossings = find_crossings(self.found.boxes.centre[anchors], self.directions)
        if crossings is None or min(crossings.shape) < least_lines:
            return []
        anchors = anchors[crossings.rows]
        at_walls = self.found.contact.against[anchors].all() and min(crossings.shape) <= 2
        if at_walls or self.in_run[anchors].mean() > MOSTLY:
            return []
        grid = self._grid(anchors, crossings)
        return [grid, *self._free_standing(like, least_lines)] if grid else []

    def _free_rows(self, like: Bools) -> list[Grid]:
        """A row in any direction, or several along and across the walls."""
        found = self._free_standing(like, least_lines=1)
        for direction in (self.directions[0], 1j * self.directions[0]):
            anchors = np.flatnonzero(like & self.free)
            lines = clustered((self.found.boxes.centre[anchors] / direction).imag, WALKWAY)
            for line in np.flatnonzero(np.bincount(lines) > max(LEAST_UNITS - 1, len(anchors) / MANY)):
                found += self._free_standing(mask_of(len(like), anchors[lines == line]), least_lines=1)
        return found

    def _at_walls(self, like: Bools) -> list[Grid]:
        """A row for each wall. Two units make one, if the room has twice as many."""
        contact, found = self.found.contact, []
        anchors = np.flatnonzero(like & self.free & contact.against)
        index = self.walls.index_at(contact.foot[anchors], BESIDE)
        for number in np.flatnonzero(np.bincount(index[index >= 0]) >= 2):
            wall, row = self.walls.all[number], anchors[index == number]
            places = np.sort(wall.along(self.found.boxes.centre[row]))
            step = float(np.median(np.diff(places)))
            feet = wall.start + wall.axis * wall.along(self.found.boxes.centre[row])
            crossings = crossings_along(feet, wall.axis, step) if step > 0 else None
            if crossings and len(crossings.rows) == len(row):
                found.append(self._grid(row, crossings, number, has_company=len(anchors) > LEAST_UNITS))
        return [grid for grid in found if grid]

    def _grid(self, anchors: Ints, crossings: Crossings, wall: int = -1, *, has_company: bool = False) -> Grid | None:
        is_marked = bool(self.is_marked[anchors].all())
        if not is_marked and (len(anchors) < LEAST_UNITS - has_company or self._serve_one_stack(anchors)):
            return None
        others = self.free & (self.kinds != self.kinds[anchors[0]]) & ~self.found.stacks.trees
        others &= ~self.in_run | np.isin(self.found.table_of, anchors)
        units = units_around(self.found, self.kinds, anchors, others)
        grid = make_grid(self.found, self.kinds, units, crossings, self.walls.all[wall] if wall >= 0 else None)
        if not is_marked and not self._is_meant(grid):
            return None
        self.free[units.stack] = False
        return self._as_marked(grid)

    def _serve_one_stack(self, anchors: Ints) -> bool:
        """Whether they are there for one larger stack, like chairs round a table or pendants over it."""
        found = self.found
        hosts = found.stacks.standing & ~found.stacks.sprawling & ~mask_of(len(found), anchors)
        boxes = found.boxes[anchors]
        others = found.boxes[hosts & (found.boxes.area > boxes.area.max())]
        i, j = near_pairs(boxes, others, ARM_REACH, any_height=True)
        near = np.bincount(j[gaps(boxes[i], others[j]) < ARM_REACH], minlength=1).max()
        if near > MOSTLY * len(anchors):
            return True
        if len(anchors) > MANY or found.stacks.hanging[anchors].any():
            return False
        is_odd = (np.bincount(self.kinds)[self.kinds] < LEAST_UNITS) & (found.table_of < 0)
        centrepieces = found.boxes.centre[hosts & is_odd & (found.boxes.area > MUCH_SMALLER * boxes.area.max())]
        return bool(shapely.contains_xy(hull_of(as_xy(boxes.centre)), as_xy(centrepieces)).any())

    def _is_meant(self, grid: Grid) -> bool:
        """A few units have to be regular, and near each other but not all touching."""
        count, stacks, anchors = len(grid.units), self.found.stacks, grid.units.anchors
        several = [lines for lines in grid.lines if len(lines) > 1]
        aisles = np.concatenate([lines.aisles[:-1] for lines in several])
        if aisles.max() < WALKWAY and grid.units.are_single and (count < LEAST_SLAB or len(several) == 1):
            return False
        if aisles.max() < WALKWAY and count < (LEAST_SLAB if len(several) == 2 else MANY) and not grid.wall:
            return False
        if len(several) == 1 and len(several[0].blocks) > 1 + (count > LEAST_UNITS) + count // (2 * MANY):
            return False
        if count >= MANY:  # any few trees stand on some uneven lines, with some crossings empty
            is_ragged = count < min(grid.cells.size, 2 * MANY) and any(len(lines.blocks) > 1 for lines in several)
            return not (is_ragged and stacks.trees[anchors].any())
        others = np.sum(self.kinds == self.kinds[anchors[0]]) - count
        if len(several) == 2 and (count < grid.cells.size or others > 1):
            return False
        if stacks.trees[anchors].any() or (count < LEAST_UNITS and grid.units.are_single and not self._are_large(grid)):
            return False
        if grid.units.are_single and len(several) == 2 and stacks.has_front[anchors].any() and not grid.is_directed:
            return False
        return bool(aisles.max() < WIDEST_AISLE * (1 + stacks.hanging[anchors].all()))

    def _are_large(self, grid: Grid) -> bool:
        """Whether the units are larger than chairs and nightstands, which come in pairs anyway."""
        return bool(grid.boxes.area.min() > 1)

    def _as_marked(self, grid: Grid) -> Grid:
        """Row stops a grid from gaining lines across its length. Grid gives a row more lines, an aisle apart."""
        marks = self.found.marked[grid.units.anchors]
        along = int(len(grid.lines[1]) > len(grid.lines[0]))
        across = grid.lines[1 - along]
        if (marks == ROW).all():
            across = replace(across, grows=False)
        elif (marks == GRID).all() and not across.grows:
            steps = across.steps.copy()
            steps[-1] = across.after[-1] + across.before[0] + max(grid.lines[along].aisles.min(), WIDEST_BERTH)
            across = replace(across, steps=steps, period=len(steps), grows=True)
            grid = replace(grid, wall=None)
        return replace(grid, lines=(across, grid.lines[1]) if along else (grid.lines[0], across))

    def _are_interleaved(self, first: Grid, second: Grid) -> bool:
        hanging = self.found.stacks.hanging
        if first.wall or second.wall or hanging[first.units.anchors[0]] != hanging[second.units.anchors[0]]:
            return False
        a, b = (shapely.Polygon(as_xy(grid.corners)) for grid in (first, second))
        return bool(a.intersection(b).area > (1 - MOSTLY) * min(a.area, b.area))
