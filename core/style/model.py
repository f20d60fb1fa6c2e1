"""The learned weights of the style distance, and their file format."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from ..geometry.vectors import dot, unit
from .description import DESCRIPTION_VERSION, SUMMARY_LENGTH
from .patch_distances import ELEMENTARY
from .patches import TRAITS

BUNDLED = Path(__file__).parents[2] / "pretrained" / "style.npz"
MODEL_VERSION = 1
DAMAGED = "The style model is damaged. Reset what was taught, or install Likewise again."


@dataclass(frozen=True, eq=False)
class StyleModel:
    """A distance is in log-odds: of two meshes, the one nearer by 1 is preferred e times as often."""

    mean: Floats  # (SUMMARY_LENGTH,)
    projection: Floats  # (SUMMARY_LENGTH, k) float32
    whole: float  # weight of the squared distance between the two meshes' vectors
    scales: Floats  # (len(ELEMENTARY),) where each elementary distance is capped
    weights: Floats  # (len(ELEMENTARY),) the paper's w
    saliency: Floats  # (len(TRAITS),) the paper's v
    penalty: float  # the paper's t, for surface that stays unmatched
    tolerance: float  # what the min-cut charges for leaving a patch out
    close: float  # beyond this distance, nothing is a real match

    @staticmethod
    @cache
    def bundled() -> "StyleModel":
        try:
            return StyleModel.from_bytes(BUNDLED.read_bytes())
        except OSError as error:
            raise LikewiseError("The style model is missing. Install Likewise again.") from error

    def vectors(self, summaries: Floats) -> Floats:
        """Map summaries (n, d) to unit vectors (n, k), whose Euclidean distances make the shortlist."""
        return unit((np.asarray(summaries, np.float32) - self.mean) @ self.projection)

    def gaps(self, summaries: Floats, pairs: Ints) -> Floats:
        """The squared distance between the vectors of each pair (p, 2) of summaries."""
        vectors = self.vectors(summaries)
        steps = vectors[pairs[:, 0]] - vectors[pairs[:, 1]]
        return dot(steps, steps)

    def to_arrays(self) -> dict[str, Any]:
        arrays = {field.name: np.asarray(getattr(self, field.name), np.float32) for field in fields(self)}
        return arrays | {"version": np.array([MODEL_VERSION, DESCRIPTION_VERSION])}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "StyleModel":
        try:
            current = list(arrays["version"]) == [MODEL_VERSION, DESCRIPTION_VERSION]
            values: dict[str, Any] = {f.name: np.asarray(arrays[f.name], np.float32) for f in fields(cls) if current}
        except (KeyError, TypeError, ValueError) as error:
            raise LikewiseError(DAMAGED) from error
        if not current:
            raise LikewiseError(
                "The style model is from another version of Likewise. Update Likewise, or train it again."
            )
        shapes = {
            "mean": (SUMMARY_LENGTH,),
            "projection": (SUMMARY_LENGTH, values["projection"].size // SUMMARY_LENGTH),
        }
        shapes |= {"scales": (len(ELEMENTARY),), "weights": (len(ELEMENTARY),), "saliency": (len(TRAITS),)}
        sound = all(array.shape == shapes.get(name, ()) and np.isfinite(array).all() for name, array in values.items())
        if not sound or min(values["scales"].min(), values["tolerance"]) <= 0:
            raise LikewiseError(DAMAGED)
        values |= {name: float(array) for name, array in values.items() if name not in shapes}
        return cls(**values)

    def to_bytes(self) -> bytes:
        """The contents of an .npz file."""
        file = io.BytesIO()
        np.savez_compressed(file, **self.to_arrays())
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "StyleModel":
        try:
            arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, TypeError, ValueError) as error:
            raise LikewiseError(DAMAGED) from error
        return cls.from_arrays(arrays)
