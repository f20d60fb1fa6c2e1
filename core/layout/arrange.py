"""Runs the joint search as often and as widely as a room needs, and picks the best that it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..geometry.indexing import stable_order
from ..steps import Progress, Steps
from .access import Access
from .copies import Copies
from .example import Example
from .groups import Group
from .guide import Guide
from .relations import Relations
from .search import ABSENT, UNREACHED_COST, Effort, Search
from .site import Site

PREVIEW = Effort(width=5, branches=3, places=100, step=0.1, regret=2.0)
SCOUTING = Effort(width=3, branches=2, places=40, step=0.1, regret=2.0)
USUAL = Effort(width=16, branches=4, places=150, step=0.06, regret=0.8)
WALKING = Effort(width=6, branches=6, places=300, step=0.06, regret=0.8, walks=True)
THOROUGH = Effort(width=16, branches=5, places=400, step=0.035, regret=0.8)

FINALISTS = 2  # alignments that the forest is asked about; twice as many if something is left out
RETRIES = 3
OVERFULL = 0.7  # the share of a floor that furniture can cover and leave a door free
ALIGNMENT_WEIGHT = 0.6  # for each piece, and each unit of the alignment's own cost
RANK_COST = 0.02  # keeps the order of alignments that tie
WALK_CHECKS = 6  # finished layouts that are tried before searching again


@dataclass(frozen=True, eq=False)
class Arrangement:
    guide: Guide
    cost: float
    copies: Copies
    left_out: Ints
    homeless: frozenset[int]  # pieces with no proper place even on the empty floor


@dataclass(frozen=True, eq=False)
class Task:
    """Groups to place on a site, in order."""

    site: Site
    order: Sequence[Group]
    fixed: Copies  # furniture that stays where it is
    preferred: Copies  # places that override the guide's


class Arranger:
    """Arranges one example's furniture on any site."""

    def __init__(self, example: Example) -> None:
        self.example, self.relations = example, Relations(example)
        self.access = Access(example, self.relations.pieces)
        self.order = self._with_partners_next(example.arranged)

    def arrange(self, site: Site, guides: Sequence[Guide], quick: bool) -> Steps[Arrangement]:
        """Scout every alignment roughly, then search the most promising."""
        task = Task(site, self.order, Copies.none(), Copies.none())
        rough = {Guide(site, guide.alignment, "box"): guide for guide in guides}
        if quick:
            return (yield from self._search(task, list(rough)[:FINALISTS], PREVIEW))[0]
        if len(guides) > FINALISTS:
            scouted = yield from self._search(task, list(rough), SCOUTING)
            guides = list(dict.fromkeys([*(rough[found.guide] for found in scouted), *guides]))
        return (yield from self.solve(task, guides))

    def solve(self, task: Task, guides: Sequence[Guide]) -> Steps[Arrangement]:
        """Search; while something is left out, search more widely with its group first; then open up paths."""
        found = yield from self._search(task, guides[:FINALISTS], USUAL)
        latest, best_task = found[0], task
        for attempt in range(RETRIES):
            stranded = set(latest.left_out.tolist()) - (latest.homeless if attempt else set())
            if not stranded or not len(found[0].left_out):
                break
            if attempt or not self._is_overfull(task):
                task = replace(task, order=sorted(task.order, key=lambda group: stranded.isdisjoint(group.members)))
            again = yield from self._search(task, guides[: 2 * FINALISTS], THOROUGH)
            latest = again[0]
            if latest.cost < found[0].cost:
                found, best_task = again, task
            elif self._is_overfull(task):
                break
        best = self._best_walked(task.site, found)
        if best.cost > found[0].cost + UNREACHED_COST / 2:
            again = yield from self._search(best_task, guides[: 2 * FINALISTS], WALKING)
            if again[0].cost < best.cost and len(again[0].left_out) <= len(best.left_out):
                return again[0]
        return best

    def _search(self, task: Task, guides: Sequence[Guide], effort: Effort) -> Steps[list[Arrangement]]:
        """One pass of the beam, best layout first."""
        relations = self.relations
        wishes = [guide.wishes(relations.pieces) for guide in guides]
        for motions in wishes:
            motions[relations.slot[task.preferred.piece]] = task.preferred.motion
        search = Search(task.site, relations, self.access, wishes, effort)
        weight = ALIGNMENT_WEIGHT * (2 + relations.weights.sum())
        costs = np.array([weight * guide.alignment.cost + RANK_COST * rank for rank, guide in enumerate(guides)])
        beam = search.start(costs, task.fixed)
        for done, group in enumerate(task.order):
            beam = search.extend(beam, group)
            yield Progress(f"Arranging {task.site.floor.name}", 0.5 * done / len(task.order))
        wanted = relations.slot[[piece for group in task.order for piece in group.members]]
        return [
            Arrangement(
                guides[beam.guide[row]],
                float(beam.cost[row]),
                search.copies(beam.poses[row]),
                relations.pieces[wanted[beam.poses[row, wanted] == ABSENT]],
                frozenset(search.homeless),
            )
            for row in stable_order(beam.cost)
        ]

    def _best_walked(self, site: Site, found: list[Arrangement]) -> Arrangement:
        """The best of the first few layouts, once pieces that cannot be walked up to are counted."""
        walked: list[Arrangement] = []
        for layout in found[:WALK_CHECKS]:
            if walked and (walked[0].cost <= layout.cost or len(layout.left_out) > len(found[0].left_out)):
                break
            cost = layout.cost + UNREACHED_COST * len(self.access.unreached(site, layout.copies))
            walked = sorted([*walked, replace(layout, cost=cost)], key=lambda layout: round(layout.cost, 6))
        return walked[0]

    def _is_overfull(self, task: Task) -> bool:
        """Whether the furniture plainly cannot all fit, so that it is no use to try many orders."""
        example, pieces = self.example, self.relations.pieces
        standing = pieces[~example.pieces.flat[pieces] & ~example.pieces.hanging[pieces]]
        return bool(example.boxes.area[standing].sum() > OVERFULL * task.site.floor.polygon.area)

    def _with_partners_next(self, groups: list[Group]) -> list[Group]:
        """The same order, but with a television straight after its sofa, before its wall is taken."""
        group_of = {piece: group for group in groups for piece in group.members}
        partner = dict(zip(*(self.relations.pieces[side].tolist() for side in self.relations.views), strict=True))
        order: list[Group] = []
        for group in groups:
            order += [group, *(group_of[partner[piece]] for piece in group.members if piece in partner)]
        return list(dict.fromkeys(order))
