"""Where stacks belong on a target before anything is in their way: by the forest, or by the bounding box."""

from functools import cached_property
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.plane import Motions, Points, as_points, as_xy, nearest, turns_along
from ...mapping.alignment import Alignment
from ...mapping.mapper import Mapper
from ...scene.floor import Floor
from .copies import Copies
from .space import TargetSpace

MapMethod = Literal["forest", "box"]

FOREST_SAMPLES = 160  # the forest is asked about this many points, and a crowd follows the nearest of them
BLENDED_SAMPLES = 24  # the nearest of them, over which a point's motion is averaged
BLUR = 0.16  # floor widths over which the forest's answers are averaged
LEAST_CONFIDENCE = 0.02
PAD_REACH = 0.3  # floor widths over which what stands near a house or a pond follows it


def rigid_motion(example: Floor, target: Floor, alignment: Alignment) -> Motions:
    """The one motion that lays a floor on another, middle on middle."""
    turn = np.exp(1j * alignment.angle) * (-1 if alignment.mirrored else 1)
    start, end = complex(*example.outline.centroid), complex(*target.outline.centroid)
    return Motions.taking(start, end, turn, alignment.mirrored)


class LayoutMap:
    """The map from the example to a target under one alignment."""

    def __init__(self, space: TargetSpace, alignment: Alignment, method: MapMethod) -> None:
        self.space, self.alignment, self.method = space, alignment, method
        self.source, self.target = space.example.floor.outline, space.floor.outline
        self.rigid = rigid_motion(space.example.floor, space.floor, alignment)
        self._preferred: dict[bytes, Motions] = {}

    def rigidly(self, stacks: Ints) -> Copies:
        """The stacks as they stand in the example, carried over as one."""
        return Copies.first(stacks, self.rigid[np.zeros_like(stacks)])

    def preferred_motions(self, stacks: Ints) -> Motions:
        """Each stack at its own most likely place, turned with its surroundings (section 6.1 of the paper)."""
        key = stacks.tobytes()
        if key not in self._preferred:
            self._preferred[key] = self._singly(self.space.example.centres[stacks])
        return self._preferred[key][np.arange(len(stacks))]

    def _singly(self, points: Points) -> Motions:
        if self.method == "box" or self.space.zones is not None or not len(points):
            return self.smooth_motions(points)[0]
        places = self._mapper.map(as_xy(points))[0]
        twists = np.exp(1j * self._mapper.turns(as_xy(points), places))
        return self._motions(points, self._by_pads(points, as_points(places)), twists)

    def smooth_motions(self, points: Points) -> tuple[Motions, Floats]:
        """The motion of each point of a crowd, and the confidence in it."""
        places = self.smooth_places(points)
        if self.method == "box" or not len(points):
            return self._motions(points, places, 1), np.ones(len(points))
        _, _, twists, confidences = self._forest_samples
        near, weights = self._blend(points)
        motions = self._motions(points, places, turns_along((weights * twists[near]).sum(1)))
        return motions, (weights * confidences[near]).sum(1)

    def smooth_places(self, points: Points) -> Points:
        """Where each point of a crowd goes: with its paint, if it has any.

        The forest's map may tear and fold, which suits single stacks and ruins a pattern. So its departure from the
        smooth sketch is averaged over neighbouring samples.
        """
        if self.space.zones is not None:
            return self.space.outline.clamp(as_points(self.space.zones.forward(as_xy(points))))
        if self.method == "box" or not len(points):
            return self._by_pads(points, self.stretched(points))
        near, weights = self._blend(points)
        departures = (weights * self._forest_samples[1][near]).sum(1)
        return self._by_pads(points, as_points(self._mapper.sketch(as_xy(points))) + departures)

    def _blend(self, points: Points) -> tuple[Ints, Floats]:
        """The (n, k) samples of the forest that are nearest to each point, and their weights."""
        samples, _, _, confidences = self._forest_samples
        distances, near = nearest(samples, points, BLENDED_SAMPLES)
        weights = np.exp((distances[:, :1] ** 2 - distances**2) / (BLUR**2 * self.source.polygon.area))
        weights *= np.maximum(confidences, LEAST_CONFIDENCE)[near]
        return near, weights / weights.sum(1, keepdims=True)

    def _by_pads(self, points: Points, places: Points) -> Points:
        """Places on the floor, with those near a house or a pond drawn along with it."""
        space = self.space
        return space.outline.clamp(
            space.pads.bend(points, places, PAD_REACH * space.width)[0] if space.pads else places
        )

    @cached_property
    def _forest_samples(self) -> tuple[Points, Points, Points, Floats]:
        """Points all over the example, and for each the forest's departure from the sketch, turn and confidence."""
        samples = as_xy(self.space.example.outline.lattice(np.sqrt(self.source.polygon.area / FOREST_SAMPLES)))
        places, confidences = self._mapper.map(samples)
        departures, turns = places - self._mapper.sketch(samples), self._mapper.turns(samples, places)
        return as_points(samples), as_points(departures), np.exp(1j * turns), confidences

    @cached_property
    def _mapper(self) -> Mapper:
        return Mapper(self.source, self.target, self.alignment)

    def _motions(self, points: Points, places: Points, twists: Points | int) -> Motions:
        return Motions.taking(points, places, self.rigid.turn * twists, self.alignment.mirrored)

    def stretched(self, points: Points) -> Points:
        """Positions scaled with the bounding boxes along the example's main walls."""
        axis = self.rigid.directions(np.exp(1j * self.source.directions[0]))
        before = as_xy(self.rigid.points(as_points(self.source.rings[0])) / axis)
        after = as_xy(as_points(self.target.rings[0]) / axis)
        shares = (as_xy(self.rigid.points(points) / axis) - before.min(0)) / np.ptp(before, axis=0)
        return as_points(after.min(0) + shares * np.ptp(after, axis=0)) * axis
