"""Row-wise arithmetic on arrays of vectors."""

import numpy as np

from ..arrays import Floats

TINY = 1e-20  # keeps a quotient finite, and is within float32's range


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Vectors of length one. A zero vector stays zero."""
    return vectors / (length(vectors)[..., None] + TINY)


def left_of(vectors: Floats) -> Floats:
    """(..., 2) vectors turned by a quarter, anticlockwise."""
    return vectors[..., ::-1] * [-1, 1]


def squared_distances(a: Floats, b: Floats) -> Floats:
    """(..., n, m) between (..., n, d) and (..., m, d) points near the origin.

    One matrix product in the points' own precision, which is many times quicker than SciPy's `cdist` on long vectors.
    """
    return np.maximum(dot(a, a)[..., None] + dot(b, b)[..., None, :] - 2 * a @ np.swapaxes(b, -1, -2).copy(), 0)


def bounding_cube(points: Floats) -> tuple[Floats, float]:
    """Its low corner and its side. Column by column is several times quicker than reducing along an axis."""
    low, high = np.array([(column.min(), column.max()) for column in points.T]).T
    return low, float((high - low).max())
