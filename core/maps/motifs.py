"""Paint that belongs to the outline rather than to a place: a border along it, and a mark in each of its corners.

One smooth map cannot take four tips to five, nor lay a border round a courtyard that the example lacks. So a motif
is lifted off the example, by reading just beside it, and stamped on the target wherever it belongs.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints
from ..mapping.outline import wrapped
from .chart import Chart, Corner, evenly_along, inward_along
from .paint import Channel
from .painting import Painting
from .regions import CELL, Patch, Regions

PROBES = 128  # lines square to the boundary, along which a border's width is measured
PROBE_DEPTHS = np.geomspace(0.001, 0.2, 48)
EVEN_WIDTH = 1.35  # the factor by which that width may vary
ALL_ROUND = 0.7  # the share of the boundary that a border must follow; corners and gates take the rest
HEDGE = (0.15, 0.06)  # unless it follows this share and is no wider than this: a hedge along one side
PROJECTIONS = 3  # steps to a given depth; in a corner, one from each wall

LEAST_MARKS = 3
SHARP = np.radians(40)  # a corner that turns less takes no mark
LIKE_TURN = np.radians(30)
LIKE_SIZE = 1.6  # the factor by which marks may differ in radius
LARGEST_MARK = 0.12  # as a share of the floor
MARK_FADE = 1.3  # a mark's stamp has faded out at this many radii
WEDGE_SLACK = 0.15  # beyond a corner's walls, as a share of its angle, in case they curve


class Stamp(NamedTuple):
    points: Ints  # (k,) which of the target's points it covers
    places: Floats  # (k, 2) where they read the example
    weights: Floats  # (k,) for gradients; crisp paint takes the stamp above one half


class Motif(Protocol):
    @property
    def channel(self) -> Channel:
        """The channel that shows it."""

    def suits(self, target: Chart) -> bool: ...

    def lifted(self, places: Floats) -> Floats:
        """(n, 2) places on the example, with those in the motif moved just out of it."""

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        """Where it lies among (n, 2) target points, which the smooth map takes to (n, 2) places."""


def find_motifs(painting: Painting, regions: Regions) -> list[Motif]:
    """The widest border and the largest corner marks, if there are any, in the order in which to stamp them."""
    borders, marks = _borders(painting), _marks(painting.chart, regions)
    found: list[Motif] = []
    if borders:
        found.append(max(borders, key=lambda border: (border.sides is None, border.width)))
    if marks:
        found.append(max(marks, key=lambda mark: mark.radius))
    return found


@dataclass(frozen=True, eq=False)
class Border:
    channel: Channel
    example: Chart
    width: float
    sides: Floats | None  # (k, 2) points along a border that does not go all round
    holes: bool  # whether it goes round the example's holes too

    def suits(self, target: Chart) -> bool:
        return True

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


def _borders(painting: Painting) -> list[Border]:
    """Each label that lines the boundary to an even width."""
    chart = painting.chart
    feet = evenly_along(chart.rings[0], PROBES)
    probes = (feet[:, None] + PROBE_DEPTHS[:, None] * inward_along(feet)[:, None]).reshape(-1, 2)
    round_holes = np.vstack([feet[:0], *(evenly_along(ring, PROBES // 8) for ring in chart.rings[1:])])
    borders = []
    for (_, channel), labels in zip(painting.channels, painting.labels(np.vstack([probes, round_holes])), strict=True):
        lines, at_holes = labels[: len(probes)].reshape(PROBES, -1), labels[len(probes) :]
        changed = lines != lines[:, :1]
        widths = np.where(changed.any(1), PROBE_DEPTHS[changed.argmax(1)], np.nan)
        even = (np.abs(np.log(widths[:, None] / widths)) < np.log(EVEN_WIDTH)) & (lines[:, :1] == lines[:, 0])
        along = even[even.sum(1).argmax()]
        if along.mean() < HEDGE[0]:
            continue
        width, label = float(np.median(widths[along])), lines[along, 0][0]
        if along.mean() >= ALL_ROUND:
            borders.append(Border(channel, chart, width, None, 2 * (at_holes == label).sum() > len(at_holes)))
        elif width <= HEDGE[1] and (lines[:, -1] == label).mean() < HEDGE[0]:
            borders.append(Border(channel, chart, width, feet[along], False))
    return borders


@dataclass(frozen=True, eq=False)
class Marks:
    channel: Channel
    corners: list[Corner]  # of the example
    radius: float

    def suits(self, target: Chart) -> bool:
        return sum(corner.turn > SHARP for corner in target.corners) >= LEAST_MARKS

    def lifted(self, places: Floats) -> Floats:
        places = places.copy()
        for corner in self.corners:
            near, _, across = _in_wedge(corner, places, self.radius, slack=np.inf)
            places[near] = _from_wedge(corner, self.radius, across)
        return places

    def stamp(self, target: Chart, points: Floats, places: Floats) -> Stamp:
        best, stamped = np.zeros(len(points)), places.copy()
        for corner in (corner for corner in target.corners if corner.turn > SHARP):
            own = min(self.corners, key=lambda own: abs(wrapped(_bisector(own) - _bisector(corner))) // 1e-3)
            # No larger than in the example, and no further along its walls than there or than half-way.
            scale = min(1.0, corner.reach * max(1 / own.reach, 0.4 / self.radius))
            near, radii, across = _in_wedge(corner, points, MARK_FADE * self.radius * scale, WEDGE_SLACK)
            weights = ((MARK_FADE - radii / (self.radius * scale)) / (MARK_FADE - 1)).clip(0, 1)
            stronger = weights > best[near]
            best[near[stronger]] = weights[stronger]
            stamped[near[stronger]] = _from_wedge(own, radii[stronger] / scale, across[stronger])
        covered = np.flatnonzero(best)
        return Stamp(covered, stamped[covered], best[covered])


def _marks(chart: Chart, regions: Regions) -> list[Marks]:
    """Each label that has a patch of about one size in every corner of a kind."""
    sharp = [corner for corner in chart.corners if corner.turn > SHARP]
    marked: dict[tuple[Channel, int], list[tuple[Corner, float]]] = defaultdict(list)
    for patch in regions.patches:
        if patch.on_boundary and regions.share(patch) <= LARGEST_MARK:
            held = [corner for corner in sharp if _holds(patch, corner)]
            if len(held) == 1:
                marked[patch.channel, patch.label].append((held[0], np.hypot(*(patch.points - held[0].point).T).max()))
    found = []
    for (channel, _), pairs in marked.items():
        corners, radii = [corner for corner, _ in pairs], [radius for _, radius in pairs]
        turn = np.median([corner.turn for corner in corners])
        alike = sum(abs(corner.turn - turn) < LIKE_TURN for corner in sharp)
        if len(corners) >= max(LEAST_MARKS, alike) and max(radii) < LIKE_SIZE * min(radii):
            found.append(Marks(channel, corners, max(radii) + 2 * CELL))
    return found


def _holds(patch: Patch, corner: Corner) -> bool:
    """Whether a patch reaches into a corner, as far as the raster does."""
    return bool(np.hypot(*(patch.points - corner.point).T).min() < 2 * CELL / np.cos(min(corner.turn, 3.0) / 2))


def _bisector(corner: Corner) -> float:
    return corner.heading + (np.pi - corner.turn) / 2


def _in_wedge(corner: Corner, points: Floats, radius: float, slack: float) -> tuple[Ints, Floats, Floats]:
    """The points near a corner, their distances from it, and how far across it they lie, from -0.5 to 0.5."""
    x, y = (points - corner.point).T
    near = np.flatnonzero(x * x + y * y < radius**2)
    across = wrapped(np.arctan2(y[near], x[near]) - _bisector(corner)) / (np.pi - corner.turn)
    radii = np.hypot(x[near], y[near])
    kept = (np.abs(across) < 0.5 + slack) | (radii < CELL)
    return near[kept], radii[kept], across[kept].clip(-0.5, 0.5)


def _from_wedge(corner: Corner, radii: Floats | float, across: Floats) -> Floats:
    angles = _bisector(corner) + across * (np.pi - corner.turn)
    return corner.point + np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
