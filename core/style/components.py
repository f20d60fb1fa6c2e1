"""The proportions of a mesh's connected components: its legs, planks, cushions and columns."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import means, totals
from ..geometry.vectors import dot
from .clean_mesh import CleanMesh, centroids
from .facets import Facets

THINNEST = 1e-3  # radii; a sheet has this thickness


@dataclass(frozen=True)
class Components:
    areas: Floats
    sizes: Floats  # (p, 3) standard deviations along the principal axes, least first
    fullness: Floats  # the volume, relative to that of the box that the sizes span
    facet_counts: Floats
    visibility: Floats


def measure_components(mesh: CleanMesh, facets: Facets) -> Components:
    count = int(mesh.components.max()) + 1
    middles = centroids(mesh.corners)
    offsets = means(mesh.components, middles, mesh.areas, count).astype(np.float32).take(mesh.components, axis=0)
    corners, middles = mesh.corners - offsets[:, None], middles - offsets
    areas = totals(mesh.components, mesh.areas, count)
    moments = np.zeros((count, 3, 3))
    for i, j in zip(*np.tril_indices(3), strict=True):
        exact = dot(corners[..., i], corners[..., j]) / 12 + 0.75 * middles[:, i] * middles[:, j]
        moments[:, i, j] = np.bincount(mesh.components, exact * mesh.areas, count) / areas
    sizes = np.sqrt(np.maximum(np.linalg.eigvalsh(moments), THINNEST**2))
    volumes = np.bincount(mesh.components, dot(middles, mesh.normals) * mesh.areas, count) / 3
    visibility = means(facets.components, facets.visibility[:, None], facets.areas, count)[:, 0]
    return Components(
        areas,
        sizes,
        np.abs(volumes) / (12**1.5 * sizes.prod(axis=1)),
        np.bincount(facets.components).astype(float),
        visibility,
    )
