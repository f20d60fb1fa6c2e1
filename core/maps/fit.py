"""Fits the smooth map from a target back to the example.

The forest's guide and the paired boundaries say roughly where things go. The fit follows them as far as it can
while it keeps every part's share of the area, folds nowhere, bends little, and leaves compact regions in shape.
Points are complex numbers here, so a map without shear is one with f_x + i f_y = 0.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse

from ..arrays import Floats
from ..mapping.mapper import Mapper
from .chart import Chart, Raster, evenly_along
from .guide import guide
from .rims import SAMPLES, Rims, pair_rims
from .spline import Lattice

Complexes = NDArray[np.complexfloating[Any, Any]]

CELL = 1 / 14  # of the spline; finer detail of either outline does not ripple the paint
SITES = 800  # at which the energy is summed
DEPTH_CELL = 1 / 40

# The weights of the energy's terms, each a mean over the floor or its boundary.
SHEAR = 0.1
REGION_SHEAR = 3.0
AREA = 1.0
REGION_AREA = 1.5  # for each unit of REGION_SHEAR
BENDING = 1.0
GUIDE = 1.0
DEPTH = 2.0
REGION_DEPTH = 10.0
ON_RIM = 150.0
PAIRED_RIM = 1.0
PINNED_CORNER = 100.0
FIRST_RIM = 100.0  # the first guess holds the boundary where it was paired

MOST_UNDONE_STRETCH = 4.0  # a pond on a floor more drawn out than this cannot stay both round and as large
HOLE_DENSITY = 0.1  # what an unpaired hole counts for, against as much floor
HOLE_WEIGHT = 0.3
# Each round: how softly a fold is forbidden, and the most iterations. Regions are looked up afresh between rounds.
ROUNDS = ((0.4, 15), (0.2, 15), (0.1, 30))


class Relief:
    """What the fit reads on the example, prepared once for all targets."""

    def __init__(self, chart: Chart, stiffness: Callable[[Floats], Floats]) -> None:
        self.chart, self.stiffness = chart, stiffness
        self.raster = Raster.over(chart.rings[0], DEPTH_CELL, margin=4)
        self.depths = chart.depths(self.raster.points, holes=False)[0]
        self.ranked_depths = np.sort(chart.depths(chart.spread(SITES), holes=False)[0])


def fit(example: Relief, target: Chart, backward: Mapper) -> tuple[Lattice, Floats]:
    """A lattice over the target, and the (size, 2) controls that take it to the example's chart."""
    stretch = example.chart.spread_by_axis / target.spread_by_axis
    stretch /= np.sqrt(stretch.prod())
    grid = Raster.over(target.rings[0], SITES**-0.5 * np.sqrt(target.filled.area) / stretch).points
    sites = grid[shapely.contains_xy(target.filled, grid[:, 0], grid[:, 1])]
    sites = sites if len(sites) > SITES / 4 else target.spread(SITES)
    cover = np.vstack([sites, target.rings[0], evenly_along(target.rings[0], SITES)])
    lattice = Lattice(cover, CELL * np.sqrt(target.filled.area) / stretch)
    points, places, trust = guide(example.chart, target, backward, stretch)
    rims = pair_rims(example.chart, target, _smoothed(points * stretch, places, trust, stretch), stretch)
    energy = _Energy(example, target, lattice, sites, stretch, rims, (points, places, trust))
    controls = energy.first_guess()
    for softness, iterations in ROUNDS:
        controls = energy.lowered(controls, softness, iterations)
    return lattice, controls


def _smoothed(points: Floats, places: Floats, trust: Floats, stretch: Floats) -> Callable[[Floats], Floats]:
    """The guide as a function of any target point: a local mean of its offsets from a plain stretch."""

    def guess(queries: Floats) -> Floats:
        queries = queries * stretch
        weights = trust / (((queries[:, None] - points) ** 2).sum(2) + CELL**2) ** 3
        return queries + weights @ (places - points) / weights.sum(1, keepdims=True)

    return guess


class _Energy:
    def __init__(
        self,
        example: Relief,
        target: Chart,
        lattice: Lattice,
        sites: Floats,
        stretch: Floats,
        rims: Rims,
        guided: tuple[Floats, Floats, Floats],
    ) -> None:
        self.example, self.count = example, len(sites)
        # Derivatives are taken on the stretched target, so that between two rectangles a plain stretch costs nothing.
        by_x, by_y = (lattice.basis(sites, axis) / stretch[axis] for axis in (0, 1))
        self.at = lattice.basis(np.vstack([sites, rims.points[:SAMPLES]]))
        self.operator = sparse.vstack([by_x, by_y, self.at], format="csr")
        self.transposed = self.operator.T.tocsr()
        limit = np.sqrt(MOST_UNDONE_STRETCH)
        self.true_shape = stretch.clip(1 / limit, limit)
        self._weigh_holes(target, sites, rims)
        depths = target.depths(sites, holes=False)[0]
        ranks = np.searchsorted(np.sort(depths[self.on_floor]), depths) / self.on_floor.sum()
        wanted = np.interp(ranks, np.linspace(0, 1, len(example.ranked_depths)), example.ranked_depths)
        self.wanted_depths = np.concatenate([wanted, np.zeros(SAMPLES)])
        points, places, trust = guided
        self.anchors, self.goals = lattice.basis(np.vstack([points, rims.points])), np.vstack([places, rims.places])
        self.pulls = np.concatenate([GUIDE * trust / trust.sum(), (PAIRED_RIM + PINNED_CORNER * rims.pinned) / SAMPLES])
        self.on_rim = np.arange(len(self.pulls)) >= len(points)
        self.bending = BENDING / (CELL**2 * SITES) * lattice.bending()
        self.fixed = sparse.csr_matrix(self.bending) + self.anchors.T @ self.anchors.multiply(self.pulls[:, None])
        self.pulled = self.anchors.T @ (self.pulls[:, None] * self.goals)

    def _weigh_holes(self, target: Chart, sites: Floats, rims: Rims) -> None:
        """A hole that has no partner should take up little of the other floor; one that has is left to its rim."""
        self.on_floor = target.contains(sites) | ~target.contains(sites).any()
        paired = shapely.MultiPolygon([shapely.Polygon(target.rings[ring]) for ring, _ in rims.holes])
        free = shapely.contains_xy(paired, sites[:, 0], sites[:, 1])
        self.weights = np.where(self.on_floor, 1, np.where(free, 0.01, HOLE_WEIGHT)) / self.count
        self.density = np.where(self.on_floor, 1, HOLE_DENSITY)
        taken = {own for _, own in rims.holes}
        rings = enumerate(self.example.chart.rings)
        self.voids = shapely.MultiPolygon([shapely.Polygon(ring) for own, ring in rings if own and own not in taken])
        unpaired = target.filled.area - 1 - paired.area
        self.density = self.density * (1 + HOLE_DENSITY * self.voids.area) / (1 + HOLE_DENSITY * unpaired)

    def first_guess(self) -> Floats:
        """The controls that follow the guide and the paired boundaries, and bend little."""
        pulls = self.pulls + FIRST_RIM / SAMPLES * self.on_rim
        matrix = self.bending + (self.anchors.T @ self.anchors.multiply(pulls[:, None])).toarray()
        return linalg.cho_solve((_factor(matrix), False), self.anchors.T @ (pulls[:, None] * self.goals))

    def lowered(self, controls: Floats, softness: float, iterations: int) -> Floats:
        """Better controls, by L-BFGS in variables in which a quadratic likeness of the energy is round."""
        places = (self.at @ controls)[: self.count]
        stiffness = REGION_SHEAR * self.example.stiffness(places) * self.on_floor
        depth_weights = self.weights * (DEPTH + REGION_DEPTH * stiffness) * self.on_floor
        self.depth_weights = np.concatenate([depth_weights, np.full(SAMPLES, ON_RIM / SAMPLES)])
        in_void = shapely.contains_xy(self.voids, places[:, 0], places[:, 1])
        density = self.density / np.where(in_void, HOLE_DENSITY, 1)
        curvature = np.concatenate(
            [*[self.weights * (SHEAR + stiffness + (AREA + REGION_AREA * stiffness) / 2)] * 2, self.depth_weights / 2]
        )
        likeness = self.fixed + self.transposed @ self.operator.multiply(curvature[:, None])
        whitening, _ = linalg.lapack.dtrtri(_factor(2 * likeness.toarray()))

        def whitened(step: Floats) -> tuple[float, Floats]:
            value, slope = self._evaluate(controls + whitening @ step.reshape(-1, 2), stiffness, density, softness)
            return value, (whitening.T @ slope).ravel()

        options = {"maxiter": iterations, "ftol": 1e-7}
        step = optimize.minimize(whitened, np.zeros(controls.size), jac=True, method="L-BFGS-B", options=options).x
        return controls + whitening @ step.reshape(-1, 2)

    def _evaluate(self, controls: Floats, stiffness: Floats, density: Floats, softness: float) -> tuple[float, Floats]:
        """The energy and its (size, 2) gradient."""
        mapped, count = self.operator @ controls, self.count
        by_x, by_y = mapped[: 2 * count].view(complex).reshape(2, count)
        distortion, slope_x, slope_y = _distortion(by_x, by_y, self.true_shape, stiffness, density, softness)
        depths, inward = self.example.raster.sample(self.example.depths, mapped[2 * count :])
        errors = depths - self.wanted_depths
        slopes = np.concatenate([slope_x * self.weights, slope_y * self.weights]).view(float).reshape(-1, 2)
        slopes = np.vstack([slopes, (2 * self.depth_weights * errors)[:, None] * inward])
        held = self.fixed @ controls
        value = self.weights @ distortion + self.depth_weights @ errors**2 + (controls * (held - 2 * self.pulled)).sum()
        return value, self.transposed @ slopes + 2 * (held - self.pulled)


def _distortion(
    by_x: Complexes, by_y: Complexes, true_shape: Floats, stiffness: Floats, density: Floats, softness: float
) -> tuple[Floats, Complexes, Complexes]:
    """The cost of shear and of a changed area at each site, and its slopes by the map's two derivatives.

    The cost is divided by a soft maximum of the area and zero, so a fold is dear but can be undone.
    """
    area = (by_x.conj() * by_y).imag
    root = np.sqrt(area**2 + softness**2)
    positive = (area + root) / 2
    shear, true_shear = by_x + 1j * by_y, true_shape[0] * by_x + 1j * true_shape[1] * by_y
    excess, keeping = area - density, (AREA + REGION_AREA * stiffness) / density
    cost = (SHEAR * np.abs(shear) ** 2 + stiffness * np.abs(true_shear) ** 2 + keeping * excess**2) / positive
    by_area = 2 * keeping * excess / positive - cost / root
    shear, true_shear = 2 * SHEAR * shear / positive, 2 * stiffness * true_shear / positive
    slope_x = shear + true_shape[0] * true_shear - 1j * by_area * by_y
    slope_y = -1j * (shear + true_shape[1] * true_shear - by_area * by_x)
    return cost, slope_x, slope_y


def _factor(matrix: Floats) -> Floats:
    """The upper Cholesky factor of a matrix that may leave some controls undecided."""
    return linalg.cholesky(matrix + 1e-6 * np.eye(len(matrix)), check_finite=False)
