"""Turns a layout of stacks into a plan of items, with what the artist should be told."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import mask_of
from .bend import Bend
from .designs.laid import Laid
from .drop import bend_of, world_motions
from .edits import edited
from .example.example import Example
from .furniture.access import Access
from .notes import LeftOutReasons, layout_notes
from .plan import Plan
from .revision import Layout
from .target.copies import Copies
from .target.space import TargetSpace
from .target.target import Target


def build_plan(
    space: TargetSpace, layout: Layout, laid: Laid, bends: dict[int, Bend], target: Target, access: Access | None
) -> Plan:
    """`access` is given if stacks that cannot be walked up to are worth a note."""
    example, stacks = space.example, space.example.stacks
    pinned, decided = edited(example, target)
    layout = replace(layout, left_out=np.union1d(layout.left_out, laid.left_out).astype(int))
    copies = Copies.joined([layout.copies, laid.copies, pinned])
    items, which = stacks.items_of(copies.stack)
    ordinals, motions = copies.ordinal[which], laid.lifted(copies, world_motions(example, space.floor, copies))[which]
    _move_with_bends(example, bends, items, motions)
    made = _apply_edits(space, target, items, ordinals, motions)
    made &= (ordinals == 0) | np.isin(items, stacks.main_item) | ~np.isin(copies.stack[which], laid.bare)
    order = np.flatnonzero(made)[np.lexsort([items[made], ordinals[made]])]

    accounted = mask_of(len(example), np.append(copies.stack, decided[decided < len(example)]))
    reasons = LeftOutReasons(space, layout, accounted, laid.reasons)
    left_out = tuple((item, reasons.of(item)) for item in _missing_items(example, target, items[made]))
    difficulty = _difficulty(example, layout)
    furniture = copies[np.isin(copies.stack, access.stacks if access else [])]
    notes = layout_notes(space, layout, access.unreached(space, furniture) if access else furniture.stack)
    items, ordinals, alignment = items[order], ordinals[order], layout.layout_map.alignment
    stretches = {(int(stacks.main_item[stack]), ordinal): each for (stack, ordinal), each in laid.stretches.items()}
    routes = {(int(stacks.main_item[stack]), ordinal): each for (stack, ordinal), each in laid.routes.items()}
    notes = (*laid.notes, *notes)
    return Plan(items, ordinals, motions[order], left_out, notes, alignment, difficulty, stretches, routes, bends)


def bends_of(space: TargetSpace, laid: Laid) -> dict[int, Bend]:
    """By item, those that can be seen. A copy that the artist has moved keeps the shape that its place needs."""
    example, bends = space.example, {}
    copies = laid.copies[np.isin(laid.copies.stack, list(laid.bends))]
    for stack, motion in zip(copies.stack.tolist(), world_motions(example, space.floor, copies), strict=True):
        bends[int(example.stacks.main_item[stack])] = bend_of(example, space.floor, stack, laid.bends[stack], motion)
    return {item: bend for item, bend in bends.items() if bend.is_noticeable}


def _move_with_bends(example: Example, bends: dict[int, Bend], items: Ints, motions: Floats) -> None:
    """What rests on a drive goes as the drive does under it."""
    stacks = example.stacks
    below = stacks.main_item[stacks.of_item[items]]
    for row in np.flatnonzero(np.isin(below, list(bends)) & (below != items)):
        item = stacks.items[items[row]]
        foot = np.array([[*item.centre, item.bottom]])
        motions[row, :3, 3] += motions[row, :3, :3] @ (bends[below[row]].moved(foot) - foot)[0]


def _missing_items(example: Example, target: Target, made: Ints) -> list[int]:
    """The items of which no copy is made, unless the artist has moved or deleted the first."""
    count = len(example.stacks.items)
    edited_items = [item for item, ordinal in (*target.pinned, *target.deleted) if not ordinal]
    return np.flatnonzero(~mask_of(count, made) & ~mask_of(count, edited_items)).tolist()


def _difficulty(example: Example, layout: Layout) -> float:
    """The search's cost, brought under 1; and if stacks are left out, 1 more and their share of the importance."""
    lost_share = example.importance[layout.left_out].sum() / max(example.importance.sum(), 1e-9)
    bounded_cost = layout.cost / (layout.cost + len(example)) if layout.cost else 0.0
    return (len(layout.left_out) > 0) + lost_share + bounded_cost


def _apply_edits(space: TargetSpace, target: Target, items: Ints, ordinals: Ints, motions: Floats) -> Bools:
    """Which copies to make. What rests on a moved copy is given its motion, and what rests on a deleted one goes."""
    made = np.ones(len(items), dtype=bool)
    stacks = space.example.stacks
    touched = stacks.of_item[[item for item, _ in (*target.pinned, *target.deleted)]]
    for row in np.flatnonzero(np.isin(stacks.of_item[items], touched)).tolist():
        item, ordinal = int(items[row]), int(ordinals[row])
        below = item
        while below >= 0 and (below, ordinal) not in target.pinned and (below, ordinal) not in target.deleted:
            below = int(stacks.support[below])
        made[row] = below != item and (below, ordinal) not in target.deleted
        motions[row] = target.pinned.get((below, ordinal), motions[row])
    return made
