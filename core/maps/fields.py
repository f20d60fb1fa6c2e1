"""What the fit reads on the example, prepared once for all targets."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .chart import Chart, Raster
from .regions import Regions

FIELD_CELL = 1 / 40
RANKED = 800  # points whose depths stand for the whole floor's
CLAIMING = (0.003, 0.15)  # patches with such a share claim their part of a target; larger ones get it anyway
MOST_CLAIMS = 16
LEAST_KEPT = 0.85  # of its share, which a patch claims


class Fields:
    def __init__(self, chart: Chart, regions: Regions) -> None:
        self.chart, self.stiffness = chart, regions.stiffness
        self.raster = Raster.over(chart.rings[0], FIELD_CELL, margin=4)
        self.depths = chart.depths(self.raster.points, holes=False)[0]
        self.ranked_depths = np.sort(chart.depths(chart.spread(RANKED), holes=False)[0])
        patches = [patch for patch in regions.patches if CLAIMING[0] <= patch.share <= CLAIMING[1]]
        patches = sorted(patches, key=lambda patch: -patch.share)[:MOST_CLAIMS]
        self._shares = [patch.share for patch in patches]
        # (patches, cells): how far it is to each; less than zero inside.
        self.patch_distances = np.array([regions.distances(patch, self.raster.points) for patch in patches])

    def claims(self, places: Floats, on_floor: Bools) -> tuple[Ints, Ints]:
        """Pairs of a site and a patch that it should read: those nearest to each patch, as many as are its due."""
        sites, patches = [np.empty(0, int)], [np.empty(0, int)]
        for patch, share in enumerate(self._shares):
            distances = np.where(on_floor, self.raster.sample(self.patch_distances, places, patch)[0], np.inf)
            sites.append(np.argsort(distances)[: round(LEAST_KEPT * share * on_floor.sum())])
            patches.append(np.full(len(sites[-1]), patch))
        return np.concatenate(sites), np.concatenate(patches)
