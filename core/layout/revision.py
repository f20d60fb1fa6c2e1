"""Changes a finished layout as little as it can, to make way for obstacles and for the artist's own edits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import collisions
from ..geometry.indexing import mask_of
from ..steps import Steps
from .arrange import Arranger, Task
from .copies import Copies
from .example import Example
from .ground import plane_motions
from .groups import TUCKED
from .guide import Guide
from .site import Site
from .spread import Wishes, settle
from .target import Target

FOLLOWER_SHARE = 0.4  # a piece of a group that is smaller than this share of the leader goes where the leader goes


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the pieces stand on a target, seen from above."""

    guide: Guide
    copies: Copies
    left_out: Ints  # pieces that found no place
    cost: float = 0.0
    homeless: frozenset[int] = frozenset()  # pieces with no proper place even on the empty floor


def keys(example: Example, copies: Copies) -> Ints:
    """A number for each copy that is the same in every run."""
    return copies.ordinal * len(example) + copies.piece


def edited(example: Example, target: Target) -> tuple[Copies, Ints]:
    """The pieces that the artist has moved, where they now stand, and the keys of all that were moved or deleted."""
    pieces = example.pieces

    def leading(copies: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(item, ordinal) for item, ordinal in copies if pieces.leader[pieces.of_item[item]] == item]

    moved = leading(sorted(target.pinned))
    items, ordinals = np.reshape(moved + leading(sorted(target.deleted)), (-1, 2)).astype(int).T
    matrices: Floats = np.reshape([target.pinned[copy] for copy in moved], (-1, 4, 4))
    standing = pieces.of_item[items[: len(moved)]]
    centres = example.centres[standing]
    feet = np.column_stack([centres.real, centres.imag, [pieces.items[item].bottom for item, _ in moved]])
    pinned = Copies(standing, ordinals[: len(moved)], plane_motions(matrices, feet))
    return pinned, ordinals * len(example) + pieces.of_item[items]


def with_edits(site: Site, arranger: Arranger, layout: Layout, target: Target) -> Steps[Layout]:
    """The layout less what was moved or deleted, with new places for what a moved copy hits or leads."""
    example = site.example
    pinned, decided = edited(example, target)
    if not len(decided):
        return layout
    pinned = _handed_like(example, pinned, layout.copies)
    copies = layout.copies[~np.isin(keys(example, layout.copies), decided)]
    following = _follow(example, copies, pinned)
    layout = replace(layout, copies=copies, left_out=np.setdiff1d(layout.left_out, decided))
    return (yield from revised(site, arranger, layout, following | _is_hit(example, copies, pinned), pinned))


def revised(site: Site, arranger: Arranger, layout: Layout, loosened: Bools, pinned: Copies) -> Steps[Layout]:
    """The layout with new places for some copies and the groups they head, and another try for furniture left out."""
    example, copies, left_out = site.example, layout.copies, layout.left_out
    loosened = loosened | np.isin(example.heads[copies.piece], copies.piece[loosened & (copies.ordinal == 0)]) & (
        copies.ordinal == 0
    )
    slots = arranger.relations.slot
    standing, moving = Copies.joined([copies[~loosened], pinned]), copies[loosened]
    placed, lost = [copies[~loosened]], [left_out[slots[left_out] < 0]]
    orphans = np.isin(example.hosts[left_out], left_out) & (slots[left_out] >= 0)
    lost.append(left_out[orphans])
    wanted = mask_of(len(example), np.concatenate([moving.piece, left_out[~orphans]]))
    order = [rest for group in arranger.order if (rest := group.only(wanted))]
    if order:
        furniture = (slots[standing.piece] >= 0) & (standing.ordinal == 0)
        task = Task(
            site.with_copies(standing[~furniture]), order, standing[furniture], moving[slots[moving.piece] >= 0]
        )
        best = yield from arranger.solve(task, [layout.guide])
        fresh = best.copies[wanted[best.copies.piece]]
        placed.append(fresh)
        lost.append(best.left_out)
        layout = replace(layout, cost=max(layout.cost, best.cost), homeless=layout.homeless | best.homeless)
    crowded = site.with_copies(Copies.joined([*placed, pinned]))
    settled, unsettled = yield from settle(crowded, _as_bodies(example, moving[slots[moving.piece] < 0]))
    lost.append(unsettled.piece[unsettled.ordinal == 0])
    return replace(layout, copies=Copies.joined([*placed, settled]), left_out=np.concatenate(lost))


def _handed_like(example: Example, pinned: Copies, copies: Copies) -> Copies:
    """Moved copies as mirrored as they were planned, so that a nightstand stays on its side of the bed."""
    mirrored = mask_of(len(example), copies.piece[copies.motion.mirrored])[pinned.piece]
    motions = pinned.motion.with_mirroring(mirrored, example.centres[pinned.piece], example.backs[pinned.piece])
    return replace(pinned, motion=motions)


def _follow(example: Example, copies: Copies, pinned: Copies) -> Bools:
    """Move the small members of each group whose leader was moved along with it, and mark them."""
    row_of = np.full(len(example), -1)
    row_of[pinned.piece] = np.arange(len(pinned))
    heads = example.heads[copies.piece]
    following = (row_of[heads] >= 0) & (example.importance[copies.piece] < FOLLOWER_SHARE * example.importance[heads])
    copies.motion[following] = pinned.motion[row_of[heads[following]]]
    return following


def _is_hit(example: Example, copies: Copies, pinned: Copies) -> Bools:
    """Which copies a moved one runs into, unless they overlapped in the example, like a tucked chair."""
    (solids, which), (others, whose) = (example.solids_at(c.piece, c.motion) for c in (copies, pinned))
    i, j = collisions(solids, others)
    tucked = example.links[example.links.strength >= TUCKED]
    pairs = copies.piece[which[i]] * len(example) + pinned.piece[whose[j]]
    return mask_of(len(copies), which[i][~np.isin(pairs, tucked.a * len(example) + tucked.b)])


def _as_bodies(example: Example, copies: Copies) -> Wishes:
    """Wishes in which the copies of one group move together."""
    copies = copies[np.argsort(copies.piece != example.heads[copies.piece], kind="stable")]
    return Wishes.sorted(copies, copies.ordinal * len(example) + example.heads[copies.piece])
