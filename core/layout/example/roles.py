"""Guesses whether each stack is a feature, one of a row, or one of a scatter."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import gaps
from ...geometry.indexing import mask_of
from ...geometry.plane import least_twist, nearest
from ..outline.outline_track import OutlineTrack
from .families import MANY, SIZE_STEP, count_in_family, family_sizes, find_families, in_most_of_family
from .neighbours import TOUCHING, faces, least_of_each, neighbours
from .row_finding import Row, is_touching, marked_rows, rows_among, stacks_in
from .stacks import Stacks
from .wall_contact import PARALLEL, WallContact

FEATURE, ROW, SCATTER = "FEATURE", "ROW", "SCATTER"
LARGE_FAMILY = 30  # of more than this, the odd one that touches a wall or a neighbour does so by chance
SHORT_ROW = 12  # a row up to this long that touches or backs on a wall is furniture, unless Fill extends it
OVERLAPPING_SHARE = 0.2  # if this share of a scatter overlaps in the example, overlapping is its nature


@dataclass(frozen=True, eq=False)
class StackRoles:
    """Arrays have one row a stack."""

    families: Ints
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
    seating, fitted = _furniture_signs(stacks, families)
    open_to_guess = (marked == "") & ~in_most_of_family(families, seating)

    rows = _find_rows(stacks, families, outline, open_to_guess, marked == ROW)
    in_any_row = mask_of(len(stacks), stacks_in(rows))
    scattered = _guess_scatter(stacks, families, open_to_guess & ~in_any_row, walled | fitted)
    role = np.select([marked != "", in_any_row, scattered], [marked, ROW, SCATTER], FEATURE)

    if not fill:
        rows = [row for row in rows if not _is_furniture_run(row, stacks, walled)]
    in_row, planted = mask_of(len(stacks), stacks_in(rows)), role != FEATURE
    return StackRoles(families, role, rows, in_row, role == SCATTER, planted, _overlapping(stacks, families, planted))


def _marked_roles(stacks: Stacks) -> np.ndarray:
    """The role that the artist gave each stack, or "". One that was joined or split by hand is a feature."""
    marked = np.array([stacks.items[i].role or "" for i in stacks.main_item], dtype="U7")
    grouped = [i for i, item in enumerate(stacks.items) if item.group is not None]
    marked[stacks.of_item[grouped]] = FEATURE
    return marked


def _furniture_signs(stacks: Stacks, families: Ints) -> tuple[Bools, Bools]:
    """Two signs of furniture, as masks of stacks.

    Seating is a family that mostly faces larger stacks of other families, and those that it faces. Fitted stacks stand
    side by side and square to a neighbour, like kitchen units.
    """
    i, j, gap = neighbours(stacks.full_boxes, np.flatnonzero(~stacks.trees & ~stacks.flat & ~stacks.hanging))
    square = least_twist(stacks.full_boxes.axis[i] * stacks.full_boxes.axis[j].conj()).real > PARALLEL
    fitted = mask_of(len(stacks), i[square & (np.abs(gap) < TOUCHING) & ~stacks.stemmed[i]])
    a, b = stacks.full_boxes[i], stacks.full_boxes[j]
    closest = least_of_each(i, gap, (families[i] != families[j]) & (a.area < 1.2 * b.area))
    i, j, a, b = i[closest], j[closest], a[closest], b[closest]
    seats = np.zeros(len(stacks), dtype=bool)
    for front in (-1j, 1, 1j, -1):  # an asset may have been modelled facing any way
        facing = mask_of(len(stacks), i[faces(a, front * a.axis, b)])
        seats |= facing & in_most_of_family(families, facing)
    return seats | mask_of(len(stacks), j[seats[i]]), fitted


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
