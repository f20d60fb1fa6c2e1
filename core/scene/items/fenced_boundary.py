"""How much of a floor's boundary the parts of a fence close, and where they leave it open."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes, gaps
from ..floor import Floor
from .fence import Fence, Gateway, Unfenced
from .fence_parts import SHORT, THIN, FenceParts, boundary_of

NARROWEST_GATE = 0.7  # m; a narrower gap holds a post
WIDEST_GATEWAY = 10.0  # m; a wider gap is a stretch with no fence
CORNER_TURN = np.radians(35)  # the least turn of the boundary at a corner
AT_CORNER = 1.0  # m from a corner of its line, within which a fence ends there
WIDEST_GATEPOST = 0.9  # m
GAP_POINTS = 9  # along a gap; so many tell which way round it runs on a target


class FencedBoundary:
    def __init__(self, floor: Floor) -> None:
        self.track = boundary_of(floor)
        self.perimeter, axes = float(self.track.last[0]), self.track.boxes.axis
        self.corners = self.track.starts[np.abs(np.angle(axes / np.roll(axes, 1))) > CORNER_TURN]

    def _breaks(self, parts: FenceParts) -> tuple[Ints, Ints, Floats]:
        """The parts before and after each gap that is wider than a post, and its length along the boundary."""
        starts, ends = parts.station - parts.length / 2, parts.station + parts.length / 2
        after = np.argsort(starts, kind="stable")
        furthest = np.maximum.accumulate(ends[after])
        before = np.roll(after[np.searchsorted(furthest, furthest)], 1)
        lengths = starts[after] - ends[before]
        lengths[0] += self.perimeter
        is_open = (lengths > NARROWEST_GATE) & (
            (before == after) | (gaps(parts.boxes[before], parts.boxes[after]) > NARROWEST_GATE)
        )
        is_open |= lengths > WIDEST_GATEWAY
        return before[is_open], after[is_open], lengths[is_open]

    def covered(self, parts: FenceParts) -> float:
        """The length of boundary that some parts close."""
        return self.perimeter - float(self._breaks(parts)[2].sum()) if len(parts) else 0.0

    def from_corners(self, parts: FenceParts) -> Floats:
        """How far each part is from a corner of its own line."""
        distances = np.abs(parts.boxes.centre[:, None] - self.corners).min(1, initial=np.inf)
        return distances - np.sqrt(2) * np.abs(parts.offset)

    def with_gaps(self, fence: Fence, others: FenceParts) -> Fence:
        """A fence with its gateways and its unfenced stretches. Any of the other parts may be a gate or a pier."""
        parts, gateways, unfenced = fence.tiers[0].parts, [], []
        others = others[~np.isin(others.item, fence.tier_items)]
        for before, after, length in zip(*self._breaks(parts), strict=True):
            first = parts.station[before] + parts.length[before] / 2
            points = self.track.at((first + np.linspace(0, length, GAP_POINTS)) % self.perimeter)
            distances = np.abs(points[[0, -1], None] - self.corners)
            at_corners = distances.min(1, initial=np.inf) < AT_CORNER + np.abs(parts.offset[[before, after]])
            if length < WIDEST_GATEWAY and not at_corners.all():
                ends = _bay_end(fence, before, 1), _bay_end(fence, after, -1)
                is_there = _stand_between(others, *ends)
                gateways.append(Gateway(complex(points[GAP_POINTS // 2]), *ends, others[is_there]))
                others = others[~is_there]
                continue
            for end in np.flatnonzero(at_corners):
                points[-end] = self.corners[distances[end].argmin()]
            unfenced.append(Unfenced(points, (bool(at_corners[0]), bool(at_corners[1]))))
        return replace(fence, gateways=gateways, unfenced=unfenced)


def _bay_end(fence: Fence, row: int, way: int) -> complex:
    """Where the bay of a leading part ends, at a gap: by the post there, if it has one."""
    tier = fence.tiers[0]
    box = tier.parts.boxes[row]
    end = box.centre + way * box.axis * (box.half.real + min(tier.gap, NARROWEST_GATE) / 2)
    if fence.posts is not None:
        posts = (fence.posts.parts.boxes.centre - end) / box.axis
        end += box.axis * posts[np.abs(posts) < SHORT / 2].real[:1].sum()
    return complex(end)


def _stand_between(parts: FenceParts, start: complex, end: complex) -> Bools:
    """Which are the gate or the piers of a gap. An open gate reaches its line at the hinge only."""
    is_slim = np.minimum(parts.length, parts.thickness) < WIDEST_GATEPOST
    is_there = gaps(Boxes.along(np.array([start]), np.array([end])), parts.boxes) < THIN / 2
    return is_there & is_slim & ~parts.is_routed & ~parts.is_round
