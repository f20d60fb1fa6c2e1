"""What the example's furniture has to do with each other, and the cost of changing that."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, clearances, collisions, gaps, near_pairs
from ...geometry.indexing import rows_of, totals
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
        self.twists = np.abs(np.angle(least_twist(boxes.axis[:, None] * boxes.axis.conj())))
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

    def overlaps(self, new: Copies, old: Copies) -> Bools:
        """(n, m): whether each new copy collides with each old one, other than as in the example."""
        new_colliders, new_owners = self.example.colliders.at(new.stack, new.motion)
        old_colliders, old_owners = self.example.colliders.at(old.stack, old.motion)
        i, j = collisions(new_colliders, old_colliders)
        overlaps = np.zeros((len(new), len(old)), dtype=bool)
        overlaps[new_owners[i], old_owners[j]] = True
        return overlaps & ~self._as_one(new, old)

    def pair_costs(self, new: Copies, old: Copies, wanted: Bools, width: float, scale: float) -> Floats:
        """(n, m): the cost of each new copy standing with each old one. It is complete only where it is `wanted`."""
        wanted = wanted & ~self._as_one(new, old)
        costs = self._distance_costs(new, old, width, scale) + self._cramped_costs(new, old, wanted)
        a, b = np.nonzero(wanted & (self.related | self.rug_pairs)[:, self.slot[old.stack]][self.slot[new.stack]])
        costs[a, b] += self._link_costs(new, old, a, b)
        return costs

    def _distance_costs(self, new: Copies, old: Copies, width: float, scale: float) -> Floats:
        """(n, m): for distances that differ from the example's, on a floor of some width and scale."""
        centres, i, j = self.example.centres, self.slot[new.stack], self.slot[old.stack]
        here, there = new.motion.points(centres[new.stack]), old.motion.points(centres[old.stack])
        wanted = self.distances + (scale - 1) * np.maximum(self.distances - NEAR_RANGE, 0)
        weights = LIKENESS_WEIGHT / self.weights.sum() / width**2 * self.weights[:, None] * self.weights
        return weights[:, j][i] * (np.abs(here[:, None] - there) - wanted[:, j][i]) ** 2

    def _link_costs(self, new: Copies, old: Copies, a: Ints, b: Ints) -> Floats:
        """For pairs of rows of related copies: the cost of not standing to each other as in the example."""
        boxes, i, j = self.example.layout_boxes, self.slot[new.stack][a], self.slot[old.stack][b]
        here, there = boxes[new.stack].moved(new.motion)[a], boxes[old.stack].moved(old.motion)[b]
        costs = self._gap_costs(i, j, gaps(here, there))
        rows = np.flatnonzero(self.is_loose[i, j])
        twists = np.abs(np.angle(least_twist(here.axis[rows] * there.axis[rows].conj())))
        costs[rows] += TWISTED_WEIGHT * np.abs(twists - self.twists[i[rows], j[rows]])
        rows = np.flatnonzero(self.bearing_weights[i, j])
        costs[rows] += self._bearing_costs(new[a[rows]], j[rows], here.centre[rows], there.centre[rows])
        rows = np.flatnonzero(self.bearing_weights[j, i])
        costs[rows] += self._bearing_costs(old[b[rows]], i[rows], there.centre[rows], here.centre[rows])
        rows = np.flatnonzero(self.line_weights[i, j])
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

    def _bearing_costs(self, viewers: Copies, viewed: Ints, here: Points, there: Points) -> Floats:
        """For copies that no longer look at the `viewed` slots as they did. The points are the centres of both."""
        pair = self.slot[viewers.stack], viewed
        bearings = _bearings(here, viewers.motion.directions(-self.example.backs[viewers.stack]), there)
        return self.bearing_weights[pair] * np.minimum(np.abs(bearings - self.bearings[pair]) / STILL_FACING / 1.5, 1)

    def _cramped_costs(self, new: Copies, old: Copies, wanted: Bools) -> Floats:
        """(n, m): for the buffers that the wanted pairs of copies take from each other."""
        new_buffers, new_owners = self.buffers_at(new)
        old_buffers, old_owners = self.buffers_at(old)
        i, j = near_pairs(new_buffers, old_buffers)
        pairs = new_owners[i] * len(old) + old_owners[j]
        rows = np.flatnonzero(wanted.ravel()[pairs])
        i, j = i[rows], j[rows]
        new_colliders = self.example.colliders.at(new.stack, new.motion)[0][i]
        old_colliders = self.example.colliders.at(old.stack, old.motion)[0][j]
        spare = np.minimum(clearances(new_buffers[i], old_colliders), clearances(old_buffers[j], new_colliders))
        return CRAMPED_WEIGHT * totals(pairs[rows], np.maximum(-spare, 0), wanted.size).reshape(wanted.shape)

    def _as_one(self, new: Copies, old: Copies) -> Bools:
        """(n, m): whether two copies stand to each other just as in the example, which makes any overlap its own."""
        stacks, of_new = np.unique(new.stack, return_inverse=True)
        here = new.motion.points(self.example.centres[new.stack])
        there = old.motion.points(self.example.centres[stacks, None])  # where each old motion would take each stack
        as_one = np.abs(here.real[:, None] - there.real[of_new]) < SLACK
        a, b = np.divmod(np.flatnonzero(as_one), len(old))
        own, other = new.motion[a], old.motion[b]
        alike = (own.mirrored == other.mirrored) & (np.abs(own.turn - other.turn) < SLACK)
        as_one[a, b] = alike & (np.abs(here[a] - there[of_new[a], b]) < SLACK)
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
