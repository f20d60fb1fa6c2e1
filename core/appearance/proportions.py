"""How a mesh is built up from floor to top, which tells what it is for. Its size and its turn about Z do not count."""

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import members_of, spread_evenly
from ..geometry.mesh import Mesh, normals_of, triangle_samples
from ..geometry.plane import as_points, as_xy
from ..geometry.vectors import TINY, length, unit
from ..style.histograms import linear, root_histogram

SAMPLES = 8192
LEVELS, CELLS = 8, 8  # slices from the bottom up, and cells along each side from above
TURNS = np.exp(1j * np.radians(np.arange(0, 90, 3)))  # tried for the tightest box
FLATTEST = 0.02  # of the longest side
LEVEL_FACES = 0.9  # the least Z of their normals
PROPORTIONS_LENGTH = 8 * LEVELS + 10


def proportions_of(mesh: Mesh) -> Floats:
    """(PROPORTIONS_LENGTH,) from a mesh that has some area."""
    corners = mesh.vertices[mesh.triangles]
    normals = normals_of(corners)
    areas = length(normals) / 2
    chosen = spread_evenly(areas, SAMPLES)
    points = np.einsum("nk,nkd->nd", triangle_samples(SAMPLES), corners[chosen])
    plans = as_points(points[:, :2]) / TURNS[:, None]
    turn = (np.ptp(plans.real, axis=1) * np.ptp(plans.imag, axis=1)).argmin()
    normals = np.abs(unit(np.c_[as_xy(as_points(normals[chosen, :2]) / TURNS[turn]), normals[chosen, 2]]))
    points[:, :2] = as_xy(plans[turn])
    if np.ptp(points[:, 0]) < np.ptp(points[:, 1]):
        points, normals = points[:, [1, 0, 2]], normals[:, [1, 0, 2]]
    size = np.ptp(points, axis=0)
    size = np.maximum(size, FLATTEST * size.max())
    places = np.minimum((points - points.min(0)) / size, 1 - 1e-6)
    cells, levels = (places[:, :2] * CELLS).astype(int) @ [CELLS, 1], (places[:, 2] * LEVELS).astype(int)

    slices = np.zeros((LEVELS, 5))
    for level, rows in enumerate(members_of(levels)):
        if len(rows):
            low, high = places[rows, :2].min(0), places[rows, :2].max(0)
            slices[level] = *(high - low), *np.sort(np.abs(low + high - 1)), len(np.unique(cells[rows])) / CELLS**2
    tops = np.full(CELLS**2, -1 / (LEVELS - 1))  # an empty cell gets a bin of its own
    np.maximum.at(tops, cells, places[:, 2])
    return np.r_[
        np.log(size[1:] / size[0]),
        np.log(areas.sum() / (size @ np.roll(size, 1)) + TINY),
        np.mean(normals, axis=0),
        np.mean(normals > LEVEL_FACES, axis=0),
        slices.ravel(),
        np.sqrt(np.bincount(levels, minlength=LEVELS) / SAMPLES),
        np.sqrt(np.bincount(levels[normals[:, 2] > LEVEL_FACES], minlength=LEVELS) / SAMPLES),
        root_histogram(np.ones(len(tops)), linear(tops, -1 / (LEVELS - 1), 1, LEVELS + 1)),
    ]
