"""The learned likelihood of a place: a random forest over the cues and a log-linear first guess from them.

Likelihoods run from 0 to 1, where 1 is the density at an answer on which everybody agrees.
"""

import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from .cues import CUES, OWN, Pairs
from .forest import Forest
from .view import View

BUNDLED = Path(__file__).parents[2] / "pretrained" / "points.npz"
FORMAT = 1
SIGMA = 0.016  # how precisely a point is placed at best, as a share of the diagonal (4.2.1)
SHORTLIST = 128  # candidates that the first guess rates for each point
FINALISTS = 32  # of which the forest rates the best
ROUNDING = 0.3  # rounds off the tip of |gap|, in squared typical gaps
USUAL = {"outwardness": 0.65, "at corner": 0.2}  # the weights of the gaps vary as a point departs from these
GAP_TERMS = (2 + len(USUAL)) * len(CUES)
TERMS = GAP_TERMS + 2 * len(OWN)
FEATURES = 3 + len(CUES) + 3 * len(OWN)


def guess_terms(pairs: Pairs, scales: Floats) -> list[tuple[Floats, Floats | float]]:
    """The terms of the first guess: blocks that stack to (TERMS, n, k), each to be multiplied by its (n, 1) factor.

    With its logarithm, a gap can cost much at first and then little. The logarithm comes again for each of
    USUAL, because other cues count in the middle of a floor than at its walls, and others again in a corner.
    """
    squares = pairs.squares * scales[:, None, None] ** -2
    squares += ROUNDING
    logs = np.log(squares)
    varied = [(logs, pairs.point[OWN.index(name)] - usual) for name, usual in USUAL.items()]
    return [(np.sqrt(squares, out=squares), 1), (logs, 1), *varied, (pairs.place, 1), (pairs.place * pairs.point, 1)]


@dataclass(frozen=True, eq=False)
class Guess:
    """The first guess: the logarithm of a place's likelihood is, but for a constant, linear in `guess_terms`."""

    scales: Floats  # (cues,): each cue's typical gap between a query and its answers
    weights: Floats  # (TERMS,)

    def scores(self, pairs: Pairs) -> Floats:
        """The (n, k) logarithms."""
        scores, start = np.zeros(pairs.squares.shape[1:], np.float32), 0
        for block, factor in guess_terms(pairs, self.scales):
            weights = self.weights[start : start + len(block)]
            scores += factor * (weights @ block.reshape(len(block), -1)).reshape(scores.shape)
            start += len(block)
        return scores


def cell_share(target: View) -> float:
    """The area that one candidate stands for, over the area of an answer on which everybody agrees."""
    return float(target.sides.prod() / target.candidate_cells**2 / (2 * np.pi * SIGMA**2))


def calibration(scores: Floats, share: float | Floats) -> tuple[Floats, Floats]:
    """From the (n, k) scores of shortlists: the (n,) constants that make them log likelihoods, and the (n,) peaks."""
    best = scores.max(1)
    peaks = 1 / (np.exp(scores - best[:, None]).sum(1) * share)
    return np.log(peaks) - best, peaks


def guessed_likelihoods(scores: Floats, constants: Floats) -> Floats:
    """(n, k) scores as likelihoods, given the (n,) constants of `calibration`."""
    return np.exp(np.minimum(scores + constants[:, None], 0))


def forest_features(pairs: Pairs, guessed: Floats, peaks: Floats, rows: Ints, columns: Ints) -> Floats:
    """The (FEATURES, p) features of the pairs at (p,) rows and columns, given (n, k) guesses and their (n,) peaks."""
    flat = rows * guessed.shape[1] + columns
    squares, place = (array.reshape(len(array), -1).take(flat, 1) for array in (pairs.squares, pairs.place))
    guess, peak, point = guessed.take(flat), peaks[rows], pairs.point[:, rows, 0]
    return np.vstack([guess, guess / peak, peak, np.sqrt(squares), place, point, place - point], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class PointModel:
    guess: Guess
    forest: Forest


@cache
def load_model(path: Path = BUNDLED) -> PointModel:
    """The model in a file that training wrote."""
    remedy = "Install Likewise again, or retrain it with tools/train/points."
    damaged = LikewiseError(f"The point model {path} is missing or damaged. {remedy}")
    try:
        with path.open("rb") as stream, np.load(stream) as file:
            if file["format"] > FORMAT:
                raise LikewiseError(f"The point model {path} is from a newer Likewise. Update Likewise.")
            if file["cues"].tolist() != list(CUES):
                raise LikewiseError(f"The point model {path} was trained on other features. {remedy}")
            scales, weights, thresholds, values = (
                file[name].astype(np.float32) for name in ("scales", "weights", "thresholds", "values")
            )
            model = PointModel(Guess(scales, weights), Forest(file["features"].astype(np.intp), thresholds, values))
    except LikewiseError:
        raise
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged from error
    if not _is_whole(model):
        raise damaged
    return model


def _is_whole(model: PointModel) -> bool:
    guess, forest = model.guess, model.forest
    return bool(
        (guess.scales.shape, guess.weights.shape) == ((len(CUES),), (TERMS,))
        and forest.features.shape == forest.thresholds.shape == forest.values.shape
        and forest.values.ndim == 2
        and len(forest.values) > 0
        and forest.values.shape[1].bit_count() == 1
        and ((forest.features >= 0) & (forest.features < FEATURES)).all()
        and (guess.scales > 0).all()
        and np.isfinite(guess.weights).all()
        and np.isfinite(forest.values).all()
    )
