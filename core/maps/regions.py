"""The connected regions of the example's paint, on a raster of its chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats, Ints
from ..geometry.indexing import mask_of
from .channels import MOST_LABELS, Channel
from .chart import Raster
from .paint import Paint

CELL = 1 / 96
LEAST_CELLS = 6  # a smaller region has no shape to keep
MOST_REGIONS = 64  # of one label; more are a speckle
# Each pair is where a quality begins to count against a region's stiffness, and where none is left.
FILL = (0.85, 0.6)  # of its ellipse of inertia
SLENDER = (2.5, 6.0)  # its length over its width
SHARE = (0.1, 0.4)  # of the floor
ON_BOUNDARY = (0.1, 0.35)  # such a region should follow the outline
STIFF_FILTER = 5  # cells across the filter that stiffens a region's surroundings too


@dataclass(frozen=True, eq=False)
class Region:
    """A connected area of one label."""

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


class RegionRaster:
    """The regions of every channel, and the fields that they make on one raster."""

    def __init__(self, paint: Paint) -> None:
        self.raster = Raster.over(paint.chart.rings[0], CELL, margin=2)
        self._inside = paint.chart.contains(self.raster.points).reshape(self.raster.shape)
        self._count = max(1, int(self._inside.sum()))
        self._on_outline = self._inside & ~ndimage.binary_erosion(self._inside)
        labelled = paint.labels(self.raster.points[self._inside.ravel()])
        self.regions = [
            region
            for (_, channel), labels in zip(paint.channels, labelled, strict=True)
            for region in self._regions(channel, labels)
        ]

    def stiffness(self, points: Floats) -> Floats:
        """How firmly, from 0 to 1, the paint at (n, 2) points should keep its shape."""
        return self.raster.sample(self._stiffness, points)[0].clip(0, 1)

    def distances(self, region: Region, points: Floats) -> Floats:
        """How far it is from (n, 2) points to a region; a little less than zero inside it."""
        outside = ~mask_of(self._inside.size, region.cells)
        field = ndimage.distance_transform_edt(outside.reshape(self.raster.shape), sampling=self.raster.step)
        return self.raster.sample(field, points)[0] - CELL / 2

    @cached_property
    def _stiffness(self) -> Floats:
        field = np.zeros(self._inside.size)
        for region in self.regions:
            field[region.cells] = np.maximum(field[region.cells], region.stiffness)
        widened = ndimage.maximum_filter(field.reshape(self.raster.shape), STIFF_FILTER)
        return ndimage.uniform_filter(widened, STIFF_FILTER)

    def _regions(self, channel: Channel, labels: Ints) -> Iterator[Region]:
        values, counts = np.unique(labels, return_counts=True)
        for label in values[np.argsort(-counts, kind="stable")[:MOST_LABELS]]:
            mask = np.zeros(self.raster.shape, bool)
            mask[self._inside] = labels == label
            edge = (mask & ~ndimage.binary_erosion(mask)).ravel()
            numbers = ndimage.label(mask)[0].ravel()
            sizes = np.bincount(numbers)[1:]
            for number in np.argsort(-sizes, kind="stable")[:MOST_REGIONS]:
                if LEAST_CELLS <= sizes[number] < SHARE[1] * self._count:
                    cells = np.flatnonzero(numbers == number + 1)
                    on_boundary = self._on_outline.ravel()[cells].sum() / edge[cells].sum()
                    points, share = self.raster.points[cells], len(cells) / self._count
                    yield Region(
                        channel, int(label), cells, points, share, on_boundary, *shape_of(points, self.raster.step)
                    )
