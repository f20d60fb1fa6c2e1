"""What the example's furniture has to do with each other, and the cost of changing that."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, clearances, gaps, near_pairs
from ...geometry.indexing import rows_of
from ...geometry.plane import Points, least_twist
from ...geometry.transforms import QUARTER
from ..example.example import Example
from ..example.links import DRAWN_UP, Links
from ..example.neighbours import are_in_line, facing_pairs, least_of_each
from ..example.wall_contact import PARALLEL
from ..target.copies import Copies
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
        self.bearings = _bearings(boxes.centre[:, None], -example.backs[stacks, None], boxes.centre)

        # Which pairs have to do with each other.
        links = example.groups.links
        links = links[(self.slot[links.a] >= 0) & (self.slot[links.b] >= 0)]
        self.facing = _facing_slots(example, stacks)
        self.strengths = _link_strengths(links, self.slot, len(stacks))
        self.bearing_weights = _bearing_weights(example, links, self.facing, self.slot, len(stacks))
        self.line_weights = _line_weights(example, self.facing, self.slot, stacks)
        self.middles = Middles(example)
        self.related = (self.strengths + self.bearing_weights + self.bearing_weights.T + self.line_weights) > 0
        self.rug_pairs = _rug_pairs(example, stacks)

    def buffers_at(self, copies: Copies) -> tuple[Boxes, Ints]:
        """The free floor that copies had around them in the example, and to which of them each box belongs."""
        rows, which = rows_of(self.example.colliders.stack, copies.stack)
        return self.buffers[rows].moved(copies.motion[which]), which

    def pair_costs(self, new: Copies, old: Copies, width: float, scale: float) -> tuple[Floats, Bools]:
        """(n, m): the cost of each new copy standing with each old one, and whether they collide."""
        costs = self._distance_costs(new, old, width, scale)
        a, b = np.nonzero((self.related | self.rug_pairs)[:, self.slot[old.stack]][self.slot[new.stack]])
        costs[a, b] += self._link_costs(new[a], old[b])
        near, other, cramped, colliding = self._close_pairs(new, old)
        costs += np.bincount(near * len(old) + other, cramped, costs.size).reshape(costs.shape)
        overlaps = np.zeros(costs.shape, dtype=bool)
        overlaps[near[colliding], other[colliding]] = True
        return costs, overlaps

    def _distance_costs(self, new: Copies, old: Copies, width: float, scale: float) -> Floats:
        """(n, m): for distances that differ from the example's, on a floor of some width and scale."""
        centres, i, j = self.example.centres, self.slot[new.stack], self.slot[old.stack]
        here, there = new.motion.points(centres[new.stack]), old.motion.points(centres[old.stack])
        wanted = self.distances + (scale - 1) * np.maximum(self.distances - NEAR_RANGE, 0)
        weights = LIKENESS_WEIGHT / self.weights.sum() / width**2 * self.weights[:, None] * self.weights
        return weights[:, j][i] * (np.abs(here[:, None] - there) - wanted[:, j][i]) ** 2

    def _link_costs(self, a: Copies, b: Copies) -> Floats:
        """For each of `a` and its related `b`: the cost of not standing to each other as in the example."""
        boxes = self.example.layout_boxes
        here, there = boxes[a.stack].moved(a.motion), boxes[b.stack].moved(b.motion)
        costs = self._gap_costs(self.slot[a.stack], self.slot[b.stack], gaps(here, there))
        costs += self._twist_costs(a.stack, b.stack, here.axis * there.axis.conj())
        costs += self._bearing_costs(a, b, here.centre, there.centre)
        costs += self._bearing_costs(b, a, there.centre, here.centre)
        costs += self.line_weights[self.slot[a.stack], self.slot[b.stack]] * ~are_in_line(here, there)
        return np.where(self._as_one(a, b), 0, costs)

    def _gap_costs(self, i: Ints, j: Ints, gap: Floats) -> Floats:
        """For pairs of slots with a new gap: a link that is stretched or broken, and a rug that slides under."""
        before = self.gaps[i, j]
        growth = np.maximum(gap - before, 0)
        parted = PARTED_SHARE * (growth > STILL_TOGETHER + np.maximum(-before, 0))
        drift = np.interp(growth, *DRIFT_SHARES)
        slid_under = np.clip(np.minimum(before, 0) - gap, 0, 0.5)
        link_costs = self.strengths[i, j] * (REARRANGED_SHARE + parted + drift)
        return link_costs + RUG_WEIGHT * self.rug_pairs[i, j] * slid_under

    def _twist_costs(self, a: Ints, b: Ints, turns: Points) -> Floats:
        """For linked stacks with a new turn between them, unless walls decide the turns of both."""
        against, axes = self.example.contact.against, self.example.layout_boxes.axis
        loose = (self.strengths[self.slot[a], self.slot[b]] > 0) & ~(against[a] & against[b])
        before = np.abs(np.angle(least_twist(axes[a] * axes[b].conj())))
        after = np.abs(np.angle(least_twist(turns)))
        return TWISTED_WEIGHT * loose * np.abs(after - before)

    def _bearing_costs(self, viewers: Copies, viewed: Copies, here: Points, there: Points) -> Floats:
        """For copies that no longer look at others as they did. The points are the centres of both."""
        pair = self.slot[viewers.stack], self.slot[viewed.stack]
        bearings = _bearings(here, viewers.motion.directions(-self.example.backs[viewers.stack]), there)
        return self.bearing_weights[pair] * np.minimum(np.abs(bearings - self.bearings[pair]) / STILL_FACING / 1.5, 1)

    def _close_pairs(self, new: Copies, old: Copies) -> tuple[Ints, Ints, Floats, Bools]:
        """Pairs of copies that come near each other, the cost of their lost buffers, and whether they collide."""
        new_buffers, new_owners = self.buffers_at(new)
        old_buffers, old_owners = self.buffers_at(old)
        i, j = near_pairs(new_buffers, old_buffers)
        a, b = new_owners[i], old_owners[j]
        new_colliders = self.example.colliders.at(new.stack, new.motion)[0][i]
        old_colliders = self.example.colliders.at(old.stack, old.motion)[0][j]
        colliding = gaps(new_colliders, old_colliders) < -SLACK
        spare = np.minimum(clearances(new_buffers[i], old_colliders), clearances(old_buffers[j], new_colliders))
        lost = np.maximum(-spare, 0)
        rows = np.flatnonzero(colliding | (lost > 0))
        rows = rows[~self._as_one(new[a[rows]], old[b[rows]])]
        return a[rows], b[rows], CRAMPED_WEIGHT * lost[rows], colliding[rows]

    def _as_one(self, a: Copies, b: Copies) -> Bools:
        """Whether two copies stand to each other just as in the example, so that their overlap is the example's."""
        centres = self.example.centres[a.stack]
        alike = (a.motion.mirrored == b.motion.mirrored) & (np.abs(a.motion.turn - b.motion.turn) < SLACK)
        return alike & (np.abs(a.motion.points(centres) - b.motion.points(centres)) < SLACK)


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
