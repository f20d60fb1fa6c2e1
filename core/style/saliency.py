"""The traits of a surface point from which its saliency is learned."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..geometry.vectors import length
from .probes import Probes

POINT_TRAITS = ("height", "radius", "reach", "remoteness", "exposure", "fine bend", "coarse bend", "distinctness")
LANDMARKS = 12  # mean geodesic distance is estimated from this many points
FARTHEST = 4.0  # radii; stands for a point that no path reaches


def point_traits(probes: Probes) -> Floats:
    """(n, len(POINT_TRAITS)), each between about 0 and 1."""
    points = probes.points
    bends = np.abs(probes.curvatures).max(axis=2)
    local = np.c_[probes.roughness.T, bends.T, np.log(probes.diameters) / 6]
    columns = [
        (points[:, 2] - points[:, 2].min()) / (np.ptp(points[:, 2]) + 1e-3),
        length(points) / 2,
        length(points[:, :2]) / 2,
        _mean_geodesic(points) / FARTHEST,
        probes.exposure,
        bends[0],
        bends[-1],
        cdist(local, local[::24]).mean(axis=1),
    ]
    return np.stack(columns, axis=1)


def _mean_geodesic(points: Floats, neighbours: int = 8) -> Floats:
    spans, nearest = cKDTree(points).query(points, neighbours)
    graph = csr_array(
        (spans.ravel(), nearest.ravel().astype(np.int32), np.arange(0, spans.size + 1, neighbours, np.int32)),
        (len(points),) * 2,
    )
    paths = dijkstra(graph, directed=False, indices=np.arange(0, len(points), len(points) // LANDMARKS))
    return np.minimum(paths, FARTHEST).mean(axis=0)
