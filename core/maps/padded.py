"""The paint that goes with a house, a pond or a path: read exactly on its pad, and nowhere else."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Bools, Floats
from ..geometry.plane import as_points, as_xy
from ..geometry.segments import Segments, segments_of
from ..geometry.warp import Warp
from ..mapping.pads import Pads
from .chart import Chart
from .regions import Region

REACH = 2.0  # metres beyond a pad over which the smooth map takes over
HELD_SHARE = 0.6  # of a region; if so much of it is on pads, it keeps its size and not its share of the floor


class PaddedPaint:
    """The pads of one target, between the charts of the example and the target. Points are (n, 2), of a chart."""

    def __init__(self, pads: Pads, example: Chart, target: Chart) -> None:
        self.pads, self._example, self._target = pads, example, target

    def places(self, points: Floats, smooth: Floats) -> tuple[Floats, Bools]:
        """Where points of the target read, given where the smooth map has them read; and which are on a pad."""
        if not self.pads:
            return smooth, np.zeros(len(points), dtype=bool)
        world = as_points(self._target.to_world(points))
        bent, shares = self.pads.inverse.bend(world, as_points(self._example.to_world(smooth)), REACH)
        places = self._example.from_world(as_xy(bent))
        places[shares < 1] = self.lifted(places[shares < 1])
        return places, shares == 1

    def lifted(self, places: Floats) -> Floats:
        """Places on the example, with those on a pad moved just off it, so that its paint shows nowhere else."""
        if not self.pads or not len(self._rims):
            return places
        world = self._example.to_world(places)
        outside = np.flatnonzero(~self._example.contains(places))  # these read the nearest paint
        world[outside] = self._example.outline.clamp(world[outside])
        astray = np.flatnonzero(shapely.contains_xy(self.pads.ground, *world.T))
        _, rim, along = self._rims.project(as_points(world[astray]))
        places = places.copy()
        places[astray] = self._example.from_world(as_xy(self._rims.starts[rim] + along * self._rims.boxes.axis[rim]))
        return places

    def anchors(self, points: Floats) -> tuple[Bools, Floats]:
        """Which points of the target are on a pad, and where those should read by the smooth map."""
        pads = self.pads.inverse
        turn = self._example.frame @ self._target.frame.T
        if np.linalg.det(turn) < 0:
            pads = Pads([_mirrored(warp, complex(*turn[:, 0])) for warp in pads.warps])
        world = as_points(self._target.to_world(points))
        places, shares = pads.bend(world, world, REACH)
        return shares == 1, self._example.from_world(as_xy(places[shares == 1]))

    def holds(self, region: Region) -> bool:
        """Whether a region of the example is mostly on pads."""
        if not self.pads:
            return False
        return bool(shapely.contains_xy(self.pads.ground, *self._example.to_world(region.points).T).mean() > HELD_SHARE)

    @cached_property
    def example_share(self) -> float:
        """Of the example's area, which is on pads."""
        floor = self._example.outline.polygon
        return float((self.pads.ground & floor).area / floor.area) if self.pads else 0.0

    @cached_property
    def _rims(self) -> Segments:
        """The edges of the example's pads, where there is other ground beyond them."""
        rims = segments_of(self.pads.ground.boundary & self._example.outline.polygon)
        return Segments(list(as_points(rims).reshape(-1, 2)))


def _mirrored(warp: Warp, turn: complex) -> Warp:
    """A house is not mirrored with its lot, and a smooth map cannot turn over. So that is only told where it is."""
    return replace(warp, images=warp.images.mean() + turn * np.conj(warp.nodes - warp.nodes.mean()))
