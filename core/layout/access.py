"""Which pieces a person can walk up to from the door."""

from functools import cached_property

import numpy as np
import shapely

from ..arrays import Bools, Ints
from ..geometry.boxes import Boxes
from ..geometry.indexing import mask_of
from ..scene.floor import Floor
from .copies import Copies
from .example import Example
from .openings import door_zones
from .site import Site

PATH_WIDTH = 0.5  # metres
WITHIN_REACH = 0.1  # from the edge of the path
HEADROOM = 1.7  # what hangs higher is walked under


class Paths:
    """The ways from a floor's doors between the things that are always there."""

    def __init__(self, floor: Floor, obstacles: Boxes) -> None:
        self._open = floor.polygon.buffer(-PATH_WIDTH / 2, quad_segs=3).difference(_kept_off(obstacles))
        self._entries = door_zones(floor, PATH_WIDTH).polygons()

    def reach(self, boxes: Boxes, solids: Boxes) -> Bools:
        """Which boxes lie by a path between the solids, from the one door, if any, that leads to most of them."""
        paths = shapely.get_parts(self._open.difference(_kept_off(solids)))
        entered = (
            shapely.intersects(self._entries[:, None], paths) if len(self._entries) else np.eye(len(paths), dtype=bool)
        )
        paths, entered = paths[entered.any(0)], entered[:, entered.any(0)]
        shapely.prepare(paths)
        reached = entered @ shapely.dwithin(paths[:, None], boxes.polygons(), PATH_WIDTH / 2 + WITHIN_REACH)
        return reached[reached.sum(1).argmax()] if len(reached) else np.zeros(len(boxes), dtype=bool)


class Access:
    """Compares layouts of some pieces with the example."""

    def __init__(self, example: Example, pieces: Ints) -> None:
        self.example, self.pieces = example, pieces

    def unreached(self, site: Site, copies: Copies, paths: Paths | None = None) -> Ints:
        """The pieces that could be walked up to in the example, and here cannot."""
        if not site.floor.doors or not len(copies):
            return np.empty(0, dtype=int)
        solids = self.example.solids_at(copies.piece, copies.motion)[0]
        copies = copies[self._reached[copies.piece]]
        boxes = self.example.boxes[copies.piece].moved(copies.motion)
        return copies.piece[~(paths or Paths(site.floor, site.obstacles)).reach(boxes, solids)]

    @cached_property
    def _reached(self) -> Bools:
        example = self.example
        standing = self.pieces[~example.pieces.flat[self.pieces] & ~example.pieces.hanging[self.pieces]]
        solids = example.solids[np.isin(example.solid_pieces, self.pieces)]
        return mask_of(len(example), standing[Paths(example.floor, solids[:0]).reach(example.boxes[standing], solids)])


def _kept_off(solids: Boxes) -> shapely.Geometry:
    """Where the middle of a path cannot run."""
    solids = solids[(solids.high > 0) & (solids.low < HEADROOM)]
    return shapely.geometrycollections(solids.polygons()).buffer(PATH_WIDTH / 2, quad_segs=3)
