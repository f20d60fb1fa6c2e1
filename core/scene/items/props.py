"""Which of the artist's things belong with a copy: a mug on a desk, a bin under it, a chair at it."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ..dimensions import CLEAR_OF_GROUND, HEADROOM, RESTING_GAP

AT = 0.3  # m from a copy, within which a thing stands at it
PILE = 0.5  # m over a copy, within which a thing lies on others that lie on it
CLOTH = 4.0  # a cloth over a table, or a rug under it, covers at most this many times its area
TWIN = 1.01  # and what stands at it is no larger than it is


class Belonging(NamedTuple):
    """Pairs of a thing and a copy that it belongs with."""

    things: Ints
    copies: Ints
    rests: Bools  # for each pair, whether the thing is on or in the copy, and not on the ground at it
    intrudes: Bools  # for each thing, whether it takes the very place of some copy, and so belongs with none


def belonging(things: Boxes, copies: Boxes) -> Belonging:
    """Heights are in the world."""
    i, j = near_pairs(things, copies, AT, any_height=True)
    thing, copy = things[i], copies[j]
    gap, is_raised = gaps(thing, copy), thing.low > copy.low + CLEAR_OF_GROUND
    is_level = (thing.low < copy.high + PILE) & (thing.high > copy.low - RESTING_GAP)
    touches = is_level & (gap < RESTING_GAP)
    is_flat = thing.high - thing.low < CLEAR_OF_GROUND
    is_wider = thing.area > np.where(is_raised | is_flat, CLOTH, TWIN) * copy.area
    is_taller = ~is_raised & (thing.high > copy.high + RESTING_GAP)
    is_bulky = is_wider | (is_taller & (thing.high - thing.low > HEADROOM))
    shared_height = np.minimum(thing.high, copy.high) - np.maximum(thing.low, copy.low)
    collides = (gap < -RESTING_GAP) & (shared_height > CLEAR_OF_GROUND)
    takes_its_place = collides & (is_bulky | (is_taller & _are_within(thing, copy)))
    rests = mask_of(len(things), i[touches & is_raised & ~is_bulky])  # a hutch on a desk may well swallow its books
    intrudes = mask_of(len(things), i[takes_its_place]) & ~rests

    possible = is_level & ~is_bulky & ~intrudes[i]
    beside = possible & ~is_raised & (gap < AT) & ~mask_of(len(things), i[possible & touches])[i]
    nearest = np.full(len(things), np.inf)
    np.minimum.at(nearest, i[beside], gap[beside])
    chosen = (possible & touches) | (beside & (gap == nearest[i]))
    return Belonging(i[chosen], j[chosen], is_raised[chosen], intrudes)


def _are_within(things: Boxes, copies: Boxes) -> Bools:
    beyond = copies[:, None].offsets(things.corners())
    return (np.maximum(beyond.real, beyond.imag) < RESTING_GAP).all(1)
