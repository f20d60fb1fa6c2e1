"""Lays the fences and hedges of an example along the boundary of a target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import occurrences
from ...geometry.plane import Motions, Points, as_xy, nearest, turns_along
from ...geometry.routes import Route
from ...scene.items.fence import Fence, Tier
from ...scene.items.fence_parts import THIN, FenceParts
from ...scene.items.fenced_boundary import CORNER_TURN, WIDEST_GATEPOST
from ...wording import NEEDS_FEWER
from ..stretch import KEPT_END, Stretch
from ..target.copies import Copies
from ..target.space import TargetSpace
from .fence_gaps import BoundaryMap, FenceGaps, PlacedGateway
from .fence_line import SHORTEST_BAY, Bays, FenceLine
from .laid import Laid
from .rows import edge_track
from .tiers import (
    Places,
    panel_places,
    picket_places,
    post_places,
    route_points,
    runs_anticlockwise,
    sources,
    straightened,
)

USUAL_BAY = 2.0  # m, for a fence with neither posts nor panels
SAME_LENGTH = 0.002  # m; lengths are rounded to this, so that the copies along one side share a mesh
SAME_SLOPE = 0.005  # and slopes to this


def lay_fences(space: TargetSpace, fences: Sequence[Fence], boundary_map: BoundaryMap) -> Laid:
    """Each is closed with Fill and without, and stops at whatever stands on its line in the space."""
    parts, posts = [], _posts_among(space.obstacles)
    for fence in fences:
        stacks = np.unique(space.example.stacks.of_item[fence.items])
        ring = edge_track(space, fence.offset)
        if ring is None:
            parts.append(Laid(reasons=dict.fromkeys(stacks.tolist(), "this floor is too narrow for the fence")))
            continue
        laying = _FenceLaying(space, fence, FenceLine(ring), boundary_map, posts)
        reasons = dict.fromkeys(stacks.tolist(), f"the fence of this floor {NEEDS_FEWER}")
        parts.append(replace(laying.laid(), reasons=reasons))
        posts = laying.posts
    return Laid.joined(parts)


class _FenceLaying:
    """Of one fence. `posts` are those of other fences, which it shares where they meet; it adds its own."""

    def __init__(
        self, space: TargetSpace, fence: Fence, line: FenceLine, boundary_map: BoundaryMap, posts: Points
    ) -> None:
        self._fence, self._stacks, self.posts = fence, space.example.stacks, posts
        self._before, self._surface = space.example.floor.surface, space.floor.surface
        self._shift = complex(*space.floor.outline.centroid - space.example.floor.outline.centroid)
        self._gaps = FenceGaps(fence, line, space, boundary_map)
        self._usual_bay = self._find_usual_bay()
        can_stretch = all(self._can_stretch(tier) for tier in fence.tiers if tier.type == "PANEL")
        self._pieces = [line.bays(*ends, self._usual_bay, can_stretch=can_stretch) for ends in self._gaps.fenced()]

    def laid(self) -> Laid:
        parts = [self._gateway(each) for each in self._gaps.gateways]
        if not self._pieces:
            return Laid.joined(parts)
        tiers = self._fence.tiers
        for tier_type in ("CORNER", "POST"):
            posts = {tier: self._post_places(tier) for tier in tiers if tier.type == tier_type}
            parts += [self._copies(tier, places) for tier, places in posts.items()]
            self.posts = np.concatenate([self.posts, *(places.centre for places in posts.values())])
        parts += [self._copies(tier, self._places(tier)) for tier in tiers if tier.type in ("PANEL", "PICKET")]
        parts += [self._routed(tier) for tier in tiers if tier.type == "ROUTE"]
        stacks = self._stacks.of_item[self._fence.tier_items]
        return Laid.joined([*parts, Laid(boxes=self._boxes(), boxed=tuple(stacks.tolist()))])

    def _find_usual_bay(self) -> float:
        leading = self._fence.tiers[0]
        if self._fence.posts:
            return self._fence.posts.pitch
        return leading.pitch if leading.type == "PANEL" and np.isfinite(leading.pitch) else USUAL_BAY

    def _can_stretch(self, tier: Tier) -> bool:
        return all(self._stacks.items[item].can_stretch for item in tier.parts.item)

    def _post_places(self, tier: Tier) -> Places:
        """Less those at which another post or a pier stands."""
        found = [post_places(bays, float(np.median(tier.across))) for bays in self._pieces]
        places, turns = Places.joined([each[0] for each in found]), np.concatenate([each[1] for each in found])
        is_wanted = (turns > CORNER_TURN) | (tier.type == "POST")
        is_wanted[-1] &= abs(places.centre[-1] - places.centre[0]) > SHORTEST_BAY / 2
        if len(self.posts):
            is_wanted &= nearest(self.posts, places.centre, 1)[0][:, 0] > SHORTEST_BAY * 0.75
        return places[is_wanted]

    def _places(self, tier: Tier) -> Places:
        posts = self._fence.posts
        if tier.type == "PICKET":
            length = None
            if posts:  # pickets that are nailed on in front of the posts pass them
                apart = abs(np.median(posts.across) - np.median(tier.across))
                length = float(np.median(posts.parts.length)) * (apart < np.median(posts.parts.thickness) / 2)
            return Places.joined([picket_places(tier, bays, length) for bays in self._pieces])
        is_long = tier.pitch > 1.5 * self._usual_bay
        pieces = [straightened(bays, self._surface) if is_long else bays for bays in self._pieces]
        return Places.joined([panel_places(tier, bays, can_stretch=self._can_stretch(tier)) for bays in pieces])

    def _copies(self, tier: Tier, places: Places) -> Laid:
        """Of the items of a tier, at some places. A panel leans along the ground, from post to post."""
        rows = sources(tier, places)
        rows = np.where(self._are_main(tier.parts)[rows], rows, self._are_main(tier.parts).argmax())
        parts = tier.parts[rows]
        centres = places.centre + 1j * places.axis * tier.across[rows] * (tier.type == "PICKET")
        motions = Motions.taking(parts.boxes.centre, centres, places.axis / parts.boxes.axis)
        half = places.axis * places.length / 2
        first, last = self._surface.heights(as_xy(centres - half)), self._surface.heights(as_xy(centres + half))
        laid = self._standing(parts.item, motions, (first + last) / 2 - self._before.heights(as_xy(parts.boxes.centre)))
        if not places.length.any():
            return laid
        added = _rounded(places.length - parts.length, SAME_LENGTH)
        slopes = _rounded((last - first) / places.length - tier.slopes[rows], SAME_SLOPE)
        kept = parts.length / 2 - np.minimum(np.minimum(parts.length, places.length) / 3, KEPT_END)
        skews = _rounded(places.mitres * [1, -1], SAME_SLOPE)
        columns = (each.tolist() for each in (parts.boxes.centre, parts.boxes.axis, kept, added / 2, slopes, skews))
        stretches = {
            key: (Stretch(origin, axis, (-end, end), (-shift, shift), slope=slope, skews=tuple(skew)),)
            for key, origin, axis, end, shift, slope, skew in zip(laid.lifts, *columns, strict=True)
            if shift or slope or any(skew)
        }
        return replace(laid, stretches=stretches)

    def _routed(self, tier: Tier) -> Laid:
        """One copy for each unbroken piece. It is only shifted, so that its curve's axes stay as they were."""
        pieces = sorted(self._pieces, key=lambda bays: -round(float(bays.length.sum()), 3))
        items = np.resize(list(dict.fromkeys(tier.parts.item.tolist())), len(pieces))
        lift, routes = self._surface.level - self._before.level, []
        for item, bays in zip(items.tolist(), pieces, strict=True):
            own = self._stacks.items[item].route
            assert own is not None
            points, is_closed = route_points(tier, straightened(bays, self._surface))
            points = points if runs_anticlockwise(own, tier.parts[tier.parts.item == item]) else points[::-1]
            height = np.median(own.points[:, 2] - self._before.heights(own.points[:, :2]))
            heights = self._surface.heights(as_xy(points)) + height - lift
            routes.append(Route(np.column_stack([as_xy(points - self._shift), heights]), is_closed=is_closed))
        laid = self._standing(items, Motions.taking(0, np.full(len(items), self._shift)), np.full(len(items), lift))
        return replace(laid, routes=dict(zip(laid.lifts, routes, strict=True)))

    def _gateway(self, placed: PlacedGateway) -> Laid:
        """What stands in it goes as one. In a mirror image, each item takes the place of its image."""
        gateway, mirrored = placed.gateway, self._gaps.is_mirrored
        parts = gateway.parts[self._are_main(gateway.parts)]
        boxes, before = parts.boxes, turns_along(np.array([gateway.end - gateway.start]))
        after = turns_along(np.array([placed.end - placed.start]))
        turn = -after * before if mirrored else after / before
        whole = Motions.taking((gateway.start + gateway.end) / 2, (placed.start + placed.end) / 2, turn, mirrored)
        motions = whole[np.zeros(len(boxes), dtype=int)].with_mirroring(False, boxes.centre, 1j * boxes.axis)
        centres = motions.points(boxes.centre)
        self.posts = np.append(self.posts, _posts_among(boxes.moved(motions)))
        lifts = self._surface.heights(as_xy(centres)) - self._before.heights(as_xy(boxes.centre))
        return self._standing(parts.item, motions, lifts)

    def _are_main(self, parts: FenceParts) -> Bools:
        """Two posts that carry one beam are one stack, for which the first stands."""
        return np.isin(parts.item, self._stacks.main_item)

    def _standing(self, items: Ints, motions: Motions, lifts: Floats) -> Laid:
        """Upright copies of some items. A lantern on one post is there once."""
        stacks = self._stacks.of_item[items]
        copies = Copies(stacks, occurrences(stacks), motions)
        keys = zip(stacks.tolist(), copies.ordinal.tolist(), strict=True)
        sizes = self._stacks.sizes[stacks]
        bare = stacks[sizes > np.median(sizes)] if len(stacks) else stacks
        return Laid(copies, lifts=dict(zip(keys, lifts.tolist(), strict=True)), bare=tuple(bare.tolist()))

    def _boxes(self) -> Boxes:
        """One around each straight piece."""
        bays: Bays = Bays.joined([straightened(bays, self._surface) for bays in self._pieces])
        tiers = self._fence.tiers
        reach = max(np.median(np.abs(tier.across) + tier.parts.thickness / 2) for tier in tiers)
        return Boxes.along(bays.start, bays.end, reach, 0.0, max(np.median(tier.parts.boxes.high) for tier in tiers))


def _posts_among(boxes: Boxes) -> Points:
    """The centres of those that stand on the ground, and are about as long as thick."""
    sides = 2 * as_xy(boxes.half)
    is_square = (np.ptp(sides, axis=1) < THIN) & (sides.max(1) < WIDEST_GATEPOST)
    return boxes.centre[is_square & (boxes.low < THIN) & (boxes.high > THIN)]


def _rounded(values: Floats, step: float) -> Floats:
    return np.round(values / step) * step + 0.0
