"""What the solver returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..arrays import Floats, Ints
from ..geometry.routes import Route
from ..mapping.alignment import Alignment
from .bend import Bend
from .stretch import Stretch


@dataclass(frozen=True, eq=False)
class Plan:
    """The copies to make on one target. Pinned and deleted copies are in neither list."""

    items: Ints  # (n,) index of the item that each copy stands for
    ordinals: Ints  # (n,) 0 for an item's first copy, 1 and up for those that Fill adds
    motions: Floats  # (n, 4, 4) rigid motions, never mirrored, that take each item to its place
    left_out: tuple[tuple[int, str], ...]  # index of an item, and the reason in the artist's words
    notes: tuple[str, ...]
    alignment: Alignment
    difficulty: float  # 0 for the example's own layout, under 1 if nothing is left out; more is worse
    # By item and ordinal, for the copies of another length. A pinned one keeps the length that its place needs.
    stretches: Mapping[tuple[int, int], tuple[Stretch, ...]] = field(default_factory=dict)
    # Likewise, for the copies whose curve takes other control points: in the example's world, before the motion.
    routes: Mapping[tuple[int, int], Route] = field(default_factory=dict)
    bends: Mapping[int, Bend] = field(default_factory=dict)  # by item, for the drives and paths that change shape
