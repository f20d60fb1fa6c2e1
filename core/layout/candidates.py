"""The places worth trying for a group: along the walls, about the floor, and beside what it belongs to."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import Table
from ..geometry.plane import Motions, Points, least_twist, sunflower, turns_along
from .copies import Copies
from .site import Site
from .stance import AGAINST, PARALLEL

MOST_STATIONS = 500  # on a long outline the step grows, but stays fine around the wished-for places
CORNER_PLAY = np.array([0.0, 0.006, 0.02, 0.045])  # metres; few corners are quite square
NEARBY = np.concatenate([[0], sunflower(24)])
QUARTERS = np.array([1, 1j, -1, -1j])
WALL_INFLUENCE = 1.0  # metres from a wall within which furniture that was square to one stays so
PULLS = np.array([-0.6, -0.3, -0.1, 0.0, 0.1, 0.2, 0.35, 0.6, 1.0])  # metres away from a partner
SWINGS = np.exp(2j * np.pi * np.arange(12) / 12)


@dataclass(frozen=True, eq=False)
class Candidates(Table):
    motion: Motions
    sag: Floats  # the gap that a hollow wall forces on the group's back

    @classmethod
    def loose(cls, motions: Motions) -> "Candidates":
        return cls(motions, np.zeros(len(motions)))


class Prospector:
    """Proposes motions for some pieces that move as one. The first piece is the most important."""

    def __init__(self, site: Site, pieces: Ints, mirrorings: list[bool]) -> None:
        self.site, self.pieces, self.mirrorings = site, pieces, mirrorings
        example = site.example
        self.stance, self.boxes = example.stance[pieces], example.boxes[pieces]
        self.pivot = self.boxes.centre[0]
        self.radius = float(np.abs(self.boxes.corners() - self.pivot).max())
        self.bound = bool(self.stance.against.any())  # to a wall
        merit = self.stance.width * self.stance.beside * np.where(self.stance.against, 1e3, 1)
        self.anchor = int(np.round(merit, 4).argmax()) if self.stance.beside.any() else None

    def everywhere(self, wishes: Motions, step: float) -> Candidates:
        """Places that do not depend on other groups. `wishes` are motions of the first piece."""
        found = [] if self.bound else [self._on_floor(wishes, step)]
        if self.anchor is not None:
            found += [self._seated(self._stations(wishes, step, mirrored), mirrored) for mirrored in self.mirrorings]
        return Candidates.joined(found)

    def adrift(self, wishes: Motions, step: float) -> Candidates:
        """Places anywhere on the floor, with leave to stand free, for a piece that no wall can take."""
        motions = self._on_floor(wishes, step).motion
        return Candidates(motions, np.full(len(motions), np.inf))

    def beside(self, partners: Copies) -> Candidates:
        """Places by copies that the group belongs to: as in the example, or moved round or away from them."""
        example = self.site.example
        hubs = example.centres[partners.piece]
        same = partners.motion
        if True not in self.mirrorings:
            same = same.with_mirroring(False, self.pivot, example.backs[self.pieces[0]])
        found = [Candidates.loose(same)]
        if self.anchor is not None:
            stations = self.site.walls.edges.stations(same.points(self.stance.foot[self.anchor]))
            nudged = stations[:, None] + np.array([0, -0.03, 0.03, -0.08, 0.08])
            found += [self._seated(nudged[same.mirrored == mirrored].ravel(), mirrored) for mirrored in self.mirrorings]
        if not self.bound:
            hub, away = partners.motion.points(hubs), same.points(self.pivot) - partners.motion.points(hubs)
            swings = np.concatenate([np.ones(len(PULLS)), np.repeat(SWINGS[1:], 2)])
            pulls = np.concatenate([PULLS, np.tile([0.1, 0.3], len(SWINGS) - 1)])
            places = hub[:, None] + swings * (away[:, None] + turns_along(away)[:, None] * pulls)
            turns = same.turn[:, None] * swings
            found.append(Candidates.loose(Motions.taking(self.pivot, places, turns, same.mirrored[:, None])))
        return Candidates.joined(found)

    def _seated(self, stations: Floats, mirrored: bool) -> Candidates:
        """With the anchor's back at stations of the walls, as far from them as it was."""
        stance = self.stance[self.anchor]
        feet, outward, sags = self.site.walls.seat(stations, stance.width)
        turns = outward * (stance.normal if mirrored else np.conj(stance.normal))
        return Candidates(Motions.taking(stance.foot, feet, turns, mirrored), sags)

    def _stations(self, wishes: Motions, step: float, mirrored: bool) -> Floats:
        """Even steps along every wall, the wished-for places, and those that put the group into a corner."""
        edges, stance = self.site.walls.edges, self.stance[self.anchor]
        long_enough = edges.last - edges.first > stance.width / 2
        first, last = edges.first[long_enough], edges.last[long_enough]
        coarse = max(step, (last - first).sum() / MOST_STATIONS)
        counts = np.ceil(np.round((last - first) / coarse / 2, 6)).astype(int)
        stations = [(a + b) / 2 + coarse * np.arange(1 - n, n) for a, b, n in zip(first, last, counts, strict=True)]
        wished = edges.stations(wishes.points(stance.foot))
        stations.append((wished[:, None] + (np.arange(-12, 13) * coarse / 8 if coarse > 2 * step else 0)).ravel())

        forward = 1j * stance.normal * (-1 if mirrored else 1)
        probes = self.site.example.probes
        probes = probes[np.isin(probes.piece, self.pieces)]
        extents = ((self.boxes.corners() - stance.foot) * np.conj(forward)).real
        along = ((probes.point - stance.foot) * np.conj(forward)).real
        for sign, ends in ((-1, first), (1, last)):
            extent = (sign * extents).max()
            kept = (sign * along + probes.gap)[sign * along > extent - AGAINST]
            margins = np.concatenate([extent + CORNER_PLAY, kept[kept > extent + CORNER_PLAY[1]]])
            stations.append((ends[:, None] - sign * margins).ravel())
        return np.concatenate(stations)

    def _on_floor(self, wishes: Motions, step: float) -> Candidates:
        """Around the wished-for places and all over the floor, in every quarter turn."""
        site, example = self.site, self.site.example
        wished = wishes.points(self.pivot)
        reach = max(0.8, self.radius / 2, site.width / 25)
        points = np.concatenate([(wished[:, None] + reach * site.heading * NEARBY).ravel(), site.lattice(step)])
        distances, index = site.walls.edges.nearest(points)
        roomy = distances > min(self.boxes.half[0].real, self.boxes.half[0].imag) - 0.01
        points, distances, walls = points[roomy], distances[roomy], site.walls.edges.boxes.axis[index[roomy]]

        own_wall = example.walls.edges.boxes.axis[example.walls.edges.nearest(np.array([self.pivot]))[1][0]]
        square = least_twist(own_wall * self.boxes.axis[0].conj()).real > PARALLEL
        found = []
        for mirrored in self.mirrorings:
            turns = wishes.with_mirroring(mirrored, self.pivot, example.backs[self.pieces[0]]).turn
            wall = np.conj(own_wall) if mirrored else own_wall
            turns = turns[np.abs(points[:, None] - wished).argmin(1)]
            if square:
                main = site.heading * np.conj(wall)
                indoors = np.where(least_twist(main * turns.conj()).real > np.cos(0.35), main, turns)
                turns = np.where(distances < self.radius + WALL_INFLUENCE, walls * np.conj(wall), indoors)
            found.append(Motions.taking(self.pivot, points[:, None], turns[:, None] * QUARTERS, mirrored))
        return Candidates.loose(Motions.joined(found))


def cells(points: Points, directions: Points, size: float) -> Ints:
    """A number that poses share if they are much the same."""
    keys = np.round(points.real / size + 0.01) * 1e6 + np.round(points.imag / size + 0.01)
    return np.unique(keys * 8 + np.round(np.angle(directions) / (np.pi / 2) + 0.01) % 4, return_inverse=True)[1]
