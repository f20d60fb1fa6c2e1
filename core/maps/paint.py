"""All the maps of a floor, ready to be read at any point."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..digest import digest
from ..geometry.locator import Locator
from ..geometry.transforms import rotation
from ..scene.floor import Floor
from .channels import Channel, ChannelSet, Reading, channel_labels
from .chart import Chart
from .map_values import MapValues

INSET = 1e-5  # how far inside the outline, in chart units, a point from outside is read


@dataclass(frozen=True, eq=False)
class Paint:
    """Maps on a flat mesh, of which `floor` is all or a part."""

    floor: Floor
    vertices: Floats  # (n, 2) in the world
    triangles: Ints  # (m, 3)
    maps: Sequence[MapValues]

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.floor.outline, rotation(self.floor.outline.heading))

    @cached_property
    def channel_sets(self) -> list[ChannelSet]:
        """One for the maps of each sampler that differs."""
        alike: dict[bytes, dict[int, MapValues]] = {}
        for number, values in enumerate(self.maps):
            alike.setdefault(digest(values.sampler), {})[number] = values
        return [ChannelSet(next(iter(maps.values())).sampler, maps) for maps in alike.values()]

    @cached_property
    def channels(self) -> list[tuple[ChannelSet, Channel]]:
        """Those that vary."""
        pairs = ((channel_set, channel) for channel_set in self.channel_sets for channel in channel_set.channels)
        return [pair for pair in pairs if pair[1].labels is not None or pair[1].threshold is not None]

    def read(self, points: Floats) -> dict[ChannelSet, Reading]:
        """What to read at (n, 2) points of the chart. A point off the floor reads the nearest paint."""
        outside = ~self.chart.contains(points)
        if outside.any():
            points = points.copy()
            depths, inward = self.chart.depths(points[outside])
            points[outside] += (INSET - depths)[:, None] * inward
        world = self.chart.to_world(points)
        triangles, weights = self._locator.locate(world)
        lost = triangles < 0
        if lost.any():  # over a gap between planks, or where a wall stands
            triangles[lost] = self._centres.query(world[lost])[1]
        return {channel_set: channel_set.read(triangles, weights) for channel_set in self.channel_sets}

    def labels(self, points: Floats) -> list[Ints]:
        """For each of `channels`, its (n,) regions at (n, 2) points of the chart."""
        readings = self.read(points)
        return [channel_labels(channel, readings[channel_set]) for channel_set, channel in self.channels]

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.vertices, self.triangles)

    @cached_property
    def _centres(self) -> cKDTree:
        centres = np.add.reduce([self.vertices[corner] for corner in self.triangles.T]) / 3
        return cKDTree(centres, balanced_tree=False)
