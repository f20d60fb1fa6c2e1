"""Which stacks move together, and in what order a group comes apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import stable_order, totals
from .links import JOINED, Links, find_links
from .roles import StackRoles
from .stacks import Stacks
from .wall_contact import WallContact

MOST_STACKS = 40  # no guess makes a larger group
MOST_ARRANGED = 80  # stacks in the joint search; the others are spread
MOST_ALIKE = 8  # groups of one family that the joint search takes, however many stacks they have


@dataclass(frozen=True, eq=False)
class Group:
    """Stacks that move as one if they can, and otherwise as two halves. The first member is the leader."""

    members: tuple[int, ...]
    halves: tuple["Group", ...] = ()

    @cached_property
    def stacks(self) -> Ints:
        return np.array(self.members)

    def only(self, wanted: Bools) -> "Group | None":
        """What is left of the group with only some of its stacks."""
        if not self.halves:
            return self if wanted[self.stacks].any() else None
        rests = [half.only(wanted) for half in self.halves]
        halves = tuple(rest for rest in rests if rest is not None)
        if len(halves) < 2:
            return halves[0] if halves else None
        return Group(halves[0].members + halves[1].members, halves)


@dataclass(frozen=True, eq=False)
class StackGroups:
    """The groups of all stacks that are neither scattered nor in a row."""

    links: Links
    arranged: list[Group]  # those for the joint search, most important first
    spread: list[Group]  # those that are too many for it
    leader_of: Ints  # for each stack, the most important of its group; itself if it is in none


def find_groups(
    stacks: Stacks,
    roles: StackRoles,
    boxes: Boxes,
    contact: WallContact,
    importance: Floats,
    viewing: tuple[Ints, Ints],
) -> StackGroups:
    among = np.flatnonzero(roles.groupable)
    links = find_links(stacks, roles, boxes, contact, among, viewing)
    groups = _joined_along(links, among, importance)
    leader_of = np.arange(len(stacks))
    for group in groups:
        leader_of[group.stacks] = group.members[0]
    arranged, spread = _divided(groups, roles.families, importance)
    return StackGroups(links, arranged, spread, leader_of)


def _joined_along(links: Links, among: Ints, importance: Floats) -> list[Group]:
    """Join stacks along the strongest links first (Kruskal), so that each group splits at its weakest.

    Within a group and a half, the most important stack comes first.
    """
    group_of = {stack: Group((stack,)) for stack in among.tolist()}
    links = links[np.argsort(-links.strength, kind="stable")]
    for a, b, strength in zip(links.a.tolist(), links.b.tolist(), links.strength, strict=True):
        first, second = sorted((group_of[a], group_of[b]), key=lambda group: -importance[group.members[0]])
        if first is second:
            continue
        members = first.members + second.members
        if len(members) <= MOST_STACKS or strength == JOINED:
            whole = Group(members, (first, second) if len(members) <= MOST_STACKS else ())
            group_of |= dict.fromkeys(members, whole)
    return [group for stack, group in group_of.items() if stack == group.members[0]]


def _divided(groups: list[Group], families: Ints, importance: Floats) -> tuple[list[Group], list[Group]]:
    """The groups for the joint search, most important first, and those that are too many for it."""
    family = families[np.array([group.members[0] for group in groups], dtype=int)]
    sizes = np.array([len(group.members) for group in groups], dtype=int)
    like_groups, like_stacks = np.bincount(family)[family], totals(family, sizes)[family]
    plentiful = (like_groups > MOST_ALIKE) & (like_stacks > MOST_ARRANGED / 2)
    arranged, spread, vacancies = [], [], MOST_ARRANGED
    for index in stable_order(-np.array([importance[group.stacks].sum() for group in groups])):
        if sizes[index] <= vacancies and not plentiful[index]:
            arranged.append(groups[index])
            vacancies -= sizes[index]
        else:
            spread.append(groups[index])
    return arranged, spread
