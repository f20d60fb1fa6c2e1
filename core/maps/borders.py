"""Paint that lines the boundary to an even width keeps doing so, in every corner and round every courtyard."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats
from .channels import Channel
from .chart import Chart, evenly_along, inward_along
from .motifs import Stamp
from .paint import Paint

PROBES = 128  # lines square to the boundary, along which a border's width is measured
PROBE_DEPTHS = np.geomspace(0.001, 0.2, 48)
EVEN_WIDTH = 1.35  # the factor by which that width may vary
ALL_ROUND = 0.7  # the share of the boundary that a border must follow; corners and gates take the rest
ONE_SIDED = (0.15, 0.06)  # unless it follows this share and is no wider than this: a hedge along one side
JITTER = 0.012  # added to widths before they are compared, since a mesh draws a thin border unevenly
LEAST_RUN = 7  # probes in a row; shorter stretches are chance
PROJECTIONS = 3  # steps to a given depth; in a corner, one from each wall


@dataclass(frozen=True, eq=False)
class Border:
    channel: Channel
    example: Chart
    width: float
    sides: Floats | None  # (k, 2) points along a border that does not go all round
    holes: bool  # whether it goes round the example's holes too

    def lifted(self, places: Floats) -> Floats:
        clear, places = EVEN_WIDTH * self.width, places.copy()
        near = self.example.within(places, clear)
        near = near[self._beside(places[near])]
        near = near[self.example.depths(places[near], self.holes)[0] < clear]
        places[near] = self._at_depths(places[near], np.full(len(near), clear))
        return places

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        holes = self.sides is None and (self.holes or len(self.example.rings) == 1)
        lengths = [(chart.polygon if holes else chart.filled).length for chart in (self.example, target)]
        scale = min(1.0, lengths[0] / lengths[1])  # a longer border is narrower, and so keeps its share
        reach = (2 * EVEN_WIDTH - 1) * self.width
        near = target.within(points, reach * scale)
        depths = target.depths(points[near], holes)[0].clip(0) / scale
        kept = (depths < reach) & self._beside(places[near])
        near, depths = near[kept], depths[kept]
        weights = ((reach - depths) / (reach - self.width)).clip(0, 1)
        return Stamp(near, self._at_depths(places[near], depths), weights)

    def _beside(self, places: Floats) -> Bools:
        if self.sides is None:
            return np.ones(len(places), bool)
        return cKDTree(self.sides).query(places)[0] < 2 * self.width + self.example.filled.length / PROBES

    def _at_depths(self, places: Floats, wanted: Floats) -> Floats:
        for _ in range(PROJECTIONS):
            depths, inward = self.example.depths(places, self.holes)
            places = places + (wanted - depths)[:, None] * inward
        return places


def find_border(paint: Paint) -> Border | None:
    """The widest border that goes all round, else the widest that goes part of the way."""
    chart = paint.chart
    starts = evenly_along(chart.rings[0], PROBES)
    probes = (starts[:, None] + PROBE_DEPTHS[:, None] * inward_along(starts)[:, None]).reshape(-1, 2)
    round_holes = np.vstack([starts[:0], *(evenly_along(ring, PROBES // 8) for ring in chart.rings[1:])])
    borders = []
    for (_, channel), labels in zip(paint.channels, paint.labels(np.vstack([probes, round_holes])), strict=True):
        lines, at_holes = labels[: len(probes)].reshape(PROBES, -1), labels[len(probes) :]
        changed = lines != lines[:, :1]
        widths = np.where(changed.any(1), PROBE_DEPTHS[changed.argmax(1)], np.nan)
        even = (np.abs(np.log((widths[:, None] + JITTER) / (widths + JITTER))) < np.log(EVEN_WIDTH)) & (
            lines[:, :1] == lines[:, 0]
        )
        along = ndimage.grey_opening(even[even.sum(1).argmax()], LEAST_RUN, mode="wrap")
        if along.mean() < ONE_SIDED[0]:
            continue
        width, label = float(np.quantile(widths[along], 0.75)), lines[along, 0][0]
        if even.mean(1).max() >= ALL_ROUND:
            borders.append(Border(channel, chart, width, None, 2 * (at_holes == label).sum() > len(at_holes)))
        elif width <= ONE_SIDED[1] and (lines[:, -1] == label).mean() < ONE_SIDED[0]:
            borders.append(Border(channel, chart, width, starts[along], False))
    return max(borders, key=lambda border: (border.sides is None, border.width), default=None)
