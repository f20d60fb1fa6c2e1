"""The hardscape on one target."""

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
    bends: Mapping[int, Warp]  # by stack, for those of connectors
    reasons: Mapping[int, str]  # why a stack is left out
    notes: tuple[str, ...]
    paved: Boxes  # what the connectors, ponds and patios cover
    avoided: list[shapely.Geometry]  # what plants keep clear of
    pads: Pads
    planned_pads: Pads  # without the artist's edits, so that moving a shed does not rearrange the garden
    is_unchanged: bool  # it is the example's own, carried over as one
    is_alternative: bool  # it has taken another alignment for the alternative that was asked for
