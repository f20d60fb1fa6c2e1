"""Points and rigid motions of the plane, as complex numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .indexing import Table, stable_order
from .transforms import QUARTER, wrapped

Points = NDArray[np.complexfloating[Any, Any]]  # x + iy; a product with a unit number is a turn

FEW_PAIRS = 150_000  # up to this many pairs, comparing them all is quicker than building a tree
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def as_points(xy: Any) -> Points:
    """(n,) points from (n, 2) coordinates."""
    coordinates = np.reshape(np.asarray(xy, dtype=float), (-1, 2))
    return coordinates[:, 0] + 1j * coordinates[:, 1]


def as_xy(points: Points) -> Floats:
    """(..., 2) coordinates from (...) points."""
    return np.stack([points.real, points.imag], axis=-1)


def turns_along(vectors: Points) -> Points:
    """The turns that take +X along vectors; none for a vector of no length."""
    lengths = np.abs(vectors)
    return np.where(lengths > 0, vectors, 1) / np.where(lengths > 0, lengths, 1)


def least_twist(turns: Points) -> Points:
    """Turns less their whole quarter turns."""
    return np.exp(0.25j * np.angle(turns**4))


def twist_angles(axes: Points, others: Points) -> Floats:
    """The unsigned angle by which each axis is off square to its other."""
    return np.abs(wrapped(np.angle(axes * others.conj()), QUARTER))


def sunflower(count: int) -> Points:
    """Points spread evenly over the unit disc, from the middle outwards."""
    steps = np.arange(count)
    return np.sqrt((steps + 0.5) / count) * np.exp(1j * GOLDEN_ANGLE * steps)


def are_few_pairs(count: int, other: int) -> bool:
    """Whether a product of matrices compares all pairs of boxes or points sooner than a tree of shapes is built."""
    shorter = min(count, other)
    return count * other <= FEW_PAIRS or shorter < 32 or (shorter < 256 and count * other <= 10 * FEW_PAIRS)


def distances(points: Points, others: Points) -> Floats:
    """(n, m) between all pairs. Several times quicker than the absolute values of complex differences."""
    across, up = points.real[:, None] - others.real, points.imag[:, None] - others.imag
    across *= across
    across += up * up
    return np.sqrt(across, out=across)


def nearest(points: Points, queries: Points, count: int) -> tuple[Floats, Ints]:
    """The (m, k) distances and indices of the points nearest to each query, with k at most `count`."""
    count = min(count, len(points))
    if len(points) * len(queries) <= FEW_PAIRS:
        apart = distances(queries, points)
        order = np.round(apart, 6).argmin(1)[:, None] if count == 1 else stable_order(apart)[:, :count]
        return np.take_along_axis(apart, order, 1), order
    from scipy.spatial import KDTree  # slow to import, and rooms never need it

    return KDTree(as_xy(points)).query(as_xy(queries), list(range(1, count + 1)))


@dataclass(frozen=True, eq=False)
class Motions(Table):
    """Each mirrors Y or not, turns about the origin, then shifts."""

    mirrored: Bools
    turn: Points
    shift: Points

    @classmethod
    def taking(cls, start: Any, end: Any, turn: Any = 1 + 0j, mirrored: Any = False) -> "Motions":
        """The motions with the given turns that take each start to its end. Arguments are broadcast."""
        shift = end - turn * np.where(mirrored, np.conj(start), start)
        shape = np.shape(shift)
        return cls(np.full(shape, mirrored).ravel(), np.full(shape, turn).ravel(), np.ravel(shift))

    def directions(self, vectors: Any) -> Points:
        return self.turn * np.where(self.mirrored, np.conj(vectors), vectors)

    def points(self, points: Any) -> Points:
        return self.directions(points) + self.shift

    def shifted(self, offsets: Any) -> "Motions":
        return Motions(self.mirrored, self.turn, self.shift + offsets)

    def inverse(self) -> "Motions":
        return Motions.taking(self.shift, 0, np.where(self.mirrored, self.turn, self.turn.conj()), self.mirrored)

    def then(self, moves: "Motions") -> "Motions":
        """These motions followed by others that do not mirror."""
        return Motions(self.mirrored, moves.turn * self.turn, moves.points(self.shift))

    def with_mirroring(self, mirrored: Any, centres: Any, axes: Any) -> "Motions":
        """Mirrored or not as asked, but with the same effect on a shape that is symmetric about the given axis."""
        turn = self.directions(axes) * np.where(mirrored, axes, np.conj(axes))
        return Motions.taking(centres, self.points(centres), turn, mirrored)
