"""Fits the weights of the full measure to triplets, by confidence-weighted likelihood (slide 28 of the talk)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import totals
from .elements import group, salient_shares
from .matching import Matches
from .model import StyleModel

ITERATIONS = 40
Loss = Callable[[Floats], tuple[float, Floats]]  # a value and its gradient


@dataclass(frozen=True)
class Answers:
    """Triplets, as indices of pairs of meshes."""

    near: Ints  # (t,) the query with the preferred mesh
    far: Ints  # (t,) the query with the other
    confidence: Floats  # (t,) the share of answers that agree; the rest count for the opposite order

    @staticmethod
    def of(triplets: Ints, confidence: Floats | float) -> tuple[Ints, "Answers"]:
        """The distinct pairs (p, 2) in triplets (t, 3) of query, preferred and other, and the answers about them."""
        both = np.sort(np.r_[triplets[:, [0, 1]], triplets[:, [0, 2]]], axis=1)
        pairs, rows = np.unique(both, axis=0, return_inverse=True)
        near, far = rows.reshape(2, -1)
        return pairs, Answers(near, far, np.broadcast_to(confidence, near.shape))

    def loss(self, distances: Floats) -> tuple[float, Floats]:
        """The mean negative log-likelihood, with P(preferred) = sigmoid(far - near), and its slope for each pair."""
        margins = distances[self.far] - distances[self.near]
        loss = np.mean(np.logaddexp(0, margins) - self.confidence * margins)
        slopes = (expit(margins) - self.confidence) / len(margins)
        return float(loss), totals(self.far, slopes, len(distances)) - np.bincount(self.near, slopes, len(distances))


def parameters(model: StyleModel) -> Floats:
    """The weights, penalty and whole-mesh weight, which cannot be negative, and then the saliency weights."""
    return np.r_[model.weights, model.penalty, model.whole, model.saliency].astype(float)


def fit_weights(
    model: StyleModel, matches: Matches, gaps: Floats, answers: Answers, prior: Loss, free: Bools | None = None
) -> StyleModel:
    """Improve the `free` parameters while the elements stay as `model` groups them.

    `gaps` holds the squared distance between the vectors of each pair.
    """
    grouping = group(matches, model)
    terms = np.c_[grouping.elementary * grouping.matched[:, None], ~grouping.matched].astype(np.float32)
    split, pairs = terms.shape[1], matches.sides // 2

    def objective(values: Floats) -> tuple[float, Floats]:
        whole, saliency = values[split], values[split + 1 :]
        shares, costs = salient_shares(matches, saliency), terms @ values[:split].astype(np.float32)
        by_side = np.bincount(matches.sides, shares * costs)
        loss, slopes = answers.loss(by_side[::2] + by_side[1::2] + whole * gaps)
        pulls = (slopes[pairs] * shares).astype(np.float32)
        excess = (costs - 2 * by_side[matches.sides]) * expit(-matches.traits @ saliency.astype(np.float32))
        gradient = np.r_[pulls @ terms, slopes @ gaps, (pulls * excess).astype(np.float32) @ matches.traits]
        price, pressure = prior(values)
        return loss + price, gradient + pressure

    start = parameters(model)
    low, high = np.where(np.arange(len(start)) <= split, 0, -np.inf), np.full(len(start), np.inf)
    if free is not None:
        low, high = np.where(free, low, start), np.where(free, high, start)
    best = minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=np.c_[low, high], options={"maxiter": ITERATIONS}
    ).x
    weights, saliency = best[: split - 1].astype(np.float32), best[split + 1 :].astype(np.float32)
    return replace(model, weights=weights, penalty=float(best[split - 1]), whole=float(best[split]), saliency=saliency)
