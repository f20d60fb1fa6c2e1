"""Carries an example's paint to a target, crisply: each target point reads the example at one place."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..mapping.alignment import Alignment
from ..mapping.mapper import Mapper
from ..mapping.pads import Pads
from ..scene.floor import Floor
from .borders import PROJECTIONS, Border, find_border
from .channels import Channel, ChannelSet, Reading, channel_labels, channel_values, combined
from .chart import Chart
from .corner_motifs import CornerMotifs, find_corner_motifs
from .fields import Fields
from .fit import fit
from .isolated_regions import IsolatedRegion, find_isolated, place_distorted
from .motifs import Motif, Stamp
from .padded import PaddedPaint
from .paint import Paint
from .regions import RegionRaster

OUTLINE_MARGIN = 0.011  # the smooth map reads crisp paint no nearer to the boundary, in chart units; a border does
BRIDGE_MARGIN = 0.03  # how much further in it reads, at most, where it bridges a gap
BRIDGING = (0.07, 0.12)  # the depths in the target between which that sets in
SEEDS = 6000  # target points from which the map is inverted
NEWTON_STEPS = 2
NEAR_ENOUGH = 1e-4  # in chart units: millimetres on a lot
NUDGE = 1e-4  # for derivatives, in chart units


@dataclass(frozen=True, eq=False)
class PaintedExample:
    """What is learned from the paint once, for all targets. Every map counts, so all are carried alike."""

    paint: Paint

    @cached_property
    def region_raster(self) -> RegionRaster:
        return RegionRaster(self.paint)

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.paint.chart, self.region_raster)

    @cached_property
    def border(self) -> Border | None:
        return find_border(self.paint)

    @cached_property
    def corner_motifs(self) -> CornerMotifs | None:
        return find_corner_motifs(self.paint.chart, self.region_raster)

    @cached_property
    def isolated_regions(self) -> list[IsolatedRegion]:
        return find_isolated(self.paint, self.region_raster)


def backward_mapper(example: Floor, target: Floor, alignment: Alignment) -> Mapper:
    """The forest's view from the target to the example."""
    inverse = alignment if alignment.mirrored else Alignment(-alignment.angle, False, alignment.cost, alignment.exact)
    return Mapper(target.outline, example.outline, inverse)


class Transfer:
    """The example's paint on one target. Points are (n, 2), in the world."""

    def __init__(self, example: PaintedExample, target: Floor, alignment: Alignment, pads: Pads | None = None) -> None:
        """The paint under the `pads` goes where they do."""
        self.paint = example.paint
        self.chart = Chart(target.outline, alignment.matrix @ self.paint.chart.frame)
        self._spline = None
        self.padded = PaddedPaint(pads or Pads(), self.paint.chart, self.chart)
        self.motifs: list[Motif] = []
        if not alignment.exact:
            backward = backward_mapper(self.paint.floor, target, alignment)
            self._spline = fit(example.fields, self.chart, backward, self.padded)
            if example.border:
                self.motifs.append(example.border)
            if example.corner_motifs and example.corner_motifs.suits(self.chart):
                self.motifs.append(example.corner_motifs)
            isolated = [each for each in example.isolated_regions if not self.padded.holds(each.region)]
            self.motifs += place_distorted(isolated, self.paint, self.chart, self._places)

    def with_pads(self, pads: Pads) -> "Transfer":
        """The same, but for the paint that goes with these, as when the artist has moved a house."""
        moved = copy(self)
        moved.padded = PaddedPaint(pads, self.paint.chart, self.chart)
        vars(moved).pop("_seeds", None)
        return moved

    def values(self, points: Floats, map_numbers: Sequence[int]) -> list[Floats]:
        """The (n, channels) values of the numbered maps."""
        sample = _Sample(self, self.chart.from_world(points))
        set_of_map = {number: channel_set for channel_set in self.paint.channel_sets for number in channel_set.columns}
        read: dict[Channel, Floats] = {}  # maps may share a channel
        values = []
        for number in map_numbers:
            channel_set = set_of_map[number]
            for channel in channel_set.columns[number]:
                if channel not in read:
                    read[channel] = sample.values(channel_set, channel)
            values.append(np.column_stack([read[channel] for channel in channel_set.columns[number]]))
        return values

    def smooth_places(self, points: Floats) -> Floats:
        """Where the smooth map alone takes points of the target's chart in the example's."""
        if self._spline is None:
            return points
        lattice, controls = self._spline
        places = lattice.basis(points) @ controls
        return (
            self._kept_inside(points, places)
            if any(channel_set.crisp for channel_set in self.paint.channel_sets)
            else places
        )

    def _kept_inside(self, points: Floats, places: Floats) -> Floats:
        """Where the map overshoots the example, it would draw the outermost paint out into streaks."""
        example = self.paint.chart
        near = example.within(places, OUTLINE_MARGIN)
        depths, inward = example.depths(places[near])
        # Well inside the target, an overshoot is the map bridging a gap between two wings of the example.
        bridging = np.interp(self.chart.depths(points[near])[0], BRIDGING, (0, 1))
        wanted = OUTLINE_MARGIN + bridging * (-depths / 2).clip(0, BRIDGE_MARGIN)
        for _ in range(PROJECTIONS):
            places[near] += (wanted - depths).clip(0)[:, None] * inward
            depths, inward = example.depths(places[near])
        return places

    def _places(self, points: Floats) -> Floats:
        return _Sample(self, points).crisp_places

    def forward(self, points: Floats) -> Floats:
        """The places on the target that read these points of the example."""
        wanted = self.paint.chart.from_world(points)
        if self._spline is None and not self.padded.pads:
            return self.chart.to_world(wanted)
        seeds, tree = self._seeds
        misses, nearest = tree.query(wanted)
        found = seeds[nearest]
        for _ in range(NEWTON_STEPS):
            if len(far := np.flatnonzero(misses > NEAR_ENOUGH)):
                found[far], misses[far] = self._closer(found[far], wanted[far])
        return self.chart.to_world(found)

    @cached_property
    def _seeds(self) -> tuple[Floats, cKDTree]:
        seeds = self.chart.spread(SEEDS)
        return seeds, cKDTree(self._places(seeds))

    def _closer(self, points: Floats, wanted: Floats) -> tuple[Floats, Floats]:
        """One Newton step, for the points that it improves and leaves on the floor; and by how much those then miss.

        The others count as arrived, since a second try would end alike.
        """
        nudged = np.vstack([points, points + np.array([NUDGE, 0]), points + np.array([0, NUDGE])])
        here, right, above = np.split(self._places(nudged), 3)
        jacobians = np.stack([right - here, above - here], axis=2) / NUDGE
        normal = jacobians.transpose(0, 2, 1) @ jacobians + NUDGE * np.eye(2)
        moved = points + np.linalg.solve(normal, jacobians.transpose(0, 2, 1) @ (wanted - here)[:, :, None])[:, :, 0]
        misses = np.hypot(*(self._places(moved) - wanted).T)
        better = (misses < np.hypot(*(here - wanted).T)) & self.chart.contains(moved)
        return np.where(better[:, None], moved, points), misses * better


class _Sample:
    """Points of the target's chart, with the places that they read. Each reading is made once, when first needed."""

    def __init__(self, transfer: Transfer, points: Floats) -> None:
        self._paint, padded = transfer.paint, transfer.padded
        self._places, on_pad = padded.places(points, transfer.smooth_places(points))
        stamps = (motif.stamp(transfer.chart, points, self._places) for motif in transfer.motifs)
        self._stamps = [Stamp(at, padded.lifted(places), weights * ~on_pad[at]) for at, places, weights in stamps]
        # Gradients follow the smooth map alone, unless one of them shows a motif.
        self._blends = any(motif.channel.threshold is not None for motif in transfer.motifs)
        self._lifted = self._places
        for motif in transfer.motifs:
            self._lifted = np.where(on_pad[:, None], self._places, padded.lifted(motif.lifted(self._lifted)))

    @cached_property
    def crisp_places(self) -> Floats:
        places = self._lifted.copy()
        for points, stamped, weights in self._stamps:
            places[points[weights > 0.5]] = stamped[weights > 0.5]
        return places

    def values(self, channel_set: ChannelSet, channel: Channel) -> Floats:
        if channel.threshold is None or channel.is_tied or not self._stamps:
            return channel_values(channel, self._crisp[channel_set])
        values = channel_values(channel, self._beneath[channel_set])
        for (points, _, weights), readings in zip(self._stamps, self._stamped, strict=False):
            values[points] += weights * (channel_values(channel, readings[channel_set]) - values[points])
        return values

    def labels(self, channel_set: ChannelSet, channel: Channel) -> Ints:
        if channel.threshold is None:
            return channel_labels(channel, self._crisp[channel_set])
        return (self.values(channel_set, channel) > channel.threshold).astype(np.int32)

    @cached_property
    def _crisp(self) -> dict[ChannelSet, Reading]:
        return self._paint.read(self.crisp_places)

    @cached_property
    def _beneath(self) -> dict[ChannelSet, Reading]:
        return self._paint.read(self._lifted if self._blends else self._places)

    @cached_property
    def _stamped(self) -> list[dict[ChannelSet, Reading]]:
        return [self._paint.read(stamp.places) for stamp in self._stamps] if self._blends else []


class PaintedZones:
    """The regions of some maps on the example and on one target, for layouts."""

    def __init__(self, transfer: Transfer, map_numbers: Collection[int]) -> None:
        self._transfer, self.forward = transfer, transfer.forward
        self._channels = region_channels(transfer.paint, map_numbers)

    def on_example(self, points: Floats) -> Ints:
        paint = self._transfer.paint
        readings = paint.read(paint.chart.from_world(points))
        return combined([channel_labels(channel, readings[channel_set]) for channel_set, channel in self._channels])

    def on_target(self, points: Floats) -> Ints:
        sample = _Sample(self._transfer, self._transfer.chart.from_world(points))
        return combined([sample.labels(channel_set, channel) for channel_set, channel in self._channels])


def region_channels(paint: Paint, map_numbers: Collection[int]) -> list[tuple[ChannelSet, Channel]]:
    """The channels of the numbered maps that hold regions, crisp or soft, rather than gradients."""
    return [pair for pair in paint.channels if pair[1].is_region and not pair[1].map_numbers.isdisjoint(map_numbers)]
