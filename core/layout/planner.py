"""Plans the layout of one example on any number of targets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ..errors import LikewiseError
from ..scene.floor import Floor
from ..scene.item import ItemShape
from ..scene.items.fence_finding import find_fences
from ..steps import Progress, Steps, finish
from .designs.design import Design, Sought, fence_stacks, find_design, is_indoors, true_fences
from .designs.spans import possible_spans, raised_items
from .edits import edited
from .example.example import Example
from .example.situation import Situation
from .hardscape.finding import find_hardscape
from .hardscape.placed import PlacedHardscape
from .hardscape.placing import HardscapePlacer
from .plan import Plan
from .solver import Solver
from .target.layout_map import MapMethod
from .target.target import Target

MOST_ITEMS = 100_000
CRAMPED, FEW_STACKS = 0.8, 16  # on this share of the area, a search for more stacks is slow and finds no room either
MUCH_BETTER = 0.5  # a rule is given up only if that saves this share of what it loses


class Planner:
    """Studies the example once, then plans each target by itself."""

    def __init__(
        self, floor: Floor, items: Sequence[ItemShape], *, fill: bool = False, method: MapMethod = "forest"
    ) -> None:
        if len(items) > MOST_ITEMS:
            raise LikewiseError(
                f"'{floor.name}' holds {len(items):,} items, and the limit is {MOST_ITEMS:,}. "
                "Mark the smallest as Stay, or paint a map to scatter them and use Transfer Maps."
            )
        _check_numbers(items)
        self._floor, self._items, self._fill, self.method = floor, items, fill, method
        self._fences = find_fences(floor, items)
        self._situation = cache(lambda spans: Situation(floor, items, spans))
        self._solver_for = cache(self._solver)
        self._solvers: dict[bytes, Solver] = {}

    @property
    def example(self) -> Example:
        return self._solver_for(self._first_sought).example

    @property
    def design(self) -> Design:
        """All the rules that the example follows, whether or not a target comes to need them."""
        return self._solver_for(Sought()).design

    @property
    def has_hardscape(self) -> bool:
        return self._placer is not None

    @cached_property
    def groups(self) -> list[list[int]]:
        """The indices of the items of each group of two or more that moves as one."""
        groups: dict[int, list[int]] = {}
        for item, key in enumerate(self.example.groups.leader_of[self.example.stacks.of_item].tolist()):
            groups.setdefault(key, []).append(item)
        return [group for group in groups.values() if len(group) > 1]

    def plan(self, target: Target, *, quick: bool = False) -> Plan:
        """`quick` gives a rough preview: fewer alignments, the bounding box as the map, and no second tries."""
        return finish(self.steps(target, quick=quick))

    def hardscape(self, target: Target) -> PlacedHardscape | None:
        """Where the large things of a lot go, whatever the paint, the seed and Fill; None if the example has none."""
        if self._placer is None:
            return None
        _check_numbers(target.obstacles)
        pinned, decided = edited(self.example, target)
        return self._placer.place(target, pinned, np.setdiff1d(decided, pinned.stack[pinned.ordinal == 0]))

    def steps(self, target: Target, hardscape: PlacedHardscape | None = None, *, quick: bool = False) -> Steps[Plan]:
        """`hardscape` is the target's, if that has been asked for already."""
        yield Progress(f"Planning {target.floor.name}", 0.0)
        _check_numbers(target.obstacles)
        hardscape = hardscape or self.hardscape(target)
        solvers = self._solvers_to_try(target)
        best = yield from next(solvers).solve(target, hardscape, quick)
        while best.loss and not quick and target.count is None and (solver := next(solvers, None)):
            other = yield from solver.solve(target, hardscape, quick)
            best = other if other.loss < MUCH_BETTER * best.loss else best
        return (yield from best.solver.plan(best, target, hardscape, quick))

    def _solvers_to_try(self, target: Target) -> Iterator[Solver]:
        """The best reading of the example first; then, in case that loses something, those with more rules or fewer."""
        first = replace(self._first_sought, at_windows=bool(target.floor.windows), at_doors=bool(target.floor.doors))
        tried: list[Solver] = []
        is_cramped = target.floor.polygon.area < CRAMPED * self._floor.polygon.area
        for sought in (first, replace(first, runs=True), replace(first, runs=False, straight_rows=False)):
            solver = self._solver_for(sought)
            is_hopeless = is_cramped and bool(tried) and solver.example.roles.groupable.sum() > FEW_STACKS
            if solver not in tried and not is_hopeless:
                tried.append(solver)
                yield solver

    def _solver(self, sought: Sought) -> Solver:
        """One for each design that differs. An item is parted from its stack only if a rule has it span."""
        hardscape = self._placer.hardscape if self._placer else None
        design = find_design(self._situation(self._possible_spans), sought, self._fill, self._fences, hardscape)
        spans = tuple(sorted(set(self._possible_spans).intersection(design.spans)))
        if spans != self._possible_spans:
            design = find_design(self._situation(spans), sought, self._fill, self._fences, hardscape)
        key = repr(spans).encode() + design.ruled.laid.tobytes()
        if key not in self._solvers:
            self._solvers[key] = Solver(design, self._fill, self.method)
        return self._solvers[key]

    @cached_property
    def _first_sought(self) -> Sought:
        """Without Fill, a run that no worktop holds together is placed as furniture, which bends to keep its count."""
        return Sought(runs=self._fill or (bool(self._possible_spans) and any(run.spans for run in self.design.runs)))

    @cached_property
    def _possible_spans(self) -> tuple[int, ...]:
        """On a lot with a hardscape they are settled, since that has numbered the stacks."""
        return tuple(self._placer.found.stacks.spans) if self._placer else self._spans_by_shape

    @cached_property
    def _spans_by_shape(self) -> tuple[int, ...]:
        return tuple(possible_spans(self._floor, self._items, self._fences))

    @cached_property
    def _placer(self) -> HardscapePlacer | None:
        found = self._situation(self._spans_by_shape)
        fences = true_fences(found, self._fences)
        if is_indoors(found) and not fences:
            return None
        found = self._situation(tuple(sorted(set(raised_items(fences)))))
        hardscape = find_hardscape(found, fence_stacks(found, fences))
        return HardscapePlacer(hardscape, found) if hardscape else None


def _check_numbers(items: Sequence[ItemShape]) -> None:
    numbers = np.reshape([(*item.centre, *item.size, item.angle, item.bottom, item.top) for item in items], (-1, 7))
    for index in np.flatnonzero(~np.isfinite(numbers).all(1))[:1]:
        raise LikewiseError(
            f"'{items[index].name}' has coordinates that are not numbers. Repair it or mark it as Stay."
        )
