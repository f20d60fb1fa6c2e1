"""Finds the fences and hedges along the boundary of a floor, from the sizes and places of items alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import gaps, near_pairs
from ...geometry.graphs import connected
from ...geometry.indexing import members_of, totals
from ...geometry.plane import as_xy, nearest
from ...geometry.segments import Segments
from ..dimensions import EDGE_SLACK, LARGEST_OPEN_ROOM
from ..floor import Floor
from ..item import ItemShape
from .fence import Fence, Tier, TierType
from .fence_parts import ALONG, PLAY, THIN, FenceParts, fence_parts, find_like_parts
from .fenced_boundary import AT_CORNER, NARROWEST_GATE, FencedBoundary
from .standing import base_boxes, is_tree, item_boxes

CLOSED = 0.3  # m between two pickets or bushes, at most
RAIL = 0.07  # m; no thicker one lies between the posts and the pickets of one fence
SHORTEST_FENCE = 6.0  # m
WIDEST_BAY = 6.0  # m; a longer panel is there once for each side
MOST = 0.6  # the share that counts as most
LEAST_FENCED = 0.3  # of the boundary, by a fence without posts that does not run from corner to corner
CROWDED = 2.5  # plants that are this many deep along the boundary are a shrubbery
GATE_LEAVES = 2  # at most; a fence may have one gate for the drive and one for the path


def find_fences(floor: Floor, shapes: Sequence[ItemShape]) -> list[Fence]:
    """The largest first. Items that the artist has given a role or a group are of none.

    A small floor with no tree may be a room. There, only what is thin and has posts is a fence.
    """
    fences = _FenceFinder(floor, shapes).fences() if shapes and floor.may_be_outdoors else []
    is_garden = floor.is_outdoors or not floor.surface.is_level or floor.polygon.area >= LARGEST_OPEN_ROOM
    if fences and not is_garden:
        boxes = item_boxes(shapes, floor.surface)
        is_garden = bool(is_tree(boxes, base_boxes(shapes, boxes)).any())
    return [fence for fence in fences if is_garden or (fence.posts and fence.thickness < THIN)]


class _FenceFinder:
    """Rows are those of `parts`. A fence is led by the like parts that close it: panels, pickets, rails or bushes."""

    def __init__(self, floor: Floor, shapes: Sequence[ItemShape]) -> None:
        self.shapes, self.boundary, self._polygon = shapes, FencedBoundary(floor), floor.polygon
        self.parts = parts = fence_parts(shapes, floor, self.boundary.track)
        self.free = np.array([not (shapes[item].role or shapes[item].group) for item in parts.item], dtype=bool)
        self.free &= (parts.length < WIDEST_BAY) | np.array([shapes[item].can_stretch for item in parts.item], bool)

    def fences(self) -> list[Fence]:
        parts, found = self.parts, list[Fence]()
        if not len(parts):
            return found
        likes = [self._without_neighbours(rows) for rows in members_of(find_like_parts(parts)) if len(rows)]
        likes.sort(key=lambda rows: -round(float((parts.length * parts.height)[rows].sum()), 3))
        for like in likes:
            leading = self._in_line(like[self.free[like]])
            if len(leading) and (fence := self._fence(leading, [rows for rows in likes if rows is not like])):
                self.free &= ~np.isin(parts.item, fence.items)
                found.append(self._in_line_with(found, fence))
        return found

    def _without_neighbours(self, rows: Ints) -> Ints:
        """Some like parts, less those that stand further beyond the outline than the floor's own do."""
        centres = self.parts.boxes.centre[rows]
        beyond = self._polygon.distance(shapely.points(as_xy(centres)))
        is_own = beyond <= EDGE_SLACK
        if not is_own.any():
            return rows
        return rows[is_own | (beyond + np.median(self.parts.offset[rows[is_own]]) < 2 * EDGE_SLACK)]

    def _in_line(self, rows: Ints) -> Ints:
        """Those of some like parts that close a stretch of the boundary, less any gate; none if they are no fence."""
        parts = self.parts[rows]
        if parts.length.sum() < SHORTEST_FENCE / 3:
            return rows[:0]
        boxes, is_board = parts.boxes, ~parts.is_short & ~parts.is_round
        i, j = near_pairs(boxes, boxes, NARROWEST_GATE, any_height=True)
        is_beside = np.abs(boxes[i].local(boxes.centre[j]).imag) > parts.thickness[i] / 2 + PLAY
        is_beside &= (boxes.axis[i] / boxes.axis[j]).real > np.cos(np.radians(3))
        meets = ~is_beside & (gaps(boxes[i], boxes[j]) < np.where(is_board[i], NARROWEST_GATE, CLOSED))
        chains = connected(len(rows), i[meets], j[meets])
        reach = parts.length + parts.is_short * min(_usual_gap(parts), CLOSED)
        lengths = totals(chains, reach)[chains]
        is_long = lengths > SHORTEST_FENCE / 2
        if reach[is_long].sum() < max(SHORTEST_FENCE, MOST * reach.sum() * (not is_board.all())):
            return rows[:0]
        # A single panel between the gate and the drive is as far from the boundary as the others.
        is_level = nearest(parts.offset[is_long] + 0j, parts.offset + 0j, 1)[0][:, 0] < THIN
        rows = rows[(is_long | is_level) & ~self._is_gate(parts)]
        return rows if self.parts.length[rows].sum() < CROWDED * self.boundary.covered(self.parts[rows]) else rows[:0]

    def _is_gate(self, parts: FenceParts) -> Bools:
        """A gate may have about the size of a panel. Then it is the odd one among many that are just alike."""
        vertices = [self.shapes[item].vertex_count for item in parts.item]
        measures = np.column_stack([vertices, np.round((parts.height - np.median(parts.height)) / PLAY)]) + 0.0
        _, sorts, counts = np.unique(measures, axis=0, return_inverse=True, return_counts=True)
        is_rare = counts <= GATE_LEAVES
        is_odd = is_rare[sorts.ravel()] & (counts[is_rare].sum() <= 2 * GATE_LEAVES < counts.max())
        is_panel = ~parts.is_round & ~parts.is_routed & (parts.length > NARROWEST_GATE) & (parts.length < WIDEST_BAY)
        return is_odd & is_panel & (self.boundary.from_corners(parts) > parts.length / 2 + AT_CORNER)

    def _fence(self, leading: Ints, likes: list[Ints]) -> Fence | None:
        parts = self.parts[leading]
        offset = float(np.median(parts.offset))
        tiers = [self._tier(_filling_type(parts), parts, np.zeros(len(parts)))]
        line = Segments(list(parts.boxes.centre[:, None] + np.outer(parts.boxes.axis * parts.boxes.half.real, [-1, 1])))
        apart, beside = line.nearest(self.parts.boxes.centre)
        across = parts.boxes[beside].local(self.parts.boxes.centre).imag
        half = np.median(parts.thickness) / 2
        reach = np.maximum(half, np.minimum(half + self.parts.thickness / 2 + RAIL, THIN))
        past_the_end = np.where(self.parts.is_short, self.parts.length / 2 + THIN, 0)  # as the last post stands
        is_on_line = self.free & (np.abs(across) < reach) & (apart < reach + past_the_end)
        for like in likes:
            rows = like[is_on_line[like]]
            if len(rows) and (found := self._accompanying(self.parts[rows], across[rows], tiers)):
                tiers.append(found)
        if max(np.median(tier.parts.offset) for tier in tiers) < -EDGE_SLACK:
            return None  # it is the neighbour's
        fence = self.boundary.with_gaps(Fence(tiers, offset, [], []), self.parts[self.free])
        return fence if fence.posts or not self._is_mere_row(fence) else None

    def _accompanying(self, parts: FenceParts, across: Floats, tiers: list[Tier]) -> Tier | None:
        """The tier that some like parts on a fence's line make, if they are found all along it."""
        covered = self.boundary.covered(tiers[0].parts)
        if not parts.is_short.all() or _usual_gap(parts) < CLOSED:
            is_all_along = self.boundary.covered(parts) > MOST * covered
            return self._tier(_filling_type(parts), parts, across) if is_all_along else None
        posts = self._tier("POST", parts, across)
        if len(parts) > 2 and posts.pitch < WIDEST_BAY and len(parts) * posts.pitch > MOST * covered:
            return posts
        at_corners = self.boundary.from_corners(parts) < AT_CORNER
        return self._tier("CORNER", parts[at_corners], across[at_corners]) if at_corners.sum() > 1 else None

    def _tier(self, tier_type: TierType, parts: FenceParts, across: Floats) -> Tier:
        gap, length = _usual_gap(parts), float(np.median(parts.length))
        if tier_type == "PANEL" and (length > WIDEST_BAY or gap > NARROWEST_GATE):
            gap, length = 0.0, np.inf
        return Tier(tier_type, parts, across, self._slopes(parts), max(length + gap, PLAY), gap)

    def _slopes(self, parts: FenceParts) -> Floats:
        """A part rises if it is tilted, or if it is higher than its like where the ground rises."""
        least = np.quantile(parts.height, 0.1)
        sheared = np.sign(parts.rise) * np.minimum(np.abs(parts.rise), np.maximum(parts.height - least, 0))
        slopes = sheared / parts.length
        for row, item in enumerate(parts.item):
            if (up := self.shapes[item].up) is not None and not parts.is_routed[row]:
                slopes[row] = -(complex(*up[:2]) / parts.boxes.axis[row]).real / up[2]
        return slopes

    def _is_mere_row(self, fence: Fence) -> bool:
        """Whether like items only stand here and there, or along part of a side, as planters or benches do."""
        parts = fence.tiers[0].parts
        turns_a_corner = (parts.boxes.axis / parts.boxes.axis[0]).real.min() < ALONG
        is_long = turns_a_corner and self.boundary.covered(parts) > LEAST_FENCED * self.boundary.perimeter
        has_whole_sides = fence.offset < AT_CORNER and all(all(each.at_corners) for each in fence.unfenced)
        is_sparse = sum(each.width for each in fence.gateways) > MOST * self.boundary.covered(parts)
        return is_sparse or not (is_long or has_whole_sides)

    def _in_line_with(self, earlier: list[Fence], fence: Fence) -> Fence:
        """A fence of another make that carries on from an earlier one takes its line, so that they still meet."""
        own, covered = fence.tiers[0].parts, self.boundary.covered
        for other in earlier:
            theirs = other.tiers[0].parts
            carries_on = covered(FenceParts.joined([own, theirs])) > covered(theirs) + MOST * covered(own)
            is_near = abs(other.offset - fence.offset) < AT_CORNER
            if carries_on and is_near and abs(other.thickness - fence.thickness) < THIN:
                return replace(fence, offset=other.offset)
        return fence


def _filling_type(parts: FenceParts) -> TierType:
    if parts.is_routed.all():
        return "ROUTE"
    is_picket = parts.is_short & (parts.thickness < THIN)
    return "PICKET" if (is_picket | parts.is_round).all() else "PANEL"


def _usual_gap(parts: FenceParts) -> float:
    """The usual space between like parts that follow each other on one side."""
    boxes = parts.boxes
    is_straight = (boxes.axis[1:] / boxes.axis[:-1]).real > ALONG
    spaces = boxes[:-1].local(boxes.centre[1:]).real - boxes.half.real[:-1] - boxes.half.real[1:]
    return float(np.median(spaces[is_straight])) if is_straight.any() else np.inf
