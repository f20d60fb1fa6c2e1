"""Turns a layout of pieces into a plan of items, with what the artist should be told."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import mask_of
from ..wording import listed
from .access import Access
from .copies import Copies
from .ground import AT_CEILING, world_motions
from .plan import Plan
from .revision import Layout, edited
from .site import Site
from .target import Target

MOST_SAG = 0.3  # metres; a back that is farther from its wall does not just span a curve
REARRANGED = 0.3  # metres by which a member may leave its place in its group without a word


def plan_of(site: Site, layout: Layout, target: Target, access: Access | None) -> Plan:
    """`access` is given if pieces that cannot be walked up to are worth a note."""
    example, pieces = site.example, site.example.pieces
    pinned, decided = edited(example, target)
    copies = Copies.joined([layout.copies, pinned])
    items, which = pieces.members(copies.piece)
    ordinals, motions = copies.ordinal[which], world_motions(example, site.floor, copies)[which]
    made = _apply_edits(site, target, items, ordinals, motions)
    order = np.flatnonzero(made)[np.lexsort([items[made], ordinals[made]])]

    settled = mask_of(len(pieces.items), [item for item, ordinal in (*target.pinned, *target.deleted) if not ordinal])
    missing = ~mask_of(len(pieces.items), items[made]) & ~settled
    reasons = _Reasons(site, layout, mask_of(len(example), np.append(copies.piece, decided[decided < len(example)])))
    left_out = tuple((item, reasons.of(item)) for item in np.flatnonzero(missing).tolist())
    lost = example.importance[layout.left_out].sum() / max(example.importance.sum(), 1e-9)
    unease = layout.cost / (layout.cost + len(example)) if layout.cost else 0.0
    strain = (len(layout.left_out) > 0) + lost + unease
    furniture = copies[np.isin(copies.piece, access.pieces if access else [])]
    notes = tuple(_notes(site, layout, access.unreached(site, furniture) if access else furniture.piece))
    return Plan(items[order], ordinals[order], motions[order], left_out, notes, layout.guide.alignment, strain)


def _apply_edits(site: Site, target: Target, items: Ints, ordinals: Ints, motions: Floats) -> Bools:
    """Which copies to make. What rests on a moved copy is given its motion, and what rests on a deleted one goes."""
    made = np.ones(len(items), dtype=bool)
    pieces = site.example.pieces
    touched = pieces.of_item[[item for item, _ in (*target.pinned, *target.deleted)]]
    for row in np.flatnonzero(np.isin(pieces.of_item[items], touched)).tolist():
        item, ordinal = int(items[row]), int(ordinals[row])
        below = item
        while below >= 0 and (below, ordinal) not in target.pinned and (below, ordinal) not in target.deleted:
            below = int(pieces.carrier[below])
        made[row] = below != item and (below, ordinal) not in target.deleted
        motions[row] = target.pinned.get((below, ordinal), motions[row])
    return made


class _Reasons:
    """Why items are left out, in the artist's words."""

    def __init__(self, site: Site, layout: Layout, accounted: Bools) -> None:
        self.site, self.example, self.homeless, self.accounted = site, site.example, layout.homeless, accounted
        self.unplaced = mask_of(len(self.example), layout.left_out)

    def of(self, item: int) -> str:
        pieces = self.example.pieces
        piece = int(pieces.of_item[item])
        if pieces.leader[piece] != item:
            support = pieces.items[pieces.carrier[item] if pieces.carrier[item] >= 0 else pieces.leader[piece]]
            return f"it goes with '{support.name}', which {'was deleted' if self.accounted[piece] else 'is left out'}"
        if (host := self.example.hosts[piece]) >= 0 and self.unplaced[host]:
            return f"it goes with '{pieces.items[pieces.leader[host]].name}', which is left out"
        if not self.unplaced[piece]:
            return "Fill keeps the example's spacing, and this floor needs fewer"
        where = " in its painted region" if self.site.zones is not None else ""
        wall = self.example.stance.against[piece]
        if piece not in self.homeless:
            return f"no free {'wall' if wall else 'place'} is left{where}"
        if wall and pieces.hanging[piece]:
            return f"no wall{where} is long and clear enough"
        return f"it fits nowhere{where or ' on this floor'}"


def _notes(site: Site, layout: Layout, unreached: Ints) -> Iterable[str]:
    example = site.example

    def names(pieces: Ints) -> str:
        return listed([f"'{example.pieces.items[item].name}'" for item in example.pieces.leader[pieces]])

    copies = layout.copies[layout.copies.ordinal == 0]
    row_of = np.full(len(example), -1)
    row_of[copies.piece] = np.arange(len(copies))
    split = []
    for group in example.arranged:
        rows = row_of[group.pieces]
        places = copies.motion[rows[rows >= 0]].points(example.centres[group.members[0]])
        if len(places) and np.abs(places - places[0]).max() > REARRANGED:
            split.append(group.members[0])
    if split:
        yield f"Rearranged to fit: the group of {names(np.array(split))}"
    adrift = copies[np.isin(copies.piece, list(layout.homeless))]
    adrift = adrift[np.isinf(site.wall_costs(adrift.piece, adrift.motion, np.full(len(adrift), MOST_SAG)))]
    if len(adrift):
        yield f"No wall is long and clear enough for {names(adrift.piece)}, so it stands free"
    tall = ~example.pieces.hanging & (example.pieces.boxes.high > site.floor.ceiling + AT_CEILING)
    if len(poking := copies.piece[tall[copies.piece]]) and site.floor.ceiling < example.floor.ceiling:
        yield f"The ceiling is too low for {names(poking)}"
    if len(unreached):
        yield f"No 0.5 m path leads from the door to {names(unreached)}"
