"""What the example's furniture has to do with each other, and the cost of changing that."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, clearances, collisions, gaps, near_pairs
from ...geometry.indexing import rows_of, totals
from ...geometry.plane import Motions, Points, distances, twist_angles
from ...geometry.transforms import QUARTER
from ..example.example import Example
from ..example.links import DRAWN_UP, Links
from ..example.neighbours import are_in_line, facing_pairs, least_of_each
from ..example.wall_contact import PARALLEL
from ..target.copies import Copies
from ..target.space import TargetSpace
from .buffers import find_buffers
from .middles import Middles

STILL_TOGETHER = 0.08  # metres by which a gap within a group may grow
STILL_FACING = np.radians(20)
NEAR_RANGE = 1.5  # metres; longer distances grow and shrink with the floor

# Costs, on the scale of the links' strengths.
LIKENESS_WEIGHT = 14.0  # for a stack whose distances to all others are out by the floor's width
CRAMPED_WEIGHT = 2.0  # for each metre of a buffer that is lost
REARRANGED_SHARE = 0.25  # of a link's strength, for stacks that stay together but not as they were
PARTED_SHARE = 1.3  # and more for those that do not
DRIFT_SHARES = (0, 0.3, 3), (0, 0.17, 0.3)  # and more still, by the metres between them
TWISTED_WEIGHT = 2.5  # for each radian by which a loose stack turns askew to its partner
RUG_WEIGHT = 2.5  # for each metre by which a rug slides under something
LINE_WEIGHT = 1.0  # for each stack of a group that leaves the line of a like group
FACING_WEIGHT, VIEW_WEIGHT = 2.0, 1.5

WEIGHED = 100  # of a layout's free places for a group, the most promising


class Offer(NamedTuple):
    """The places that some stacks may take as one."""

    stacks: Ints
    motions: Motions
    costs: Floats  # (layouts, places): of each layout with the stacks at each place, but for how they meet the others
    by_partners: int  # so many of the first places are there for the sake of links, and are always weighed in full


class Posed(NamedTuple):
    """Copies as they meet each other."""

    slots: Ints
    boxes: Boxes
    fronts: Points
    colliders: Boxes
    buffers: Boxes  # one a collider
    owners: Ints  # the copy of each collider


class Relations:
    """Arrays have a row, and matrices also a column, for each arranged stack; `slot` gives a stack's."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.stacks = stacks = np.array(
            [stack for group in example.groups.arranged for stack in group.members], dtype=int
        )
        self.slot = np.full(len(example), -1)
        self.slot[stacks] = np.arange(len(stacks))
        self.weights = np.clip(example.importance[stacks] ** 0.25, 0.6, 1.3)
        self.buffers = find_buffers(example, self.slot >= 0)  # one row a collider

        # How the stacks stand in the example.
        boxes = example.layout_boxes[stacks]
        self.square = example.outline.twists(boxes).real > PARALLEL  # to the nearest wall
        self.distances = np.abs(boxes.centre[:, None] - boxes.centre)
        self.gaps = gaps(boxes[:, None], boxes[None, :])
        self.twists = twist_angles(boxes.axis[:, None], boxes.axis)
        self.bearings = _bearings(boxes.centre[:, None], -example.backs[stacks, None], boxes.centre)

        # Which pairs have to do with each other.
        links = example.groups.links
        links = links[(self.slot[links.a] >= 0) & (self.slot[links.b] >= 0)]
        self.facing = _facing_slots(example, stacks)
        self.strengths = _link_strengths(links, self.slot, len(stacks))
        against = example.contact.against[stacks]
        self.is_loose = (self.strengths > 0) & ~(against[:, None] & against)  # linked, and not both turned by walls
        self.bearing_weights = _bearing_weights(example, links, self.facing, self.slot, len(stacks))
        self.line_weights = _line_weights(example, self.facing, self.slot, stacks)
        self.middles = Middles(example)
        self.related = (self.strengths + self.bearing_weights + self.bearing_weights.T + self.line_weights) > 0
        self.rug_pairs = _rug_pairs(example, stacks)

    def buffers_at(self, copies: Copies) -> tuple[Boxes, Ints]:
        """The free floor that copies had around them in the example, and to which of them each box belongs."""
        rows, which = rows_of(self.example.colliders.stack, copies.stack)
        return self.buffers[rows].moved(copies.motion[which]), which

    def costs_among(self, offer: Offer, old: Copies, present: Floats, space: TargetSpace) -> Floats:
        """(layouts, places): an offer's costs plus those of standing among the `old` copies `present` in each layout.

        Most places in a full room collide, and distances rule out most others, so only the rest is weighed in full.
        """
        stacks, motions, own, by_partners = offer
        new, by_place = Copies.each(stacks, motions), (len(motions), len(stacks), len(old))
        here, there = self._posed(new), self._posed(old)
        apart = ~self._as_one(self.example.centres[stacks[0]], motions, old.motion)
        i, j = collisions(here.colliders, there.colliders)
        collides = np.zeros(apart.shape)
        collides[here.owners[i] // len(stacks), there.owners[j]] = 1
        unlike = self._distance_costs(stacks, here, there, space).sum(1)
        costs = np.where(present @ (collides * apart).T > 0, np.inf, own + present @ unlike.T)
        if (others := costs[:, by_partners:]).shape[1] > WEIGHED:
            rounded = np.round(others, 6)
            others[rounded > np.partition(rounded, WEIGHED)[:, WEIGHED, None]] = np.inf
        wanted = np.repeat((np.isfinite(costs).T @ present > 0) & apart, len(stacks), axis=0)
        pairs = self._cramped_costs(here, there, wanted)
        linked = (self.related | self.rug_pairs)[self.slot[stacks, None], self.slot[old.stack]]
        if linked.any():
            a, b = np.divmod(np.flatnonzero(wanted.reshape(by_place) & linked), len(old))
            pairs[a, b] += self._link_costs(here, there, a, b)
        return costs + present @ pairs.reshape(by_place).sum(1).T

    def _posed(self, copies: Copies) -> Posed:
        example = self.example
        rows, owners = rows_of(example.colliders.stack, copies.stack)
        motions = copies.motion[owners]
        return Posed(
            self.slot[copies.stack],
            example.layout_boxes[copies.stack].moved(copies.motion),
            copies.motion.directions(-example.backs[copies.stack]),
            example.colliders.boxes[rows].moved(motions),
            self.buffers[rows].moved(motions),
            owners,
        )

    def _distance_costs(self, stacks: Ints, here: Posed, there: Posed, space: TargetSpace) -> Floats:
        """(places, stacks, old): for distances that differ from the example's."""
        i, j = self.slot[stacks, None], there.slots
        before = self.distances[i, j]
        wanted = before + (space.scale - 1) * np.maximum(before - NEAR_RANGE, 0)
        weights = LIKENESS_WEIGHT / self.weights.sum() / space.width**2 * self.weights[i] * self.weights[j]
        return weights * (distances(here.boxes.centre, there.boxes.centre).reshape(-1, *wanted.shape) - wanted) ** 2

    def _link_costs(self, new: Posed, old: Posed, a: Ints, b: Ints) -> Floats:
        """For pairs of rows of related copies: the cost of not standing to each other as in the example."""
        here, there, i, j = new.boxes[a], old.boxes[b], new.slots[a], old.slots[b]
        costs = self._gap_costs(i, j, gaps(here, there))
        if len(rows := np.flatnonzero(self.is_loose[i, j])):
            twists = twist_angles(here.axis[rows], there.axis[rows])
            costs[rows] += TWISTED_WEIGHT * np.abs(twists - self.twists[i[rows], j[rows]])
        if len(rows := np.flatnonzero(self.bearing_weights[i, j])):
            costs[rows] += self._bearing_costs(new, a[rows], j[rows], there.centre[rows])
        if len(rows := np.flatnonzero(self.bearing_weights[j, i])):
            costs[rows] += self._bearing_costs(old, b[rows], i[rows], here.centre[rows])
        if len(rows := np.flatnonzero(self.line_weights[i, j])):
            costs[rows] += self.line_weights[i[rows], j[rows]] * ~are_in_line(here[rows], there[rows])
        return costs

    def _gap_costs(self, i: Ints, j: Ints, gap: Floats) -> Floats:
        """For pairs of slots with a new gap: a link that is stretched or broken, and a rug that slides under."""
        before = self.gaps[i, j]
        growth = np.maximum(gap - before, 0)
        parted = PARTED_SHARE * (growth > STILL_TOGETHER + np.maximum(-before, 0))
        drift = np.interp(growth, *DRIFT_SHARES)
        slid_under = np.clip(np.minimum(before, 0) - gap, 0, 0.5)
        link_costs = self.strengths[i, j] * (REARRANGED_SHARE + parted + drift)
        return link_costs + RUG_WEIGHT * self.rug_pairs[i, j] * slid_under

    def _bearing_costs(self, viewers: Posed, rows: Ints, viewed: Ints, there: Points) -> Floats:
        """For some rows that no longer look as they did at the `viewed` slots, whose centres are `there`."""
        pair = viewers.slots[rows], viewed
        bearings = _bearings(viewers.boxes.centre[rows], viewers.fronts[rows], there)
        return self.bearing_weights[pair] * np.minimum(np.abs(bearings - self.bearings[pair]) / STILL_FACING / 1.5, 1)

    @staticmethod
    def _cramped_costs(new: Posed, old: Posed, wanted: Bools) -> Floats:
        """(n, m): for the buffers that the wanted pairs of copies take from each other."""
        kept = np.flatnonzero(np.take(wanted.any(1), new.owners))
        i, j = near_pairs(new.buffers[kept], old.buffers)
        pairs = new.owners[kept[i]] * wanted.shape[1] + old.owners[j]
        rows = np.flatnonzero(wanted.ravel()[pairs])
        i, j = kept[i[rows]], j[rows]
        spare = np.minimum(clearances(new.buffers[i], old.colliders[j]), clearances(old.buffers[j], new.colliders[i]))
        return totals(pairs[rows], CRAMPED_WEIGHT * np.maximum(-spare, 0), wanted.size).reshape(wanted.shape)

    @staticmethod
    def _as_one(centre: complex, new: Motions, old: Motions) -> Bools:
        """(n, m): whether two motions move a stack alike, so that what stands under both is as in the example."""
        as_one = distances(new.points(centre), old.points(centre)) < SLACK
        a, b = np.divmod(np.flatnonzero(as_one), len(old))
        as_one[a, b] = (new.mirrored[a] == old.mirrored[b]) & (np.abs(new.turn[a] - old.turn[b]) < SLACK)
        return as_one


def _facing_slots(example: Example, stacks: Ints) -> tuple[Ints, Ints]:
    """Indices into `stacks` of the pairs that look at each other across the floor, each both ways round."""
    if not len(stacks):
        return stacks, stacks
    pendant = example.stacks.hanging & ~example.contact.against
    has_front = ~example.stacks.flat & ~example.stacks.trees & ~pendant
    return facing_pairs(example.layout_boxes[stacks], -example.backs[stacks], has_front[stacks])


def _link_strengths(links: Links, slot: Ints, count: int) -> Floats:
    """(count, count): the strongest link between two slots, either way round."""
    strengths = np.zeros((count, count))
    np.maximum.at(strengths, (slot[links.a], slot[links.b]), links.strength)
    return np.maximum(strengths, strengths.T)


def _bearing_weights(example: Example, links: Links, facing: tuple[Ints, Ints], slot: Ints, count: int) -> Floats:
    """(count, count): how much it matters that the stack of a row still looks at that of a column."""
    weights = np.zeros((count, count))
    drawn_up = links[(links.strength >= DRAWN_UP) & ~example.contact.against[links.a]]
    weights[slot[drawn_up.a], slot[drawn_up.b]] = FACING_WEIGHT
    weights[facing] = np.maximum(weights[facing], VIEW_WEIGHT)
    return weights


def _line_weights(example: Example, facing: tuple[Ints, Ints], slot: Ints, stacks: Ints) -> Floats:
    """(n, n): how much it matters that a stack stays in line with what it faces, and a leader with the next like it."""
    groups = [group for group in example.groups.arranged if not example.contact.against[group.members[0]]]
    leaders = np.array([group.members[0] for group in groups], dtype=int)
    sizes = np.array([len(group.members) for group in groups])
    boxes, families = example.layout_boxes[leaders], example.roles.families[leaders]
    i, j = np.nonzero((families[:, None] == families) & are_in_line(boxes[:, None], boxes[None, :]))
    i, j = i[i != j], j[i != j]
    offsets = boxes[i].local(boxes.centre[j])
    ways = np.round(np.angle(offsets) / QUARTER).astype(int) % 4
    adjacent = least_of_each(4 * i + ways, np.abs(offsets), np.ones(len(i), dtype=bool))
    i, j = i[adjacent], j[adjacent]
    weights = np.zeros((len(stacks), len(stacks)))
    weights[facing] = LINE_WEIGHT * are_in_line(*(example.layout_boxes[stacks[side]] for side in facing))
    weights[slot[leaders[i]], slot[leaders[j]]] = LINE_WEIGHT * np.minimum(sizes[i], sizes[j])
    return np.maximum(weights, weights.T)


def _rug_pairs(example: Example, stacks: Ints) -> Bools:
    """(n, n): whether one of two stacks is a rug and the other may stand on it."""
    flat = example.stacks.flat[stacks]
    standing = ~flat & ~example.stacks.hanging[stacks]
    return (flat[:, None] & standing) | (standing[:, None] & flat)


def _bearings(eyes: Points, fronts: Points, goals: Points) -> Floats:
    """The unsigned angle between each front and the way to its goal."""
    return np.abs(np.angle((goals - eyes) * fronts.conj()))
