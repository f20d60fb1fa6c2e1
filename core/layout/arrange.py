"""Runs the joint search as often and as widely as a room needs, and ranks what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..steps import Progress, Steps
from .access import reachable
from .boxes import Boxes
from .example import Example
from .groups import Group
from .guide import Guide
from .plane import Copies, Motions, ranking
from .relations import Relations
from .search import ABSENT, Beam, Effort, Search
from .site import Site

PREVIEW = Effort(width=4, branches=2, places=40, step=0.12, regret=np.inf)
SCOUTING = Effort(width=3, branches=2, places=40, step=0.1, regret=2.0)
USUAL = Effort(width=16, branches=4, places=150, step=0.06, regret=0.8)
THOROUGH = Effort(width=24, branches=5, places=400, step=0.035, regret=0.8)
RETRIES = 3
ALIGNMENT_WEIGHT = 0.6  # for each piece, and each unit of the alignment's own cost
RANK_COST = 0.02  # keeps the order of alignments that tie
UNREACHED_COST = 2.0  # for each piece that can no longer be walked up to
WALK_CHECKS = 12


@dataclass(frozen=True, eq=False)
class Arrangement:
    guide: Guide
    cost: float
    copies: Copies
    left_out: Ints
    homeless: frozenset[int]  # pieces that fit nowhere even on the empty floor
    unreached: Ints | None = None  # pieces that can no longer be walked up to; None until that is checked


class Arranger:
    """Arranges one example's furniture on any site."""

    def __init__(self, example: Example) -> None:
        self.example, self.relations = example, Relations(example)
        self.order = self._with_partners_next(example.arranged)

    def alignment_costs(self, guides: Sequence[Guide]) -> Floats:
        weight = ALIGNMENT_WEIGHT * (2 + self.relations.weights.sum())
        return np.array([weight * guide.alignment.cost + RANK_COST * rank for rank, guide in enumerate(guides)])

    def search(
        self,
        site: Site,
        guides: Sequence[Guide],
        wishes: Sequence[Motions],
        effort: Effort,
        order: Sequence[Group],
        fixed: Copies,
    ) -> Steps[list[Arrangement]]:
        """One pass of the beam over some groups, best layout first."""
        search = Search(site, self.relations, wishes, effort)
        beam: Beam = search.start(self.alignment_costs(guides), fixed)
        for done, extended in enumerate(search.run(beam, order)):
            beam = extended
            if done % 8 == 7 or effort is THOROUGH:
                yield Progress(f"Arranging {site.floor.name}", 0.5 * done / len(order))
        wanted = self.relations.slot[[piece for group in order for piece in group.members]]
        return [
            Arrangement(
                guides[beam.guide[row]],
                float(beam.cost[row]),
                search.copies(beam.poses[row]),
                self.relations.pieces[wanted[beam.poses[row, wanted] == ABSENT]],
                frozenset(search.homeless),
            )
            for row in ranking(beam.cost)
        ]

    def solve(
        self, site: Site, guides: Sequence[Guide], wishes: Sequence[Motions], order: Sequence[Group], fixed: Copies
    ) -> Steps[list[Arrangement]]:
        """Search, and while something is left out, search more widely with its group moved up the order."""
        found = yield from self.search(site, guides, wishes, USUAL, order, fixed)
        latest = found[0]
        for attempt in range(RETRIES):
            if not len(latest.left_out) or (attempt and set(found[0].left_out) <= latest.homeless):
                break
            order = sorted(order, key=lambda group: not np.isin(group.pieces, latest.left_out).any())
            again = yield from self.search(site, guides, wishes, THOROUGH, order, fixed)
            latest = again[0]
            found = sorted(again + found, key=lambda arrangement: round(arrangement.cost, 6))
        return self._by_access(site, found)

    def _by_access(self, site: Site, found: list[Arrangement]) -> list[Arrangement]:
        """The same layouts, but first the best of those that can be walked through."""
        best: Arrangement | None = None
        for arrangement in found[:WALK_CHECKS]:
            if best and (best.cost <= arrangement.cost or len(arrangement.left_out) > len(best.left_out)):
                break
            unreached = self.unreached(site, arrangement.copies)
            cost = arrangement.cost + UNREACHED_COST * len(unreached)
            if best is None or cost < best.cost:
                best = replace(arrangement, cost=cost, unreached=unreached)
        return [best, *found] if best else found

    def unreached(self, site: Site, copies: Copies) -> Ints:
        """The pieces that could be walked up to in the example, and here cannot."""
        if not site.floor.doors or not len(copies):
            return np.empty(0, dtype=int)
        solids = Boxes.joined([self.example.solids_at(copies.piece, copies.motion)[0], site.obstacles])
        reached = reachable(site.floor, self.example.boxes[copies.piece].moved(copies.motion), solids)
        return copies.piece[~reached & self._reached[self.relations.slot[copies.piece]]]

    @cached_property
    def _reached(self) -> Bools:
        example, pieces = self.example, self.relations.pieces
        solids = example.solids[self.relations.slot[example.solid_pieces] >= 0]
        standing = ~example.pieces.flat[pieces] & ~example.pieces.hanging[pieces]
        return standing & reachable(example.floor, example.boxes[pieces], solids)

    def _with_partners_next(self, groups: list[Group]) -> list[Group]:
        """The same order, but with a television straight after its sofa, before its wall is taken."""
        group_of = {piece: group for group in groups for piece in group.members}
        partner = dict(zip(*(self.relations.pieces[side].tolist() for side in self.relations.views), strict=True))
        order: list[Group] = []
        for group in groups:
            order += [group, *(group_of[partner[piece]] for piece in group.members if piece in partner)]
        return list(dict.fromkeys(order))
