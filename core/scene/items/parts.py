"""Joins loose parts into the items that they make.

A part that cannot stand or hang by itself belongs to what holds it: a leg to its top, a headboard to its frame, a
crown to its trunk. Two parts that each stand are joined only if one is set into the other, or if they were cut from
one skin. One that merely lies on another never is.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.graphs import connected
from ...geometry.indexing import mask_of
from ...geometry.mesh import MeshInstance
from ..dimensions import CROWN, PART_TOUCH, RUG_AREA, RUG_HEIGHT, TREE_HEIGHT
from ..item import ItemShape
from .part_boxes import Contact, PartBoxes
from .seams import share_seams

STICK = 0.16  # m; anything narrower cannot stand, unless it is flat
PANEL = 0.26  # m; the arm of a sofa is the thickest panel
THICKEST_BACK, HIGHEST_BACK = 0.4, 1.4  # m, of a padded backrest; a bookcase as deep is higher
BOARD = 0.1  # m
PEDESTAL = 0.25  # square metres; the largest foot of a lamp or a stool
STAND_IN = 0.2  # of its size, by which a collision shell or a simpler stand-in may differ from its owner
CUSHION = 0.35  # m long at least; a book is shorter
MATTRESS = 0.1  # m thick at least; a table top is thinner
WORKTOP = 1.7  # m long at least; a shorter board is the top of a desk or a sideboard
WITHIN = 0.8  # of a part's box lies in that of the body into which it is set
FILLS = 0.5  # of that body's area, at least; a stool under a table, or a wardrobe under a loft bed, is smaller
ON_AXIS = 0.05  # of the narrower part's width, between the axes of parts that were turned as one


def join_parts(shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], stands: Bools) -> Ints:
    """A label for each part, equal for those that make one item. `stands` tells which reach the ground."""
    if len(shapes) < 2:
        return np.arange(len(shapes))
    return connected(len(shapes), *part_links(shapes, meshes, stands).T)


def part_links(shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], stands: Bools) -> Ints:
    """(n, 2) pairs of parts that are fixed to each other."""
    return np.array(_Joinery(shapes, meshes, stands).links(), dtype=int).reshape(-1, 2)


class _Joinery(PartBoxes):
    """The rules, each of which names what holds one part."""

    def __init__(self, shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], stands: Bools) -> None:
        super().__init__(shapes, meshes)
        self.stands = stands
        self.is_rug = stands & (self.heights < RUG_HEIGHT) & (self.areas > RUG_AREA)
        self.is_stick = (self.lengths < STICK) & (self.heights > 0.3 * self.lengths)
        is_upright = self.heights > np.where(self.widths < STICK, 1.5 * self.widths, 3.5 * self.lengths)
        self.is_post = self.is_stick | is_upright  # legs, poles, trunks and side boards
        is_backrest = (self.widths < THICKEST_BACK) & (3 * self.widths < self.heights) & (self.heights < HIGHEST_BACK)
        is_thin = (self.widths < PANEL) | is_backrest
        self.is_panel = is_thin & (np.minimum(self.heights, self.lengths / 1.2) > 1.8 * self.widths)
        self.needs_holding = ~stands | self.is_panel | self.is_stick

    def links(self) -> list[Sequence[int]]:
        """Pairs of parts that are fixed to each other."""
        links = [*self._stand_ins.tolist(), *self._held()]
        for rule in (self._seams, self._nested, self._coaxial):  # these read faces, so joined parts are spared
            labels = connected(len(self), *np.array(links, dtype=int).reshape(-1, 2).T)
            links += rule(labels)
        return links

    def _held(self) -> list[Sequence[int]]:
        """Each part that cannot stand, with what holds it."""
        if not self.needs_holding.any():
            return []
        body_of = self._bodies_of_panels()
        load_of = self._loads_of_posts(body_of)
        links: list[Sequence[int]] = [*self._trees.tolist(), *body_of.items(), *load_of.items()]

        held_up = {*load_of.values(), *self._trees[:, 1].tolist()}
        held_up.update(body for panel, body in body_of.items() if self.stands[panel])
        for part, contacts in self._contacts.items():
            if self.stands[part]:
                links += [(part, other) for other, _ in contacts if self._is_foot(other, part)]
            elif part not in body_of:
                links += [(part, holder) for holder in self._holders(part, part in held_up, load_of)]
        return links

    # Pairs that are found for all parts at once.

    @cached_property
    def _concentric(self) -> Ints:
        return self.concentric_pairs(BOARD)

    @cached_property
    def _trees(self) -> Ints:
        """(n, 2) trunks with their crowns. A wood has thousands, and they all touch, so these are settled at once."""
        a, b = self._concentric
        is_trunk = self.stands[a] & self.is_post[a] & (self.bottoms[b] < self.tops[a] + PART_TOUCH)
        is_crown = ~self.stands[b] & (self.tops[b] > self.tops[a]) & (np.minimum(self.widths, self.heights)[b] > CROWN)
        return self._concentric.T[is_trunk & is_crown]

    @cached_property
    def _stand_ins(self) -> Ints:
        """(n, 2) pairs that take up the same space."""
        a, b = self._concentric
        sizes = np.column_stack([self.widths, self.lengths, self.heights]) + PART_TOUCH
        alike = (np.abs(sizes[a] - sizes[b]) < STAND_IN * sizes[a]).all(1)
        alike &= np.abs(self.bottoms[a] - self.bottoms[b]) < STAND_IN * self.heights[a]
        alike &= np.hypot(*(self.centres[a] - self.centres[b]).T) < STAND_IN * self.widths[a]
        return np.column_stack([a, b])[alike]

    def _coaxial(self, labels: Ints) -> list[Sequence[int]]:
        """Parts on one upright axis, of which the upper is sunk into the lower: the foot, stem and top of a table."""
        a, b = self._concentric
        offsets = np.hypot(*(self.centres[a] - self.centres[b]).T)
        is_sunk = (self.bottoms[a] < self.bottoms[b]) & (self.bottoms[b] < self.tops[a] - PART_TOUCH)
        is_on_axis = offsets < ON_AXIS * np.minimum(self.widths[a], self.widths[b])
        found = is_sunk & is_on_axis & (self.tops[a] < self.tops[b]) & ~self.is_rug[a] & ~self._is_of_tree[b]
        pairs = self._concentric.T[found & (labels[a] != labels[b])].tolist()
        return [pair for pair in pairs if self._overhangs(*pair) or self.meet(*pair)]

    def _overhangs(self, stem: int, top: int) -> bool:
        """Whether a raised part is the wider. A stem may end within the apron of a top, and touch nothing."""
        return bool(not self.stands[top] and self.areas[top] > self.areas[stem])

    def _nested(self, labels: Ints) -> list[Sequence[int]]:
        """Parts that fill much of another's box and touch it: the seat between a sofa's arms, the lining of a chest."""
        a, b = self._touching_apart(labels)
        found = (self.areas[a] > FILLS * self.areas[b]) & ~self.is_rug[a] & ~self.is_rug[b]
        a, b = a[found], b[found]
        pairs = np.column_stack([a, b])[self.shares_within(a, b) > WITHIN].tolist()
        return [pair for pair in pairs if self.meet(*pair)]

    def _seams(self, labels: Ints) -> list[Sequence[int]]:
        """Parts of one skin. Cabinets without backs have rims too, so bulky parts must also overlap."""
        a, b = self._touching_apart(labels)
        is_thin = np.minimum(self.widths, self.heights) < BOARD
        pairs = np.column_stack([a, b])[self._is_in_frame_of(a, b)]
        pairs = pairs[is_thin[pairs[:, 0]] | (self.shares_within(*pairs.T) > 1 - WITHIN)]
        return pairs[share_seams(self._meshes, pairs)].tolist()

    def _touching_apart(self, labels: Ints) -> Ints:
        """(2, n) pairs that touch, and whose labels differ."""
        a, b = self._touching
        return self._touching[:, labels[a] != labels[b]]

    def _is_in_frame_of(self, a: Ints, b: Ints) -> Bools:
        """Which pairs have one matrix, as meshes that were split from one object have."""
        matrices = np.array([meshes[0].matrix for meshes in self._meshes])
        return np.asarray(np.isclose(matrices[a], matrices[b]).all((1, 2)))

    @cached_property
    def _is_of_tree(self) -> Bools:
        return mask_of(len(self), self._trees.ravel())

    @cached_property
    def _touching(self) -> Ints:
        """(2, n) pairs whose boxes touch, each both ways, unless both are trees or as high."""
        pairs = np.array(self.touching_pairs(~self._is_of_tree & (self.heights < TREE_HEIGHT)))
        return np.hstack([pairs, pairs[::-1]])

    @cached_property
    def _contacts(self) -> dict[int, list[Contact]]:
        """Whose boxes touch, unless both can stand, one is a rug, or both are of trees."""
        a, b = self.touching_pairs(self.needs_holding)
        counts = ~self.is_rug[b] & ~(self._is_of_tree[a] & self._is_of_tree[b])
        return self.contacts(a[counts], b[counts])

    # Panels.

    def _bodies_of_panels(self) -> dict[int, int]:
        bodies = {panel: self._body(panel) for panel in self._contacts if self.is_panel[panel]}
        return {panel: body for panel, body in bodies.items() if body is not None}

    def _body(self, panel: int) -> int | None:
        """The body of which an upright panel is a side or a door: a headboard, the arm or back of a sofa."""
        along, options = int(self.sizes[panel].argmax()), []
        for other, _ in self._contacts[panel]:
            if self._is_side(panel, other) or self._is_door(panel, other):
                off_centre = round(abs(self.in_frame(other, panel)[0][along]), 2)
                options.append((off_centre, self.bottoms[other], other))
        return next((other for *_, other in sorted(options) if self.meet(panel, other)), None)

    def _is_side(self, panel: int, body: int) -> bool:
        along = int(self.sizes[panel].argmax())
        across = 1 - along
        offset, reach = self.in_frame(body, panel)
        is_as_long = 0.7 < 2 * reach[along] / self.lengths[panel] < 1.2
        is_deeper = reach[across] > self.widths[panel]
        is_centred = abs(offset[along]) < 0.13 * self.lengths[panel]
        is_at_edge = abs(offset[across]) > reach[across] / 2
        shared_height = min(self.tops[panel], self.tops[body]) - max(self.bottoms[panel], self.bottoms[body])
        is_neighbour = self.widths[panel] > BOARD and abs(self.tops[body] - self.tops[panel]) < 3 * PART_TOUCH
        fits = is_as_long and is_deeper and is_centred and is_at_edge and shared_height > PART_TOUCH
        return bool(fits and not is_neighbour and self.are_square(panel, body))

    def _is_door(self, panel: int, body: int) -> bool:
        """Whether a panel that comes down almost to the floor, and so cannot stand, hangs on a cabinet."""
        clears = self.stands[panel] and self.bottoms[body] + PART_TOUCH / 3 < self.bottoms[panel]
        fits = self.tops[panel] < self.tops[body] + PART_TOUCH and self.lengths[panel] < self.lengths[body] + PART_TOUCH
        return bool(clears and fits and self.widths[panel] < STICK < self.widths[body])

    # Posts.

    def _loads_of_posts(self, body_of: dict[int, int]) -> dict[int, int]:
        trunks, loads = set(self._trees[:, 0].tolist()), {}
        for post in self._contacts:
            is_side = post in body_of
            if not self.is_post[post] or post in trunks or (is_side and not self.stands[post]):
                continue
            load = self._load(post, is_side)
            if load is not None:
                loads[post] = load
        return loads

    def _load(self, post: int, is_side: bool) -> int | None:
        """What a leg, a pole or a trunk holds up. Furniture often cuts into its neighbours, so the neatest fit wins."""
        is_leg = self.is_stick[post] or (self.stands[post] and not is_side)
        options = []
        for other, shared in self._contacts[post]:
            is_over = not self.stands[other] and self.bottoms[other] > self.bottoms[post] + PART_TOUCH
            if not is_over or shared < 0.2 * self.areas[post] or self.areas[other] < 0.6 * self.areas[post]:
                continue
            offset, is_square = self.offset(post, other), self.are_square(post, other)
            ends_there = self.bottoms[other] - PART_TOUCH < self.tops[post] < self.tops[other] + PART_TOUCH
            # The back of a chair holds no table, although it may pass through one.
            if is_leg or offset < PART_TOUCH or (ends_there and is_square):
                options.append((offset > PART_TOUCH, not ends_there, not is_square, offset, other))
        for *_, offset, other in sorted(options):
            if offset < PART_TOUCH or self.meet(post, other):
                return other
        return None

    def _is_foot(self, foot: int, pole: int) -> bool:
        is_flat = self.heights[foot] < min(BOARD, self.heights[pole] / 4) and self.areas[foot] < PEDESTAL
        return bool(self.is_stick[pole] and is_flat and self.offset(foot, pole) < 2 * PART_TOUCH)

    # Raised parts.

    def _holders(self, part: int, is_held_up: bool, load_of: dict[int, int]) -> list[int]:
        """What a raised part is fixed to, besides the posts under it."""
        if is_held_up and self.heights[part] > 4 * BOARD and self.widths[part] > PANEL:
            return []  # a crown or a carcass has all that it needs
        under = [c for c in self._contacts[part] if self.bottoms[c.other] < self.bottoms[part] - PART_TOUCH / 2]
        capped = [c.other for c in under if self._caps(part, c) and self.meet(part, c.other)]
        if self._is_worktop(part, capped):
            return []
        if capped:
            centred = [body for body in capped if self.offset(part, body) < 2 * PART_TOUCH]
            square = [body for body in capped if self.are_square(part, body)]
            return centred or square or ([] if is_held_up else capped[:1])
        if is_held_up:
            return []
        support = self._support(part, under)
        if support is None:
            return self._holders_beside(part, load_of)
        return [support] if self._is_fixed(part, support, carries=part in load_of) else []

    def _is_worktop(self, part: int, capped: list[int]) -> bool:
        """Whether a board only lies on a run of cabinets, so that it can take another length."""
        cabinets = [body for body in capped if self.stands[body] and self.heights[body] > self.widths[body] > PANEL]
        return bool(len(cabinets) > 2 and self.heights[part] < BOARD and self.lengths[part] > WORKTOP)

    def _caps(self, part: int, contact: Contact) -> bool:
        """Whether a part is the lid of a body: a mattress on a frame, a top on a pedestal."""
        body = contact.other
        is_flat = self.heights[part] < 0.6 * self.widths[part]
        is_on_top = self.tops[part] > self.tops[body] and self.bottoms[part] > self.tops[body] - self.heights[body] / 2
        return is_on_top and not self.is_post[body] and contact.shared > (0.5 if is_flat else 0.8) * self.areas[body]

    def _support(self, part: int, under: list[Contact]) -> int | None:
        """What a part lies on or in. One whose top is at its bottom comes first, then the nearest."""
        wide = [c.other for c in under if c.shared > 0.6 * self.areas[part] and not self.is_post[c.other]]
        wide.sort(key=lambda other: (abs(self.tops[other] - self.bottoms[part]) > PART_TOUCH, self.offset(part, other)))
        return next((other for other in wide if self.meet(part, other)), None)

    def _is_fixed(self, part: int, support: int, carries: bool) -> bool:
        """Whether a part on or in another belongs to it, or was only put there."""
        if self._is_stem_on_foot(part, support, carries):
            return self.heights[support] < 4 * BOARD or not self.stands[support]
        if self._is_fitted(part, support, carries) or self._is_pillow(part, support):
            return True
        is_sunk = self.bottoms[part] < self.tops[support] - PART_TOUCH
        return is_sunk and not self.has_shelf_under(support, part)

    def _is_stem_on_foot(self, part: int, foot: int, carries: bool) -> bool:
        is_stem = self.is_post[part] and (carries or self.heights[part] > 6 * self.lengths[part])
        is_centred = np.abs(self.in_frame(part, foot)[0]).max() < 2 * PART_TOUCH
        return bool(is_stem and self.areas[foot] < PEDESTAL and is_centred)

    def _is_fitted(self, part: int, support: int, carries: bool) -> bool:
        """Whether it is cut to its support, as a backrest, a seat pad, a drawer or a corner post is."""
        if not self.are_square(part, support):
            return False
        offset, reach = self.in_frame(part, support)
        is_flush = np.abs(offset) + reach > self.sizes[support] / 2 - 2 * PART_TOUCH
        spans = 2 * reach / self.sizes[support]
        is_backrest = (is_flush & (spans[::-1] > 0.8)).any()
        is_pad = spans.prod() > 0.5 > self.heights[part] / self.widths[part]
        is_drawer = self.tops[part] < self.tops[support] and spans.max() > 0.8 and self.widths[part] > PANEL
        is_corner_post = is_flush.all() and carries
        return bool(is_backrest or is_pad or is_drawer or is_corner_post)

    def _is_pillow(self, part: int, support: int) -> bool:
        is_soft = self.heights[support] > MATTRESS and self.widths[support] > 2 * CUSHION and not self.stands[support]
        return bool(is_soft and self.lengths[part] > CUSHION and self.heights[part] < 0.7 * self.widths[part])

    def _holders_beside(self, part: int, load_of: dict[int, int]) -> list[int]:
        """What holds a part from the side: a rail has its posts, a door its cabinet, a handle its door."""
        touching = [c for c in self._contacts[part] if self.meet(part, c.other)]
        thickness = min(self.widths[part], self.heights[part])
        is_board = thickness < BOARD

        posts = [c.other for c in touching if self.is_post[c.other] and self.bottoms[c.other] < self.bottoms[part]]
        posts = [post for post in posts if self.are_square(part, post) or self.lengths[post] < STICK]
        unloaded = [post for post in posts if post not in load_of and self.widths[post] < STICK]
        if posts and (is_board or unloaded):
            return [*unloaded, min(posts, key=lambda post: self.offset(part, post))]

        options = [
            (self.are_square(part, other), self.facing_area(part, other), other)
            for other, shared in touching
            if is_board or (shared > 0.1 * self.areas[part] and self.tops[other] > self.bottoms[part] + PART_TOUCH)
        ]
        _, area, best = max(options, default=(False, 0, -1))
        largest_face = self.areas[part] * self.heights[part] / max(thickness, PART_TOUCH)
        return [best] if area > 0.1 * largest_face else []
