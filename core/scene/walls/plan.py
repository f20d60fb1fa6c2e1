"""What walls cover from above: their cuts at several heights, filled, and their lintels."""

from functools import cached_property

import shapely

from ...geometry.polygons import grown, is_wider, overlap
from .gaps import Gap, find_gaps
from .sections import HIGH, LOW, MIDDLE, SKIN, UPPER, Faces, Section

NARROWEST_ROOM = 0.7  # m
THICKEST_WALL = 1.5  # m
UNDER_TOP = 0.023  # m below the top of low walls, at which their lintels are cut
WIDEST_RECESS = 2.5  # m; anything longer that juts out overhead is a cornice or a soffit


class WallPlan:
    """Of some walls, for all the floors that they bound. Every area here includes the skin."""

    def __init__(self, faces: Faces) -> None:
        self.faces = faces
        heights = [height for height in (LOW, MIDDLE, UPPER) if height < faces.top]
        self.cuts = [faces.section(height) for height in heights]
        self.overhead = faces.section(min(HIGH, faces.top - UNDER_TOP))
        self.has_thickness = all(cut.is_closed for cut in self.cuts)

    @cached_property
    def standing(self) -> shapely.Geometry:
        """All that a person would walk into."""
        return shapely.union_all([self._filled(cut) for cut in self.cuts])

    @cached_property
    def lintels(self) -> list[shapely.MultiPolygon]:
        """What spans a gap overhead."""
        standing, overhead = grown(self.standing, SKIN / 10), self._filled(self.overhead)
        polygons = shapely.get_parts(overhead - standing)
        polygons = polygons[shapely.area(polygons) > SKIN * NARROWEST_ROOM]
        outlines = shapely.boundary(polygons)
        free = shapely.length(shapely.difference(outlines, grown(standing, SKIN / 10)))
        spans = (free > 0.6 * shapely.length(outlines)) | (free < WIDEST_RECESS)
        return [overlap(polygon, overhead) for polygon in grown(polygons[spans], SKIN / 5)]

    @cached_property
    def covered(self) -> shapely.Geometry:
        return shapely.union_all([self.standing, *self.lintels])

    @cached_property
    def gaps(self) -> list[Gap]:
        return find_gaps(self.covered)

    def _filled(self, cut: Section) -> shapely.Geometry:
        skin = shapely.union_all(grown(shapely.get_parts(cut.lines), SKIN))
        polygons = shapely.get_parts(skin)
        hollows = shapely.get_parts(shapely.union_all(shapely.polygons(shapely.get_exterior_ring(polygons))) - skin)
        return shapely.union_all([skin, *(hollow for hollow in hollows if self._is_material(hollow, cut))])

    def _is_material(self, hollow: shapely.Polygon, cut: Section) -> bool:
        if not is_wider(hollow, NARROWEST_ROOM):
            return True
        return self.has_thickness and not is_wider(hollow, THICKEST_WALL) and cut.encloses(hollow.point_on_surface())
