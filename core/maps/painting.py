"""A painted example, ready to be read at any point."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..geometry.locator import Locator
from ..geometry.transforms import rotation
from ..scene.floor import Floor
from .chart import Chart
from .paint import Canvas, Channel, Layer, Reading, channel_labels

INSET = 1e-5  # how far inside the outline, in chart units, a point from outside is read


class Painting:
    """Layers on a flat mesh of (n, 2) world vertices and (m, 3) triangles, of which `floor` is all or a part."""

    def __init__(self, floor: Floor, vertices: Floats, triangles: Ints, layers: Sequence[Layer]) -> None:
        self.floor, self.layers = floor, layers
        self.chart = Chart(floor.outline, rotation(floor.outline.heading))
        self._vertices, self._triangles = vertices, triangles
        self._locator = Locator(vertices, triangles)
        supports = dict.fromkeys(layer.support for layer in layers)
        self.canvases = [
            Canvas(support, {number: layer for number, layer in enumerate(layers) if layer.support is support})
            for support in supports
        ]

    @cached_property
    def channels(self) -> list[tuple[Canvas, Channel]]:
        """Those that vary."""
        pairs = ((canvas, channel) for canvas in self.canvases for channel in canvas.channels)
        return [pair for pair in pairs if pair[1].labels is not None or pair[1].threshold is not None]

    def read(self, points: Floats) -> dict[Canvas, Reading]:
        """What to read at (n, 2) points of the chart. A point off the floor reads the nearest paint."""
        outside = ~self.chart.contains(points)
        if outside.any():
            points = points.copy()
            depths, inward = self.chart.depths(points[outside])
            points[outside] += (INSET - depths)[:, None] * inward
        world = self.chart.to_world(points)
        triangles, weights = self._locator.locate(world)
        if (lost := triangles < 0).any():  # over a gap between planks, or where a wall stands
            triangles[lost] = self._centres.query(world[lost])[1]
        return {canvas: canvas.read(triangles, weights) for canvas in self.canvases}

    def labels(self, points: Floats) -> list[Ints]:
        """For each of `channels`, its (n,) regions at (n, 2) points of the chart."""
        readings = self.read(points)
        return [channel_labels(channel, readings[canvas]) for canvas, channel in self.channels]

    @cached_property
    def _centres(self) -> cKDTree:
        centres = np.add.reduce([self._vertices[corner] for corner in self._triangles.T]) / 3
        return cKDTree(centres, balanced_tree=False)
