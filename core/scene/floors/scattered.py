"""Tells a ground from the grass and trees that its modifiers have scattered and made part of its mesh."""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.mesh import Mesh, compact
from ..items.clumps import components_with_bounds

LEAST_SHARE = 0.25  # of the area of a typical component of the ground; what is smaller was scattered


def without_scatter(shown: Mesh, stored: Mesh) -> Mesh:
    """`shown` is the `stored` mesh after its modifiers."""
    if not len(stored.triangles) or len(shown.triangles) <= len(stored.triangles):
        return shown
    if not (shown.is_finite and stored.is_finite):
        return shown
    own = np.sort(_box_areas(stored)[1])
    typical = own[np.searchsorted(np.cumsum(own), own.sum() / 2)]
    components, areas = _box_areas(shown)
    is_ground = (areas >= LEAST_SHARE * typical)[components]
    if is_ground.all() or not is_ground.any():
        return shown
    used, triangles = compact(shown.triangles[is_ground], len(shown.vertices))
    return Mesh(shown.vertices[used], triangles)


def _box_areas(mesh: Mesh) -> tuple[Ints, Floats]:
    """The component of each triangle, and the area of the broadest side of each component's box."""
    components, low, high = components_with_bounds(mesh)
    return components, np.sort(high - low)[:, 1:].prod(1)
