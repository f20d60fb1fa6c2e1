"""The values of one map, and how they are sampled between the elements that hold them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints

MOST_INSPECTED = 200_000  # cells looked at to tell masks from gradients


class Taps(NamedTuple):
    """The elements round each of n points, and their weights, which sum to one."""

    elements: Ints  # (n, k)
    weights: Floats  # (n, k)


class Sampler(Protocol):
    """Finds the elements that hold a map's values at a point: vertices, face corners, faces or pixels."""

    @property
    def cells(self) -> Ints:
        """(m, k) the elements between which values are interpolated."""

    def taps(self, triangles: Ints, weights: Floats) -> Taps:
        """What to read at the points with (n, 3) barycentric weights in (n,) triangles of the example."""


@dataclass(frozen=True, eq=False)
class MeshSampler:
    cells: Ints  # (triangles, 3) the vertex, face corner or face at each corner of each triangle
    trusted: Bools | None = None  # on a shared terrain, the elements that belong to the example

    def taps(self, triangles: Ints, weights: Floats) -> Taps:
        elements = self.cells.take(triangles, axis=0)
        if self.trusted is not None:
            weights = (weights + 1e-6) * np.where(self.trusted[elements], 1, 1e-18)
            weights /= weights.sum(1, keepdims=True)
        return Taps(elements, weights)


@dataclass(frozen=True, eq=False)
class ImageSampler:
    uvs: Floats  # (triangles, 3, 2)
    width: int
    height: int

    @cached_property
    def cells(self) -> Ints:
        stride = 1 + int(np.sqrt(self.width * self.height / MOST_INSPECTED))
        x, y = np.meshgrid(np.arange(0, self.width, stride), np.arange(0, self.height, stride))
        return self._block(x.ravel(), y.ravel())

    def taps(self, triangles: Ints, weights: Floats) -> Taps:
        uvs = np.einsum("nk,nkc->nc", weights, self.uvs[triangles])
        uvs = np.where((uvs < -1e-4) | (uvs > 1 + 1e-4), uvs % 1, uvs)  # the image repeats, but its edge is no seam
        return self.taps_at(uvs)

    def taps_at(self, uvs: Floats) -> Taps:
        """What to read at (n, 2) UVs from 0 to 1."""
        size = np.array([self.width, self.height])
        place = (uvs * size - 0.5).clip(0, size - 1)
        (x, y), (u, v) = place.astype(int).T, (place % 1).T
        return Taps(self._block(x, y), np.column_stack([(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v]))

    def _block(self, x: Ints, y: Ints) -> Ints:
        """(n, 4) pixels: each given one and those to its right and above."""
        right, above = np.minimum(x + 1, self.width - 1), np.minimum(y + 1, self.height - 1)
        return np.column_stack([row * self.width + column for row in (y, above) for column in (x, right)])


@dataclass(frozen=True, eq=False)
class MapValues:
    """One map."""

    values: Floats  # (elements, channels)
    sampler: Sampler
    is_labels: bool = False  # whole numbers, materials: never mixed, however they lie
    is_gradient: bool = False  # heights: always mixed, and never a region
