"""Finds the objects that were split from a wall by material, as an import does with its reveals and its inner side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.mesh import merged
from ..items.index import SceneIndex
from ..objects import SceneObject
from .sections import WELD

MOST_CORNERS = 50  # of an object are tried


def split_from(walls: Sequence[SceneObject], objects: Sequence[SceneObject], index: SceneIndex) -> list[SceneObject]:
    """Those that have a wall's parent and transform, and most of whose corners are that wall's too."""
    return [
        obj
        for wall in walls
        for obj in objects
        if wall.parent and obj.parent is wall.parent and np.allclose(obj.matrix, wall.matrix)
        if _share_on(obj, index.once(_corner_tree, wall)) > 0.5
    ]


def _corner_tree(wall: SceneObject) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(merged(wall.meshes).vertices)


def _share_on(obj: SceneObject, tree: Any) -> float:
    corners = merged(obj.meshes).vertices
    distances, _ = tree.query(corners[:: 1 + len(corners) // MOST_CORNERS], distance_upper_bound=10 * WELD)
    return float(np.isfinite(distances).sum() / max(len(distances), 1))
