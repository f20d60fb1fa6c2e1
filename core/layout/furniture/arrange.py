"""Runs the joint search as often and as widely as a room needs, and picks the best that it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Ints
from ...geometry.indexing import stable_order
from ...steps import Progress, Steps
from ..example.example import Example
from ..example.groups import Group
from ..target.copies import Copies
from ..target.layout_map import LayoutMap
from ..target.space import TargetSpace
from .access import Access, Paths
from .places import EmptyFloor
from .relations import Relations
from .search import ABSENT, UNREACHED_COST, Effort, Search
from .viewing import drawn_up

PREVIEW = Effort(width=5, branches=3, places=100, step=0.1, split_above=2.0)
ROUGH = Effort(width=3, branches=2, places=40, step=0.1, split_above=2.0)
USUAL = Effort(width=16, branches=4, places=150, step=0.06, split_above=0.8)
WALKING = Effort(width=6, branches=6, places=300, step=0.06, split_above=0.8, walks=True)
THOROUGH = Effort(width=16, branches=5, places=400, step=0.035, split_above=0.8, wall_step=0.035)
LAST_RESORT = replace(THOROUGH, width=1, leaves_walls=True)

FINALISTS = 2  # alignments that the forest is asked about; twice as many if something is left out
RETRIES = 3
OVERFULL = 0.7  # the share of a floor that furniture can cover and leave a door free
ALIGNMENT_WEIGHT = 0.6  # for each stack, and each unit of the alignment's own cost
RANK_COST = 0.02  # keeps the order of alignments that tie
WALK_CHECKS = 6  # finished layouts that are tried before searching again


@dataclass(frozen=True, eq=False)
class Arrangement:
    layout_map: LayoutMap
    cost: float
    copies: Copies
    left_out: Ints
    unplaceable: frozenset[int]  # stacks with no proper place even on the empty floor


@dataclass(frozen=True, eq=False)
class SearchTask:
    """Groups to place on a target, in order."""

    places: EmptyFloor
    order: Sequence[Group]
    fixed: Copies  # furniture that stays where it is
    overrides: Copies  # preferred places that replace the map's

    @property
    def space(self) -> TargetSpace:
        return self.places.space


class Arranger:
    """Arranges one example's furniture on any target."""

    def __init__(self, example: Example) -> None:
        self.example, self.relations = example, Relations(example)
        self.access = Access(example, self.relations.stacks)
        self.order = self._with_partners_next(example.groups.arranged)

    def arrange(
        self, space: TargetSpace, layout_maps: Sequence[LayoutMap], quick: bool, places: Copies | None = None
    ) -> Steps[Arrangement]:
        """Search every alignment roughly, then the most promising in full. `places` replace those of the map."""
        if not self.order and len(layout_maps) == 1:
            return Arrangement(layout_maps[0], 0.0, Copies.none(), Copies.none().stack, frozenset())
        task = SearchTask(EmptyFloor(space, self.relations), self.order, Copies.none(), places or Copies.none())
        if places:
            layout_maps = [LayoutMap(space, layout_map.alignment, "box") for layout_map in layout_maps]
        rough = {LayoutMap(space, layout_map.alignment, "box"): layout_map for layout_map in layout_maps}
        if quick:
            return (yield from self._search(task, list(rough)[:FINALISTS], PREVIEW))[0]
        if len(layout_maps) > FINALISTS:
            ranked = yield from self._search(task, list(rough), ROUGH)
            layout_maps = list(dict.fromkeys([*(rough[found.layout_map] for found in ranked), *layout_maps]))
        found = yield from self.solve(task, layout_maps)
        found = yield from self._with_free_standing(task, found)
        return replace(found, copies=drawn_up(space, found.copies))

    def solve(self, task: SearchTask, layout_maps: Sequence[LayoutMap]) -> Steps[Arrangement]:
        """Search; while something is left out, search more widely with its group first; then open up paths."""
        found = yield from self._search(task, layout_maps[:FINALISTS], USUAL)
        latest, best_task = found[0], task
        thorough, tried = None, {}
        for attempt in range(RETRIES):
            missing = set(latest.left_out.tolist()) - latest.unplaceable
            if not missing or not len(found[0].left_out):
                break
            if attempt or not self._is_overfull(task):
                task = replace(task, order=sorted(task.order, key=lambda group: missing.isdisjoint(group.members)))
            if (order := tuple(task.order)) not in tried:
                thorough = thorough or self._prepared(task, layout_maps[: 2 * FINALISTS], THOROUGH)
                tried[order] = yield from self._passed(thorough, task, layout_maps[: 2 * FINALISTS])
            latest = tried[order][0]
            if latest.cost < found[0].cost:
                found, best_task = tried[order], task
            elif self._is_overfull(task):
                break
        best = self._best_walked(task.space, found)
        if best.cost > found[0].cost + UNREACHED_COST / 2:
            again = yield from self._search(best_task, layout_maps[: 2 * FINALISTS], WALKING, best.cost)
            if again and len(again[0].left_out) <= len(best.left_out):
                return again[0]
        return best

    def _with_free_standing(self, task: SearchTask, found: Arrangement) -> Steps[Arrangement]:
        """On a floor that is no smaller than the example, what found no free wall stands away from the walls."""
        example = self.example
        wanted = found.left_out[(example.stacks.standing & example.contact.against)[found.left_out]]
        wanted = np.setdiff1d(wanted, list(found.unplaceable)).astype(int)
        if task.space.scale < 1 or not len(wanted):
            return found
        task = replace(task, order=[Group((stack,)) for stack in wanted.tolist()], fixed=found.copies)
        copies = (yield from self._search(task, [found.layout_map], LAST_RESORT))[0].copies
        freed = np.intersect1d(wanted, copies.stack)
        left_out, unplaceable = np.setdiff1d(found.left_out, freed), found.unplaceable.union(freed.tolist())
        return replace(found, copies=copies, left_out=left_out, unplaceable=unplaceable)

    def _search(
        self, task: SearchTask, layout_maps: Sequence[LayoutMap], effort: Effort, limit: float = np.inf
    ) -> Steps[list[Arrangement]]:
        return self._passed(self._prepared(task, layout_maps, effort), task, layout_maps, limit)

    def _prepared(self, task: SearchTask, layout_maps: Sequence[LayoutMap], effort: Effort) -> Search:
        """A search that serves any order of the task's groups, and finds the places of each group once."""
        relations = self.relations
        preferred = [layout_map.preferred_motions(relations.stacks) for layout_map in layout_maps]
        for motions in preferred:
            motions[relations.slot[task.overrides.stack]] = task.overrides.motion
        return Search(task.places, self.access, preferred, effort)

    def _passed(
        self, search: Search, task: SearchTask, layout_maps: Sequence[LayoutMap], limit: float = np.inf
    ) -> Steps[list[Arrangement]]:
        """One pass of the beam: the layouts that cost less than a limit, best first."""
        relations = self.relations
        weight = ALIGNMENT_WEIGHT * (2 + relations.weights.sum())
        costs = np.array(
            [weight * layout_map.alignment.cost + RANK_COST * rank for rank, layout_map in enumerate(layout_maps)]
        )
        beam = search.start(costs, task.fixed)
        for done, group in enumerate(task.order):
            beam = search.extend(beam, group, limit)
            if not len(beam):
                return []
            yield Progress(f"Arranging {task.space.floor.name}", 0.5 * done / len(task.order))
        wanted = relations.slot[[stack for group in task.order for stack in group.members]]
        return [
            Arrangement(
                layout_maps[beam.alignment[row]],
                float(beam.cost[row]),
                search.copies(beam.poses[row]),
                relations.stacks[wanted[beam.poses[row, wanted] == ABSENT]],
                frozenset(search.unplaceable),
            )
            for row in stable_order(beam.cost)
        ]

    def _best_walked(self, space: TargetSpace, found: list[Arrangement]) -> Arrangement:
        """The best of the first few layouts, once what cannot be walked to is counted."""
        walked: list[Arrangement] = []
        paths = Paths(space.floor, space.obstacles)
        for layout in found[:WALK_CHECKS]:
            if walked and (walked[0].cost <= layout.cost or len(layout.left_out) > len(found[0].left_out)):
                break
            cost = layout.cost + UNREACHED_COST * self.access.hindrances(space, layout.copies, paths)
            walked = sorted([*walked, replace(layout, cost=cost)], key=lambda layout: round(layout.cost, 6))
        return walked[0]

    def _is_overfull(self, task: SearchTask) -> bool:
        """Whether the furniture plainly cannot all fit, so that it is no use to try many orders."""
        example, stacks = self.example, self.relations.stacks
        standing = stacks[example.stacks.standing[stacks]]
        return bool(example.layout_boxes.area[standing].sum() > OVERFULL * task.space.floor.polygon.area)

    def _with_partners_next(self, groups: list[Group]) -> list[Group]:
        """The same order, but with a television straight after its sofa, before its wall is taken."""
        group_of = {stack: group for group in groups for stack in group.members}
        partner = dict(zip(*(self.relations.stacks[side].tolist() for side in self.relations.facing), strict=True))
        order: list[Group] = []
        for group in groups:
            order += [group, *(group_of[partner[stack]] for stack in group.members if stack in partner)]
        return list(dict.fromkeys(order))
