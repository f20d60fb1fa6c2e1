"""How far the plants of a scatter keep from their like, and on a lot from the house, the drive and the boundary."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    """Arrays have one column a stack, and 0 where its colliders keep it far enough."""

    centres: Points
    sorts: Ints  # equal for those that keep apart: a family, or all trees
    least: Floats  # metres from centre to centre
    clearances: Floats  # (k, n) metres from its centre to each of what is avoided
    avoided: Sequence[shapely.Geometry] = ()  # on a target

    @classmethod
    def of(cls, example: Example, avoided: Sequence[shapely.Geometry]) -> "Spacing":
        """`avoided` are the parts of the example's hardscape that plants keep clear of, each by its own distance."""
        centres, radii = example.centres, example.colliders.radii
        sorts = np.where(example.stacks.trees, len(example), example.roles.families)
        least, clearances = np.zeros(len(example)), np.zeros((len(avoided), len(example)))
        for sort in np.unique(sorts[example.roles.scattered]):
            stacks = np.flatnonzero((sorts == sort) & example.roles.scattered)
            if len(stacks) > 1:
                least[stacks] = _closest(nearest(centres[stacks], centres[stacks], 2)[0][:, 1])
            for row, shape in enumerate(avoided):
                if not shape.is_empty:
                    clearances[row, stacks] = _closest(shapely.distance(shape, shapely.points(as_xy(centres[stacks]))))
        clearances = np.minimum(clearances, np.abs(example.stacks.full_boxes.half) + BEYOND_CROWN)
        return cls(centres, sorts, least * (least > 2 * radii), clearances * (clearances > radii))

    def __bool__(self) -> bool:
        return bool(self.least.any() or self.clearances.any())

    def on_target(self, avoided: Sequence[shapely.Geometry], shrink: float) -> "Spacing":
        """Where the same plants have only `shrink` times the room, each way."""
        shapely.prepare(avoided)
        return Spacing(self.centres, self.sorts, shrink * self.least, shrink * self.clearances, avoided)

    def is_crowded(self, copies: Copies, standing: Copies) -> Bools:
        """Which copies are too near to what is avoided, or to any that stand already."""
        crowded = mask_of(len(copies), self.too_close(copies, standing)[0])
        for shape, clearances in zip(self.avoided, self.clearances[:, copies.stack], strict=True):
            rows = np.flatnonzero(~crowded & (clearances > 0))
            places = shapely.points(as_xy(copies.motion[rows].points(self.centres[copies.stack[rows]])))
            crowded[rows] = shapely.dwithin(shape, places, clearances[rows])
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
