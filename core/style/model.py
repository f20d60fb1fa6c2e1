"""The learned weights of the style distance."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..arrays import Floats
from .description import SUMMARY_LENGTH


@dataclass(frozen=True, eq=False)
class StyleModel:
    weights: Floats
    close: float  # beyond this distance, nothing is a real match

    @staticmethod
    @cache
    def bundled() -> "StyleModel":
        return StyleModel(np.ones(SUMMARY_LENGTH), 0.5)

    def to_arrays(self) -> dict[str, Any]:
        return {"weights": self.weights, "close": np.array(self.close)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "StyleModel":
        return cls(arrays["weights"], float(arrays["close"]))

    def vectors(self, summaries: Floats) -> Floats:
        """Map summaries (n, d) to vectors (n, k), whose Euclidean distances make the shortlist."""
        return (summaries * np.sqrt(self.weights)).astype(np.float32)
