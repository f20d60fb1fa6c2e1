"""Where things belong on a target before anything is in their way: the forest's opinion, or the bounding box's."""

from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.plane import Motions, Points, as_points, as_xy, nearest, turns_along
from ..mapping.alignment import Alignment
from ..mapping.mapper import Mapper
from .copies import Copies
from .site import Site

Method = Literal["forest", "box"]

LANDMARKS = 160  # the forest is asked about this many points, and a crowd follows the nearest of them
NEIGHBOURS = 24
BLUR = 0.16  # floor widths over which the forest's opinion is averaged
LEAST_CONFIDENCE = 0.02


class Guide:
    """One alignment of the example on a site."""

    def __init__(self, site: Site, alignment: Alignment, method: Method) -> None:
        self.site, self.alignment, self.method = site, alignment, method
        self.source, self.target = site.example.floor.outline, site.floor.outline
        turn = np.exp(1j * alignment.angle) * (-1 if alignment.mirrored else 1)
        start, end = complex(*self.source.centroid), complex(*self.target.centroid)
        self.rigid = Motions.taking(start, end, turn, alignment.mirrored)
        self._wishes: dict[bytes, Motions] = {}

    def rigidly(self, pieces: Ints) -> Copies:
        """The pieces as they stand in the example, carried over as one."""
        return Copies.first(pieces, self.rigid[np.zeros_like(pieces)])

    def wishes(self, pieces: Ints) -> Motions:
        """Each piece at its own most likely place, turned with its surroundings (section 6.1 of the paper)."""
        if (key := pieces.tobytes()) not in self._wishes:
            self._wishes[key] = self._singly(self.site.example.centres[pieces])
        return self._wishes[key][np.arange(len(pieces))]

    def _singly(self, points: Points) -> Motions:
        if self.method == "box" or self.site.zones is not None or not len(points):
            return self.flow(points)[0]
        places = self._mapper.map(as_xy(points))[0]
        return self._motions(points, as_points(places), np.exp(1j * self._mapper.turns(as_xy(points), places)))

    def flow(self, points: Points) -> tuple[Motions, Floats]:
        """The motion of each point of a crowd, and the confidence in it.

        The forest's map may tear and fold, which suits single things and ruins a pattern. So its departure from the
        smooth sketch is averaged over neighbouring landmarks.
        """
        walls, zones = self.site.walls, self.site.zones
        if self.method == "box" or not len(points):
            places = self._stretched(points) if zones is None else as_points(zones.forward(as_xy(points)))
            return self._motions(points, walls.clamp(places), 1), np.ones(len(points))
        landmarks, departures, twists, confidences = self._opinions
        distances, near = nearest(landmarks, points, NEIGHBOURS)
        weights = np.exp((distances[:, :1] ** 2 - distances**2) / (BLUR**2 * self.source.polygon.area))
        weights *= np.maximum(confidences, LEAST_CONFIDENCE)[near]
        weights /= weights.sum(1, keepdims=True)
        if zones is None:
            places = as_points(self._mapper.sketch(as_xy(points))) + (weights * departures[near]).sum(1)
        else:
            places = as_points(zones.forward(as_xy(points)))
        motions = self._motions(points, walls.clamp(places), turns_along((weights * twists[near]).sum(1)))
        return motions, (weights * confidences[near]).sum(1)

    @cached_property
    def _opinions(self) -> tuple[Points, Points, Points, Floats]:
        """Landmarks all over the example, and for each the forest's departure from the sketch, turn and confidence."""
        landmarks = as_xy(self.site.example.walls.lattice(np.sqrt(self.source.polygon.area / LANDMARKS)))
        places, confidences = self._mapper.map(landmarks)
        departures, turns = places - self._mapper.sketch(landmarks), self._mapper.turns(landmarks, places)
        return as_points(landmarks), as_points(departures), np.exp(1j * turns), confidences

    @cached_property
    def _mapper(self) -> Mapper:
        return Mapper(self.source, self.target, self.alignment)

    def _motions(self, points: Points, places: Points, twists: Points | int) -> Motions:
        return Motions.taking(points, places, self.rigid.turn * twists, self.alignment.mirrored)

    def _stretched(self, points: Points) -> Points:
        """Positions scaled with the bounding boxes along the example's main walls."""
        axis = self.rigid.directions(np.exp(1j * self.source.directions[0]))
        before = as_xy(self.rigid.points(as_points(self.source.rings[0])) / axis)
        after = as_xy(as_points(self.target.rings[0]) / axis)
        shares = (as_xy(self.rigid.points(points) / axis) - before.min(0)) / np.ptp(before, axis=0)
        return as_points(after.min(0) + shares * np.ptp(after, axis=0)) * axis
