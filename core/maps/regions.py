"""The connected regions of the example's paint, on a raster of its chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats, Ints
from .chart import Raster
from .paint import MOST_LABELS, Channel
from .painting import Painting

CELL = 1 / 96
LEAST_CELLS = 6  # a smaller patch has no shape to keep
MOST_PATCHES = 64  # of one label; more are a speckle
# Each pair is where a quality begins to count against a patch's stiffness, and where none is left.
FILL = (0.85, 0.6)  # of its ellipse of inertia
SLENDER = (2.5, 6.0)  # its length over its width
SHARE = (0.1, 0.4)  # of the floor
ON_BOUNDARY = (0.1, 0.35)  # such a patch should follow the outline
HALO = 5  # cells across the filter that stiffens a patch's surroundings too


@dataclass(frozen=True, eq=False)
class Patch:
    """One connected region of one label."""

    channel: Channel
    label: int
    cells: Ints  # (n,) of the raster, flattened
    points: Floats  # (n, 2)
    share: float  # of the floor
    on_boundary: float  # the share of its edge that is the floor's
    fill: float
    slenderness: float

    @property
    def stiffness(self) -> float:
        """How firmly, from 0 to 1, it should keep its shape."""
        qualities = (self.fill, FILL), (self.slenderness, SLENDER), (self.share, SHARE), (self.on_boundary, ON_BOUNDARY)
        return float(np.prod([np.clip((none - value) / (none - full), 0, 1) for value, (full, none) in qualities]))


def shape_of(points: Floats, step: Floats) -> tuple[float, float]:
    """How much of their ellipse of inertia (n, 2) cells of a (2,) size fill, and its length over its width."""
    narrow, wide = np.sqrt(np.linalg.eigvalsh(np.cov(points.T, bias=True) + np.diag(step**2 / 12)))
    return len(points) * step.prod() / (4 * np.pi * narrow * wide), wide / narrow


class Regions:
    def __init__(self, painting: Painting) -> None:
        self.raster = Raster.over(painting.chart.rings[0], CELL, margin=2)
        self._inside = painting.chart.contains(self.raster.points).reshape(self.raster.shape)
        self._count = max(1, int(self._inside.sum()))
        self._rim = self._inside & ~ndimage.binary_erosion(self._inside)
        labelled = painting.labels(self.raster.points[self._inside.ravel()])
        self.patches = [
            patch
            for (_, channel), labels in zip(painting.channels, labelled, strict=True)
            for patch in self._patches(channel, labels)
        ]

    def stiffness(self, points: Floats) -> Floats:
        """How firmly, from 0 to 1, the paint at (n, 2) points should keep its shape."""
        return self.raster.sample(self._stiffness, points)[0].clip(0, 1)

    def distances(self, patch: Patch, points: Floats) -> Floats:
        """How far it is from (n, 2) points to a patch; a little less than zero inside it."""
        outside = np.ones(self._inside.size, bool)
        outside[patch.cells] = False
        field = ndimage.distance_transform_edt(outside.reshape(self.raster.shape), sampling=self.raster.step)
        return self.raster.sample(field, points)[0] - CELL / 2

    @cached_property
    def _stiffness(self) -> Floats:
        field = np.zeros(self._inside.size)
        for patch in self.patches:
            field[patch.cells] = np.maximum(field[patch.cells], patch.stiffness)
        return ndimage.uniform_filter(ndimage.maximum_filter(field.reshape(self.raster.shape), HALO), HALO)

    def _patches(self, channel: Channel, labels: Ints) -> Iterator[Patch]:
        values, counts = np.unique(labels, return_counts=True)
        for label in values[np.argsort(-counts, kind="stable")[:MOST_LABELS]]:
            mask = np.zeros(self.raster.shape, bool)
            mask[self._inside] = labels == label
            edge = (mask & ~ndimage.binary_erosion(mask)).ravel()
            numbers = ndimage.label(mask)[0].ravel()
            sizes = np.bincount(numbers)[1:]
            for number in np.argsort(-sizes, kind="stable")[:MOST_PATCHES]:
                if LEAST_CELLS <= sizes[number] < SHARE[1] * self._count:
                    cells = np.flatnonzero(numbers == number + 1)
                    on_boundary = self._rim.ravel()[cells].sum() / edge[cells].sum()
                    points, share = self.raster.points[cells], len(cells) / self._count
                    yield Patch(
                        channel, int(label), cells, points, share, on_boundary, *shape_of(points, self.raster.step)
                    )
