"""Which stacks a person can walk up to from the door."""

from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import mask_of
from ...scene.floor import Floor
from ..example.example import Example
from ..outline.clearances import door_clearances
from ..target.copies import Copies
from ..target.space import TargetSpace

PATH_WIDTH = 0.5  # metres
WITHIN_REACH = 0.1  # from the edge of the path
HEADROOM = 1.7  # what hangs higher is walked under
NOOK = 1.0  # square metres of path; a smaller part of the floor that is closed off, as behind a sofa, is not missed


class Paths:
    """The ways from a floor's doors between the stacks that are always there."""

    def __init__(self, floor: Floor, obstacles: Boxes) -> None:
        self._open = floor.polygon.buffer(-PATH_WIDTH / 2, quad_segs=3).difference(_kept_off(obstacles))
        self._entries = door_clearances(floor, PATH_WIDTH).polygons()

    def reach(self, boxes: Boxes, colliders: Boxes) -> Bools:
        """Which boxes lie by a path between the colliders, from the one door, if any, that leads to most of them."""
        paths = shapely.get_parts(self._open.difference(_kept_off(colliders)))
        entered = (
            shapely.intersects(self._entries[:, None], paths) if len(self._entries) else np.eye(len(paths), dtype=bool)
        )
        paths, entered = paths[entered.any(0)], entered[:, entered.any(0)]
        shapely.prepare(paths)
        reached = entered @ shapely.dwithin(paths[:, None], boxes.polygons(), PATH_WIDTH / 2 + WITHIN_REACH)
        return reached[reached.sum(1).argmax()] if len(reached) else np.zeros(len(boxes), dtype=bool)

    def closed_off(self, colliders: Boxes) -> int:
        """How many parts of the floor the colliders cut off from the largest."""
        areas = shapely.area(shapely.get_parts(self._open.difference(_kept_off(colliders))))
        return max(int((areas > NOOK).sum()) - 1, 0)


class Access:
    """Compares layouts of some stacks with the example."""

    def __init__(self, example: Example, stacks: Ints) -> None:
        self.example, self.stacks = example, stacks

    def unreached(self, space: TargetSpace, copies: Copies, paths: Paths | None = None) -> Ints:
        """The stacks that could be walked up to in the example, and here cannot."""
        if not space.floor.doors or not len(copies):
            return np.empty(0, dtype=int)
        colliders = self.example.colliders.at(copies.stack, copies.motion)[0]
        copies = copies[self._reached[copies.stack]]
        boxes = self.example.layout_boxes[copies.stack].moved(copies.motion)
        return copies.stack[~(paths or Paths(space.floor, space.obstacles)).reach(boxes, colliders)]

    def hindrances(self, space: TargetSpace, copies: Copies, paths: Paths) -> int:
        """How many stacks cannot be walked up to, and how many more parts of the floor are closed off than before."""
        closed_off = paths.closed_off(self.example.colliders.at(copies.stack, copies.motion)[0])
        return len(self.unreached(space, copies, paths)) + (closed_off and max(closed_off - self._closed_off, 0))

    @cached_property
    def _colliders(self) -> Boxes:
        return self.example.colliders.boxes[np.isin(self.example.colliders.stack, self.stacks)]

    @cached_property
    def _closed_off(self) -> int:
        return Paths(self.example.floor, self._colliders[:0]).closed_off(self._colliders)

    @cached_property
    def _reached(self) -> Bools:
        example = self.example
        standing = self.stacks[example.stacks.standing[self.stacks]]
        colliders = self._colliders
        return mask_of(
            len(example), standing[Paths(example.floor, colliders[:0]).reach(example.layout_boxes[standing], colliders)]
        )


def _kept_off(colliders: Boxes) -> shapely.Geometry:
    """Where the middle of a path cannot run."""
    colliders = colliders[(colliders.high > 0) & (colliders.low < HEADROOM)]
    return shapely.geometrycollections(colliders.polygons()).buffer(PATH_WIDTH / 2, quad_segs=3)
