"""The crossings of a grid on a target at which a unit can stand."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, collides
from ...geometry.indexing import Table, mask_of, stable_order
from ...geometry.plane import Motions, Points
from ..outline.clearances import DOOR_DEPTH, DOOR_SWING, door_clearances
from ..target.space import TargetSpace
from .grid import NO_UNIT, Grid
from .lines import WALKWAY, Lines

SLACK_SHARES = np.linspace(0, 1, 7)  # of the spare length that is tried before the first line
TRIED_CELLS = 20_000  # in all trials of one grid together, which bounds time and memory
CHECKED_CELLS, LEAST_CHECKED = 300, 4  # of the best trials by their units' boxes, which are then tested stack by stack
PLENTY = 4  # times the lines that a count needs, among which the best are chosen
OFF_CENTRE = 0.08  # the share of its units that a grid gives up to stay where it belongs
COLUMN_BERTH = 0.15  # metres
LEAST_MARGIN, LEAST_BERTH, LEAST_AISLE = 0.25, 0.35, 0.45  # metres to which wider ones shrink in a tight room
GROUND_PLAY = 0.02  # metres by which a grid may pass the end of its ground


@dataclass(frozen=True, eq=False)
class Site:
    """Where a grid belongs on a target. Places are in its frame, which has the target's origin."""

    direction: complex  # the X of the frame
    ground: Floats  # (2, 2): from where to where it belongs along X, and along Y
    limits: Floats  # the same for where it may go at need
    leaning: tuple[float, float]  # the share of the spare length that is left before the first line, along each
    bounds: Boxes | None = None  # what it keeps out of, besides obstacles


@dataclass(frozen=True)
class Fit:
    """How much of the room that a grid had in the example it keeps."""

    aisles: float = 1.0  # shares
    margins: float = 1.0
    steps: float = 1.0  # for a grid that spreads
    roams: bool = False  # whether it may leave its ground


@dataclass(frozen=True, eq=False)
class Cells(Table):
    line: Ints  # (n, 2) numbers of the lines that cross
    place: Points  # in the frame
    unit: Ints  # that of the example which belongs there


class Trial(NamedTuple):
    """One way to lay the lines of one direction."""

    sources: Ints  # the line of the example that each takes after
    places: Floats
    drift: float  # from where they belong, as a share of the room that they have


class CellFinder:
    """Tries one grid on one site, with one fit."""

    def __init__(self, space: TargetSpace, grid: Grid, site: Site, fit: Fit) -> None:
        self.space, self.grid, self.site, self.fit = space, grid, site, fit
        self._added = [self._added_to(lines) for lines in grid.lines]
        scale = min(space.scale, 1, fit.steps) if grid.spreads else 1
        self._margin = _narrowed(grid.margin * scale, fit.margins, LEAST_MARGIN)
        self._berth = _narrowed(grid.berth, fit.margins, LEAST_BERTH)
        self._doors = door_clearances(space.floor, DOOR_DEPTH if grid.wall else DOOR_SWING)
        self._extents = site.ground
        if fit.roams:
            inset = site.limits + self._margin * np.array([1, -1])
            self._extents = np.column_stack(
                [np.minimum(inset, site.ground)[:, 0], np.maximum(inset, site.ground)[:, 1]]
            )

    def as_in_example(self) -> Cells | None:
        """The example's own crossings, if there is a place where all are free."""
        trials = [self._trials(axis, [len(lines)]) for axis, lines in enumerate(self.grid.lines)]
        cells = self._best(trials, self.grid.cells)
        return cells if len(cells) == len(self.grid.units) else None

    def fullest(self, wanted: int | None) -> Cells:
        """As many free crossings as the ground has, but not far more than are `wanted`.

        With one line less, the others have room to dodge what is in the way.
        """
        most = [
            lines.most_within(np.ptp(extent) + GROUND_PLAY, added)
            for lines, extent, added in zip(self.grid.lines, self._extents, self._added, strict=True)
        ]
        if wanted is not None:
            most = [min(own, int(PLENTY * max(wanted**0.5, wanted / other))) for own, other in (most, most[::-1])]
        counts = [
            [count, count - 1] if count > 1 and lines.period == 1 else [count]
            for count, lines in zip(most, self.grid.lines, strict=True)
        ]
        return self._best([self._trials(axis, each) for axis, each in enumerate(counts)], self.grid.pattern)

    def boxes(self, cells: Cells, margin: float = 0.0) -> Boxes:
        """The box of each unit on the target, with a margin round it."""
        direction = self.site.direction
        boxes = self.grid.boxes[cells.unit].moved(Motions.taking(0, cells.place * direction, direction))
        return replace(boxes, half=boxes.half + margin * (1 + 1j))

    def motions(self, cells: Cells) -> Motions:
        return self.grid.poses[cells.unit].then(
            Motions.taking(0, cells.place * self.site.direction, self.site.direction)
        )

    def has_room(self, cells: Cells) -> Bools:
        """Whether every stack of each unit can stand there."""
        copies, which = self.grid.units.copies(cells.unit, np.ones(len(cells), dtype=int), self.motions(cells))
        costs = self.space.costs(copies.stack, copies.motion, np.zeros(len(copies)))
        boxes, owners = self.space.example.colliders.at(copies.stack, copies.motion)
        if self.fit.roams and self._berth:
            grown = replace(boxes, half=boxes.half + max(self._berth - 2 * GROUND_PLAY, 0) * (1 + 1j))
            costs[owners[collides(grown, self.space.obstacles) & (boxes.low == 0)]] = np.inf
        return ~mask_of(len(cells), which[np.isinf(costs)])

    def _added_to(self, lines: Lines) -> Floats:
        aisles = lines.aisles
        narrowed = np.maximum(aisles * self.fit.aisles, np.minimum(aisles, LEAST_AISLE)) - aisles
        return np.maximum(narrowed + (self.fit.steps - 1) * lines.steps, -np.maximum(aisles, 0)) * (aisles >= WALKWAY)

    def _trials(self, axis: int, counts: list[int]) -> list[Trial]:
        lines, added, trials = self.grid.lines[axis], self._added[axis], []
        (low, high), ground, leaning = self._extents[axis], self.site.ground[axis], self.site.leaning[axis]
        for count in counts:
            sources, places = lines.laid(count, added)
            length = places[-1] + lines.after[sources[-1]]
            wanted = ground[0] + leaning * (np.ptp(ground) - length)
            starts = low + (high - low - length) * SLACK_SHARES
            starts = [np.clip(wanted, starts.min(), starts.max()), *(starts if high - low - length > SLACK else ())]
            trials += [Trial(sources, start + places, abs(start - wanted) / max(high - low, SLACK)) for start in starts]
        return trials

    def _best(self, trials: list[list[Trial]], units: Ints) -> Cells:
        """The most free crossings of a trial each way. `units` has one for each crossing of the example."""
        pairs = sorted(product(trials[0], trials[1]), key=_fullest_first)
        first = _crossed(*pairs[0], units)
        if self._is_clear(first).all() and self.has_room(first).all():
            return first
        pairs = pairs[: max(TRIED_CELLS // max(len(first), 1), 1)]
        options = [_crossed(*pair, units) for pair in pairs]
        clear = np.split(self._is_clear(Cells.joined(options)), np.cumsum([len(option) for option in options]))
        weights = 1 - OFF_CENTRE * np.array([x.drift + y.drift for x, y in pairs])
        ranked = stable_order(-weights * [mask.sum() for mask in clear[:-1]])
        best, most = first[:0], 0.0
        for index in ranked[: max(CHECKED_CELLS // max(len(first), 1), LEAST_CHECKED)]:
            if weights[index] * clear[index].sum() > most + 1e-6:
                cells = options[index][clear[index]]
                cells = cells[self.has_room(cells)]
                if weights[index] * len(cells) > most + 1e-6:
                    best, most = cells, weights[index] * len(cells)
        return best

    def _is_clear(self, cells: Cells) -> Bools:
        """Whether each unit's box keeps its distance from walls, columns, doors and whatever stands."""
        space, tests = self.space, []
        if not self.fit.roams:  # in a tight room, the empty corners of the box may come nearer
            tests += [(self._doors, 0.0)] + [(space.obstacles, self._berth)] * bool(self._berth)
        if self.site.bounds is not None:
            tests.append((self.site.bounds, 0.0))
        if self._margin and not self.grid.wall:
            tests += [
                (space.outline.walls.boxes, self._margin),
                (space.outline.edges.boxes, min(self._margin, COLUMN_BERTH)),
            ]
        clear = space.outline.contains(self.boxes(cells).centre)
        for others, distance in tests:
            clear[clear] = ~collides(self.boxes(cells[clear], max(distance - 2 * GROUND_PLAY, 0)), others)
        return clear


def _narrowed(width: float, share: float, least: float) -> float:
    return max(width * share, min(width, least))


def _fullest_first(pair: tuple[Trial, Trial]) -> tuple[int, float]:
    x, y = pair
    return -len(x.places) * len(y.places), round(x.drift + y.drift, 6)


def _crossed(x: Trial, y: Trial, units: Ints) -> Cells:
    i, j = np.indices((len(x.places), len(y.places))).reshape(2, -1)
    cells = Cells(np.column_stack([i, j]), x.places[i] + 1j * y.places[j], units[x.sources[i], y.sources[j]])
    return cells[cells.unit != NO_UNIT]
