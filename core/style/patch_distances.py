"""The elementary distances between patches, each pair under the affine map that takes one's frame to the other's."""

from itertools import product

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import dot, length, squared_distances
from .curves import BORDER, NONE, RIDGE, VALLEY
from .patches import GRID, HISTOGRAMS, STEPS, Patches, turned

# The family of each elementary distance, in the order that `compare` returns them.
ELEMENTARY = (
    *(name for name, _ in HISTOGRAMS),
    *["proportions"] * 4,
    *["silhouette"] * 2,
    *["surface"] * 2,
    *["feature curves"] * 8,
)
HISTOGRAM_STARTS = np.cumsum([0, *(bins for _, bins in HISTOGRAMS[:-1])])
# An upright frame is known up to the eight symmetries of a square.
SYMMETRIES = np.array(
    [np.diag([x, y, 1])[order] for order, x, y in product(([0, 1, 2], [1, 0, 2]), (1, -1), (1, -1))], np.float32
)
STRETCH_COST = 1500  # in the choice of symmetry: silhouette grey levels for each e-fold of stretch
UNMATCHED = 2.0  # standard deviations; the distance to a type of curve that the other patch lacks
FAR = np.float32(1e6)


def _pixel_orders() -> Ints:
    """For each symmetry, where each pixel of the three silhouettes comes from."""
    orders = []
    for symmetry in SYMMETRIES.astype(int):
        along_x, along_y, plan = np.arange(3 * GRID**2).reshape(3, GRID, GRID)
        if not symmetry[0, 0]:
            along_x, along_y, plan = along_y, along_x, plan.T
        x, y, _ = symmetry.sum(axis=1)
        orders.append(np.ravel([along_x[::y], along_y[::x], plan[::x, ::y]]))
    return np.array(orders)


PIXEL_ORDERS = _pixel_orders()


def compare(a: Patches, b: Patches, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Align patches `second` of b to patches `first` of a.

    Returns the elementary distances (n, len(ELEMENTARY)), and the maps (n, 3, 3) from offsets in b to those in a.
    """
    rows = np.arange(len(first))
    views = b.silhouettes.reshape(len(b.areas), -1).astype(np.int16)[:, PIXEL_ORDERS]
    misfits = np.abs(views[second] - a.silhouettes[first].reshape(len(first), 1, -1))
    stretches = np.log(a.sizes[first, None] / np.einsum("sij,nj->nsi", np.abs(SYMMETRIES), b.sizes[second]))
    best = (misfits.sum(axis=2) + STRETCH_COST * np.abs(stretches[..., 0] - stretches[..., 1])).argmin(axis=1)
    symmetries, stretch = SYMMETRIES[best], stretches[rows, best]
    silhouettes = misfits[rows, best].reshape(-1, 3, GRID**2).mean(axis=2) / 255

    gaps = np.abs(a.histograms[first].astype(np.int16) - b.histograms[second])
    columns = [
        np.add.reduceat(gaps, HISTOGRAM_STARTS, axis=1) / 255,
        np.sort(np.abs(stretch[:, :2]), axis=1),
        np.abs(stretch[:, 2]),
        stretch.std(axis=1),
        silhouettes[:, :2].mean(axis=1),
        silhouettes[:, 2],
        *_surface_distances(a.points[first].astype(np.float32), _moved(b.points[second], symmetries)),
        *_curve_distances(a.curves[first], b.curves[second], symmetries),
    ]
    into_b = _axes(b.turns[second]).transpose(0, 2, 1)
    maps = _axes(a.turns[first]) @ (np.exp(stretch)[..., None] * symmetries) @ into_b
    return np.column_stack(columns).astype(np.float32), maps


def _axes(turns: Floats) -> Floats:
    """Rotation matrices (n, 3, 3) about Z."""
    return turned(np.eye(3), turns[:, None]).transpose(0, 2, 1)


def _moved(stored: Ints, symmetries: Floats) -> Floats:
    """Positions and directions (n, k, 6) under a symmetry each."""
    vectors = stored[..., :6].astype(np.float32).reshape(len(stored), -1, 3)
    return (vectors @ symmetries.transpose(0, 2, 1).copy()).reshape(len(stored), -1, 6)


def _nearest(spans: Floats, others: Floats) -> Floats:
    return others[np.arange(len(others))[:, None], spans.argmin(axis=2)]


def _surface_distances(a: Floats, b: Floats) -> list[Floats]:
    """The mean gap in position, and in normal, from each point of either patch to the nearest of the other."""
    spans = squared_distances(a, b)
    gaps = np.concatenate([a - _nearest(spans, b), b - _nearest(spans.transpose(0, 2, 1), a)], axis=1) / STEPS
    return [length(gaps[..., :3]).mean(axis=1), length(gaps[..., 3:]).mean(axis=1)]


def _curve_distances(stored_a: Ints, stored_b: Ints, symmetries: Floats) -> list[Floats]:
    """Gaps in position and in direction for ridges, valleys, borders, and all curves mixed."""
    a, b = stored_a[..., :6].astype(np.float32), _moved(stored_b, symmetries)
    types_a, types_b = stored_a[..., 6], stored_b[..., 6]
    types = np.concatenate([types_a, types_b], axis=1)
    spans = squared_distances(a[..., :3], b[..., :3])
    alike = _curve_gaps(a, b, spans + FAR * (types_a[:, :, None] != types_b[:, None]))
    mixed = _curve_gaps(a, b, spans + FAR * ((types_a[:, :1] == NONE) != (types_b[:, :1] == NONE))[..., None])

    def share_of(gaps: Floats, counted: Bools) -> Floats:
        return (gaps * counted).mean(axis=1)

    by_type = [share_of(gaps, types == curve_type) for curve_type in (RIDGE, VALLEY, BORDER) for gaps in alike]
    return by_type + [share_of(gaps, types != NONE) for gaps in mixed]


def _curve_gaps(a: Floats, b: Floats, spans: Floats) -> tuple[Floats, Floats]:
    """For the points of both patches (n, 2k): the distance to the nearest of the other, and the sine between them."""
    both = np.concatenate([spans, spans.transpose(0, 2, 1)], axis=1)
    nearest = both.argmin(axis=2)
    gaps = np.sqrt(np.take_along_axis(both, nearest[..., None], axis=2)[..., 0]) / STEPS
    nearest[:, : a.shape[1]] += a.shape[1]
    own = np.concatenate([a[..., 3:], b[..., 3:]], axis=1)
    other = own[np.arange(len(own))[:, None], nearest]
    sines = np.sqrt(np.maximum(dot(own, own) * dot(other, other) - dot(own, other) ** 2, 0)) / STEPS**2
    return np.minimum(gaps, UNMATCHED), np.where(gaps < UNMATCHED, sines, 1)
