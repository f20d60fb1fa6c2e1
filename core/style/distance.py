"""The style distance between described meshes, and the elements that explain it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .description import Description, describe
from .model import StyleModel


@dataclass(frozen=True, eq=False)
class Element:
    """A region of each mesh that resembles the other."""

    points_a: Floats  # (n, 3) in the first mesh's own coordinates
    points_b: Floats  # (m, 3) in the second mesh's
    distance: float
    share: float  # of the two meshes' salient surface, 0 to 1


@dataclass(frozen=True, eq=False)
class Explanation:
    distance: float
    elements: list[Element]  # the most telling first


def distance(a: Description, b: Description, model: StyleModel | None = None) -> float:
    vectors = (model or StyleModel.bundled()).vectors(np.stack([a.summary, b.summary]))
    return float(np.linalg.norm(vectors[0] - vectors[1]))


def explain(a: Description, b: Description, model: StyleModel | None = None) -> Explanation:
    whole = distance(a, b, model)
    return Explanation(whole, [Element(a.points, b.points, whole, 1.0)])


def distance_matrix(descriptions: Sequence[Description], model: StyleModel | None = None) -> Floats:
    matrix = np.zeros((len(descriptions), len(descriptions)))
    for i, j in zip(*np.triu_indices(len(descriptions), 1), strict=True):
        matrix[i, j] = matrix[j, i] = distance(descriptions[i], descriptions[j], model)
    return matrix


def style_distances(meshes: Iterable[tuple[ArrayLike, ArrayLike]]) -> Floats:
    """The (n, n) style distances between meshes, each (vertices, triangles) with Z up."""
    return distance_matrix([describe(*mesh) for mesh in meshes])
