"""The design of an example: every rule that its stacks follow. What follows none is a feature or a scatter."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import near_pairs
from ...geometry.indexing import mask_of
from ...scene.dimensions import TREE_HEIGHT, WIDEST_FURNITURE
from ...scene.items.fence import Fence
from ...scene.items.fence_parts import THIN
from ..example.families import MANY, MOSTLY, in_most_of_family
from ..example.roles import Ruled
from ..example.situation import FEATURE, GRID, ROW, Situation
from ..hardscape.hardscape import Hardscape
from .grid import Grid
from .grid_finding import GridFinder
from .opening_sets import OpeningSet, find_opening_sets
from .row_finding import IN_LINE, Row, is_furniture_run, marked_rows, rows_among, stacks_in
from .run import Run
from .run_finding import RunFinder
from .spans import raised_items
from .units import LEAST_UNITS, SAME_PLACE, find_kinds
from .walls import StraightWalls

LARGEST_BARE_ROOM = 400.0  # square metres; a larger floor with neither ceiling nor windows is taken for a lot


@dataclass(frozen=True)
class Sought:
    """Which rules are looked for, besides grids. The stacks of any other are placed as features."""

    runs: bool = True
    straight_rows: bool = True
    at_windows: bool = True
    at_doors: bool = True


@dataclass(frozen=True, eq=False)
class Design:
    found: Situation
    is_indoors: bool
    hardscape: Hardscape | None
    grids: list[Grid]  # with the straight rows, most important first
    runs: list[Run]
    opening_sets: list[OpeningSet]
    rows: list[Row]  # those that follow an edge or a curve, like an avenue
    short_rows: list[Row]  # such as are furniture after all, and placed as features
    fences: list[Fence]

    @property
    def spans(self) -> list[int]:
        """The items that take a new length, and all of a fence that would else rest on its posts."""
        stacks = [span.stack for run in self.runs for span in run.spans]
        stacks += [stack for each in self.opening_sets for stack in each.spans]
        return [*self.found.stacks.main_item[stacks].tolist(), *raised_items(self.fences)]

    @property
    def fenced(self) -> Ints:
        """The stacks of all fences."""
        return fence_stacks(self.found, self.fences)

    @property
    def ruled(self) -> Ruled:
        def mask(*lists: list[Ints]) -> Bools:
            return mask_of(len(self.found), [stack for each in lists for stacks in each for stack in stacks])

        units = [grid.units.stack for grid in self.grids]
        built = [each.stacks for each in (self.hardscape, *self.runs, *self.opening_sets) if each]
        return Ruled(
            laid=mask(units, built, [self.fenced]),
            off_walls=mask([grid.units.stack for grid in self.grids if grid.wall is None]),
            in_row=mask([row.stacks for row in self.rows]),
            repeated=mask(
                [row.stacks for row in (*self.rows, *self.short_rows)],
                [grid.units.anchors for grid in self.grids if grid.units.are_single and grid.wall is None],
            ),
        )


def find_design(
    found: Situation, sought: Sought, fill: bool, fences: list[Fence], hardscape: Hardscape | None
) -> Design:
    """Among the stacks that the hardscape leaves. The rules that need more evidence choose theirs first."""
    free = np.isin(found.marked, ["", ROW, GRID]) & ~found.stacks.sprawling & ~_hangs_over_feature(found)
    walls, fences = StraightWalls(found.outline), true_fences(found, fences)
    indoors = is_indoors(found) and not fences
    free[fence_stacks(found, fences)] = False
    if hardscape:
        free[hardscape.stacks] = False
    sets = find_opening_sets(found, walls, free, doors=sought.at_doors and indoors, windows=sought.at_windows)
    in_run = _stacks_of(RunFinder(found, walls, free.copy()).runs() if indoors else [], len(found))
    finder = GridFinder(found, find_kinds(found), walls, free, in_run)
    grids = finder.grids(_could_be_in_straight_row(found, free, indoors), at_walls=indoors)
    grids = [grid for grid in grids if sought.straight_rows or min(grid.cells.shape) > 1]
    grids.sort(key=lambda grid: -round(found.importance[grid.units.stack].sum(), 5))
    runs = RunFinder(found, walls, free).runs() if sought.runs and in_run.any() else []

    rows = _other_rows(found, free)
    short = [row for row in rows if not fill and is_furniture_run(row, found)]
    rows = [row for row in rows if row not in short]
    return Design(found, indoors, hardscape, grids, runs, sets, rows, short, fences)


def true_fences(found: Situation, fences: list[Fence]) -> list[Fence]:
    """On a small bare floor, what is as thick as a cupboard is taken for a run, unless it goes all round."""
    if not is_indoors(found):
        return fences
    return [each for each in fences if each.thickness < THIN or each.tiers[0].type != "PANEL" or not each.unfenced]


def fence_stacks(found: Situation, fences: list[Fence]) -> Ints:
    return np.unique(found.stacks.of_item[[item for fence in fences for item in fence.items]])


def _hangs_over_feature(found: Situation) -> Bools:
    """A lamp stays over its table, if the artist has taken that out of its grid."""
    lamps = np.flatnonzero(found.stacks.hanging & (found.marked == ""))
    features = found.boxes[(found.marked == FEATURE) & found.stacks.standing]
    i, j = near_pairs(found.boxes[lamps], features, any_height=True)
    return mask_of(len(found), lamps[i[np.abs(found.boxes.centre[lamps[i]] - features.centre[j]) < SAME_PLACE]])


def _stacks_of(runs: list[Run], count: int) -> Bools:
    return mask_of(count, [stack for run in runs for stack in run.stacks])


def is_indoors(found: Situation) -> bool:
    """Outdoors, what lines the edge is a fence or a hedge, which follows it round every bend."""
    floor = found.floor
    if floor.is_outdoors or not floor.surface.is_level:
        return False
    boxes = found.stacks.full_boxes
    is_building = (2 * np.minimum(boxes.half.real, boxes.half.imag) > WIDEST_FURNITURE) & (boxes.high > TREE_HEIGHT)
    is_building &= found.stacks.standing & ~found.stacks.sprawling
    is_bare_room = floor.polygon.area < LARGEST_BARE_ROOM and not (found.stacks.trees | is_building).any()
    return bool(floor.windows) or np.isfinite(floor.ceiling) or is_bare_room


def _could_be_in_straight_row(found: Situation, free: Bools, indoors: bool) -> Bools:
    """Outdoors only tables can. Indoors anything can, unless it is one of a row that goes round the room."""
    could = mask_of(len(found), found.table_of[found.table_of >= 0]) | (found.marked == GRID)
    if not indoors:
        return could
    centres, turning = found.boxes.centre, list[int]()
    for row in _other_rows(found, free):
        steps = np.diff(centres[row.stacks])
        if row.closed or abs(steps.sum()) < (1 + MOSTLY) / 2 * np.abs(steps).sum():
            turning += row.stacks.tolist() if found.boxes.area[row.stacks].max() < 1 else []
    return could | ~mask_of(len(found), turning)


def _other_rows(found: Situation, free: Bools) -> list[Row]:
    """The rows within each family that are neither seats nor tables, then those that the artist has marked."""
    families, centres, table_of = found.families, found.boxes.centre, found.table_of
    seating = (table_of >= 0) | mask_of(len(found), table_of[table_of >= 0])
    open_to_guess = free & (found.marked == "") & ~seating & ~in_most_of_family(families, seating)
    rows: list[Row] = []
    for family in np.flatnonzero(np.bincount(families, open_to_guess) >= LEAST_UNITS):
        rows += rows_among(np.flatnonzero((families == family) & open_to_guess), centres, found.outline)
    if found.stacks.trees.sum() >= MANY:  # three of them are often as far from each other by chance
        rows = [row for row in rows if len(row.stacks) > LEAST_UNITS or not _is_bent_row_of_trees(found, row)]
    marked = np.flatnonzero(free & (found.marked != ""))
    if len(marked) > 1:
        rows += marked_rows(np.setdiff1d(marked, stacks_in(rows)), families, centres, found.outline)
    return rows


def _is_bent_row_of_trees(found: Situation, row: Row) -> bool:
    steps = np.diff(found.boxes.centre[row.stacks])
    return bool(found.stacks.trees[row.stacks].all() and abs(steps.sum()) < IN_LINE * np.abs(steps).sum())
