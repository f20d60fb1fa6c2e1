"""Paint that fills all like corners of the example fills every sharp one of the target: four tips can become five."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.transforms import wrapped
from .channels import Channel
from .chart import Chart, Corner
from .motifs import SOFT_TAIL, Stamp
from .regions import CELL, Region, RegionRaster

LEAST_CORNERS = 3
SHARP = np.radians(40)  # a corner that turns less takes no motif
LIKE_TURN = np.radians(30)
LIKE_SIZE = 1.6  # the factor by which the motifs may differ in radius
LARGEST_MOTIF = 0.12  # as a share of the floor
MOTIF_FADE = 1.3  # a motif's stamp has faded out at this many radii
WEDGE_SLACK = 0.15  # beyond a corner's walls, as a share of its angle, in case they curve


@dataclass(frozen=True, eq=False)
class CornerMotifs:
    channel: Channel
    corners: list[Corner]  # of the example
    radius: float

    def suits(self, target: Chart) -> bool:
        return sum(corner.turn > SHARP for corner in target.corners) >= LEAST_CORNERS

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
            near, radii, across = _in_wedge(corner, points, MOTIF_FADE * self.radius * scale, WEDGE_SLACK)
            weights = (MOTIF_FADE - radii / (self.radius * scale)) / (MOTIF_FADE - 1)
            stronger = weights > best[near]
            best[near[stronger]] = weights[stronger]
            stamped[near[stronger]] = _from_wedge(own, radii[stronger] / scale, across[stronger])
        covered = np.flatnonzero(best)
        return Stamp(covered, stamped[covered], best[covered].clip(0, 1))


def find_corner_motifs(chart: Chart, region_raster: RegionRaster) -> CornerMotifs | None:
    """The largest motifs of a label that has a region of about one size in all corners that turn alike."""
    sharp = [corner for corner in chart.corners if corner.turn > SHARP]
    by_label: dict[tuple[Channel, int], list[tuple[Corner, float]]] = defaultdict(list)
    for region in region_raster.regions:
        if region.on_boundary and region.share <= LARGEST_MOTIF:
            reached = [corner for corner in sharp if _reaches(region, corner)]
            if len(reached) == 1:
                by_label[region.channel, region.label].append(
                    (reached[0], np.hypot(*(region.points - reached[0].point).T).max())
                )
    found = []
    for (channel, _), pairs in by_label.items():
        corners, radii = [corner for corner, _ in pairs], [radius for _, radius in pairs]
        turn = np.median([corner.turn for corner in corners])
        alike = sum(abs(corner.turn - turn) < LIKE_TURN for corner in sharp)
        if len(corners) >= max(LEAST_CORNERS, alike) and max(radii) < LIKE_SIZE * min(radii):
            radius = max(radii) + 2 * CELL
            if channel.threshold is not None:
                radius = np.clip(np.median([corner.reach for corner in corners]), radius, SOFT_TAIL * radius)
            found.append(CornerMotifs(channel, corners, radius))
    return max(found, key=lambda corner_motifs: corner_motifs.radius, default=None)


def _reaches(region: Region, corner: Corner) -> bool:
    """Whether a region reaches into a corner, as far as the raster does."""
    return bool(np.hypot(*(region.points - corner.point).T).min() < 2 * CELL / np.cos(min(corner.turn, 3.0) / 2))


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
