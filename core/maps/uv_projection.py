"""A UV map as a projection from above, which lays a texture on any other floor at the same size."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..geometry.transforms import rotation
from ..scene.floor import Floor


class UvProjection(NamedTuple):
    """From points in a floor's frame, in metres, to UVs."""

    linear: Floats  # (2, 2) by row: how the UVs change along each axis
    middle: Floats  # (2,) the UVs at the frame's origin

    @classmethod
    def fitted(cls, corners: Floats, uvs: Floats) -> "UvProjection":
        """To (n, 3, 2) triangles and their UVs. It is that of the triangle of median density, so seams do not count."""
        sides, steps = corners[:, 1:] - corners[:, :1], uvs[:, 1:] - uvs[:, :1]
        areas = np.abs(np.linalg.det(sides))
        rows = np.flatnonzero(areas >= np.median(areas[areas > 0]))  # rounding tells on small triangles
        rows = rows[np.argsort(np.abs(np.linalg.det(steps[rows])) / areas[rows], kind="stable")]
        covered = np.cumsum(areas[rows])
        row = rows[np.searchsorted(covered, covered[-1] / 2)]
        linear = np.linalg.solve(sides[row], steps[row])
        return cls(linear, uvs[row, 0] - corners[row, 0] @ linear)

    def uvs(self, points: Floats) -> Floats:
        """At (n, 2) points of the frame."""
        return points @ self.linear + self.middle


def in_frame(floor: Floor, points: Floats) -> Floats:
    """(..., 2) world points from the middle of a floor, along and across its sides, so that planks follow walls."""
    return (points - floor.outline.centroid) @ rotation(floor.outline.directions[0])


def out_of_frame(floor: Floor, points: Floats) -> Floats:
    """The reverse of `in_frame`."""
    return points @ rotation(floor.outline.directions[0]).T + floor.outline.centroid
