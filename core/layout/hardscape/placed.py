"""The hardscape on one target, as if the artist had edited nothing, so that moving a shed rearranges no garden."""

from collections.abc import Mapping
from dataclasses import dataclass

import shapely

from ...geometry.boxes import Boxes
from ...geometry.warp import Warp
from ...mapping.alignment import Alignment
from ...mapping.pads import Pads
from ..target.copies import Copies


@dataclass(frozen=True, eq=False)
class PlacedHardscape:
    alignment: Alignment
    copies: Copies
    loose: Copies  # those of a structure that found no room as a whole, where they would stand if they could
    bends: Mapping[int, Warp]  # by stack, for those of connectors
    reasons: Mapping[int, str]  # why a stack is left out
    notes: tuple[str, ...]
    paved: Boxes  # the ground that it covers
    pavers: tuple[int, ...]  # the low stacks, which need no other colliders
    avoided: list[shapely.Geometry]  # what plants keep clear of
    pads: Pads
    is_unchanged: bool  # it is the example's own, carried over as one
    is_alternative: bool  # it has taken another alignment for the alternative that was asked for
    edited: "PlacedHardscape | None" = None  # with their edits, if there are any
