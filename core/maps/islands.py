"""A compact region that stands alone, and that the smooth map would spoil, is set down whole where there is room."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from .chart import Chart, Raster
from .motifs import SOFT_TAIL, Stamp
from .paint import Channel, channel_labels, channel_values, combined
from .painting import Painting
from .regions import CELL, Patch, Regions, shape_of

LEAST_STIFFNESS = 0.7
LEAST_SHARE = 0.004  # of the floor; a smaller region is spoilt only if it falls wholly into a hole
MOST_ISLANDS = 12
SHORE = np.exp(2j * np.pi * np.arange(48) / 48).view(float).reshape(-1, 2)  # a unit circle
LEVEL = 0.1  # round a soft island, gradients may vary by this share of their range
TARGET_CELL = 1 / 64
# An island is spoilt if one of these changes by more than the factor.
SHARE_CHANGE = 1.35
FILL_CHANGE = 1.1
SLENDERNESS_CHANGE = 1.35
MOVE = 0.1  # how far beyond its own circle it may move, for each further such factor
FARTHEST_MOVE = 0.4
LEAST_SCALE = 0.72  # any smaller, and it would have lost half of its area
FADE = 0.1  # the outer share of a stamp's radius over which gradients blend


@dataclass(frozen=True, eq=False)
class Island:
    patch: Patch
    centre: Floats  # (2,)
    radius: float  # of a circle round it, all along which the paint is the same
    sea: int  # the combined labels on that circle


@dataclass(frozen=True, eq=False)
class Rescued:
    """An island as a motif on one target."""

    island: Island
    spot: Floats  # (2,)
    scale: float

    @property
    def channel(self) -> Channel:
        return self.island.patch.channel

    def lifted(self, places: Floats) -> Floats:
        offsets = places - self.island.centre
        radii = np.hypot(*offsets.T).clip(np.finfo(float).eps)
        return places + offsets * (self.island.radius / radii - 1).clip(0)[:, None]

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        offsets = (points - self.spot) / self.scale
        radii = np.hypot(*offsets.T) / self.island.radius
        near = np.flatnonzero(radii < 1 + FADE / 2)
        return Stamp(near, self.island.centre + offsets[near], (0.5 + (1 - radii[near]) / FADE).clip(0, 1))


def find_islands(painting: Painting, regions: Regions) -> list[Island]:
    """The largest compact patches with nothing else close by; one may hold others, as a pond holds a fountain."""
    compact = [patch for patch in regions.patches if patch.stiffness >= LEAST_STIFFNESS and patch.share >= LEAST_SHARE]
    islands: list[Island] = []
    for patch in sorted(compact, key=lambda patch: -patch.share)[:MOST_ISLANDS]:
        centre, is_soft = patch.points.mean(0), patch.channel.threshold is not None
        radius = np.hypot(*(patch.points - centre).T).max() * (SOFT_TAIL if is_soft else 1) + 2 * CELL
        shore = centre + radius * SHORE
        crowded = any(np.hypot(*(centre - other.centre)) < radius + other.radius for other in islands)
        if crowded or not painting.chart.contains(shore).all():
            continue
        readings = painting.read(shore)
        labels = _zones([channel_labels(channel, readings[canvas]) for canvas, channel in painting.channels], painting)
        sloping = is_soft and any(
            np.ptp(channel_values(channel, readings[canvas])) > LEVEL * np.ptp(channel.values)
            for canvas, channel in painting.channels
        )
        if (labels == labels[0]).all() and not sloping:
            islands.append(Island(patch, centre, radius, labels[0]))
    return islands


def rescue(islands: list[Island], painting: Painting, target: Chart, read: Callable[[Floats], Floats]) -> list[Rescued]:
    """The islands that are spoilt when target points `read` the example, each at the nearest spot that has room."""
    if not islands:
        return []
    raster = Raster.over(target.rings[0], TARGET_CELL, margin=1)
    inside = target.contains(raster.points)
    if not inside.any():
        return []
    points = raster.points[inside]
    places = read(points)
    labels = painting.labels(places)
    by_channel = {channel: column for (_, channel), column in zip(painting.channels, labels, strict=True)}
    zones, taken, rescued = _zones(labels, painting), np.zeros(len(points), bool), []
    for island in islands:
        apart = np.hypot(*(places - island.centre).T)
        covered = apart < island.radius
        arrived = covered & (by_channel[island.patch.channel] == island.patch.label)
        damage = _damage(island.patch, points[arrived], len(points), raster.step)
        if damage < 1:
            continue
        near = apart <= max(apart.min(), island.radius) + min((damage - 1) * MOVE, FARTHEST_MOVE)
        room = _room(raster, inside, ((zones == island.sea) | covered) & ~taken) * near
        scale = min(1.0, room.max() / island.radius)
        if scale >= LEAST_SCALE:
            roomy = np.flatnonzero(room >= scale * island.radius * (1 - 1e-6))
            # Rounded, so that the first of equally good spots wins on every copy of a floor.
            spot = points[roomy[apart[roomy].round(2).argmin()]]
            taken |= np.hypot(*(points - spot).T) < scale * island.radius
            rescued.append(Rescued(island, spot, scale))
    return rescued


def _zones(labels: list[Ints], painting: Painting) -> Ints:
    """The labels of all `channels` combined, but for those of plain gradients."""
    pairs = zip(labels, painting.channels, strict=True)
    return combined([column * channel.is_region for column, (_, channel) in pairs])


def _damage(patch: Patch, points: Floats, count: int, step: Floats) -> float:
    """How unlike a patch the (n, 2) cells are at which it arrives, out of `count`. From 1 on, it is spoilt."""
    if not len(points):
        return np.inf
    fill, slenderness = shape_of(points, step)
    share = abs(np.log(len(points) / count / patch.share)) / np.log(SHARE_CHANGE)
    shape = np.log([patch.fill / fill, slenderness / patch.slenderness]) / np.log([FILL_CHANGE, SLENDERNESS_CHANGE])
    return float(max(share, *shape))


def _room(raster: Raster, inside: Bools, free: Bools) -> Floats:
    """For each cell that is `inside`, the radius of the largest disc round it that covers only `free` ones."""
    mask = np.zeros(len(inside), bool)
    mask[inside] = free
    distances = ndimage.distance_transform_edt(mask.reshape(raster.shape), sampling=raster.step)
    return distances.ravel()[inside] - raster.step.max() / 2
