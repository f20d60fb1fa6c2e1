"""The paper's own models, as published: the global mapping, the linear model (4.2.3) and the forest (4.2.4)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from scipy.optimize import nnls
from sklearn.ensemble import RandomForestRegressor

from likewise.core.arrays import Floats
from likewise.core.geometry.indexing import Table
from likewise.core.mapping.model import SIGMA
from likewise.core.mapping.outline import Outline

from .answers import MappingTask
from .relationships import relationships, similarities
from .truth import Mixture, fit_mixture

GRID_SPACING = 0.01  # of the longer side of the bounding box
PAPER_TREES = 15
# The paper trains on every grid point, with leaves of 100. We draw about a twentieth of them, the likely ones more
# often, and weight each by the inverse of its chance: the same objective, in minutes where all would take hours.
CHANCE = 0.025
LIKELY_CHANCE = 0.5  # at the peak
PAPER_LEAF = 20
PAPER_FEATURE_SHARE = 1 / 3  # the usual choice for regression


@dataclass(frozen=True, eq=False)
class Rows(Table):
    """Rows of the user feature matrix (equation 8)."""

    features: Floats  # (n, 15)
    likelihoods: Floats  # (n,)
    weights: Floats  # (n,)


@lru_cache(maxsize=64)
def grid_of(outline: Outline) -> tuple[Floats, Floats]:
    """The (m, 2) points of the paper's grid that are inside, and their (m, 17) relationships."""
    low, high = outline.rings[0].min(0), outline.rings[0].max(0)
    spacing = GRID_SPACING * (high - low).max()
    grid = np.mgrid[low[0] + spacing / 2 : high[0] : spacing, low[1] + spacing / 2 : high[1] : spacing].reshape(2, -1).T
    grid = grid[shapely.contains_xy(outline.polygon, *grid.T)]
    return grid, relationships(outline, grid)


def truths(task: MappingTask) -> list[Mixture]:
    """The ground truth of each query."""
    return [fit_mixture(answers, task.target.polygon, SIGMA * task.diagonal) for answers in task.answers]


def grid_features(task: MappingTask) -> list[Floats]:
    """For each query, the (m, 15) features of the target's grid."""
    places = grid_of(task.target)[1]
    return [similarities(query, places, task.target) for query in relationships(task.source, task.queries)]


def sample_rows(task: MappingTask, rng: np.random.Generator) -> Rows:
    grid = grid_of(task.target)[0]
    likelihoods = np.concatenate([truth.density(grid) for truth in truths(task)]) * task.diagonal**2
    chances = np.maximum(CHANCE, LIKELY_CHANCE * np.sqrt(likelihoods * 2 * np.pi * SIGMA**2))
    drawn = rng.random(len(chances)) < chances
    return Rows(np.vstack(grid_features(task))[drawn], likelihoods[drawn], 1 / chances[drawn])


def fit_linear(rows: Rows) -> Floats:
    """The (15,) non-negative coefficients of least squares (equation 8)."""
    roots = np.sqrt(rows.weights)
    return nnls(rows.features * roots[:, None], rows.likelihoods * roots)[0]


def fit_forest(rows: Rows, seed: int = 0) -> RandomForestRegressor:
    """Equation 9."""
    forest = RandomForestRegressor(
        PAPER_TREES, min_samples_leaf=PAPER_LEAF, max_features=PAPER_FEATURE_SHARE, random_state=seed
    )
    return forest.fit(rows.features, rows.likelihoods, sample_weight=rows.weights)


def global_mapping(task: MappingTask) -> Floats:
    """The (n, 2) points at the queries' places in the bounding box, or the nearest inside the target."""
    ring = task.target.rings[0]
    return task.target.clamp(ring.min(0) + relationships(task.source, task.queries)[:, :2] * np.ptp(ring, axis=0))
