"""The paper's own transfer (Hecher et al. 6.2): each point averages the example's paint by likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..mapping.alignment import Alignment
from ..scene.floor import Floor
from .channels import ChannelSet, channel_values, combined
from .chart import Chart
from .paint import Paint
from .transfer import backward_mapper

# The paper's grids have some 7,000 points each. Its averages are so smooth that far fewer give the same picture.
TARGET_SAMPLES = 300
EXAMPLE_SAMPLES = 300
READINGS = 10_000  # of the example, each counted with the nearest of its samples
NEIGHBOURS = 9


class SoftTransfer:
    """Gradients are averaged; of labelled regions, the most likely wins. Small regions wash out."""

    def __init__(self, paint: Paint, target: Floor, alignment: Alignment) -> None:
        self._paint = paint
        self._chart = Chart(target.outline, alignment.matrix @ paint.chart.frame)
        points, candidates = self._chart.spread(TARGET_SAMPLES), paint.chart.spread(EXAMPLE_SAMPLES)
        mapper = backward_mapper(paint.floor, target, alignment)
        likelihood = mapper.likelihood(self._chart.to_world(points), paint.chart.to_world(candidates))
        places = paint.chart.spread(READINGS)
        weights = likelihood[:, cKDTree(candidates).query(places)[1]] + 1e-9
        self._weights = weights / weights.sum(1, keepdims=True)
        self._readings, self._samples = paint.read(places), cKDTree(points)

    def values(self, points: Floats, map_numbers: Sequence[int]) -> list[Floats]:
        """The (n, channels) values of the numbered maps at (n, 2) world points."""
        distances, nearest = self._samples.query(self._chart.from_world(points), NEIGHBOURS + 1)
        blend = (1 - (distances[:, :-1] / distances[:, -1:]) ** 2) ** 2 + 1e-9
        blend, nearest = blend / blend.sum(1, keepdims=True), nearest[:, :-1]
        found: dict[int, list[Floats]] = {}
        for channel_set in self._paint.channel_sets:
            winners = self._winners(channel_set, nearest, blend)
            values = {}
            for channel in channel_set.channels:
                read = channel_values(channel, self._readings[channel_set])
                if channel.threshold is None:
                    values[channel] = read[winners]
                else:
                    values[channel] = ((self._weights @ read)[nearest] * blend).sum(1)
            for number, columns in channel_set.columns.items():
                found[number] = [values[channel] for channel in columns]
        return [np.column_stack(found[number]) for number in map_numbers]

    def _winners(self, channel_set: ChannelSet, nearest: Ints, blend: Floats) -> Ints:
        """For n points, each a `blend` of its (n, NEIGHBOURS) `nearest` samples: a reading in the likeliest zone."""
        winners = np.zeros(len(nearest), int)
        if not channel_set.crisp:
            return winners
        crisp = [labels[self._readings[channel_set].winners] for labels in channel_set.crisp]
        _, firsts, zones = np.unique(combined(crisp), return_index=True, return_inverse=True)
        votes = np.array([np.bincount(zones, weights) for weights in self._weights])
        best = np.zeros(len(nearest))
        for zone in np.unique(votes.argmax(1)):
            vote = (votes[nearest, zone] * blend).sum(1)
            winners[vote > best], best = firsts[zone], np.maximum(best, vote)
        return winners
