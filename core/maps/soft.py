"""The paper's own transfer (Hecher et al. 6.2): each point averages the example's paint by likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats
from ..mapping.alignment import Alignment
from ..scene.floor import Floor
from .chart import Chart
from .paint import channel_values, combined
from .painting import Painting
from .transfer import backward_mapper

# The paper's grids have some 7,000 points each. Its averages are so smooth that far fewer give the same picture.
TARGET_SAMPLES = 300
EXAMPLE_SAMPLES = 300
READINGS = 10_000  # of the example, each counted with the nearest of its samples
NEIGHBOURS = 9


class SoftTransfer:
    """Gradients are averaged; of labelled regions, the most likely wins. Small regions wash out."""

    def __init__(self, painting: Painting, target: Floor, alignment: Alignment) -> None:
        self._painting = painting
        self._chart = Chart(target.outline, alignment.matrix @ painting.chart.frame)
        points, candidates = self._chart.spread(TARGET_SAMPLES), painting.chart.spread(EXAMPLE_SAMPLES)
        mapper = backward_mapper(painting.floor, target, alignment)
        likelihood = mapper.likelihood(self._chart.to_world(points), painting.chart.to_world(candidates))
        places = painting.chart.spread(READINGS)
        weights = likelihood[:, cKDTree(candidates).query(places)[1]] + 1e-9
        self._weights = weights / weights.sum(1, keepdims=True)
        self._readings, self._samples = painting.read(places), cKDTree(points)

    def values(self, points: Floats, layers: Sequence[int]) -> list[Floats]:
        """The (n, channels) values of the numbered layers at (n, 2) world points."""
        distances, nearest = self._samples.query(self._chart.from_world(points), NEIGHBOURS + 1)
        blend = (1 - (distances[:, :-1] / distances[:, -1:]) ** 2) ** 2 + 1e-9
        blend, nearest = blend / blend.sum(1, keepdims=True), nearest[:, :-1]
        found: dict[int, list[Floats]] = {}
        for canvas in self._painting.canvases:
            painted = {channel: channel_values(channel, self._readings[canvas]) for channel in canvas.channels}
            winners = np.zeros(len(points), int)
            if crisp := [labels[self._readings[canvas].winners] for labels in canvas.crisp]:
                _, firsts, zones = np.unique(combined(crisp), return_index=True, return_inverse=True)
                votes = np.array([np.bincount(zones, weights) for weights in self._weights])
                best = np.zeros(len(points))
                for zone in np.unique(votes.argmax(1)):
                    support = (votes[nearest, zone] * blend).sum(1)
                    winners[support > best], best = firsts[zone], np.maximum(best, support)
            values = {
                channel: column[winners]
                if channel.threshold is None
                else ((self._weights @ column)[nearest] * blend).sum(1)
                for channel, column in painted.items()
            }
            found |= {layer: [values[channel] for channel in columns] for layer, columns in canvas.columns.items()}
        return [np.column_stack(found[layer]) for layer in layers]
