"""Plans the layout of one example on any number of targets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from ..errors import LikewiseError
from ..memory import remembered
from ..scene.floor import Floor
from ..scene.item import ItemShape
from ..scene.items.fence import Fence
from ..scene.items.fence_finding import find_fences
from ..steps import Progress, Steps, finish, relayed
from .designs.design import Design, Sought, fence_stacks, find_design, is_indoors, true_fences
from .designs.spans import possible_spans, raised_items
from .edits import edited
from .example.example import Example
from .example.situation import Situation
from .hardscape.finding import find_hardscape
from .hardscape.placed import PlacedHardscape
from .hardscape.placing import HardscapePlacer
from .own_frame import OwnFrame
from .passengers import CentredItems
from .plan import Plan
from .solver import Solver
from .target.layout_map import MapMethod
from .target.target import Target

MOST_ITEMS = 100_000
CRAMPED, FEW_STACKS = 0.8, 16  # on this share of the area, a search for more stacks is slow and finds no room either
MUCH_BETTER = 0.5  # a rule is given up only if that saves this share of what it loses
UNNAMED = "<target>"  # a name would keep equal targets apart


@dataclass(frozen=True, eq=False)
class Planner:
    """Studies the example once, and only if it has to: plans are remembered, for any planner with equal fields."""

    floor: Floor
    items: Sequence[ItemShape]
    _: KW_ONLY
    fill: bool = False
    method: MapMethod = "forest"

    def __post_init__(self) -> None:
        if len(self.items) > MOST_ITEMS:
            raise LikewiseError(
                f"'{self.floor.name}' holds {len(self.items):,} items, and the limit is {MOST_ITEMS:,}. "
                "Mark the smallest as Stay, or paint a map to scatter them and use Transfer Maps."
            )
        _check_numbers(self.items)

    @property
    def example(self) -> Example:
        return self._solver_for(self._first_sought).example

    @property
    def design(self) -> Design:
        """All the rules that the example follows, whether or not a target comes to need them."""
        return self._solver_for(Sought()).design

    @property
    @remembered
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
        _check_numbers(target.obstacles)
        return self._hardscape(target) if self.has_hardscape else None

    def steps(self, target: Target, hardscape: PlacedHardscape | None = None, *, quick: bool = False) -> Steps[Plan]:
        """`hardscape` is the target's, if that has been asked for already."""
        yield Progress(f"Planning {target.floor.name}", 0.0)
        _check_numbers(target.obstacles)
        hardscape = hardscape or self.hardscape(target)
        if hardscape or quick or self._centred is None:
            return (yield from self._in_own_frame(target, hardscape, quick))
        centred, planner = self._centred
        return centred.as_they_stand((yield from planner._in_own_frame(centred.target(target), None, quick)))

    def _in_own_frame(self, target: Target, hardscape: PlacedHardscape | None, quick: bool) -> Steps[Plan]:
        frame = OwnFrame(target.floor) if hardscape is None and OwnFrame.suits(target) else None
        target = frame.target(target) if frame else target
        unnamed = replace(target, floor=replace(target.floor, name=UNNAMED))
        plan = yield from _named(self._solved(unnamed, hardscape, quick), target.floor.name)
        return frame.in_world(plan) if frame else plan

    @cached_property
    def _centred(self) -> "tuple[CentredItems, Planner] | None":
        """With the planner that solves in place of this one."""
        centred = self._centred_items()
        return (centred, replace(self, items=centred.items)) if centred else None

    @remembered
    def _centred_items(self) -> CentredItems | None:
        return CentredItems.of(self.floor, self.items, self._spans_by_shape) if self.items else None

    @remembered
    def _hardscape(self, target: Target) -> PlacedHardscape:
        assert self._placer is not None
        pinned, decided = edited(self.example, target)
        return self._placer.place(target, pinned, np.setdiff1d(decided, pinned.stack[pinned.ordinal == 0]))

    @remembered
    def _solved(self, target: Target, hardscape: PlacedHardscape | None, quick: bool) -> Steps[Plan]:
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
        is_cramped = target.floor.polygon.area < CRAMPED * self.floor.polygon.area
        for sought in (first, replace(first, runs=True), replace(first, runs=False, straight_rows=False)):
            solver = self._solver_for(sought)
            is_hopeless = is_cramped and bool(tried) and solver.example.roles.groupable.sum() > FEW_STACKS
            if solver not in tried and not is_hopeless:
                tried.append(solver)
                yield solver

    def _solver(self, sought: Sought) -> Solver:
        """One for each design that differs. An item is parted from its stack only if a rule has it span."""
        hardscape = self._placer.hardscape if self._placer else None
        design = find_design(self._situation(self._possible_spans), sought, self.fill, self._fences, hardscape)
        spans = tuple(sorted(set(self._possible_spans).intersection(design.spans)))
        if spans != self._possible_spans:
            design = find_design(self._situation(spans), sought, self.fill, self._fences, hardscape)
        key = repr(spans).encode() + design.ruled.laid.tobytes()
        if key not in self._solvers:
            self._solvers[key] = Solver(design, self.fill, self.method)
        return self._solvers[key]

    @cached_property
    def _solver_for(self) -> Callable[[Sought], Solver]:
        return cache(self._solver)

    @cached_property
    def _solvers(self) -> dict[bytes, Solver]:
        return {}

    @cached_property
    def _situation(self) -> Callable[[tuple[int, ...]], Situation]:
        """With these items as spans."""
        return cache(partial(Situation, self.floor, self.items))

    @cached_property
    def _fences(self) -> list[Fence]:
        return find_fences(self.floor, self.items)

    @cached_property
    def _first_sought(self) -> Sought:
        """Without Fill, a run that no worktop holds together is placed as furniture, which bends to keep its count."""
        return Sought(runs=self.fill or (bool(self._possible_spans) and any(run.spans for run in self.design.runs)))

    @cached_property
    def _possible_spans(self) -> tuple[int, ...]:
        """On a lot with a hardscape they are settled, since that has numbered the stacks."""
        return tuple(self._placer.found.stacks.spans) if self._placer else self._spans_by_shape

    @cached_property
    def _spans_by_shape(self) -> tuple[int, ...]:
        return tuple(possible_spans(self.floor, self.items, self._fences))

    @cached_property
    def _placer(self) -> HardscapePlacer | None:
        found = self._situation(self._spans_by_shape)
        fences = true_fences(found, self._fences)
        if is_indoors(found) and not fences:
            return None
        found = self._situation(tuple(sorted(set(raised_items(fences)))))
        hardscape = find_hardscape(found, fence_stacks(found, fences))
        return HardscapePlacer(hardscape, found) if hardscape else None


def _named(steps: Steps[Plan], name: str) -> Steps[Plan]:
    """With the name of the target in all that the artist is told while it is solved."""
    try:
        return (yield from relayed(steps, lambda step: step._replace(text=step.text.replace(UNNAMED, name))))
    except LikewiseError as error:
        raise LikewiseError(str(error).replace(UNNAMED, name)) from None


def _check_numbers(items: Sequence[ItemShape]) -> None:
    numbers = np.reshape([(*item.centre, *item.size, item.angle, item.bottom, item.top) for item in items], (-1, 7))
    for index in np.flatnonzero(~np.isfinite(numbers).all(1))[:1]:
        raise LikewiseError(
            f"'{items[index].name}' has coordinates that are not numbers. Repair it or mark it as Stay."
        )
