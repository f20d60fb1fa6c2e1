"""What an overlay shows, as plain arrays. Points come in world metres, and are kept in Blender units."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from ...core.arrays import Floats
from ...core.geometry.plane import as_xy
from ...core.scene.floor import Floor
from ...core.scene.item import ItemShape, boxes_of

Colour = tuple[float, float, float, float]
Coloured = tuple[NDArray[np.float32], NDArray[np.float32]]  # (n, 3) points and their (n, 4) colours

WHITE = (1.0, 1.0, 1.0, 1.0)
DRAPE_STEPS = 100  # an outline on uneven ground is drawn in this many segments


class Label(NamedTuple):
    point: tuple[float, ...]
    text: str
    colour: Colour


def on_ground(floor: Floor, points: Floats) -> Floats:
    """(n, 3) points on the floor's surface, from (n, 2)."""
    return np.column_stack([points, floor.surface.heights(points)])


def base_of(shape: ItemShape) -> Floats:
    """The (4, 3) lower corners of an item's box."""
    corners = as_xy(boxes_of([shape]).corners()[0])
    return np.column_stack([corners, np.full(4, shape.bottom)])


class Drawing:
    def __init__(self, metres: float) -> None:
        self._metres = metres
        self._lines: dict[float, list[Coloured]] = {}
        self._faces: list[Coloured] = []
        self.labels: list[Label] = []

    def lines(self, paths: Floats, colour: Colour, width: float = 1.5) -> None:
        """(m, 3) points joined in order, or (n, m, 3) for several such paths. `width` is in pixels."""
        ends = np.stack([paths[..., :-1, :], paths[..., 1:, :]], axis=-2)
        self._lines.setdefault(width, []).append(self._coloured(ends, colour))

    def loops(self, rings: Floats, colour: Colour, width: float = 1.5) -> None:
        """Like `lines`, each closed."""
        self.lines(np.concatenate([rings, rings[..., :1, :]], axis=-2), colour, width)

    def outline(self, floor: Floor, colour: Colour, width: float = 3.0) -> None:
        for ring in shapely.get_rings(floor.polygon):
            draped = ring if floor.surface.is_level else ring.segmentize(ring.length / DRAPE_STEPS)
            self.lines(on_ground(floor, shapely.get_coordinates(draped)), colour, width)

    def triangles(self, corners: Floats, colours: ArrayLike) -> None:
        """(n, 3, 3) corners, in one colour or with one for each face or corner. Later ones cover earlier ones."""
        self._faces.append(self._coloured(corners, colours))

    def label(self, point: ArrayLike, text: str, colour: Colour = WHITE) -> None:
        self.labels.append(Label(tuple(np.divide(point, self._metres).tolist()), text, colour))

    def joined_lines(self) -> dict[float, Coloured]:
        """Pairs of points, by the width of their lines."""
        return {width: _joined(batches) for width, batches in sorted(self._lines.items())}

    def joined_faces(self) -> Coloured:
        return _joined(self._faces)

    def _coloured(self, points: Floats, colours: ArrayLike) -> Coloured:
        spread = np.broadcast_to(np.asarray(colours, np.float32), (*points.shape[:-1], 4))
        return (points / self._metres).astype(np.float32).reshape(-1, 3), spread.reshape(-1, 4)


def _joined(batches: list[Coloured]) -> Coloured:
    points, colours = zip((np.empty((0, 3), np.float32), np.empty((0, 4), np.float32)), *batches, strict=True)
    return np.ascontiguousarray(np.concatenate(points)), np.ascontiguousarray(np.concatenate(colours))
