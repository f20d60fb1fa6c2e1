"""Learns the map from a summary to a short vector, by damping whatever varies among meshes of one style.

This is within-class whitening with shrinkage. It has a closed form and no weight for any one training style, which is
why it carries over to unseen styles where a discriminative fit does not.
"""

import numpy as np

from likewise.core.arrays import Floats, Ints

DIMENSIONS = 256
SHRINKAGE = 0.002  # of the total nuisance variance: directions that vary less than this are left alone
FUNCTION_WEIGHT = 10  # how much more a difference counts when it recurs with one function across styles


def fit_embedding(
    summaries: Floats, alike: Ints, weights: Floats, functions: Ints, groups: Ints
) -> tuple[Floats, Floats]:
    """The mean (d,) and projection (d, k).

    `alike` (p, 2) pairs a mesh with one of its style, with `weights` (p,). `functions` (n,) is -1 where unknown.
    """
    count, (own, other) = len(summaries), alike.T
    summaries = summaries.astype(float)
    masses = np.bincount(own, weights, count) / weights.sum()
    pairing = np.zeros((count, count))
    np.add.at(pairing, (own, other), weights)
    present = masses > 0
    residuals = (summaries - pairing @ summaries / np.maximum(pairing.sum(axis=1), 1e-12)[:, None])[present]
    masses, functions, groups = masses[present], functions[present], groups[present]
    mean = masses @ summaries[present]

    nuisance = np.vstack(
        [residuals * np.sqrt(masses)[:, None], _function_effects(residuals, masses, functions, groups)]
    )
    variances, axes = _principal_axes(nuisance)
    floor = SHRINKAGE * variances.sum()
    damping = np.eye(len(mean)) - axes * (1 - np.sqrt(floor / (variances + floor))) @ axes.T
    kept = _principal_axes((summaries[np.unique(alike)] - mean) @ damping)[1][:, -DIMENSIONS:]
    # Half precision loses nothing that matters, and lets the file deflate to half the size.
    return mean.astype(np.float32), (damping @ kept).astype(np.float16).astype(np.float32)


def _function_effects(residuals: Floats, masses: Floats, functions: Ints, groups: Ints) -> Floats:
    """How a chair, say, departs from the rest of its set, for each function that several style groups have."""
    effects = []
    for function in np.unique(functions[functions >= 0]):
        these = functions == function
        if len(np.unique(groups[these])) > 1:
            effects.append(masses[these] @ residuals[these] * np.sqrt(FUNCTION_WEIGHT / masses[these].sum()))
    return np.reshape(effects, (-1, residuals.shape[1]))


def _principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The variances, ascending, and axes (d, r) of the rows' scatter."""
    if len(rows) > rows.shape[1]:
        variances, axes = np.linalg.eigh(rows.T @ rows)
        return np.maximum(variances, 0), axes
    variances, mixtures = np.linalg.eigh(rows @ rows.T)
    real = variances > 1e-9 * variances[-1]
    return variances[real], rows.T @ mixtures[:, real] / np.sqrt(variances[real])
