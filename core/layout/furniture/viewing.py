"""Draws a sofa up to its television where their two walls are too far apart or do not face each other."""

from dataclasses import replace

import numpy as np

from ...geometry.boxes import SLACK
from ...geometry.plane import Motions
from ..example.neighbours import IN_VIEW
from ..target.copies import Copies
from ..target.space import TargetSpace

TOO_FAR, TOO_FAR_BY = 1.35, 1.2  # times the example's distance, and metres more than it
DISTANCES = (1.0, 1.15, 1.3)  # times the example's, which are tried in turn


def drawn_up(space: TargetSpace, copies: Copies) -> Copies:
    """The same furniture, but such a sofa leaves its wall, with what stands in its group. Pictures stay."""
    example = space.example
    for sofa, screen in zip(*example.viewing, strict=True):
        own, other = copies.motion[copies.stack == sofa], copies.motion[copies.stack == screen]
        if not (len(own) and len(other) and example.stacks.has_front[sofa]):
            continue
        centre, back, seen = example.centres[sofa], example.backs[sofa], example.centres[screen]
        way, before = ((other.points(seen) - own.points(centre)) / own.directions(-back))[0], abs(seen - centre)
        if abs(way) < max(TOO_FAR * before, before + TOO_FAR_BY) and way.real > IN_VIEW * abs(way):
            continue
        leaders = example.groups.leader_of
        moving = np.abs(copies.motion.points(centre) - own.points(centre)) < SLACK
        moving &= (leaders[copies.stack] == leaders[sofa]) & ~example.stacks.hanging[copies.stack]
        around, turn = space.with_copies(copies[~moving]), other.directions(back) / own.directions(back)
        for share in DISTANCES:
            move = Motions.taking(own.points(centre), other.points(seen + share * (centre - seen)), turn)
            moved = replace(copies[moving], motion=copies.motion[moving].then(move))
            if around.has_room(moved.stack, moved.motion).all():
                copies = Copies.joined([copies[~moving], moved])
                break
    return copies
