"""A target as the solver sees it: what blocks it, and whether a piece can stand at a place."""

from copy import copy
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import Boxes, collides
from ..geometry.indexing import mask_of, rows_of
from ..geometry.plane import Motions, Points, as_xy
from .copies import Copies
from .example import Example
from .openings import door_zones, panes, window_zones
from .pieces import obstacle_boxes
from .stance import AGAINST, BESIDE, GAP_PLAY
from .target import Target
from .walls import Walls

HOLLOW_COST = 2.0  # of a back that spans a hollow wall, where a straight one may be had
ELSEWHERE = 0.35  # floor widths by which a piece must move, unless it turns, to make another layout
ZONE_INSET = 0.8  # a piece's zone is tested at its centre, and this share of the way to its corners


class Site:
    def __init__(self, example: Example, target: Target) -> None:
        self.example, self.floor, self.zones = example, target.floor, target.zones
        self.walls = Walls(target.floor)
        self.doors, self.windows, self.panes = door_zones(self.floor), window_zones(self.floor), panes(self.floor)
        self.obstacles = obstacle_boxes(target.obstacles, target.floor.surface)
        self.width = float(np.sqrt(self.floor.polygon.area))
        self.scale = float(np.sqrt(self.floor.polygon.area / example.floor.polygon.area))
        self.heading = np.exp(1j * self.floor.outline.heading)  # search patterns turn with the floor
        self._shunned = Copies.none()
        self._lattices: dict[float, Points] = {}

    def with_copies(self, copies: Copies) -> "Site":
        """The site with some copies standing on it as obstacles."""
        site = copy(self)
        site.obstacles = Boxes.joined([self.obstacles, self.example.solids_at(copies.piece, copies.motion)[0]])
        return site

    def shunning(self, copies: Copies) -> "Site":
        """The site on which some pieces may not stand as these copies do, so that another layout is found."""
        site = copy(self)
        site._shunned = Copies.joined([self._shunned, copies])
        return site

    def lattice(self, step: float) -> Points:
        """Points all over the floor, about `step` floor widths apart."""
        if step not in self._lattices:
            self._lattices[step] = self.walls.lattice(step * self.width)
        return self._lattices[step]

    def costs(self, pieces: Ints, motions: Motions, sags: Floats) -> Floats:
        """How badly each moved piece keeps its gaps to the walls; infinite where it cannot stand.

        `sags` are the gaps that a hollow wall forces on a straight back.
        """
        costs = self.wall_costs(pieces, motions, sags)
        for row in range(len(self._shunned)):
            costs[self._repeats(pieces, motions, self._shunned[row])] = np.inf
        for test in (self._is_inside, self._is_unblocked, self._is_in_zone):
            alive = np.flatnonzero(np.isfinite(costs))
            costs[alive[~test(pieces[alive], motions[alive])]] = np.inf
        return costs

    def disturbs(self, copies: Copies) -> Bools:
        """Which copies of the example's very own layout meet something here that the example does not have."""
        pieces, motions = copies.piece, copies.motion
        solids, which = self.example.solids_at(pieces, motions)
        covering = collides(solids, self.windows) & ~self.example.covers_window[pieces[which]]
        disturbed = mask_of(len(pieces), which[covering | collides(solids, self.obstacles)])
        if self.walls.closed is not self.walls.edges:
            disturbed |= np.isinf(self.wall_costs(pieces, motions, np.zeros(len(pieces))))
        return disturbed

    def wall_costs(self, pieces: Ints, motions: Motions, sags: Floats) -> Floats:
        rows, which = rows_of(self.example.probes.piece, pieces)
        probes = self.example.probes[rows]
        points = motions[which].points(probes.point)
        gaps = self.walls.edges.nearest(points)[0]
        if not len(self.walls.closed):  # with no wall at all, furniture still keeps to the edge
            gaps[probes.firm & self.example.pieces.hanging[probes.piece]] = np.inf
        elif self.walls.closed is not self.walls.edges:
            gaps[probes.firm] = self.walls.closed.nearest(points[probes.firm])[0]
        growth = np.where(probes.gap <= AGAINST, np.maximum(gaps - probes.gap, 0), np.abs(gaps - probes.gap))
        costs = probes.weight * np.minimum(growth, BESIDE) + HOLLOW_COST * (probes.firm & (growth > GAP_PLAY))
        costs[probes.firm & (growth > GAP_PLAY + sags[which])] = np.inf
        return np.bincount(which, costs, len(pieces)).astype(float)

    def _repeats(self, pieces: Ints, motions: Motions, other: Copies) -> Bools:
        centre, back = self.example.centres[other.piece], self.example.backs[other.piece]
        near = np.abs(motions.points(centre) - other.motion.points(centre)) < ELSEWHERE * self.width
        return (pieces == other.piece) & near & (np.abs(motions.directions(back) - other.motion.directions(back)) < 1)

    def _is_inside(self, pieces: Ints, motions: Motions) -> Bools:
        rows, which = rows_of(self.example.solid_pieces, pieces)
        boxes = self.example.indoors[rows].moved(motions[which])
        outside = collides(boxes, self.walls.edges.boxes)
        outside[~outside] = ~self.walls.contains(boxes.centre[~outside])
        return ~mask_of(len(pieces), which[outside])

    def _is_unblocked(self, pieces: Ints, motions: Motions) -> Bools:
        solids, which = self.example.solids_at(pieces, motions)
        blocked = collides(solids, Boxes.joined([self.doors, self.obstacles]))
        if len(self.windows):
            covering = collides(solids, self.windows)
            covering |= self.example.pieces.hanging[pieces[which]] & collides(solids, self.panes)
            blocked |= covering & ~self.example.curtains[pieces[which]]
        return ~mask_of(len(pieces), which[blocked])

    def _is_in_zone(self, pieces: Ints, motions: Motions) -> Bools:
        if self.zones is None or not len(pieces):
            return np.ones(len(pieces), dtype=bool)
        points, zones = self._zone_samples
        found = self.zones.on_target(as_xy(motions[:, None].points(points[pieces]).ravel())).reshape(len(pieces), -1)
        own = zones[pieces, :1]
        return ((found == own) | (zones[pieces] != own)).all(1)

    @cached_property
    def _zone_samples(self) -> tuple[Points, Ints]:
        """(n, 5) points under each piece, its centre first, and their zones in the example."""
        assert self.zones is not None
        centres = self.example.centres[:, None]
        points = np.hstack([centres, centres + ZONE_INSET * (self.example.boxes.corners() - centres)])
        return points, self.zones.on_example(as_xy(points.ravel())).reshape(points.shape)
