"""The study's measures, and the folds that keep them honest."""

import numpy as np
from scipy.spatial.distance import pdist

from likewise.core.arrays import Floats
from likewise.core.errors import LikewiseError

from .answers import MappingTask
from .truth import kernels

RANDOM_SETS = 20  # as in the paper
HELD_SHARE = 0.2  # of the shapes, in each fold
Fold = tuple[list[int], list[int]]  # the indices of the tasks to train on, and of those to test


def agreement(answers: Floats, anywhere: Floats, rng: np.random.Generator) -> float:
    """κ of (k, 2) answers (equation 2): 1 if they coincide, 0 if they scatter like picks from (m, 2) `anywhere`."""
    chance = np.mean([pdist(rng.choice(anywhere, len(answers))).mean() for _ in range(RANDOM_SETS)])
    return float(1 - pdist(answers).mean() / chance)


def held_out_ratio(places: Floats, answers: Floats, sigma: float) -> float:
    """The mean likelihood ratio of each of (k, 2) places against all of (k, 2) answers but the one in its own row.

    Passing the answers as the places scores each labeller against the others, on the same terms as a model.
    """
    others = (kernels(np.delete(answers, row, axis=0), sigma) for row in range(len(answers)))
    return float(np.mean([truth.ratio(place[None]) for truth, place in zip(others, places, strict=True)]))


def squared_error(predicted: Floats, true: Floats) -> float:
    """The MSE (5.1) between two likelihoods on one (m,) grid, each scaled to sum to one."""
    return float(np.mean((predicted / max(predicted.sum(), 1e-30) - true / max(true.sum(), 1e-30)) ** 2))


def fold_of(tasks: list[MappingTask], held: set[str]) -> Fold:
    """Tests the tasks between two held shapes, and trains on those with none."""
    tested = [index for index, task in enumerate(tasks) if held.issuperset(task.names)]
    if unknown := held.difference(*(task.names for task in tasks)):
        raise LikewiseError(f"The study has no answers on the shape {min(unknown)!r}. Correct the name, or remove it.")
    if not tested:
        raise LikewiseError("No pair has both of its shapes set aside. Set aside more shapes.")
    return [index for index, task in enumerate(tasks) if held.isdisjoint(task.names)], tested


def folds(tasks: list[MappingTask]) -> list[Fold]:
    """Folds that test every task once, by a model that saw neither of its shapes in any task.

    The paper holds out pairs, whose shapes it still trains on. Each fold greedily holds out the shapes that share the
    most untested tasks.
    """
    names = sorted({name for task in tasks for name in task.names})
    size = max(round(HELD_SHARE * len(names)), 2)
    untested = {index: set(task.names) for index, task in enumerate(tasks)}
    result = []
    while untested:
        held = set(next(iter(untested.values())))
        while len(held) < size:
            gains = {name: sum(pair <= held | {name} for pair in untested.values()) for name in names}
            held.add(max((name for name in names if name not in held), key=gains.__getitem__))
        trained, tested = fold_of(tasks, held)
        result.append((trained, [index for index in tested if index in untested]))
        untested = {index: pair for index, pair in untested.items() if index not in tested}
    return result
