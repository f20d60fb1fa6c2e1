"""Cuts the visible surface into nearly convex patches, at three nested scales."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist, squareform

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import dot
from .probes import Probes

PATCH_COUNTS = (5, 12, 30)  # at most, from coarse to fine
SEED_STEP = 3  # every third probe is clustered; all else joins the nearest of those
# What keeps two seeds apart: a hollow between them, lying on different components, and plain distance.
HOLLOW_COST, COMPONENT_COST, DISTANCE_COST = 1.0, 0.3, 0.25
FACING_REACH = 0.1  # radii of distance that a unit of difference between normals is worth
TOUCHING = 5  # patches touch where a seed of one is among so many nearest to a seed of the other


@dataclass(frozen=True)
class Segmentation:
    """The finest patches are called cells; every patch is a union of cells."""

    seeds: cKDTree
    cell_of_seed: Ints
    members: Bools  # (patches, cells)
    scales: Ints  # (patches,) index into PATCH_COUNTS
    links: Ints  # (l, 2) patches of one scale that touch

    def cells_at(self, points: Floats, normals: Floats) -> Ints:
        return self.cell_of_seed[self.seeds.query(np.c_[points, FACING_REACH * normals])[1]]


def segment(probes: Probes, component_of_triangle: Ints) -> Segmentation:
    points, normals = probes.points[::SEED_STEP], probes.normals[::SEED_STEP]
    components = component_of_triangle[probes.triangles[::SEED_STEP]]
    spans = cdist(points, points)
    # On a convex patch no point lies in front of another's tangent plane.
    ahead = (normals @ points.T - dot(normals, points)[:, None]) / (spans + 1e-3)
    costs = HOLLOW_COST * np.maximum(np.maximum(ahead, ahead.T), 0) + DISTANCE_COST * spans
    costs += COMPONENT_COST * (components[:, None] != components)
    tree = linkage(squareform(costs, checks=False), "ward")
    labels = [fcluster(tree, count, "maxclust") - 1 for count in PATCH_COUNTS]

    first_seeds = np.unique(labels[-1], return_index=True)[1]
    members = [level[first_seeds] == np.arange(level.max() + 1)[:, None] for level in labels]
    counts = [len(level) for level in members]
    nearest = cKDTree(points).query(points, TOUCHING)[1]
    touching = np.zeros((sum(counts), sum(counts)), bool)
    for level, offset in zip(labels, np.cumsum([0, *counts]), strict=False):
        touching[offset + level[:, None], offset + level[nearest]] = True
    links = np.argwhere(np.triu(touching | touching.T, 1))
    seeds = cKDTree(np.c_[points, FACING_REACH * normals])
    return Segmentation(seeds, labels[-1], np.concatenate(members), np.repeat(np.arange(len(counts)), counts), links)
