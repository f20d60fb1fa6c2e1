"""The places worth trying for a group: along the walls, about the floor, and beside what it belongs to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import Table, expand, rows_of
from ...geometry.plane import Motions, Points, least_twist, sunflower, turns_along
from ..example.wall_contact import AGAINST, PARALLEL
from ..target.copies import Copies
from ..target.space import TargetSpace
from .middles import floor_middles

MOST_STATIONS = 500  # on a long outline the step grows, but stays fine around the preferred places
CORNER_PLAY = np.array([0.0, 0.006, 0.02, 0.045])  # metres; few corners are quite square
NEARBY = np.concatenate([[0], sunflower(24)])
QUARTERS = np.array([1, 1j, -1, -1j])
WALL_INFLUENCE = 1.0  # metres from a wall within which furniture that was square to one stays so
PARTNER_OFFSETS = np.array([-0.6, -0.3, -0.1, 0.0, 0.1, 0.2, 0.35, 0.6, 1.0])  # metres away from a partner
NEARER_SHARES = np.array([0.55, 0.65, 0.75, 0.85])  # of the way from a far partner, for a floor that is less deep
NUDGES = np.array([0, -0.03, 0.03, -0.08, 0.08])  # metres along a wall
PARTNER_TURNS = np.exp(2j * np.pi * np.arange(12) / 12)


@dataclass(frozen=True, eq=False)
class Candidates(Table):
    motion: Motions
    sag: Floats  # the gap that a hollow wall forces on the group's back
    cost: Floats  # of standing there on the empty floor, once that has been tested

    @classmethod
    def untested(cls, motions: Motions, sags: Floats | float = 0.0) -> "Candidates":
        return cls(motions, np.zeros(len(motions)) + sags, np.zeros(len(motions)))


class CandidateFinder:
    """Proposes motions for some stacks that move as one. The first stack is the most important.

    The `anchor` is the one whose back is put to a wall: the widest against one, else the widest beside one.
    """

    def __init__(self, space: TargetSpace, stacks: Ints) -> None:
        self.space, self.stacks, example = space, stacks, space.example
        self.mirrorings = [False, True] if example.mirrorable[stacks].all() else [False]
        self.contact, self.boxes = example.contact[stacks], example.layout_boxes[stacks]
        self.pivot = self.boxes.centre[0]
        self._corners = self.boxes.corners()
        self.radius = float(np.abs(self._corners - self.pivot).max())
        self.wall_bound = bool(self.contact.against.any())
        score = self.contact.width * self.contact.beside * np.where(self.contact.against, 1e3, 1)
        self.anchor = int(np.round(score, 4).argmax()) if self.contact.beside.any() else None

    def along_walls(self, preferred: Motions, step: float) -> Candidates:
        """Places that do not depend on other groups. `preferred` are motions of the first stack."""
        if self.anchor is None:
            return Candidates.untested(preferred[:0])
        even = self._even_stations(preferred, step)
        stations = [np.concatenate([even, self._corner_stations(mirrored)]) for mirrored in self.mirrorings]
        return self._against_walls(np.concatenate(stations), np.repeat(self.mirrorings, [len(s) for s in stations]))

    def free_standing(self, preferred: Motions, step: float) -> Candidates:
        """Places anywhere on the floor, with no gap to a wall enforced, for a stack that no wall can take."""
        motions = self.on_floor(preferred, step).motion
        return Candidates.untested(motions, np.inf)

    def beside(self, partners: Copies) -> Candidates:
        """Places by copies that the group belongs to: as in the example, or moved round or away from them."""
        example = self.space.example
        same = partners.motion
        if True not in self.mirrorings:
            same = same.with_mirroring(False, self.pivot, example.backs[self.stacks[0]])
        found = [Candidates.untested(same)]
        if self.anchor is not None:
            stations = self.space.outline.edges.stations(same.points(self.contact.foot[self.anchor]))
            found.append(self._against_walls((stations[:, None] + NUDGES).ravel(), same.mirrored.repeat(len(NUDGES))))
        if not self.wall_bound:
            pivots = partners.motion.points(example.centres[partners.stack])
            away = same.points(self.pivot) - pivots
            around = np.concatenate([np.ones(len(PARTNER_OFFSETS)), np.repeat(PARTNER_TURNS[1:], 2)])
            offsets = np.concatenate([PARTNER_OFFSETS, np.tile([0.1, 0.3], len(PARTNER_TURNS) - 1)])
            places = pivots[:, None] + around * (away[:, None] + turns_along(away)[:, None] * offsets)
            turns = same.turn[:, None] * around
            found.append(Candidates.untested(Motions.taking(self.pivot, places, turns, same.mirrored[:, None])))
            far, nearer = np.nonzero(np.abs(away)[:, None] * (NEARER_SHARES - 1) < PARTNER_OFFSETS.min())
            places = pivots[far] + away[far] * NEARER_SHARES[nearer]
            found.append(Candidates.untested(Motions.taking(self.pivot, places, same.turn[far], same.mirrored[far])))
        return Candidates.joined(found)

    def _against_walls(self, stations: Floats, mirrored: Bools) -> Candidates:
        """With the anchor's back at stations of the walls, as far from them as it was."""
        contact = self.contact[self.anchor]
        feet, outward, sags = self.space.outline.back_against(stations, contact.width)
        turns = outward * np.where(mirrored, contact.normal, np.conj(contact.normal))
        return Candidates.untested(Motions.taking(contact.foot, feet, turns, mirrored), sags)

    @cached_property
    def _walls(self) -> tuple[Floats, Floats]:
        """The first and the last stations of the walls that are long enough for the anchor."""
        edges = self.space.outline.edges
        long_enough = edges.last - edges.first > self.contact.width[self.anchor] / 2
        return edges.first[long_enough], edges.last[long_enough]

    def _even_stations(self, preferred: Motions, step: float) -> Floats:
        """Even steps along every wall, the preferred places, and the middles of the windows."""
        edges, (first, last) = self.space.outline.edges, self._walls
        coarse = max(step, (last - first).sum() / MOST_STATIONS)
        counts = np.ceil(np.round((last - first) / coarse / 2, 6)).astype(int)
        wall, place = expand(2 * counts - 1)
        even = (first + last)[wall] / 2 + coarse * (place + 1 - counts[wall])
        fine_steps = np.arange(-12, 13) * coarse / 8 if coarse > 2 * step else 0
        own = edges.stations(preferred.points(self.contact.foot[self.anchor]))[:, None] + fine_steps
        return np.concatenate([even, own.ravel(), self.space.window_stations])

    def _corner_stations(self, mirrored: bool) -> Floats:
        """Those that put the group into a corner, or as far from one as it was."""
        foot, normal = self.contact.foot[self.anchor], self.contact.normal[self.anchor]
        forward = 1j * normal * (-1 if mirrored else 1)
        probes = self.space.example.probes
        rows = rows_of(probes.stack, self.stacks)[0]
        extents = ((self._corners - foot) * np.conj(forward)).real
        along = ((probes.point[rows] - foot) * np.conj(forward)).real
        stations = []
        for sign, ends in zip((-1, 1), self._walls, strict=True):
            extent = (sign * extents).max()
            kept = (sign * along + probes.gap[rows])[sign * along > extent - AGAINST]
            margins = np.concatenate([extent + CORNER_PLAY, kept[np.abs(kept - extent) > CORNER_PLAY[1]]])
            stations.append((ends[:, None] - sign * margins).ravel())
        return np.concatenate(stations)

    def on_floor(self, preferred: Motions, step: float) -> Candidates:
        """Around the preferred places and all over the floor, in every quarter turn."""
        space, example = self.space, self.space.example
        preferred_places = preferred.points(self.pivot)
        reach = max(0.8, self.radius / 2, space.width / 25)
        points = np.concatenate(
            [
                (preferred_places[:, None] + reach * space.heading * NEARBY).ravel(),
                floor_middles(space.outline),
                space.lattice(step),
            ]
        )
        distances, index = space.outline.edges.nearest(points)
        roomy = distances > min(self.boxes.half[0].real, self.boxes.half[0].imag) - 0.01
        points, distances, wall_axes = points[roomy], distances[roomy], space.outline.edges.boxes.axis[index[roomy]]

        own_wall = example.outline.edges.boxes.axis[example.outline.edges.nearest(np.array([self.pivot]))[1][0]]
        square = least_twist(own_wall * self.boxes.axis[0].conj()).real > PARALLEL
        found = []
        for mirrored in self.mirrorings:
            turns = preferred.with_mirroring(mirrored, self.pivot, example.backs[self.stacks[0]]).turn
            wall = np.conj(own_wall) if mirrored else own_wall
            turns = turns[np.abs(points[:, None] - preferred_places).argmin(1)]
            if square:
                main = space.heading * np.conj(wall)
                indoors = np.where(least_twist(main * turns.conj()).real > np.cos(0.35), main, turns)
                turns = np.where(distances < self.radius + WALL_INFLUENCE, wall_axes * np.conj(wall), indoors)
            found.append(Motions.taking(self.pivot, points[:, None], turns[:, None] * QUARTERS, mirrored))
        return Candidates.untested(Motions.joined(found))


def cells(points: Points, directions: Points, size: float) -> Ints:
    """A number that poses share if they are much the same."""
    keys = np.round(points.real / size + 0.01) * 1e6 + np.round(points.imag / size + 0.01)
    return np.unique(keys * 8 + np.round(np.angle(directions) / (np.pi / 2) + 0.01) % 4, return_inverse=True)[1]
