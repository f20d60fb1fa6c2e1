"""Which faces, edges and vertices of a mesh belong to one floor. World metres."""

from functools import cached_property

import numpy as np
import shapely

from ..arrays import Bools, Ints
from ..geometry.indexing import mask_of
from ..geometry.surface import LEVEL
from ..scene.floor import Floor
from .sheet import Domain, Sheet

SINGLE_COVER = 1.1  # faces that cover a floor more often than this include an underside or a ceiling
SLIVER = 0.01  # of the floor's width, by which a face beside it may reach in
MOST_OF = 0.9
HAIR = 1e-5  # of a floor's width: a vertex this near to its outline is on it


class FloorFaces:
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

    def covers_some(self, faces: Ints) -> bool:
        """Whether any of these lie on the floor, and not only beside it or under its walls."""
        if shapely.contains_xy(self.floor.polygon, *self.sheet.points("FACE", faces).T).any():
            return True
        triangles = shapely.polygons(self.sheet.positions[self.sheet.fans(faces), :2])
        return bool(
            shapely.intersects(self.floor.polygon.buffer(-SLIVER * self.floor.polygon.area**0.5), triangles).any()
        )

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
        """The `elements` but those on the floor's outline, which a neighbour may paint too."""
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
            used = mask_of(sheet.count("POINT"), sheet.corners[sheet.corners_of(self.faces)])
            elements = np.flatnonzero(used if domain == "POINT" else used[sheet.edges].all(1))
        if self.whole:
            return elements
        x, y = sheet.points(domain, elements).T
        inside = shapely.intersects_xy(self.floor.polygon.buffer(self._hair), x, y)
        return elements[inside & ~shapely.intersects_xy(self._spared, x, y)]

    def _on_surface(self, faces: Ints) -> Bools:
        """Of faces that lie over each other, those nearest to the floor, which modifiers may have moved."""
        shadows, area = self.sheet.shadows[faces], min(self.floor.polygon.area, self.sheet.box_area)
        counted = np.ones(len(faces), bool)
        if not self.whole:
            counted = shapely.intersects_xy(self.floor.polygon, *self.sheet.points("FACE", faces).T)
        if shadows[counted].sum() <= SINGLE_COVER * area and counted.any():
            return np.ones(len(faces), bool)
        centres = self.sheet.centres[faces]
        gaps = np.abs(centres[:, 2] - self.floor.surface.heights(centres[:, :2]))
        order = np.argsort(gaps)
        enough = np.searchsorted(np.cumsum(shadows[order]), MOST_OF * area)
        return gaps <= 3 * gaps[order[: enough + 1]].max(initial=0) + LEVEL
