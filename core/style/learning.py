"""Adapts the style distance to one artist's answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats, Ints
from ..geometry.vectors import dot, length, unit
from .description import Description
from .elements import element_distances, group
from .likelihood import ITERATIONS, Answers, fit_weights, parameters
from .matching import Matches, match
from .model import StyleModel

# How many answers' worth of evidence it takes to move away from the starting model.
WEIGHT_STIFFNESS = 20.0
VECTOR_STIFFNESS = 1.0
CONFIDENCE = 0.99


def personalise(model: StyleModel, triplets: Sequence[tuple[Description, Description, Description]]) -> StyleModel:
    """Refit `model` to all of an artist's answers, each (query, preferred, other), staying near its weights."""
    if not triplets:
        return model
    meshes = list(dict.fromkeys(mesh for triplet in triplets for mesh in triplet))
    numbers = {mesh: number for number, mesh in enumerate(meshes)}
    pairs, answers = Answers.of(np.array([[numbers[mesh] for mesh in triplet] for triplet in triplets]), CONFIDENCE)
    matches = Matches.join([match(meshes[a].patches, meshes[b].patches) for a, b in pairs])
    summaries = np.array([mesh.summary for mesh in meshes])

    elements = element_distances(matches, group(matches, model), model)
    warp = _fit_warp(model.vectors(summaries).astype(float), pairs, answers, elements, model.whole)
    model = replace(model, projection=(model.projection @ warp).astype(np.float32))
    start = parameters(model)

    def prior(values: Floats) -> tuple[float, Floats]:
        stiffness = WEIGHT_STIFFNESS / len(triplets)
        return stiffness * float((values - start) @ (values - start)) / 2, stiffness * (values - start)

    # The whole-mesh weight stays, so that `close` keeps its meaning.
    free = np.arange(len(start)) != len(model.weights) + 1
    return fit_weights(model, matches, model.gaps(summaries, pairs), answers, prior, free)


def _fit_warp(vectors: Floats, pairs: Ints, answers: Answers, elements: Floats, whole: float) -> Floats:
    """The linear map (k, k) of the vectors, near the identity, under which the answers are likeliest.

    It acts only in the space that the answers' own vectors span, since they say nothing of the rest.
    """
    basis = np.linalg.qr(vectors.T)[0]
    vectors, size, (first, second) = vectors @ basis, basis.shape[1], pairs.T
    stiffness = VECTOR_STIFFNESS / len(answers.near)

    def objective(change: Floats) -> tuple[float, Floats]:
        warped = vectors + vectors @ change.reshape(size, size)
        units = unit(warped)
        loss, slopes = answers.loss(elements + whole * (2 - 2 * dot(units[first], units[second])))
        coupling = np.zeros((len(units), len(units)))
        coupling[first, second] = -2 * whole * slopes
        pulls = (coupling + coupling.T) @ units
        pulls = (pulls - units * dot(pulls, units)[:, None]) / length(warped)[:, None]
        return loss + stiffness * float(change @ change) / 2, (vectors.T @ pulls).ravel() + stiffness * change

    change = minimize(objective, np.zeros(size**2), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x
    return np.eye(len(basis)) + basis @ change.reshape(size, size) @ basis.T
