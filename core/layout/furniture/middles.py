"""What stood in the middle of a wall, of a window or of the floor, and the cost of standing anywhere else."""

import numpy as np

from ...arrays import Floats
from ...geometry.plane import Points, as_points, distances
from ..example.example import Example
from ..example.neighbours import IN_LINE_PLAY
from ..example.wall_contact import BESIDE
from ..outline.clearances import window_clearances
from ..outline.outline_track import OutlineTrack
from ..target.copies import Copies
from ..target.space import TargetSpace

OFF_MIDDLE_COST = 1.0  # on the scale of the links' strengths
PLAINLY_OFF = 0.3  # metres from the middle, at which all of that is due
LEAST_CENTRED = 0.6  # metres wide; a smaller stack is in the middle of a wall by chance
WINDOW_PLAY = 0.152  # metres


class Middles:
    """Masks have one row a stack."""

    def __init__(self, example: Example) -> None:
        self.example, contact, outline = example, example.contact, example.outline
        is_wide = contact.against & (contact.width > LEAST_CENTRED)
        has_free_ends = np.isfinite(contact.side_gaps).sum(1) == 1
        windows = outline.edges.at(outline.edges.stations(window_clearances(example.floor).centre))
        self._of_window = contact.against & (_apart(contact.foot, windows) < WINDOW_PLAY)
        self._of_wall = is_wide & has_free_ends & (_apart(contact.foot, _wall_middles(outline)) < IN_LINE_PLAY)
        self._of_wall &= ~self._of_window
        self._of_floor = ~contact.beside & (_apart(example.centres, floor_middles(outline)) < IN_LINE_PLAY)

    def costs(self, space: TargetSpace, copies: Copies) -> Floats:
        costs, feet = np.zeros(len(copies)), self.example.contact.foot
        for centred, points, find_middles in (
            (self._of_window, feet, lambda: space.outline.edges.at(space.window_stations)),
            (self._of_wall, feet, lambda: _wall_middles(space.outline)),
            (self._of_floor, self.example.centres, lambda: floor_middles(space.outline)),
        ):
            rows = np.flatnonzero(centred[copies.stack])
            if len(rows):
                apart = _apart(copies.motion[rows].points(points[copies.stack[rows]]), find_middles())
                costs[rows] = OFF_MIDDLE_COST * np.minimum(apart / PLAINLY_OFF, 1) * np.isfinite(apart)
        return costs


def floor_middles(outline: OutlineTrack) -> Points:
    """One point, or none if the floor is so bent that its middle is at its edge or beyond."""
    middle = as_points(outline.floor.polygon.centroid.coords)
    return middle[outline.signed_distances(middle) > BESIDE]


def _wall_middles(outline: OutlineTrack) -> Points:
    return outline.edges.at((outline.edges.first + outline.edges.last) / 2)


def _apart(points: Points, middles: Points) -> Floats:
    """From each point to the nearest middle; infinite if there is none."""
    return distances(middles, points).min(0, initial=np.inf)
