"""Lays a grid on a target: as many units as there is room for, or as many as are owed."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import collisions, gaps
from ...geometry.indexing import mask_of, occurrences
from ...geometry.plane import Motions
from ..example.neighbours import TOUCHING
from ..target.copies import Copies
from ..target.space import TargetSpace
from .cells import CellFinder, Cells, Fit, Site
from .grid import Grid
from .laid import Laid
from .trimming import trimmed, without_loners
from .units import SAME_PLACE

# Margins give way before aisles do, and aisles much only for a count that is owed.
TIGHTER = (Fit(), Fit(0.96, 0.7, roams=True), Fit(0.93, 0.3, roams=True))
TIGHTEST = (Fit(0.8, 0.3, roams=True), Fit(0.6, 0.0, roams=True))
SHRINKING = 0.96 ** np.arange(32)  # of the steps of a grid that spreads, until it has enough crossings
CRAMPED_COST = 0.5  # for aisles that shrink to nothing, against 1 for a grid that is lost
ENOUGH = 0.9  # of the example's density, with which Fill is content on a smaller floor


def lay_grid(space: TargetSpace, grid: Grid, sites: Sequence[Site], count: int | None) -> Laid:
    """With no `count`, the ground of every site is filled. Otherwise later sites take what the first cannot."""
    wanted = _least_to_fill(space, grid) if count is None else count
    best: list[tuple[CellFinder, Cells]] = []
    for fit in _fits(grid, sites[0], count):
        parts = list(_cells_on(space, grid, sites, fit, wanted if count or fit.roams else None, is_exact=bool(count)))
        if not best or _merit(parts) > _merit(best):
            best = parts
        if _merit(best) >= (wanted, 0):
            break
    units = np.empty(0, dtype=int)
    for index, (finder, cells) in enumerate(best):
        cells = _with_unused_first(finder, cells, units, may_repeat=count != len(grid.units))
        best[index], units = (finder, cells), np.append(units, cells.unit)
    copies, which = grid.units.copies(
        units, occurrences(units), Motions.joined([each.motions(cells) for each, cells in best])
    )
    is_hit = np.isin(copies.stack, grid.units.one_offs)
    is_hit[is_hit] = ~space.has_room(copies.stack[is_hit], copies.motion[is_hit])
    is_hit |= _is_in_next_unit(space, grid, copies, which)
    is_owed = len(units) < wanted and (count is not None or not len(units))
    left_out = np.setdiff1d(grid.units.stack, copies.stack) if is_owed else copies.stack[:0]
    cost = max(1 - len(units) / wanted, 0) + CRAMPED_COST * (1 - best[0][0].fit.aisles)
    return Laid(copies[~is_hit], np.append(left_out, copies.stack[is_hit & (copies.ordinal == 0)]), cost)


def _cells_on(
    space: TargetSpace, grid: Grid, sites: Sequence[Site], fit: Fit, count: int | None, *, is_exact: bool
) -> Iterator[tuple[CellFinder, Cells]]:
    """Each site keeps an aisle away from the units of those before it. A `count` that is not exact is a least."""
    aisle = max(max(lines.aisles.min() for lines in grid.lines), 0)
    for site in sites:
        finder = CellFinder(space, grid, site, fit)
        cells = finder.as_in_example() if is_exact and count == len(grid.units) else None
        if cells is None:
            cells = without_loners(finder.fullest(count))
        if count is not None:
            cells = trimmed(cells, grid, site, count, is_exact)
            count = max(count - len(cells), 0)
        yield finder, cells
        if count == 0:
            return
        space = space.with_obstacles(finder.boxes(cells, aisle - (not fit.roams) * min(grid.berth, aisle)))


def _is_in_next_unit(space: TargetSpace, grid: Grid, copies: Copies, units: Ints) -> Bools:
    """Which lesser stacks run into a new neighbour, as a chair does that was pulled far out in the example."""
    if len(copies) == len(np.unique(units)):
        return np.zeros(len(copies), dtype=bool)
    boxes, which = space.example.colliders.at(copies.stack, copies.motion)
    i, j = collisions(boxes, boxes)
    a, b = which[i], which[j]
    is_anchor, centres = np.isin(copies.stack, grid.units.anchors), space.example.centres[copies.stack]
    placed = copies.motion.points(centres)
    is_nearer = np.abs(placed[a] - placed[b]) < np.abs(centres[a] - centres[b]) - SAME_PLACE
    is_new = (units[a] != units[b]) & (is_nearer | (copies.stack[a] == copies.stack[b]))
    gives_way = ~is_anchor[a] & (is_anchor[b] | (a > b)) & (gaps(boxes[i], boxes[j]) < -TOUCHING)
    return mask_of(len(copies), a[is_new & gives_way])


def _merit(parts: list[tuple[CellFinder, Cells]]) -> tuple[int, int]:
    """More units are better, and then fewer that are in line with no other."""
    return sum(len(cells) for _, cells in parts), sum(len(without_loners(cells)) - len(cells) for _, cells in parts)


def _least_to_fill(space: TargetSpace, grid: Grid) -> int:
    share = space.scale if grid.is_row else space.scale**2
    return int(np.ceil(len(grid.units) * min(ENOUGH * share, 1)))


def _fits(grid: Grid, site: Site, count: int | None) -> Iterator[Fit]:
    if count is None or not grid.spreads:
        yield from TIGHTER + (TIGHTEST if count is not None else ())
        return
    growths = [
        (np.ptp(ground) - lines.before[0] - lines.after[-1]) / lines.steps[:-1].sum()
        for ground, lines in zip(site.ground, grid.lines, strict=True)
        if len(lines) > 1
    ]
    widest = max(np.prod(np.maximum(growths, 0.1)) * len(grid.units) / count, 1e-3) ** (1 / len(growths))
    yield from (Fit(steps=widest * share, roams=share < 0.7) for share in SHRINKING)


def _with_unused_first(finder: CellFinder, cells: Cells, used: Ints, *, may_repeat: bool) -> Cells:
    """Where a unit is repeated while another is passed over, that one takes a turn: for one of its sort, if it can.

    Some units are already `used` on other sites.
    """
    grid = finder.grid
    cells = cells[np.arange(len(cells))]
    for sorts in (grid.sorts, np.zeros_like(grid.sorts)):
        unused = np.setdiff1d(np.arange(len(grid.units)), np.append(used, cells.unit))
        spare = np.flatnonzero(_are_repeats(cells, used))
        if len(used) + len(cells) > len(grid.units) and sorts is not grid.sorts:
            break
        rows, takers = _paired(sorts[cells.unit[spare]], sorts[unused])
        trial = cells[spare[rows]]
        trial.unit[:] = unused[takers]
        fits: Bools = finder.has_room(trial)
        cells.unit[spare[rows[fits]]] = trial.unit[fits]
    return cells if may_repeat else cells[~_are_repeats(cells, used)]


def _are_repeats(cells: Cells, used: Ints) -> Bools:
    return (occurrences(cells.unit) > 0) | np.isin(cells.unit, used)


def _paired(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Indices into both of as many pairs of equal values as there are, no index twice."""
    keys = [values * (len(first) + len(second)) + occurrences(values) for values in (first, second)]
    return np.intersect1d(keys[0], keys[1], return_indices=True)[1:]
