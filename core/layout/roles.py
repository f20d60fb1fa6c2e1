"""Guesses whether each piece is a feature, one of a row, or one of a scatter."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import mask_of, stable_order
from ..geometry.plane import Points, least_twist, nearest, turns_along
from ..geometry.segments import Track
from .groups import TOUCHING, faces, least_of_each, neighbours
from .pieces import Pieces
from .stance import PARALLEL, Stance
from .walls import Walls

FEATURE, ROW, SCATTER = "FEATURE", "ROW", "SCATTER"
MANY = 6  # so many like pieces are a planting, unless they are arranged like furniture
CROWD = 30  # of more than this, the odd one that touches a wall or a neighbour does so by chance
SIZE_STEP = 1.6  # one-off pieces whose sizes round to the same power of this are alike
MOSTLY = 0.6
EVEN = 0.2  # the share by which the steps of a row may differ, as when it is placed by eye
CUT_CORNER = 1.55  # the longest step round a corner of the outline, in spacings
STRAIGHT = np.cos(np.radians(32))  # a row may curve as much as a ring of twelve
UNEVEN, IN_LINE = 1.5, np.cos(np.radians(12))  # a line of pieces with none beside it may vary more in its steps
ALONE = 1.3  # other like pieces are this many steps from a row; in a grid they are not
ROW_LIMITS = (
    3,
    12,
    40,
)  # a row needs three pieces, and one more for each of these that its family exceeds
EDGE_BAND = 0.2  # a row follows the outline if it is within this share of the floor's width
TOUCHING_ROW = 0.1  # metres between the pieces of a hedge or a fence


@dataclass(frozen=True, eq=False)
class Row:
    pieces: Ints  # in order
    spacing: float
    closed: bool  # it goes all the way round
    offset: float | None  # its distance from the outline, if it follows that


def find_families(pieces: Pieces) -> Ints:
    """A number that like pieces share: those of one kind, or one-offs of about the same size."""
    _, kinds, counts = np.unique([pieces.items[i].key for i in pieces.leader], return_inverse=True, return_counts=True)
    boxes = pieces.boxes
    measures = np.column_stack([np.abs(boxes.half), np.maximum(boxes.high - boxes.low, 0.01)])
    sizes = np.round(np.log(measures) / np.log(SIZE_STEP))
    sizes[pieces.trees] = 0
    rare = counts[kinds] < 3
    keys = np.column_stack([np.where(rare, -1, kinds), rare[:, None] * sizes, rare & pieces.trees, pieces.hanging])
    _, first, families = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return first[families.ravel()]


def find_roles(pieces: Pieces, families: Ints, stance: Stance, walls: Walls) -> tuple[np.ndarray, list[Row]]:
    """The role of each piece, and the rows. What the artist has set overrides the guess."""
    leaders = [pieces.items[i] for i in pieces.leader]
    given = np.array([item.role or "" for item in leaders], dtype="U7")
    given[pieces.of_item[[i for i, item in enumerate(pieces.items) if item.group is not None]]] = FEATURE
    seats, fitted = _furniture(pieces, families)
    open_to_guess = (given == "") & ~_mostly(families, seats)
    centres = pieces.trunks(pieces.trees).centre
    rows: list[Row] = []
    for family in np.flatnonzero(np.bincount(families, open_to_guess) >= 3):
        rows += _rows_among(np.flatnonzero((families == family) & open_to_guess), centres, walls)
    told = np.flatnonzero(given == ROW)
    if len(told) > 1:
        rows += _told_rows(told, families, centres, walls)
    in_row = mask_of(len(pieces), [piece for row in rows for piece in row.pieces])
    walled = stance.against & ~pieces.trees
    counts = np.bincount(families)[families]
    loose = open_to_guess & ~in_row & ~_mostly(families, walled | pieces.hanging | fitted)
    loose &= ~(walled | fitted) | (counts > CROWD)
    one_offs = np.array([item.key for item in leaders]) != np.array([leaders[first].key for first in families])
    least = np.where(_mostly(families, one_offs) & ~pieces.stemmed, 2 * MANY, MANY)
    scattered = loose & (np.bincount(families, loose)[families] >= least)
    if (scattered & pieces.trees).any():  # the odd tree of another species is part of the wood, unless it towers
        scattered |= loose & pieces.trees & (pieces.boxes.high <= SIZE_STEP * pieces.boxes.high[scattered].max())
    return np.where(given != "", given, np.where(in_row, ROW, np.where(scattered, SCATTER, FEATURE))), rows


def is_touching(row: Row, pieces: Pieces) -> bool:
    """Whether a row is unbroken, like a hedge or a fence. Plants on stems are not, even if their crowns meet."""
    boxes = pieces.trunks(pieces.stemmed)[row.pieces]
    step = boxes.centre[1] - boxes.centre[0]
    return bool(abs(step) - boxes[:2].reach(step / max(abs(step), 1e-9)).sum() < TOUCHING_ROW)


def _mostly(families: Ints, holds: Bools) -> Bools:
    return np.bincount(families, holds)[families] > MOSTLY * np.bincount(families)[families]


def _furniture(pieces: Pieces, families: Ints) -> tuple[Bools, Bools]:
    """Two signs of furniture, as masks of pieces.

    Seats are of a family that mostly faces larger things of other families, or are those things. Fitted pieces stand
    side by side and square to a neighbour, like kitchen units.
    """
    i, j, gap = neighbours(pieces.boxes, np.flatnonzero(~pieces.trees & ~pieces.flat & ~pieces.hanging))
    square = least_twist(pieces.boxes.axis[i] * pieces.boxes.axis[j].conj()).real > PARALLEL
    fitted = mask_of(len(pieces), i[square & (np.abs(gap) < TOUCHING) & ~pieces.stemmed[i]])
    a, b = pieces.boxes[i], pieces.boxes[j]
    closest = least_of_each(i, gap, (families[i] != families[j]) & (a.area < 1.2 * b.area))
    i, j, a, b = i[closest], j[closest], a[closest], b[closest]
    seats = np.zeros(len(pieces), dtype=bool)
    for front in (-1j, 1, 1j, -1):  # an asset may have been modelled facing any way
        facing = mask_of(len(pieces), i[faces(a, front * a.axis, b)])
        seats |= facing & _mostly(families, facing)
    return seats | mask_of(len(pieces), j[seats[i]]), fitted


def _rows_among(members: Ints, centres: Points, walls: Walls) -> list[Row]:
    """Evenly spaced runs of like pieces: first along the outline, then anywhere."""
    shortest = 3 + int(np.searchsorted(ROW_LIMITS, len(members)))
    rows = _edge_rows(members, centres, walls, shortest)
    rest = np.setdiff1d(members, [piece for row in rows for piece in row.pieces])
    return rows + _free_rows(rest, centres, max(shortest, 4))


def _edge_rows(members: Ints, centres: Points, walls: Walls, shortest: int) -> list[Row]:
    polygon, ring = walls.floor.polygon, Track(walls.rings[:1])
    distances = ring.nearest(centres[members])[0]
    offset = distances.min()
    band = distances <= offset * (1 + 2 * EVEN) + 0.01 * np.sqrt(polygon.area)
    if band.sum() < shortest or offset > EDGE_BAND * 4 * polygon.area / polygon.length:
        return []
    ordered = members[band][stable_order(ring.stations(centres[members[band]]))]
    steps = np.abs(np.roll(centres[ordered], -1) - centres[ordered])
    spacing = float(np.median(np.sort(steps)[:-1]))
    inner = centres[members[~band]]
    if spacing == 0 or _is_grid(centres[ordered], inner, spacing):
        return []
    tangents = ring.tangents(ring.stations(centres[ordered]))
    bends = (tangents * np.roll(tangents, -1).conj()).real < STRAIGHT
    even = (np.abs(steps / spacing - 1) <= EVEN) | (bends & (steps <= CUT_CORNER * spacing))
    offset = float(np.median(distances[band]))
    if even.all() and steps.sum() > (polygon.exterior.length - 8 * offset) * MOSTLY:
        return [Row(ordered, spacing, True, offset)]
    start = int((steps * ~even).argmax()) + 1
    runs = np.split(np.roll(ordered, -start), np.flatnonzero(~np.roll(even, -start)[:-1]) + 1)
    runs = [run for run in runs if len(run) >= shortest]
    return [Row(run, spacing, False, offset) for run in runs] if sum(map(len, runs)) > MOSTLY * band.sum() else []


def _is_grid(rim: Points, inner: Points, spacing: float) -> bool:
    """Whether the outermost pieces are only the rim of an orchard."""
    if not len(inner):
        return False
    distances = nearest(inner, rim, 1)[0][:, 0]
    usual = np.median(distances)
    return bool(usual < 2 * spacing and np.mean(np.abs(distances - usual) < EVEN / 2 * usual) > MOSTLY)


def _free_rows(members: Ints, centres: Points, shortest: int) -> list[Row]:
    if len(members) < shortest:
        return []
    points = centres[members]
    distances, near = nearest(points, points, 4)
    before, after = points[near[:, 1]] - points, points[near[:, 2]] - points
    inner = (-before * after.conj()).real > STRAIGHT * distances[:, 1] * distances[:, 2]
    beyond = (turns_along(points[near[:, 3]] - points) * turns_along(after - before).conj()).real
    alone = (distances[:, 3] >= ALONE * distances[:, 2]) | (np.abs(beyond) > IN_LINE)
    inner &= (distances[:, 2] <= UNEVEN * distances[:, 1]) & alone
    rows, taken = [], np.zeros(len(points), dtype=bool)
    for seed in np.flatnonzero(inner):
        if taken[seed]:
            continue
        taken[seed] = True
        arms: list[list[int]] = [[], []]
        for arm, step in zip(arms, near[seed, 1:3], strict=True):
            while not taken[step]:
                arm.append(step)
                taken[step] = True
                if inner[step]:
                    step = near[step, 2] if taken[near[step, 1]] else near[step, 1]
        chain = np.array([*arms[0][::-1], seed, *arms[1]])
        if len(chain) >= shortest:
            rows.append(_row(members[chain], centres, closed=bool(inner[chain].all())))
    return rows


def _told_rows(members: Ints, families: Ints, centres: Points, walls: Walls) -> list[Row]:
    """Rows of pieces that the artist calls a row, however uneven or mixed."""
    rows = _rows_among(members, centres, walls) if len(members) >= 3 else []
    rest = np.setdiff1d(members, [piece for row in rows for piece in row.pieces])
    for family in np.unique(families[rest]):
        line = rest[families[rest] == family]
        offsets = centres[line] - centres[line].mean()
        along: Floats = (offsets * np.exp(-0.5j * np.angle((offsets**2).sum()))).real
        if np.ptp(along) > 0:
            rows.append(_row(line[stable_order(along)], centres, closed=False))
    return rows


def _row(ordered: Ints, centres: Points, closed: bool) -> Row:
    return Row(ordered, float(np.abs(np.diff(centres[ordered])).mean()), closed, None)
