"""How each stack stands to the example's walls."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes
from ...geometry.indexing import Table
from ...geometry.plane import Points
from ..outline.outline_track import OutlineTrack

AGAINST = 0.132  # metres; a side this close to a wall stands against it, skirting boards and radiator pipes allowed for
BESIDE = 0.412  # and one this close was placed with an eye on the wall
FACING = np.cos(np.radians(40))  # a side that is turned further from a wall does not face it
PARALLEL = np.cos(np.radians(5))  # a smaller angle to the wall is kept as it is
THIN_END = 0.25  # a side shorter than this share of the next is an end, such as a picture's
SHORT_END = 0.43  # and of what shows no front, such as a chest; a single bed is stouter
GAP_PLAY = 0.02  # by which a gap to the wall may grow
SIDES = np.array([1j, 1, -1j, -1])  # outward normals in a stack's own frame, its back first

# Costs for each metre by which a gap changes, up to BESIDE.
BACK_WEIGHT = 12.0
BACK_CORNER_WEIGHT = 2.5
SIDE_WEIGHT = 2.5  # so a corner is worth 1
BUILT_IN_WEIGHT = 8.0  # for the corner of what is sunk into its wall, like a fitted counter
BESIDE_WEIGHT = 1.5


@dataclass(frozen=True, eq=False)
class WallProbes(Table):
    """Points of stacks that should keep their gap to the outline, sorted by stack."""

    stack: Ints
    point: Points
    gap: Floats  # negative if the point is sunk into a wall
    weight: Floats
    firm: Bools  # it must keep the gap, and to a wall, not an open side


@dataclass(frozen=True, eq=False)
class WallContact(Table):
    """One row a stack."""

    beside: Bools  # a side lies near the outline
    against: Bools  # and so near a wall that it must stay there
    side: Points  # the outward normal of that side; else the stack's own +Y
    normal: Points  # the outward normal of the wall there
    foot: Points  # the point of the wall behind the middle of that side
    width: Floats
    sides: Points  # (n, 4) the outward normals of SIDES
    side_gaps: Floats  # (n, 4) from the middle of each of those to the outline that it faces; infinite if far

    def released(self, free: Bools, boxes: Boxes) -> "WallContact":
        """With some stacks no longer tied to the outline."""
        return replace(
            self,
            beside=self.beside & ~free,
            against=self.against & ~free,
            side=np.where(free, 1j * boxes.axis, self.side),
            side_gaps=np.where(free[:, None], np.inf, self.side_gaps),
        )


def find_wall_contact(boxes: Boxes, flat: Bools, has_front: Bools, outline: OutlineTrack) -> WallContact:
    """The side of each box that backs on the outline: its own back if that does, else the longest that does."""
    count, rows = len(boxes), np.arange(len(boxes))
    sides = boxes.axis[:, None] * SIDES
    depths = np.column_stack([boxes.half.imag, boxes.half.real] * 2)
    widths, middles = 2.0 * np.roll(depths, 1, axis=1), boxes.centre[:, None] + sides * depths
    side_gaps, normals, walled = np.full((count, 4), np.inf), sides.copy(), np.zeros((count, 4), dtype=bool)
    near = outline.edges.nearest(boxes.centre)[0] < np.abs(boxes.half) + BESIDE
    side_gaps[near], normals[near], walled[near] = _side_gaps(middles[near], sides[near], depths[near], outline)
    against = walled & (side_gaps <= _wall_reaches(side_gaps, widths, has_front)) & ~flat[:, None]
    own_back = (np.arange(4) == 0) & (widths > THIN_END * 2 * depths)
    score = 4.0 * against + 2.0 * own_back + widths / widths.max(1, keepdims=True) - np.clip(side_gaps, 0, BESIDE)
    best = rows, np.where(np.isfinite(side_gaps), np.round(score, 6), -np.inf).argmax(1)
    beside = np.isfinite(side_gaps[best])
    foot = middles[best] + normals[best] * np.where(beside, side_gaps[best], 0)
    return WallContact(beside, against[best], sides[best], normals[best], foot, widths[best], sides, side_gaps)


def _wall_reaches(side_gaps: Floats, widths: Floats, has_front: Bools) -> Floats:
    """(n, 4): how far from a wall each side may be, and stand against it.

    A backrest need not touch its wall. Nor need the long side of a radiator or a chest whose end touches another.
    """
    is_end = widths <= np.where(has_front, THIN_END, SHORT_END)[:, None] * np.roll(widths, 1, axis=1)
    end_touches = (is_end & (side_gaps <= AGAINST)).any(1, keepdims=True)
    is_backrest = has_front[:, None] & (np.arange(4) == 0)
    return np.where(is_backrest | (end_touches & ~is_end), BESIDE, AGAINST)


def _side_gaps(middles: Points, sides: Points, depths: Floats, outline: OutlineTrack) -> tuple[Floats, Points, Bools]:
    """For (n, 4) sides: the gap to the outline that each faces, its normal, and whether it is a wall there."""
    points, facing = middles.ravel(), sides.ravel()
    distances, index = outline.edges.nearest(points)
    normals = -1j * outline.edges.boxes.axis[index]
    agreement = (normals * facing.conj()).real
    signed = np.where(outline.contains(points), distances, -distances)
    # Where the nearest wall is another one, or the end of one, look straight ahead.
    ahead = (distances <= AGAINST) & (distances < np.roll(depths, 1, axis=1).ravel() - SLACK) & (agreement > -FACING)
    found = (agreement > FACING) | (ahead & (np.abs(agreement) > np.sin(np.arccos(FACING)) / 2))
    found |= ahead & (signed >= 0) & ~outline.contains(points + facing * (distances + GAP_PLAY))
    side_gaps = np.where(found & (signed <= BESIDE) & (signed > -2 * depths.ravel() - AGAINST), signed, np.inf)
    walled = (
        outline.wall_edges.nearest(points)[0] < distances + GAP_PLAY
        if len(outline.wall_edges)
        else np.zeros_like(found)
    )
    # A side that touches a wall askew is put straight on the next; one that only stands near it keeps its angle.
    normals = np.where(agreement > np.where(distances <= AGAINST, PARALLEL, FACING), normals, facing)
    return side_gaps.reshape(-1, 4), normals.reshape(-1, 4), walled.reshape(-1, 4)


def find_wall_probes(boxes: Boxes, contact: WallContact, hanging: Bools, outline: OutlineTrack) -> WallProbes:
    """The middles of all sides that are near the outline, and the ends of each back."""
    stack, column = np.nonzero(np.isfinite(contact.side_gaps))
    sides = boxes.axis[stack] * SIDES[column]
    points = boxes.centre[stack] + sides * boxes[stack].reach(sides)
    gap, back = contact.side_gaps[stack, column], np.abs(sides - contact.side[stack]) < 1
    # The ends of what is sunk into a wall are probed further forward, or that wall would seem to be theirs.
    backs = contact.side[stack]
    sunk = ((boxes.centre[stack] - contact.foot[stack]) * backs.conj()).real + boxes[stack].reach(backs)
    is_end = np.abs((sides * backs.conj()).real) < FACING
    points = points - backs * np.clip(sunk, 0, boxes[stack].reach(backs)) * (is_end & contact.against[stack])
    firm = back & contact.against[stack]
    weight = np.where(firm, BACK_WEIGHT, np.where(gap <= AGAINST, SIDE_WEIGHT, BESIDE_WEIGHT * (0.5 + back / 2)))
    weight = np.where(is_end & contact.against[stack] & (gap <= AGAINST) & (sunk > GAP_PLAY), BUILT_IN_WEIGHT, weight)
    tables = [WallProbes(stack, points, gap, weight, firm)]
    for end in (-0.45j, 0.45j):
        ends = points[firm] + end * sides[firm] * contact.width[stack[firm]]
        weights = np.full(len(ends), BACK_CORNER_WEIGHT)
        tables.append(WallProbes(stack[firm], ends, outline.signed_distances(ends), weights, hanging[stack[firm]]))
    probes = WallProbes.joined(tables)
    return probes[np.argsort(probes.stack, kind="stable")]


def clear_of_walls(colliders: Boxes, contact: WallContact) -> Boxes:
    """The boxes less what is sunk into the walls behind and beside them, which may sink into other walls too."""
    sunk = ((colliders.centre - contact.foot) * contact.normal.conj()).real + colliders.reach(contact.normal)
    sunk = np.where(contact.beside, np.maximum(sunk, 0), 0)
    cut = np.minimum(sunk, 2 * colliders.reach(contact.side) - SLACK)
    colliders = colliders.grown(contact.side, -cut)
    colliders = replace(colliders, centre=colliders.centre - contact.side * (sunk - cut))
    for side, gap in zip(contact.sides.T, contact.side_gaps.T, strict=True):
        is_sunk = (gap < 0) & (np.abs(side - contact.side) > 1)
        colliders = colliders.grown(side, -np.where(is_sunk, np.minimum(-gap + SLACK, colliders.reach(side)), 0))
    return colliders
