"""Changes a finished layout as little as it can, to make way for obstacles and for the artist's own edits."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.indexing import mask_of
from ..steps import Steps
from .example.example import Example
from .furniture.arrange import Arranger, SearchTask
from .furniture.places import EmptyFloor
from .planting.settle import GroupedCopies, settle
from .target.copies import Copies
from .target.layout_map import LayoutMap
from .target.space import TargetSpace


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the stacks stand on a target, seen from above."""

    layout_map: LayoutMap
    copies: Copies
    left_out: Ints  # stacks that found no place
    cost: float = 0.0
    unplaceable: frozenset[int] = frozenset()  # stacks with no proper place even on the empty floor


def copy_keys(example: Example, stacks: Ints, ordinals: Ints) -> Ints:
    """A number for each copy that is the same in every run. That of a stack's first copy is the stack's own."""
    return ordinals * len(example) + stacks


def revised(space: TargetSpace, arranger: Arranger, layout: Layout, loosened: Bools, pinned: Copies) -> Steps[Layout]:
    """The layout with new places for some copies and the groups they lead, and another try for furniture left out."""
    example, left_out = space.example, layout.left_out
    arranged = arranger.relations.slot >= 0
    loosened = _with_their_groups(example, layout.copies, loosened)
    staying, moving = layout.copies[~loosened], layout.copies[loosened]
    without_table = arranged[left_out] & np.isin(example.roles.table_of[left_out], left_out)
    placed, lost = [staying], [left_out[~arranged[left_out]], left_out[without_table]]

    wanted = mask_of(len(example), np.concatenate([moving.stack, left_out[~without_table]]))
    task = _search_task(space, arranger, wanted, Copies.joined([staying, pinned]), moving)
    if task is not None:
        best = yield from arranger.solve(task, [layout.layout_map])
        placed.append(best.copies[wanted[best.copies.stack]])
        lost.append(best.left_out)
        layout = replace(layout, cost=max(layout.cost, best.cost), unplaceable=layout.unplaceable | best.unplaceable)

    furnished = space.with_copies(Copies.joined([*placed, pinned]))
    settled, unsettled = yield from settle(furnished, _grouped(example, moving[~arranged[moving.stack]]))
    placed.append(settled)
    lost.append(unsettled.stack[unsettled.ordinal == 0])
    return replace(layout, copies=Copies.joined(placed), left_out=np.concatenate(lost))


def _with_their_groups(example: Example, copies: Copies, chosen: Bools) -> Bools:
    """A mask of copies, widened to the groups that they lead. Only first copies are in groups."""
    first = copies.ordinal == 0
    led = np.isin(example.groups.leader_of[copies.stack], copies.stack[chosen & first])
    return chosen | (led & first)


def _search_task(
    space: TargetSpace, arranger: Arranger, wanted: Bools, standing: Copies, moving: Copies
) -> SearchTask | None:
    """The search for those wanted stacks that are arranged, if any are. Moving ones prefer to stay where they are."""
    rests = [group.only(wanted) for group in arranger.order]
    order = [rest for rest in rests if rest is not None]
    if not order:
        return None
    arranged = arranger.relations.slot >= 0
    furniture = arranged[standing.stack] & (standing.ordinal == 0)
    places = EmptyFloor(space.with_copies(standing[~furniture]), arranger.relations)
    return SearchTask(places, order, standing[furniture], moving[arranged[moving.stack]])


def _grouped(example: Example, copies: Copies) -> GroupedCopies:
    """The copies sorted so that those of one group move together."""
    leader_of = example.groups.leader_of
    copies = copies[np.argsort(copies.stack != leader_of[copies.stack], kind="stable")]
    return GroupedCopies.sorted(copies, copy_keys(example, leader_of[copies.stack], copies.ordinal))
