"""A smooth map of the plane: a quadratic B-spline on a grid, with control points only where the floor needs them."""

import numpy as np
from scipy import ndimage, sparse

from ..arrays import Floats, Ints

MOST_CONTROLS = 600  # the fit factorises a dense matrix of this size
NEIGHBOURHOOD = np.indices((3, 3)).reshape(2, 9)


class Lattice:
    """Control points round (n, 2) `samples`, no further apart than these, with cells of about the (2,) size `cell`."""

    def __init__(self, samples: Floats, cell: Floats) -> None:
        self._low, extent = samples.min(0), np.ptp(samples, axis=0)
        while True:
            self._cells = np.ceil(extent / cell - 0.01).clip(1).astype(int)
            self._cell = extent / self._cells
            used = np.zeros(self._cells + 2, bool)
            first, _ = self._place(samples)
            used[first[:, :1] + NEIGHBOURHOOD[0], first[:, 1:] + NEIGHBOURHOOD[1]] = True
            self.size = int(used.sum())
            if self.size <= MOST_CONTROLS:
                break
            cell = cell * 1.2
        self._own = np.full(used.shape, -1)
        self._own[used] = np.arange(self.size)
        nearest = ndimage.distance_transform_edt(~used, return_distances=False, return_indices=True)
        self._numbers = self._own[tuple(nearest)]  # off the floor, the nearest control stands in

    def basis(self, points: Floats, by: int | None = None) -> sparse.csr_matrix:
        """The (n, size) matrix that takes controls to the map at (n, 2) points, or to its derivative `by` an axis."""
        first, within = self._place(points)
        x, y = (_slopes(t) / self._cell[axis] if by == axis else _weights(t) for axis, t in enumerate(within.T))
        weights = x[:, :, None] * y[:, None, :]
        rows = self._numbers.shape[1]
        controls = self._numbers.take(
            (first[:, 0] * rows + first[:, 1])[:, None] + NEIGHBOURHOOD[0] * rows + NEIGHBOURHOOD[1]
        )
        starts = np.arange(len(points) + 1) * NEIGHBOURHOOD.shape[1]
        return sparse.csr_matrix((weights.ravel(), controls.ravel(), starts), (len(points), self.size))

    def bending(self) -> Floats:
        """The (size, size) matrix of the thin-plate energy, for square cells of side one."""
        own, energy = self._own, np.zeros((self.size, self.size))
        for stencil, weights in (
            ([own[:-2], own[1:-1], own[2:]], [1, -2, 1]),
            ([own[:, :-2], own[:, 1:-1], own[:, 2:]], [1, -2, 1]),
            ([own[:-1, :-1], own[1:, :-1], own[:-1, 1:], own[1:, 1:]], np.sqrt(2) * np.array([1, -1, -1, 1])),
        ):
            controls = np.reshape(stencil, (len(stencil), -1)).T
            controls = controls[(controls >= 0).all(1)]
            np.add.at(energy, (controls[:, :, None], controls[:, None, :]), np.outer(weights, weights))
        return energy

    def _place(self, points: Floats) -> tuple[Ints, Floats]:
        """The (n, 2) cell of each point, and where it lies in it, from 0 to 1."""
        place = ((points - self._low) / self._cell).clip(0, self._cells)
        first = np.minimum(place.astype(int), self._cells - 1)
        return first, place - first


def _weights(t: Floats) -> Floats:
    return np.column_stack([(1 - t) ** 2 / 2, 0.5 + t * (1 - t), t**2 / 2])


def _slopes(t: Floats) -> Floats:
    return np.column_stack([t - 1, 1 - 2 * t, t])
