"""What the hardscape meets on one target: which way round that lies, its street, and what stands on it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...geometry.plane import Points, as_points, as_xy
from ...geometry.warp import Warp
from ...mapping.alignment import as_ranked, rank_alignments
from ...mapping.mapper import Mapper
from ...mapping.pads import Pads
from ...scene.items.fenced_boundary import WIDEST_GATEWAY
from ..example.colliders import obstacle_colliders
from ..outline.clearances import door_clearances
from ..outline.outline_track import OutlineTrack
from ..target.layout_map import PAD_REACH, rigid_motion
from ..target.target import Target
from .frontage import FACES, facing_street, marked_frontage, misses_street
from .hardscape import Frontage

UNMOVED = 0.005  # metres


class Setting:
    """`before` and `after` are the outlines of the example and the target, and `streets` their frontages."""

    def __init__(self, before: OutlineTrack, frontage: Frontage | None, target: Target) -> None:
        self.before, self.after, self.floor = before, OutlineTrack(target.floor), target.floor
        street = marked_frontage(self.after)
        streets = (frontage, street) if frontage and street else None
        ranked = rank_alignments(before.floor.outline, self.floor.outline)
        choices = [as_ranked(target.alignment, ranked)] if target.alignment else facing_street(ranked, streets)
        self.alignment, self.has_alternatives = choices[target.alternative % len(choices)], len(choices) > 1
        # An artist who has turned the lot away from its street wants the house turned too.
        self.streets = streets if misses_street(self.alignment, streets) <= FACES else None
        self.rigid = rigid_motion(before.floor, self.floor, self.alignment)
        self.is_same = self.alignment.exact and not self.alignment.mirrored
        standing = obstacle_colliders(target.obstacles, self.floor.surface).polygons()
        self.obstacles = shapely.union_all([*standing, *map(shapely.Polygon, self.floor.polygon.interiors)])
        shapely.prepare(self.obstacles)

    @cached_property
    def blocked(self) -> shapely.Geometry:
        """For a structure: the obstacles, and the way in at each gate."""
        doors = door_clearances(self.floor)
        return shapely.union_all([self.obstacles, *doors[2 * doors.half.real < WIDEST_GATEWAY].polygons()])

    def mapped(self, points: Points, placed: Sequence[Warp]) -> Points:
        """Where points of the example belong by the forest, drawn along with what is `placed` already."""
        places = as_points(self._mapper.map(as_xy(points))[0])
        return Pads(placed).bend(points, places, PAD_REACH * np.sqrt(self.floor.polygon.area))[0]

    def is_as_in_example(self, warp: Warp) -> bool:
        return self.is_same and bool(np.abs(warp.images - self.rigid.points(warp.nodes)).max() < UNMOVED)

    @cached_property
    def _mapper(self) -> Mapper:
        return Mapper(self.before.floor.outline, self.floor.outline, self.alignment)
