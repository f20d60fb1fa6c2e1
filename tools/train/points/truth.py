"""The likelihood that the answers to one query imply (4.2.2)."""

from dataclasses import dataclass

import numpy as np
import shapely
from sklearn.mixture import GaussianMixture

from likewise.core.arrays import Floats

MOST_CLUSTERS = 5


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (k,)
    means: Floats  # (k, 2)
    covariances: Floats  # (k, 2, 2)

    def density(self, points: Floats) -> Floats:
        """At (n, 2) points (equation 6)."""
        offsets = points[:, None] - self.means
        squares = np.einsum("nki,kij,nkj->nk", offsets, np.linalg.inv(self.covariances), offsets)
        return np.exp(-squares / 2) @ (self.weights / (2 * np.pi * np.sqrt(np.linalg.det(self.covariances))))

    def ratio(self, points: Floats) -> Floats:
        """The likelihood ratio of (n, 2) points (5.1). The peak is sought at the means and at their mean."""
        peak = self.density(np.vstack([self.means, self.weights @ self.means])).max()
        return np.minimum(self.density(points) / peak, 1)


def kernels(answers: Floats, sigma: float) -> Mixture:
    """A round Gaussian on each of (k, 2) answers. With few answers this keeps an outlier from smearing the rest."""
    count = len(answers)
    return Mixture(np.full(count, 1 / count), answers, np.tile(sigma**2 * np.eye(2), (count, 1, 1)))


def fit_mixture(answers: Floats, shape: shapely.Polygon, sigma: float) -> Mixture:
    """The mixture of least BIC whose clusters have two answers or more and are centred inside the shape.

    No Gaussian is narrower than `sigma`, which the paper's twenty answers a query did not need. If no mixture lies
    inside, as when three answers straddle a notch, each answer gets its own Gaussian.
    """
    fits = []
    for count in range(1, min(len(answers) // 2, len(np.unique(answers, axis=0)), MOST_CLUSTERS) + 1):
        labels = np.zeros(len(answers), int)
        if count > 1:
            labels = GaussianMixture(count, reg_covar=0.25, n_init=3, random_state=0).fit_predict(answers / sigma)
        clusters = [answers[labels == label] for label in range(count)]
        if min(map(len, clusters)) < 2:
            continue
        variances, axes = np.linalg.eigh([np.cov(cluster.T, bias=True) for cluster in clusters])
        mixture = Mixture(
            np.bincount(labels) / len(answers),
            np.array([cluster.mean(0) for cluster in clusters]),
            axes * np.maximum(variances, sigma**2)[:, None] @ axes.transpose(0, 2, 1),
        )
        if shapely.intersects_xy(shape, *mixture.means.T).all():
            fits.append(mixture)
    return min(fits, key=lambda mixture: _bic(mixture, answers), default=kernels(answers, sigma))


def _bic(mixture: Mixture, answers: Floats) -> float:
    parameters = 6 * len(mixture.weights) - 1
    return float(parameters * np.log(len(answers)) - 2 * np.log(mixture.density(answers)).sum())
