"""Our version of the paper's Table 1, with its agreement (3.4) and correlations (4.1)."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from likewise.core.arrays import Floats
from likewise.core.errors import LikewiseError
from likewise.core.mapping.alignment import Alignment
from likewise.core.mapping.mapper import Mapper
from likewise.core.mapping.model import SIGMA, PointModel

from . import paper, training
from .answers import MappingTask
from .relationships import NAMES, relationships
from .statistics import Fold, agreement, held_out_ratio, squared_error

MEASURES = ("ratio", "error", "LHR", "MSE")
Prediction = tuple[Floats, Floats | None]  # (n, 2) places, and (n, m) likelihoods on the grid if the method has them


def cross_validate(tasks: list[MappingTask], splits: list[Fold], progress: Callable[[str], None]) -> dict[str, Floats]:
    """Each method's mean MEASURES, on shapes that it was not trained on. NaN where a measure does not apply."""
    if not all(trained for trained, _ in splits):
        raise LikewiseError(
            "Too few shapes to cross-validate: each pair needs another pair with neither of its shapes."
        )
    rng = np.random.default_rng(0)
    lessons = [training.prepare(task) for task in tasks]
    rows = [paper.sample_rows(task, rng) for task in tasks]
    scores: dict[str, list[list[float]]] = defaultdict(list)
    for number, (trained, tested) in enumerate(splits, 1):
        progress(f"Fold {number} of {len(splits)}")
        matrix = paper.Rows.joined([rows[index] for index in trained])
        linear, forest = _linear(paper.fit_linear(matrix)), paper.fit_forest(matrix).predict
        rivals = {"Linear model": linear, "The paper's forest": forest}
        model = training.train([lessons[index] for index in trained])
        for task in (tasks[index] for index in tested):
            for name, prediction in _predictions(task, rivals, model, rng):
                scores[name] += _measures(task, *prediction)
            scores["The labellers"] += _labellers(task)
    return {name: np.ma.masked_invalid(rows).mean(0).filled(np.nan) for name, rows in scores.items()}


def _linear(coefficients: Floats) -> Callable[[Floats], Floats]:
    """Equation 7."""
    return lambda features: features @ coefficients


def _predictions(
    task: MappingTask, rivals: dict[str, Callable[[Floats], Floats]], model: PointModel, rng: np.random.Generator
) -> Iterator[tuple[str, Prediction]]:
    grid = paper.grid_of(task.target)[0]
    yield "Random", (rng.choice(grid, len(task.queries)), None)
    yield "Bounding box", (paper.global_mapping(task), None)
    features = paper.grid_features(task)
    for name, predict in rivals.items():
        likelihoods = np.array([predict(each) for each in features])
        yield name, (grid[likelihoods.argmax(1)], likelihoods)
    mapper = Mapper(task.source, task.target, Alignment(), heading=0.0, model=model)
    yield "Our forest", (mapper.map(task.queries)[0], mapper.likelihood(task.queries, grid))


def _measures(task: MappingTask, places: Floats, likelihoods: Floats | None) -> list[list[float]]:
    grid = paper.grid_of(task.target)[0]
    return [
        [
            _ratio(task, np.broadcast_to(place, answers.shape), answers),
            float(np.hypot(*(place - answers.mean(0))) / task.diagonal),
            float(truth.ratio(place[None])[0]),
            np.nan if likelihoods is None else squared_error(likelihoods[query], truth.density(grid)),
        ]
        for query, (place, answers, truth) in enumerate(zip(places, task.answers, paper.truths(task), strict=True))
    ]


def _labellers(task: MappingTask) -> list[list[float]]:
    return [
        [_ratio(task, answers, answers), np.nan, float(truth.ratio(answers).mean()), np.nan]
        for answers, truth in zip(task.answers, paper.truths(task), strict=True)
    ]


def _ratio(task: MappingTask, places: Floats, answers: Floats) -> float:
    return held_out_ratio(places, answers, SIGMA * task.diagonal) if len(answers) > 1 else np.nan


def mean_agreement(tasks: list[MappingTask]) -> float:
    """The mean κ of the queries that have several answers."""
    rng = np.random.default_rng(0)
    kappas = [
        agreement(answers, paper.grid_of(task.target)[0], rng)
        for task in tasks
        for answers in task.answers
        if len(answers) > 1
    ]
    return float(np.mean(kappas)) if kappas else np.nan


def correlations(tasks: list[MappingTask]) -> dict[str, float]:
    """Pearson's r between each relationship of the queries and of their answers (Figure 5)."""
    asked = np.vstack(
        [relationships(task.source, task.queries).repeat([len(each) for each in task.answers], 0) for task in tasks]
    )
    given = np.vstack([relationships(task.target, np.vstack(task.answers)) for task in tasks])
    both = np.isfinite(asked) & np.isfinite(given)
    return {
        name: float(np.corrcoef(asked[known, index], given[known, index])[0, 1]) if known.sum() > 2 else np.nan
        for index, (name, known) in enumerate(zip(NAMES, both.T, strict=True))
    }
