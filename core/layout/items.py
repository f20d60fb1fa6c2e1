"""What the solver is given: the example's items and a target. World coordinates, in metres."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

import shapely

from ..arrays import Floats, Ints
from ..floors.floor import Floor
from ..mapping.alignment import Alignment

Role = Literal["FEATURE", "ROW", "SCATTER"]


@dataclass(frozen=True, eq=False)
class Item:
    """One rigid thing: an object with its children, an instance, or loose parts that make one piece."""

    name: str
    kind: str  # equal for like items, such as linked duplicates of one tree
    centre: Floats  # (2,) of the oriented box around the footprint
    angle: float  # of the item's own X axis; its front is its own -Y
    size: Floats  # (2,) along its own X and Y
    bottom: float  # world height of its lowest point
    top: float
    # The next three are in the item's own frame: relative to `centre`, turned by `-angle`. Like items share them.
    footprint: shapely.Polygon | None = None  # the true shape from above; None where that is the box
    base: shapely.Polygon | None = None  # what its lowest part covers: a trunk, a lamp's foot; None if the footprint
    up: Floats | None = None  # (3,) its own Z axis; None if upright
    group: str | None = None  # set by the artist: equal names are joined, and a name of its own keeps an item apart
    role: Role | None = None  # set by the artist; None leaves it to the guess


class Zones(Protocol):
    """The example's painted regions and where they arrive on one target, so that layouts agree with maps."""

    def forward(self, points: Floats) -> Floats:
        """(n, 2) places on the target to which the paint under (n, 2) example points is carried."""

    def on_example(self, points: Floats) -> Ints:
        """(n,) zone numbers. Two points have the same number if they lie in the same regions."""

    def on_target(self, points: Floats) -> Ints:
        """(n,) zone numbers, comparable with those `on_example`."""


@dataclass(frozen=True, eq=False)
class Target:
    """A floor to furnish, and what the artist has decided about it. A copy is (index of its item, ordinal)."""

    floor: Floor
    obstacles: tuple[Item, ...] = ()
    pinned: Mapping[tuple[int, int], Floats] = field(default_factory=dict)  # copies moved by hand: (4, 4) motions
    deleted: frozenset[tuple[int, int]] = frozenset()  # copies that stay away
    alignment: Alignment | None = None  # None lets the solver choose
    alternative: int = 0  # 0 is the best layout, 1 the next that differs, and so on, cyclically
    seed: int = 0  # 0 varies nothing
    zones: Zones | None = None
