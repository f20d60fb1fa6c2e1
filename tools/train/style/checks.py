"""Figures beside accuracy: robustness to copies, the shortlist, the threshold for a close match, and teaching."""

from collections.abc import Iterator, Sequence

import numpy as np

from likewise.core.arrays import Ints
from likewise.core.style.description import Description, describe
from likewise.core.style.distance import distance
from likewise.core.style.learning import personalise
from likewise.core.style.likelihood import Answers
from likewise.core.style.model import StyleModel

from ...fitting.training import TrainingData
from ...fitting.training_data import SetTriplets
from ...fixtures.disguises import disguised
from ...fixtures.set_folders import Member, load
from .evaluation import Fold, distances

BEST = 12  # the matches that an artist is shown
SHORTLISTS = (12, 24, 48)
QUERIES = 20
LESSONS = (10, 40)
TESTED = 300  # triplets for each imagined artist


def rank_of(original: int, copy: Description, library: Sequence[Description], model: StyleModel) -> int:
    """How many meshes the full measure puts nearer to the copy than its original."""
    bar = distance(copy, library[original], model)
    steps = model.vectors(np.array([mesh.summary for mesh in library])) - model.vectors(copy.summary)
    # The element terms are never negative, so the whole-mesh term alone rules most meshes out.
    rivals = np.flatnonzero(model.whole * (steps**2).sum(axis=1) < bar)
    return sum(distance(copy, library[rival], model) < bar for rival in rivals)


def disguise_lines(members: Sequence[Member], library: Sequence[Description], model: StyleModel) -> Iterator[str]:
    rng = np.random.default_rng(0)
    copies = (describe(*disguised(load(member.path), rng)) for member in members)
    found = sum(rank_of(index, copy, library, model) == 0 for index, copy in enumerate(copies))
    yield f"Disguised copies nearest to their original: {found} of {len(members)}"


def reworking_lines(copies: dict[tuple[int, str], Description], own: int, folds: Sequence[Fold]) -> Iterator[str]:
    for how in sorted({how for _, how in copies}):
        ranks = []
        for index, copy in ((index, copy) for (index, reworking), copy in copies.items() if reworking == how):
            fold = next(fold for fold in folds if fold.hidden[index])
            ranks.append(rank_of(index, copy, fold.seen.descriptions[:own], fold.model))
        first, shown = np.mean(np.equal(ranks, 0)), np.mean(np.less(ranks, BEST))
        yield f"{len(ranks)} {how} copies, unseen: original first {first:.2f}, in the best {BEST} {shown:.2f}"


def shortlist_lines(own: int, folds: Sequence[Fold]) -> Iterator[str]:
    found = []
    for query in np.linspace(0, own - 1, QUERIES).astype(int):
        fold = next(fold for fold in folds if fold.hidden[query])
        pairs = np.sort([(query, other) for other in range(own) if other != query], axis=1)
        best = np.argsort(distances(fold.seen, pairs, fold.model))[:BEST]
        rough = np.argsort(fold.model.gaps(fold.seen.summaries, pairs))
        found.append([np.isin(best, rough[:length]).mean() for length in SHORTLISTS])
    for length, share in zip(SHORTLISTS, np.mean(found, axis=0), strict=True):
        yield f"A shortlist of {length} holds {share:.3f} of the best {BEST}"


def close_lines(sets: SetTriplets, folds: Sequence[Fold]) -> Iterator[str]:
    shares, rng = [], np.random.default_rng(0)
    for fold in folds:
        unseen = np.asarray(fold.hidden[sets.triplets].all(axis=1))
        pairs, answers = Answers.of(_drawn(sets, unseen, TESTED, rng), 1)
        close = distances(fold.seen, pairs, fold.model) <= fold.model.close
        shares.append([close[answers.near].mean(), close[answers.far].mean()])
    yield "Close, unseen: {:.2f} of pairs from one set, {:.2f} of pairs from different styles".format(
        *np.mean(shares, 0)
    )


def teaching_lines(sets: SetTriplets, folds: Sequence[Fold]) -> Iterator[str]:
    """In each fold and domain an imagined artist corrects mistakes among half of the unseen meshes.

    The test is on triplets of the other half alone.
    """
    rng, scores = np.random.default_rng(0), []
    for fold in folds:
        taught = (rng.random(len(fold.hidden)) < 0.5)[sets.triplets]
        for domain in np.unique(sets.domains):
            unseen = fold.hidden[sets.triplets].all(axis=1) & (sets.domains == domain)
            if min((unseen & taught.all(axis=1)).sum(), (unseen & ~taught.any(axis=1)).sum()) < TESTED / 3:
                continue
            lessons = rng.permutation(np.unique(_drawn(sets, unseen & taught.all(axis=1), TESTED, rng), axis=0))
            lessons = lessons[np.argsort(_right(fold.seen, lessons, fold.model), kind="stable")]
            tests = _drawn(sets, unseen & ~taught.any(axis=1), TESTED, rng)
            meshes = fold.seen.descriptions
            models = [
                personalise(fold.model, [(meshes[a], meshes[b], meshes[c]) for a, b, c in lessons[:count]])
                for count in (0, *LESSONS)
            ]
            scores.append([_right(fold.seen, tests, model).mean() for model in models])
    for count, score in zip((0, *LESSONS), np.mean(scores, axis=0) if scores else (), strict=False):
        yield f"Taught {count} triplets: {score:.3f} on triplets of other meshes ({len(scores)} trials)"


def _drawn(sets: SetTriplets, among: np.ndarray, count: int, rng: np.random.Generator) -> Ints:
    chances = sets.importance * among
    return sets.triplets[rng.choice(len(chances), count, p=chances / chances.sum())]


def _right(data: TrainingData, triplets: Ints, model: StyleModel) -> np.ndarray:
    pairs, answers = Answers.of(triplets, 1)
    apart = distances(data, pairs, model)
    return apart[answers.near] < apart[answers.far]
