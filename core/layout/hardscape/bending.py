"""Bends a connector so that some of its nodes reach given places: it grows longer rather than veer, and never wider.

Each triangle's derivatives along and across the connector are held to what they were, by least squares. The direction
across follows the new direction along, which takes a few rounds, as in as-rigid-as-possible editing.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.plane import Points, as_points, turns_along
from .hardscape import Connector

STRETCH, VEER, WIDTH = 1.0, 4.0, 100.0  # the cost of each change, by the area that it affects
HELD = 1e6  # of a node that misses its goal
TURNING_ROUNDS = 3


class Bending:
    """Prepared once for a connector. Nodes and goals are in the connector's own frame, where it lies in the example."""

    def __init__(self, connector: Connector) -> None:
        warp = connector.warp
        self._nodes, is_rigid = warp.nodes, connector.along == 0
        self._along = np.where(is_rigid, 1, connector.along)
        corners = warp.nodes[warp.triangles]
        opposite = np.roll(corners, -2, axis=1) - np.roll(corners, -1, axis=1)
        areas = (opposite[:, 0].conj() * opposite[:, 1]).imag / 2
        slopes = 1j * opposite / (2 * areas[:, None]) / self._along[:, None]  # of each corner's weight
        self._by_along, self._by_across = (
            _spread(part * np.sqrt(np.abs(areas))[:, None], warp.triangles, len(warp.nodes))
            for part in (slopes.real, slopes.imag)
        )
        self._root_areas = np.sqrt(np.abs(areas))
        # Unknowns are all shifts in x, then all in y.
        x, y = self._along.real[:, None], self._along.imag[:, None]
        longer = (
            np.hstack([x * self._by_along, y * self._by_along]) * np.sqrt(np.where(is_rigid, WIDTH, STRETCH))[:, None]
        )
        aside = np.hstack([-y * self._by_along, x * self._by_along]) * np.sqrt(np.where(is_rigid, WIDTH, VEER))[:, None]
        across = WIDTH * np.kron(np.eye(2), self._by_across.T @ self._by_across)
        self._by_shrinking = longer.T @ (self._root_areas * ~is_rigid) * np.sqrt(STRETCH)
        self._matrix = longer.T @ longer + aside.T @ aside + across

    def images(self, held: Ints, goals: Points, scale: float) -> Points:
        """Where all nodes go if the `held` ones go to their goals, and it tends to `scale` times its length."""
        count = len(self._nodes)
        holds = HELD * np.bincount(held, minlength=count)
        pulls = np.zeros(count, complex)
        np.add.at(pulls, held, HELD * (goals - self._nodes[held]))
        pulls += (scale - 1) * as_points(self._by_shrinking.reshape(2, -1).T)
        inverse = np.linalg.inv(self._matrix + np.diag(np.tile(holds, 2)))
        turns = np.ones(len(self._along), complex)
        for _ in range(TURNING_ROUNDS):
            forces = pulls + WIDTH * self._by_across.T @ (self._root_areas * 1j * self._along * (turns - 1))
            shifts = as_points((inverse @ np.concatenate([forces.real, forces.imag])).reshape(2, -1).T)
            turns = turns_along(1 + self._by_along @ shifts / self._root_areas / self._along)
        return self._nodes + shifts


def _spread(values: Floats, triangles: Ints, count: int) -> Floats:
    """The (m, count) matrix with each triangle's three values in the columns of its nodes."""
    matrix = np.zeros((len(triangles), count))
    np.put_along_axis(matrix, triangles, values, axis=1)
    return matrix
