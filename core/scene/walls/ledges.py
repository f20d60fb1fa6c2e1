"""The shelves and sills that are part of a wall's own mesh. What stands on one has nothing to stand on elsewhere."""

import numpy as np
import shapely

from ...geometry.mesh import merged
from ..dimensions import HANGING, HOVER, SAME_LEVEL
from ..item import ItemShape
from ..objects import SceneObject


class Ledges:
    """The level faces of one wall that are well above a floor at some level."""

    def __init__(self, wall: SceneObject, level: float) -> None:
        mesh = merged(wall.meshes)
        corners = mesh.vertices[mesh.triangles]
        corners = corners[(np.ptp(corners[..., 2], axis=1) < SAME_LEVEL) & (corners[:, 0, 2] > level + HANGING)]
        self._heights = corners[:, 0, 2]
        self._tree = shapely.STRtree(shapely.polygons(corners[..., :2]))

    def hold(self, shape: ItemShape) -> bool:
        under = self._tree.query(shapely.Point(shape.centre), "intersects")
        return bool((np.abs(self._heights[under] - shape.bottom) < HOVER).any())
