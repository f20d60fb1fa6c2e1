"""Fits the smooth map from a target back to the example.

The coarse map and the paired outlines say roughly where the paint goes. The fit follows them as far as it can
while it keeps each place's share of the area, folds nowhere, bends little, and leaves compact regions in shape.
On the pads of a house or a pond it has no such freedom.
"""

import numpy as np
from scipy import linalg, optimize

from ..arrays import Floats
from ..mapping.mapper import Mapper
from .chart import Chart, evenly_along
from .coarse_map import coarse_map
from .energy import Energy, Problem
from .fields import Fields
from .outline_pairs import pair_outlines
from .padded import PaddedPaint
from .spline import Lattice

SPLINE_CELL = 1 / 14  # finer detail of either outline does not ripple the paint
FIT_SAMPLES = 800  # at which the energy is summed
# Each round: how softly a fold is forbidden, and the most iterations. Regions are looked up afresh between rounds.
ROUNDS = ((0.4, 15), (0.2, 15), (0.1, 25))
SLACK = 1e-6  # holds the controls that nothing else decides


def fit(example: Fields, target: Chart, backward: Mapper, padded: PaddedPaint) -> tuple[Lattice, Floats]:
    """A lattice over the target, and the (size, 2) controls that take it to the example's chart."""
    stretch = example.chart.spread_by_axis / target.spread_by_axis
    stretch /= np.sqrt(stretch.prod())
    unit = np.sqrt(target.filled.area) / stretch
    samples = target.spread(FIT_SAMPLES, stretch, holes=False)
    lattice = Lattice(
        np.vstack([samples, target.rings[0], evenly_along(target.rings[0], FIT_SAMPLES)]), SPLINE_CELL * unit
    )
    coarse = coarse_map(example.chart, target, backward, stretch)
    outline_pairs = pair_outlines(example.chart, target, coarse.guess, stretch)
    problem = Problem(example, target, lattice, samples, coarse, outline_pairs, padded)
    matrix, goals = problem.first_guess()
    controls = linalg.cho_solve((_factor(matrix), False), goals)
    for softness, iterations in ROUNDS:
        controls = _lowered(Energy(problem, controls, softness), controls, iterations)
    return lattice, controls


def _lowered(energy: Energy, controls: Floats, iterations: int) -> Floats:
    """Better controls, by L-BFGS in variables in which a quadratic likeness of the energy is round."""
    whitening, _ = linalg.lapack.dtrtri(_factor(energy.curvature()))

    def whitened(step: Floats) -> tuple[float, Floats]:
        value, slope = energy(controls + whitening @ step.reshape(-1, 2))
        return value, (whitening.T @ slope).ravel()

    options = {"maxiter": iterations, "ftol": 1e-7}
    step = optimize.minimize(whitened, np.zeros(controls.size), jac=True, method="L-BFGS-B", options=options).x
    return controls + whitening @ step.reshape(-1, 2)


def _factor(matrix: Floats) -> Floats:
    """The upper Cholesky factor."""
    return linalg.cholesky(matrix + SLACK * np.eye(len(matrix)), check_finite=False)
