"""The proportions of a mesh's connected pieces: its legs, planks, cushions and columns."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import means, totals
from ..geometry.vectors import dot
from .clean_mesh import CleanMesh, centroids
from .facets import Facets

THINNEST = 1e-3  # radii; a sheet has this thickness


@dataclass(frozen=True)
class Parts:
    areas: Floats
    sizes: Floats  # (p, 3) standard deviations along the principal axes, least first
    fullness: Floats  # the volume, relative to that of the box that the sizes span
    facet_counts: Floats
    visibility: Floats


def measure_parts(surface: CleanMesh, facets: Facets) -> Parts:
    count = int(surface.parts.max()) + 1
    middles = centroids(surface.corners)
    offsets = means(surface.parts, middles, surface.areas, count).astype(np.float32).take(surface.parts, axis=0)
    corners, middles = surface.corners - offsets[:, None], middles - offsets
    areas = totals(surface.parts, surface.areas, count)
    moments = np.zeros((count, 3, 3))
    for i, j in zip(*np.tril_indices(3), strict=True):
        exact = dot(corners[..., i], corners[..., j]) / 12 + 0.75 * middles[:, i] * middles[:, j]
        moments[:, i, j] = np.bincount(surface.parts, exact * surface.areas, count) / areas
    sizes = np.sqrt(np.maximum(np.linalg.eigvalsh(moments), THINNEST**2))
    volumes = np.bincount(surface.parts, dot(middles, surface.normals) * surface.areas, count) / 3
    visibility = means(facets.parts, facets.visibility[:, None], facets.areas, count)[:, 0]
    return Parts(
        areas,
        sizes,
        np.abs(volumes) / (12**1.5 * sizes.prod(axis=1)),
        np.bincount(facets.parts).astype(float),
        visibility,
    )
