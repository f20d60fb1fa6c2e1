"""A fence or a hedge along the boundary of an example, as it was understood."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.plane import Points
from .fence_parts import FenceParts

# POST: between any two bays. CORNER: in place of a post, at corners only. PANEL: stretched to fill a bay, as a rail
# or a block of hedge is too. PICKET: repeated at its own size, as a bush is too. ROUTE: bent along a curve.
TierType = Literal["POST", "CORNER", "PANEL", "PICKET", "ROUTE"]


@dataclass(frozen=True, eq=False)
class Tier:
    """The like items of a fence: its posts, its upper rails, its pickets."""

    type: TierType
    parts: FenceParts  # in order along the boundary
    across: Floats  # m from the fence's line to each, inwards
    slopes: Floats  # by which each rises along the fence, as it is modelled
    pitch: float  # m from one to the next; infinite if there is one for each side
    gap: float  # m between two


@dataclass(frozen=True, eq=False)
class Gateway:
    """A gap in a fence that keeps its width, with the gate and the piers that stand in it, if any."""

    middle: complex  # on the boundary
    start: complex  # of the gap, on the fence's line
    end: complex
    parts: FenceParts

    @property
    def width(self) -> float:
        return abs(self.end - self.start)


@dataclass(frozen=True, eq=False)
class Unfenced:
    """A stretch of the boundary that a fence leaves out, such as the side on the street."""

    points: Points  # on the boundary, anticlockwise from end to end
    at_corners: tuple[bool, bool]  # whether each end is a corner


@dataclass(frozen=True, eq=False)
class Fence:
    tiers: list[Tier]  # the first is the one that closes it
    offset: float  # m from the boundary to its line, inwards
    gateways: list[Gateway]
    unfenced: list[Unfenced]

    @property
    def tier_items(self) -> Ints:
        return np.unique(np.concatenate([tier.parts.item for tier in self.tiers]))

    @property
    def items(self) -> Ints:
        return np.concatenate([self.tier_items, *(gateway.parts.item for gateway in self.gateways)])

    @property
    def posts(self) -> Tier | None:
        return next((tier for tier in self.tiers if tier.type == "POST"), None)

    @property
    def thickness(self) -> float:
        return float(np.median(self.tiers[0].parts.thickness))
