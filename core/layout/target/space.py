"""A target as the solver sees it: what blocks it, and whether a stack can stand at a place."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, collides, collisions
from ...geometry.indexing import mask_of, rows_of, totals
from ...geometry.plane import Motions, Points, as_xy
from ...mapping.pads import Pads
from ..example.colliders import obstacle_colliders
from ..example.example import Example
from ..example.wall_contact import AGAINST, BESIDE, GAP_PLAY
from ..outline.clearances import door_clearances, panes, window_clearances
from ..outline.outline_track import OutlineTrack
from .copies import Copies
from .target import Target

HOLLOW_COST = 2.0  # of a back that spans a hollow wall, where a straight one may be had
PARTED_COST = 0.2  # of an end that leaves its wall at all, so what ran from wall to wall keeps one of its corners
ELSEWHERE = 0.35  # floor widths by which a stack must move, unless it turns, to make another layout
ZONE_INSET = 0.8  # a stack's zone is tested at its centre, and this share of the way to its corners


class TargetSpace:
    """`width` is the root of the floor's area, in metres, and `scale` its ratio to the example's."""

    def __init__(self, example: Example, target: Target) -> None:
        self.example, self.floor, self.zones = example, target.floor, target.zones
        self.pads: Pads | None = None
        self.avoided: Sequence[shapely.Geometry] = ()
        self.outline = OutlineTrack(target.floor)
        self.doors, self.windows, self.panes = (
            door_clearances(self.floor),
            window_clearances(self.floor),
            panes(self.floor),
        )
        self._at_openings = Boxes.joined([self.doors, self.windows, self.panes])
        self.window_stations = self.outline.edges.stations(self.windows.centre)  # of their middles
        self.obstacles = obstacle_colliders(target.obstacles, target.floor.surface)
        self.width = float(np.sqrt(self.floor.polygon.area))
        self.scale = float(np.sqrt(self.floor.polygon.area / example.floor.polygon.area))
        self.heading = np.exp(1j * self.floor.outline.heading)  # search patterns turn with the floor
        self._excluded = Copies.none()
        self._shares_zones = False
        self._lattices: dict[float, Points] = {}

    def round_hardscape(self, pads: Pads, avoided: Sequence[shapely.Geometry]) -> "TargetSpace":
        """The same space with the `pads` that the rest of the layout follows, and what plants keep clear of."""
        space = copy(self)
        space.pads, space.avoided = pads, avoided
        return space

    def with_copies(self, copies: Copies) -> "TargetSpace":
        """The same space with some copies standing on it as obstacles."""
        return self.with_obstacles(self.example.colliders.at(copies.stack, copies.motion)[0])

    def with_obstacles(self, colliders: Boxes) -> "TargetSpace":
        space = copy(self)
        space.obstacles = Boxes.joined([self.obstacles, colliders])
        return space

    def excluding(self, copies: Copies) -> "TargetSpace":
        """The same space, but some stacks may not stand as these copies do, so that another layout is found."""
        space = copy(self)
        space._excluded = Copies.joined([self._excluded, copies])
        return space

    def sharing_zones(self) -> "TargetSpace":
        """The same space, but a stack may stand in any zone in which one of its family stood."""
        space = copy(self)
        space._shares_zones = True
        return space

    def lattice(self, step: float) -> Points:
        """Points all over the floor, about `step` floor widths apart."""
        if step not in self._lattices:
            self._lattices[step] = self.outline.lattice(step * self.width)
        return self._lattices[step]

    def costs(self, stacks: Ints, motions: Motions, sags: Floats) -> Floats:
        """How badly each moved stack keeps its gaps to the walls; infinite where it cannot stand.

        `sags` are the gaps that a hollow wall forces on a straight back.
        """
        costs = self.wall_costs(stacks, motions, sags)
        for row in range(len(self._excluded)):
            costs[self._is_repeat(stacks, motions, self._excluded[row])] = np.inf
        alive = np.flatnonzero(np.isfinite(costs))
        costs[alive[~self.has_room(stacks[alive], motions[alive])]] = np.inf
        return costs

    def has_room(self, stacks: Ints, motions: Motions) -> Bools:
        """Whether each moved stack is on the floor, on ground that suits it, in its zone and in nothing's way."""
        colliders = self.example.colliders
        rows, which = rows_of(colliders.stack, stacks)
        moves = motions[which]
        refused = self._is_outside(colliders.clear_of_walls[rows].moved(moves))
        refused |= self._is_blocked(colliders.boxes[rows].moved(moves), stacks[which])
        fits = ~mask_of(len(stacks), which[refused])
        if not self.floor.surface.is_level:
            fits[fits] = self.suits_ground(stacks[fits], motions[fits])
        if self.zones is not None:
            fits[fits] = self._is_in_zone(stacks[fits], motions[fits])
        return fits

    def suits_ground(self, stacks: Ints, motions: Motions) -> Bools:
        return self.example.ground_limits.allow(self.floor, stacks, motions.points(self.example.centres[stacks]))

    def is_disturbed(self, copies: Copies) -> Bools:
        """Which copies of the example's very own layout meet something here that the example does not have."""
        stacks, motions = copies.stack, copies.motion
        colliders, which = self.example.colliders.at(stacks, motions)
        covering = collides(colliders, self.windows) & ~self.example.covers_window[stacks[which]]
        disturbed = mask_of(len(stacks), which[covering | collides(colliders, self.obstacles)])
        disturbed |= ~self.suits_ground(stacks, motions)
        if self.outline.wall_edges is not self.outline.edges:
            disturbed |= np.isinf(self.wall_costs(stacks, motions, np.zeros(len(stacks))))
        return disturbed

    def wall_costs(self, stacks: Ints, motions: Motions, sags: Floats) -> Floats:
        rows, which = rows_of(self.example.probes.stack, stacks)
        if not len(rows):
            return np.zeros(len(stacks))
        probes = self.example.probes[rows]
        points = motions[which].points(probes.point)
        gaps = self.outline.edges.distances(points)
        if not len(self.outline.wall_edges):  # with no wall at all, furniture still keeps to the edge
            gaps[probes.firm & self.example.stacks.hanging[probes.stack]] = np.inf
        elif self.outline.wall_edges is not self.outline.edges:
            gaps[probes.firm] = self.outline.wall_edges.distances(points[probes.firm])
        if len(sunk := np.flatnonzero((probes.gap < 0) & np.isfinite(gaps))):
            gaps[sunk[~self.outline.contains(points[sunk])]] = 0  # what was sunk into a wall must at least touch one
        growth = np.where(
            probes.gap <= AGAINST, np.maximum(gaps - np.maximum(probes.gap, 0), 0), np.abs(gaps - probes.gap)
        )
        costs = probes.weight * np.minimum(growth, BESIDE) + HOLLOW_COST * (probes.firm & (growth > GAP_PLAY))
        costs += PARTED_COST * (~probes.firm & (probes.gap <= AGAINST) & (growth > GAP_PLAY))
        costs[probes.firm & (growth > GAP_PLAY + sags[which])] = np.inf
        return totals(which, costs, len(stacks))

    def _is_repeat(self, stacks: Ints, motions: Motions, other: Copies) -> Bools:
        centre, back = self.example.centres[other.stack], self.example.backs[other.stack]
        near = np.abs(motions.points(centre) - other.motion.points(centre)) < ELSEWHERE * self.width
        return (stacks == other.stack) & near & (np.abs(motions.directions(back) - other.motion.directions(back)) < 1)

    def _is_outside(self, boxes: Boxes) -> Bools:
        outside = collides(boxes, self.outline.edges.boxes)
        outside[~outside] = ~self.outline.contains(boxes.centre[~outside])
        return outside

    def _is_blocked(self, colliders: Boxes, stacks: Ints) -> Bools:
        """Which colliders, each of a stack, meet an obstacle or what an opening needs kept free."""
        i, j = collisions(colliders, self._at_openings)
        is_door, is_window = j < len(self.doors), j < len(self.doors) + len(self.windows)
        covers = (is_window | self.example.stacks.hanging[stacks[i]]) & ~self.example.may_cover_window[stacks[i]]
        return mask_of(len(colliders), i[is_door | covers]) | collides(colliders, self.obstacles)

    def _is_in_zone(self, stacks: Ints, motions: Motions) -> Bools:
        """Only a group's leader is held to its zone, so that paint never parts a group."""
        fits = np.ones(len(stacks), dtype=bool)
        rows = np.flatnonzero(self.example.groups.leader_of[stacks] == stacks)
        if self.zones is None or not len(rows):
            return fits
        points, zones = (each[stacks[rows]] for each in self._zone_samples)
        found = self.zones.on_target(as_xy(motions[rows, None].points(points).ravel())).reshape(len(rows), -1)
        if self._shares_zones:
            families = self.example.roles.families
            fits[rows] = np.isin(families[stacks[rows]] + 1j * found[:, 0], families + 1j * self._zone_samples[1][:, 0])
        else:
            fits[rows] = ((found == zones[:, :1]) | (zones != zones[:, :1])).all(1)
        return fits

    @cached_property
    def _zone_samples(self) -> tuple[Points, Ints]:
        """(n, 5) points under each stack, its centre first, and their zones in the example."""
        assert self.zones is not None
        centres = self.example.centres[:, None]
        points = np.hstack([centres, centres + ZONE_INSET * (self.example.layout_boxes.corners() - centres)])
        return points, self.zones.on_example(as_xy(points.ravel())).reshape(points.shape)
