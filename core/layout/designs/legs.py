"""Lays one leg of a run along a wall: how long it gets, and where each module goes in it."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...geometry.boxes import SLACK, Boxes, collides
from ...geometry.plane import as_points
from ..example.neighbours import TOUCHING
from ..outline.clearances import TALL
from ..target.space import TargetSpace
from .run import Leg, Module
from .walls import StraightWall

KEPT_GAP = 1.2  # metres between a free end and the next wall that stay as they are on a longer wall
BASE_HEIGHTS = (0.07, 0.8)  # metres between which something is in the way of a run
FREE_STARTS = 13  # places that are tried for a leg that meets no wall

# Costs, of which 1 is a rule that is lost.
DRIFT_COST = 0.01  # for each plain module more or fewer before another than the example's proportions give
AT_GLASS_COST = 0.6  # for a tall module before a window
NO_WINDOW_COST, OFF_WINDOW_COST = 1.0, 0.1  # for a sink that is not under a window, and one at its very end
OTHER_END_COST = 0.005  # for a leg that leaves its spare length at the end where it had less


@dataclass(frozen=True, eq=False)
class LaidLeg:
    """The places of a leg's modules along a wall of the target, in order."""

    leg: Leg
    wall: StraightWall
    once: list[Module | None]  # None stands for a plain one
    starts: Floats
    widths: Floats  # a plain module between two corners is wider by what is left over
    cost: float

    @property
    def end(self) -> float:
        return float(self.starts[-1] + self.widths[-1])

    def kept(self) -> Floats:
        """(n, 3): where the modules that are there once began and ended in the example, and how far they moved."""
        pairs = zip(self.once, self.starts, strict=True)
        return np.reshape([(each.start, each.end, start - each.start) for each, start in pairs if each], (-1, 3))

    def shifts_at(self, stations: Floats) -> Floats:
        """How far some places along the leg have moved, if its plain modules stretch."""
        kept = self.kept()
        before = [self.leg.start - SLACK, *(kept[:, :2] + [SLACK, -SLACK]).ravel(), self.leg.end + SLACK]
        shifts = [self.starts[0] - self.leg.start, *np.repeat(kept[:, 2], 2), self.end - self.leg.end]
        return np.interp(stations, before, shifts)


def lay_leg(
    space: TargetSpace, leg: Leg, wall: StraightWall, width: float, *, fill: bool, may_break: bool
) -> LaidLeg | None:
    """`width` is that of a plain module. A leg that `may_break` is laid as if nothing were in its way."""
    stretches = [(0.0, wall.length)] if may_break else free_stretches(wall, _blocked(space, wall, leg.depth))
    options = [
        _lay_within(space, leg, wall, stretch, width, fill)
        for stretch in stretches
        if (not leg.corners[0] or stretch[0] <= max(leg.start, 0) + SLACK)
        and (not leg.corners[1] or wall.length - stretch[1] <= max(leg.wall.length - leg.end, 0) + SLACK)
    ]
    return min(
        (each for each in options if each),
        key=lambda each: round(each.cost - 1e-3 * each.widths.sum(), 6),
        default=None,
    )


def free_stretches(wall: StraightWall, blocked: Floats) -> list[tuple[float, float]]:
    """What some (n, 2) stretches leave of a wall."""
    stretches, reached = [], 0.0
    for first, last in [*sorted(blocked.tolist()), (wall.length, wall.length)]:
        if min(first, wall.length) > reached:
            stretches.append((reached, min(first, wall.length)))
        reached = max(reached, last)
    return stretches


def strip_along(wall: StraightWall, depth: float, low: float, high: float) -> Boxes:
    """The space before a wall, but for its very face."""
    ends = np.array([wall.start, wall.end]) + wall.inward * (depth + TOUCHING) / 2
    return Boxes.along(ends[:1], ends[1:], (depth - TOUCHING) / 2, low, high)


def _blocked(space: TargetSpace, wall: StraightWall, depth: float) -> Floats:
    """(n, 2) stretches of a wall before which is a doorway, an obstacle or no floor."""
    strip = strip_along(wall, depth, *BASE_HEIGHTS)
    others = Boxes.joined([space.doors, space.obstacles])
    outline = strip.polygons()[0]
    shapes = [*shapely.intersection(others[collides(others, strip)].polygons(), outline), outline - space.floor.polygon]
    parts = [part for part in shapely.get_parts(shapes) if part.area > SLACK * depth]
    stations = [wall.along(as_points(shapely.get_coordinates(part))) for part in parts]
    return np.reshape([(each.min(), each.max()) for each in stations], (-1, 2))


def _lay_within(
    space: TargetSpace, leg: Leg, wall: StraightWall, stretch: tuple[float, float], width: float, fill: bool
) -> LaidLeg | None:
    gaps = np.array([leg.start, leg.wall.length - leg.end])
    meets = np.array(leg.corners) | (gaps < width)
    low, high = _ends(leg, wall, stretch, gaps, meets)
    once = _those_that_fit([module for module in leg.modules if not module.is_plain], high - low)
    own = sum(module.is_plain for module in leg.modules)
    fitting = int((high - low - sum(module.width for module in once) + 2 * SLACK) // width)
    count = max(fitting if fill else min(fitting, own), 0)
    spare = high - low - sum(module.width for module in once) - count * width
    if not count and not once:
        return None

    starts = _starts(leg, (low, low + spare), (stretch[0], stretch[1] - (high - low - spare)), gaps, meets)
    options = [(*_plain_before(space, leg, wall, once, start, count, width), start, cost) for start, cost in starts]
    before, cost, start, start_cost = min(options, key=lambda option: round(option[1] + option[3], 6))
    order: list[Module | None] = [None] * (count + len(once))
    for index, module in enumerate(once):
        order[index + before[index]] = module
    widths = np.array([module.width if module else width for module in order])
    if all(leg.corners) and count and spare < width:
        plain = [index for index, module in enumerate(order) if module is None]
        widths[plain[0 if start > low + SLACK else -1]] += spare
        start = low
    lost = (len(leg.modules) - own - len(once)) / 2 + max(own - count, 0) / len(leg.modules) / 2
    return LaidLeg(leg, wall, order, start + np.cumsum(widths) - widths, widths, cost + start_cost + lost)


def _ends(
    leg: Leg, wall: StraightWall, stretch: tuple[float, float], gaps: Floats, meets: np.ndarray
) -> tuple[float, float]:
    """Between where a leg may lie. It meets the walls that it met, and shares a longer wall with its wider gaps."""
    length = leg.end - leg.start
    shares = np.maximum(gaps - KEPT_GAP, 0) * ~meets
    grown = gaps + max(wall.length - leg.wall.length, 0) * shares / (shares.sum() + length)
    wanted = np.where(meets & ~np.array(leg.corners) & (gaps > TOUCHING), 0, grown)
    room = np.array([stretch[0], wall.length - stretch[1]])
    least = np.where(room > SLACK, room, np.minimum(wanted, 0))
    wanted = np.maximum(wanted, least)
    yielding = (wanted - least) * ~meets
    missing = max(length - (wall.length - wanted.sum()), 0)
    wanted = wanted - yielding * min(missing / max(yielding.sum(), SLACK), 1)
    return float(wanted[0]), float(wall.length - wanted[1])


def _those_that_fit(once: list[Module], length: float) -> list[Module]:
    """Modules of which there are several go first, then the narrow ones, and a sink last."""
    for module in sorted(
        once, key=lambda each: (not each.is_one_of_several, each.is_under_window, each.top, each.width)
    ):
        if sum(each.width for each in once) > length + 2 * SLACK:
            once = [each for each in once if each is not module]
    return once


def _starts(
    leg: Leg, wanted: tuple[float, float], limits: tuple[float, float], gaps: Floats, meets: np.ndarray
) -> list[tuple[float, float]]:
    """Places at which a leg may begin, each with its cost. `wanted` has those at which it reaches either end."""
    held = np.array(leg.corners) if any(leg.corners) else meets
    if held.any():
        return [(wanted[end], OTHER_END_COST * (gaps[end] > gaps.min() + SLACK)) for end in np.flatnonzero(held)]
    middle = sum(wanted) / 2
    others = np.linspace(*limits, FREE_STARTS).tolist()
    return [(start, DRIFT_COST * abs(start - middle)) for start in (middle, *others)]


def _plain_before(
    space: TargetSpace, leg: Leg, wall: StraightWall, once: list[Module], start: float, count: int, width: float
) -> tuple[Ints, float]:
    """How many of `count` plain modules come before each of the others, and at what cost: by dynamic programming."""
    windows = wall.stretches_of(space.windows[collides(space.windows, strip_along(wall, leg.depth, 0, np.inf))])
    own = np.array([module.start for module in leg.modules if module.is_plain])
    counts, totals = np.arange(count + 1), [np.zeros(count + 1)]
    for module in once:
        share = np.mean(own < module.start) if len(own) else (module.start - leg.start) / (leg.end - leg.start)
        costs = DRIFT_COST * np.abs(counts - share * count) + _window_costs(module, start + counts * width, windows)
        if leg.corners[0] and module.start < leg.depth / 2:
            costs[1:] = np.inf
        if leg.corners[1] and leg.wall.length - module.end < leg.depth / 2:
            costs[:-1] = np.inf
        totals.append(costs + np.minimum.accumulate(totals[-1]))
        start += module.width
    before = [count]
    for costs in totals[:0:-1]:
        before.append(int(costs[: before[-1] + 1].round(6).argmin()))
    return np.array(before[:0:-1], dtype=int), float(totals[-1].min())


def _window_costs(module: Module, starts: Floats, windows: Floats) -> Floats:
    """For a module at some places along a wall that has (n, 2) stretches of window."""
    halves = np.ptp(windows, axis=1) / 2
    away = np.abs(starts[:, None] + module.width / 2 - windows.mean(1))
    if module.is_under_window:
        shares = (away / halves).min(1, initial=np.inf)
        return np.where(shares < 1, OFF_WINDOW_COST * shares, NO_WINDOW_COST)
    return AT_GLASS_COST * (module.top > TALL) * (away < halves + module.width / 2 - SLACK).any(1)
