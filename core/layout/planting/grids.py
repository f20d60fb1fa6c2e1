"""Stacks set out in a grid, like an orchard or the desks of a classroom, stay in one."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import stable_order
from ...geometry.plane import Points, as_xy, nearest
from ..example.neighbours import IN_LINE_PLAY
from ..target.layout_map import LayoutMap

ON_GRID = 0.12  # the share of its step by which a stack may stray from a grid
LEAST_FILLED = 0.5  # the share of the crossings of their lines at which lined-up stacks stand
MARGIN_SHARE, MOST_MARGIN = 0.7, 0.1  # of the example's margin, and of the floor's width
MOST_SAMPLES = 20_000  # of the example, through which the map is inverted
SAMPLES_A_STEP = 5
TIGHTENINGS = 0.97 ** np.arange(16)  # of a grid that has too few places
MOST_ASSIGNED = 1500  # the assignment takes cubic time


@dataclass(frozen=True, eq=False)
class SampledMap:
    """Points of the example and their places on the target, through which the map is read either way."""

    samples: Points
    images: Points

    @classmethod
    def of(cls, layout_map: LayoutMap, samples: Points) -> "SampledMap":
        return cls(samples, layout_map.smooth_motions(samples)[0].points(samples))

    def forward(self, points: Points) -> Points:
        return self.images[nearest(self.samples, points, 1)[1][:, 0]]

    def back(self, places: Points) -> Points:
        return self.samples[nearest(self.images, places, 1)[1][:, 0]]


@dataclass(frozen=True, eq=False)
class Grid:
    points: Points
    steps: Points  # (2,)

    @classmethod
    def under(cls, points: Points) -> "Grid | None":
        """The grid on which points stand, if they do."""
        if len(points) < 6:
            return None
        middle = np.round(np.abs(points - points.mean()), 6).argmin()
        around = points[nearest(points, points[middle : middle + 1], 16)[1][0, 1:]] - points[middle]
        across = around[np.abs((around * around[0].conj()).imag) > 0.5 * np.abs(around * around[0])]
        if not len(across):
            return None
        steps, offsets = np.array([around[0], across[0]]), points - points[middle]
        counts = np.column_stack([np.round(_in_steps(offsets, steps)), np.ones(len(points))])
        fit = np.linalg.lstsq(counts, offsets, rcond=None)[0]
        return (
            cls(points, fit[:2]) if np.quantile(np.abs(counts @ fit - offsets), 0.9) < ON_GRID * abs(steps[0]) else None
        )

    def sampled(self, layout_map: LayoutMap) -> SampledMap:
        """The map over the grid's ground and a little beyond."""
        extent = _in_steps(self.points - self.points[0], self.steps)
        stride = max(1 / SAMPLES_A_STEP, float(np.sqrt((np.ptp(extent, axis=0) + 2).prod() / MOST_SAMPLES)))
        samples = self.points[0] + _nodes(extent / stride, np.ceil(1 / stride), stride * self.steps)
        return SampledMap.of(
            layout_map, np.append(samples[layout_map.space.example.outline.contains(samples)], self.points[0])
        )

    def extended(
        self, layout_map: LayoutMap, sampled: SampledMap, stretch: Floats | float = 1.0
    ) -> tuple[Ints, Points]:
        """The places of a grid with stretched steps on the ground that the map gives this one, and a point for each."""
        middle = np.array([self.points.mean()])
        steps = layout_map.rigid.directions(self.steps) * stretch
        origin = (
            layout_map.smooth_motions(middle)[0].points(middle) + _in_steps(self.points[0] - middle, self.steps) @ steps
        )
        places = origin + _nodes(_in_steps(sampled.images - origin, steps), 0, steps)
        places = places[within_margin(layout_map, self.points, places, MARGIN_SHARE)]
        sources = sampled.back(places)
        chosen = nearest(self.points, sources, 1)[1][:, 0]
        kept = np.abs(_in_steps(sources - self.points[chosen], self.steps)).max(1, initial=0) <= 0.5 + ON_GRID / 2
        return chosen[kept], places[kept]


def straightened(layout_map: LayoutMap, points: Points, places: Points) -> Points:
    """The mapped places of some points; if those stood in a grid that the map has warped, the nearest in a true one."""
    grid = Grid.under(points) if len(points) <= MOST_ASSIGNED and layout_map.space.zones is None else None
    if grid is None:
        return places
    counts = np.column_stack([_in_steps(points - points.mean(), grid.steps), np.ones(len(points))])
    fit = np.linalg.lstsq(counts, places, rcond=None)[0]
    if np.abs(counts @ fit - places).max() < ON_GRID / 4 * np.abs(fit[:2]).min():
        return places
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    sampled, scale = grid.sampled(layout_map), layout_map.space.scale
    stretch = np.clip(np.abs(fit[:2] / grid.steps), scale / 2, 2 * scale)
    for share in TIGHTENINGS:
        nodes = grid.extended(layout_map, sampled, share * stretch)[1]
        if len(nodes) >= len(points):
            innermost = stable_order(nearest(nodes, nodes, 9)[0].sum(1))
            nodes = nodes[innermost[: len(points)]]  # the outermost go, so as to leave no holes
            return nodes[linear_sum_assignment(np.abs(places[:, None] - nodes) ** 2)[1]]
    return places


def evenly_lined(points: Points, heading: Points) -> Points | None:
    """Points that stand in lines along and across a heading, with those lines evenly spaced. None for any others."""
    coordinates, counts = [], []
    for values in as_xy(points / heading).T:
        order = np.argsort(values)
        lines = np.empty(len(values))
        lines[order] = np.cumsum(np.diff(values[order], prepend=values.min()) > IN_LINE_PLAY)
        coordinates.append(values.min() + np.ptp(values) * lines / max(lines.max(), 1))
        counts.append(lines.max() + 1)
    if min(counts) < 2 or len(points) < LEAST_FILLED * np.prod(counts):
        return None
    return (coordinates[0] + 1j * coordinates[1]) * heading


def within_margin(layout_map: LayoutMap, points: Points, places: Points, share: float = 1.0) -> Bools:
    """Which places are on the target, and no nearer to its edge than a share of the nearest of the example's points."""
    space = layout_map.space
    margin = share * space.example.outline.edges.nearest(points)[0].min() * min(space.scale, 1)
    return space.outline.contains(places) & (
        space.outline.edges.nearest(places)[0] >= min(margin, MOST_MARGIN * space.width)
    )


def _nodes(extent: Floats, beyond: float, steps: Points) -> Points:
    """The whole multiples of two steps that span some (n, 2) counts of them, and go a number beyond."""
    lows, highs = np.floor(extent.min(0).round(6)) - beyond, np.ceil(extent.max(0).round(6)) + beyond
    across, along = (np.arange(low, high + 1) for low, high in zip(lows, highs, strict=True))
    return (across[:, None] * steps[0] + along * steps[1]).ravel()


def _in_steps(offsets: Points, steps: Points) -> Floats:
    return as_xy(offsets) @ np.linalg.inv(as_xy(steps))
