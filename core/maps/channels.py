"""Splits maps into channels, tells regions from gradients, and reads them so that regions stay crisp."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .map_values import MOST_INSPECTED, MapValues, MeshSampler, Sampler, Taps

MOST_LABELS = 32  # a channel with more values is a gradient
LEAST_FLAT = 0.3  # so is one that is level on a smaller share of its cells, such as 0 and 1 at the ends of one quad
GLANCE = 4096  # values looked at before all are counted
NEAR_END = 0.15  # a soft mask has most of its values this close, as a share of its range, to its least or greatest
MASK_SHARE = 0.6
DISSENT = (0.375, 0.625)  # the share of a vertex's neighbours that differ: along a straight edge, and at a jag
FIRMNESS = (1.0, 0.35)  # what its vote counts for there
HASH = 1_000_003  # combines labels into one number, wrapping round


@dataclass(eq=False)
class Channel:
    """One column of one or more maps; the equal red, green and blue of a grey mask are one channel."""

    values: Floats  # (elements,)
    labels: Ints | None = None  # (elements,) if it holds a few values in regions, which must stay crisp
    threshold: float | None = None  # if it is a gradient: the value half-way up
    is_mask: bool = False  # a gradient that is a region with a soft edge
    is_tied: bool = False  # a gradient that stops at the edge of a crisp region
    map_numbers: set[int] = field(default_factory=set)

    @property
    def is_region(self) -> bool:
        return self.labels is not None or self.is_mask


class Reading(NamedTuple):
    """Taps for gradients, and the same with only those of the winning labels left."""

    smooth: Taps
    crisp: Taps
    winners: Ints  # (n,) the element whose labels win


class ChannelSet:
    """The channels of all the maps that share one sampler.

    Its crisp channels are decided together: the combination of labels with the most weight wins. For one mask that
    is interpolating and then thresholding; for several, those that exclude each other or sum to one still do.
    """

    def __init__(self, sampler: Sampler, maps: dict[int, MapValues]) -> None:
        self.sampler = sampler
        self.channels: list[Channel] = []
        self.columns: dict[int, list[Channel]] = {}
        cells = sampler.cells[:: 1 + len(sampler.cells) // MOST_INSPECTED]
        if isinstance(sampler, MeshSampler) and sampler.trusted is not None:
            own = sampler.trusted[cells].all(1)
            cells = cells[own] if own.any() else cells
        self._cells = np.ascontiguousarray(cells.T)
        for number, map_values in maps.items():
            self.columns[number] = [self._channel(column, map_values) for column in map_values.values.T]
            for channel in self.columns[number]:
                channel.map_numbers.add(number)
        self.crisp = [channel.labels for channel in self.channels if channel.labels is not None]
        self._zones = combined(self.crisp) if self.crisp else None
        for channel in self.channels:
            if channel.threshold is not None:
                channel.is_tied = any(self._stops_at(channel.values, labels) for labels in self.crisp)

    def read(self, triangles: Ints, weights: Floats) -> Reading:
        taps = self.sampler.taps(triangles, weights)
        elements, weights = taps
        winners, crisp = elements[np.arange(len(elements)), weights.argmax(1)], weights
        if self._zones is not None:
            zones = self._zones[elements]
            mixed = np.flatnonzero((zones != zones[:, :1]).any(1))
            alike = zones[mixed, :, None] == zones[mixed, None, :]
            best = (alike * (weights[mixed] * self._firmness[elements[mixed]])[:, None]).sum(2).argmax(1)
            winners[mixed], crisp = elements[mixed, best], weights.copy()
            kept = weights[mixed] * alike[np.arange(len(mixed)), best]
            crisp[mixed] = kept / kept.sum(1, keepdims=True)
        return Reading(taps, Taps(elements, crisp), winners)

    @cached_property
    def _firmness(self) -> Floats:
        """How much each element's vote counts: less if few neighbours agree, which irons out an edge's staircase."""
        assert self._zones is not None
        count = len(self._zones)
        if not isinstance(self.sampler, MeshSampler):
            return np.broadcast_to(1.0, count)
        cells = self.sampler.cells
        a, b, c = (self._zones.take(corner) for corner in cells.T)
        differing = np.flatnonzero((a != b) | (a != c))
        zones = self._zones[cells[differing]]
        others = (zones[:, :, None] != zones[:, None, :]).sum(2)
        dissent = np.bincount(cells[differing].ravel(), others.ravel(), count)
        return np.interp(dissent / (2 * np.bincount(cells.ravel(), minlength=count).clip(1)), DISSENT, FIRMNESS)

    def _channel(self, values: Floats, of_map: MapValues) -> Channel:
        values, is_labels = np.ascontiguousarray(values), of_map.is_labels
        for channel in self.channels:
            if np.array_equal(channel.values, values) and not (is_labels and channel.threshold is not None):
                return channel
        self.channels.append(_classified(values, self._cells, of_map))
        return self.channels[-1]

    def _stops_at(self, values: Floats, labels: Ints) -> bool:
        """Whether a gradient is constant all over one of the regions, yet jumps at that region's edge."""
        values, labels = values[self._cells], labels[self._cells]
        jumps = labels[:, (labels != labels[0]).any(0) & (values != values[0]).any(0)]
        return any(np.ptp(values[labels == label]) == 0 for label in np.unique(jumps)[:MOST_LABELS])


def channel_values(channel: Channel, reading: Reading) -> Floats:
    """The (n,) values of a channel at the points of a reading."""
    if channel.threshold is None:
        return channel.values[reading.winners]
    elements, weights = reading.crisp if channel.is_tied else reading.smooth
    return np.einsum("nk,nk->n", channel.values[elements], weights)


def channel_labels(channel: Channel, reading: Reading) -> Ints:
    """The (n,) region of a channel at the points of a reading; a gradient has a lower and an upper one."""
    if channel.labels is not None:
        return channel.labels[reading.winners]
    return (channel_values(channel, reading) > (channel.threshold or 0.0)).astype(np.int32)


def combined(labels: Sequence[Ints]) -> Ints:
    """One number for each combination of several (n,) labels."""
    numbers = np.zeros(len(labels[0]), np.int64)
    for column in labels:
        numbers = numbers * HASH + column
    return numbers


def _classified(values: Floats, cells: Ints, of_map: MapValues) -> Channel:
    """Tell regions from gradients by the values in (k, m) cells."""
    seen = values[cells]
    low, high = seen.min(), seen.max()
    if low == high:
        return Channel(values)
    middle = (float(low) + float(high)) / 2
    if of_map.is_gradient:
        return Channel(values, threshold=middle)
    if of_map.is_labels:
        return Channel(values, np.unique(values, return_inverse=True)[1].astype(np.int32))
    if len(np.unique(seen[0, :: 1 + seen.shape[1] // GLANCE])) <= MOST_LABELS:
        palette, flat = np.unique(seen), (seen == seen[0]).all(0)
        # A line one vertex wide is a region too, if the map has just two values.
        in_regions = len(palette) == 2 or len(np.unique(seen[0, flat])) == len(palette)
        if in_regions and len(palette) <= MOST_LABELS and flat.mean() >= LEAST_FLAT:
            return Channel(values, np.searchsorted((palette[1:] + palette[:-1]) / 2, values).astype(np.int32))
    at_ends = np.abs(seen - middle) > (0.5 - NEAR_END) * (high - low)
    is_mask = at_ends.mean() > MASK_SHARE and (np.ptp(seen, axis=0) < NEAR_END * (high - low)).mean() >= LEAST_FLAT
    return Channel(values, threshold=middle, is_mask=bool(is_mask))
