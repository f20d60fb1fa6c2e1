"""The space that doors and windows need."""

from collections.abc import Sequence

import numpy as np

from ...geometry.boxes import Boxes
from ...geometry.plane import Points, as_points
from ...scene.floor import Floor, Opening

DOOR_DEPTH = 0.61  # metres kept clear in front of a door, and a little for its frame
DOOR_SWING = 0.95  # and the depth that is better left free, for the leaf and the way in
WINDOW_DEPTH = 0.4
TALL = 1.15  # a desk, a sofa or a headboard is lower than this, and may stand before any window
ABOVE_SILL = 0.15  # by which a stack may rise above a sill
PANE_DEPTH = 0.14  # nothing hangs this close to the glass, however low


def door_clearances(floor: Floor, depth: float = DOOR_DEPTH) -> Boxes:
    """A box in front of each door. One that lies off the outline, in the thickness of the wall, reaches further."""
    starts, ends = _ends(floor.doors)
    boxes = Boxes.along(starts, ends, depth, 0.0, np.array([door.top for door in floor.doors]))
    if not len(boxes):
        return boxes
    setback = as_points(floor.outline.clamp(np.array([door.ends.mean(0) for door in floor.doors]))) - boxes.centre
    across = 1j * boxes.axis * np.where((setback * boxes.axis.conj()).imag < 0, -1, 1)
    return boxes.grown(across, np.abs(setback))


def window_clearances(floor: Floor) -> Boxes:
    """A box in front of each window, at the heights where a stack would cover it."""
    sills, tops = np.reshape([(window.bottom, window.top) for window in floor.windows], (-1, 2)).T
    return Boxes.along(*_ends(floor.windows), WINDOW_DEPTH, np.maximum(sills + ABOVE_SILL, TALL), tops)


def panes(floor: Floor) -> Boxes:
    """A thin box over each window."""
    sills, tops = np.reshape([(window.bottom, window.top) for window in floor.windows], (-1, 2)).T
    return Boxes.along(*_ends(floor.windows), PANE_DEPTH, sills, tops)


def _ends(openings: Sequence[Opening]) -> tuple[Points, Points]:
    ends = as_points([opening.ends for opening in openings])
    return ends[::2], ends[1::2]
