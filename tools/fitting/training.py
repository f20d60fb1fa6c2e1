"""Learns a whole style model from described meshes and triplets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import minimize_scalar

from likewise.core.arrays import Bools, Floats, Ints
from likewise.core.style.description import Description
from likewise.core.style.elements import element_distances, group
from likewise.core.style.likelihood import Answers, fit_weights
from likewise.core.style.matching import Matches, match
from likewise.core.style.model import StyleModel
from likewise.core.style.patch_distances import ELEMENTARY
from likewise.core.style.patches import TRAITS

from .embedding import fit_embedding

DRAWN_TRIPLETS = 2000  # plenty for 47 weights
ROUNDS = 2  # of grouping, then fitting
SPARSITY = 3e-4  # the L1 penalty
RIDGE = 1e-3  # shares weight among distances that say the same
MATCHED_SHARE = 0.8  # of the patches of meshes in one style, this share falls within the tolerance
# Saliency is drawn towards the view that detail stands out; triplets alone pin it down poorly.
SALIENCY_PRIOR = np.array([{"fine bend": 2, "crease density": 4}.get(name, 0) for name in TRAITS], np.float32)
ELEMENT_SPREAD = 0.15  # of the whole-mesh term's. A free fit trusts the elements more than unseen styles bear out
INNER_FOLDS = 3
CLOSE_SHARE = 0.2  # of pairs in different styles, this share counts as close
BATCH = 2000  # pairs that are grouped at once


@dataclass(frozen=True)
class TrainingData:
    descriptions: Sequence[Description]
    groups: Ints  # (n,) meshes of one group are held out together
    functions: Ints  # (n,) -1 where unknown
    triplets: Ints  # (t, 3) query, preferred and other
    confidence: Floats  # (t,)
    importance: Floats  # (t,) how often each triplet is drawn
    alike: Ints  # (p, 2) meshes of one style
    alike_weights: Floats  # (p,)
    matched: dict[tuple[int, int], Matches] = field(default_factory=dict)  # shared with the subsets

    @property
    def summaries(self) -> Floats:
        return np.array([description.summary for description in self.descriptions])

    def without(self, hidden: Bools) -> "TrainingData":
        """All that can be learned without looking at the `hidden` (n,) meshes."""
        triplets, alike = ~hidden[self.triplets].any(axis=1), ~hidden[self.alike].any(axis=1)
        return replace(
            self,
            triplets=self.triplets[triplets],
            confidence=self.confidence[triplets],
            importance=self.importance[triplets],
            alike=self.alike[alike],
            alike_weights=self.alike_weights[alike],
        )

    def draw(self, among: Bools | None = None) -> tuple[Ints, Answers]:
        """Pairs and answers for a sample of the triplets."""
        chances = self.importance * (1 if among is None else among)
        drawn = np.random.default_rng(0).choice(len(chances), DRAWN_TRIPLETS, p=chances / chances.sum())
        return Answers.of(self.triplets[drawn], self.confidence[drawn])

    def matches(self, pairs: Ints) -> Matches:
        keys = [(a, b) for a, b in pairs.tolist()]
        for a, b in set(keys) - self.matched.keys():
            self.matched[a, b] = match(self.descriptions[a].patches, self.descriptions[b].patches)
        return Matches.join([self.matched[key] for key in keys])

    def element_distances(self, pairs: Ints, model: StyleModel) -> Floats:
        batches = (self.matches(pairs[start : start + BATCH]) for start in range(0, len(pairs), BATCH))
        return np.concatenate([element_distances(matches, group(matches, model), model) for matches in batches])


def train(data: TrainingData) -> StyleModel:
    return combine(data, fit_elements(data, fit_whole(data)))


def fit_whole(data: TrainingData) -> StyleModel:
    """A model with its vectors learned, and even weights for the rest."""
    mean, projection = fit_embedding(data.summaries, data.alike, data.alike_weights, data.functions, data.groups)
    ones = np.ones(len(ELEMENTARY), np.float32)
    return StyleModel(mean, projection, 0.0, ones, ones / 4, SALIENCY_PRIOR, penalty=5.0, tolerance=5.0, close=0.0)


def fit_elements(data: TrainingData, model: StyleModel, without: Collection[str] = ()) -> StyleModel:
    """The paper's measure by itself, with learning and matching in turn. `without` names families of ELEMENTARY."""
    pairs, answers = data.draw()
    matches = data.matches(pairs)
    of_one_style = np.isin(matches.sides // 2, answers.near)
    used = ~np.isin(ELEMENTARY, list(without))
    scales = np.maximum(np.quantile(matches.elementary[::5, 0], 0.9, axis=0), 0.05).astype(np.float32)
    model = replace(model, whole=0.0, scales=scales, weights=model.weights * used)
    centre = np.r_[np.zeros(len(used) + 2), SALIENCY_PRIOR]
    weights = np.arange(len(centre)) < len(used)

    def prior(values: Floats) -> tuple[float, Floats]:
        strays = (values - centre) * (weights | (np.arange(len(centre)) >= len(used) + 2))
        return SPARSITY * values[weights].sum() + RIDGE * strays @ strays, SPARSITY * weights + 2 * RIDGE * strays

    def with_tolerance(model: StyleModel) -> StyleModel:
        distances = (np.minimum(matches.elementary[of_one_style] / scales, 1) @ model.weights).min(axis=1)
        return replace(model, tolerance=max(float(np.quantile(distances, MATCHED_SHARE)), 1e-3))

    free = np.r_[used, True, False, np.ones(len(TRAITS), bool)]
    for _ in range(ROUNDS):
        model = fit_weights(with_tolerance(model), matches, np.zeros(len(pairs)), answers, prior, free)
    model = with_tolerance(model)
    return replace(model, penalty=max(model.penalty, model.tolerance))  # no match must not be cheaper than a match


def combine(data: TrainingData, model: StyleModel) -> StyleModel:
    """Add the whole-mesh term, and calibrate the scale and `close` on vectors that have not seen the meshes."""
    folds = np.unique(data.groups, return_inverse=True)[1] % INNER_FOLDS
    pairs, answers = data.draw(np.ptp(folds[data.triplets], axis=1) == 0)
    gaps = np.empty(len(pairs))
    for fold in range(INNER_FOLDS):
        these = folds[pairs[:, 0]] == fold
        gaps[these] = fit_whole(data.without(folds == fold)).gaps(data.summaries, pairs[these])
    elements = data.element_distances(pairs, model)
    share = ELEMENT_SPREAD * gaps[answers.far].std() / (elements[answers.far].std() + 1e-9)
    distances = gaps + share * elements
    whole = float(minimize_scalar(lambda scale: answers.loss(scale * distances)[0], bounds=(0.5, 20)).x)
    factor = float(whole * share)
    return replace(
        model,
        whole=whole,
        weights=model.weights * factor,
        penalty=model.penalty * factor,
        tolerance=model.tolerance * factor,
        close=whole * float(np.quantile(distances[answers.far], CLOSE_SHARE)),
    )
