"""A mesh seen from above: which of its elements belong to a floor, and where they lie. World metres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import expand
from ..geometry.surface import LEVEL
from ..scene.floor import Floor

Domain = Literal["POINT", "EDGE", "FACE", "CORNER"]

ONE_LAYER = 1.1  # faces that cover a floor more often than this include an underside or a ceiling
MOST_OF = 0.9
HAIR = 1e-5  # of a floor's width: a vertex this near to its outline is on it
INTO_FACE = 0.05  # a corner with paint of its own is read this far towards the middle of its face


@dataclass(frozen=True, eq=False)
class Sheet:
    positions: Floats  # (vertices, 3)
    edges: Ints  # (edges, 2)
    corners: Ints  # (corners,) their vertices
    starts: Ints  # (faces,) the first corner of each
    shadows: Floats  # (faces,) their areas seen from above; 0 for a wall

    @classmethod
    def joined(cls, sheets: Sequence["Sheet"]) -> "Sheet":
        """Several as one, their elements in order."""
        if len(sheets) == 1:
            return sheets[0]
        vertices = np.cumsum([0, *(len(sheet.positions) for sheet in sheets)])
        corners = np.cumsum([0, *(len(sheet.corners) for sheet in sheets)])
        return cls(
            np.concatenate([sheet.positions for sheet in sheets]),
            np.concatenate([sheet.edges + vertices[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.corners + vertices[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.starts + corners[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.shadows for sheet in sheets]),
        )

    def count(self, domain: Domain) -> int:
        return len({"POINT": self.positions, "EDGE": self.edges, "FACE": self.starts, "CORNER": self.corners}[domain])

    @cached_property
    def sizes(self) -> Ints:
        """(faces,) how many corners each has."""
        return np.diff(self.starts, append=len(self.corners))

    @cached_property
    def faces(self) -> Ints:
        """(corners,) the face of each."""
        return np.repeat(np.arange(len(self.starts), dtype=np.int32), self.sizes)

    @cached_property
    def centres(self) -> Floats:
        """(faces, 3)."""
        sums = [np.add.reduceat(axis.take(self.corners), self.starts) for axis in self.positions.T]
        return np.column_stack(sums) / self.sizes[:, None]

    @cached_property
    def box_area(self) -> float:
        return float(np.ptp(self.positions[:, 0]) * np.ptp(self.positions[:, 1]))

    def corners_of(self, faces: Ints) -> Ints:
        runs, places = expand(self.sizes[faces])
        return self.starts[faces][runs] + places

    def widths(self, faces: Ints) -> Floats:
        """About how far it is across each face: the side of a square as far round, so a sliver counts as wide."""
        corners = self.corners_of(faces)
        face = self.faces[corners]
        following = self.starts[face] + (corners + 1 - self.starts[face]) % self.sizes[face]
        sides = self.positions[self.corners[following], :2] - self.positions[self.corners[corners], :2]
        return np.add.reduceat(np.hypot(*sides.T), np.cumsum(self.sizes[faces]) - self.sizes[faces]) / 4

    def points(self, domain: Domain, elements: Ints | slice) -> Floats:
        """The (n, 2) places of some elements."""
        if domain == "POINT":
            return self.positions[elements, :2]
        if domain == "FACE":
            return self.centres[elements, :2]
        if domain == "EDGE":
            return self.positions[self.edges[elements], :2].mean(1)
        vertices = self.positions[self.corners[elements], :2]
        return vertices + INTO_FACE * (self.centres[self.faces[elements], :2] - vertices)

    def overlapping(self, polygon: shapely.Geometry) -> Ints:
        """The faces whose boxes overlap that of a polygon."""
        low, high = np.reshape(polygon.bounds, (2, 2))
        lows, highs = self._boxes
        return np.flatnonzero((lows[0] < high[0]) & (lows[1] < high[1]) & (highs[0] > low[0]) & (highs[1] > low[1]))

    @cached_property
    def _boxes(self) -> tuple[list[Floats], list[Floats]]:
        x, y = (axis.take(self.corners) for axis in self.positions.T[:2])
        lows, highs = ([end.reduceat(axis, self.starts) for axis in (x, y)] for end in (np.minimum, np.maximum))
        return lows, highs


class Plot:
    """The part of a sheet that is one floor: never its walls, its underside or its neighbours."""

    def __init__(self, sheet: Sheet, floor: Floor, whole: bool, spared: shapely.Polygon | None = None) -> None:
        """If not `whole`, the floor is only a part of the sheet. Nothing in the polygon `spared` belongs to it."""
        self.sheet, self.floor, self.whole = sheet, floor, whole
        self._hair = HAIR * floor.polygon.area**0.5
        self._spared = spared.buffer(self._hair) if spared and spared.dwithin(floor.polygon, self._hair) else None
        self._elements: dict[Domain, Ints] = {}

    @cached_property
    def faces(self) -> Ints:
        """Those that lie under some of the floor."""
        faces = np.arange(self.sheet.count("FACE")) if self.whole else self.sheet.overlapping(self.floor.polygon)
        faces = faces[self.sheet.shadows[faces] > 0]
        if not self.whole:
            reach = self.floor.polygon.buffer(self._hair)
            near = ~shapely.intersects_xy(reach, *self.sheet.points("FACE", faces).T)
            far = shapely.distance(reach, shapely.points(self.sheet.points("FACE", faces[near])))
            faces = np.delete(faces, np.flatnonzero(near)[far > 2 * self.sheet.widths(faces[near])])
        return faces[self._on_surface(faces)]

    @property
    def is_covered(self) -> bool:
        """Whether the sheet holds about all of the floor, as it does not if a modifier mirrors it."""
        return bool(self.sheet.shadows[self.faces].sum() >= MOST_OF * self.floor.polygon.area)

    def elements(self, domain: Domain) -> Ints:
        """Those that take the floor's paint, in order."""
        if domain not in self._elements:
            self._elements[domain] = self._find(domain)
        return self._elements[domain]

    def own(self, domain: Domain) -> Ints:
        """The `elements` but those on the outline of a lot, which a neighbour may paint too."""
        elements = self.elements(domain)
        if self.whole:
            return elements
        core = self.floor.polygon.buffer(-2 * self._hair)
        return elements[shapely.contains_xy(core, *self.sheet.points(domain, elements).T)]

    def _find(self, domain: Domain) -> Ints:
        sheet = self.sheet
        if self.whole and len(self.faces) == sheet.count("FACE"):
            return np.arange(sheet.count(domain), dtype=np.int32)
        if domain in ("FACE", "CORNER"):
            elements = self.faces if domain == "FACE" else sheet.corners_of(self.faces)
        else:
            used = np.zeros(sheet.count("POINT"), bool)
            used[sheet.corners[sheet.corners_of(self.faces)]] = True
            elements = np.flatnonzero(used if domain == "POINT" else used[sheet.edges].all(1))
        if self.whole:
            return elements
        x, y = sheet.points(domain, elements).T
        inside = shapely.intersects_xy(self.floor.polygon.buffer(self._hair), x, y)
        return elements[inside & ~shapely.intersects_xy(self._spared, x, y)]

    def _on_surface(self, faces: Ints) -> Bools:
        """Of several layers of faces, the one nearest to the floor, which modifiers may have moved."""
        shadows, area = self.sheet.shadows[faces], min(self.floor.polygon.area, self.sheet.box_area)
        counted = np.ones(len(faces), bool)
        if not self.whole:
            counted = shapely.intersects_xy(self.floor.polygon, *self.sheet.points("FACE", faces).T)
        if shadows[counted].sum() <= ONE_LAYER * area and counted.any():
            return np.ones(len(faces), bool)
        centres = self.sheet.centres[faces]
        gaps = np.abs(centres[:, 2] - self.floor.surface.heights(centres[:, :2]))
        order = np.argsort(gaps)
        enough = np.searchsorted(np.cumsum(shadows[order]), MOST_OF * area)
        return gaps <= 3 * gaps[order[: enough + 1]].max(initial=0) + LEVEL
