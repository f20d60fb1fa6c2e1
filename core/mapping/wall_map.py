"""A smooth map by which a point keeps its distance from the walls round it. Points are (n, 2), in the unit square."""

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import squared_distances
from .outline_samples import OutlineSamples

PLACE_SPREAD = 0.02  # squared distance within which walls attract each other
NORMAL_SPREAD = 0.3  # the same for their normals: walls 30 degrees apart still match, and square ones do not
SOFTENING = 0.03  # so that a point at the wall follows more than one sample
DRAG = 0.02  # a wall's say along itself, to 1 across: enough to settle a point between parallel walls


class WallMap:
    """Each sample of the source's walls moves to the target's nearby walls that face the same way, in any order.

    A wall says where a point goes across it, and next to nothing about where along it. So the side of a wing moves
    only x and its end only y, and a point makes the move that suits the walls near it best, by least squares.
    """

    def __init__(self, source: OutlineSamples, target: OutlineSamples) -> None:
        self._samples = source.points
        # Matching rounds off corners. Taking off the match of a shape with itself leaves equal shapes unmoved.
        shifts = _matched(source, target) - _matched(source, source)
        says = source.normals[:, :, None] * source.normals[:, None] + DRAG * np.eye(2)
        self._says = says.reshape(-1, 4)
        self._pulls = np.einsum("sij,sj->si", says, shifts)

    def carry(self, points: Floats) -> Floats:
        squares = squared_distances(points, self._samples) + SOFTENING**2
        weights = 1 / (squares * np.sqrt(squares))
        says, pulls = (weights @ self._says).reshape(-1, 2, 2), weights @ self._pulls
        return points + np.linalg.solve(says, pulls[..., None])[..., 0]


def _matched(source: OutlineSamples, target: OutlineSamples) -> Floats:
    """The (SAMPLES, 2) mean place of the target's samples that are like each of the source's."""
    gaps = squared_distances(source.points, target.points) / PLACE_SPREAD
    gaps += squared_distances(source.normals, target.normals) / NORMAL_SPREAD
    odds = np.exp(-gaps)
    return odds @ target.points / odds.sum(1, keepdims=True)
