"""A compact region that stands alone, and that the smooth map would distort, is set down whole where it fits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from .channels import Channel, channel_labels, channel_values, combined
from .chart import Chart, Raster
from .motifs import SOFT_TAIL, Stamp
from .paint import Paint
from .regions import CELL, Region, RegionRaster, shape_of

LEAST_STIFFNESS = 0.7
LEAST_SHARE = 0.004  # of the floor; a smaller region is distorted only if it falls wholly into a hole
MOST_ISOLATED = 12
UNIT_CIRCLE = np.exp(2j * np.pi * np.arange(48) / 48).view(float).reshape(-1, 2)
LEVEL_SHARE = 0.1  # round a soft region, gradients may vary by this share of their range
TARGET_CELL = 1 / 64
# A region is distorted if one of these changes by more than the factor.
SHARE_CHANGE = 1.35
FILL_CHANGE = 1.1
SLENDERNESS_CHANGE = 1.35
MOVE = 0.1  # how far beyond its own circle it may move, for each further such factor
FARTHEST_MOVE = 0.4
LEAST_SCALE = 0.72  # any smaller, and it would have lost half of its area
FADE = 0.1  # the outer share of a stamp's radius over which gradients blend


@dataclass(frozen=True, eq=False)
class IsolatedRegion:
    region: Region
    centre: Floats  # (2,)
    radius: float  # of a circle round it, all along which the paint is the same
    background: int  # the combined labels on that circle


@dataclass(frozen=True, eq=False)
class PlacedRegion:
    """An isolated region as a motif on one target."""

    isolated: IsolatedRegion
    spot: Floats  # (2,)
    scale: float

    @property
    def channel(self) -> Channel:
        return self.isolated.region.channel

    def lifted(self, places: Floats) -> Floats:
        offsets = places - self.isolated.centre
        radii = np.hypot(*offsets.T).clip(np.finfo(float).eps)
        return places + offsets * (self.isolated.radius / radii - 1).clip(0)[:, None]

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        offsets = (points - self.spot) / self.scale
        radii = np.hypot(*offsets.T) / self.isolated.radius
        near = np.flatnonzero(radii < 1 + FADE / 2)
        return Stamp(near, self.isolated.centre + offsets[near], (0.5 + (1 - radii[near]) / FADE).clip(0, 1))


def find_isolated(paint: Paint, region_raster: RegionRaster) -> list[IsolatedRegion]:
    """The largest compact regions with nothing else close by; one may hold others, as a pond holds a fountain."""
    compact = [
        region
        for region in region_raster.regions
        if region.stiffness >= LEAST_STIFFNESS and region.share >= LEAST_SHARE
    ]
    isolated_regions: list[IsolatedRegion] = []
    for region in sorted(compact, key=lambda region: -region.share)[:MOST_ISOLATED]:
        centre, is_soft = region.points.mean(0), region.channel.threshold is not None
        radius = np.hypot(*(region.points - centre).T).max() * (SOFT_TAIL if is_soft else 1) + 2 * CELL
        circle = centre + radius * UNIT_CIRCLE
        crowded = any(np.hypot(*(centre - other.centre)) < radius + other.radius for other in isolated_regions)
        if crowded or not paint.chart.contains(circle).all():
            continue
        readings = paint.read(circle)
        by_channel = [channel_labels(channel, readings[channel_set]) for channel_set, channel in paint.channels]
        labels = _zones(by_channel, paint)
        sloping = is_soft and any(
            np.ptp(channel_values(channel, readings[channel_set])) > LEVEL_SHARE * np.ptp(channel.values)
            for channel_set, channel in paint.channels
        )
        if (labels == labels[0]).all() and not sloping:
            isolated_regions.append(IsolatedRegion(region, centre, radius, labels[0]))
    return isolated_regions


def place_distorted(
    isolated_regions: list[IsolatedRegion], paint: Paint, target: Chart, read: Callable[[Floats], Floats]
) -> list[PlacedRegion]:
    """Those that are distorted when target points `read` the example, each at the nearest spot where it fits."""
    if not isolated_regions:
        return []
    raster = Raster.over(target.rings[0], TARGET_CELL, margin=1)
    inside = target.contains(raster.points)
    if not inside.any():
        return []
    points = raster.points[inside]
    places = read(points)
    labels = paint.labels(places)
    by_channel = {channel: column for (_, channel), column in zip(paint.channels, labels, strict=True)}
    zones, taken, placed = _zones(labels, paint), np.zeros(len(points), bool), []
    for isolated in isolated_regions:
        apart = np.hypot(*(places - isolated.centre).T)
        covered = apart < isolated.radius
        arrived = covered & (by_channel[isolated.region.channel] == isolated.region.label)
        distortion = _distortion(isolated.region, points[arrived], len(points), raster.step)
        if distortion < 1:
            continue
        near = apart <= max(apart.min(), isolated.radius) + min((distortion - 1) * MOVE, FARTHEST_MOVE)
        free_radii = _free_radii(raster, inside, ((zones == isolated.background) | covered) & ~taken) * near
        scale = min(1.0, free_radii.max() / isolated.radius)
        if scale >= LEAST_SCALE:
            fitting = np.flatnonzero(free_radii >= scale * isolated.radius * (1 - 1e-6))
            # Rounded, so that the first of equally good spots wins on every copy of a floor.
            spot = points[fitting[apart[fitting].round(2).argmin()]]
            taken |= np.hypot(*(points - spot).T) < scale * isolated.radius
            placed.append(PlacedRegion(isolated, spot, scale))
    return placed


def _zones(labels: list[Ints], paint: Paint) -> Ints:
    """The labels of all `channels` combined, but for those of plain gradients."""
    pairs = zip(labels, paint.channels, strict=True)
    return combined([column * channel.is_region for column, (_, channel) in pairs])


def _distortion(region: Region, points: Floats, count: int, step: Floats) -> float:
    """How unlike a region the (n, 2) cells are at which it arrives, out of `count`. From 1 on, it is distorted."""
    if not len(points):
        return np.inf
    fill, slenderness = shape_of(points, step)
    share = abs(np.log(len(points) / count / region.share)) / np.log(SHARE_CHANGE)
    shape = np.log([region.fill / fill, slenderness / region.slenderness]) / np.log([FILL_CHANGE, SLENDERNESS_CHANGE])
    return float(max(share, *shape))


def _free_radii(raster: Raster, inside: Bools, free: Bools) -> Floats:
    """For each cell that is `inside`, the radius of the largest disc round it that covers only `free` ones."""
    mask = np.zeros(len(inside), bool)
    mask[inside] = free
    distances = ndimage.distance_transform_edt(mask.reshape(raster.shape), sampling=raster.step)
    return distances.ravel()[inside] - raster.step.max() / 2
