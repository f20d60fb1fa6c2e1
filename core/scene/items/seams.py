"""Finds the seams along which one skin was cut into several objects, as an export does for each material."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.mesh import Mesh, MeshInstance, coincident, weld
from ...geometry.transforms import transformed

STITCH = 2e-4  # m; vertices that were one lie this close, even after an export has rounded them
FEWEST_STITCHES = 2  # the ends of one edge
MOST_RIM_TRIANGLES = 20_000  # a denser part is not searched for its rim, which takes a sort of all its edges

_rims: WeakKeyDictionary[Mesh, Floats] = WeakKeyDictionary()  # linked duplicates share theirs


def share_seams(meshes: Sequence[Sequence[MeshInstance]], pairs: Ints) -> Bools:
    """For (n, 2) pairs of parts, whether their rims meet. A closed solid has no rim, however close it stands."""
    rims = {part: _world_rim(meshes[part]) for part in np.unique(pairs).tolist()}
    points = np.concatenate([np.empty((0, 3)), *rims.values()])
    if not len(points):
        return np.zeros(len(pairs), bool)
    labels = weld(np.round((points - points.min(0)) / STITCH))
    ends = np.cumsum([len(rim) for rim in rims.values()])
    stitches = {part: set(own.tolist()) for part, own in zip(rims, np.split(labels, ends[:-1]), strict=True)}
    return np.array([len(stitches[a] & stitches[b]) >= FEWEST_STITCHES for a, b in pairs.tolist()])


def _world_rim(instances: Sequence[MeshInstance]) -> Floats:
    for mesh, _ in instances:
        if mesh not in _rims:
            _rims[mesh] = _rim(mesh)
    return np.concatenate([transformed(matrix, _rims[mesh]) for mesh, matrix in instances])


def _rim(mesh: Mesh) -> Floats:
    """The (n, 3) ends of those edges that have a face on one side only."""
    if not 0 < len(mesh.triangles) <= MOST_RIM_TRIANGLES or not np.ptp(mesh.vertices, axis=0).any():
        return np.empty((0, 3))
    starts = coincident(mesh.vertices)[mesh.triangles]
    ends, count = np.roll(starts, 1, 1), len(mesh.vertices)
    edges, uses = np.unique(np.minimum(starts, ends) * count + np.maximum(starts, ends), return_counts=True)
    return mesh.vertices[np.unique(np.divmod(edges[uses == 1], count))]
