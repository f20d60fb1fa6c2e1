"""What rests on what."""

import numpy as np

from ...arrays import Ints
from ...geometry.boxes import SLACK, Boxes, gaps, near_pairs
from ..dimensions import CLEAR_OF_GROUND, RESTING_GAP
from .standing import is_flat


def resting_pairs(boxes: Boxes) -> tuple[Ints, Ints]:
    """Items that rest on or in another, and those others; an item's highest support comes last."""
    raised = np.flatnonzero(boxes.low > CLEAR_OF_GROUND)
    i, j = near_pairs(boxes[raised], boxes, any_height=True)
    i = raised[i]
    above, below = boxes[i], boxes[j]
    offsets = below.offsets(above.centre)
    on_top = (np.abs(above.low - below.high) <= RESTING_GAP) & (gaps(above, below) < -RESTING_GAP)
    within = (above.low <= below.high + RESTING_GAP) & (np.maximum(offsets.real, offsets.imag) < 0)
    rests = (below.low < above.low - 2 * SLACK) & ~is_flat(below) & (on_top | (within & (above.area < below.area)))
    order = np.lexsort([below.low[rests], on_top[rests]])
    return i[rests][order], j[rests][order]
