"""Fits the model that Likewise ships."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import RandomForestRegressor

from likewise.core.arrays import Floats
from likewise.core.geometry.transforms import QUARTER, rotation
from likewise.core.mapping.cues import CUES, Cues, Pairs, least, pair_up, shortlist
from likewise.core.mapping.forest import Forest
from likewise.core.mapping.model import (
    FINALISTS,
    FORMAT,
    GAP_TERMS,
    SHORTLIST,
    SIGMA,
    Guess,
    PointModel,
    calibration,
    cell_share,
    forest_features,
    guess_terms,
    guessed_likelihoods,
)
from likewise.core.mapping.view import view_of

from .answers import MappingTask
from .truth import kernels

RIDGE = 6.0  # pulls the first guess's weights to zero, in queries' worth of evidence
SURPRISE = 1e-4  # an answer that the guess gives less than this is an outlier, and pulls it little
NEWTON_STEPS = 40
SETTLED = 0.005
LEAST_SCALE = 1e-3  # for a cue that never varies in a study, such as corners among round shapes

TREES = 20  # mapping takes time by trees times depth
DEPTH = 10
LEAF = 10
SAMPLE_SHARE = 0.5  # of the rows, for each tree
FEATURE_SHARE = 0.4  # of the features, for each split
EXTRA_CANDIDATES = 12  # candidates a query beyond its finalists, so that the forest knows unlikely places too


@dataclass(frozen=True, eq=False)
class Lesson:
    """Queries with their shortlists."""

    pairs: Pairs
    likelihoods: Floats  # (n, SHORTLIST): what the answers say
    shares: Floats  # (n,): the target's `cell_share`


def prepare(task: MappingTask) -> Lesson:
    """The task as it was shown, and turned by a quarter: floors have no up. Mirroring would change no feature."""
    lessons = []
    for frame in (rotation(0), rotation(QUARTER)):
        source, target = view_of(task.source, frame), view_of(task.target, frame)
        cues = Cues(source, target)
        described = cues.of_points(source.to_unit(task.queries))
        chosen = shortlist(described, cues.of_candidates, SHORTLIST)
        chosen = chosen[:, np.arange(SHORTLIST) % chosen.shape[1]]  # a sliver may have too few candidates
        densities = [
            kernels(target.to_unit(answers) * target.sides, SIGMA).density(spots * target.sides)
            for answers, spots in zip(task.answers, target.candidates[chosen], strict=True)
        ]
        likelihoods = (2 * np.pi * SIGMA**2 * np.array(densities)).astype(np.float32)
        shares = np.full(len(chosen), cell_share(target))
        lessons.append(Lesson(pair_up(described, cues.of_candidates, chosen), likelihoods, shares))
    return _joined(lessons)


def train(lessons: list[Lesson], seed: int = 0) -> PointModel:
    lesson = _joined(lessons)
    guess = fit_guess(lesson)
    scores = guess.scores(lesson.pairs)
    constants, peaks = calibration(scores, lesson.shares)
    extras = np.random.default_rng(seed).integers(SHORTLIST, size=(len(scores), EXTRA_CANDIDATES))
    columns = np.hstack([np.sort(least(-scores, FINALISTS)), extras])
    rated = np.arange(len(scores)).repeat(columns.shape[1]), columns.ravel()
    features = forest_features(lesson.pairs, guessed_likelihoods(scores, constants), peaks, *rated)
    regressor = RandomForestRegressor(
        TREES,
        max_depth=DEPTH,
        min_samples_leaf=LEAF,
        max_samples=SAMPLE_SHARE,
        max_features=FEATURE_SHARE,
        random_state=seed,
    )
    return PointModel(guess, as_arrays(regressor.fit(features.T, lesson.likelihoods[rated])))


def save_model(model: PointModel, path: Path) -> None:
    """Write the file that `load_model` reads."""
    with path.open("wb") as file:
        np.savez_compressed(
            file,
            format=FORMAT,
            cues=list(CUES),
            scales=model.guess.scales,
            weights=model.guess.weights,
            features=model.forest.features.astype(np.uint8),
            thresholds=model.forest.thresholds,
            values=model.forest.values,
        )


def _joined(lessons: list[Lesson]) -> Lesson:
    columns = zip(*((each.pairs.squares, each.pairs.point, each.pairs.place) for each in lessons), strict=True)
    return Lesson(
        Pairs(*(np.concatenate(column, axis=1) for column in columns)),
        np.vstack([lesson.likelihoods for lesson in lessons]),
        np.concatenate([lesson.shares for lesson in lessons]),
    )


def fit_guess(lesson: Lesson) -> Guess:
    """Maximises the probability of the answers among each query's shortlist, by Newton's method."""
    wanted = lesson.likelihoods * lesson.shares[:, None].astype(np.float32)
    wanted /= np.maximum(wanted.sum(1, keepdims=True), 0.5)  # answers beyond the shortlist count for little
    scales = np.maximum((np.sqrt(lesson.pairs.squares) * wanted).sum((1, 2)) / wanted.sum(), LEAST_SCALE)
    terms = np.vstack([block * factor for block, factor in guess_terms(lesson.pairs, scales)]).transpose(1, 2, 0).copy()
    # Gaps are in typical gaps already; the other terms are of about a tenth of that size.
    ridge = RIDGE * np.where(np.arange(terms.shape[2]) < GAP_TERMS, 1, 0.1)

    def merit(weights: Floats) -> float:
        fit = (wanted * np.log(softmax(terms @ weights, axis=1) + SURPRISE)).sum(dtype=float)
        return float(fit - ridge @ weights**2 / 2)

    weights = np.zeros(terms.shape[2], np.float32)
    for _ in range(NEWTON_STEPS):
        odds = softmax(terms @ weights, axis=1)
        trusted = wanted * odds / (odds + SURPRISE)
        centred = (terms - odds[:, None] @ terms).reshape(-1, len(weights))
        spread = centred * np.sqrt(odds * trusted.sum(1, keepdims=True)).reshape(-1, 1)
        slope = trusted.ravel() @ centred - ridge * weights
        step = np.linalg.solve(spread.T @ spread + np.diag(ridge), slope).astype(np.float32)
        before = merit(weights)
        while np.abs(step).max() > SETTLED and merit(weights + step) < before:
            step /= 2
        weights += step
        if np.abs(step).max() <= SETTLED:
            break
    return Guess(scales, weights)


def as_arrays(regressor: RandomForestRegressor) -> Forest:
    """Scikit-learn's trees made complete: an early leaf is repeated down to the full depth."""
    trees = [estimator.tree_ for estimator in regressor.estimators_]
    depth = max(tree.max_depth for tree in trees)
    shape = len(trees), 2**depth
    features, thresholds, values = np.zeros(shape, np.intp), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for index, tree in enumerate(trees):
        nodes = np.zeros(1, int)
        for level in range(depth):
            inner, row = tree.children_left[nodes] >= 0, np.s_[index, 2**level : 2 ** (level + 1)]
            features[row], thresholds[row] = tree.feature[nodes] * inner, tree.threshold[nodes] * inner
            nodes = np.where(inner, [tree.children_left[nodes], tree.children_right[nodes]], nodes).T.ravel()
        values[index] = tree.value[nodes, 0, 0]
    return Forest(features, thresholds, values)
