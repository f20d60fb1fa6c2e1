"""The joint search: a beam of partial layouts, extended one group at a time.

The paper places one stack after another at its best free place (section 6.1), which strands the last ones in a full
room. Here the best few partial layouts of every alignment are carried along, so that an early choice can lose to
another that leaves more room.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import Table, occurrences, stable_order
from ...geometry.plane import Motions
from ..example.groups import Group
from ..outline.clearances import DOOR_SWING, door_clearances
from ..target.copies import Copies
from ..target.space import TargetSpace
from .access import Access, Paths
from .candidates import CandidateFinder, Candidates, cells
from .relations import CRAMPED_WEIGHT, Relations

# Costs, on the scale of the links' strengths.
PLACE_WEIGHT = 2.0  # for a stack that stands a floor's width from where it belongs
PAINT_WEIGHT = 20.0  # the same where paths and ponds are painted, since those have gone where the map says
TURN_WEIGHT = 0.25  # for a quarter turn from the way it should face
HANDEDNESS_COST = 0.1  # for a stack that is mirrored when the layout is not, or the other way round
DOORWAY_WEIGHT = 1.0  # for each metre by which a stack reaches into the swing of a door
WINDOW_WEIGHT = 3.0  # for a curtain a metre or more from any window
SPLIT_COST = 0.3
ASKEW_COST = 0.8  # for a stack that stood square to the nearest wall and is now well askew
UNREACHED_COST = 4.0  # for a stack that can no longer be walked up to, or a part of the floor that is closed off
LEFT_OUT_COST, LEADER_COST = 40.0, 400.0  # for any stack, and more for the most important, by the square of its share
ABSENT = -1
STACKS_AT_ONCE = 4  # of a group, tested for room; most places fail for the first few, which spares the others
CELL = 0.4  # metres; of the places within one cell, a layout continues with only the best


@dataclass(frozen=True)
class Effort:
    width: int  # layouts kept for each alignment
    branches: int  # of which at most this many continue the same one
    places: int  # kept for each group and alignment
    step: float  # metres along walls, and floor widths across the floor
    split_above: float  # a group that costs more than this for each stack is also tried in halves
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

    def __init__(
        self,
        space: TargetSpace,
        relations: Relations,
        access: Access,
        preferred: Sequence[Motions],
        effort: Effort,
        placeless: set[Group],
    ) -> None:
        """`preferred` has, for each alignment, a motion for each arranged stack.

        `placeless` gathers the groups that found no place whole. Later searches go straight to their halves, which
        can still meet as they were.
        """
        self._placeless = placeless
        self.space, self.relations, self.effort, self.example = space, relations, effort, space.example
        self.preferred = Motions.joined(preferred)[
            np.arange(len(preferred) * len(relations.stacks)).reshape(len(preferred), -1)
        ]
        self.pool = Copies.none()
        self._access, self._paths = access, Paths(space.floor, space.obstacles) if effort.walks else None
        self.unplaceable: set[int] = set()  # stacks with no proper place even on the empty floor
        self._swings = door_clearances(space.floor, DOOR_SWING)
        self._places: dict[tuple[int, ...], tuple[CandidateFinder, Candidates, Floats]] = {}

    def start(self, costs: Floats, fixed: Copies) -> Beam:
        """One layout for each alignment, with only the fixed copies."""
        poses = np.full((len(costs), len(self.relations.stacks)), ABSENT)
        poses[:, self.relations.slot[fixed.stack]] = self._pooled(fixed)
        return Beam(costs, np.arange(len(costs)), np.zeros(len(costs), dtype=int), poses)

    def extend(self, beam: Beam, group: Group) -> Beam:
        """The best ways to go on with one more group."""
        beam = self._extend(beam, group)
        if self._paths is None:
            return beam
        counts = np.array([self._access.hindrances(self.space, self.copies(p), self._paths) for p in beam.poses])
        return replace(beam, cost=beam.cost + UNREACHED_COST * (counts - beam.unreached), unreached=counts)

    def copies(self, poses: Ints) -> Copies:
        return self.pool[poses[poses != ABSENT]]

    def _extend(self, beam: Beam, group: Group) -> Beam:
        """Add a group: whole, or else in halves, or else not at all."""
        whole = beam[:0] if group in self._placeless else self._add(beam, group)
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
        found, own_costs = self._candidates(group, old)
        totals = beam.cost[:, None] + own_costs[beam.alignment]
        if len(old) and len(found):
            totals += self._pair_costs(_each(group.stacks, found.motion), len(found), old, present)
        parents, chosen = self._choose(beam, totals, found.motion, group)
        distinct, chosen_rows = np.unique(chosen, return_inverse=True)
        rows = self._pooled(_each(group.stacks, found.motion[distinct])).reshape(len(distinct), len(group.members))
        poses = beam.poses[parents]
        poses[:, self.relations.slot[group.stacks]] = rows[chosen_rows]
        return self._best(Beam(totals[parents, chosen], beam.alignment[parents], beam.unreached[parents], poses))

    def _pair_costs(self, new: Copies, places: int, old: Copies, present: Floats) -> Floats:
        """(layouts, places): the cost of a group's `new` copies among the `old` that are `present` in each layout.

        Most places in a full room collide, so pairs are weighed only where a layout leaves the place free.
        """
        relations, by_place = self.relations, (places, len(new) // places, len(old))
        is_free = present @ relations.overlaps(new, old).reshape(by_place).any(1).T == 0
        free = np.flatnonzero(is_free.any(0))
        rows = np.arange(len(new)).reshape(places, -1)[free].ravel()
        meets = np.repeat(is_free[:, free].T @ present > 0, by_place[1], axis=0)
        pairs = relations.pair_costs(new[rows], old, meets, self.space.width, self.space.scale)
        costs = np.zeros(is_free.shape)
        costs[:, free] = present @ pairs.reshape(len(free), *by_place[1:]).sum(1).T
        return np.where(is_free, costs, np.inf)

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

    def _candidates(self, group: Group, old: Copies) -> tuple[Candidates, Floats]:
        """Places where a group can stand, and their (alignments, places) costs."""
        if group.members not in self._places:
            self._places[group.members] = self._find_candidates(group)
        finder, found, costs = self._places[group.members]
        slot = self.relations.slot
        partners = old[self.relations.related[slot[group.stacks]].any(0)[slot[old.stack]]]
        if not len(partners):
            return found, costs
        beside, beside_costs = self._assess(group, finder.beside(partners))
        return Candidates.joined([beside, found]), np.hstack([beside_costs, costs])

    def _find_candidates(self, group: Group) -> tuple[CandidateFinder, Candidates, Floats]:
        example, preferred = self.example, self.preferred[:, self.relations.slot[group.members[0]]]
        mirrorings = [False, True] if example.mirrorable[group.stacks].all() else [False]
        finder = CandidateFinder(self.space, group.stacks, mirrorings)
        found = finder.everywhere(preferred, self.effort.step)
        if not finder.wall_bound:  # the floor has too many places to test them all
            found = found[_cheapest(self._preference_costs(group, found.motion), 3 * self.effort.places)]
        found, costs = self._assess(group, found)
        if self.effort.leaves_walls or (not len(found) and not group.halves):
            self.unplaceable.update(group.members)
            if finder.wall_bound and not example.stacks.hanging[group.stacks].any():
                found, costs = self._assess(group, finder.free_standing(preferred, self.effort.step))
        if not len(found) and group.halves:
            self._placeless.add(group)
        kept = _cheapest(costs, self.effort.places)
        return finder, found[kept], costs[:, kept]

    def _assess(self, group: Group, found: Candidates) -> tuple[Candidates, Floats]:
        """Those candidates that fit the empty floor, and their costs."""
        costs = np.zeros(len(found))
        for stacks in np.split(group.stacks, range(STACKS_AT_ONCE, len(group.stacks), STACKS_AT_ONCE)):
            copies, sags = _each(stacks, found.motion), np.repeat(found.sag, len(stacks))
            costs += self.space.costs(copies.stack, copies.motion, sags).reshape(-1, len(stacks)).sum(1)
            found, costs = found[np.isfinite(costs)], costs[np.isfinite(costs)]
            if not len(found):
                return found, np.empty((len(self.preferred), 0))
        costs += self._comfort_costs(_each(group.stacks, found.motion)).reshape(len(found), -1).sum(1)
        return found, costs + self._preference_costs(group, found.motion)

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

    def _comfort_costs(self, copies: Copies) -> Floats:
        """For each copy: its buffer lost, a door's swing taken, a window or a middle left, a turn askew."""
        space = self.space
        buffers, which = self.relations.buffers_at(copies)
        costs = CRAMPED_WEIGHT * _intrusions(buffers, Boxes.joined([space.outline.edges.boxes, space.obstacles]))
        colliders = self.example.colliders.at(copies.stack, copies.motion)[0]
        costs += DOORWAY_WEIGHT * _intrusions(colliders, self._swings)
        curtains = self.example.curtains[copies.stack[which]]
        if len(space.windows) and curtains.any():
            distances = np.abs(colliders.centre[curtains, None] - space.windows.centre).min(1)
            costs[curtains] += WINDOW_WEIGHT * np.minimum(distances, 1)
        boxes = self.example.layout_boxes[copies.stack].moved(copies.motion)
        askew = (
            np.abs(np.angle(space.outline.twists(boxes)))
            / (np.pi / 4)
            * self.relations.square[self.relations.slot[copies.stack]]
        )
        off_middle = self.relations.middles.costs(space, copies)
        return np.bincount(which, costs, len(copies)) + ASKEW_COST * np.minimum(2 * askew, 1) + off_middle

    def _pooled(self, copies: Copies) -> Ints:
        self.pool = Copies.joined([self.pool, copies])
        return np.arange(len(self.pool) - len(copies), len(self.pool))


def _each(stacks: Ints, motions: Motions) -> Copies:
    """Every stack under the first motion, then under the next, and so on."""
    rows = np.repeat(np.arange(len(motions)), len(stacks))
    return Copies.first(np.tile(stacks, len(motions)), motions[rows])


def _cheapest(costs: Floats, count: int) -> Ints:
    """The columns that are among the cheapest of any row, or tie with them."""
    if costs.shape[1] <= count:
        return np.arange(costs.shape[1])
    costs = np.round(costs, 6)
    return np.flatnonzero((costs <= np.partition(costs, count - 1)[:, count - 1 : count]).any(0))


def _intrusions(boxes: Boxes, others: Boxes) -> Floats:
    """How deep any of the others reaches into each box."""
    i, j = near_pairs(boxes, others)
    depths = np.zeros(len(boxes))
    np.maximum.at(depths, i, -gaps(boxes[i], others[j]))
    return depths
