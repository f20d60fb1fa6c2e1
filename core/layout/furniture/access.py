"""Which stacks a person can walk up to from the door."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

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

    def between(self, colliders: Boxes) -> NDArray[Any]:
        """The separate parts of the floor where the middle of a path can run between some colliders."""
        return shapely.get_parts(self._open.difference(_kept_off(colliders)))

    def reach(self, boxes: Boxes, parts: NDArray[Any]) -> Bools:
        """Which boxes lie by some such parts, from the one door, if any, that leads to most of them."""
        entered = (
            shapely.intersects(self._entries[:, None], parts) if len(self._entries) else np.eye(len(parts), dtype=bool)
        )
        parts, entered = parts[entered.any(0)], entered[:, entered.any(0)]
        shapely.prepare(parts)
        reached = entered @ shapely.dwithin(parts[:, None], boxes.polygons(), PATH_WIDTH / 2 + WITHIN_REACH)
        return reached[reached.sum(1).argmax()] if len(reached) else np.zeros(len(boxes), dtype=bool)


class Access:
    """Compares layouts of some stacks with the example."""

    def __init__(self, example: Example, stacks: Ints) -> None:
        self.example, self.stacks = example, stacks

    def unreached(self, space: TargetSpace, copies: Copies) -> Ints:
        """The stacks that could be walked up to in the example, and here cannot."""
        paths = Paths(space.floor, space.obstacles)
        return self._unreached(space, copies, paths, self._between(paths, copies))

    def hinders(self, stacks: Ints) -> bool:
        """Whether some stacks bear on the paths at all, as rugs and most lamps do not."""
        colliders = self.example.colliders
        return bool(_is_in_the_way(colliders.boxes)[np.isin(colliders.stack, stacks)].any())

    def hindrances(self, space: TargetSpace, copies: Copies, paths: Paths) -> int:
        """How many stacks cannot be walked up to, and how many more parts of the floor are closed off than before."""
        parts = self._between(paths, copies)
        closed_off = count_closed_off(parts)
        newly_closed_off = max(closed_off - self._closed_off, 0) if closed_off else 0
        return len(self._unreached(space, copies, paths, parts)) + newly_closed_off

    def _between(self, paths: Paths, copies: Copies) -> NDArray[Any]:
        return paths.between(self.example.colliders.at(copies.stack, copies.motion)[0])

    def _unreached(self, space: TargetSpace, copies: Copies, paths: Paths, parts: NDArray[Any]) -> Ints:
        if not space.floor.doors or not len(copies):
            return np.empty(0, dtype=int)
        copies = copies[self._reached[copies.stack]]
        return copies.stack[~paths.reach(self.example.layout_boxes[copies.stack].moved(copies.motion), parts)]

    @cached_property
    def _in_example(self) -> tuple[Paths, NDArray[Any]]:
        colliders = self.example.colliders.boxes[np.isin(self.example.colliders.stack, self.stacks)]
        paths = Paths(self.example.floor, colliders[:0])
        return paths, paths.between(colliders)

    @cached_property
    def _closed_off(self) -> int:
        return count_closed_off(self._in_example[1])

    @cached_property
    def _reached(self) -> Bools:
        example, (paths, parts) = self.example, self._in_example
        standing = self.stacks[example.stacks.standing[self.stacks]]
        return mask_of(len(example), standing[paths.reach(example.layout_boxes[standing], parts)])


def count_closed_off(parts: NDArray[Any]) -> int:
    """How many parts of a floor are cut off from the largest."""
    return max(int((shapely.area(parts) > NOOK).sum()) - 1, 0)


def _is_in_the_way(colliders: Boxes) -> Bools:
    return (colliders.high > 0) & (colliders.low < HEADROOM)


def _kept_off(colliders: Boxes) -> shapely.Geometry:
    """Where the middle of a path cannot run."""
    colliders = colliders[_is_in_the_way(colliders)]
    return shapely.geometrycollections(colliders.polygons()).buffer(PATH_WIDTH / 2, quad_segs=3)
