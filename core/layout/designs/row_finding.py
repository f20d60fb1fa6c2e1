"""Finds the rows that are no straight grid: like stacks along the outline or a curve, as in a fence or an avenue."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import stable_order
from ...geometry.plane import Points, nearest, turns_along
from ...geometry.segments import Track
from ..example.families import MOSTLY
from ..example.situation import Situation
from ..example.stacks import Stacks
from ..outline.outline_track import OutlineTrack

EVEN = 0.2  # the share by which the steps of a row may differ, as when it is placed by eye
CUT_CORNER = 1.55  # the longest step round a corner of the outline, in spacings
STRAIGHT = np.cos(np.radians(32))  # a row may curve as much as a ring of twelve
UNEVEN, IN_LINE = 1.5, np.cos(np.radians(12))  # a line of stacks with none beside it may vary more in its steps
ALONE = 1.3  # other like stacks are this many steps from a row; in a grid they are not
ROW_LIMITS = (3, 12, 40)  # a row needs three stacks, and one more for each of these that its family exceeds
EDGE_BAND = 0.2  # a row follows the outline if it is within this share of the floor's width
SHORT_ROW = 12  # a row up to this long that touches or backs on a wall is furniture, unless Fill extends it
TOUCHING_ROW = 0.1  # metres between the stacks of a hedge or a fence


@dataclass(frozen=True, eq=False)
class Row:
    stacks: Ints  # in order
    spacing: float
    closed: bool  # it goes all the way round
    offset: float | None  # its distance from the outline, if it follows that


def is_touching(row: Row, stacks: Stacks) -> bool:
    """Whether a row is unbroken, like a hedge or a fence. Plants on stems are not, even if their crowns meet."""
    boxes = stacks.boxes_or_bases(stacks.stemmed)[row.stacks]
    step = boxes.centre[1] - boxes.centre[0]
    return bool(abs(step) - boxes[:2].reach(step / max(abs(step), 1e-9)).sum() < TOUCHING_ROW)


def is_furniture_run(row: Row, found: Situation) -> bool:
    """Whether a row is short, and stands against a wall or unbroken."""
    walled = found.contact.against & ~found.stacks.trees
    return len(row.stacks) <= SHORT_ROW and (bool(walled[row.stacks].all()) or is_touching(row, found.stacks))


def rows_among(members: Ints, centres: Points, outline: OutlineTrack) -> list[Row]:
    """Evenly spaced runs of like stacks: first along the outline, then anywhere."""
    shortest = 3 + int(np.searchsorted(ROW_LIMITS, len(members)))
    rows = _outline_rows(members, centres, outline, shortest)
    rest = np.setdiff1d(members, stacks_in(rows))
    return rows + _free_rows(rest, centres, max(shortest, 4))


def marked_rows(members: Ints, families: Ints, centres: Points, outline: OutlineTrack) -> list[Row]:
    """Rows of stacks that the artist calls a row, however uneven or mixed."""
    rows = rows_among(members, centres, outline) if len(members) >= 3 else []
    rest = np.setdiff1d(members, stacks_in(rows))
    for family in np.unique(families[rest]):
        line = rest[families[rest] == family]
        offsets = centres[line] - centres[line].mean()
        along: Floats = (offsets * np.exp(-0.5j * np.angle((offsets**2).sum()))).real
        if np.ptp(along) > 0:
            rows.append(_row(line[stable_order(along)], centres, closed=False))
    return rows


def stacks_in(rows: list[Row]) -> list[int]:
    return [stack for row in rows for stack in row.stacks]


def _outline_rows(members: Ints, centres: Points, outline: OutlineTrack, shortest: int) -> list[Row]:
    """The rows among those members that stand nearest to the outer ring of the outline."""
    polygon, ring = outline.floor.polygon, Track(outline.rings[:1])
    distances = ring.nearest(centres[members])[0]
    least = distances.min()
    outermost = distances <= least * (1 + 2 * EVEN) + 0.01 * np.sqrt(polygon.area)
    if outermost.sum() < shortest or least > EDGE_BAND * 4 * polygon.area / polygon.length:
        return []

    ordered = members[outermost][stable_order(ring.stations(centres[members[outermost]]))]
    steps = np.abs(np.roll(centres[ordered], -1) - centres[ordered])
    spacing = float(np.median(np.sort(steps)[:-1]))
    if spacing == 0 or _is_grid(centres[ordered], centres[members[~outermost]], spacing):
        return []

    even = _is_even_step(ring, centres[ordered], steps, spacing)
    offset = float(np.median(distances[outermost]))
    if even.all() and steps.sum() > (polygon.exterior.length - 8 * offset) * MOSTLY:
        return [Row(ordered, spacing, True, offset)]
    runs = [run for run in _even_runs(ordered, steps, even) if len(run) >= shortest]
    if sum(map(len, runs)) <= MOSTLY * len(ordered):
        return []
    return [Row(run, spacing, False, offset) for run in runs]


def _is_even_step(ring: Track, points: Points, steps: Floats, spacing: float) -> Bools:
    """Whether the step from each point to the next round a ring keeps the spacing, or only cuts a corner."""
    tangents = ring.tangents(ring.stations(points))
    bends = (tangents * np.roll(tangents, -1).conj()).real < STRAIGHT
    return (np.abs(steps / spacing - 1) <= EVEN) | (bends & (steps <= CUT_CORNER * spacing))


def _even_runs(ordered: Ints, steps: Floats, even: Bools) -> list[Ints]:
    """A ring of stacks cut at every uneven step, starting after the longest."""
    start = int((steps * ~even).argmax()) + 1
    cuts = np.flatnonzero(~np.roll(even, -start)[:-1]) + 1
    return np.split(np.roll(ordered, -start), cuts)


def _is_grid(outermost: Points, inner: Points, spacing: float) -> bool:
    """Whether the outermost stacks are only the edge of an orchard."""
    if not len(inner):
        return False
    distances = nearest(inner, outermost, 1)[0][:, 0]
    usual = np.median(distances)
    return bool(usual < 2 * spacing and np.mean(np.abs(distances - usual) < EVEN / 2 * usual) > MOSTLY)


def _free_rows(members: Ints, centres: Points, shortest: int) -> list[Row]:
    """Rows anywhere on the floor, each followed both ways from a stack that stands between two others."""
    if len(members) < shortest:
        return []
    points = centres[members]
    distances, near = nearest(points, points, 4)
    between = _is_between_neighbours(points, distances, near)
    rows, taken = [], np.zeros(len(points), dtype=bool)
    for start in np.flatnonzero(between):
        if taken[start]:
            continue
        taken[start] = True
        backwards = _take_chain(near[start, 1], near, between, taken)
        forwards = _take_chain(near[start, 2], near, between, taken)
        chain = np.array([*backwards[::-1], start, *forwards])
        if len(chain) >= shortest:
            rows.append(_row(members[chain], centres, closed=bool(between[chain].all())))
    return rows


def _is_between_neighbours(points: Points, distances: Floats, near: Ints) -> Bools:
    """Which points are in line with their two nearest, with none beside. The (n, 4) tables start with each itself."""
    before, after = points[near[:, 1]] - points, points[near[:, 2]] - points
    straight = (-before * after.conj()).real > STRAIGHT * distances[:, 1] * distances[:, 2]
    even = distances[:, 2] <= UNEVEN * distances[:, 1]
    third_along = (turns_along(points[near[:, 3]] - points) * turns_along(after - before).conj()).real
    alone = (distances[:, 3] >= ALONE * distances[:, 2]) | (np.abs(third_along) > IN_LINE)
    return straight & even & alone


def _take_chain(point: int, near: Ints, between: Bools, taken: Bools) -> list[int]:
    """The points from one onwards to the end of its line. They are set in `taken`."""
    chain = []
    while not taken[point]:
        chain.append(point)
        taken[point] = True
        if between[point]:
            point = near[point, 2] if taken[near[point, 1]] else near[point, 1]
    return chain


def _row(ordered: Ints, centres: Points, closed: bool) -> Row:
    return Row(ordered, float(np.abs(np.diff(centres[ordered])).mean()), closed, None)
