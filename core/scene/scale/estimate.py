"""Infers a scene's scale, by weighing the survey of a floor against the file's unit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..items.index import SceneIndex
from ..objects import SceneObject
from .likelihood import Likelihood, likelihoods_of
from .survey import Survey, likely_floors, survey_floor

LOG_STEP = 0.04  # between the logarithms of the factors that are tried
LOG_FACTORS = np.arange(-8.0, 8.0, LOG_STEP)  # from a three-thousandth to three thousand
AS_DECLARED = 0.38  # the relative chance, before anything is measured, that the file's unit is right
# Likewise, that one of Blender's units is so many metres, whatever the file says: metre, cm, mm, dm, inch and foot.
USUAL_UNITS = {1.0: 0.3, 0.01: 0.01, 0.001: 0.005, 0.1: 0.003, 0.0254: 0.003, 0.3048: 0.003}
BY_EYE = 0.4  # likewise, that the scene was modelled to no unit
BY_EYE_SPREAD = 1.5  # half of such scenes have the logarithm of their metres a unit within this of 0
OUTDOOR_TRUST = 0.05  # in a factor by eye for open ground, where a shrub is much like a small tree
NEAR = 0.25  # logarithms of factors that are this close give much the same reading
RIVAL = 2.5  # by which another factor's log likelihood must be greater, for the artist to hear of it
MOST_KINDS = 3  # are named as evidence
TELLING = 0.5  # a kind adds this much to the log likelihood, to be named


@dataclass(frozen=True)
class ScaleEstimate:
    factor: float = 1.0  # the real length of what measures one metre by the file's unit
    evidence: tuple[str, ...] = ()  # the kinds of things that speak for it, the most telling first
    support: float = 0.0  # their log likelihood
    rival: float | None = None  # a far other factor that fits much better, although it is less likely beforehand


def infer_scale(index: SceneIndex, floor: Sequence[SceneObject], declared: float) -> ScaleEstimate:
    """By what is on a floor. If that tells nothing, or no floor is given, by the floor that tells most.

    `declared` is the metres in one of Blender's units according to the file, and the index is in such metres.
    """
    own = weigh(survey_floor(index, floor), declared)
    if own.evidence:
        return own
    others = [weigh(survey_floor(index, [obj]), declared) for obj in likely_floors(index) if obj not in floor]
    return max((each for each in others if each.evidence), key=lambda each: each.support, default=ScaleEstimate())


def weigh(survey: Survey, declared: float) -> ScaleEstimate:
    """One of the exact factors if it is likelier than any range of factors by eye; else the middle of that range."""
    if not len(survey.objects):
        return ScaleEstimate()
    exact = _exact_factors(declared)
    logs = np.concatenate([np.log(list(exact)), LOG_FACTORS])
    indoors, outdoors = likelihoods_of(survey, logs)
    total = np.logaddexp(indoors.total, outdoors.total)
    as_room, as_ground = np.exp(indoors.total - total.max()), np.exp(outdoors.total - total.max())
    of_exact = (as_room + as_ground)[: len(exact)] * list(exact.values())
    by_eye = (as_room + OUTDOOR_TRUST * as_ground)[len(exact) :] * _chances_by_eye(declared)
    of_ranges = np.convolve(by_eye, np.ones(2 * round(NEAR / LOG_STEP) + 1), "same")
    if of_exact.max() >= of_ranges.max():
        factor = list(exact)[of_exact.argmax()]
    else:
        is_near = np.abs(LOG_FACTORS - LOG_FACTORS[of_ranges.argmax()]) <= NEAR
        factor = float(f"{np.exp(np.average(LOG_FACTORS[is_near], weights=by_eye[is_near])):.3g}")
    best = int(np.abs(logs - np.log(factor)).argmin())
    likelier = indoors if indoors.total[best] > outdoors.total[best] else outdoors
    fittest = int(total.argmax())
    has_rival = total[fittest] > total[best] + RIVAL and abs(logs[fittest] - logs[best]) > 2 * NEAR
    rival = float(f"{np.exp(logs[fittest]):.2g}") if has_rival else None
    return ScaleEstimate(factor, _evidence(likelier, best), float(total[best]), rival)


def _exact_factors(declared: float) -> dict[float, float]:
    """The factors that would make one of Blender's units a usual one, with their chances. The first is 1."""
    chances = {1.0: AS_DECLARED}
    for unit, chance in USUAL_UNITS.items():
        factor = float(f"{unit / declared:.6g}")
        chances[factor] = chances.get(factor, 0.0) + chance
    return chances


def _chances_by_eye(declared: float) -> Floats:
    """Of each of `LOG_FACTORS`. Blender's unit is seldom far from a metre, but may be: Cauchy's distribution."""
    log_units = LOG_FACTORS + np.log(declared)
    return BY_EYE * LOG_STEP / (np.pi * BY_EYE_SPREAD * (1 + (log_units / BY_EYE_SPREAD) ** 2))


def _evidence(likelihood: Likelihood, column: int) -> tuple[str, ...]:
    added = {kind: float(values[column]) for kind, values in likelihood.by_kind.items()}
    kinds = sorted(added, key=added.__getitem__, reverse=True)[:MOST_KINDS]
    return tuple(kind for kind in kinds if added[kind] > TELLING)
