"""The joint search: a beam of partial layouts, extended one group at a time.

The paper places one stack after another at its best free place (section 6.1), which strands the last ones in a full
room. Here the best few partial layouts of every alignment are carried along, so that an early choice can lose to
another that leaves more room.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.indexing import Table, occurrences, stable_order
from ...geometry.plane import Motions
from ..example.groups import Group
from ..target.copies import Copies
from .access import Access, Paths
from .candidates import Candidates, cells
from .places import EmptyFloor
from .relations import Offer

# Costs, on the scale of the links' strengths.
PLACE_WEIGHT = 2.0  # for a stack that stands a floor's width from where it belongs
PAINT_WEIGHT = 20.0  # the same where paths and ponds are painted, since those have gone where the map says
TURN_WEIGHT = 0.25  # for a quarter turn from the way it should face
HANDEDNESS_COST = 0.1  # for a stack that is mirrored when the layout is not, or the other way round
SPLIT_COST = 0.3
UNREACHED_COST = 4.0  # for a stack that can no longer be walked up to, or a part of the floor that is closed off
LEFT_OUT_COST, LEADER_COST = 40.0, 400.0  # for any stack, and more for the most important, by the square of its share
ABSENT = -1
CELL = 0.4  # metres; of the places within one cell, a layout continues with only the best


@dataclass(frozen=True)
class Effort:
    width: int  # layouts kept for each alignment
    branches: int  # of which at most this many continue the same one
    places: int  # kept for each group and alignment
    step: float  # floor widths between the places that are tried away from the walls
    split_above: float  # a group that costs more than this for each stack is also tried in halves
    wall_step: float = 0.06  # metres between those along them; searches with the same step share their places
    walks: bool = False  # whether every partial layout is checked for paths from the door, which is slow
    leaves_walls: bool = False  # whether a standing stack may leave its wall, though the empty floor has one for it


@dataclass(frozen=True, eq=False)
class Beam(Table):
    """Partial layouts."""

    cost: Floats
    alignment: Ints  # which of the alignments each follows
    unreached: Ints  # how many stacks and parts of the floor that cannot be walked to are counted in the cost
    poses: Ints  # (s, n): for each arranged stack, its row in the search's pool, or ABSENT


class Search:
    """Passes of the beam over one target. `pool` holds every copy that any partial layout has used."""

    def __init__(self, places: EmptyFloor, access: Access, preferred: Sequence[Motions], effort: Effort) -> None:
        """`preferred` has, for each alignment, a motion for each arranged stack."""
        self.places, self.space, self.relations = places, places.space, places.relations
        self.effort, self.example = effort, places.space.example
        self.preferred = Motions.joined(preferred)[
            np.arange(len(preferred) * len(self.relations.stacks)).reshape(len(preferred), -1)
        ]
        self.pool = Copies.none()
        self._access, self._paths = access, Paths(self.space.floor, self.space.obstacles) if effort.walks else None
        self.unplaceable: set[int] = set()  # stacks with no proper place even on the empty floor
        self._found: dict[Group, tuple[Candidates, Floats]] = {}

    def start(self, costs: Floats, fixed: Copies) -> Beam:
        """One layout for each alignment, with only the fixed copies."""
        poses = np.full((len(costs), len(self.relations.stacks)), ABSENT)
        poses[:, self.relations.slot[fixed.stack]] = self._pooled(fixed)
        return Beam(costs, np.arange(len(costs)), np.zeros(len(costs), dtype=int), poses)

    def extend(self, beam: Beam, group: Group, limit: float) -> Beam:
        """The best ways to go on with one more group that cost less than a limit. No later group lowers a cost."""
        beam = self._extend(beam, group)
        if self._paths is not None and self._access.hinders(group.stacks):
            beam = beam[beam.cost < limit]
            counts = np.array([self._access.hindrances(self.space, self.copies(p), self._paths) for p in beam.poses])
            beam = replace(beam, cost=beam.cost + UNREACHED_COST * (counts - beam.unreached), unreached=counts)
        return beam[beam.cost < limit]

    def copies(self, poses: Ints) -> Copies:
        return self.pool[poses[poses != ABSENT]]

    def _extend(self, beam: Beam, group: Group) -> Beam:
        """Add a group: whole, or else in halves, or else not at all."""
        is_placeless = group.halves and not len(self._best_places(group)[0])  # its halves can still meet as they were
        whole = beam[:0] if is_placeless else self._add(beam, group)
        added_cost = whole.cost.min(initial=np.inf) - beam.cost.min()
        if group.halves and added_cost > self.effort.split_above * (1 + len(group.members)):
            split = self._extend(self._extend(beam, group.halves[0]), group.halves[1])
            return self._best(Beam.joined([whole, replace(split, cost=split.cost + SPLIT_COST)]))
        if group.halves or added_cost < LEFT_OUT_COST:
            return whole
        share = self.example.importance[group.stacks] / self.example.importance[self.relations.stacks].max()
        loss = (LEFT_OUT_COST + LEADER_COST * (share**2 + share / 4)).sum()
        return self._best(Beam.joined([whole, replace(beam, cost=beam.cost + loss)]))

    def _add(self, beam: Beam, group: Group) -> Beam:
        """The best ways to add a group as one rigid whole."""
        used, inverse = np.unique(beam.poses, return_inverse=True)
        present = np.zeros((len(beam), len(used)))
        present[np.arange(len(beam))[:, None], inverse.reshape(beam.poses.shape)] = 1
        old, present = self.pool[used[used != ABSENT]], present[:, used != ABSENT]
        offer = self._offer(beam, group, old)
        totals, motions = offer.costs, offer.motions
        if len(old) and len(motions):
            totals = self.relations.costs_among(offer, old, present, self.space)
        parents, chosen = self._choose(beam, totals, motions, group)
        distinct, chosen_rows = np.unique(chosen, return_inverse=True)
        rows = self._pooled(Copies.each(group.stacks, motions[distinct])).reshape(len(distinct), len(group.members))
        poses = beam.poses[parents]
        poses[:, self.relations.slot[group.stacks]] = rows[chosen_rows]
        return self._best(Beam(totals[parents, chosen], beam.alignment[parents], beam.unreached[parents], poses))

    def _choose(self, beam: Beam, totals: Floats, motions: Motions, group: Group) -> tuple[Ints, Ints]:
        """For each layout its best few candidates, no two of them in one cell."""
        if not len(motions):
            return np.empty(0, dtype=int), np.empty(0, dtype=int)
        leader, heading = group.members[0], self.space.heading
        places = (motions.points(self.example.centres[leader]) - self.space.outline.rings[0][0]) / heading
        size = max(CELL, self.space.width / 15)
        cell = cells(places, motions.directions(self.example.backs[leader]) / heading, size) * 2
        cell += motions.mirrored * (len(group.members) > 1)
        totals, rows, picks = np.round(totals, 6), np.arange(len(beam)), []
        for _ in range(self.effort.branches if len(beam) > len(self.preferred) else self.effort.width):
            best = totals.argmin(1)
            picks.append(np.stack([rows, best])[:, np.isfinite(totals[rows, best])])
            totals[cell[best, None] == cell] = np.inf
        parents, chosen = np.hstack(picks)
        return parents, chosen

    def _best(self, beam: Beam) -> Beam:
        beam = beam[stable_order(beam.cost)]
        return beam[occurrences(beam.alignment) < self.effort.width]

    def _offer(self, beam: Beam, group: Group, old: Copies) -> Offer:
        """The group's best places on the empty floor, and those by its partners among the `old` copies."""
        (found, costs), slot = self._best_places(group), self.relations.slot
        partners, beside = old[self.relations.related[slot[group.stacks]].any(0)[slot[old.stack]]], found[:0]
        if len(partners):
            beside = self.places.beside(group, partners)
            found, costs = Candidates.joined([beside, found]), np.hstack([self._costs(group, beside), costs])
        return Offer(group.stacks, found.motion, beam.cost[:, None] + costs[beam.alignment], len(beside))

    def _best_places(self, group: Group) -> tuple[Candidates, Floats]:
        """Where a group can stand on the empty floor, and the (alignments, places) costs."""
        if group not in self._found:
            self._found[group] = self._find_candidates(group)
        return self._found[group]

    def _find_candidates(self, group: Group) -> tuple[Candidates, Floats]:
        places, preferred = self.places, self.preferred[:, self.relations.slot[group.members[0]]]
        finder, found = places.finder(group), places.along_walls(group, preferred, self.effort.wall_step)
        if not finder.wall_bound:  # the floor has too many places to test them all
            loose = finder.on_floor(preferred, self.effort.step)
            loose = loose[_cheapest(self._preference_costs(group, loose.motion), 3 * self.effort.places)]
            found = Candidates.joined([places.fitting(group, loose), found])
        if self.effort.leaves_walls or (not len(found) and not group.halves):
            self.unplaceable.update(group.members)
            if finder.wall_bound and not self.example.stacks.hanging[group.stacks].any():
                found = places.fitting(group, finder.free_standing(preferred, self.effort.step))
        costs = self._costs(group, found)
        kept = _cheapest(costs, self.effort.places)
        return found[kept], costs[:, kept]

    def _costs(self, group: Group, found: Candidates) -> Floats:
        return found.cost + self._preference_costs(group, found.motion)

    def _preference_costs(self, group: Group, motions: Motions) -> Floats:
        """(alignments, places): how far the group's stacks are from where and how they belong."""
        slots = self.relations.slot[group.stacks]
        centres, backs = self.example.centres[group.stacks], self.example.backs[group.stacks]
        preferred, moved = self.preferred[:, None, slots], motions[:, None]
        away = np.abs(moved.points(centres) - preferred.points(centres)) / self.space.width
        turned = 1 - (moved.directions(backs) * preferred.directions(backs).conj()).real
        costs = (PLACE_WEIGHT if self.space.zones is None else PAINT_WEIGHT) * away * (
            0.5 + away
        ) + TURN_WEIGHT * turned
        return (costs + HANDEDNESS_COST * (moved.mirrored != preferred.mirrored)) @ self.relations.weights[slots]

    def _pooled(self, copies: Copies) -> Ints:
        self.pool = Copies.joined([self.pool, copies])
        return np.arange(len(self.pool) - len(copies), len(self.pool))


def _cheapest(costs: Floats, count: int) -> Ints:
    """The columns that are among the cheapest of any row, or tie with them."""
    if costs.shape[1] <= count:
        return np.arange(costs.shape[1])
    costs = np.round(costs, 6)
    return np.flatnonzero((costs <= np.partition(costs, count - 1)[:, count - 1 : count]).any(0))
