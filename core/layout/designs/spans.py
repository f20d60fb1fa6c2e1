"""Which items reach from one thing to another, as a worktop does over cabinets and a rail over a window."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Ints
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ...scene.dimensions import CLEAR_OF_GROUND, RESTING_GAP
from ...scene.floor import Floor
from ...scene.item import ItemShape
from ...scene.items.fence import Fence
from ...scene.items.standing import item_boxes
from ..outline.clearances import window_clearances

THICKEST_TOP = 0.152  # metres
WHOLE_LENGTH = 0.8  # the share of another's length that an item covers if it spans it


def possible_spans(floor: Floor, items: Sequence[ItemShape], fences: Sequence[Fence]) -> list[int]:
    """Boards that lie on several standing items, what runs the length of those, and what is as wide as a window."""
    if not items:
        return []
    boxes = item_boxes(items, floor.surface)
    lengths = 2 * np.maximum(boxes.half.real, boxes.half.imag)
    raised = boxes.low > CLEAR_OF_GROUND
    boards = np.flatnonzero(raised & (boxes.high - boxes.low < THICKEST_TOP))
    board, _ = lying_on(boxes[boards], boxes[~raised])
    tops = boards[np.bincount(board, minlength=len(boards)) > 1]
    above, top = lying_on(boxes, boxes[tops], overlap=0)
    upstands = above[lengths[above] > WHOLE_LENGTH * lengths[tops[top]]]

    windows = window_clearances(floor)
    window, item = near_pairs(windows, boxes, any_height=True)
    is_wide = lengths[item] > WHOLE_LENGTH * 2 * windows.half.real[window]
    rails = item[is_wide & (boxes.low[item] > windows.low[window]) & (gaps(windows[window], boxes[item]) < 0)]
    can_span = mask_of(len(items), [*tops, *upstands, *rails]) & [item.can_stretch for item in items]
    return np.flatnonzero(can_span | mask_of(len(items), raised_items(fences))).tolist()


def raised_items(fences: Sequence[Fence]) -> list[int]:
    """Those that do not reach the ground, such as rails. As one stack with their posts they could not be laid."""
    every = [tier.parts for fence in fences for tier in fence.tiers]
    every += [gateway.parts for fence in fences for gateway in fence.gateways]
    return [item for parts in every for item in parts.item[parts.boxes.low > CLEAR_OF_GROUND].tolist()]


def lying_on(above: Boxes, below: Boxes, overlap: float = RESTING_GAP) -> tuple[Ints, Ints]:
    """Indices into both of the pairs of which the first begins where the second ends, and is some way over it."""
    i, j = near_pairs(above, below, any_height=True)
    lies = (np.abs(above.low[i] - below.high[j]) <= RESTING_GAP) & (gaps(above[i], below[j]) < -overlap)
    lies &= above.low[i] > below.low[j]
    return i[lies], j[lies]
