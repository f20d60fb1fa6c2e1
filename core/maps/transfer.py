"""Carries an example's paint to a target, crisply: each target point reads the example at one place."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..mapping.alignment import Alignment
from ..mapping.mapper import Mapper
from ..scene.floor import Floor
from .borders import PROJECTIONS, Border, find_border
from .chart import Chart
from .fields import Fields
from .fit import fit
from .islands import Island, find_islands, rescue
from .marks import Marks, find_marks
from .motifs import Motif
from .paint import Canvas, Channel, Reading, channel_labels, channel_values, combined
from .painting import Painting
from .regions import Regions

RIM = 0.011  # the smooth map reads crisp paint no nearer to the boundary, in chart units; a border does
FAR_RIM = 0.03  # how much further in it reads, at most, where it bridges a gap
BRIDGING = (0.07, 0.12)  # the depths in the target between which that sets in
SEEDS = 6000  # target points from which the map is inverted
NEWTON_STEPS = 2
NUDGE = 1e-4  # for derivatives, in chart units


class Example:
    """What is learned from the paint once, for all targets. Every layer counts, so all are carried alike."""

    def __init__(self, painting: Painting) -> None:
        self.painting = painting

    @cached_property
    def regions(self) -> Regions:
        return Regions(self.painting)

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.painting.chart, self.regions)

    @cached_property
    def border(self) -> Border | None:
        return find_border(self.painting)

    @cached_property
    def marks(self) -> Marks | None:
        return find_marks(self.painting.chart, self.regions)

    @cached_property
    def islands(self) -> list[Island]:
        return find_islands(self.painting, self.regions)


def backward_mapper(example: Floor, target: Floor, alignment: Alignment) -> Mapper:
    """The forest's view from the target to the example."""
    inverse = alignment if alignment.mirrored else Alignment(-alignment.angle, False, alignment.cost, alignment.exact)
    return Mapper(target.outline, example.outline, inverse)


class Transfer:
    """The example's paint on one target. Points are (n, 2), in the world."""

    def __init__(self, example: Example, target: Floor, alignment: Alignment) -> None:
        self.painting = example.painting
        self.chart = Chart(target.outline, alignment.matrix @ self.painting.chart.frame)
        self._spline = None
        self.motifs: list[Motif] = []
        if not alignment.exact:
            backward = backward_mapper(self.painting.floor, target, alignment)
            self._spline = fit(example.fields, self.chart, backward)
            if example.border:
                self.motifs.append(example.border)
            if example.marks and example.marks.suits(self.chart):
                self.motifs.append(example.marks)
            self.motifs += rescue(example.islands, self.painting, self.chart, self._places)

    def values(self, points: Floats, layers: Sequence[int]) -> list[Floats]:
        """The (n, channels) values of the numbered layers."""
        sample = _Sample(self, self.chart.from_world(points))
        canvases = {layer: canvas for canvas in self.painting.canvases for layer in canvas.columns}
        wanted = {channel: canvases[layer] for layer in layers for channel in canvases[layer].columns[layer]}
        read = {channel: sample.values(canvas, channel) for channel, canvas in wanted.items()}
        return [np.column_stack([read[channel] for channel in canvases[layer].columns[layer]]) for layer in layers]

    def smooth_places(self, points: Floats) -> Floats:
        """Where the smooth map alone takes points of the target's chart in the example's."""
        if self._spline is None:
            return points
        lattice, controls = self._spline
        places = lattice.basis(points) @ controls
        return self._kept_inside(points, places) if any(canvas.crisp for canvas in self.painting.canvases) else places

    def _kept_inside(self, points: Floats, places: Floats) -> Floats:
        """Where the map overshoots the example, it would draw the outermost paint out into streaks."""
        example = self.painting.chart
        near = example.within(places, RIM)
        depths, inward = example.depths(places[near])
        # Well inside the target, an overshoot is the map bridging a gap between two wings of the example.
        bridging = np.interp(self.chart.depths(points[near])[0], BRIDGING, (0, 1))
        wanted = RIM + bridging * (-depths / 2).clip(0, FAR_RIM)
        for _ in range(PROJECTIONS):
            places[near] += (wanted - depths).clip(0)[:, None] * inward
            depths, inward = example.depths(places[near])
        return places

    def _places(self, points: Floats) -> Floats:
        return _Sample(self, points).crisp_places

    def forward(self, points: Floats) -> Floats:
        """The places on the target that read these points of the example."""
        wanted = self.painting.chart.from_world(points)
        if self._spline is None:
            return self.chart.to_world(wanted)
        seeds, tree = self._seeds
        found = seeds[tree.query(wanted)[1]]
        for _ in range(NEWTON_STEPS):
            found = self._closer(found, wanted)
        return self.chart.to_world(found)

    @cached_property
    def _seeds(self) -> tuple[Floats, cKDTree]:
        seeds = self.chart.spread(SEEDS)
        return seeds, cKDTree(self._places(seeds))

    def _closer(self, points: Floats, wanted: Floats) -> Floats:
        """One Newton step, for the points that it improves and leaves on the floor."""
        nudged = np.vstack([points, points + np.array([NUDGE, 0]), points + np.array([0, NUDGE])])
        here, right, above = np.split(self._places(nudged), 3)
        jacobians = np.stack([right - here, above - here], axis=2) / NUDGE
        normal = jacobians.transpose(0, 2, 1) @ jacobians + NUDGE * np.eye(2)
        moved = points + np.linalg.solve(normal, jacobians.transpose(0, 2, 1) @ (wanted - here)[:, :, None])[:, :, 0]
        better = np.hypot(*(self._places(moved) - wanted).T) < np.hypot(*(here - wanted).T)
        return np.where((better & self.chart.contains(moved))[:, None], moved, points)


class _Sample:
    """Points of the target's chart, with the places that they read. Each reading is made once, when first needed."""

    def __init__(self, transfer: Transfer, points: Floats) -> None:
        self._painting, self._places = transfer.painting, transfer.smooth_places(points)
        self._stamps = [motif.stamp(transfer.chart, points, self._places) for motif in transfer.motifs]
        # Gradients follow the smooth map alone, unless one of them shows a motif.
        self._blends = any(motif.channel.threshold is not None for motif in transfer.motifs)
        self._lifted = self._places
        for motif in transfer.motifs:
            self._lifted = motif.lifted(self._lifted)

    @cached_property
    def crisp_places(self) -> Floats:
        places = self._lifted.copy()
        for points, stamped, weights in self._stamps:
            places[points[weights > 0.5]] = stamped[weights > 0.5]
        return places

    def values(self, canvas: Canvas, channel: Channel) -> Floats:
        if channel.threshold is None or channel.is_tied or not self._stamps:
            return channel_values(channel, self._crisp[canvas])
        values = channel_values(channel, self._beneath[canvas])
        for (points, _, weights), readings in zip(self._stamps, self._stamped, strict=False):
            values[points] += weights * (channel_values(channel, readings[canvas]) - values[points])
        return values

    def labels(self, canvas: Canvas, channel: Channel) -> Ints:
        if channel.threshold is None:
            return channel_labels(channel, self._crisp[canvas])
        return (self.values(canvas, channel) > channel.threshold).astype(np.int32)

    @cached_property
    def _crisp(self) -> dict[Canvas, Reading]:
        return self._painting.read(self.crisp_places)

    @cached_property
    def _beneath(self) -> dict[Canvas, Reading]:
        return self._painting.read(self._lifted if self._blends else self._places)

    @cached_property
    def _stamped(self) -> list[dict[Canvas, Reading]]:
        return [self._painting.read(stamp.places) for stamp in self._stamps] if self._blends else []


class PaintedZones:
    """The regions of some layers on the example and on one target, for layouts."""

    def __init__(self, transfer: Transfer, layers: Collection[int]) -> None:
        self._transfer, self.forward = transfer, transfer.forward
        self._channels = region_channels(transfer.painting, layers)

    def on_example(self, points: Floats) -> Ints:
        painting = self._transfer.painting
        readings = painting.read(painting.chart.from_world(points))
        return combined([channel_labels(channel, readings[canvas]) for canvas, channel in self._channels])

    def on_target(self, points: Floats) -> Ints:
        sample = _Sample(self._transfer, self._transfer.chart.from_world(points))
        return combined([sample.labels(canvas, channel) for canvas, channel in self._channels])


def region_channels(painting: Painting, layers: Collection[int]) -> list[tuple[Canvas, Channel]]:
    """The channels of the numbered layers that hold regions, crisp or soft, rather than gradients."""
    return [pair for pair in painting.channels if pair[1].is_region and not pair[1].layers.isdisjoint(layers)]
