"""Learns the weights of the style distance from triplets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .description import Description
from .model import StyleModel


def personalise(model: StyleModel, triplets: Sequence[tuple[Description, Description, Description]]) -> StyleModel:
    """Refit `model` to all of an artist's answers, each (query, preferred, other), staying near its weights."""
    evidence = sum((q.summary - far.summary) ** 2 - (q.summary - near.summary) ** 2 for q, near, far in triplets)
    return replace(model, weights=model.weights * np.exp(np.tanh(10 * evidence)))
