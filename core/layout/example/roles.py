"""Guesses whether each stack is a feature, one of a row, or one of a scatter."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import gaps
from ...geometry.indexing import mask_of
from ...geometry.plane import nearest
from ..outline.outline_track import OutlineTrack
from .families import LARGE_FAMILY, MANY, SIZE_STEP, count_in_family, family_sizes, find_families, in_most_of_family
from .neighbours import ADJOINING, TOUCHING, are_in_line, are_square, neighbours
from .row_finding import Row, is_touching, marked_rows, rows_among, stacks_in
from .seats import find_tables
from .stacks import Stacks
from .wall_contact import WallContact

FEATURE, ROW, SCATTER = "FEATURE", "ROW", "SCATTER"
SHORT_ROW = 12  # a row up to this long that touches or backs on a wall is furniture, unless Fill extends it
OVERLAPPING_SHARE = 0.2  # if this share of a scatter overlaps in the example, overlapping is its nature


@dataclass(frozen=True, eq=False)
class StackRoles:
    """Arrays have one row a stack."""

    families: Ints
    table_of: Ints  # for a seat, the stack that it is drawn up to; else -1
    role: np.ndarray  # FEATURE, ROW or SCATTER, as marked or guessed
    rows: list[Row]  # those that travel as lines; a short run of furniture does not
    in_row: Bools  # it is in one of those
    scattered: Bools
    planted: Bools  # it is no feature
    overlapping: Bools  # it is of a planting whose footprints run into each other

    @property
    def groupable(self) -> Bools:
        """Which stacks are placed in groups, if only in a group of one."""
        return ~self.scattered & ~self.in_row


def find_roles(stacks: Stacks, contact: WallContact, outline: OutlineTrack, fill: bool) -> StackRoles:
    """What the artist has marked overrides the guess."""
    families, marked = find_families(stacks), _marked_roles(stacks)
    walled = contact.against & ~stacks.trees
    table_of = find_tables(stacks, families, contact)
    seating = (table_of >= 0) | mask_of(len(stacks), table_of[table_of >= 0])
    open_to_guess = (marked == "") & ~seating & ~in_most_of_family(families, seating)

    rows = _find_rows(stacks, families, outline, open_to_guess, marked == ROW)
    in_any_row = mask_of(len(stacks), stacks_in(rows))
    scattered = _guess_scatter(stacks, families, open_to_guess & ~in_any_row, walled | _is_fitted(stacks))
    role = np.select([marked != "", in_any_row, scattered], [marked, ROW, SCATTER], FEATURE)

    if not fill:
        rows = [row for row in rows if not _is_furniture_run(row, stacks, walled)]
    in_row, planted = mask_of(len(stacks), stacks_in(rows)), role != FEATURE
    overlapping = _overlapping(stacks, families, planted)
    table_of = np.where(planted | planted[table_of], -1, table_of)
    return StackRoles(families, table_of, role, rows, in_row, role == SCATTER, planted, overlapping)


def _marked_roles(stacks: Stacks) -> np.ndarray:
    """The role that the artist gave each stack, or "". One that was joined or split by hand is a feature."""
    marked = np.array([stacks.items[i].role or "" for i in stacks.main_item], dtype="U7")
    grouped = [i for i, item in enumerate(stacks.items) if item.group is not None]
    marked[stacks.of_item[grouped]] = FEATURE
    return marked


def _is_fitted(stacks: Stacks) -> Bools:
    """Which stacks stand side by side and square to a neighbour, like kitchen units or a bank of desks."""
    i, j, gap = neighbours(stacks.full_boxes, np.flatnonzero(stacks.standing & ~stacks.trees))
    a, b = stacks.full_boxes[i], stacks.full_boxes[j]
    touching = are_square(a, b) & (np.abs(gap) < TOUCHING)
    adjoining = are_in_line(a, b) & (gap > 0) & (gap < ADJOINING)
    return mask_of(len(stacks), i[(touching | adjoining) & ~stacks.stemmed[i]])


def _find_rows(stacks: Stacks, families: Ints, outline: OutlineTrack, open_to_guess: Bools, marked: Bools) -> list[Row]:
    """The rows within each family, then those of the stacks that are marked as a row."""
    centres = stacks.boxes_or_bases(stacks.trees).centre
    rows: list[Row] = []
    for family in np.flatnonzero(np.bincount(families, open_to_guess) >= 3):
        rows += rows_among(np.flatnonzero((families == family) & open_to_guess), centres, outline)
    if marked.sum() > 1:
        rows += marked_rows(np.flatnonzero(marked), families, centres, outline)
    return rows


def _guess_scatter(stacks: Stacks, families: Ints, among: Bools, built_in: Bools) -> Bools:
    """Which of some stacks stand loose among many like ones. `built_in` ones touch a wall or are fitted."""
    loose = among & ~in_most_of_family(families, built_in | stacks.hanging)
    loose &= ~built_in | (family_sizes(families) > LARGE_FAMILY)
    shape_keys = np.array([stacks.items[i].key for i in stacks.main_item])
    one_offs = in_most_of_family(families, shape_keys != shape_keys[families])
    least = np.where(one_offs & ~stacks.stemmed, 2 * MANY, MANY)
    scattered = loose & (count_in_family(families, loose) >= least)
    if (scattered & stacks.trees).any():  # the odd tree of another species is part of the wood, unless it towers
        heights = stacks.full_boxes.high
        scattered |= loose & stacks.trees & (heights <= SIZE_STEP * heights[scattered].max())
    return scattered


def _is_furniture_run(row: Row, stacks: Stacks, walled: Bools) -> bool:
    """Whether a row is short, and stands against a wall or unbroken, like kitchen units."""
    return len(row.stacks) <= SHORT_ROW and (bool(walled[row.stacks].all()) or is_touching(row, stacks))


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
