"""How a piece stands, and where things rest on it. Metres throughout."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.locator import barycentric
from ..geometry.mesh import Mesh
from ..geometry.transforms import pose
from .pieces import Piece

HOVER, SUNK = 0.03, 0.06  # how far above or into its support an artist leaves a thing
LEVEL = np.cos(np.radians(35))  # things stand on faces no steeper than this
HEADROOM = 0.1  # a smaller gap is the inside of a board
SIDEWAYS = 0.5  # the cost of moving a thing sideways, against that of giving it another height
# A child of a piece is a thing that stands on it, and no part of it, if it is:
INSET = 0.02  # this far inside its edges, unlike a backrest;
SMALLER = 0.5  # on at most this share of its footprint, unlike a shade or table top;
RAISED = 0.2  # and this high, unlike a lamp's stem on its foot.
WRONG_UNIT = 20  # times the size of what it replaces
UNITS = (0.01, 0.001)


@dataclass(frozen=True, eq=False)
class Body:
    """A mesh that faces -Y, with the middle of its base at the origin."""

    mesh: Mesh
    base: Floats  # (3,) where that middle is in the frame of its piece

    @classmethod
    def of(cls, piece: Piece) -> "Body":
        mesh = piece.mesh()
        base = np.array([*mesh.box.mean(0)[:2], mesh.box[0, 2]])
        return cls(Mesh((mesh.vertices - base) * piece.scale, mesh.triangles), base)

    def stance(self, piece: Piece) -> Floats:
        """(4, 4) that turns and moves the body to where a piece of this shape stands."""
        return piece.frame @ pose(self.base, scale=1 / piece.scale)

    def scaled(self, factor: float) -> "Body":
        return Body(Mesh(self.mesh.vertices * factor, self.mesh.triangles), self.base)

    @cached_property
    def size(self) -> Floats:
        return np.ptp(self.mesh.box, axis=0)

    def carries(self, low: Floats, high: Floats) -> bool:
        """Whether a box rests on the body, rather than on the floor beside or under it."""
        spots = (low + high)[:2] / 2 + (high - low)[:2] * np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]]) / 4
        gaps = low[2] - np.concatenate([self.heights(spot)[0] for spot in spots])
        return bool(low[2] > HOVER and ((gaps > -min(SUNK, (high - low)[2] / 2)) & (gaps < HOVER)).any())

    def could_be_loose(self, low: Floats, high: Floats) -> bool:
        """Whether a box is placed like a thing on the body, not like a part of it."""
        inset = (np.maximum(-low, high)[:2] < self.size[:2] / 2 - INSET).all()
        return bool(inset and low[2] > RAISED and np.prod((high - low)[:2]) < SMALLER * np.prod(self.size[:2]))

    def heights(self, spot: Floats) -> tuple[Floats, Bools]:
        """Where a plumb line through `spot` (2,) meets the surface, lowest first, and whether it is level there."""
        corners, normals, low, high = self._faces
        near = ((low <= spot) & (spot <= high)).all(1)
        corners, normals = corners[near], normals[near]
        weights = barycentric(corners, spot[None])
        inside = (weights > -1e-9).all(1)
        heights = (weights * corners[:, :, 2]).sum(1)[inside]
        level = (np.abs(normals[:, 2]) > LEVEL * np.linalg.norm(normals, axis=1))[inside]
        order = np.argsort(heights)
        return heights[order], level[order]

    @cached_property
    def _faces(self) -> tuple[Floats, Floats, Floats, Floats]:
        corners = self.mesh.vertices[self.mesh.triangles]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        seen = np.abs(normals[:, 2]) > 1e-14
        return corners[seen], normals[seen], corners[seen, :, :2].min(1), corners[seen, :, :2].max(1)


def landing(old: Body, new: Body, low: Floats, high: Floats) -> Floats:
    """The shift (3,) that takes a box from the old body to a like place on the new: top to top, shelf to shelf."""
    middle, half, height = (low + high)[:2] / 2, (high - low)[:2] / 2, high[2] - low[2]
    room = np.maximum(new.size[:2] / 2 - half, 0)
    wanted = middle * np.minimum(room / np.maximum(old.size[:2] / 2 - half, 1e-6), 1)
    wanted_height = low[2] * new.size[2] / max(old.size[2], 1e-6)
    on_top = not (old.heights(middle)[0] > low[2] + SUNK).any()
    steps = np.linspace(-1, 1, 5)
    spots = [wanted * share for share in (1, 0.8, 0.6, 0.3)] + [room * (x, y) for x in steps for y in steps]
    best, cheapest = np.array([*wanted, new.size[2]]), np.inf
    for spot in spots:
        if (moved := SIDEWAYS * float(np.linalg.norm(spot - wanted))) >= cheapest:
            continue
        heights, level = new.heights(spot)
        free = np.diff(heights, append=np.inf) > (1e30 if on_top else max(height, HEADROOM))
        for z in heights[level & free & (heights > min(SUNK, new.size[2] / 2))]:
            if (cost := moved + abs(z - wanted_height)) < cheapest:
                best, cheapest = np.array([*spot, z]), cost
    return best - (*middle, low[2])


def likely_unit(size: float, expected: float) -> float:
    """Metres for one unit of a file that states none, given the mesh's size and roughly what it should be."""
    if size < WRONG_UNIT * expected:
        return 1.0
    return min(UNITS, key=lambda unit: abs(np.log(size * unit / expected)))
