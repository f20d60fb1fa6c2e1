"""Points and rigid motions of the plane, as complex numbers, and tables of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints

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


def unit(vectors: Points) -> Points:
    """The directions of vectors; +X for one of no length."""
    lengths = np.abs(vectors)
    return np.where(lengths > 0, vectors, 1) / np.where(lengths > 0, lengths, 1)


def least_twist(turns: Points) -> Points:
    """Turns less their whole quarter turns."""
    return np.exp(0.25j * np.angle(turns**4))


def sunflower(count: int) -> Points:
    """Points spread evenly over the unit disc, from the middle outwards."""
    steps = np.arange(count)
    return np.sqrt((steps + 0.5) / count) * np.exp(1j * GOLDEN_ANGLE * steps)


def nearest(points: Points, queries: Points, count: int) -> tuple[Floats, Ints]:
    """The (m, k) distances and indices of the points nearest to each query, with k at most `count`."""
    count = min(count, len(points))
    if len(points) * len(queries) <= FEW_PAIRS:
        distances = np.abs(queries[:, None] - points)
        order = ranking(distances)[:, :count]
        return np.take_along_axis(distances, order, 1), order
    from scipy.spatial import KDTree  # slow to import, and rooms never need it

    return KDTree(as_xy(points)).query(as_xy(queries), list(range(1, count + 1)))


def ranking(values: Floats) -> Ints:
    """The order from least to greatest. Rounding errors, which depend on where a floor lies, break no tie."""
    return np.argsort(np.round(values, 6), kind="stable")


def rows_of(owners: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Every row of the sorted column `owners` that belongs to one of `wanted`, and to which of them."""
    first = np.searchsorted(owners, wanted)
    counts = np.searchsorted(owners, wanted, side="right") - first
    which = np.repeat(np.arange(len(wanted)), counts)
    return np.arange(len(which)) + (first - np.cumsum(counts) + counts)[which], which


def occurrences(values: NDArray[Any]) -> Ints:
    """How many times each value has occurred before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), dtype=int)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def marked(count: int, indices: Any) -> Bools:
    """A (count,) mask that is true at the indices."""
    mask = np.zeros(count, dtype=bool)
    mask[np.asarray(indices, dtype=int)] = True
    return mask


class Table:
    """A dataclass whose fields are columns of equal length, indexed like one array."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*[column[rows] for column in vars(self).values()])

    def __setitem__(self, rows: Any, other: Self) -> None:
        for name, column in vars(self).items():
            column[rows] = getattr(other, name)

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        columns = zip(*(vars(table).values() for table in tables), strict=True)
        return cls(*[c[0].joined(c) if isinstance(c[0], Table) else np.concatenate(c) for c in columns])


@dataclass(frozen=True, eq=False)
class Motions(Table):
    """Maps from the example to a target: mirror Y or not, turn about the origin, then shift."""

    mirrored: Bools
    turn: Points
    shift: Points

    @classmethod
    def taking(cls, start: Any, end: Any, turn: Any = 1 + 0j, mirrored: Any = False) -> "Motions":
        """The motions with the given turns that take each start to its end. Arguments are broadcast."""
        shift = end - turn * np.where(mirrored, np.conj(start), start)
        return cls(*(np.array(column).ravel() for column in np.broadcast_arrays(mirrored, turn, shift)))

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


@dataclass(frozen=True, eq=False)
class Copies(Table):
    """Pieces of the example at their places on a target."""

    piece: Ints
    ordinal: Ints
    motion: Motions

    @classmethod
    def first(cls, pieces: Ints, motions: Motions) -> "Copies":
        return cls(pieces, np.zeros_like(pieces), motions)

    @classmethod
    def none(cls) -> "Copies":
        return cls.first(np.empty(0, dtype=int), Motions.taking(np.empty(0, dtype=complex), 0))
