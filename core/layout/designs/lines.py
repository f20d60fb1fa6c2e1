"""The parallel lines on which the units of a grid stand, and how their pattern goes on."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.indexing import expand, spread_evenly

WALKWAY = 0.252  # metres; units with less between them stand together, like shelves back to back
SAME_STEP, STEP_PLAY = 0.06, 0.1  # the share and the metres by which steps that were meant to be equal differ
LONGEST_PERIOD = 12  # lines


@dataclass(frozen=True, eq=False)
class Lines:
    """Those of one direction. Either they repeat after a period, or wider aisles part them into blocks that grow."""

    start: float  # of the first line, in the grid's frame
    steps: Floats  # from each line to the next, evened out; the last leads on to the first of a repeat
    before: Floats  # how far the units of each line reach back from it
    after: Floats  # and on
    period: int  # after so many lines the same units come again
    blocks: Ints  # how many lines each block has
    grows: bool  # whether the example shows how to add a line

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def aisles(self) -> Floats:
        """The free width after each line."""
        return self.steps - self.after - np.roll(self.before, -1)

    @property
    def are_paired(self) -> bool:
        """Whether they stand together two by two, like shelves back to back."""
        return bool(self.period == 2 and self.aisles[:2].min() < WALKWAY <= self.aisles[:2].max())

    @property
    def extent(self) -> tuple[float, float]:
        """Where the units begin and end in the example."""
        return self.start - self.before[0], self.start + self.steps[:-1].sum() + self.after[-1]

    def laid(self, count: int, added: Floats) -> tuple[Ints, Floats]:
        """For any count of lines: which of the example's each takes after, and its distance from where units begin.

        `added` are metres more for the step after each of the example's lines.
        """
        sizes = np.bincount(spread_evenly(self.blocks.astype(float), count), minlength=len(self.blocks))
        block, place = expand(sizes)
        own = self.blocks[block]
        cycle = np.where(own >= self.period, own - own % self.period, own)
        firsts = (np.cumsum(self.blocks) - self.blocks)[block]
        sources = firsts + np.where(place < own, place, place % cycle)
        steps = (self.steps + added)[sources]
        if len(self.blocks) > 1:
            widened = self.steps + added
            steps = np.where(place == sizes[block] - 1, widened[firsts + own - 1], widened[self.steps.argmin()])
        return sources, self.before[sources[0]] + np.append(0, np.cumsum(steps[:-1]))

    def length(self, count: int, added: Floats) -> float:
        sources, places = self.laid(count, added)
        return float(places[-1] + self.after[sources[-1]])

    def most_within(self, length: float, added: Floats) -> int:
        """How many lines fit a length, if at least one. Lines that stand in pairs come and go in pairs."""
        low, high = 1, int(length / max((self.steps + added).min(), 1e-3)) + 1 if self.grows else len(self)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.length(middle, added) <= length else (low, middle - 1)
        return low - (self.are_paired and low > 1 and (low - len(self)) % 2)


def find_lines(places: Floats, before: Floats, after: Floats, alternate: bool, is_staggered: bool) -> Lines:
    """The pattern of lines at some rising places. They `alternate` if every other line has the same units."""
    steps = np.diff(places)
    if not len(steps):
        return Lines(places[0], before + after, before, after, 1, np.array([1]), False)
    is_tight = (steps - after[:-1] - before[1:] < WALKWAY) & (not is_staggered)
    period = _period(steps, alternate, bool(is_tight.any()))
    if period:
        phases = np.arange(len(places)) % min(period, len(steps))
        evened = (np.bincount(phases[:-1], steps) / np.bincount(phases[:-1]))[phases]
        is_pair = len(places) == 2 and bool(is_tight[0])
        return Lines(places[0], evened, before, after, period, np.array([len(places)]), not is_pair)
    is_usual = _are_same(steps, np.quantile(steps, 0.3, method="lower")) | (steps < np.quantile(steps, 0.3))
    usual = steps[is_usual].mean()
    blocks = np.diff([0, *np.flatnonzero(~is_usual) + 1, len(places)])
    evened = np.append(np.where(is_usual, usual, steps), usual)
    return Lines(places[0], evened, before, after, 1 + alternate, blocks, True)


def _period(steps: Floats, alternate: bool, has_pairs: bool) -> int:
    """The fewest lines after which steps and units repeat, or 0. A single wider aisle is no sign of a period."""
    for period in range(1 + alternate, LONGEST_PERIOD, 1 + alternate):
        is_seen = period == 1 or len(steps) >= 2 * period or (period == 2 and (alternate or has_pairs))
        phases = np.arange(len(steps)) % period
        if is_seen and _are_same(steps, (np.bincount(phases, steps) / np.bincount(phases))[phases]).all():
            return period
    return 0


def _are_same(steps: Floats, others: Floats) -> np.ndarray:
    return np.abs(steps - others) <= np.minimum(np.maximum(SAME_STEP * others, STEP_PLAY), 3 * SAME_STEP * others)
