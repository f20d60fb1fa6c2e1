"""Draws a sofa up to its television where their two walls are too far apart to watch from."""

from dataclasses import replace

import numpy as np

from ...geometry.boxes import SLACK
from ..example.neighbours import IN_VIEW
from ..target.copies import Copies
from ..target.space import TargetSpace

TOO_FAR, TOO_FAR_BY = 1.35, 1.2  # times the example's distance, and metres more than it
DISTANCES = (1.0, 1.15, 1.3)  # times the example's, which are tried in turn


def drawn_up(space: TargetSpace, copies: Copies) -> Copies:
    """The same furniture, but such a sofa leaves its wall, with what stands in its group. Pictures stay."""
    example = space.example
    for sofa, screen in zip(*example.viewing, strict=True):
        own, other = copies[copies.stack == sofa], copies[copies.stack == screen]
        if not (len(own) and len(other) and example.stacks.has_front[sofa]):
            continue
        before = abs(example.centres[screen] - example.centres[sofa])
        way = (other.motion.points(example.centres[screen]) - own.motion.points(example.centres[sofa]))[0]
        ahead = own.motion.directions(-example.backs[sofa])[0]
        if abs(way) < max(TOO_FAR * before, before + TOO_FAR_BY) or (way / ahead).real < IN_VIEW * abs(way):
            continue
        as_one = np.abs(copies.motion.points(example.centres[sofa]) - own.motion.points(example.centres[sofa])) < SLACK
        leaders = example.groups.leader_of
        moving = as_one & (leaders[copies.stack] == leaders[sofa]) & ~example.stacks.hanging[copies.stack]
        around = space.with_copies(copies[~moving])
        for share in DISTANCES:
            motions = copies.motion.shifted(moving * ahead * ((way / ahead).real - share * before))
            if around.has_room(copies.stack[moving], motions[moving]).all():
                copies = replace(copies, motion=motions)
                break
    return copies
