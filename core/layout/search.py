"""The joint search: a beam of partial layouts, extended one group at a time.

The paper places one thing after another at its best free place (section 6.1), which strands the last ones in a full
room. Here the best few partial layouts of every alignment are carried along, so that an early choice can lose to
another that leaves more room.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.boxes import Boxes, gaps, near_pairs
from ..geometry.indexing import Table, occurrences, stable_order
from ..geometry.plane import Motions
from .access import Access, Paths
from .candidates import Candidates, Prospector, cells
from .copies import Copies
from .groups import Group
from .openings import DOOR_SWING, door_zones
from .relations import CRAMPED_WEIGHT, Relations
from .site import Site

# Costs, on the scale of the links' strengths.
PLACE_WEIGHT = 2.0  # for a piece that stands a floor's width from where it belongs
PAINT_WEIGHT = 20.0  # the same where paths and ponds are painted, since those have gone where the map says
TURN_WEIGHT = 0.25  # for a quarter turn from the way it should face
HANDEDNESS_COST = 0.1  # for a piece that is mirrored when the layout is not, or the other way round
DOORWAY_WEIGHT = 1.0  # for each metre by which a piece reaches into the swing of a door
WINDOW_WEIGHT = 3.0  # for a curtain a metre or more from any window
SPLIT_COST = 0.3
ASKEW_COST = 0.8  # for a piece that stood square to the nearest wall and is now well askew
UNREACHED_COST = 4.0  # for a piece that can no longer be walked up to
LEFT_OUT_COST, LEADER_COST = 40.0, 400.0  # for any piece, and more for the most important, by the square of its share
ABSENT = -1
CELL = 0.4  # metres; of the places within one cell, a layout continues with only the best


@dataclass(frozen=True)
class Effort:
    width: int  # layouts kept for each alignment
    branches: int  # of which at most this many continue the same one
    places: int  # kept for each group and alignment
    step: float  # metres along walls, and floor widths across the floor
    regret: float  # a group that costs more than this for each piece is also tried in halves
    walks: bool = False  # whether every partial layout is checked for paths from the door, which is slow


@dataclass(frozen=True, eq=False)
class Beam(Table):
    """Partial layouts."""

    cost: Floats
    guide: Ints  # which of the alignments each follows
    unreached: Ints  # how many pieces that cannot be walked up to are counted in the cost
    poses: Ints  # (s, n): for each arranged piece, its row in the search's pool, or ABSENT


class Search:
    def __init__(
        self, site: Site, relations: Relations, access: Access, wishes: Sequence[Motions], effort: Effort
    ) -> None:
        """`wishes` has, for each alignment, a motion for each arranged piece."""
        self.site, self.relations, self.effort, self.example = site, relations, effort, site.example
        self.wishes = Motions.joined(wishes)[np.arange(len(wishes) * len(relations.pieces)).reshape(len(wishes), -1)]
        self.pool = Copies.none()
        self._access, self._paths = access, Paths(site.floor, site.obstacles) if effort.walks else None
        self.homeless: set[int] = set()  # pieces with no proper place even on the empty floor
        self._swings = door_zones(site.floor, DOOR_SWING)
        self._places: dict[tuple[int, ...], tuple[Prospector, Candidates, Floats]] = {}

    def start(self, costs: Floats, fixed: Copies) -> Beam:
        """One layout for each alignment, with only the fixed copies."""
        poses = np.full((len(costs), len(self.relations.pieces)), ABSENT)
        poses[:, self.relations.slot[fixed.piece]] = self._pooled(fixed)
        return Beam(costs, np.arange(len(costs)), np.zeros(len(costs), dtype=int), poses)

    def extend(self, beam: Beam, group: Group) -> Beam:
        """The best ways to go on with one more group."""
        beam = self._extend(beam, group)
        if self._paths is None:
            return beam
        counts = np.array([len(self._access.unreached(self.site, self.copies(p), self._paths)) for p in beam.poses])
        return replace(beam, cost=beam.cost + UNREACHED_COST * (counts - beam.unreached), unreached=counts)

    def copies(self, poses: Ints) -> Copies:
        return self.pool[poses[poses != ABSENT]]

    def _extend(self, beam: Beam, group: Group) -> Beam:
        """Add a group: whole, or else in halves, or else not at all."""
        whole = self._add(beam, group)
        regret = whole.cost.min(initial=np.inf) - beam.cost.min()
        if group.halves and regret > self.effort.regret * (1 + len(group.members)):
            split = self._extend(self._extend(beam, group.halves[0]), group.halves[1])
            return self._best(Beam.joined([whole, replace(split, cost=split.cost + SPLIT_COST)]))
        if group.halves or regret < LEFT_OUT_COST:
            return whole
        share = self.example.importance[group.pieces] / self.example.importance[self.relations.pieces].max()
        loss = (LEFT_OUT_COST + LEADER_COST * (share**2 + share / 4)).sum()
        return self._best(Beam.joined([whole, replace(beam, cost=beam.cost + loss)]))

    def _add(self, beam: Beam, group: Group) -> Beam:
        """The best ways to add a group as one rigid body."""
        used, inverse = np.unique(beam.poses, return_inverse=True)
        present = np.zeros((len(beam), len(used)))
        present[np.arange(len(beam))[:, None], inverse.reshape(beam.poses.shape)] = 1
        old, present = self.pool[used[used != ABSENT]], present[:, used != ABSENT]
        found, own_costs = self._candidates(group, old)
        totals = beam.cost[:, None] + own_costs[beam.guide]
        if len(old) and len(found):
            costs, collides = self.relations.pair_costs(
                _each(group, found.motion), old, self.site.width, self.site.scale
            )
            by_candidate = (len(found), len(group.members), len(old))
            totals += present @ costs.reshape(by_candidate).sum(1).T
            totals[present @ collides.reshape(by_candidate).any(1).T > 0] = np.inf
        parents, chosen = self._choose(beam, totals, found.motion, group)
        distinct, chosen_rows = np.unique(chosen, return_inverse=True)
        rows = self._pooled(_each(group, found.motion[distinct])).reshape(len(distinct), len(group.members))
        poses = beam.poses[parents]
        poses[:, self.relations.slot[group.pieces]] = rows[chosen_rows]
        return self._best(Beam(totals[parents, chosen], beam.guide[parents], beam.unreached[parents], poses))

    def _choose(self, beam: Beam, totals: Floats, motions: Motions, group: Group) -> tuple[Ints, Ints]:
        """For each layout its best few candidates, no two of them in one cell."""
        if not len(motions):
            return np.empty(0, dtype=int), np.empty(0, dtype=int)
        leader, heading = group.members[0], self.site.heading
        places = (motions.points(self.example.centres[leader]) - self.site.walls.rings[0][0]) / heading
        size = max(CELL, self.site.width / 15)
        cell = cells(places, motions.directions(self.example.backs[leader]) / heading, size) * 2
        cell += motions.mirrored * (len(group.members) > 1)
        totals, rows, picks = np.round(totals, 6), np.arange(len(beam)), []
        for _ in range(self.effort.branches if len(beam) > len(self.wishes) else self.effort.width):
            best = totals.argmin(1)
            picks.append(np.stack([rows, best])[:, np.isfinite(totals[rows, best])])
            totals[cell[best, None] == cell] = np.inf
        parents, chosen = np.hstack(picks)
        return parents, chosen

    def _best(self, beam: Beam) -> Beam:
        beam = beam[stable_order(beam.cost)]
        return beam[occurrences(beam.guide) < self.effort.width]

    def _candidates(self, group: Group, old: Copies) -> tuple[Candidates, Floats]:
        """Places where a group can stand, and their (alignments, places) costs."""
        if group.members not in self._places:
            self._places[group.members] = self._prospect(group)
        prospector, found, costs = self._places[group.members]
        slot = self.relations.slot
        partners = old[self.relations.related[slot[group.pieces]].any(0)[slot[old.piece]]]
        if not len(partners):
            return found, costs
        beside, beside_costs = self._assess(group, prospector.beside(partners))
        return Candidates.joined([beside, found]), np.hstack([beside_costs, costs])

    def _prospect(self, group: Group) -> tuple[Prospector, Candidates, Floats]:
        example, wishes = self.example, self.wishes[:, self.relations.slot[group.members[0]]]
        mirrorings = [False, True] if example.mirrorable[group.pieces].all() else [False]
        prospector = Prospector(self.site, group.pieces, mirrorings)
        found = prospector.everywhere(wishes, self.effort.step)
        if not prospector.bound:  # the floor has too many places to test them all
            found = found[_cheapest(self._wish_costs(group, found.motion), 3 * self.effort.places)]
        found, costs = self._assess(group, found)
        if not len(found) and not group.halves:
            self.homeless.update(group.members)
            if prospector.bound and not example.pieces.hanging[group.pieces].any():
                found, costs = self._assess(group, prospector.adrift(wishes, self.effort.step))
        kept = _cheapest(costs, self.effort.places)
        return prospector, found[kept], costs[:, kept]

    def _assess(self, group: Group, found: Candidates) -> tuple[Candidates, Floats]:
        """Those candidates that fit the empty floor, and their costs."""
        count, copies = len(group.members), _each(group, found.motion)
        costs = self.site.costs(copies.piece, copies.motion, np.repeat(found.sag, count)).reshape(-1, count).sum(1)
        found, costs = found[np.isfinite(costs)], costs[np.isfinite(costs)]
        costs += self._comfort_costs(_each(group, found.motion)).reshape(-1, count).sum(1)
        return found, costs + self._wish_costs(group, found.motion)

    def _wish_costs(self, group: Group, motions: Motions) -> Floats:
        """(alignments, places): how far the group's pieces are from where and how they belong."""
        slots = self.relations.slot[group.pieces]
        centres, backs = self.example.centres[group.pieces], self.example.backs[group.pieces]
        wishes, moved = self.wishes[:, None, slots], motions[:, None]
        away = np.abs(moved.points(centres) - wishes.points(centres)) / self.site.width
        turned = 1 - (moved.directions(backs) * wishes.directions(backs).conj()).real
        costs = (PLACE_WEIGHT if self.site.zones is None else PAINT_WEIGHT) * away * (0.5 + away) + TURN_WEIGHT * turned
        return (costs + HANDEDNESS_COST * (moved.mirrored != wishes.mirrored)) @ self.relations.weights[slots]

    def _comfort_costs(self, copies: Copies) -> Floats:
        """For each copy: elbow room lost, a door's swing taken, a curtain astray, a turn askew."""
        site = self.site
        halos, which = self.relations.halos_at(copies)
        costs = CRAMPED_WEIGHT * _intrusions(halos, Boxes.joined([site.walls.edges.boxes, site.obstacles]))
        solids = self.example.solids_at(copies.piece, copies.motion)[0]
        costs += DOORWAY_WEIGHT * _intrusions(solids, self._swings)
        curtains = self.example.curtains[copies.piece[which]]
        if len(site.windows) and curtains.any():
            distances = np.abs(solids.centre[curtains, None] - site.windows.centre).min(1)
            costs[curtains] += WINDOW_WEIGHT * np.minimum(distances, 1)
        boxes = self.example.boxes[copies.piece].moved(copies.motion)
        askew = (
            np.abs(np.angle(site.walls.twists(boxes)))
            / (np.pi / 4)
            * self.relations.square[self.relations.slot[copies.piece]]
        )
        return np.bincount(which, costs, len(copies)) + ASKEW_COST * np.minimum(2 * askew, 1)

    def _pooled(self, copies: Copies) -> Ints:
        self.pool = Copies.joined([self.pool, copies])
        return np.arange(len(self.pool) - len(copies), len(self.pool))


def _each(group: Group, motions: Motions) -> Copies:
    """Every piece of a group under the first motion, then under the next, and so on."""
    rows = np.repeat(np.arange(len(motions)), len(group.members))
    return Copies.first(np.tile(group.pieces, len(motions)), motions[rows])


def _cheapest(costs: Floats, count: int) -> Ints:
    """The columns that are among the cheapest of any row."""
    return np.unique(stable_order(costs)[:, :count])


def _intrusions(boxes: Boxes, others: Boxes) -> Floats:
    """How deep any of the others reaches into each box."""
    i, j = near_pairs(boxes, others)
    depths = np.zeros(len(boxes))
    np.maximum.at(depths, i, -gaps(boxes[i], others[j]))
    return depths
