"""What a rule has put on a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.plane import as_xy
from ...geometry.routes import Route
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
    routes: Mapping[tuple[int, int], Route] = field(default_factory=dict)  # by stack and ordinal
    lifts: Mapping[tuple[int, int], float] = field(default_factory=dict)  # likewise, metres; such a copy is not dropped
    boxed: tuple[int, ...] = ()  # stacks whose copies take up the `boxes`, and not their own colliders
    boxes: Boxes = field(default_factory=lambda: Boxes.along(np.empty(0, dtype=complex), np.empty(0, dtype=complex)))
    bends: Mapping[int, Warp] = field(default_factory=dict)  # by stack, for those of connectors

    @classmethod
    def of_hardscape(cls, placed: PlacedHardscape | None) -> "Laid":
        if placed is None:
            return cls()
        return cls(
            placed.copies,
            np.array(sorted(placed.reasons), dtype=int),
            notes=placed.notes,
            reasons=placed.reasons,
            boxed=placed.pavers,
            boxes=placed.paved,
            bends=placed.bends,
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
            {copy: route for part in parts for copy, route in part.routes.items()},
            {copy: lift for part in parts for copy, lift in part.lifts.items()},
            tuple(stack for part in parts for stack in part.boxed),
            Boxes.joined([part.boxes for part in parts]),
            {stack: warp for part in parts for stack, warp in part.bends.items()},
        )

    def taken_from(self, space: TargetSpace) -> TargetSpace:
        """The space with these copies standing on it, each at its own length."""
        if not len(self.copies):
            return space
        copies, colliders = self.copies[~np.isin(self.copies.stack, self.boxed)], space.example.colliders
        space = space.with_obstacles(self.boxes)
        rows = np.flatnonzero(np.isin(copies.stack, [stack for stack, _ in self.stretches]))
        for row in rows:
            stretches = self.stretches.get((copies.stack[row], copies.ordinal[row]), ())
            own = colliders.boxes[colliders.stack == copies.stack[row]]
            space = space.with_obstacles(stretched_boxes(own, stretches).moved(copies.motion[row : row + 1]))
        return space.with_copies(copies[np.setdiff1d(np.arange(len(copies)), rows)])

    def lifted(self, copies: Copies, matrices: Floats) -> Floats:
        """The (n, 4, 4) motions that drop some copies onto the ground, but upright for those that have a lift."""
        keys = zip(copies.stack.tolist(), copies.ordinal.tolist(), strict=True)
        lifts = np.array([self.lifts.get(key, np.nan) for key in keys])
        rows, matrices = np.flatnonzero(~np.isnan(lifts)), matrices.copy()
        turns, shifts = copies.motion.turn[rows], copies.motion.shift[rows]
        matrices[rows] = np.eye(4)
        matrices[rows, :2, 0], matrices[rows, :2, 1] = as_xy(turns), as_xy(1j * turns)
        matrices[rows, :3, 3] = np.column_stack([as_xy(shifts), lifts[rows]])
        return matrices
