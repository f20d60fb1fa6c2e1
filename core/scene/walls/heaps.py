"""Gathers the objects that are flush with an outline: into heaps that touch, and into courses of one height."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.graphs import connected
from ...geometry.indexing import members_of
from ...geometry.polygons import hull_of
from ..dimensions import FOOT, HANGING, SAME_LEVEL, TRIM_TOUCH
from ..names import Named, named_as
from ..objects import SceneObject
from .depths import Depths


@dataclass(frozen=True, eq=False)
class Heap:
    """One or more flush objects, measured together. Heights are over the floor."""

    objects: list[SceneObject]
    depths: Depths
    bottom: float
    top: float

    @classmethod
    def joined(cls, several: Sequence["Heap"]) -> "Heap":
        return cls(
            [obj for heap in several for obj in heap.objects],
            Depths.joined(heap.depths for heap in several),
            min(heap.bottom for heap in several),
            max(heap.top for heap in several),
        )

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def stands(self) -> bool:
        return self.bottom < HANGING

    @cached_property
    def covered(self) -> shapely.Geometry:
        return hull_of(self.depths.points[:, :2])

    @property
    def middle(self) -> Floats:
        return shapely.get_coordinates(self.covered.centroid)[0]

    @cached_property
    def width(self) -> float:
        return 2 * float(shapely.minimum_bounding_radius(self.covered))

    @cached_property
    def named(self) -> set[Named]:
        return {kind for obj in self.objects if (kind := named_as(obj.name))}


def touching_heaps(heaps: Sequence[Heap]) -> list[Heap]:
    """Those that touch each other as one, such as a frame with its leaf and handle."""
    if not heaps:
        return []
    covered = np.array([heap.covered for heap in heaps])
    bottoms, tops, widths = np.array([(heap.bottom, heap.top, heap.width) for heap in heaps]).T
    a, b = shapely.STRtree(covered).query(covered, "dwithin", TRIM_TOUCH)
    touch = (bottoms[a] < tops[b] + TRIM_TOUCH) & (bottoms[b] < tops[a] + TRIM_TOUCH)
    is_low = tops < HANGING  # a skirting board touches every door and all that stands along it
    is_foot = is_low & (widths < FOOT)
    is_furniture = np.array(["FURNITURE" in heap.named for heap in heaps])
    touch &= ~is_foot[a] & ~is_foot[b] & (is_low[a] == is_low[b]) & (is_furniture[a] == is_furniture[b])
    labels = connected(len(heaps), a[touch], b[touch])
    return [Heap.joined([heaps[row] for row in rows]) for rows in members_of(labels)]


def courses_of(heaps: Sequence[Heap]) -> list[Heap]:
    """Those that begin and end at the same heights as one, such as the lengths of a skirting board."""
    if not heaps:
        return []
    heights, rows = np.unique(np.round([(heap.bottom, heap.top) for heap in heaps], 3), axis=0, return_inverse=True)
    points = shapely.points(heights)
    labels = connected(len(points), *shapely.STRtree(points).query(points, "dwithin", SAME_LEVEL))[rows.ravel()]
    return [Heap.joined([heaps[row] for row in members]) for members in members_of(labels)]
