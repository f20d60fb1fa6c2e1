"""A floor's outline as furniture meets it: how far away it is, and how a straight back rests against it."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.boxes import SLACK, Boxes
from ...geometry.plane import Points, as_points, as_xy, least_twist, turns_along
from ...geometry.segments import Segments, Track
from ...scene.floor import Floor

SHARP = np.radians(25)  # a smaller bend is part of a curved wall, as in a circle of 16 sides
FACET = 0.003  # metres of play for a back on a curve that is made of flat faces
LEAST_SAG = 1e-9  # metres; less is only rounding
OPEN_REACH = 0.02  # how closely the open sides follow the outline
WIDEST_COLUMN = 1.5  # metres from corner to corner
ALONG_BACK = np.linspace(-0.5, 0.5, 7)[:, None]  # shares of its width at which a back is held against the wall
MOST_CELLS = 400_000  # in the bounding box of a lattice, which a thin winding floor hardly fills


class OutlineTrack:
    """The true outline, cut at its sharp corners into straight or curved runs that have the floor on their left."""

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        shapely.prepare(floor.polygon)
        rings = shapely.get_rings(shapely.orient_polygons(floor.polygon))
        self.rings = [self.canonical_ring(ring) for ring in rings]
        self.edges = Track([run for ring in self.rings for run in _runs(ring)])
        self.wall_edges: Segments = self.edges  # the edges that are not open sides
        if floor.open_sides is not None and not floor.open_sides.is_empty:
            rest = shapely.get_parts(floor.polygon.boundary.difference(floor.open_sides.buffer(OPEN_REACH)))
            self.wall_edges = Segments([as_points(line.coords) for line in rest if line.length > 4 * OPEN_REACH])

    @cached_property
    def walls(self) -> Segments:
        """The edges that are not those of a column."""
        is_wide = [np.abs(ring - ring[0]).max() > WIDEST_COLUMN for ring in self.rings]
        return Segments(
            [self.rings[0], *(ring for ring, wide in zip(self.rings[1:], is_wide[1:], strict=True) if wide)]
        )

    def contains(self, points: Points) -> Bools:
        return shapely.contains_xy(self.floor.polygon, points.real, points.imag)

    def signed_distances(self, points: Points) -> Floats:
        """From the outline; negative off the floor."""
        return self.edges.nearest(points)[0] * np.where(self.contains(points), 1, -1)

    def clamp(self, points: Points) -> Points:
        return as_points(self.floor.outline.clamp(as_xy(points)))

    def twists(self, boxes: Boxes) -> Points:
        """The least turn that would make each box square to the nearest edge."""
        return least_twist(self.edges.boxes.axis[self.edges.nearest(boxes.centre)[1]] * boxes.axis.conj())

    def inset(self, points: Points, margins: Floats) -> Points:
        """The points, with those that are off the floor or too near its edge moved in."""
        distances, index = self.edges.nearest(points)
        inside = self.contains(points)
        rows = np.flatnonzero(~inside | (distances < margins))
        feet = self.edges.at(self.edges.stations(points[rows]))
        inward = np.where(distances[rows] > SLACK, turns_along(points[rows] - feet) * np.where(inside[rows], 1, -1), 0)
        moved = points.copy()
        moved[rows] = feet + margins[rows] * np.where(inward, inward, 1j * self.edges.boxes.axis[index[rows]])
        return moved

    def lattice(self, step: float, reach: float = 0.0) -> Points:
        """The points of a square grid on the floor or within reach of it. The grid turns and moves with the floor."""
        heading = np.exp(1j * self.floor.outline.heading)
        ring = as_xy(self.rings[0] / heading)
        step = max(step, float(np.sqrt(np.ptp(ring, axis=0).prod() / MOST_CELLS)))
        counts = np.ceil(np.round(np.ptp(ring, axis=0) / step, 6))
        x, y = (step * (np.arange(count) - (count - 1) / 2) for count in counts)
        points = (complex(*(ring.min(0) + ring.max(0)) / 2) + (x[:, None] + 1j * y).ravel()) * heading
        inside = self.contains(points)
        if reach:
            inside |= self.edges.nearest(points)[0] < reach
        return points[inside] if inside.any() else self.clamp(points[:1])

    def back_against(self, stations: Floats, widths: Any) -> tuple[Points, Points, Floats]:
        """Where the middle of a straight back of some width rests, its outward normal, and its gap to a hollow wall."""
        edges, run = self.edges, self.edges.run_of(stations)
        first, last = edges.first[run], edges.last[run]
        stations = stations.clip(first, last)
        arcs = widths = np.maximum(widths, SLACK)
        for _ in range(2):  # a curved wall is longer than the back that spans it, by about 3 (sag / width)**2
            behind = edges.at((stations + ALONG_BACK * arcs).clip(first, last))
            outward, middle = -1j * turns_along(behind[-1] - behind[0]), behind[len(behind) // 2]
            sags = ((middle - behind) * outward.conj()).real.max(0)
            if not (sags > LEAST_SAG).any():
                break
            arcs = widths * (1 + 4 * (sags / widths) ** 2)
        sags = sags + np.minimum(sags, FACET)
        return middle - outward * sags, outward, sags

    def canonical_ring(self, ring: shapely.LinearRing) -> Points:
        """A closed ring without needless vertices, from a start that does not depend on how it was modelled."""
        points = as_points(ring.coords)[:-1]
        outline = self.floor.outline
        ahead = ((points - complex(*outline.centroid)) * np.exp(-1j * (outline.heading + 1))).real
        start = ahead.argmax()
        line = shapely.linestrings(as_xy(np.concatenate([points[start:], points[: start + 1]])))
        return as_points(line.simplify(SLACK / 2).coords)


def _runs(ring: Points) -> list[Points]:
    steps = np.diff(ring)
    corners = np.flatnonzero(np.abs(np.angle(steps * np.roll(steps, 1).conj())) > SHARP)
    twice = np.concatenate([ring[:-1], ring])
    if not len(corners):  # go round a little further, so that a back can rest across the seam
        return [twice[: len(ring) + len(ring) // 4]]
    return [twice[a : b + 1] for a, b in zip(corners, [*corners[1:], corners[0] + len(steps)], strict=True)]
