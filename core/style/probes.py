"""Curvature and thickness, measured from samples so that the size of the triangles plays no part."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..geometry.vectors import TINY, dot, unit
from .samples import Samples

PROBES = 1536
NEIGHBOURS = 16
DENSITIES = (16_384, 4096, 1024)  # the neighbours come from so many samples: three radii, each twice the last
FAR_SIDE_SAMPLES = 2048
THICKEST = 4.0  # radii; stands for a ray that meets nothing


@dataclass(frozen=True)
class Probes:
    points: Floats  # (n, 3) on the visible surface
    normals: Floats  # (n, 3)
    triangles: Ints  # (n,)
    exposure: Floats  # (n,)
    curvatures: Floats  # (radii, n, 2) largest and smallest, as radians turned across the neighbourhood
    roughness: Floats  # (radii, n) the spread of the normals, 0 to 1
    diameters: Floats  # (n,) the distance through the solid to its far side


def probe(samples: Samples) -> Probes:
    at = samples.visible(PROBES)
    curvatures, roughness = zip(*(_curvature(at, samples.visible(count)) for count in DENSITIES), strict=True)
    diameters = _diameters(at, samples)
    return Probes(
        at.points, at.normals, at.triangles, at.exposure, np.array(curvatures), np.array(roughness), diameters
    )


def _curvature(at: Samples, around: Samples) -> tuple[Floats, Floats]:
    """Fit the shape operator, by least squares, to how the normals change among the nearest samples."""
    tree = cKDTree(around.points, balanced_tree=False, compact_nodes=False)
    spans, nearest = tree.query(at.points, NEIGHBOURS)
    normals = around.normals.take(nearest, axis=0)
    same_side = (normals @ at.normals[..., None] > -0.5).astype(np.float32)  # not the back of a thin plate
    offsets = (around.points.take(nearest, axis=0) - at.points[:, None]) / (spans[:, -1:, None] + 1e-9)
    across = unit(np.cross(at.normals, np.where(np.abs(at.normals[:, 2:]) < 0.9, [0, 0, 1], [1, 0, 0])))
    tangents = np.stack([across, np.cross(at.normals, across)], axis=2)
    moves, turns = offsets * same_side @ tangents, normals @ tangents
    spread = moves.transpose(0, 2, 1) @ moves + 0.2 * np.eye(2)  # the ridge steadies the fit on a thin rod
    operator = np.linalg.solve(spread, moves.transpose(0, 2, 1) @ turns)
    mean = (operator[:, 0, 0] + operator[:, 1, 1]) / 2
    half_gap = np.hypot(operator[:, 0, 0] - operator[:, 1, 1], operator[:, 0, 1] + operator[:, 1, 0]) / 2
    average = (same_side.transpose(0, 2, 1) @ normals)[:, 0] / (same_side.sum(axis=1) + TINY)
    return np.stack([mean + half_gap, mean - half_gap], axis=1), np.sqrt(np.clip(1 - dot(average, average), 0, 1))


def _diameters(at: Samples, samples: Samples) -> Floats:
    """The shape diameter: the depth of the opposite-facing sample that lies nearest to the inward ray."""
    step = len(samples.points) // FAR_SIDE_SAMPLES
    points, normals = samples.points[::step], samples.normals[::step]
    diameters = []
    for start in range(0, len(at.points), 64):  # in blocks that fit the processor's cache
        origins, outward = at.points[start : start + 64], at.normals[start : start + 64]
        depths = dot(origins, outward)[:, None] - outward @ points.T
        costs = dot(points, points) - 2 * origins @ points.T - 0.95 * depths * depths
        misses = (outward @ normals.T > -0.5) | (depths < 1e-4)
        costs += misses * np.float32(1e4)
        rows, hits = np.arange(len(origins)), costs.argmin(axis=1)
        diameters.append(np.where(misses[rows, hits], THICKEST, depths[rows, hits]))
    return np.minimum(np.concatenate(diameters), THICKEST)
