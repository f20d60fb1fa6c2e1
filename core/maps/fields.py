"""What the fit reads on the example, prepared once for all targets."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .chart import Chart, Raster
from .regions import RegionRaster

FIELD_CELL = 1 / 40
RANKED = 800  # points whose depths stand for the whole floor's
CLAIMING = (0.003, 0.15)  # regions with such a share claim their part of a target; larger ones get it anyway
MOST_CLAIMS = 16
LEAST_KEPT = 0.85  # of its share, which a region claims


class Fields:
    def __init__(self, chart: Chart, region_raster: RegionRaster) -> None:
        self.chart, self.stiffness = chart, region_raster.stiffness
        self.raster = Raster.over(chart.rings[0], FIELD_CELL, margin=4)
        self.depths = chart.depths(self.raster.points, holes=False)[0]
        self.ranked_depths = np.sort(chart.depths(chart.spread(RANKED), holes=False)[0])
        regions = [region for region in region_raster.regions if CLAIMING[0] <= region.share <= CLAIMING[1]]
        self.claiming = regions = sorted(regions, key=lambda region: -region.share)[:MOST_CLAIMS]
        # (regions, cells): how far it is to each; less than zero inside.
        self.region_distances = np.array([region_raster.distances(region, self.raster.points) for region in regions])

    def claims(self, places: Floats, on_floor: Bools, shares: Floats) -> tuple[Ints, Ints]:
        """Pairs of a sample and a region that it should read: those nearest to each region, as many as are its due.

        `shares` are those of the floor that the `claiming` regions are to have.
        """
        samples, regions = [np.empty(0, int)], [np.empty(0, int)]
        for region, share in enumerate(shares):
            distances = np.where(on_floor, self.raster.sample(self.region_distances, places, region)[0], np.inf)
            samples.append(np.argsort(distances)[: round(LEAST_KEPT * share * on_floor.sum())])
            regions.append(np.full(len(samples[-1]), region))
        return np.concatenate(samples), np.concatenate(regions)
