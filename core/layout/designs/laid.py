"""What a rule has put on a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Ints
from ...geometry.boxes import Boxes
from ...geometry.warp import Warp
from ..hardscape.placed import PlacedHardscape
from ..stretch import Stretch, stretched_boxes
from ..target.copies import Copies
from ..target.space import TargetSpace


@dataclass(frozen=True, eq=False)
class Laid:
    copies: Copies = field(default_factory=Copies.none)
    left_out: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # stacks that were owed a place
    cost: float = 0.0  # 0 if the rule holds as in the example, and about 1 if it is lost
    stretches: Mapping[tuple[int, int], tuple[Stretch, ...]] = field(default_factory=dict)  # by stack and ordinal
    notes: tuple[str, ...] = ()
    reasons: Mapping[int, str] = field(default_factory=dict)  # why a stack has no copy, where the rule knows
    bare: tuple[int, ...] = ()  # stacks of which only the first copy has what rests on it
    bends: Mapping[int, Warp] = field(default_factory=dict)  # by stack, for those of connectors
    paved: tuple[Boxes, ...] = ()  # ground on which nothing else may stand: connectors, ponds and patios

    @classmethod
    def of_hardscape(cls, placed: PlacedHardscape | None) -> "Laid":
        if placed is None:
            return cls()
        left_out = np.array(sorted(placed.reasons), dtype=int)
        return cls(
            placed.copies, left_out, notes=placed.notes, reasons=placed.reasons, bends=placed.bends, paved=placed.paved
        )

    @classmethod
    def joined(cls, parts: Sequence["Laid"]) -> "Laid":
        parts = [cls(), *parts]
        return cls(
            Copies.joined([part.copies for part in parts]),
            np.concatenate([part.left_out for part in parts]),
            sum(part.cost for part in parts),
            {copy: stretches for part in parts for copy, stretches in part.stretches.items()},
            tuple(note for part in parts for note in part.notes),
            {stack: reason for part in parts for stack, reason in part.reasons.items()},
            tuple(stack for part in parts for stack in part.bare),
            {stack: warp for part in parts for stack, warp in part.bends.items()},
            tuple(boxes for part in parts for boxes in part.paved),
        )

    def taken_from(self, space: TargetSpace) -> TargetSpace:
        """The space with these copies standing on it, each at its own length."""
        if not len(self.copies):
            return space
        for boxes in self.paved:
            space = space.with_obstacles(boxes)
        copies, colliders = self.copies[~np.isin(self.copies.stack, list(self.bends))], space.example.colliders
        rows = np.flatnonzero(np.isin(copies.stack, [stack for stack, _ in self.stretches]))
        for row in rows:
            stretches = self.stretches.get((copies.stack[row], copies.ordinal[row]), ())
            own = colliders.boxes[colliders.stack == copies.stack[row]]
            space = space.with_obstacles(stretched_boxes(own, stretches).moved(copies.motion[row : row + 1]))
        return space.with_copies(copies[np.setdiff1d(np.arange(len(copies)), rows)])
