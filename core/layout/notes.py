"""What the artist is told about a plan: why items are left out, and what is not as in the example."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.indexing import mask_of
from ..geometry.plane import as_xy
from ..wording import NEEDS_FEWER, listed
from .drop import AT_CEILING
from .example.example import Example
from .revision import Layout
from .target.copies import Copies
from .target.space import TargetSpace

MOST_SAG = 0.3  # metres; a back that is farther from its wall does not just span a curve
REARRANGED = 0.3  # metres by which a member may leave its place in its group without a word


class LeftOutReasons:
    """Why items are left out, in the artist's words."""

    def __init__(self, space: TargetSpace, layout: Layout, accounted: Bools, known: Mapping[int, str]) -> None:
        """`accounted` says which stacks are placed, moved or deleted, and `known` has the reasons that rules give."""
        self.known = known
        self.space, self.example, self.unplaceable, self.accounted = space, space.example, layout.unplaceable, accounted
        self.unplaced = mask_of(len(self.example), layout.left_out)

    def of(self, item: int) -> str:
        stacks = self.example.stacks
        stack = int(stacks.of_item[item])
        if stacks.main_item[stack] != item:
            support = stacks.items[stacks.support[item] if stacks.support[item] >= 0 else stacks.main_item[stack]]
            return f"it goes with '{support.name}', which {'was deleted' if self.accounted[stack] else 'is left out'}"
        if stack in self.known:
            return self.known[stack]
        table = self.example.roles.table_of[stack]
        if table >= 0 and self.unplaced[table]:
            return f"it goes with '{stacks.items[stacks.main_item[table]].name}', which is left out"
        if not self.unplaced[stack]:
            return f"Fill keeps the example's spacing, and this floor {NEEDS_FEWER}"
        where = " in its painted region" if self.space.zones is not None else ""
        wall = self.example.contact.against[stack]
        if stack not in self.unplaceable:
            return f"no free {'wall' if wall else 'place'} is left{where}"
        if wall and stacks.hanging[stack]:
            return f"no wall{where} is long and clear enough"
        return f"it fits nowhere{where or ' on this floor'}"


def layout_notes(space: TargetSpace, layout: Layout, laid: Copies, unreached: Ints) -> tuple[str, ...]:
    """`laid` are the copies that rules have placed, and `unreached` the stacks that cannot be walked up to."""
    example, copies = space.example, layout.copies[layout.copies.ordinal == 0]
    findings = [
        ("Rearranged to fit: the group of {}", _rearranged_leaders(example, copies)),
        ("No wall is long and clear enough for {}, so it stands free", _off_their_walls(space, layout, copies)),
        ("The ceiling is too low for {}", _too_tall(space, copies)),
        ("There is no basin for {}, so it lies on the ground", _without_basin(space, laid)),
        ("No 0.5 m path leads from the door to {}", unreached),
    ]
    return tuple(note.format(_names(example, stacks)) for note, stacks in findings if len(stacks))


def _names(example: Example, stacks: Ints) -> str:
    return listed([f"'{example.stacks.items[item].name}'" for item in example.stacks.main_item[stacks]])


def _rearranged_leaders(example: Example, copies: Copies) -> Ints:
    """The leaders of the groups whose members have not moved as one."""
    row_of = np.full(len(example), -1)
    row_of[copies.stack] = np.arange(len(copies))
    leaders = []
    for group in example.groups.arranged:
        rows = row_of[group.stacks]
        places = copies.motion[rows[rows >= 0]].points(example.centres[group.members[0]])
        if len(places) and np.abs(places - places[0]).max() > REARRANGED:
            leaders.append(group.members[0])
    return np.array(leaders, dtype=int)


def _off_their_walls(space: TargetSpace, layout: Layout, copies: Copies) -> Ints:
    """The stacks that stand free because no wall could take them."""
    copies = copies[np.isin(copies.stack, list(layout.unplaceable))]
    return copies.stack[np.isinf(space.wall_costs(copies.stack, copies.motion, np.full(len(copies), MOST_SAG)))]


def _without_basin(space: TargetSpace, laid: Copies) -> Ints:
    """The ponds under which the ground is no lower than round them."""
    example, found = space.example, []
    for row in np.flatnonzero(np.isin(laid.stack, list(example.ponds))).tolist():
        pond, motion = example.ponds[laid.stack[row]], laid.motion[[row]]
        banks = space.floor.surface.heights(
            as_xy(motion.points(example.stacks.full_boxes[laid.stack[[row]]].corners()[0]))
        )
        if not pond.has_basin(space.floor.surface, motion.points(pond.deeps), float(np.median(banks)) - pond.level):
            found.append(laid.stack[row])
    return np.array(found, dtype=int)


def _too_tall(space: TargetSpace, copies: Copies) -> Ints:
    """The standing stacks that reach through a ceiling that is lower than the example's."""
    stacks, ceiling = space.example.stacks, space.floor.ceiling
    tall = ~stacks.hanging & (stacks.full_boxes.high > ceiling + AT_CEILING)
    return copies.stack[tall[copies.stack] & (ceiling < space.example.floor.ceiling)]
