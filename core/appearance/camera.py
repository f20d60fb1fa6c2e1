"""Finds what each pixel shows of a mesh, in NumPy, so that a picture needs no GPU and no render job."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import expand
from ..geometry.mesh import Mesh
from ..geometry.vectors import TINY

TURN, TILT = np.radians(32), np.radians(22)  # from the front right, a little above
FILL = 0.92  # of the picture's side
CHUNK = 20_000  # triangles drawn at once, which bounds the memory
DEPTH_STEPS = 1024  # to a pixel's width; depth and triangle then fit one integer, whose maximum is the nearest
NOTHING = np.iinfo(np.int64).min


class Fragments(NamedTuple):
    """The nearest point of a mesh in each pixel that it covers."""

    pixels: Ints  # (n,) row * side + column, from the bottom left
    triangles: Ints  # (n,)
    depths: Floats  # (n,) in pixels; more is nearer


class Camera:
    """Looks at a mesh without perspective, and frames it in a square of `side` pixels."""

    def __init__(self, mesh: Mesh, side: int, turn: float = TURN) -> None:
        right = np.array([np.cos(turn), np.sin(turn), 0])
        eye = np.array([np.sin(turn) * np.cos(TILT), -np.cos(turn) * np.cos(TILT), np.sin(TILT)])
        self.side, self.axes = side, np.array([right, np.cross(eye, right), eye])  # rows: right, up, to the eye
        seen, self._triangles = self.axes @ mesh.vertices.T, mesh.triangles
        used = seen[:, np.bincount(mesh.triangles.ravel(), minlength=len(mesh.vertices)) > 0]
        low, high = used.min(1), used.max(1)
        self._scale = FILL * side / max((high - low)[:2].max(), 1e-12)
        self._shift = side / 2 - self._scale * (low + high) / 2
        self._seen = (seen * self._scale + self._shift[:, None]).astype(np.float32)

    def fragments(self, behind: Floats | None = None) -> Fragments:
        """Of what lies deeper than `behind` (side * side,), if that is given."""
        nearest = np.full(self.side**2, NOTHING)
        for start in range(0, len(self._triangles), CHUNK):
            pixels, triangles, depths = self._covered(self._triangles[start : start + CHUNK])
            codes = ((depths * DEPTH_STEPS).astype(np.int64) << 32) + (triangles + start)
            np.maximum.at(
                nearest, pixels, codes if behind is None else np.where(depths < behind[pixels], codes, NOTHING)
            )
        pixels = np.flatnonzero(nearest != NOTHING)
        codes = nearest[pixels]
        return Fragments(pixels, codes & 0xFFFFFFFF, (codes >> 32).astype(np.float32) / DEPTH_STEPS)

    def weights(self, fragments: Fragments) -> Floats:
        """(n, 3) barycentric, of each fragment in its triangle."""
        corners = self._triangles.take(fragments.triangles, axis=0).T
        x, y = (self._seen[axis].take(corners) - at for axis, at in enumerate(self._centres(fragments)))
        areas = np.abs([x[a] * y[b] - x[b] * y[a] for a, b in ((1, 2), (2, 0), (0, 1))]) + TINY
        return (areas / areas.sum(0)).T

    def points(self, fragments: Fragments) -> Floats:
        """(n, 3) in the mesh's coordinates."""
        return (np.column_stack([*self._centres(fragments), fragments.depths]) - self._shift) / self._scale @ self.axes

    def _centres(self, fragments: Fragments) -> list[Floats]:
        return [place.astype(np.float32) + 0.5 for place in np.divmod(fragments.pixels, self.side)[::-1]]

    def _covered(self, triangles: Ints) -> Fragments:
        """Every pixel of every triangle, row by row."""
        upwards = np.take_along_axis(triangles, self._seen[1].take(triangles).argsort(1), 1)
        face, y = _centres_between(*self._seen[1].take(upwards[:, ::2].T))
        low, middle, high = (self._seen.take(corner, axis=1) for corner in upwards.take(face, axis=0).T)
        level = y.astype(np.float32) + 0.5

        def crossing(a: Floats, b: Floats) -> Floats:
            """Column and depth."""
            return a[::2] + (b[::2] - a[::2]) * np.clip((level - a[1]) / np.maximum(b[1] - a[1], 1e-9), 0, 1)

        one, other = crossing(low, high), np.where(level < middle[1], crossing(low, middle), crossing(middle, high))
        left, right = np.where(one[0] < other[0], [one, other], [other, one])
        span, x = _centres_between(left[0], right[0])
        slopes = (right[1] - left[1]) / np.maximum(right[0] - left[0], 1e-9)
        depths = left[1].take(span) + slopes.take(span) * (x.astype(np.float32) + 0.5 - left[0].take(span))
        return Fragments((y * self.side).take(span) + x, face.take(span), depths)


def _centres_between(low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Every pixel whose centre lies in each interval, as (interval, pixel)."""
    first = np.ceil(low - 0.5).astype(np.int32)
    owner, place = expand(np.ceil(high - 0.5).astype(np.int32) - first)
    return owner, first.take(owner) + place
