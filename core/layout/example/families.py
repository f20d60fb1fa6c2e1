"""Which stacks are alike."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.indexing import totals
from .stacks import Stacks

MANY = 6  # so many like stacks are a planting, unless they are arranged like furniture
LARGE_FAMILY = 30  # of more than this, the odd one that touches a wall or a neighbour does so by chance
SIZE_STEP = 1.6  # one-off stacks whose sizes round to the same power of this are alike
MOSTLY = 0.6  # the share that counts as most


def find_families(stacks: Stacks) -> Ints:
    """A number that like stacks share: those with one shape key, or one-offs of about the same size."""
    _, shape_keys, counts = np.unique(
        [stacks.items[i].key for i in stacks.main_item], return_inverse=True, return_counts=True
    )
    boxes = stacks.full_boxes
    measures = np.column_stack([np.abs(boxes.half), np.maximum(boxes.high - boxes.low, 0.01)])
    sizes = np.round(np.log(measures) / np.log(SIZE_STEP))
    sizes[stacks.trees] = 0
    rare = counts[shape_keys] < 3
    keys = np.column_stack([np.where(rare, -1, shape_keys), rare[:, None] * sizes, rare & stacks.trees, stacks.hanging])
    _, first, families = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return first[families.ravel()]


def in_most_of_family(families: Ints, holds: Bools) -> Bools:
    """For each stack, whether something holds for most of its family."""
    return count_in_family(families, holds) > MOSTLY * family_sizes(families)


def count_in_family(families: Ints, holds: Bools) -> Floats:
    """For each stack, for how many of its family something holds."""
    return totals(families, holds.astype(float))[families]


def family_sizes(families: Ints) -> Ints:
    """For each stack, how many its family has."""
    return np.bincount(families)[families]
