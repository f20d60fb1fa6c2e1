"""What belongs to a door or a window, such as curtains, a radiator, a switch or a mat, and goes with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, collides, collisions, gaps
from ...geometry.indexing import mask_of, stable_order
from ...geometry.plane import Motions, as_points
from ...scene.floor import Floor, Opening
from ..example.example import CURTAIN_DEPTH
from ..example.neighbours import TOUCHING
from ..example.situation import Situation
from ..example.wall_contact import BESIDE
from ..outline.clearances import door_clearances
from ..stretch import LEAST_STRETCH, Stretch, stretched_boxes
from ..target.copies import Copies
from ..target.layout_map import LayoutMap
from ..target.space import TargetSpace
from .laid import Laid
from .spans import WHOLE_LENGTH
from .walls import StraightWall, StraightWalls

OVERSHOOT = 0.8  # metres by which a rail or a curtain may pass the end of its window
CURTAIN_GAP, SWITCH_GAP = 0.152, 0.452  # metres from the end of an opening to what belongs beside it
SWITCH_SIZE = 0.302  # metres wide and high at most
OFF_MIDDLE = 0.2  # the share of an opening's width by which what is centred on it may be out
DRAWN = 0.4  # a curtain that covers this share of its window is drawn, and grows with it


@dataclass(frozen=True, eq=False)
class OpeningSet:
    """Arrays have one row a stack."""

    opening: Opening
    is_door: bool
    piece: StraightWall  # of the wall, as wide as the opening
    stacks: Ints
    holds: Floats  # (n, 2): the share of the opening's width at which each end of a stack is held

    @property
    def spans(self) -> Ints:
        return self.stacks[self.holds[:, 0] != self.holds[:, 1]]


def find_opening_sets(
    found: Situation, walls: StraightWalls, free: Bools, *, doors: bool, windows: bool
) -> list[OpeningSet]:
    """Takes their stacks out of `free`. A stack between two openings goes with the first."""
    sets = []
    for opening, is_door, piece in _pieces(found.floor, walls):
        if doors if is_door else windows:
            near = np.flatnonzero(free & (np.abs(piece.out(found.boxes.centre)) < 1) & (found.table_of < 0))
            holds = (_door_holds if is_door else _window_holds)(found, near, opening, piece)
            belongs = ~np.isnan(holds[:, 0])
            free[near[belongs]] = False
            sets += [OpeningSet(opening, is_door, piece, near[belongs], holds[belongs])] * bool(belongs.any())
    return sets


def _pieces(floor: Floor, walls: StraightWalls) -> list[tuple[Opening, bool, StraightWall]]:
    openings = [*((window, False) for window in floor.windows), *((door, True) for door in floor.doors)]
    pieces = [(opening, is_door, walls.piece_at(opening)) for opening, is_door in openings if opening.width > SLACK]
    return [(opening, is_door, piece) for opening, is_door, piece in pieces if piece]


def _window_holds(found: Situation, stacks: Ints, window: Opening, piece: StraightWall) -> Floats:
    """(n, 2) as in `OpeningSet`, and NaN for a stack that does not belong to the window."""
    boxes, width = found.stacks.full_boxes[stacks], piece.length
    (first, last), (back, front) = piece.stretches_of(boxes).T, piece.depths_of(boxes).T
    at_wall = (front < BESIDE) & (front - back <= CURTAIN_DEPTH) & (front > -BESIDE) & ~found.stacks.flat[stacks]
    at_wall &= (first > -OVERSHOOT) & (last < width + OVERSHOOT)
    height, covered = window.top - window.bottom, np.minimum(last, width) - np.maximum(first, 0)
    is_tall = np.minimum(boxes.high, window.top) - np.maximum(boxes.low, window.bottom) > height / 2
    is_high = boxes.high > window.top - height / 4
    can_stretch = found.stacks.can_stretch[stacks]
    spans = can_stretch & is_high & (covered > WHOLE_LENGTH * width)
    is_curtain = is_tall & is_high & (covered > -CURTAIN_GAP)
    is_centred = (np.abs(first + last - width) / 2 < OFF_MIDDLE * width) & (last - first < width + OVERSHOOT)
    is_within = found.stacks.hanging[stacks] & (covered > (last - first) / 2)
    side = (first + last > width).astype(float)
    inner = np.where(can_stretch & (covered > DRAWN * width), 0.5, side)
    share = np.clip((first + last) / 2 / width, 0, 1)
    cases = [~at_wall, spans, is_centred, is_curtain, is_within]
    return np.column_stack(
        [
            np.select(cases, [np.nan, 0, 0.5, np.minimum(side, inner), share], np.nan),
            np.select(cases, [np.nan, 1, 0.5, np.maximum(side, inner), share], np.nan),
        ]
    )


def _door_holds(found: Situation, stacks: Ints, door: Opening, piece: StraightWall) -> Floats:
    """The same for a door: a switch beside it, a mat before it and a sign over it."""
    boxes, width = found.stacks.full_boxes[stacks], piece.length
    (first, last), (back, front) = piece.stretches_of(boxes).T, piece.depths_of(boxes).T
    on_wall = found.stacks.hanging[stacks] & (np.abs(front) < CURTAIN_DEPTH)
    is_small = np.maximum(last - first, boxes.high - boxes.low) < SWITCH_SIZE
    is_switch = on_wall & is_small & (last > -SWITCH_GAP) & (first < width + SWITCH_GAP)
    is_mat = found.stacks.flat[stacks] & (back < BESIDE) & (front > 0) & (front - back < 1.5 * width)
    is_centred = (np.abs(first + last - width) / 2 < OFF_MIDDLE * width) & (last - first < width + OVERSHOOT)
    is_sign = on_wall & (boxes.low > door.top - SWITCH_SIZE)
    holds = np.select([is_centred & (is_mat | is_sign), is_switch], [0.5, first + last > width], np.nan)
    return np.column_stack([holds, holds])


def lay_opening_sets(
    space: TargetSpace, walls: StraightWalls, sets: Sequence[OpeningSet], layout_map: LayoutMap, fill: bool
) -> Laid:
    """Each set at the opening that takes the place of its own. With Fill, the others get that of the most like one."""
    if not sets:
        return Laid()
    pieces, parts = _pieces(space.floor, walls), list[Laid]()
    counts = np.zeros(len(sets), dtype=int)
    for number, target in _matches(sets, pieces, layout_map, fill):
        parts.append(_lay_set(space, sets[number], pieces[target][2], int(counts[number])))
        counts[number] += 1
        space = parts[-1].taken_from(space)
    laid = Laid.joined(parts)
    owed = [each.stacks for each, count in zip(sets, counts, strict=True) if count or not fill]
    reasons = {
        stack: f"it belongs to a {'door' if each.is_door else 'window'}, and none is free for it"
        for each in sets
        for stack in each.stacks.tolist()
    }
    return replace(
        laid, left_out=np.setdiff1d(np.concatenate([laid.left_out, *owed]), laid.copies.stack), reasons=reasons
    )


def has_other_windows(layout_map: LayoutMap) -> bool:
    """Whether a target with the example's very outline has its windows elsewhere."""
    before, after = (
        as_points([each.ends for each in floor.windows])
        for floor in (layout_map.space.example.floor, layout_map.space.floor)
    )
    apart = np.abs(layout_map.rigid.points(before)[:, None] - after)
    return len(before) != len(after) or bool((apart.min(0, initial=np.inf) > TOUCHING).any())


def _matches(
    sets: Sequence[OpeningSet], pieces: list[tuple[Opening, bool, StraightWall]], layout_map: LayoutMap, fill: bool
) -> list[tuple[int, int]]:
    """Pairs of a set and an opening of the target, by their indices."""
    places = layout_map.stretched(np.array([each.piece.start + each.piece.end for each in sets]) / 2)
    unlike, apart = np.full((2, len(sets), len(pieces)), np.inf)
    for i, each in enumerate(sets):
        for j, (opening, is_door, piece) in enumerate(pieces):
            if is_door == each.is_door:
                unlike[i, j] = abs(np.log(piece.length / each.piece.length)) + abs(opening.bottom - each.opening.bottom)
                apart[i, j] = abs((piece.start + piece.end) / 2 - places[i]) / layout_map.space.width
    matches: dict[int, int] = {}
    for i, j in zip(*np.unravel_index(stable_order((unlike + apart).ravel()), unlike.shape), strict=True):
        if np.isfinite(unlike[i, j]) and j not in matches and i not in matches.values():
            matches[int(j)] = int(i)
    others = [j for j in range(len(pieces)) if fill and j not in matches and np.isfinite(unlike[:, j]).any()]
    return [(i, j) for j, i in matches.items()] + [(int(stable_order(unlike[:, j])[0]), j) for j in others]


def _lay_set(space: TargetSpace, own: OpeningSet, piece: StraightWall, ordinal: int) -> Laid:
    """Near a corner a curtain slides in and a rail ends sooner. A switch with no wall goes to the door's other side."""
    boxes = space.example.stacks.full_boxes[own.stacks]
    before = own.piece.stretches_of(boxes)
    after = before + own.holds * (piece.length - own.piece.length)
    low, high = _clear_stretch(space, piece)
    if own.is_door:
        after = np.where((after[:, :1] < low) | (after[:, 1:] > high), piece.length - after[:, ::-1], after)
    is_span = own.holds[:, :1] != own.holds[:, 1:]
    slid = after + np.maximum(low - after[:, :1], 0) - np.maximum(after[:, 1:] - high, 0)
    shifts = np.where(is_span, after.clip(low, high), slid) - before
    motions = own.piece.carried_to(piece, shifts[:, 0])
    stretches = {
        (int(stack), ordinal): (Stretch.between(own.piece.start, own.piece.axis, ends, shift - shift[0]),)
        for stack, ends, shift in zip(own.stacks, before, shifts, strict=True)
        if abs(shift[1] - shift[0]) > LEAST_STRETCH
    }
    for row, stack in enumerate(own.stacks.tolist()):
        boxes[row : row + 1] = stretched_boxes(boxes[row : row + 1], stretches.get((stack, ordinal), ()))
    fits = ~_is_blocked(space, own, boxes, motions)
    copies = Copies(own.stacks, np.full(len(own.stacks), ordinal), motions)[fits]
    return Laid(copies, stretches={copy: each for copy, each in stretches.items() if copy[0] in copies.stack})


def _clear_stretch(space: TargetSpace, piece: StraightWall) -> tuple[float, float]:
    """From where to where the floor goes on along the wall, on both sides of an opening."""
    stations = np.arange(-2 * OVERSHOOT, piece.length + 2 * OVERSHOOT, LEAST_STRETCH)
    outside = stations[~space.outline.contains(piece.start + piece.axis * stations + piece.inward * CURTAIN_DEPTH / 2)]
    low, high = outside[outside < piece.length / 2], outside[outside > piece.length / 2]
    return low.max(initial=-np.inf) + LEAST_STRETCH, high.min(initial=np.inf) - LEAST_STRETCH


def _is_blocked(space: TargetSpace, own: OpeningSet, boxes: Boxes, motions: Motions) -> Bools:
    """Which stacks would meet an obstacle or each other, stand in a doorway, or cover glass that they left free."""
    example, moved = space.example, boxes.moved(motions)
    blocked = collides(moved, space.obstacles)
    before = example.stacks.full_boxes[own.stacks]
    i, j = collisions(moved, moved)
    is_new = (i < j) & (gaps(before[i], before[j]) > -SLACK) & ~np.isin(own.stacks[np.array([i, j])], own.spans).any(0)
    blocked[j[is_new & (gaps(moved[i], moved[j]) < -SLACK)]] = True
    if not own.is_door:
        blocked |= collides(moved, space.doors) & ~example.colliders.meet(door_clearances(example.floor))[own.stacks]
    is_under = boxes.high <= own.opening.bottom + SLACK
    covers = collides(replace(moved, high=moved.high - SWITCH_SIZE), space.panes)
    return blocked | (covers & (is_under | own.is_door) & ~mask_of(len(example), own.spans)[own.stacks])
