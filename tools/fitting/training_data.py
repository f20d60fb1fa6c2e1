"""Assembles what the style distance is trained on: artists' sets or triplets, generated sets, and reworked copies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from likewise.core.arrays import Ints
from likewise.core.style.description import Description, describe

from ..fixtures.furniture_sets import FUNCTIONS, FurnitureStyle, make_furniture
from ..fixtures.set_folders import Member, describe_file, load
from .reworking import REWORKINGS, reworked
from .training import TrainingData

SET_CONFIDENCE = 0.97  # that a mesh's own set suits it better than another style does
GENERATED_STYLES = 24
# How much each counts beside the artists' own meshes.
GENERATED_SHARE, COPY_SHARE = 0.1, 0.2
QUESTIONS = ("pick", "cross")


@dataclass(frozen=True)
class SetTriplets:
    """A and B are of one set and differ in function. C, of another style, has B's function (pick) or A's (cross)."""

    triplets: Ints  # (t, 3)
    questions: Ints  # index into QUESTIONS
    families: Ints
    domains: Ints
    domain_names: list[str]

    @staticmethod
    def of(members: Sequence[Member]) -> "SetTriplets":
        family, group, domain, function = (
            _numbered([getattr(member, name) for member in members])
            for name in ("family", "group", "domain", "function")
        )
        known = np.array([bool(member.function) for member in members])
        rows = [
            (a, b, c, question)
            for a, b in np.argwhere(
                (family[:, None] == family) & (function[:, None] != function) & known[:, None] & known
            )
            for question, like in enumerate((b, a))
            for c in np.flatnonzero((group != group[a]) & (domain == domain[a]) & (function == function[like]))
        ]
        table = np.array(rows, int).reshape(-1, 4)
        names = sorted({member.domain for member in members})
        return SetTriplets(table[:, :3], table[:, 3], family[table[:, 0]], domain[table[:, 0]], names)

    @property
    def importance(self) -> np.ndarray:
        """Weights that make a mean over domains of means over sets. They add up to one in each domain and question."""
        of_set, of_domain = 2 * self.families + self.questions, 2 * self.domains + self.questions
        weights = 1 / np.bincount(of_set)[of_set]
        return weights / np.bincount(of_domain, weights)[of_domain]


def from_sets(members: Sequence[Member], descriptions: Sequence[Description]) -> TrainingData:
    sets, family = SetTriplets.of(members), _numbered([member.family for member in members])
    alike = np.argwhere((family[:, None] == family) & ~np.eye(len(family), dtype=bool))
    sizes = np.bincount(family)[family[alike[:, 0]]]
    functions = [member.function for member in members]
    return TrainingData(
        descriptions=descriptions,
        groups=_numbered([member.group for member in members]),
        functions=np.where(np.array(functions) != "", _numbered(functions), -1),
        triplets=sets.triplets,
        confidence=np.full(len(sets.triplets), SET_CONFIDENCE),
        importance=sets.importance,
        alike=alike,
        alike_weights=1 / np.sqrt(sizes) / (sizes - 1),  # a set counts by the root of its size
    )


def from_triplets(rows: Sequence[tuple[Path, Path, Path, float]]) -> tuple[list[Path], TrainingData]:
    """Nothing is known of styles or functions, so each mesh is a group of its own."""
    paths = sorted({path for row in rows for path in row[:3]})
    numbers = {path: number for number, path in enumerate(paths)}
    triplets = np.array([[numbers[path] for path in row[:3]] for row in rows])
    confidence = np.array([row[3] for row in rows])
    reverse = confidence < 0.5
    triplets[reverse] = triplets[reverse][:, [0, 2, 1]]
    confidence = np.maximum(confidence, 1 - confidence)
    return paths, TrainingData(
        descriptions=[describe_file(path) for path in paths],
        groups=np.arange(len(paths)),
        functions=np.full(len(paths), -1),
        triplets=triplets,
        confidence=confidence,
        importance=np.ones(len(rows)),
        alike=np.r_[triplets[:, [0, 1]], triplets[:, [1, 0]]],
        alike_weights=np.tile(2 * confidence - 1, 2) + 1e-6,
    )


def generated_members(styles: int, seed: int) -> tuple[list[Member], list[Description]]:
    rng, members, descriptions = np.random.default_rng(seed), [], []
    for number in range(styles):
        style, name = FurnitureStyle.random(rng), f"style {number}"
        members += [Member(Path(name, function), name, name, "generated", function) for function in FUNCTIONS]
        descriptions += [describe(*make_furniture(style, function, rng)) for function in FUNCTIONS]
    return members, descriptions


def with_generated(data: TrainingData, styles: int = GENERATED_STYLES) -> TrainingData:
    extra, count = from_sets(*generated_members(styles, seed=0)), len(data.groups)
    return TrainingData(
        descriptions=[*data.descriptions, *extra.descriptions],
        groups=np.r_[data.groups, extra.groups + data.groups.max() + 1],
        functions=np.r_[data.functions, extra.functions + data.functions.max() + 1],
        triplets=np.r_[data.triplets, extra.triplets + count],
        confidence=np.r_[data.confidence, extra.confidence],
        importance=_mixed(data.importance, extra.importance, GENERATED_SHARE),
        alike=np.r_[data.alike, extra.alike + count],
        alike_weights=_mixed(data.alike_weights, extra.alike_weights, GENERATED_SHARE),
    )


def reworked_copies(paths: Sequence[Path]) -> dict[tuple[int, str], Description]:
    """By the original's index and the name of the reworking."""
    copies = {}
    for index, path in enumerate(paths):
        mesh = load(path)
        for how in REWORKINGS:
            copy = reworked(mesh, how)
            if copy:
                copies[index, how] = describe(*copy)
    return copies


def with_copies(data: TrainingData, copies: dict[tuple[int, str], Description]) -> TrainingData:
    """Each copy is alike to its original, and is held out with it."""
    if not copies:
        return data
    originals = np.array([index for index, _ in copies])
    return replace(
        data,
        descriptions=[*data.descriptions, *copies.values()],
        groups=np.r_[data.groups, data.groups[originals]],
        functions=np.r_[data.functions, np.full(len(copies), -1)],
        alike=np.r_[data.alike, np.c_[len(data.groups) + np.arange(len(copies)), originals]],
        alike_weights=_mixed(data.alike_weights, np.ones(len(copies)), COPY_SHARE),
    )


def _mixed(weights: np.ndarray, extra: np.ndarray, share: float) -> np.ndarray:
    return np.r_[weights, extra * share * weights.sum() / extra.sum()]


def _numbered(names: Sequence[str]) -> Ints:
    return np.unique(names, return_inverse=True)[1]
