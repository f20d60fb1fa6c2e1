"""How a copy of a drive, a path or a stream takes its new course, and lies on the ground."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.plane import as_points, as_xy
from ..geometry.surface import Surface
from ..geometry.transforms import transformed
from ..geometry.warp import Warp
from .stretch import LEAST_STRETCH


@dataclass(frozen=True, eq=False)
class Bend:
    """Moves the points of an item where it stands in the example, and before its motion."""

    warp: Warp  # from the example to the target
    motion: Floats  # (4, 4) of the copy
    grounds: tuple[Surface, Surface]  # it is as high over the second as it was over the first

    @property
    def is_noticeable(self) -> bool:
        nodes = np.append(self.warp.nodes, self.warp.nodes[self.warp.triangles].mean(1))
        points = np.column_stack([as_xy(nodes), np.zeros(len(nodes))])
        return bool(np.abs(self.moved(points) - points).max() > LEAST_STRETCH)

    def moved(self, vertices: Floats) -> Floats:
        """For (n, 3) points."""
        places = as_xy(self.warp.points(as_points(vertices[:, :2])))
        before, after = self.grounds
        heights = vertices[:, 2] + after.heights(places) - before.heights(vertices[:, :2])
        return transformed(np.linalg.inv(self.motion), np.column_stack([places, heights]))
