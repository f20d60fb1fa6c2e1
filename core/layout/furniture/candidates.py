"""The places worth trying for a group: along the walls, about the floor, and beside what it belongs to."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.indexing import Table
from ...geometry.plane import Motions, Points, least_twist, sunflower, turns_along
from ..example.wall_contact import AGAINST, PARALLEL
from ..target.copies import Copies
from ..target.space import TargetSpace
from .middles import floor_middles, window_middles

MOST_STATIONS = 500  # on a long outline the step grows, but stays fine around the preferred places
CORNER_PLAY = np.array([0.0, 0.006, 0.02, 0.045])  # metres; few corners are quite square
NEARBY = np.concatenate([[0], sunflower(24)])
QUARTERS = np.array([1, 1j, -1, -1j])
WALL_INFLUENCE = 1.0  # metres from a wall within which furniture that was square to one stays so
PARTNER_OFFSETS = np.array([-0.6, -0.3, -0.1, 0.0, 0.1, 0.2, 0.35, 0.6, 1.0])  # metres away from a partner
NEARER_SHARES = np.array([0.55, 0.65, 0.75, 0.85])  # of the way from a far partner, for a floor that is less deep
PARTNER_TURNS = np.exp(2j * np.pi * np.arange(12) / 12)


@dataclass(frozen=True, eq=False)
class Candidates(Table):
    motion: Motions
    sag: Floats  # the gap that a hollow wall forces on the group's back

    @classmethod
    def loose(cls, motions: Motions) -> "Candidates":
        return cls(motions, np.zeros(len(motions)))


class CandidateFinder:
    """Proposes motions for some stacks that move as one. The first stack is the most important.

    The `anchor` is the one whose back is put to a wall: the widest against one, else the widest beside one.
    """

    def __init__(self, space: TargetSpace, stacks: Ints, mirrorings: list[bool]) -> None:
        self.space, self.stacks, self.mirrorings = space, stacks, mirrorings
        example = space.example
        self.contact, self.boxes = example.contact[stacks], example.layout_boxes[stacks]
        self.pivot = self.boxes.centre[0]
        self.radius = float(np.abs(self.boxes.corners() - self.pivot).max())
        self.wall_bound = bool(self.contact.against.any())
        score = self.contact.width * self.contact.beside * np.where(self.contact.against, 1e3, 1)
        self.anchor = int(np.round(score, 4).argmax()) if self.contact.beside.any() else None

    def everywhere(self, preferred: Motions, step: float) -> Candidates:
        """Places that do not depend on other groups. `preferred` are motions of the first stack."""
        found = [] if self.wall_bound else [self._on_floor(preferred, step)]
        if self.anchor is not None:
            found += [
                self._against_walls(self._stations(preferred, step, mirrored), mirrored) for mirrored in self.mirrorings
            ]
        return Candidates.joined(found)

    def free_standing(self, preferred: Motions, step: float) -> Candidates:
        """Places anywhere on the floor, with no gap to a wall enforced, for a stack that no wall can take."""
        motions = self._on_floor(preferred, step).motion
        return Candidates(motions, np.full(len(motions), np.inf))

    def beside(self, partners: Copies) -> Candidates:
        """Places by copies that the group belongs to: as in the example, or moved round or away from them."""
        example = self.space.example
        same = partners.motion
        if True not in self.mirrorings:
            same = same.with_mirroring(False, self.pivot, example.backs[self.stacks[0]])
        found = [Candidates.loose(same)]
        if self.anchor is not None:
            stations = self.space.outline.edges.stations(same.points(self.contact.foot[self.anchor]))
            nudged = stations[:, None] + np.array([0, -0.03, 0.03, -0.08, 0.08])
            found += [
                self._against_walls(nudged[same.mirrored == mirrored].ravel(), mirrored) for mirrored in self.mirrorings
            ]
        if not self.wall_bound:
            pivots = partners.motion.points(example.centres[partners.stack])
            away = same.points(self.pivot) - pivots
            around = np.concatenate([np.ones(len(PARTNER_OFFSETS)), np.repeat(PARTNER_TURNS[1:], 2)])
            offsets = np.concatenate([PARTNER_OFFSETS, np.tile([0.1, 0.3], len(PARTNER_TURNS) - 1)])
            places = pivots[:, None] + around * (away[:, None] + turns_along(away)[:, None] * offsets)
            turns = same.turn[:, None] * around
            found.append(Candidates.loose(Motions.taking(self.pivot, places, turns, same.mirrored[:, None])))
            far, nearer = np.nonzero(np.abs(away)[:, None] * (NEARER_SHARES - 1) < PARTNER_OFFSETS.min())
            places = pivots[far] + away[far] * NEARER_SHARES[nearer]
            found.append(Candidates.loose(Motions.taking(self.pivot, places, same.turn[far], same.mirrored[far])))
        return Candidates.joined(found)

    def _against_walls(self, stations: Floats, mirrored: bool) -> Candidates:
        """With the anchor's back at stations of the walls, as far from them as it was."""
        contact = self.contact[self.anchor]
        feet, outward, sags = self.space.outline.back_against(stations, contact.width)
        turns = outward * (contact.normal if mirrored else np.conj(contact.normal))
        return Candidates(Motions.taking(contact.foot, feet, turns, mirrored), sags)

    def _stations(self, preferred: Motions, step: float, mirrored: bool) -> Floats:
        """Even steps along every wall, the preferred places, and those that put the group into a corner."""
        edges, contact = self.space.outline.edges, self.contact[self.anchor]
        long_enough = edges.last - edges.first > contact.width / 2
        first, last = edges.first[long_enough], edges.last[long_enough]
        coarse = max(step, (last - first).sum() / MOST_STATIONS)
        counts = np.ceil(np.round((last - first) / coarse / 2, 6)).astype(int)
        stations = [(a + b) / 2 + coarse * np.arange(1 - n, n) for a, b, n in zip(first, last, counts, strict=True)]
        fine_steps = np.arange(-12, 13) * coarse / 8 if coarse > 2 * step else 0
        stations.append((edges.stations(preferred.points(contact.foot))[:, None] + fine_steps).ravel())
        stations.append(edges.stations(window_middles(self.space)))

        forward = 1j * contact.normal * (-1 if mirrored else 1)
        probes = self.space.example.probes
        probes = probes[np.isin(probes.stack, self.stacks)]
        extents = ((self.boxes.corners() - contact.foot) * np.conj(forward)).real
        along = ((probes.point - contact.foot) * np.conj(forward)).real
        for sign, ends in ((-1, first), (1, last)):
            extent = (sign * extents).max()
            kept = (sign * along + probes.gap)[sign * along > extent - AGAINST]
            margins = np.concatenate([extent + CORNER_PLAY, kept[np.abs(kept - extent) > CORNER_PLAY[1]]])
            stations.append((ends[:, None] - sign * margins).ravel())
        return np.concatenate(stations)

    def _on_floor(self, preferred: Motions, step: float) -> Candidates:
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
        return Candidates.loose(Motions.joined(found))


def cells(points: Points, directions: Points, size: float) -> Ints:
    """A number that poses share if they are much the same."""
    keys = np.round(points.real / size + 0.01) * 1e6 + np.round(points.imag / size + 0.01)
    return np.unique(keys * 8 + np.round(np.angle(directions) / (np.pi / 2) + 0.01) % 4, return_inverse=True)[1]
