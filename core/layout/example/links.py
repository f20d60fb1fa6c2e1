"""The links between stacks that belong together, each with a strength."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import Table, mask_of
from .neighbours import (
    ADJOINING,
    ARM_REACH,
    OVERLAPPING,
    TOUCHING,
    are_in_line,
    are_square,
    faces,
    least_of_each,
    neighbours,
)
from .roles import StackRoles
from .seats import MUCH_SMALLER
from .stacks import Stacks
from .wall_contact import PARALLEL, WallContact

SAME_GAP = 0.0113  # metres; an odd number, so that the round ones of a tidy model do not fall on it

# The strength of each sort of link, which is also the cost of breaking it.
JOINED = 50.0  # by the artist
SEATED = 3.5  # a seat and its table, so that a group comes apart between tables
TUCKED = 3.0  # like a bin under a desk, or a lamp right over a table
TOUCHES = 2.3
DRAWN_UP = 1.8  # a free-standing stack and its nearest, or a stack and the one that it faces
WATCHES = 1.5  # a sofa that stands free, and its television
ADJOINS = 1.0  # along one wall
ABOVE = 0.9  # like a picture over a bed
ON_RUG = 0.5
FLANKS = 0.4  # near a much larger stack, like a nightstand by its bed
REPEATS = 0.35  # like stacks that are square to each other, such as the desks of one island
WITHIN = 0.1  # a sprawling stack and whatever it reaches over
ROUND_CORNER = 0.9  # a factor, so that a run comes apart first where it turns a corner


@dataclass(frozen=True, eq=False)
class Links(Table):
    a: Ints
    b: Ints
    strength: Floats


def find_links(
    stacks: Stacks, roles: StackRoles, boxes: Boxes, contact: WallContact, among: Ints, viewing: tuple[Ints, Ints]
) -> Links:
    """The links between some stacks: those the artist made, then those that nearness suggests, nearest first."""
    joined_to, apart = marked_groups(stacks)
    joined = np.flatnonzero((joined_to >= 0) & (joined_to != np.arange(len(stacks))) & roles.groupable)
    joined = joined[roles.groupable[joined_to[joined]]]
    marked = Links(joined_to[joined], joined, np.full(len(joined), JOINED))

    i, j, gap = neighbours(boxes, among[~apart[among]])
    strength = np.maximum(
        _standing_strengths(stacks, roles, boxes, contact, i, j, gap), _rug_strengths(stacks, boxes, contact, i, j, gap)
    )
    strength = np.where(stacks.sprawling[i] | stacks.sprawling[j], WITHIN * (gap < TOUCHING), strength)
    round_corner = contact.against[i] & contact.against[j] & ~_share_wall(contact, i, j)
    strength *= np.where(round_corner, ROUND_CORNER, 1)
    marked_differently = (joined_to[i] >= 0) & (joined_to[j] >= 0) & (joined_to[i] != joined_to[j])
    strength[marked_differently] = 0
    guessed = Links(i, j, strength)[np.lexsort([j, i, np.floor(gap / SAME_GAP + 0.5)])]
    watching = Links(*viewing, np.full(len(viewing[0]), WATCHES))
    watching = watching[~contact.against[watching.a] & ~apart[watching.a] & ~apart[watching.b]]
    return Links.joined([marked, guessed[guessed.strength > 0], watching])


def marked_groups(stacks: Stacks) -> tuple[Ints, Bools]:
    """For each stack, the first that bears the same group mark, or -1; and whether its mark keeps it apart."""
    marks = {(int(stacks.of_item[i]), item.group) for i, item in enumerate(stacks.items) if item.group is not None}
    uses = Counter(name for _, name in marks)
    apart = mask_of(len(stacks), [stack for stack, name in marks if uses[name] == 1])
    joined_to = np.full(len(stacks), -1)
    first_with: dict[str, int] = {}
    for stack, name in sorted(marks):
        joined_to[stack] = first_with.setdefault(name, stack)
    return joined_to, apart


def _standing_strengths(
    stacks: Stacks, roles: StackRoles, boxes: Boxes, contact: WallContact, i: Ints, j: Ints, gap: Floats
) -> Floats:
    """For pairs of neighbours and their gaps, the strongest link that holds if neither is flat; else 0."""
    a, b = boxes[i], boxes[j]
    solid = ~stacks.flat & ~stacks.sprawling
    level = solid[i] & solid[j] & (a.low < b.high) & (b.low < a.high)
    free = level & ~contact.against[i]
    facing = faces(a, -1j * a.axis, b) & ((free & (a.area < b.area)) | (level & stacks.has_front[i]))
    share_wall = _share_wall(contact, i, j)
    behind = share_wall & faces(a, -contact.side[i], b)
    over = solid[i] & solid[j] & (a.low >= b.high) & ((gap < TOUCHING) | behind)
    along_wall = level & share_wall
    alike = level & (roles.families[i] == roles.families[j]) & (roles.table_of[i] < 0)
    strengths = [
        SEATED * (roles.table_of[i] == j),
        TUCKED * (level & (gap < OVERLAPPING)),
        TOUCHES * (level & (gap < TOUCHING)),
        DRAWN_UP * least_of_each(i, gap, free & (gap < ARM_REACH)),
        DRAWN_UP * least_of_each(i, gap, facing),
        ADJOINS * (along_wall & (gap < ADJOINING)),
        FLANKS * least_of_each(i, gap, level & (gap < ARM_REACH / 2) & (a.area < MUCH_SMALLER**2 * b.area)),
        TUCKED * (over & (gap < OVERLAPPING) & are_in_line(a, b)),
        ABOVE * least_of_each(i, np.abs(a.centre - b.centre), over),
        FLANKS * least_of_each(i, gap, (along_wall | free) & (a.area < MUCH_SMALLER * b.area)),
        REPEATS * (alike & free & are_square(a, b)),
    ]
    return np.max(strengths, axis=0)


def _rug_strengths(stacks: Stacks, boxes: Boxes, contact: WallContact, i: Ints, j: Ints, gap: Floats) -> Floats:
    """For the same pairs: a rug is linked to the nearest stack by it, and a loose stack to a rug that it is well on."""
    by_rug = stacks.flat[i] & ~stacks.flat[j] & ~stacks.hanging[j] & (gap < ADJOINING)
    loose = (stacks.flat[i] | ~contact.against[i]) & ~stacks.hanging[i]
    over_half_on = gap < OVERLAPPING - np.minimum(boxes.half[i].real, boxes.half[i].imag)
    return ON_RUG * (least_of_each(i, gap, by_rug) | (stacks.flat[j] & loose & over_half_on))


def _share_wall(contact: WallContact, i: Ints, j: Ints) -> Bools:
    return contact.beside[i] & contact.beside[j] & ((contact.normal[i] * contact.normal[j].conj()).real > PARALLEL)
