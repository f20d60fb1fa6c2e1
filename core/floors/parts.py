"""Joins loose parts into the things that they make.

A part that cannot stand or hang by itself belongs to what holds it: a leg to its top, a headboard to its frame, a
crown to its trunk. Two things that each stand are never joined, and nor is a thing that merely lies on another.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Bools, Floats, Ints
from ..geometry.graphs import connected
from ..geometry.mesh import MeshInstance, merged
from ..geometry.transforms import transformed
from ..scene.item import ItemShape

TOUCH = 0.015  # m
RUG = 0.04, 0.5  # m high at most, square metres at least
STICK = 0.16  # m; anything narrower cannot stand, unless it is flat
PANEL = 0.26  # m; the arm of a sofa is the thickest panel
BOARD = 0.1  # m
SQUARE = np.radians(3)  # parts of one thing lie square to each other
PEDESTAL = 0.25  # square metres; the largest foot of a lamp or a stool
PROXY = 0.2  # of its size, by which a stand-in may differ from its owner
CROWN = 0.8  # m wide and high at least
CUSHION = 0.35  # m long at least; a book is shorter
FEW_TRIANGLES = 200
MATTRESS = 0.1  # m thick at least; a table top is thinner


class Contact(NamedTuple):
    other: int
    shared: float  # area of both boxes from above


def join_parts(items: Sequence[ItemShape], parts: Sequence[Sequence[MeshInstance]], stands: Bools) -> Ints:
    """A label for each item, equal for those that make one thing. `stands` tells which reach the ground."""
    return _Assembly(items, parts, stands).labels() if len(items) > 1 else np.arange(len(items))


class _Assembly:
    def __init__(self, items: Sequence[ItemShape], parts: Sequence[Sequence[MeshInstance]], stands: Bools) -> None:
        self.items, self.parts, self.stands = items, parts, stands
        self.sizes, self.centres = np.array([i.size for i in items]), np.array([i.centre for i in items])
        self.angles, self.bottoms, self.tops = np.array([(i.angle, i.bottom, i.top) for i in items]).T
        self.heights, self.areas = self.tops - self.bottoms, self.sizes.prod(1)
        self.widths, self.lengths = self.sizes.min(1), self.sizes.max(1)
        self.is_rug = stands & (self.heights < RUG[0]) & (self.areas > RUG[1])
        self.is_stick = (self.lengths < STICK) & (self.heights > 0.3 * self.lengths)
        is_upright = self.heights > np.where(self.widths < STICK, 1.5 * self.widths, 3.5 * self.lengths)
        self.is_post = self.is_stick | is_upright  # legs, poles, trunks and side boards
        self.is_panel = (self.widths < PANEL) & (np.minimum(self.heights, self.lengths / 1.2) > 1.8 * self.widths)
        self.is_needy = ~stands | self.is_panel | self.is_stick
        self._corners: dict[int, Floats] = {}

    def labels(self) -> Ints:
        if not self.is_needy.any():
            return connected(len(self.items), *self._proxies.T)
        bodies = {p: body for p in self.contacts if self.is_panel[p] and (body := self._body(p)) is not None}
        trunks = set(self._trees[:, 0].tolist())
        posts = [
            p for p in self.contacts if self.is_post[p] and p not in trunks and (self.stands[p] or p not in bodies)
        ]
        loads = {post: load for post in posts if (load := self._load(post, post in bodies)) is not None}
        held = {
            *loads.values(),
            *self._trees[:, 1].tolist(),
            *(body for panel, body in bodies.items() if self.stands[panel]),
        }
        links = [*loads.items(), *bodies.items()]
        for part in self.contacts:
            if self.stands[part]:
                links += [(part, other) for other, _ in self.contacts[part] if self._is_foot(other, part)]
            elif part not in bodies:
                links += [(part, holder) for holder in self._holders(part, part in held, loads)]
        return connected(
            len(self.items), *np.reshape([*links, *self._proxies.tolist(), *self._trees.tolist()], (-1, 2)).T
        )

    @cached_property
    def _concentric(self) -> Ints:
        """(2, n) pairs around one upright axis, each both ways."""
        points = shapely.points(self.centres)
        pairs = shapely.STRtree(points).query(points, "dwithin", BOARD)
        return pairs[:, pairs[0] != pairs[1]]

    @cached_property
    def _trees(self) -> Ints:
        """(n, 2) trunks with their crowns. A wood has thousands, and they all touch, so these are settled at once."""
        a, b = self._concentric
        is_trunk = self.stands[a] & self.is_post[a] & (self.bottoms[b] < self.tops[a] + TOUCH)
        is_crown = ~self.stands[b] & (self.tops[b] > self.tops[a]) & (np.minimum(self.widths, self.heights)[b] > CROWN)
        return self._concentric.T[is_trunk & is_crown]

    @cached_property
    def _proxies(self) -> Ints:
        """(n, 2) pairs that take up the same space, as a collision shell or a simpler stand-in does with its owner."""
        a, b = self._concentric
        sizes = np.column_stack([self.widths, self.lengths, self.heights]) + TOUCH
        alike = (np.abs(sizes[a] - sizes[b]) < PROXY * sizes[a]).all(1)
        alike &= np.abs(self.bottoms[a] - self.bottoms[b]) < PROXY * self.heights[a]
        alike &= np.hypot(*(self.centres[a] - self.centres[b]).T) < PROXY * self.widths[a]
        return np.column_stack([a, b])[alike]

    @cached_property
    def axes(self) -> Floats:
        """(n, 2, 2): each box's own X and Y as columns."""
        cos, sin = np.cos(self.angles), np.sin(self.angles)
        return np.stack([cos, -sin, sin, cos], -1).reshape(-1, 2, 2)

    @cached_property
    def contacts(self) -> dict[int, list[Contact]]:
        """Whose boxes touch, unless both can stand."""
        own = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2 * self.sizes[:, None]
        boxes = shapely.polygons(own @ self.axes.transpose(0, 2, 1) + self.centres[:, None])
        needy = np.flatnonzero(self.is_needy)
        a, b = shapely.STRtree(boxes).query(boxes[needy], "dwithin", TOUCH)
        a = needy[a]
        meet = (self.bottoms[a] < self.tops[b] + TOUCH) & (self.bottoms[b] < self.tops[a] + TOUCH)
        meet &= ((a < b) | ~self.is_needy[b]) & ~self.is_rug[b]
        meet &= ~(np.isin(a, self._trees) & np.isin(b, self._trees))
        a, b = a[meet], b[meet]
        contacts = defaultdict(list)
        for i, j, shared in zip(a.tolist(), b.tolist(), shapely.area(boxes[a] & boxes[b]).tolist(), strict=True):
            contacts[i].append(Contact(j, shared))
            contacts[j].append(Contact(i, shared))
        return dict(contacts)

    def _load(self, post: int, is_side: bool) -> int | None:
        """What a leg, a pole or a trunk holds up. Furniture often cuts into its neighbours, so the neatest fit wins."""
        options = []
        for other, shared in self.contacts[post]:
            is_over = not self.stands[other] and self.bottoms[other] > self.bottoms[post] + TOUCH
            if not is_over or shared < 0.2 * self.areas[post] or self.areas[other] < 0.6 * self.areas[post]:
                continue
            offset, is_square = self._offset(post, other), self._are_square(post, other)
            ends_there = self.bottoms[other] - TOUCH < self.tops[post] < self.tops[other] + TOUCH
            # The back of a chair holds no table, although it may pass through one.
            if (
                self.is_stick[post]
                or offset < TOUCH
                or (ends_there and is_square)
                or (self.stands[post] and not is_side)
            ):
                options.append((offset > TOUCH, not ends_there, not is_square, offset, other))
        return next((other for *_, offset, other in sorted(options) if offset < TOUCH or self._meet(post, other)), None)

    def _holders(self, part: int, is_held: bool, loads: dict[int, int]) -> list[int]:
        """What a raised part is fixed to, besides the posts under it."""
        if is_held and self.heights[part] > 4 * BOARD and self.widths[part] > PANEL:
            return []  # a crown or a carcass has all that it needs
        under = [c for c in self.contacts[part] if self.bottoms[c.other] < self.bottoms[part] - TOUCH / 2]
        if bodies := [c.other for c in under if self._caps(part, c) and self._meet(part, c.other)]:
            on_one = [body for body in bodies if self._offset(part, body) < 2 * TOUCH]
            return on_one or [body for body in bodies if self._are_square(part, body)] or bodies[: 1 - is_held]
        if is_held:
            return []
        hosts = [c for c in under if c.shared > 0.6 * self.areas[part] and not self.is_post[c.other]]
        hosts.sort(key=lambda c: (abs(self.tops[c.other] - self.bottoms[part]) > TOUCH, self._offset(part, c.other)))
        if (host := next((c.other for c in hosts if self._meet(part, c.other)), None)) is not None:
            return [host] if self._is_fixed(part, host, part in loads) else []
        return self._beside(part, loads)

    def _is_foot(self, foot: int, pole: int) -> bool:
        is_flat = self.heights[foot] < min(BOARD, self.heights[pole] / 4) and self.areas[foot] < PEDESTAL
        return bool(self.is_stick[pole] and is_flat and self._offset(foot, pole) < 2 * TOUCH)

    def _caps(self, part: int, contact: Contact) -> bool:
        """Whether a part is the lid of a body: a mattress on a frame, a top on a pedestal."""
        body = contact.other
        is_flat = self.heights[part] < 0.6 * self.widths[part]
        is_on_top = self.tops[part] > self.tops[body] and self.bottoms[part] > self.tops[body] - self.heights[body] / 2
        return is_on_top and not self.is_post[body] and contact.shared > (0.5 if is_flat else 0.8) * self.areas[body]

    def _is_fixed(self, part: int, host: int, carries: bool) -> bool:
        """Whether a part on or in another belongs to it, or was only put there."""
        offset, reach = self._in_frame(part, host)
        is_stem = self.is_post[part] and (carries or self.heights[part] > 6 * self.lengths[part])
        if is_stem and self.areas[host] < PEDESTAL and np.abs(offset).max() < 2 * TOUCH:
            return self.heights[host] < 4 * BOARD or not self.stands[host]
        if self._are_square(part, host):
            is_flush, spans = np.abs(offset) + reach > self.sizes[host] / 2 - 2 * TOUCH, 2 * reach / self.sizes[host]
            if (is_flush & (spans[::-1] > 0.8)).any() or spans.prod() > 0.5 > self.heights[part] / self.widths[part]:
                return True
            is_drawer = self.tops[part] < self.tops[host] and spans.max() > 0.8 and self.widths[part] > PANEL
            if is_drawer or (is_flush.all() and carries):
                return True
        is_soft = self.heights[host] > MATTRESS and self.widths[host] > 2 * CUSHION and not self.stands[host]
        if is_soft and self.lengths[part] > CUSHION and self.heights[part] < 0.7 * self.widths[part]:
            return True
        return self.bottoms[part] < self.tops[host] - TOUCH and not self._rests(part, host)

    def _beside(self, part: int, loads: dict[int, int]) -> list[int]:
        """What holds a part from the side: a rail has its posts, a door its cabinet, a handle its door."""
        touching = [c for c in self.contacts[part] if self._meet(part, c.other)]
        posts = [c.other for c in touching if self.is_post[c.other] and self.bottoms[c.other] < self.bottoms[part]]
        posts = [post for post in posts if self._are_square(part, post) or self.lengths[post] < STICK]
        is_board = min(self.widths[part], self.heights[part]) < BOARD
        free = [post for post in posts if post not in loads and self.widths[post] < STICK]
        if posts and (is_board or free):
            return [*free, min(posts, key=lambda post: self._offset(part, post))]
        smallest = min(self.widths[part], self.heights[part])
        options = [
            (self._are_square(part, other), self._facing_area(part, other), other)
            for other, shared in touching
            if is_board or (shared > 0.1 * self.areas[part] and self.tops[other] > self.bottoms[part] + TOUCH)
        ]
        _, area, best = max(options, default=(False, 0, -1))
        return [best] if area > 0.1 * self.areas[part] * self.heights[part] / max(smallest, TOUCH) else []

    def _body(self, panel: int) -> int | None:
        """The body of which an upright panel is a side or a door: a headboard, the arm or back of a sofa."""
        along, options = int(self.sizes[panel].argmax()), []
        for other, _ in self.contacts[panel]:
            offset, reach = self._in_frame(other, panel)
            is_side = 0.7 < 2 * reach[along] / self.lengths[panel] < 1.2 and reach[1 - along] > self.widths[panel]
            is_side &= abs(offset[along]) < 0.13 * self.lengths[panel] and abs(offset[1 - along]) > reach[1 - along] / 2
            rises = min(self.tops[panel], self.tops[other]) - max(self.bottoms[panel], self.bottoms[other]) > TOUCH
            is_sibling = self.widths[panel] > BOARD and abs(self.tops[other] - self.tops[panel]) < 3 * TOUCH
            if (is_side and rises and not is_sibling and self._are_square(panel, other)) or self._is_door(panel, other):
                options.append((round(abs(offset[along]), 2), self.bottoms[other], other))
        return next((other for *_, other in sorted(options) if self._meet(panel, other)), None)

    def _is_door(self, panel: int, body: int) -> bool:
        """Whether a panel that comes down almost to the floor, and so cannot stand, hangs on a cabinet."""
        clears = self.stands[panel] and self.bottoms[body] + TOUCH / 3 < self.bottoms[panel]
        fits = self.tops[panel] < self.tops[body] + TOUCH and self.lengths[panel] < self.lengths[body] + TOUCH
        return bool(clears and fits and self.widths[panel] < STICK < self.widths[body])

    def _offset(self, a: int, b: int) -> float:
        return float(np.hypot(*(self.centres[a] - self.centres[b])))

    def _are_square(self, a: int, b: int) -> bool:
        return bool(abs((self.angles[a] - self.angles[b] + np.pi / 4) % (np.pi / 2) - np.pi / 4) < SQUARE)

    def _in_frame(self, part: int, host: int) -> tuple[Floats, Floats]:
        """A part's centre and half extents along the axes of another."""
        reach = np.abs(self.axes[host].T @ self.axes[part]) @ self.sizes[part] / 2
        return (self.centres[part] - self.centres[host]) @ self.axes[host], reach

    def _facing_area(self, part: int, other: int) -> float:
        """The largest face of the space that two boxes share."""
        offset, reach = self._in_frame(other, part)
        low = [*np.maximum(offset - reach, -self.sizes[part] / 2), max(self.bottoms[part], self.bottoms[other])]
        high = [*np.minimum(offset + reach, self.sizes[part] / 2), min(self.tops[part], self.tops[other])]
        return float(np.sort(np.subtract(high, low).clip(0))[1:].prod())

    def _meet(self, a: int, b: int) -> bool:
        """Whether each has surface in the other's box: a chair under a table does not touch it."""
        return all(self._has_corner_in(*pair) or len(self._within(*pair)) for pair in ((a, b), (b, a)))

    def _has_corner_in(self, part: int, box: int) -> bool:
        """A quick look at some vertices of a dense mesh, which spares most of them the test of every triangle."""
        mesh, matrix = self.parts[part][0]
        if len(mesh.triangles) < FEW_TRIANGLES:
            return False
        points = transformed(matrix, mesh.vertices[:: 1 + len(mesh.vertices) // (5 * FEW_TRIANGLES)])
        own = np.column_stack([(points[:, :2] - self.centres[box]) @ self.axes[box], points[:, 2] - self.bottoms[box]])
        low, high = [*-self.sizes[box] / 2, 0], [*self.sizes[box] / 2, self.heights[box]]
        return bool(((own + TOUCH > low) & (own - TOUCH < high)).all(1).any())

    def _rests(self, part: int, host: int) -> bool:
        """Whether the host has a shelf on which the part lies."""
        return bool((np.abs(self._within(host, part) - self.bottoms[part]) < TOUCH).all(1).any())

    def _within(self, part: int, box: int) -> Floats:
        """(n, 3) heights of the corners of a part's triangles that come near another's box."""
        if part not in self._corners:
            mesh = merged(self.parts[part])
            self._corners[part] = mesh.vertices[mesh.triangles.T]
        corners = self._corners[part]
        heights = corners[..., 2]
        near = (heights.min(0) < self.tops[box] + TOUCH) & (heights.max(0) > self.bottoms[box] - TOUCH)
        own, reach = (corners[:, near, :2] - self.centres[box]) @ self.axes[box], self.sizes[box] / 2 + TOUCH
        return heights[:, near][:, ((own.min(0) < reach) & (own.max(0) > -reach)).all(1)].T
