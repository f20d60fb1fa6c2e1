"""The boxes of loose parts, and how they meet. A part is given by its number."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.mesh import MeshInstance, merged
from ...geometry.plane import as_xy
from ...geometry.transforms import QUARTER, transformed, wrapped
from ..dimensions import PART_TOUCH
from ..item import ItemShape, boxes_of

SQUARE = np.radians(3)  # parts of one item lie square to each other
FEW_TRIANGLES = 200


class Contact(NamedTuple):
    other: int
    shared: float  # area of both boxes from above


class PartBoxes:
    def __init__(self, shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]]) -> None:
        self._meshes, self._boxes = meshes, boxes_of(shapes)
        self._box = cache(self._boxes.__getitem__)
        self._corners: dict[int, tuple[Floats, Floats, Floats]] = {}  # (3, 3, m) by axis, and each triangle's heights
        self.angles = np.array([shape.angle for shape in shapes])
        self.sizes, self.centres = 2 * as_xy(self._boxes.half), as_xy(self._boxes.centre)
        self.bottoms, self.tops = self._boxes.low, self._boxes.high
        self.heights, self.areas = self.tops - self.bottoms, self.sizes.prod(1)
        self.widths, self.lengths = self.sizes.min(1), self.sizes.max(1)

    def __len__(self) -> int:
        return len(self.sizes)

    def concentric_pairs(self, reach: float) -> Ints:
        """(2, n) pairs whose upright axes lie within reach of each other, each both ways."""
        points = shapely.points(self.centres)
        pairs = shapely.STRtree(points).query(points, "dwithin", reach)
        return pairs[:, pairs[0] != pairs[1]]

    def touching_pairs(self, among: Bools) -> tuple[Ints, Ints]:
        """The pairs whose boxes touch, each once, of which the first is among some parts."""
        asked = np.flatnonzero(among)
        a, b = shapely.STRtree(self.polygons).query(self.polygons[asked], "dwithin", PART_TOUCH)
        a = asked[a]
        level = (self.bottoms[a] < self.tops[b] + PART_TOUCH) & (self.bottoms[b] < self.tops[a] + PART_TOUCH)
        kept = level & ((a < b) | ~among[b])
        return a[kept], b[kept]

    def contacts(self, a: Ints, b: Ints) -> dict[int, list[Contact]]:
        """Some pairs, listed under each of their parts."""
        contacts = defaultdict(list)
        areas = shapely.area(self.polygons[a] & self.polygons[b])
        for first, second, shared in zip(a.tolist(), b.tolist(), areas.tolist(), strict=True):
            contacts[first].append(Contact(second, shared))
            contacts[second].append(Contact(first, shared))
        return dict(contacts)

    def offset(self, a: int, b: int) -> float:
        """Between their centres, from above."""
        return float(np.hypot(*(self.centres[a] - self.centres[b])))

    def are_square(self, a: int, b: int) -> bool:
        return bool(abs(wrapped(self.angles[a] - self.angles[b], QUARTER)) < SQUARE)

    def in_frame(self, part: int, other: int) -> tuple[Floats, Floats]:
        """A part's (2,) centre and half extents along the axes of another."""
        box, frame = self._box(part), self._box(other)
        return as_xy(frame.local(box.centre)), box.reach(frame.axis * np.array([1, 1j]))

    def facing_area(self, part: int, other: int) -> float:
        """The largest face of the space that two boxes share."""
        offset, reach = self.in_frame(other, part)
        low = [*np.maximum(offset - reach, -self.sizes[part] / 2), max(self.bottoms[part], self.bottoms[other])]
        high = [*np.minimum(offset + reach, self.sizes[part] / 2), min(self.tops[part], self.tops[other])]
        return float(np.sort(np.subtract(high, low).clip(0))[1:].prod())

    def shares_within(self, a: Ints, b: Ints) -> Floats:
        """For some pairs, how much of the first's box lies in the second's. A sheet counts as `PART_TOUCH` thick."""
        plan = shapely.area(self.polygons[a] & self.polygons[b]) / self.areas[a]
        height = np.minimum(self.tops[a], self.tops[b]) - np.maximum(self.bottoms[a], self.bottoms[b])
        return plan * (height + PART_TOUCH).clip(0) / (self.heights[a] + PART_TOUCH)

    def meet(self, a: int, b: int) -> bool:
        """Whether each has faces in the other's box: a chair under a table does not touch it."""
        return all(self._has_vertex_in(*pair) or len(self._heights_in(*pair)) for pair in ((a, b), (b, a)))

    def has_shelf_under(self, support: int, part: int) -> bool:
        """Whether the support has a level face on which the part lies."""
        return bool((np.abs(self._heights_in(support, part) - self.bottoms[part]) < PART_TOUCH).all(1).any())

    @cached_property
    def polygons(self) -> shapely.Geometry:
        return self._boxes.polygons()

    def _local(self, x: Floats, y: Floats, box: int) -> tuple[Floats, Floats]:
        """Coordinates of the world in the frame of a box."""
        axis, (x0, y0) = self._boxes.axis[box], self.centres[box]
        x, y = x - x0, y - y0
        return x * axis.real + y * axis.imag, y * axis.real - x * axis.imag

    def _has_vertex_in(self, part: int, box: int) -> bool:
        """A quick look at some vertices of a dense mesh, which spares most of them the test of every triangle."""
        mesh, matrix = self._meshes[part][0]
        if len(mesh.triangles) < FEW_TRIANGLES:
            return False
        x, y, z = transformed(matrix, mesh.vertices[:: 1 + len(mesh.vertices) // (5 * FEW_TRIANGLES)]).T
        (x, y), (width, depth) = self._local(x, y, box), self.sizes[box] / 2 + PART_TOUCH
        is_level = (z > self.bottoms[box] - PART_TOUCH) & (z < self.tops[box] + PART_TOUCH)
        return bool((is_level & (np.abs(x) < width) & (np.abs(y) < depth)).any())

    def _heights_in(self, part: int, box: int) -> Floats:
        """(n, 3) heights of the corners of a part's triangles that come near another's box."""
        if part not in self._corners:
            mesh = merged(self._meshes[part])
            corners = np.ascontiguousarray(mesh.vertices.T).take(mesh.triangles.T, axis=1)
            self._corners[part] = corners, corners[2].min(0), corners[2].max(0)
        corners, bottoms, tops = self._corners[part]
        level = np.flatnonzero((bottoms < self.tops[box] + PART_TOUCH) & (tops > self.bottoms[box] - PART_TOUCH))
        x, y, z = corners.take(level, axis=2)
        (x, y), (width, depth) = self._local(x, y, box), self.sizes[box] / 2 + PART_TOUCH
        return z[:, (x.min(0) < width) & (x.max(0) > -width) & (y.min(0) < depth) & (y.max(0) > -depth)].T
