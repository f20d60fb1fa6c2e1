"""How far the plants of a scatter keep from their like, and from the house, the drive and the pond."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, near_pairs
from ...geometry.indexing import mask_of
from ...geometry.plane import Points, as_xy, nearest
from ..example.example import Example
from ..target.copies import Copies
from .relax import KEPT_SPACING

STRAYS = 0.03  # the share of a scatter that may stand closer in the example, and set no rule
BEYOND_CROWN = 0.5  # metres; a plant that is farther from the hardscape than its crown and this is not kept so


@dataclass(frozen=True, eq=False)
class Spacing:
    """Arrays have one row a stack, and 0 where its colliders keep it far enough."""

    centres: Points
    sorts: Ints  # equal for those that keep apart: a family, or all trees
    least: Floats  # metres from centre to centre
    clearances: Floats  # metres from its centre to the hardscape
    hardscape: shapely.Geometry | None = None  # what that covers on a target

    @classmethod
    def of(cls, example: Example, hardscape: shapely.Geometry | None) -> "Spacing":
        """`hardscape` is what the example's covers."""
        centres, radii = example.centres, example.colliders.radii
        sorts = np.where(example.stacks.trees, len(example), example.roles.families)
        least, clearances = np.zeros((2, len(example)))
        for sort in np.unique(sorts[example.roles.scattered]):
            stacks = np.flatnonzero((sorts == sort) & example.roles.scattered)
            if len(stacks) > 1:
                least[stacks] = _closest(nearest(centres[stacks], centres[stacks], 2)[0][:, 1])
            if hardscape is not None:
                clearances[stacks] = _closest(shapely.distance(hardscape, shapely.points(as_xy(centres[stacks]))))
        clearances = np.minimum(clearances, np.abs(example.stacks.full_boxes.half) + BEYOND_CROWN)
        return cls(centres, sorts, least * (least > 2 * radii), clearances * (clearances > radii))

    def __bool__(self) -> bool:
        return bool(self.least.any() or self.clearances.any())

    def on_target(self, hardscape: shapely.Geometry | None, shrink: float) -> "Spacing":
        """Where the same plants have only `shrink` times the room, each way."""
        return replace(self, least=shrink * self.least, clearances=shrink * self.clearances, hardscape=hardscape)

    def is_crowded(self, copies: Copies, standing: Copies) -> Bools:
        """Which copies are too near to the hardscape, or to any that stand already."""
        crowded = mask_of(len(copies), self.too_close(copies, standing)[0])
        rows = np.flatnonzero(~crowded & (self.clearances[copies.stack] > 0))
        if self.hardscape is not None and len(rows):
            places = shapely.points(as_xy(copies.motion[rows].points(self.centres[copies.stack[rows]])))
            crowded[rows] = shapely.dwithin(self.hardscape, places, self.clearances[copies.stack[rows]])
        return crowded

    def too_close(self, a: Copies, b: Copies) -> tuple[Ints, Ints]:
        """Indices into both of the pairs that do not keep their spacing."""
        rows_a, rows_b = (np.flatnonzero(self.least[each.stack]) for each in (a, b))
        own, others = self._room_of(a[rows_a]), self._room_of(b[rows_b])
        i, j = near_pairs(own, others)
        is_close = np.abs(own.centre[i] - others.centre[j]) < 2 * own.half.real[i]
        return rows_a[i[is_close]], rows_b[j[is_close]]

    def _room_of(self, copies: Copies) -> Boxes:
        """Each sort has a height of its own, so that only like ones meet."""
        places, levels = copies.motion.points(self.centres[copies.stack]), self.sorts[copies.stack].astype(float)
        return Boxes(places, np.ones_like(places), self.least[copies.stack] * (0.5 + 0.5j), levels, levels + 0.5)


def _closest(distances: Floats) -> float:
    return KEPT_SPACING * float(np.quantile(distances, STRAYS, method="lower"))
