"""Finds the runs: stacks of about one depth that touch along a wall, of which several are alike."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, gaps
from ...geometry.plane import as_xy, least_twist
from ..example.families import MOSTLY
from ..example.neighbours import TOUCHING
from ..example.situation import ROW, Situation
from ..example.wall_contact import AGAINST, BESIDE, PARALLEL
from ..outline.clearances import window_clearances
from .run import Leg, Module, Run, RunSpan
from .spans import WHOLE_LENGTH, lying_on
from .units import LEAST_UNITS, clustered
from .walls import StraightWall, StraightWalls

SHALLOWEST, DEEPEST = 0.202, 1.252  # metres; a fence is thinner than a module, and a bed deeper
FLUSH = 0.65  # the least share of its neighbour's depth that a module has, unlike a side table by a sofa
CORNER_REACH = 0.152  # metres beyond the depth of one leg at which the next may begin, after a filler
SQUARE_CORNER = np.sin(np.radians(3))
LEAST_BARE = 0.25  # if this share of like modules has nothing on it, those are the plain ones
SAME_MODULE = 0.004  # metres by which like modules differ; an oven is often only a little higher


class RunFinder:
    """Takes the stacks of each run that it finds out of `free`."""

    def __init__(self, found: Situation, walls: StraightWalls, free: Bools) -> None:
        self.found, self.walls, self.free = found, walls, free
        self._windows = window_clearances(found.floor)

    def runs(self) -> list[Run]:
        runs = []
        for legs in _joined_at_corners(self._legs()):
            run = self._run(legs)
            if run is not None:
                self.free[run.stacks] = False
                runs.append(run)
        return runs

    def _legs(self) -> list[Leg]:
        """The chains of modules along every wall. One in a corner goes with the wall that it backs on, if it can."""
        found, chains = self.found, []
        stacks = found.stacks
        could = np.flatnonzero(self.free & stacks.standing & ~stacks.trees & found.contact.against)
        for wall in self.walls.all:
            chains += self._chains(wall, could)
        owners: dict[int, tuple[tuple[bool, bool, int], int]] = {}
        for number, chain in enumerate(chains):
            for module in chain.modules:
                stack = int(module.stacks[0])
                backs_on = abs(found.contact.normal[stack] + chain.wall.inward) < 1
                claim = (len(chain.modules) > 1, backs_on, len(chain.modules)), number
                owners[stack] = max(owners.get(stack, claim), claim)
        legs = [
            replace(chain, modules=tuple(each for each in chain.modules if owners[each.stacks[0]][1] == number))
            for number, chain in enumerate(chains)
        ]
        return [leg for leg in legs if leg.modules]

    def _chains(self, wall: StraightWall, stacks: Ints) -> list[Leg]:
        boxes = self.found.boxes[stacks]
        (back, front), stretches = wall.depths_of(boxes).T, self._stretches(wall, stacks)
        at_wall = (back <= AGAINST) & (front > SHALLOWEST / 2) & (front - back > SHALLOWEST) & (front < DEEPEST)
        at_wall &= (stretches[:, 1] > 0) & (stretches[:, 0] < wall.length)
        rows = np.flatnonzero(at_wall & (least_twist(boxes.axis / wall.axis).real > PARALLEL))
        rows = rows[np.argsort(stretches[rows, 0], kind="stable")]
        depths = front[rows]
        is_flush = np.minimum(depths[1:], depths[:-1]) > FLUSH * np.maximum(depths[1:], depths[:-1])
        touches = np.abs(stretches[rows[1:], 0] - stretches[rows[:-1], 1]) < TOUCHING
        chains = []
        for chain in np.split(rows, np.flatnonzero(~(touches & is_flush)) + 1) if len(rows) else []:
            modules = [self._module(stacks[row], wall, stretches[row]) for row in chain]
            chains.append(Leg(wall, tuple(modules), float(np.median(front[chain])), (False, False)))
        return chains

    def _stretches(self, wall: StraightWall, stacks: Ints) -> Floats:
        """(n, 2): where each stack begins and ends on the floor. A sink may join two cabinets into one."""
        own = self.found.stacks
        standing = np.flatnonzero(own.support < 0)
        ends = wall.stretches_of(own.item_boxes[standing])
        first, last = np.full(len(own), np.inf), np.full(len(own), -np.inf)
        np.minimum.at(first, own.of_item[standing], ends[:, 0])
        np.maximum.at(last, own.of_item[standing], ends[:, 1])
        return np.column_stack([first, last])[stacks]

    def _module(self, stack: int, wall: StraightWall, ends: Floats) -> Module:
        return Module(np.array([stack]), wall, ends[0], ends[1] - ends[0], self.found.boxes.high[stack])

    def _run(self, legs: list[Leg]) -> Run | None:
        """None unless enough modules are alike, or a worktop lies on them."""
        bases = np.array([module.stacks[0] for leg in legs for module in leg.modules])
        sorts = self._sorts(bases)
        spans = self._spans(legs)
        alike, is_marked = np.bincount(sorts).max(), (self.found.marked[bases] == ROW).any()
        is_enough = alike >= LEAST_UNITS or (len(bases) > LEAST_UNITS and alike > 1)
        tops = self.found.stacks.item_boxes.high[self.found.stacks.main_item[bases]]
        is_under_top = bool(spans) and np.bincount(clustered(tops, SAME_MODULE)).max() >= LEAST_UNITS
        if not (is_enough or is_under_top or (is_marked and alike > 1)):
            return None
        if any(self._overhangs(span, legs) for span in spans):
            return None
        free = self.free.copy()
        free[[*bases, *(span.stack for span in spans)]] = False
        legs = self._with_wall_units(legs, free)
        legs = [
            replace(leg, modules=tuple(self._furnished(module, leg, free) for module in leg.modules)) for leg in legs
        ]
        return Run(tuple(self._with_plain_modules(legs, sorts, has_top=bool(spans))), tuple(spans))

    def _sorts(self, stacks: Ints) -> Ints:
        """A number that stacks of one size share, if their meshes are as detailed. An oven is a cabinet's size."""
        own = self.found.stacks
        boxes = own.item_boxes[own.main_item[stacks]]
        sorts = np.array([own.items[item].vertex_count for item in own.main_item[stacks]])
        for values in (*(2 * np.sort(as_xy(boxes.half), axis=1).T), boxes.high, boxes.low):
            sorts = clustered(values, SAME_MODULE, sorts)
        return sorts

    def _spans(self, legs: list[Leg]) -> list[RunSpan]:
        """What lies on several modules, and what hangs over a leg for about its whole length."""
        stacks, boxes = self.found.stacks, self.found.boxes
        hanging = np.flatnonzero(self.free & stacks.hanging & stacks.can_stretch)
        is_lifted = np.isin(stacks.main_item[hanging], stacks.spans)
        over: dict[int, list[int]] = {}
        for number, leg in enumerate(legs):
            bases = stacks.item_boxes[stacks.main_item[[module.stacks[0] for module in leg.modules]]]
            lies = np.isin(np.arange(len(hanging)), lying_on(boxes[hanging], bases)[0]) & is_lifted
            first, last = leg.wall.stretches_of(boxes[hanging]).T
            covered = np.minimum(last, leg.end) - np.maximum(first, leg.start)
            low = sum(module.width for module in leg.modules if module.top <= np.median(bases.high) + BESIDE)
            is_long = (covered > WHOLE_LENGTH * low) | (is_lifted & (covered > 2 * leg.depth))
            runs_along = is_long & (covered > WHOLE_LENGTH * (last - first)) & self._hangs_over(leg, hanging)
            for stack in hanging[lies | (runs_along & (len(leg.modules) >= LEAST_UNITS))].tolist():
                over.setdefault(stack, []).append(number)
        return [RunSpan(stack, tuple(numbers)) for stack, numbers in over.items()]

    def _overhangs(self, span: RunSpan, legs: list[Leg]) -> bool:
        """Whether a worktop goes on well beyond the run, and so binds it to something else."""
        corners = self.found.boxes[[span.stack]].corners()
        first, last = legs[span.legs[0]], legs[span.legs[-1]]
        before = 0 if first.corners[0] else first.start - first.wall.along(corners).min()
        after = 0 if last.corners[1] else last.wall.along(corners).max() - last.end
        is_too_deep = len(span.legs) == 1 and first.wall.out(corners).max() > first.depth + BESIDE
        return bool(is_too_deep or (len(span.legs) < 3 and max(before, after) > BESIDE))

    def _hangs_over(self, leg: Leg, stacks: Ints) -> Bools:
        """Whether each stack hangs on the leg's wall, with its middle over the leg or over a corner that it turns."""
        boxes = self.found.boxes[stacks]
        (back, front), along = leg.wall.depths_of(boxes).T, leg.wall.along(boxes.centre)
        first, last = 0 if leg.corners[0] else leg.start, leg.wall.length if leg.corners[1] else leg.end
        on_wall = (back <= AGAINST) & (front > 0) & (front < leg.depth + AGAINST)
        return self.found.stacks.hanging[stacks] & on_wall & (along > first) & (along < last)

    def _with_wall_units(self, legs: list[Leg], free: Bools) -> list[Leg]:
        """The commonest sort of cupboard that hangs over the run, if there are several."""
        boxes, hung = self.found.boxes, {}
        for number, leg in enumerate(legs):
            stacks = np.flatnonzero(free)[self._hangs_over(leg, np.flatnonzero(free))]
            depths, widths = np.ptp(leg.wall.depths_of(boxes[stacks]), axis=1), 2 * boxes[stacks].reach(leg.wall.axis)
            for stack, depth, width in zip(stacks.tolist(), depths, widths, strict=True):
                if depth > SHALLOWEST and (stack not in hung or width > depth):
                    hung[stack] = number
        stacks = np.array(list(hung), dtype=int)
        sorts = self._sorts(stacks) if hung else stacks
        if np.bincount(sorts, minlength=1).max() < 2:
            return legs
        stacks = stacks[sorts == np.bincount(sorts).argmax()]
        free[stacks] = False
        for number, leg in enumerate(legs):
            own = np.array([stack for stack in stacks.tolist() if hung[stack] == number], dtype=int)
            units = [
                self._module(*each)
                for each in zip(own, [leg.wall] * len(own), leg.wall.stretches_of(boxes[own]), strict=True)
            ]
            legs[number] = replace(leg, wall_units=tuple(sorted(units, key=lambda unit: unit.start)))
        return legs

    def _furnished(self, module: Module, leg: Leg, free: Bools) -> Module:
        """With what hangs over it and the seats at it, which are taken out of `free`."""
        found, stacks = self.found, np.flatnonzero(free)
        along = leg.wall.along(found.boxes.centre[stacks])
        over = self._hangs_over(leg, stacks) & (along >= module.start) & (along < module.end)
        members = np.append(module.stacks, stacks[over | (found.table_of[stacks] == module.stacks[0])])
        free[members] = False
        return replace(module, stacks=members, top=float(found.boxes.high[members].max()))

    def _with_plain_modules(self, legs: list[Leg], sorts: Ints, has_top: bool) -> list[Leg]:
        """The plain ones are of the commonest sort, and bare unless hardly any is."""
        modules = [module for leg in legs for module in leg.modules]
        is_bare = np.array([self.found.stacks.sizes[module.stacks].sum() == 1 for module in modules])
        tops = np.array([module.top for module in modules])
        votes = np.bincount(sorts) + np.bincount(sorts, is_bare - tops / 10) / len(sorts) / 2
        is_plain = sorts == votes.round(6).argmax()
        if is_bare[is_plain].mean() >= LEAST_BARE or (has_top and is_bare[is_plain].any()):
            is_plain &= is_bare
        several = np.bincount(sorts)[sorts] > 1
        flags = iter(zip(is_plain.tolist(), (several & is_bare).tolist(), strict=True))
        result = []
        for leg in legs:
            own = [
                replace(each, is_plain=plain, is_one_of_several=spare)
                for each, (plain, spare) in zip(leg.modules, flags, strict=False)
            ]
            result.append(replace(leg, modules=tuple(self._with_window(own))))
        return result

    def _with_window(self, modules: list[Module]) -> list[Module]:
        """Of the modules that are there once, the one nearest to the middle of a window belongs under it."""
        boxes: Boxes = self.found.boxes[[module.stacks[0] for module in modules]]
        offsets = self._windows[:, None].local(boxes.centre)
        shares = np.abs(offsets.real) / self._windows.half.real[:, None]
        is_once = np.array([not module.is_plain for module in modules])
        shares = np.where(is_once & (gaps(self._windows[:, None], boxes[None, :]) < 0), shares, np.inf)
        shares = shares.min(0, initial=np.inf)
        if shares.min() < 1 + (1 - MOSTLY) / 2:
            modules[shares.argmin()] = replace(modules[shares.argmin()], is_under_window=True)
        return modules


def _joined_at_corners(legs: list[Leg]) -> list[list[Leg]]:
    """The legs in lists of those that follow each other round corners."""
    following = {i: j for i, a in enumerate(legs) for j, b in enumerate(legs) if _turns_into(a, b)}
    firsts = [i for i in range(len(legs)) if i not in following.values()]
    runs, taken = [], set[int]()
    for index in [*firsts, *range(len(legs))]:  # a run all round the room is opened at its first wall
        chain: list[Leg] = []
        while index >= 0 and index not in taken:
            chain.append(legs[index])
            taken.add(index)
            index = following.get(index, -1)
        runs += [[replace(leg, corners=(k > 0, k < len(chain) - 1)) for k, leg in enumerate(chain)]] * bool(chain)
    return runs


def is_corner(first: StraightWall, second: StraightWall) -> bool:
    """Whether one wall ends where another begins, square to it and with the floor between them."""
    is_square = abs((second.axis / first.axis).real) < SQUARE_CORNER and abs(second.axis - first.inward) < 1
    return is_square and abs(first.end - second.start) < AGAINST


def _turns_into(first: Leg, second: Leg) -> bool:
    if not is_corner(first.wall, second.wall):
        return False
    return first.wall.length - first.end < second.depth + CORNER_REACH and second.start < first.depth + CORNER_REACH
