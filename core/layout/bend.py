"""How a copy of a drive, a path or a stream is bent, and lies on the ground."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.plane import as_points, as_xy
from ..geometry.routes import Route
from ..geometry.surface import Surface
from ..geometry.transforms import transformed
from ..geometry.vectors import unit
from ..geometry.warp import Warp
from .stretch import LEAST_STRETCH

ASTRAY = 0.015  # metres by which an edge may miss the bend: less than paving is thick
EDGE_SAMPLES = 7
MOST_HALVINGS = 3  # of the pieces of a curve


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

    def keeps_straight(self, ends: Floats) -> bool:
        """Whether (n, 2, 3) edges follow it if only their ends are moved."""
        shares = np.linspace(0, 1, EDGE_SAMPLES)[:, None]
        moved = self.moved((ends[:, None, 0] + shares * np.diff(ends, axis=1)).reshape(-1, 3)).reshape(len(ends), -1, 3)
        chords = moved[:, -1:] - moved[:, :1]
        aside = np.cross(moved - moved[:, :1], unit(chords))
        return bool(np.abs(aside).max() < ASTRAY)

    def of_route(self, route: Route) -> Route:
        """With as few new points as it takes to follow."""
        for _ in range(0 if route.is_nurbs else MOST_HALVINGS):
            finer = route.halved()
            if np.abs(finer.moved(self.moved).points - route.moved(self.moved).halved().points).max() < 2 * ASTRAY:
                break
            route = finer
        return route.moved(self.moved)
