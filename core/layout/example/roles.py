"""The role of each stack: what follows no rule of the design is a feature, or one of a scatter."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import gaps
from ...geometry.indexing import mask_of
from ...geometry.plane import nearest
from .families import LARGE_FAMILY, MANY, SIZE_STEP, count_in_family, family_sizes, in_most_of_family
from .neighbours import ADJOINING, TOUCHING, are_in_line, are_square, neighbours
from .situation import FEATURE, ROW, SCATTER, Situation
from .stacks import Stacks

OVERLAPPING_SHARE = 0.2  # if this share of a scatter overlaps in the example, overlapping is its nature


@dataclass(frozen=True, eq=False)
class Ruled:
    """What the rules of the design take charge of. Arrays have one row a stack."""

    laid: Bools  # it is in a grid or a run, or belongs to an opening
    off_walls: Bools  # it is in a grid that stands free, and by a wall only because that ends there
    in_row: Bools  # it is in a row that follows an edge or a curve
    repeated: Bools  # it is repeated by itself and in no unit, as a plant is


@dataclass(frozen=True, eq=False)
class StackRoles:
    """Arrays have one row a stack."""

    families: Ints
    table_of: Ints  # for a seat, the stack that it is drawn up to; else -1
    role: np.ndarray  # FEATURE, SCATTER, or ROW for what is repeated by itself in a row or a grid
    laid: Bools  # as in `Ruled`
    in_row: Bools
    scattered: Bools
    planted: Bools  # it is no feature
    overlapping: Bools  # it is of a planting whose footprints run into each other

    @property
    def groupable(self) -> Bools:
        """Which stacks are placed in groups, if only in a group of one."""
        return ~self.scattered & ~self.in_row & ~self.laid


def find_roles(found: Situation, ruled: Ruled) -> StackRoles:
    """What the artist has marked overrides the guess."""
    stacks, families, table_of = found.stacks, found.families, found.table_of
    seating = (table_of >= 0) | mask_of(len(stacks), table_of[table_of >= 0])
    open_to_guess = (found.marked == "") & ~seating & ~in_most_of_family(families, seating) & ~ruled.laid
    built_in = (found.contact.against & ~stacks.trees) | _is_fitted(stacks)
    scattered = _guess_scatter(stacks, families, open_to_guess & ~ruled.repeated, built_in) | (found.marked == SCATTER)
    role = np.select([scattered, ruled.repeated], [SCATTER, ROW], FEATURE)
    planted = role != FEATURE
    overlapping = _overlapping(stacks, families, planted)
    table_of = np.where(planted | planted[table_of], -1, table_of)
    return StackRoles(families, table_of, role, ruled.laid, ruled.in_row, scattered, planted, overlapping)


def _is_fitted(stacks: Stacks) -> Bools:
    """Which stacks stand side by side and square to a neighbour, like kitchen units or a bank of desks."""
    i, j, gap = neighbours(stacks.full_boxes, np.flatnonzero(stacks.standing & ~stacks.trees))
    a, b = stacks.full_boxes[i], stacks.full_boxes[j]
    touching = are_square(a, b) & (np.abs(gap) < TOUCHING)
    adjoining = are_in_line(a, b) & (gap > 0) & (gap < ADJOINING)
    return mask_of(len(stacks), i[(touching | adjoining) & ~stacks.stemmed[i]])


def _guess_scatter(stacks: Stacks, families: Ints, among: Bools, built_in: Bools) -> Bools:
    """Which of some stacks stand loose among many like ones. `built_in` ones touch a wall or are fitted."""
    loose = among & ~in_most_of_family(families, built_in | stacks.hanging)
    loose &= ~built_in | (family_sizes(families) > LARGE_FAMILY)
    shape_keys = np.array([stacks.items[i].key for i in stacks.main_item])
    one_offs = in_most_of_family(families, shape_keys != shape_keys[families])
    least = np.where(one_offs & ~stacks.stemmed, 2 * MANY, MANY)
    scattered = loose & (count_in_family(families, loose) >= least)
    if not (scattered & stacks.trees).any() and (loose & stacks.trees).sum() >= MANY:  # a few each of several species
        scattered |= loose & stacks.trees
    if (scattered & stacks.trees).any():  # the odd tree of another species is part of the wood, unless it towers
        heights = stacks.full_boxes.high
        scattered |= loose & stacks.trees & (heights <= SIZE_STEP * heights[scattered].max())
    return scattered


def _overlapping(stacks: Stacks, families: Ints, planted: Bools) -> Bools:
    """Which stacks belong to a planting whose footprints run into each other."""
    among = np.flatnonzero(planted & ~stacks.trees)
    if len(among) < 2:
        return np.zeros(len(stacks), dtype=bool)
    boxes = stacks.full_boxes[among]
    others = nearest(boxes.centre, boxes.centre, 2)[1][:, 1]
    overlaps = mask_of(len(stacks), among[gaps(boxes, boxes[others]) < -0.1 * np.abs(boxes.half)])
    sizes = family_sizes(families)
    shares = count_in_family(families, overlaps) / sizes
    return (shares >= OVERLAPPING_SHARE) & planted & (stacks.stemmed | (sizes >= 2 * MANY))
