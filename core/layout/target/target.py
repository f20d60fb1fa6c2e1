"""What the solver is given: the example's items and a target. World coordinates, in metres."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from ...arrays import Floats, Ints
from ...mapping.alignment import Alignment
from ...scene.floor import Floor
from ...scene.item import ItemShape


class Zones(Protocol):
    """The example's painted regions and where they arrive on one target, so that layouts agree with maps.

    A frozen dataclass, since plans are remembered by the digest of their targets.
    """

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
    obstacles: tuple[ItemShape, ...] = ()
    pinned: Mapping[tuple[int, int], Floats] = field(default_factory=dict)  # copies moved by hand: (4, 4) motions
    deleted: frozenset[tuple[int, int]] = frozenset()  # copies that stay away
    alignment: Alignment | None = None  # None lets the solver choose
    alternative: int = 0  # 0 is the best layout, 1 the next that differs, and so on, cyclically
    seed: int = 0  # 0 varies nothing
    zones: Zones | None = None
    late_obstacles: tuple[ItemShape, ...] = ()  # came after the layout, and move only the copies that they meet
    count: int | None = None  # how many units the example's most important grid or row is to have
