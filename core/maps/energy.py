"""What makes one smooth map from a target to the example better than another.

Derivatives are complex numbers here, so a map without shear is one with f_x + i f_y = 0.
"""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Bools, Floats
from .chart import Chart
from .coarse_map import CoarseMap
from .fields import Fields
from .outline_pairs import OUTLINE_SAMPLES, OutlinePairs
from .padded import PaddedPaint
from .spline import Lattice

Complexes = NDArray[np.complexfloating[Any, Any]]

# The weights of the terms, each a mean over the floor or its boundary. A pair is for the floor at large, and what a
# compact region adds.
SHEAR = (0.2, 3.0)
AREA = (1.0, 4.5)
DEPTH = (1.0, 30.0)  # for a place as deep in the example, by rank; more would ripple long edges
BENDING = 0.4
COARSE_MAP = 1.0
OUTSIDE = 50.0  # for reading beyond the example
QUOTA = 4000.0  # for a sample that misses the small region which claims it
ON_OUTLINE = 150.0  # the boundary stays on the boundary,
PAIRED_OUTLINE = 1.0  # along which it may slide,
PINNED_CORNER = 100.0  # except at corners
FIRST_OUTLINE = 100.0  # and in the first guess
ON_PAD = 3000.0  # for a sample that does not read where its pad says
HINGE = 0.1  # about the share of one-sided terms that bite at any time

MOST_UNDONE_STRETCH = 4.0  # a pond on a floor more drawn out than this cannot stay both round and as large
HOLE_DENSITY = 0.1  # what an unpaired hole counts for, against as much floor
HOLE_WEIGHT = 0.3
PAIRED_HOLE_WEIGHT = 0.01


class Problem:
    """The parts of the energy that stay the same throughout a fit. It is summed at (n, 2) `samples` of the target."""

    def __init__(
        self,
        example: Fields,
        target: Chart,
        lattice: Lattice,
        samples: Floats,
        coarse: CoarseMap,
        outline_pairs: OutlinePairs,
        padded: PaddedPaint,
    ) -> None:
        self.example, self.count = example, len(samples)
        # Derivatives are taken on the stretched target, so that between two rectangles a plain stretch costs nothing.
        by_x, by_y = (lattice.basis(samples, axis) / coarse.stretch[axis] for axis in (0, 1))
        self.at = lattice.basis(np.vstack([samples, outline_pairs.points[:OUTLINE_SAMPLES]]))
        self.operator = sparse.vstack([by_x, by_y, self.at], format="csr")
        self.transposed = self.operator.T.tocsr()
        self.true_shape = coarse.stretch.clip(MOST_UNDONE_STRETCH**-0.5, MOST_UNDONE_STRETCH**0.5)
        self.on_floor = target.contains(samples) | ~target.contains(samples).any()
        self._weigh_holes(target, samples, outline_pairs)
        on_pad, pad_places = padded.anchors(samples)
        self._leave_to_pads(on_pad, padded)
        like_depths = self._like_depths(target.depths(samples, holes=False)[0])
        self.depths = np.concatenate([like_depths, np.zeros(OUTLINE_SAMPLES)])
        self._anchors = lattice.basis(np.vstack([samples[on_pad], coarse.points, outline_pairs.points]))
        self._goals = np.vstack([pad_places, coarse.places, outline_pairs.places])
        self._on_outline = np.arange(len(self._goals)) >= len(pad_places) + len(coarse.points)
        self._pulls = np.concatenate(
            [
                np.full(len(pad_places), ON_PAD / self.count),
                COARSE_MAP * coarse.trust / coarse.trust.sum(),
                (PAIRED_OUTLINE + PINNED_CORNER * outline_pairs.pinned) / OUTLINE_SAMPLES,
            ]
        )
        self._bending = sparse.csr_matrix(BENDING * lattice.bending())
        self.quadratic, self.linear = self._anchored(self._pulls)

    def first_guess(self) -> tuple[Floats, Floats]:
        """The linear system for controls that follow the coarse map and the paired boundaries, and bend little."""
        matrix, goals = self._anchored(self._pulls + FIRST_OUTLINE / OUTLINE_SAMPLES * self._on_outline)
        return matrix.toarray(), goals

    def _anchored(self, pulls: Floats) -> tuple[sparse.csr_matrix, Floats]:
        weighted = self._anchors.multiply(pulls[:, None]).T.tocsr()
        return self._bending + weighted @ self._anchors, weighted @ self._goals

    def _like_depths(self, depths: Floats) -> Floats:
        """The depths in the example that have the same rank there as these have in the target."""
        own, theirs = np.sort(depths[self.on_floor]), self.example.ranked_depths
        ranks = np.searchsorted(own, depths + 1e-6) + np.searchsorted(own, depths - 1e-6)
        return np.interp(ranks / (2 * len(own)), np.linspace(0, 1, len(theirs)), theirs)

    def _weigh_holes(self, target: Chart, samples: Floats, outline_pairs: OutlinePairs) -> None:
        """A hole that has no partner should take up little of the other floor; one that has is left to its ring."""
        paired = shapely.MultiPolygon([shapely.Polygon(target.rings[ring]) for ring, _ in outline_pairs.holes])
        in_paired = shapely.contains_xy(paired, samples[:, 0], samples[:, 1])
        self.weights: Floats = (
            np.where(self.on_floor, 1, np.where(in_paired, PAIRED_HOLE_WEIGHT, HOLE_WEIGHT)) / self.count
        )
        taken, rings = {0, *(own for _, own in outline_pairs.holes)}, enumerate(self.example.chart.rings)
        self.voids = shapely.MultiPolygon([shapely.Polygon(ring) for own, ring in rings if own not in taken])
        unpaired = target.filled.area - target.polygon.area - paired.area
        balance = (1 + HOLE_DENSITY * self.voids.area) / (1 + HOLE_DENSITY * unpaired)
        self.density: Floats = balance * np.where(self.on_floor, 1, HOLE_DENSITY)

    def _leave_to_pads(self, on_pad: Bools, padded: PaddedPaint) -> None:
        """What is on a pad keeps its true size, so the rest of the target shares out the rest of the example."""
        self.weights = np.where(on_pad, PAIRED_HOLE_WEIGHT, 1) * self.weights
        self.density = self.density * max(1 - padded.example_share, HOLE_DENSITY) / max(1 - on_pad.mean(), HOLE_DENSITY)
        self.claimed_shares = np.array([region.share * (not padded.holds(region)) for region in self.example.claiming])


class Energy:
    """The energy for one round, in which each sample keeps the regions that it reads under `controls`."""

    def __init__(self, problem: Problem, controls: Floats, softness: float) -> None:
        self._problem, self._softness = problem, softness
        places = (problem.at @ controls)[: problem.count]
        stiffness, on_floor = problem.example.stiffness(places) * problem.on_floor, problem.weights * problem.on_floor
        in_void = shapely.contains_xy(problem.voids, places[:, 0], places[:, 1])
        self._density = problem.density / np.where(in_void, HOLE_DENSITY, 1)
        self._true_shear, self._area = SHEAR[1] * stiffness, AREA[0] + AREA[1] * stiffness
        self._depth = np.concatenate(
            [on_floor * (DEPTH[0] + DEPTH[1] * stiffness), np.full(OUTLINE_SAMPLES, ON_OUTLINE / OUTLINE_SAMPLES)]
        )
        self._outside = np.concatenate([OUTSIDE * on_floor, np.zeros(OUTLINE_SAMPLES)])
        self._claimed, self._regions = problem.example.claims(places, problem.on_floor, problem.claimed_shares)

    def __call__(self, controls: Floats) -> tuple[float, Floats]:
        """The energy, but for a constant, and its (size, 2) gradient."""
        problem, count = self._problem, self._problem.count
        mapped = problem.operator @ controls
        distortion, by_derivatives = self._distortion(*mapped[: 2 * count].view(complex).reshape(2, count))
        misplacement, by_places = self._misplacement(mapped[2 * count :])
        anchored = problem.quadratic @ controls
        value = distortion + misplacement + (controls * (anchored - 2 * problem.linear)).sum()
        return value, problem.transposed @ np.vstack([by_derivatives, by_places]) + 2 * (anchored - problem.linear)

    def curvature(self) -> Floats:
        """A (size, size) likeness of the Hessian, which serves for x and y alike."""
        problem = self._problem
        derivatives = problem.weights * (SHEAR[0] + self._true_shear + self._area / 2)
        claims = QUOTA / problem.count * np.bincount(self._claimed, minlength=len(self._depth))
        weights = np.concatenate([derivatives, derivatives, self._depth / 2 + HINGE * (self._outside + claims)])
        return 2 * (problem.quadratic + problem.transposed @ problem.operator.multiply(weights[:, None])).toarray()

    def _distortion(self, by_x: Complexes, by_y: Complexes) -> tuple[float, Floats]:
        """The cost of shear and of changed areas, and its (2n, 2) slopes by the map's two derivatives.

        Each sample's cost is divided by a soft maximum of its area and zero, so a fold is dear but can be undone.
        """
        weights, (wide, high) = self._problem.weights, self._problem.true_shape
        area = (by_x.conj() * by_y).imag
        root = np.sqrt(area**2 + self._softness**2)
        scale = 2 * weights / (area + root)
        shear, true_shear, excess = by_x + 1j * by_y, wide * by_x + 1j * high * by_y, area - self._density
        pulls = SHEAR[0] * scale * shear, self._true_shear * scale * true_shear
        push = self._area * scale * excess / self._density
        costs = (pulls[0] * shear.conj() + pulls[1] * true_shear.conj()).real + push * excess
        by_area = 2 * push - costs / root
        slope_x = 2 * (pulls[0] + wide * pulls[1]) - 1j * by_area * by_y
        slope_y = -1j * (2 * (pulls[0] + high * pulls[1]) - by_area * by_x)
        return costs.sum(), np.concatenate([slope_x, slope_y]).view(float).reshape(-1, 2)

    def _misplacement(self, places: Floats) -> tuple[float, Floats]:
        """The cost of reading at the wrong depth, outside, or beside a claiming region, and its slopes."""
        example, quota = self._problem.example, QUOTA / self._problem.count
        depths, inward = example.raster.sample(example.depths, places)
        errors, outside = depths - self._problem.depths, np.minimum(depths, 0)
        slopes = 2 * (self._depth * errors + self._outside * outside)[:, None] * inward
        gaps, away = example.raster.sample(example.region_distances, places[self._claimed], self._regions)
        gaps = np.maximum(gaps, 0)
        np.add.at(slopes, self._claimed, 2 * quota * gaps[:, None] * away)
        return self._depth @ errors**2 + self._outside @ outside**2 + quota * gaps @ gaps, slopes
