"""All solids of a scene, and what has been worked out about them, which the surveys of its floors share."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.mesh import Mesh, merged
from ..geometry.shadows import shadow_of
from ..geometry.surface import Surface
from ..scene.item import ItemShape
from .clumps import split_solid
from .ground import HEADROOM, SAME_LEVEL, close_cracks
from .measure import Body, Ruler
from .rooms import Walls
from .sections import Faces
from .solids import Solid

SPREAD = 1.2  # m; a smaller mesh is never split into clumps
FLAT = 0.08  # m; nor is a flatter one, such as the planks of a floor


class Deck:
    """The lowest broad sheet of a solid's level faces overhead: a ceiling, or the floor above."""

    def __init__(self, solid: Solid, level: float) -> None:
        mesh = merged(solid.parts)
        a, b, c = (mesh.vertices[:, 2][corner] for corner in mesh.triangles.T)
        triangles = mesh.triangles[(a > level + HEADROOM) & (np.abs(a - b) + np.abs(a - c) < SAME_LEVEL)]
        first, second, third = (mesh.vertices[corner] for corner in triangles.T)
        (ux, uy, _), (vx, vy, _) = (second - first).T, (third - first).T
        _, layers = np.unique(np.round(first[:, 2] / SAME_LEVEL), return_inverse=True)
        areas = np.bincount(layers, np.abs(ux * vy - uy * vx) / 2, minlength=1)
        layer = int((areas >= areas.max() / 2).argmax())
        self.area = float(areas[layer])
        self.height = float(first[layers == layer, 2].min(initial=np.inf) - level)
        self._mesh = Mesh(mesh.vertices, triangles[layers == layer])

    @cached_property
    def shadow(self) -> shapely.Geometry:
        return close_cracks(shadow_of(self._mesh))


class Surroundings:
    def __init__(self, solids: Iterable[Solid]) -> None:
        self.solids = [solid for solid in solids if not solid.hidden]
        self.lows = np.reshape([solid.low for solid in self.solids], (-1, 3))
        self.highs = np.reshape([solid.high for solid in self.solids], (-1, 3))
        self.ruler = Ruler()
        self._items: dict[tuple[Solid, ...], ItemShape] = {}
        self._faces: dict[tuple[Solid, float], Faces] = {}
        self._decks: dict[tuple[Solid, float], Deck] = {}
        self._walls: dict[tuple[frozenset[Solid], float], Walls] = {}
        self._clumps: dict[Solid, list[Solid]] = {}

    def near(self, polygon: shapely.Geometry, reach: float) -> list[Solid]:
        """The visible solids whose bounds come within reach of the polygon's, at any height."""
        low, high = np.reshape(polygon.bounds, (2, 2)) + np.array([[-reach], [reach]])
        (x0, y0, z0), (x1, y1, _) = self.lows.T, self.highs.T
        found = (x0 <= high[0]) & (y0 <= high[1]) & (x1 >= low[0]) & (y1 >= low[1]) & np.isfinite(x0 + y0 + z0)
        return [self.solids[index] for index in np.flatnonzero(found)]

    def around(self, low: Floats, high: Floats) -> list[Solid]:
        """The visible solids whose bounds hold all of a box, seen from above."""
        found = ((self.lows[:, :2] <= low) & (self.highs[:, :2] >= high)).all(1)
        return [self.solids[index] for index in np.flatnonzero(found)]

    def measure(self, wholes: Iterable[Sequence[Solid]]) -> list[ItemShape]:
        """One item for each list of solids, in the frame of the first."""
        keys = list(map(tuple, wholes))
        new = [key for key in keys if key not in self._items]
        bodies = [Body(key[0].name, key[0].matrix, tuple(part for s in key for part in s.parts)) for key in new]
        self._items.update(zip(new, self.ruler.measure(bodies), strict=True))
        return [self._items[key] for key in keys]

    def each(self, solids: Sequence[Solid]) -> dict[Solid, ItemShape]:
        """Each solid measured by itself."""
        return dict(zip(solids, self.measure(zip(solids, strict=True)), strict=True))

    def faces(self, solid: Solid, level: float) -> Faces:
        if (solid, level) not in self._faces:
            self._faces[solid, level] = Faces.of(solid.parts, level)
        return self._faces[solid, level]

    def deck(self, solid: Solid, level: float) -> Deck:
        if (solid, level) not in self._decks:
            self._decks[solid, level] = Deck(solid, level)
        return self._decks[solid, level]

    def walls(self, solids: Sequence[Solid], level: float) -> Walls:
        key = frozenset(solids), level
        if key not in self._walls:
            self._walls[key] = Walls(Faces.joined([self.faces(solid, level) for solid in solids]))
        return self._walls[key]

    def clumps(self, solid: Solid, item: ItemShape, ground: Surface) -> list[Solid]:
        """The separate things in one mesh; none if it is one thing, or if the artist has said what it is."""
        if solid not in self._clumps:
            is_spread = item.size.max() > SPREAD and item.top - item.bottom > FLAT
            is_plain = solid.is_one_mesh and not (solid.children or solid.mark or solid.clump)
            stands_on_one_foot = item.base is not None and item.base.length < item.size.max()
            self._clumps[solid] = (
                split_solid(solid, ground) if is_spread and is_plain and not stands_on_one_foot else []
            )
        return self._clumps[solid]
