"""Fits what the rules have laid to the copies that the artist has moved or deleted. No unit moves aside."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.boxes import Boxes, collisions, gaps
from ..geometry.indexing import mask_of
from .designs.design import Design
from .designs.laid import Laid
from .edits import edited
from .example.colliders import obstacle_colliders
from .example.example import Example
from .revision import copy_keys
from .target.copies import Copies
from .target.target import Target

RUN_INTO = 0.1  # metres; a copy that is nudged less far into a unit does not displace it


def with_unit_edits(example: Example, design: Design, laid: Laid, target: Target) -> Laid:
    """A unit follows its moved anchor, and one that a moved copy or a new obstacle stands in is left out whole."""
    pinned, decided = edited(example, target)
    if not len(laid.copies) or not (len(decided) or target.late_obstacles):
        return laid
    copies = laid.copies[~np.isin(copy_keys(example, laid.copies.stack, laid.copies.ordinal), decided)]
    anchor_of = np.full(len(example), -1)
    for grid in design.grids:
        anchor_of[grid.units.stack] = grid.units.anchors[grid.units.unit]
    in_unit = anchor_of[copies.stack] >= 0
    units = copy_keys(example, anchor_of[copies.stack], copies.ordinal)

    rows = _rows_with(copy_keys(example, pinned.stack, pinned.ordinal), units)
    following = in_unit & (rows >= 0)
    copies.motion[following] = pinned.motion[rows[following]]

    own = pinned[anchor_of[pinned.stack] >= 0]
    is_edited = np.isin(units, copy_keys(example, anchor_of[own.stack], own.ordinal))
    moved = Copies.joined([pinned, copies[following]])
    others = Boxes.joined(
        [
            example.colliders.at(moved.stack, moved.motion)[0],
            obstacle_colliders(target.late_obstacles, target.floor.surface),
        ]
    )
    is_hit = in_unit & ~is_edited & _is_run_into(example, copies, others)
    gone = in_unit & np.isin(units, units[is_hit])
    left_out = np.append(laid.left_out, copies.stack[gone & (copies.ordinal == 0)])
    return replace(laid, copies=copies[~gone], left_out=np.setdiff1d(left_out, decided))


def _rows_with(keys: Ints, wanted: Ints) -> Ints:
    """The row of each wanted key among some, or -1."""
    rows = {key: row for row, key in enumerate(keys.tolist())}
    return np.array([rows.get(key, -1) for key in wanted.tolist()], dtype=int)


def _is_run_into(example: Example, copies: Copies, others: Boxes) -> Bools:
    colliders, which = example.colliders.at(copies.stack, copies.motion)
    i, j = collisions(colliders, others)
    return mask_of(len(copies), which[i[gaps(colliders[i], others[j]) < -RUN_INTO]])
