"""What the example's furniture has to do with each other, and the cost of changing that."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import SLACK, Boxes, clearances, collisions, gaps, near_pairs
from ..geometry.indexing import mask_of, rows_of
from ..geometry.plane import Points, least_twist
from .copies import Copies
from .example import Example
from .groups import ATTENDS, facing_pairs
from .stance import PARALLEL

FRONT_ROOM, SIDE_ROOM, ELBOW_ROOM = 0.75, 0.5, 0.1  # metres: to use a piece, to walk round it, and beside a cupboard
WALKED_ROUND = 1.2  # a piece that stands this far out from its wall is reached from the sides, like a bed
STILL_TOGETHER = 0.08  # metres by which a gap within a group may grow
STILL_FACING = np.radians(20)
NEAR_RANGE = 1.5  # metres; longer distances grow and shrink with the floor

# Costs, on the scale of the links' strengths.
LIKENESS_WEIGHT = 14.0  # for a piece whose distances to all others are out by the floor's width
CRAMPED_WEIGHT = 2.0  # for each metre of elbow room lost
REARRANGED_SHARE = 0.25  # of a link's strength, for pieces that stay together but not as they were
PARTED_SHARE = 1.3  # and more for those that do not
DRIFT_SHARES = (0, 0.3, 3), (0, 0.17, 0.3)  # and more still, by the metres between them
TWISTED_WEIGHT = 2.5  # for each radian by which a loose piece turns askew to its partner
TRODDEN_WEIGHT = 2.5  # for each metre by which a rug slides under something
FACING_WEIGHT, VIEW_WEIGHT = 2.0, 1.5


class Relations:
    """Matrices have a row and a column for each arranged piece; `slot` gives a piece's."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.pieces = np.array([piece for group in example.arranged for piece in group.members], dtype=int)
        self.slot = np.full(len(example), -1)
        self.slot[self.pieces] = np.arange(len(self.pieces))
        boxes, solid = example.boxes[self.pieces], ~example.pieces.flat[self.pieces]
        self.weights = np.clip(example.importance[self.pieces] ** 0.25, 0.6, 1.3)
        self.square = example.walls.twists(boxes).real > PARALLEL
        self.spans = np.abs(boxes.centre[:, None] - boxes.centre)
        self.gaps = gaps(boxes[:, None], boxes[None, :])
        self.bearings = _bearings(boxes.centre[:, None], -example.backs[self.pieces, None], boxes.centre)

        links = example.links[(self.slot[example.links.a] >= 0) & (self.slot[example.links.b] >= 0)]
        a, b = self.slot[links.a], self.slot[links.b]
        self.bonds, self.looks = np.zeros((2, *self.spans.shape))
        np.maximum.at(self.bonds, (a, b), links.strength)
        self.bonds = np.maximum(self.bonds, self.bonds.T)
        attending = (links.strength >= ATTENDS) & ~example.stance.against[links.a]
        self.looks[a[attending], b[attending]] = FACING_WEIGHT
        aloft = example.pieces.hanging[self.pieces] & ~example.stance.against[self.pieces]
        standing = solid & ~example.pieces.trees[self.pieces] & ~aloft
        self.views = facing_pairs(boxes, -example.backs[self.pieces], standing) if len(boxes) else (a, b)
        self.looks[self.views] = np.maximum(self.looks[self.views], VIEW_WEIGHT)
        self.related = (self.bonds + self.looks + self.looks.T) > 0
        on_floor = solid & ~example.pieces.hanging[self.pieces]
        self.underfoot = (~solid[:, None] & on_floor) | (on_floor[:, None] & ~solid)  # a rug and what may stand on it
        self.halos = self._halos()

    def halos_at(self, copies: Copies) -> tuple[Boxes, Ints]:
        """The room that copies had around them in the example, and to which of them each box belongs."""
        rows, which = rows_of(self.example.solid_pieces, copies.piece)
        return self.halos[rows].moved(copies.motion[which]), which

    def pair_costs(self, new: Copies, old: Copies, width: float, scale: float) -> tuple[Floats, Bools]:
        """(n, m): the cost of each new copy standing with each old one, and whether they collide."""
        centres, i, j = self.example.centres, self.slot[new.piece], self.slot[old.piece]
        here, there = new.motion.points(centres[new.piece]), old.motion.points(centres[old.piece])
        wanted = self.spans + (scale - 1) * np.maximum(self.spans - NEAR_RANGE, 0)
        weights = LIKENESS_WEIGHT / self.weights.sum() / width**2 * self.weights[:, None] * self.weights
        costs = weights[:, j][i] * (np.abs(here[:, None] - there) - wanted[:, j][i]) ** 2

        a, b = np.nonzero((self.related | self.underfoot)[:, j][i])
        costs[a, b] += self._bond_costs(new[a], old[b])
        near, other, cramped, colliding = self._contacts(new, old)
        costs += np.bincount(near * len(old) + other, cramped, costs.size).reshape(costs.shape)
        collides = np.zeros(costs.shape, dtype=bool)
        collides[near[colliding], other[colliding]] = True
        return costs, collides

    def _bond_costs(self, a: Copies, b: Copies) -> Floats:
        example, i, j = self.example, self.slot[a.piece], self.slot[b.piece]
        here, there = example.boxes[a.piece].moved(a.motion), example.boxes[b.piece].moved(b.motion)
        gap = gaps(here, there)
        growth = np.maximum(gap - self.gaps[i, j], 0)
        parted = PARTED_SHARE * (growth > STILL_TOGETHER + np.maximum(-self.gaps[i, j], 0))
        drift = np.interp(growth, *DRIFT_SHARES)
        costs = self.bonds[i, j] * (REARRANGED_SHARE + parted + drift)
        costs += TRODDEN_WEIGHT * self.underfoot[i, j] * np.clip(np.minimum(self.gaps[i, j], 0) - gap, 0, 0.5)
        loose = (self.bonds[i, j] > 0) & ~(example.stance.against[a.piece] & example.stance.against[b.piece])
        twists = least_twist(here.axis * there.axis.conj())
        own = least_twist(example.boxes.axis[a.piece] * example.boxes.axis[b.piece].conj())
        costs += TWISTED_WEIGHT * loose * np.abs(np.abs(np.angle(twists)) - np.abs(np.angle(own)))
        for eye, place, goal, pair in ((a, here, there, (i, j)), (b, there, here, (j, i))):
            bearings = _bearings(place.centre, eye.motion.directions(-example.backs[eye.piece]), goal.centre)
            costs += self.looks[pair] * np.minimum(np.abs(bearings - self.bearings[pair]) / STILL_FACING / 1.5, 1)
        return np.where(self._as_one(a, b), 0, costs)

    def _contacts(self, new: Copies, old: Copies) -> tuple[Ints, Ints, Floats, Bools]:
        """Pairs of copies that come near each other, the cost of their lost elbow room, and whether they collide."""
        (new_halos, new_owners), (old_halos, old_owners) = self.halos_at(new), self.halos_at(old)
        i, j = near_pairs(new_halos, old_halos)
        new_solids = self.example.solids_at(new.piece, new.motion)[0][i]
        old_solids = self.example.solids_at(old.piece, old.motion)[0][j]
        a, b = new_owners[i], old_owners[j]
        colliding = gaps(new_solids, old_solids) < -SLACK
        lost = np.maximum(-np.minimum(clearances(new_halos[i], old_solids), clearances(old_halos[j], new_solids)), 0)
        rows = np.flatnonzero(colliding | (lost > 0))
        rows = rows[~self._as_one(new[a[rows]], old[b[rows]])]
        return a[rows], b[rows], CRAMPED_WEIGHT * lost[rows], colliding[rows]

    def _as_one(self, a: Copies, b: Copies) -> Bools:
        """Whether two copies stand to each other just as in the example, so that their overlap is the example's."""
        centres = self.example.centres[a.piece]
        alike = (a.motion.mirrored == b.motion.mirrored) & (np.abs(a.motion.turn - b.motion.turn) < SLACK)
        return alike & (np.abs(a.motion.points(centres) - b.motion.points(centres)) < SLACK)

    def _halos(self) -> Boxes:
        """Each of the example's solids, grown on every side for as far as the floor was free there."""
        example = self.example
        rows = np.flatnonzero((self.slot >= 0)[example.solid_pieces] & ~example.pieces.flat[example.solid_pieces])
        pieces = example.solid_pieces[rows]
        halos = example.indoors[rows]
        others = Boxes.joined([example.solids[rows], example.walls.edges.boxes])
        owners = np.concatenate([pieces, np.full(len(example.walls.edges), -1)])
        fronts = -example.backs[pieces]
        fronts = halos.axis * np.round(fronts * halos.axis.conj())
        fronts = np.where(np.abs(np.abs(fronts) - 1) < SLACK, fronts, -1j * halos.axis)
        deep = 2 * halos.reach(fronts) > WALKED_ROUND
        beside = np.where(example.stance.beside[pieces] & ~deep, ELBOW_ROOM, SIDE_ROOM)
        crowns = example.pieces.boxes.reach(example.backs)[pieces] * example.by_base[pieces]
        for sides, room in ((fronts, FRONT_ROOM), (-fronts, SIDE_ROOM), (1j * fronts, beside), (-1j * fronts, beside)):
            most = np.maximum(room, crowns)
            depths = np.zeros(len(rows))
            for share in (0.3, 0.6, 1.0):
                strips = halos.grown(sides, share * most).grown(-sides, -2 * halos.reach(sides))
                i, j = collisions(replace(strips, half=strips.half - 2 * SLACK * (1 + 1j)), others)
                depths = np.where(mask_of(len(rows), i[owners[j] != pieces[i]]), depths, share * most)
            halos = halos.grown(sides, depths)
        side = example.stance.side[pieces]
        sunk = 2 * np.maximum(example.solids[rows].reach(side) - example.indoors[rows].reach(side), 0)
        result = example.solids[np.arange(len(example.solids))]
        result[rows] = halos.grown(side, sunk)
        return result


def _bearings(eyes: Points, fronts: Points, goals: Points) -> Floats:
    """The unsigned angle between each front and the way to its goal."""
    return np.abs(np.angle((goals - eyes) * fronts.conj()))
