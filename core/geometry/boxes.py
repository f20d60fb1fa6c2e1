"""Upright oriented boxes: how far apart they are, and which collide."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints
from .indexing import Table, mask_of
from .plane import Motions, Points, are_few_pairs, as_points, as_xy, turns_along

SLACK = 1e-3  # metres by which boxes may overlap and still only touch; about single precision at 5 km
SNUG, PLUMP = 0.7, 0.93  # one box stands for a shape that fills these shares of it and of its hull, like a disc
MOST_CUTS = 3  # a shape is covered by at most 2**3 boxes
CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


@dataclass(frozen=True, eq=False)
class Boxes(Table):
    centre: Points
    axis: Points  # the box's own X, of unit length
    half: Points  # half its size along its own X (real part) and Y (imaginary part)
    low: Floats  # heights above the ground
    high: Floats

    @classmethod
    def along(cls, starts: Points, ends: Points, reach: float = 0.0, low: Any = -np.inf, high: Any = np.inf) -> "Boxes":
        """Boxes that reach to both sides of line segments."""
        zeros, steps = np.zeros(len(starts)), ends - starts
        return cls((starts + ends) / 2, turns_along(steps), np.abs(steps) / 2 + 1j * reach, zeros + low, zeros + high)

    @property
    def area(self) -> Floats:
        return 4 * self.half.real * self.half.imag

    def moved(self, motions: Motions) -> "Boxes":
        return Boxes(motions.points(self.centre), motions.directions(self.axis), self.half, self.low, self.high)

    def reach(self, directions: Any) -> Floats:
        """How far each box extends from its centre in a direction."""
        local = directions * self.axis.conj()
        return np.abs(local.real) * self.half.real + np.abs(local.imag) * self.half.imag

    def grown(self, sides: Points, depths: Any) -> "Boxes":
        """With the side that faces each direction, which is along one of the box's axes, moved outwards."""
        local = sides * self.axis.conj()
        growth = (np.abs(local.real) + 1j * np.abs(local.imag)) * depths / 2
        return replace(self, centre=self.centre + sides * depths / 2, half=self.half + growth)

    def corners(self) -> Points:
        """(n, 4) points, anticlockwise."""
        local = self.half.real[:, None] * CORNERS[:, 0] + 1j * self.half.imag[:, None] * CORNERS[:, 1]
        return self.centre[:, None] + self.axis[:, None] * local

    def polygons(self) -> Any:
        return shapely.polygons(as_xy(self.corners()))

    def local(self, points: Points) -> Points:
        """Points in each box's own frame."""
        return (points - self.centre) * self.axis.conj()

    def offsets(self, points: Points) -> Points:
        """How far points lie beyond the sides, along each box's X and Y; negative within."""
        local = self.local(points)
        return np.abs(local.real) + 1j * np.abs(local.imag) - self.half

    def offsets_of_all(self, points: Points) -> Floats:
        """(2, boxes, points): as `offsets`, for every point. A product of matrices is quicker than complex numbers."""
        axes = np.concatenate([self.axis, 1j * self.axis])
        lines = np.array([axes.real, axes.imag, -(np.concatenate([self.centre, self.centre]) * axes.conj()).real])
        beyond: Floats = lines.T @ np.array([points.real, points.imag, np.ones(len(points))])
        beyond = beyond.reshape(2, len(self), len(points))
        np.abs(beyond, out=beyond)
        beyond -= np.array([self.half.real, self.half.imag])[..., None]
        return beyond

    def envelopes(self, margin: float) -> Any:
        """Polygons along the world's axes that hold the boxes, for spatial trees."""
        x, y, width, height = self.centre.real, self.centre.imag, self.reach(1) + margin, self.reach(1j) + margin
        return shapely.box(x - width, y - height, x + width, y + height)


def clearances(a: Boxes, b: Boxes) -> Floats:
    """How far each of `b` lies beyond a side of its `a`; negative is how far it reaches in."""
    back = a.axis.conj()
    turn = b.axis * back
    return _beyond((b.centre - a.centre) * back, a.half, b.half, np.abs(turn.real), np.abs(turn.imag))


def gaps(a: Boxes, b: Boxes) -> Floats:
    """The gap in plan between each of `a` and its `b`, by separating axes; negative where they overlap."""
    offset, back = b.centre - a.centre, a.axis.conj()
    turn = b.axis * back
    cos, sin = np.abs(turn.real), np.abs(turn.imag)
    return np.maximum(
        _beyond(offset * back, a.half, b.half, cos, sin), _beyond(offset * b.axis.conj(), b.half, a.half, cos, sin)
    )


def _beyond(local: Points, half: Points, other: Points, cos: Floats, sin: Floats) -> Floats:
    """How far a box of `other` half size, at a place and angle in the frame of a box of `half`, lies beyond a side."""
    width, depth = other.real, other.imag
    return np.maximum(
        np.abs(local.real) - half.real - width * cos - depth * sin,
        np.abs(local.imag) - half.imag - width * sin - depth * cos,
    )


def near_pairs(a: Boxes, b: Boxes, reach: float = 0.0, *, any_height: bool = False) -> tuple[Ints, Ints]:
    """Indices into `a` and `b` of pairs that share a height and may lie within `reach` of each other."""
    if not len(a) or not len(b):
        return np.empty(0, dtype=int), np.empty(0, dtype=int)
    if are_few_pairs(len(a), len(b)):
        beyond = b.offsets_of_all(a.centre)
        near = np.maximum(*beyond, out=beyond[0]) <= np.abs(a.half) + reach
        i, j = np.divmod(np.flatnonzero(near.T), len(b))
    else:
        i, j = shapely.STRtree(b.envelopes(0.0)).query(a.envelopes(reach))
    if any_height:
        return i, j
    level = (a.low[i] < b.high[j] - SLACK) & (b.low[j] < a.high[i] - SLACK)
    return i[level], j[level]


def collisions(a: Boxes, b: Boxes) -> tuple[Ints, Ints]:
    """Indices into `a` and `b` of the pairs that overlap."""
    i, j = near_pairs(a, b)
    if not len(i):
        return i, j
    overlap = gaps(a[i], b[j]) < -SLACK
    return i[overlap], j[overlap]


def collides(a: Boxes, b: Boxes) -> Bools:
    """Which of `a` overlap any of `b`."""
    return mask_of(len(a), collisions(a, b)[0])


def cover(shape: shapely.Geometry, cuts: int = MOST_CUTS) -> tuple[Points, Points]:
    """The centres and half sizes of a few boxes along the axes that cover a shape snugly."""
    x0, y0, x1, y1 = shape.bounds
    if not cuts or shape.area >= max(SNUG * (x1 - x0) * (y1 - y0), PLUMP * shape.convex_hull.area):
        return as_points([(x0 + x1) / 2, (y0 + y1) / 2]), as_points([(x1 - x0) / 2, (y1 - y0) / 2])
    shares, vertices = np.linspace(0, 1, 9)[1:-1], shapely.get_coordinates(shape)[:16]
    xs = np.concatenate([x0 + shares * (x1 - x0), vertices[:, 0]])
    ys = np.concatenate([y0 + shares * (y1 - y0), vertices[:, 1]])
    windows = [((x0, y0, x, y1), (x, y0, x1, y1)) for x in xs if x0 + SLACK < x < x1 - SLACK]
    windows += [((x0, y0, x1, y), (x0, y, x1, y1)) for y in ys if y0 + SLACK < y < y1 - SLACK]
    halves = [[shapely.clip_by_rect(shape, *window) for window in pair] for pair in windows]
    best = min(halves, key=lambda pair: sum(half.envelope.area for half in pair), default=[shape])
    covers = [cover(half, cuts - 1) for half in best if not half.is_empty] or [cover(shape, 0)]
    return np.concatenate([c[0] for c in covers]), np.concatenate([c[1] for c in covers])
