"""Finds what stands on a piece that is about to be swapped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.floors.solids import Solid
from ...core.geometry.mesh import merged
from ...core.geometry.transforms import transformed
from ...core.library.pieces import Piece
from ...core.library.standing import HOVER, SUNK, Body
from .geometry import Geometry, read_solids
from .shapes import read_piece

MOST_OVERHANG = 12  # a shade may cover this many times the area of its stem or foot; a ceiling covers more


class Rider(NamedTuple):
    roots: list[bpy.types.Object]  # the thing itself, then what is stacked on it
    low: Floats  # (3,) of the thing's box, in the frame of the body under it
    high: Floats


class Surroundings:
    """The scene before a swap, in metres."""

    def __init__(self, context: bpy.types.Context, geometry: Geometry) -> None:
        self._geometry = geometry
        self._solids = read_solids(context.scene, context.view_layer, geometry)
        self._objects = {solid: obj for obj, solid in self._solids.items()}
        self._shown = [solid for solid in self._solids.values() if not solid.hidden and (solid.high > solid.low).any()]
        self._low = np.array([solid.low for solid in self._shown]).reshape(-1, 3)
        self._high = np.array([solid.high for solid in self._shown]).reshape(-1, 3)
        self._bounds: dict[Solid, Floats] = {}

    def own_parts(self, objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
        """A hierarchy without the things that stand on it and were parented to it, such as a lamp on a desk."""
        if len(objects) == 1:
            return list(objects)
        piece = read_piece(self._geometry, objects[0].name, objects)
        whole, own = Body.of(piece), list(objects)
        for obj in objects[1:]:
            if obj not in own or obj not in self._solids or obj.parent not in objects:
                continue
            family = {self._objects[member] for member in self._solids[obj].family()}
            box = self._box(self._solids[obj], whole.stance(piece))
            if box is None or not whole.could_be_loose(*box):
                continue
            rest = [other for other in own if other not in family]
            under = read_piece(self._geometry, objects[0].name, rest)
            if under.parts and self._rests(self._solids[obj], Body.of(under), under):
                own = rest
        return own

    def riders(self, objects: Sequence[bpy.types.Object], body: Body, piece: Piece) -> list[Rider]:
        """What stands on these objects, which make up `piece`."""
        stance = body.stance(piece)
        corners = transformed(stance, body.mesh.box)
        taken = {self._solids[obj] for obj in objects if obj in self._solids}
        riders = []
        for solid in self._over(np.array([corners.min(0), corners.max(0)]), taken):
            box = self._box(solid, stance)
            if solid not in taken and box is not None and body.carries(*box):
                stack = [solid]
                taken.update(solid.family())
                for below in stack:
                    for above in self._over(self._family_bounds(below), taken):
                        if above not in taken:
                            stack.append(above)
                            taken.update(above.family())
                riders.append(Rider([self._objects[each] for each in stack], *box))
        return riders

    def hangs(self, objects: Sequence[bpy.types.Object], body: Body, piece: Piece) -> bool:
        """Whether something is right above the piece and nothing right under it, as with a ceiling lamp."""
        x, y, bottom = body.stance(piece)[:3, 3]
        top, own = bottom + body.size[2], {self._solids.get(obj) for obj in objects}
        plumb = ((self._low[:, :2] <= (x, y)) & (self._high[:, :2] >= (x, y))).all(1)

        def meets(height: float) -> Iterable[Solid]:
            rows = np.flatnonzero(plumb & (self._low[:, 2] - SUNK <= height) & (height <= self._high[:, 2] + SUNK))
            for solid in (self._shown[row] for row in rows if self._shown[row] not in own and self._shown[row].parts):
                if (np.abs(Body(merged(solid.parts), np.zeros(3)).heights(np.array([x, y]))[0] - height) < SUNK).any():
                    yield solid

        # A book on a table is above it too, but a ceiling is wider than its lamp.
        wider = any((solid.high - solid.low)[:2].min() > body.size[:2].max() for solid in meets(top))
        return wider and not any(meets(bottom))

    def _rests(self, solid: Solid, body: Body, piece: Piece) -> bool:
        box = self._box(solid, body.stance(piece))
        return box is not None and body.carries(*box)

    def _over(self, box: Floats, taken: set[Solid]) -> list[Solid]:
        """The largest hierarchies that start within a box (2, 3) or just on top of it, and are centred over it."""
        low, high = box

        def fits(lows: Floats, highs: Floats) -> np.ndarray:
            middles = (lows + highs)[..., :2] / 2
            inside = ((middles >= low[:2]) & (middles <= high[:2])).all(-1)
            narrow = (highs - lows)[..., :2].prod(-1) <= MOST_OVERHANG * (high - low)[:2].prod()
            return inside & narrow & (lows[..., 2] > low[2] + 1e-3) & (lows[..., 2] < high[2] + HOVER)

        found = []
        for solid in (self._shown[row] for row in np.flatnonzero(fits(self._low, self._high))):
            if solid in taken or not solid.parts:
                continue
            while solid.parent and solid.parent not in taken and fits(*self._family_bounds(solid.parent)):
                solid = solid.parent
            found.append(solid)
        return sorted(dict.fromkeys(found), key=lambda solid: self._family_bounds(solid)[0, 2])

    def _family_bounds(self, root: Solid) -> Floats:
        """(2, 3) lowest and highest corner in the world."""
        if root not in self._bounds:
            solid = [each for each in root.family() if not each.hidden and (each.high > each.low).any()] or [root]
            self._bounds[root] = np.array([np.min([s.low for s in solid], 0), np.max([s.high for s in solid], 0)])
        return self._bounds[root]

    @staticmethod
    def _box(root: Solid, stance: Floats) -> tuple[Floats, Floats] | None:
        inverse = np.linalg.inv(stance)
        points = [transformed(inverse @ at, mesh.vertices) for solid in root.family() for mesh, at in solid.parts]
        return (np.concatenate(points).min(0), np.concatenate(points).max(0)) if points else None
