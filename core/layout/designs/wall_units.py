"""Hangs a leg's plain cupboards over it again, wherever there is neither glass nor anything tall."""

import numpy as np

from ...arrays import Floats
from ...geometry.boxes import SLACK, Boxes, collides
from ..example.families import MOSTLY
from ..outline.clearances import panes, window_clearances
from ..target.space import TargetSpace
from .legs import LaidLeg, free_stretches, strip_along
from .run import Leg
from .walls import StraightWall

IN_STEP = 0.02  # metres; a cupboard that begins and ends this near to a module hangs in step with it


def wall_unit_starts(space: TargetSpace, laid: LaidLeg, modules: Boxes) -> Floats:
    """Where along the wall the cupboards begin. `modules` are the colliders of the run on the target."""
    leg, example = laid.leg, space.example
    first, last, width = leg.wall_units[0].start, leg.wall_units[-1].end, leg.wall_units[0].width
    own = example.colliders.boxes[
        np.isin(example.colliders.stack, np.concatenate([each.stacks for each in leg.modules]))
    ]
    heights = example.stacks.full_boxes[leg.wall_units[0].stacks]
    whole = np.array([min(first, leg.start), max(last, leg.end)])
    room = _free(
        leg, leg.wall, whole, Boxes.joined([own, window_clearances(example.floor), panes(example.floor)]), heights
    )
    covers_leg = len(leg.wall_units) > MOSTLY * sum((high - low + SLACK) // width for low, high in room)
    ends = whole if covers_leg else np.array([first, last])
    others = Boxes.joined([modules, space.windows, space.panes, space.doors, space.obstacles])
    room = _free(leg, laid.wall, ends + laid.shifts_at(ends + SLACK * np.array([-2, 2])), others, heights)

    bases = np.array([(module.start, module.width) for module in leg.modules])
    if all((np.abs(bases - (unit.start, width)).max(1) < IN_STEP).any() for unit in leg.wall_units):
        starts = laid.starts[laid.widths > width - IN_STEP]
        return np.array([at for at in starts if any(low - SLACK < at < high - width + SLACK for low, high in room)])
    return np.array([start for stretch in room for start in _packed(stretch, width, laid)])


def _free(leg: Leg, wall: StraightWall, ends: Floats, others: Boxes, unit: Boxes) -> list[tuple[float, float]]:
    """The stretches of a wall between two ends in which nothing is at the height of a unit."""
    strip = strip_along(wall, 2 * float(unit.reach(leg.wall.inward)[0]), unit.low[0], unit.high[0])
    beyond = [(-np.inf, ends[0]), (ends[1], np.inf)]
    return free_stretches(wall, np.vstack([wall.stretches_of(others[collides(others, strip)]), beyond]))


def _packed(stretch: tuple[float, float], width: float, laid: LaidLeg) -> Floats:
    """Side by side from the end of a stretch that is nearer to an end of the leg."""
    low, high = stretch
    steps = width * np.arange((high - low + SLACK) // width)
    return low + steps if low - laid.starts[0] <= laid.end - high + SLACK else high - width - steps[::-1]
