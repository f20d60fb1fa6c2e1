"""Cuts the free crossings of a grid down to a count, and leaves them tidy."""

import numpy as np

from ...arrays import Floats
from ...geometry.indexing import mask_of, stable_order
from ...geometry.plane import Points, as_xy
from .cells import Cells, Site
from .grid import Grid

SPARE_COST = 4.0  # for the share of a block that stays empty, against the log of its change of shape


def without_loners(cells: Cells) -> Cells:
    """Less any unit that has no other in either of its lines."""
    company = sum(np.bincount(line)[line] - 1 for line in cells.line.T)
    return cells[company > 0] if np.any(company) else cells[:1]


def trimmed(cells: Cells, grid: Grid, site: Site, count: int, is_exact: bool) -> Cells:
    """Cut down to a count by whole lines, from the side that is farthest from where the grid belongs.

    Only for an exact count does a part of a line go.
    """
    sizes = np.array([np.ptp(lines.extent) for lines in grid.lines])
    middle = site.ground[:, 0] + sizes / 2 + np.array(site.leaning) * (np.ptp(site.ground, axis=1) - sizes)
    if is_exact:
        cells = _best_block(cells, grid, count, complex(*middle)) or cells
    while len(cells) > count:
        away = np.abs(as_xy(cells.place) - middle) / sizes
        row, axis = np.unravel_index((away * (np.ptp(cells.line, axis=0) > 0)).round(6).argmax(), away.shape)
        together = 2 if grid.lines[axis].are_paired else 1
        line = np.flatnonzero(cells.line[:, axis] // together == cells.line[row, axis] // together)
        if not is_exact and len(cells) - len(line) < count:
            break
        gone = line[stable_order(-away[line, 1 - axis])[: len(cells) - count]]
        cells = cells[~mask_of(len(cells), gone)]
    return cells


def _best_block(cells: Cells, grid: Grid, count: int, middle: complex) -> Cells | None:
    """A rectangle without holes that just holds a count, near a place and shaped about like the example's."""
    if len(cells) <= count:
        return None
    is_free = np.zeros(cells.line.max(0) + 2, dtype=int)
    is_free[tuple(cells.line.T + 1)] = 1
    sums, options = is_free.cumsum(0).cumsum(1), []
    size, aspect = max(np.ptp(lines.extent) for lines in grid.lines), np.log(len(grid.lines[0]) / len(grid.lines[1]))
    for wide in range(1, min(len(sums), count + 1)):
        deep = -(-count // wide)
        full = sums[wide:, deep:] - sums[:-wide, deep:] - sums[wide:, :-deep] + sums[:-wide, :-deep] == wide * deep
        firsts = np.argwhere(full)
        firsts = firsts[(firsts % [1 + lines.are_paired for lines in grid.lines] == 0).all(1)]
        if len(firsts):
            away = np.abs(_places_of(cells, firsts + (np.array([wide, deep]) - 1) / 2) - middle) / size
            misshapen = abs(np.log(wide / deep) - aspect) + SPARE_COST * (wide * deep / count - 1)
            options.append((round(misshapen + away.min(), 6), *firsts[stable_order(away)[0]], wide, deep))
    if not options:
        return None
    _, x, y, wide, deep = min(options)
    return cells[((cells.line >= (x, y)) & (cells.line < (x + wide, y + deep))).all(1)]


def _places_of(cells: Cells, lines: Floats) -> Points:
    """Those of (n, 2) numbers of lines, which need not be whole."""
    x, y = (
        np.interp(wanted, np.sort(own), np.sort(places))
        for wanted, own, places in zip(lines.T, cells.line.T, as_xy(cells.place).T, strict=True)
    )
    return x + 1j * y
