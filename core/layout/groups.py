"""Which pieces belong together, and in what order a group comes apart."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import Boxes, gaps, near_pairs
from ..geometry.indexing import Table, mask_of
from ..geometry.plane import Points, nearest
from .pieces import Pieces
from .stance import PARALLEL, Stance

# Distances in metres. They are odd numbers, so that the round ones of a tidy model do not fall on them.
TOUCHING = 0.062
NEIGHBOURLY = 0.212  # pieces this close along one wall, like a bed and its nightstand
ARM_REACH = 0.512  # a free-standing piece belongs to the nearest within this, like a chair or a coffee table
OVERLAPPING = -0.021
SAME_GAP = 0.0113
MOST_PIECES = 40  # no guess makes a larger group
MOST_COMPARED, NEAREST = 1000, 10  # in a larger crowd a piece meets only its nearest, however thick the grass
VIEW = 5.0  # the farthest that a seat is from what it faces
IN_VIEW = np.cos(np.radians(25))

# The strength of each kind of link, which is also the cost of breaking it.
JOINED, TUCKED, TOUCHES, ATTENDS, ADJOINS, ABOVE, ON_RUG = 50.0, 3.0, 2.0, 1.8, 1.0, 0.9, 0.5
ROUND_CORNER = 0.9  # a run comes apart first where it turns a corner


@dataclass(frozen=True, eq=False)
class Links(Table):
    a: Ints
    b: Ints
    strength: Floats


@dataclass(frozen=True, eq=False)
class Group:
    """Pieces that move as one if they can, and otherwise as two halves."""

    members: tuple[int, ...]
    halves: tuple["Group", ...] = ()

    @cached_property
    def pieces(self) -> Ints:
        return np.array(self.members)

    def only(self, wanted: Bools) -> "Group | None":
        """What is left of the group with only some of its pieces."""
        if not self.halves:
            return self if wanted[self.pieces].any() else None
        halves = tuple(rest for half in self.halves if (rest := half.only(wanted)))
        if len(halves) < 2:
            return halves[0] if halves else None
        return Group(halves[0].members + halves[1].members, halves)


def neighbours(boxes: Boxes, among: Ints) -> tuple[Ints, Ints, Floats]:
    """Pairs of boxes within arm's reach in plan, each both ways round, and their gaps."""
    if len(among) <= MOST_COMPARED:
        i, j = near_pairs(boxes[among], boxes[among], ARM_REACH, any_height=True)
    else:
        near = nearest(boxes.centre[among], boxes.centre[among], NEAREST)[1]
        i, j = np.repeat(np.arange(len(among)), NEAREST), near.ravel()
    i, j = among[i[i != j]], among[j[i != j]]
    gap = gaps(boxes[i], boxes[j])
    return i[gap < ARM_REACH], j[gap < ARM_REACH], gap[gap < ARM_REACH]


def faces(boxes: Boxes, fronts: Points, others: Boxes) -> Bools:
    """Whether each of `others` lies straight ahead of its box."""
    ahead = (others.centre - boxes.centre) * fronts.conj()
    return (ahead.real > boxes.reach(fronts) / 2) & (np.abs(ahead.imag) < others.reach(1j * fronts))


def least_of_each(owners: Ints, values: Floats, among: Bools) -> Bools:
    """A mask of the row with the least value for each owner, among some rows."""
    rows = np.flatnonzero(among)
    rows = rows[np.lexsort([np.round(values[rows], 6), owners[rows]])]
    return mask_of(len(owners), rows[np.unique(owners[rows], return_index=True)[1]])


def find_links(pieces: Pieces, boxes: Boxes, stance: Stance, among: Ints) -> Links:
    """The links between some pieces: those the artist made, and those that nearness suggests."""
    named = [(int(pieces.of_item[i]), item.group) for i, item in enumerate(pieces.items) if item.group is not None]
    uses = Counter(name for _, name in set(named))
    apart = mask_of(len(pieces), [piece for piece, name in named if uses[name] == 1])
    names = np.full(len(pieces), -1)
    heads: dict[str, int] = {}
    for piece, name in sorted(named):
        names[piece] = heads.setdefault(name, piece)
    joined = np.flatnonzero((names >= 0) & (names != np.arange(len(pieces))))

    i, j, gap = neighbours(boxes, among[~apart[among]])
    a, b = boxes[i], boxes[j]
    solid = ~pieces.flat[i] & ~pieces.flat[j]
    level = solid & (a.low < b.high) & (b.low < a.high)
    one_wall = stance.beside[i] & stance.beside[j] & ((stance.normal[i] * stance.normal[j].conj()).real > PARALLEL)
    free = ~stance.against[i]
    rules = [
        (TUCKED, level & (gap < OVERLAPPING)),
        (TOUCHES, level & (gap < TOUCHING)),
        (ATTENDS, least_of_each(i, gap, level & free)),
        (ATTENDS, least_of_each(i, gap, level & free & (a.area < b.area) & faces(a, -1j * a.axis, b))),
        (ADJOINS, level & one_wall & (gap < NEIGHBOURLY)),
        (ABOVE, least_of_each(i, np.abs(a.centre - b.centre), solid & (a.low >= b.high) & (gap < TOUCHING))),
        (ON_RUG, least_of_each(i, gap, pieces.flat[i] & ~pieces.flat[j] & ~pieces.hanging[j] & (gap < NEIGHBOURLY))),
        (
            ON_RUG,
            pieces.flat[j]
            & (pieces.flat[i] | free)
            & ~pieces.hanging[i]
            & (gap < OVERLAPPING - np.minimum(a.half.real, a.half.imag)),
        ),
    ]
    strength = np.max([weight * holds for weight, holds in rules], axis=0)
    strength *= np.where(stance.against[i] & stance.against[j] & ~one_wall, ROUND_CORNER, 1)
    strength[(names[i] >= 0) & (names[j] >= 0) & (names[i] != names[j])] = 0
    guessed = Links(i, j, strength)[np.lexsort([j, i, np.floor(gap / SAME_GAP + 0.5)])]
    return Links.joined([Links(names[joined], joined, np.full(len(joined), JOINED)), guessed[guessed.strength > 0]])


def find_groups(links: Links, among: Ints, importance: Floats) -> list[Group]:
    """Join pieces along the strongest links first (Kruskal), so that each group splits at its weakest.

    Within a group and a half, the most important piece comes first.
    """
    group_of = {piece: Group((piece,)) for piece in among.tolist()}
    links = links[np.argsort(-links.strength, kind="stable")]
    for a, b, strength in zip(links.a.tolist(), links.b.tolist(), links.strength, strict=True):
        first, second = sorted((group_of[a], group_of[b]), key=lambda group: -importance[group.members[0]])
        if first is second:
            continue
        members = first.members + second.members
        if len(members) <= MOST_PIECES or strength == JOINED:
            whole = Group(members, (first, second) if len(members) <= MOST_PIECES else ())
            group_of |= dict.fromkeys(members, whole)
    return [group for piece, group in group_of.items() if piece == group.members[0]]


def facing_pairs(boxes: Boxes, fronts: Points, solid: Bools) -> tuple[Ints, Ints]:
    """Pieces that look at each other across the floor, like a sofa and a television; each pair both ways round."""
    a, b = boxes[:, None], boxes[None, :]
    distances = np.abs(b.centre - a.centre)
    opposite = (fronts[:, None] * fronts.conj()).real < -IN_VIEW
    sees = faces(a, fronts[:, None], b)
    seen = opposite & (sees | sees.T) & (distances < VIEW) & solid[:, None] & solid
    ahead = ((b.centre - a.centre) * fronts[:, None].conj()).real > IN_VIEW * distances
    i, j = np.nonzero(seen & ahead & ahead.T)
    best = np.full(len(boxes), -1)
    chosen = least_of_each(i, distances[i, j] / np.sqrt(boxes.area[j]), np.ones(len(i), dtype=bool))
    best[i[chosen]] = j[chosen]
    mutual = (best[i] == j) & (best[j] == i)
    return i[mutual], j[mutual]
