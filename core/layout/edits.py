"""Fits a layout to the copies that the artist has moved or deleted, and to what they have added since."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import collides, collisions
from ..geometry.indexing import mask_of
from ..geometry.plane import as_xy
from ..steps import Steps
from .drop import plane_motions
from .example.colliders import obstacle_colliders
from .example.example import Example
from .example.links import TUCKED
from .example.stacks import Stacks
from .furniture.arrange import Arranger
from .revision import Layout, copy_keys, revised
from .target.copies import Copies
from .target.space import TargetSpace
from .target.target import Target

FOLLOWER_SHARE = 0.4  # a stack of a group that is smaller than this share of the leader goes where the leader goes
AS_PLANNED = 0.005  # m


def with_edits(space: TargetSpace, arranger: Arranger, layout: Layout, target: Target) -> Steps[Layout]:
    """The layout less what was moved or deleted, with new places for what a moved copy leads, or anything new hits."""
    example = space.example
    pinned, decided = edited(example, target)
    if not len(decided) and not target.late_obstacles:
        return layout
    pinned = _mirrored_like(example, pinned, layout.copies)
    copies = layout.copies[~np.isin(copy_keys(example, layout.copies.stack, layout.copies.ordinal), decided)]
    moved = pinned[~_are_as_planned(example, pinned, layout.copies)]
    late = obstacle_colliders(target.late_obstacles, space.floor.surface)
    colliders, which = example.colliders.at(copies.stack, copies.motion)
    blocked = mask_of(len(copies), which[collides(colliders, late)])
    loosened = _move_followers(example, copies, moved) | _is_hit(example, copies, moved) | blocked
    layout = replace(layout, copies=copies, left_out=np.setdiff1d(layout.left_out, decided))
    if len(pinned) == len(decided) and not len(moved) and not loosened.any():
        return layout
    return (yield from revised(space.with_obstacles(late), arranger, layout, loosened, pinned))


def edited(example: Example, target: Target) -> tuple[Copies, Ints]:
    """The stacks that the artist has moved, where they now stand, and the keys of all that were moved or deleted."""
    stacks = example.stacks
    moved, deleted = _of_main_items(stacks, target.pinned), _of_main_items(stacks, target.deleted)
    items, ordinals = np.reshape(moved + deleted, (-1, 2)).astype(int).T
    moved_stacks = stacks.of_item[items[: len(moved)]]
    bottoms = [stacks.items[item].bottom for item, _ in moved]
    feet = np.column_stack([as_xy(example.centres[moved_stacks]), bottoms])
    matrices: Floats = np.reshape([target.pinned[copy] for copy in moved], (-1, 4, 4))
    pinned = Copies(moved_stacks, ordinals[: len(moved)], plane_motions(matrices, feet))
    return pinned, copy_keys(example, stacks.of_item[items], ordinals)


def _of_main_items(stacks: Stacks, copies: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those (item, ordinal) pairs, in order, whose edit is one of a whole stack."""
    return [(item, ordinal) for item, ordinal in sorted(copies) if stacks.main_item[stacks.of_item[item]] == item]


def _mirrored_like(example: Example, pinned: Copies, copies: Copies) -> Copies:
    """Moved copies as mirrored as they were planned, so that a nightstand stays on its side of the bed."""
    mirrored = mask_of(len(example), copies.stack[copies.motion.mirrored])[pinned.stack]
    motions = pinned.motion.with_mirroring(mirrored, example.centres[pinned.stack], example.backs[pinned.stack])
    return replace(pinned, motion=motions)


def _are_as_planned(example: Example, pinned: Copies, copies: Copies) -> Bools:
    """Which pinned copies stand where the layout has them anyway, as one does that only a prop holds."""
    keys = copy_keys(example, copies.stack, copies.ordinal)
    _, own, planned = np.intersect1d(copy_keys(example, pinned.stack, pinned.ordinal), keys, return_indices=True)
    corners = example.layout_boxes.corners()[pinned.stack[own]]
    misses = pinned.motion[own, None].points(corners) - copies.motion[planned, None].points(corners)
    return mask_of(len(pinned), own[np.abs(misses).max(1, initial=0) < AS_PLANNED])


def _move_followers(example: Example, copies: Copies, pinned: Copies) -> Bools:
    """Move the small members of each group whose leader was moved along with it, in place. Says which they are."""
    row_of = np.full(len(example), -1)
    row_of[pinned.stack] = np.arange(len(pinned))
    leaders = example.groups.leader_of[copies.stack]
    following = (row_of[leaders] >= 0) & (
        example.importance[copies.stack] < FOLLOWER_SHARE * example.importance[leaders]
    )
    copies.motion[following] = pinned.motion[row_of[leaders[following]]]
    return following


def _is_hit(example: Example, copies: Copies, pinned: Copies) -> Bools:
    """Which copies a moved one runs into, unless they overlapped in the example, like a tucked chair."""
    colliders, which = example.colliders.at(copies.stack, copies.motion)
    others, whose = example.colliders.at(pinned.stack, pinned.motion)
    i, j = collisions(colliders, others)
    tucked = example.groups.links[example.groups.links.strength >= TUCKED]
    pairs = copies.stack[which[i]] * len(example) + pinned.stack[whose[j]]
    return mask_of(len(copies), which[i][~np.isin(pairs, tucked.a * len(example) + tucked.b)])
