"""Learns the appearance model: kinds from proportions, and how to read embeddings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from likewise.core.appearance.model import SHAPE_KINDS, AppearanceModel
from likewise.core.appearance.proportions import proportions_of
from likewise.core.arrays import Floats, Ints
from likewise.core.geometry.indexing import means
from likewise.core.geometry.mesh import Mesh

VARIANTS, STRETCH = 4, 0.2  # each mesh is learned as it is, and stretched by up to this share along each axis
LOOSENESS = 0.03  # scikit-learn's C
RIDGE = 1.0
DIRECTIONS = 128
WHITENING_FLOOR = 3  # times the mean variance; directions that vary less within sets are hardly changed


def varied_proportions(mesh: Mesh, rng: np.random.Generator) -> Floats:
    """(VARIANTS, PROPORTIONS_LENGTH), the mesh's own first."""
    stretches = [np.ones(3), *np.exp(rng.uniform(-STRETCH, STRETCH, (VARIANTS - 1, 3)))]
    return np.array([proportions_of(Mesh(mesh.vertices * stretch, mesh.triangles)) for stretch in stretches])


def fit_shapes(proportions: Floats, kinds: Sequence[str]) -> Floats:
    """`AppearanceModel.shape_weights`, from (n, VARIANTS, PROPORTIONS_LENGTH) and n of SHAPE_KINDS."""
    rows = proportions.reshape(-1, proportions.shape[2])
    mean, spread = rows.mean(0), rows.std(0) + 1e-6
    labels = np.repeat([SHAPE_KINDS.index(kind) for kind in kinds], proportions.shape[1])
    fit = LogisticRegression(C=LOOSENESS, class_weight="balanced", max_iter=1000).fit((rows - mean) / spread, labels)
    weights = (fit.coef_ / spread).T
    return np.vstack([weights, fit.intercept_ - mean @ weights]).astype(np.float32)


def fit_pictures(model: AppearanceModel, embeddings: Floats, sets: Ints) -> AppearanceModel:
    """What is usual for each subject, and then the directions in which the rest varies within sets."""
    chances, mean = model.subject_chances(embeddings), embeddings.mean(0)
    spread = chances.T @ chances + RIDGE * np.eye(chances.shape[1])
    usual = mean + np.linalg.solve(spread, chances.T @ (embeddings - mean))
    model = replace(model, usual=usual.astype(np.float32), directions=usual[:0], shrinks=np.empty(0))
    rest = model.vectors(embeddings)
    within = rest - means(sets, rest, np.ones(len(sets)), sets.max() + 1)[sets]
    variances, directions = np.linalg.eigh(within.T @ within)
    floor = WHITENING_FLOOR * variances.mean()
    shrinks = 1 - np.sqrt(floor / (variances[-DIRECTIONS:] + floor))
    return replace(model, directions=directions.T[-DIRECTIONS:].astype(np.float32), shrinks=shrinks.astype(np.float32))
