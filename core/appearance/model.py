"""What has been learned about appearance: which kind a shape is, and how to read the image model's embeddings."""

import io
import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from ..geometry.vectors import TINY, unit
from .kind_names import NO_KIND, WORDS

BUNDLED = Path(__file__).parents[2] / "pretrained" / "appearance.npz"
MODEL_VERSION = 1
SHAPE_KINDS = ("seat", "sofa", "bed", "table", "storage", "lamp", NO_KIND)  # those that proportions tell apart
ALL_KINDS = tuple(WORDS)
# What a cosine between a picture and a text is multiplied by. The image model's own factor tells the kind best. A
# lower one leaves a picture some of each subject that it resembles, so that all of those are taken out of its style.
KIND_SHARPNESS, SUBJECT_SHARPNESS = 117, 70
SHAPE_TRUST = 0.6  # the power of the shape's chances, beside those of the picture
SHAPE_DOUBT = 0.01  # added to them, so that no shape overrules a clear picture
LEAST_CHANCE = 0.35  # a shape that is less surely of one kind has none
# For each of SHAPE_KINDS, the usual range of its longer side from above, and of its height, in metres.
USUAL_SIZES = np.log(
    [
        [(0.3, 2.2), (0.3, 1.5)],
        [(1.2, 4.0), (0.55, 1.2)],
        [(1.2, 2.8), (0.3, 2.4)],
        [(0.35, 4.0), (0.25, 1.2)],
        [(0.3, 4.0), (0.35, 2.6)],
        [(0.1, 1.2), (0.2, 6.0)],
        [(0.01, 25.0), (0.001, 25.0)],
    ]
)
SIZE_SLACK = 0.35  # the logarithm of how far beyond its range a size still is likely
ODD_SIZE = 0.1  # what is left of a kind's chance at any size, since many files are not to scale


@dataclass(frozen=True, eq=False)
class AppearanceModel:
    """A subject is a thing that a picture may show, such as a bar stool. Each belongs to one kind."""

    shape_weights: Floats  # (PROPORTIONS_LENGTH + 1, len(SHAPE_KINDS)) of a logistic regression; the bias last
    subjects: Floats  # (s, d) the embeddings of their names
    subject_kinds: Ints  # (s,) in ALL_KINDS
    usual: Floats  # (s, d) the usual embedding of a picture of each
    directions: Floats  # (k, d) orthonormal, in which the members of one set differ most
    shrinks: Floats  # (k,) the share of each that is taken away

    @staticmethod
    @cache
    def bundled() -> "AppearanceModel":
        try:
            arrays = dict(np.load(io.BytesIO(BUNDLED.read_bytes()), allow_pickle=False))
            if arrays.pop("version") == MODEL_VERSION:
                return AppearanceModel(**{n: a.astype("f4") if a.dtype.kind == "f" else a for n, a in arrays.items()})
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise LikewiseError("The appearance model is missing or damaged. Install Likewise again.") from error
        raise LikewiseError("The appearance model is from another version of Likewise. Install Likewise again.")

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        halved = {name: array.astype(np.float16) for name, array in arrays.items() if name in ("usual", "directions")}
        np.savez_compressed(path, **arrays | halved, version=np.array(MODEL_VERSION))

    def shape_chances(self, proportions: Floats) -> Floats:
        """(n, len(SHAPE_KINDS))."""
        return _softmax(proportions @ self.shape_weights[:-1] + self.shape_weights[-1])

    def subject_chances(self, embeddings: Floats, sharpness: float = SUBJECT_SHARPNESS) -> Floats:
        """(n, s). They are zero for an embedding that is."""
        return _softmax(sharpness * embeddings @ self.subjects.T) * embeddings.any(1, keepdims=True)

    def vectors(self, embeddings: Floats) -> Floats:
        """(n, d) unit vectors of what is left of pictures without their subjects, whitened within sets."""
        rest = embeddings - self.subject_chances(embeddings) @ self.usual
        return unit(rest - (rest @ self.directions.T * self.shrinks) @ self.directions)

    def kinds(self, shape_chances: Floats, sizes: Floats, embeddings: Floats) -> list[str]:
        """By shape, by (n, 3) sizes in metres and, where an embedding is not zero, by picture."""
        sides = np.log(np.c_[sizes[:, :2].max(1), sizes[:, 2]] + TINY)[:, None]
        excess = sides - np.clip(sides, USUAL_SIZES[..., 0], USUAL_SIZES[..., 1])
        shape_chances = shape_chances * (ODD_SIZE + np.exp(-((excess / SIZE_SLACK) ** 2).sum(2)))
        shape_chances /= shape_chances.sum(1, keepdims=True) + TINY
        by_subject = self.subject_chances(embeddings, KIND_SHARPNESS)
        by_picture = by_subject @ (self.subject_kinds[:, None] == np.arange(len(ALL_KINDS)))
        by_shape = shape_chances[:, [SHAPE_KINDS.index(k if k in SHAPE_KINDS else NO_KIND) for k in ALL_KINDS]]
        seen = (by_picture * (by_shape + SHAPE_DOUBT) ** SHAPE_TRUST).argmax(1)
        guessed = np.where(shape_chances.max(1) >= LEAST_CHANCE, shape_chances.argmax(1), SHAPE_KINDS.index(NO_KIND))
        return np.where(embeddings.any(1), np.take(ALL_KINDS, seen), np.take(SHAPE_KINDS, guessed)).tolist()


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)
