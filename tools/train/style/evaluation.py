"""Measures the style distance on styles that it was not trained on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from likewise.core.arrays import Bools, Floats, Ints
from likewise.core.style.likelihood import Answers
from likewise.core.style.model import StyleModel
from likewise.core.style.patch_distances import ELEMENTARY
from likewise.core.style.summary import SECTIONS, SUMMARY_LENGTH

from ...fitting.training import TrainingData, fit_elements, fit_whole, train
from ...fitting.training_data import QUESTIONS, SetTriplets

BLOCKS = 5
ORDER_SEED = 1  # of the groups before they are dealt into blocks


@dataclass(frozen=True)
class Fold:
    hidden: Bools  # for each mesh of the training data
    seen: TrainingData
    model: StyleModel


def cross_validate(data: TrainingData, domains: Ints) -> list[Fold]:
    """Deal the groups of the first `len(domains)` meshes into blocks, and train once without each pair of blocks.

    A triplet spans two groups, so some fold has seen none of its meshes.
    """
    own = data.groups[: len(domains)]
    shuffled = np.random.default_rng(ORDER_SEED).permutation(np.unique(own))
    dealt = sorted(shuffled, key=lambda group: np.bincount(domains[own == group]).argmax())
    blocks = np.full(data.groups.max() + 1, -1)
    blocks[dealt] = np.arange(len(dealt)) % BLOCKS
    hiddens = [np.isin(blocks[data.groups], pair) for pair in combinations(range(BLOCKS), 2)]
    folds = []
    for hidden in hiddens:
        seen = data.without(hidden)
        folds.append(Fold(hidden, seen, train(seen)))
    return folds


def distances(data: TrainingData, pairs: Ints, model: StyleModel) -> Floats:
    """The full measure, from cached matches."""
    whole = model.whole * model.gaps(data.summaries, pairs)
    return whole + data.element_distances(pairs, model) if model.weights.any() else whole


def unseen_hits(folds: Sequence[Fold], triplets: Ints, variant: Callable[[Fold], StyleModel] | None = None) -> Floats:
    """For each triplet, how often the folds that hid it order it rightly; NaN if none hid it."""
    hits, trials = np.zeros((2, len(triplets)))
    for fold in folds:
        tested = fold.hidden[triplets].all(axis=1)
        if tested.any():
            pairs, answers = Answers.of(triplets[tested], 1)
            apart = distances(fold.seen, pairs, variant(fold) if variant else fold.model)
            hits[tested] += np.sign(apart[answers.far] - apart[answers.near]) / 2 + 0.5
            trials += tested
    return hits / np.where(trials > 0, trials, np.nan)


def accuracy_row(name: str, sets: SetTriplets, hits: Floats) -> str:
    """Pick / cross overall, then for each domain that has triplets."""
    by_domain = np.bincount(2 * sets.domains + sets.questions, sets.importance * hits, 2 * len(sets.domain_names))
    by_domain = by_domain.reshape(-1, len(QUESTIONS))[np.unique(sets.domains)]
    cells = [f"{pick:.3f} / {cross:.3f}" for pick, cross in (by_domain.mean(axis=0), *by_domain)]
    return f"| {name} | {' | '.join(cells)} |"


def accuracy_header(sets: SetTriplets) -> str:
    names = [sets.domain_names[domain].capitalize() for domain in np.unique(sets.domains)]
    return f"| Pick / cross | All | {' | '.join(names)} |\n{'|---' * (len(names) + 2)}|"


def standard_errors(sets: SetTriplets, hits: Floats) -> list[float]:
    """Of the overall pick and cross figures, from their spread between sets."""
    errors = []
    for question in range(len(QUESTIONS)):
        variances = []
        for domain in np.unique(sets.domains):
            these = (sets.questions == question) & (sets.domains == domain)
            means = [hits[these & (sets.families == family)].mean() for family in np.unique(sets.families[these])]
            variances.append(np.var(means) / max(len(means) - 1, 1))
        errors.append(float(np.sqrt(np.sum(variances)) / len(variances)))
    return errors


def ablations(own: int, generated: int) -> Iterator[tuple[str, Callable[[Fold], StyleModel]]]:
    """Named variants of a fold's model. The meshes are `own` artists', then `generated` ones, then copies."""

    def whole(model: StyleModel) -> StyleModel:
        return replace(model, whole=1.0, weights=0 * model.weights)

    def unwhitened(fold: Fold) -> StyleModel:
        return whole(replace(fold.model, projection=np.eye(SUMMARY_LENGTH, dtype=np.float32)))

    def without_meshes(start: int, stop: float) -> Callable[[Fold], StyleModel]:
        return lambda fold: whole(
            fit_whole(fold.seen.without(np.array([start <= row < stop for row in range(len(fold.hidden))])))
        )

    def without_section(section: str) -> Callable[[Fold], StyleModel]:
        kept = np.repeat([name != section for name in SECTIONS], list(SECTIONS.values()))
        return lambda fold: whole(
            fit_whole(
                replace(fold.seen, descriptions=[replace(d, summary=d.summary * kept) for d in fold.seen.descriptions])
            )
        )

    def without_family(family: str) -> Callable[[Fold], StyleModel]:
        return lambda fold: fit_elements(fold.seen, fold.model, without=[family])

    yield "Whole-mesh term alone", lambda fold: whole(fold.model)
    yield "- whitening", unwhitened
    yield "- function effects", lambda fold: whole(fit_whole(replace(fold.seen, functions=0 * fold.seen.functions - 1)))
    yield "- generated sets", without_meshes(own, own + generated)
    yield "- reworked copies", without_meshes(own + generated, np.inf)
    yield from ((f"- {section}", without_section(section)) for section in SECTIONS)
    yield "Elements alone", lambda fold: replace(fold.model, whole=0.0)
    yield "- saliency", lambda fold: replace(fold.model, whole=0.0, saliency=0 * fold.model.saliency)
    yield "- min-cut and prevalence", lambda fold: replace(fold.model, whole=0.0, tolerance=1e6)
    yield from ((f"- {family}", without_family(family)) for family in dict.fromkeys(ELEMENTARY))
