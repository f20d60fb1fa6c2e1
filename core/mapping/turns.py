"""How far a point's surroundings turn when it is carried to another outline."""

import numpy as np

from ..arrays import Floats
from ..geometry.transforms import QUARTER, wrapped
from ..geometry.vectors import squared_distances
from .view import View, row_along

WALL_SAMPLES = 256
# The walls round a point agree on a direction by a share from 0 to 1.
VAGUE, CLEAR = 0.1, 0.3  # between these the turn fades in: the middle of a round room has no direction
BESIDE_WALL = 0.8  # above this the point stands by one wall, and keeps to it even through a quarter turn


class WallField:
    """The direction of the walls round any point of a view, in true proportions."""

    def __init__(self, view: View) -> None:
        self._sides = view.extent / np.hypot(*view.extent)
        rings = [ring * self._sides for ring in view.rings]
        self._spacing = sum(np.hypot(*np.diff(ring, axis=0).T).sum() for ring in rings) / WALL_SAMPLES
        self._points, normals = row_along(rings, self._spacing)
        facings = normals @ [1, 1j]
        self._facings = np.column_stack([facings, facings**4])

    def at(self, points: Floats) -> np.ndarray:
        """For (n, 2) points in the unit square, (n, 2) complex means of the walls' normals and their fourth powers.

        The fourth power makes walls that are parallel or square to each other agree.
        """
        weights = (squared_distances(points * self._sides, self._points) + self._spacing**2) ** -2
        return weights @ self._facings / weights.sum(1, keepdims=True)


def turns_between(here: np.ndarray, there: np.ndarray) -> Floats:
    """The (n,) angles from one result of `WallField.at` to another."""
    whole, fourfold = np.angle(there * here.conj()).T
    beside, agreement = np.minimum(np.abs(here), np.abs(there)).T
    slight = fourfold / 4 * ((agreement - VAGUE) / (CLEAR - VAGUE)).clip(0, 1)
    return wrapped(slight + (beside > BESIDE_WALL) * QUARTER * np.round((whole - slight) / QUARTER))
