"""How a copy of what spans, such as a worktop or a rail, changes its length."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..geometry.boxes import Boxes
from ..geometry.plane import Points, as_points, as_xy

KEPT_END = 0.15  # metres at each end that keep their shape: a rounded corner, a finial
PLAIN_SHARE = 0.25  # of a length; an item with no plain piece so long, like a curtain, stretches evenly
LEAST_STRETCH = 0.01  # metres; an item whose length would change by less keeps its mesh


@dataclass(frozen=True)
class Stretch:
    """Moves the points of an item along a level line, where it stands in the example and before its motion.

    A point moves by the shift of its station. Shifts are interpolated between stations and held beyond them, so the
    ends keep their shape, and so does whatever lies between two equal shifts, like the hole for a sink.
    """

    origin: complex  # station 0
    axis: complex  # of unit length
    stations: tuple[float, ...]  # metres along the axis, rising
    shifts: tuple[float, ...]  # metres along the axis
    reach: float = np.inf  # points farther from the line stay, like the other arm of a worktop that turns a corner
    slope: float = 0.0  # by which it also comes to rise along the axis, about the origin; uprights stay upright
    skews: tuple[float, float] = (0.0, 0.0)  # the further shifts of its two ends for each metre to the left: mitres

    @classmethod
    def between(cls, origin: complex, axis: complex, stations: Floats, shifts: Floats) -> "Stretch":
        """From the shifts of an item's very ends, and of any stations between them."""
        lengths = np.minimum(np.diff(stations), np.diff(stations + shifts))
        stations = stations.copy()
        stations[[0, -1]] += np.clip(lengths[[0, -1]] / 3, 0, KEPT_END) * [1, -1]
        return cls(complex(origin), complex(axis), tuple(stations.tolist()), tuple(shifts.tolist()))

    @property
    def added(self) -> float:
        """Metres by which the item grows; negative if it shrinks."""
        return self.shifts[-1] - self.shifts[0]

    def between_details(self, points: Points) -> "Stretch":
        """The same change of length, made where an item's points leave a long plain piece, if they do."""
        own = ((points - self.origin) * self.axis.conjugate()).real
        stations, shifts = [self.stations[0]], [self.shifts[0]]
        for (first, last), (before, after) in zip(pairwise(self.stations), pairwise(self.shifts), strict=True):
            within = np.unique([first, *own[(own > first) & (own < last)], last])
            start, end = within[np.diff(within).argmax() :][:2]
            if end - start > max(PLAIN_SHARE * (last - first), before - after + LEAST_STRETCH):
                stations, shifts = [*stations, start, end], [*shifts, before, after]
            stations, shifts = [*stations, last], [*shifts, after]
        return replace(self, stations=tuple(stations), shifts=tuple(shifts))

    def moves(self, points: Points) -> Points:
        local = (points - self.origin) * self.axis.conjugate()
        shifts = np.interp(local.real, self.stations, self.shifts)
        shifts += local.imag * np.interp(local.real, [self.stations[0], self.stations[-1]], self.skews)
        return self.axis * shifts * (np.abs(local.imag) <= self.reach)

    def rises(self, moved: Points) -> Floats:
        return self.slope * ((moved - self.origin) * self.axis.conjugate()).real


def stretched(vertices: Floats, stretches: Sequence[Stretch]) -> Floats:
    """All the (n, 3) vertices of an item in the example's world, at the length of a copy."""
    points = as_points(vertices[:, :2])
    stretches = [stretch.between_details(points) for stretch in stretches]
    moved = points + sum(stretch.moves(points) for stretch in stretches)
    return np.column_stack([as_xy(moved), vertices[:, 2] + sum(stretch.rises(moved) for stretch in stretches)])


def stretched_boxes(boxes: Boxes, stretches: Sequence[Stretch]) -> Boxes:
    """The boxes around some that were stretched along their own axes."""
    corners = boxes.corners()
    local = as_xy(boxes[:, None].local(corners + sum(stretch.moves(corners) for stretch in stretches)))
    low, high = as_points(local.min(1)), as_points(local.max(1))
    return replace(boxes, centre=boxes.centre + boxes.axis * (low + high) / 2, half=(high - low) / 2)
