"""The style distance between described meshes, and the elements that explain it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..errors import LikewiseError
from ..geometry.graphs import connected
from ..geometry.indexing import totals
from .description import Description, describe
from .elements import element_distances, group, salient_shares
from .matching import match, repeats
from .model import StyleModel

MOST_EXPLAINED = 6  # elements in an explanation: as many as can be told apart by colour
ONE_ALIGNMENT = 0.5  # neighbours that agree this well belong to one element
SIZE_DISCOUNT = 0.75  # a power of the area, so that one well-matched leg can come before a table top
SWEEPING = 0.5  # an element that covers more of both meshes tells little, and comes last
MOSTLY_NEW = 0.6  # an element is shown if this share of it, on each mesh, is not yet in another


@dataclass(frozen=True, eq=False)
class Element:
    """An area of each mesh that resembles the other."""

    points_a: Floats  # (n, 3) in the first mesh's own coordinates
    points_b: Floats  # (m, 3) in the second mesh's
    distance: float
    share: float  # of the two meshes' visible surface, 0 to 1


@dataclass(frozen=True, eq=False)
class Explanation:
    distance: float
    elements: list[Element]  # the most telling first; none overlap, and there may be none


def distance(a: Description, b: Description, model: StyleModel | None = None) -> float:
    """Element distances weighted by saliency, plus the prevalence term, plus the whole-mesh term."""
    model = model or StyleModel.bundled()
    gap = model.vectors(a.summary) - model.vectors(b.summary)
    return elements_distance(a, b, model) + float(model.whole * (gap @ gap))


def elements_distance(a: Description, b: Description, model: StyleModel) -> float:
    """The distance without its whole-mesh term."""
    if _precedes(b, a):  # so that rounding cannot break the symmetry
        a, b = b, a
    matches = match(a.patches, b.patches)
    return float(element_distances(matches, group(matches, model), model)[0])


def distance_matrix(descriptions: Sequence[Description], model: StyleModel | None = None) -> Floats:
    matrix = np.zeros((len(descriptions), len(descriptions)))
    for i, j in zip(*np.triu_indices(len(descriptions), 1), strict=True):
        matrix[i, j] = matrix[j, i] = distance(descriptions[i], descriptions[j], model)
    return matrix


def style_distances(meshes: Iterable[tuple[ArrayLike, ArrayLike]], model: StyleModel | None = None) -> Floats:
    """The (n, n) style distances between meshes, each (vertices, triangles) with Z up."""
    descriptions = []
    for index, mesh in enumerate(meshes):
        if not isinstance(mesh, Sequence) or len(mesh) != 2:
            raise LikewiseError(f"Mesh {index} is not a pair. Give a list of (vertices, triangles).")
        try:
            descriptions.append(describe(*mesh))
        except LikewiseError as error:
            raise LikewiseError(f"Mesh {index}: {error}") from error
    return distance_matrix(descriptions, model)


def explain(a: Description, b: Description, model: StyleModel | None = None) -> Explanation:
    """The distance, with the elements that did most to lower it."""
    model = model or StyleModel.bundled()
    elements: list[Element] = []
    free_a, free_b = np.ones(len(a.cells), bool), np.ones(len(b.cells), bool)
    for apart, on_a, on_b in _candidate_elements(a, b, model):
        if len(elements) < MOST_EXPLAINED and min(free_a[on_a].mean(), free_b[on_b].mean()) >= MOSTLY_NEW:
            on_a, on_b = on_a & free_a, on_b & free_b
            elements.append(Element(a.points[on_a], b.points[on_b], apart, float(on_a.mean() + on_b.mean()) / 2))
            free_a, free_b = free_a & ~on_a, free_b & ~on_b
    return Explanation(distance(a, b, model), elements)


def _precedes(a: Description, b: Description) -> bool:
    return a.summary.tobytes() < b.summary.tobytes()


def _candidate_elements(a: Description, b: Description, model: StyleModel) -> list[tuple[float, Bools, Bools]]:
    """Every element at every scale, as its distance and its samples, with repeats, on each mesh; the best first."""
    matches = match(a.patches, b.patches)
    grouping, shares = group(matches, model), salient_shares(matches, model.saliency)
    joined = matches.links[grouping.matched[matches.links].all(axis=1) & (grouping.agreement > ONE_ALIGNMENT)]
    labels = connected(len(shares), *joined.T)
    partners = matches.partners[np.arange(len(shares)), grouping.choices]
    own = np.arange(len(shares)) - len(a.patches.areas) * matches.sides
    of_a, of_b = np.where(matches.sides, partners, own), np.where(matches.sides, own, partners)
    savings = totals(labels, np.where(grouping.matched, shares * (model.tolerance - grouping.distances), 0))
    savings /= np.bincount(labels, matches.areas) ** SIZE_DISCOUNT
    again_a, again_b, candidates = repeats(a.patches), repeats(b.patches), []
    for label in np.argsort(-savings, kind="stable")[: np.count_nonzero(savings > 0)]:
        rows = labels == label
        apart = float(np.average(grouping.distances[rows], weights=shares[rows]))
        on_a = a.patches.members[again_a[of_a[rows]].any(axis=0)].any(axis=0)
        on_b = b.patches.members[again_b[of_b[rows]].any(axis=0)].any(axis=0)
        candidates.append((apart, on_a[a.cells], on_b[b.cells]))
    return sorted(candidates, key=lambda candidate: min(candidate[1].mean(), candidate[2].mean()) > SWEEPING)
