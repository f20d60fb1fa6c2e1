"""An outline as a person sees it: its corners, its edges and the way its walls run. World coordinates, any unit."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.transforms import QUARTER, rotation, wrapped
from .corners import simplified, split_at_corners

# Lengths, as shares of the outline's size, which does not change when it is turned.
NOISE = 1e-5  # single-precision coordinates are no straighter than this
FINE = 1e-3  # curves are followed this closely
DETAIL = 0.035  # a bump lower than this makes no corner: 22 cm in a room of 4 by 5 m
MARGIN = 1e-6  # clamped points stay this far inside

SILL = 0.25  # nor, in a small room, does one lower than this share of a door's width
DETAIL_OF_WIDTH = 0.2  # in a narrow outline the detail shrinks to this share of its mean width
MOST_VERTICES = 400  # a ring with more is followed less closely
MOST_HOLES = 32  # only the largest holes count in a mapping; points are kept out of all
WALL_SPREAD = np.radians(3)  # walls this nearly parallel or square run the same way
RIVAL_SHARE = 0.5  # a second direction counts if it has this share of the first one's walls
LEAST_AGREEMENT = 0.26  # an outline is round if no direction has this share of its walls (a 16-gon has a quarter)
ROUND = 0.01  # and they lean toward none by more than this


@dataclass(frozen=True, eq=False)
class Outline:
    polygon: shapely.Polygon  # the true outline, with holes
    doors: Floats = field(default_factory=lambda: np.empty((0, 2, 2)))  # (k, 2, 2): the ends of each door
    axis: float = 0.0  # the angle of the object's own X axis, which breaks ties

    @cached_property
    def centroid(self) -> Floats:
        """The (2,) centre of area."""
        return shapely.get_coordinates(self.polygon.centroid)[0]

    @cached_property
    def size(self) -> float:
        """Twice the distance from the centroid to the farthest vertex: a rectangle's diagonal."""
        return 2 * float(np.hypot(*(shapely.get_coordinates(self.polygon.exterior) - self.centroid).T).max())

    @cached_property
    def diagonal(self) -> float:
        """The diagonal of the bounding box along the main walls."""
        return float(np.hypot(*np.ptp(self.rings[0] @ rotation(self.directions[0]), axis=0)))

    @cached_property
    def rings(self) -> list[Floats]:
        """Closed (n, 2) rings without needless vertices, the outer one first, each with the floor on its left."""
        outer, *holes = shapely.get_rings(shapely.orient_polygons(self.polygon))
        holes.sort(key=lambda hole: -round(hole.length / self.size, 5))
        return [self._thinned(shapely.get_coordinates(ring)) for ring in [outer, *holes[:MOST_HOLES]]]

    @cached_property
    def ring_edges(self) -> list[list[Floats]]:
        """For each of `rings`, the polylines from corner to corner."""
        width = 4 * self.polygon.area / self.polygon.exterior.length
        door = np.hypot(*np.diff(self.doors, axis=1).T).min() if len(self.doors) else 0.0
        detail = np.clip(SILL * door, DETAIL * self.size, 2.5 * DETAIL * self.size)
        detail = max(min(detail, DETAIL_OF_WIDTH * width), NOISE * self.size)
        return [split_at_corners(ring, detail) for ring in self.rings]

    @cached_property
    def edges(self) -> list[Floats]:
        """The (n, 2) polylines from each corner to the next, with the floor on their left. A circle has none."""
        return [edge for edges in self.ring_edges for edge in edges]

    @cached_property
    def seen_rings(self) -> list[Floats]:
        """`rings` without their sills and bevels."""
        return [
            np.vstack([edges[0][:1], *(edge[1:] for edge in edges)]) if edges else ring
            for ring, edges in zip(self.rings, self.ring_edges, strict=True)
        ]

    @cached_property
    def corners(self) -> Floats:
        """The (n, 2) corners. That of a small bevel is where its two walls would meet."""
        return np.reshape([edge[0] for edge in self.edges], (-1, 2))

    @cached_property
    def directions(self) -> list[float]:
        """The one or two angles along and across which most walls run, each within an eighth turn of `axis`."""
        steps = np.diff(self.rings[0], axis=0)
        lengths, angles = np.hypot(*steps.T), np.arctan2(steps[:, 1], steps[:, 0])
        apart = np.abs(wrapped(angles[:, None] - angles, QUARTER))
        agreement = np.maximum(1 - apart / WALL_SPREAD, 0) @ lengths / lengths.sum()
        if agreement.max() < LEAST_AGREEMENT and abs(lengths @ np.exp(4j * angles)) < ROUND * lengths.sum():
            return [self.axis]
        turns = wrapped(angles - self.axis, QUARTER)
        order = np.lexsort([np.abs(turns), -np.round(lengths / self.size, 4), -np.round(agreement, 4)])
        rivals = order[(apart[order[0], order] > 3 * WALL_SPREAD) & (agreement[order] > RIVAL_SHARE * agreement.max())]
        return [self.axis + float(turns[wall]) for wall in (order[0], *rivals[:1])]

    @cached_property
    def heading(self) -> float:
        """The main direction that points along the outline's length to its heavier end, so that it turns with it."""
        angles = self.directions[0] + QUARTER * np.array([0, 1, -1, 2])
        reach = (self.rings[0] - self.centroid) @ np.array([np.cos(angles), np.sin(angles)]) / self.size
        behind, length = -reach.min(0), np.ptp(reach, axis=0)
        aside = behind[[1, 3, 0, 2]]
        return float(angles[np.lexsort(-np.round([aside, behind, length], 4))[0]])

    def clamp(self, points: Floats) -> Floats:
        """The nearest (n, 2) points that are strictly inside the true outline."""
        points = np.array(points, dtype=float).reshape(-1, 2)
        shapely.prepare(self.polygon)
        outside = ~shapely.contains_xy(self.polygon, points[:, 0], points[:, 1])
        if outside.any():
            links = shapely.shortest_line(self._inset, shapely.points(points[outside]))
            points[outside] = shapely.get_coordinates(links)[::2]
        return points

    @cached_property
    def _inset(self) -> shapely.Geometry:
        """The polygon less a hair, prepared for many queries."""
        margin = min(MARGIN * self.size, 0.1 * self.polygon.area / self.polygon.length)
        inset = self.polygon.buffer(-margin, join_style="mitre")
        if inset.is_empty:
            inset = self.polygon.point_on_surface()
        shapely.prepare(inset)
        return inset

    def _thinned(self, ring: Floats) -> Floats:
        """A closed ring that starts at its vertex farthest from the centroid and keeps those that shape it."""
        offsets = ring[:-1] - self.centroid
        bearings = np.arctan2(offsets[:, 1], offsets[:, 0]) - self.axis
        reach = np.hypot(*offsets.T)
        farthest = np.flatnonzero(reach > reach.max() - NOISE * self.size)
        start = farthest[np.cos(bearings[farthest] - 1).argmax()]  # one radian is no line of symmetry
        ring = np.vstack([ring[start:-1], ring[: start + 1]])
        kept, tolerance = simplified(ring, NOISE * self.size), FINE * self.size
        while len(kept) > MOST_VERTICES:
            kept, tolerance = simplified(ring, tolerance), 2 * tolerance
        if len(kept) < 4:  # thinner than the tolerance
            kept = np.unique(np.linspace(0, len(ring) - 1, MOST_VERTICES).astype(int))
        return ring[kept]
