"""Everything that the solver learns from the example, once for all targets."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import mask_of
from ...geometry.plane import Points
from ...scene.dimensions import PART_TOUCH
from ...scene.floor import Floor
from ...scene.items.parts import THICKEST_BACK
from ..outline.clearances import TALL, window_clearances
from .colliders import Colliders, find_colliders
from .ground_limits import GroundLimits
from .groups import find_groups
from .neighbours import TOUCHING, faces, viewing_pairs
from .roles import Ruled, StackRoles, find_roles
from .seats import MUCH_SMALLER
from .situation import Situation
from .stacks import Stacks
from .wall_contact import WallContact, find_wall_probes

TABLE_HEIGHT = 1.3  # no table is higher, so a scattered stem that is carries a crown
CURTAIN_DEPTH, CURTAIN_LAP = 0.26, 0.05  # metres; a stack no deeper that reached this far over a window belongs there
AS_WIDE = np.log(1.4)  # by which a backrest and its seat differ in width at most


class Example:
    """Arrays have one row a stack. Geometry stays where it is in the example; `Motions` carry it to a target.

    A stack has boxes for different ends:

    - `stacks.full_boxes` and `stacks.base_boxes` are as measured: around its footprint, and around its lowest part.
    - `layout_boxes` has the one of those two by which it is placed and related to others. `centres` are theirs.
    - `colliders.boxes` are what others must keep out of, and `colliders.clear_of_walls` what must stay on the floor.
    """

    def __init__(self, found: Situation, ruled: Ruled, fill: bool) -> None:
        self.floor, self.outline, self.stacks = floor, outline, stacks = found.floor, found.outline, found.stacks
        self.importance, self.fill, self.ground_limits = found.importance, fill, GroundLimits(found)
        self.ponds = found.ponds

        # Roles depend on what stands against a wall, and then decide what has to stay there.
        self.roles = roles = find_roles(found, ruled)
        self.by_base = by_base = _is_placed_by_base(stacks, roles)
        self.layout_boxes = boxes = stacks.boxes_or_bases(by_base)
        self.centres = boxes.centre
        contact = found.contact.released(roles.scattered | by_base | ruled.off_walls, boxes)
        # A chair goes with its table, and is by a wall only because that is.
        self.contact = contact = replace(contact, against=contact.against & ~_is_chair(stacks, roles))

        self.probes = find_wall_probes(boxes, contact, stacks.hanging, outline)
        self.colliders = colliders = find_colliders(stacks, roles, contact, by_base)
        self.backs = backs = _backs(stacks, roles, contact)
        self.viewing = viewing_pairs(boxes, -backs, roles.groupable & ~stacks.flat)  # sofas, and what they face
        self.groups = find_groups(stacks, roles, boxes, contact, self.importance, self.viewing)
        self.mirrorable = _is_mirrorable(stacks, roles, colliders, by_base, backs) & ~_is_loose_part(
            stacks, roles, contact, backs
        )
        self.covers_window = colliders.meet(window_clearances(floor))
        self.curtains = _is_curtain(floor, boxes, contact, colliders)
        # A desk with a screen on it, or a sink with a tap, may stand before a window again.
        is_low = stacks.item_boxes.high[stacks.main_item] <= TALL
        self.may_cover_window = self.curtains | (self.covers_window & is_low & ~stacks.hanging)

    def __len__(self) -> int:
        return len(self.stacks)


def _is_placed_by_base(stacks: Stacks, roles: StackRoles) -> Bools:
    """Trees, and other plants with a crown on a stem: their crowns may meet."""
    has_crown = roles.planted & (roles.overlapping | (stacks.full_boxes.high > TABLE_HEIGHT))
    return stacks.trees | (stacks.stemmed & has_crown)


def _is_chair(stacks: Stacks, roles: StackRoles) -> Bools:
    """Which seats have a backrest and are much smaller than their table, unlike a bench or a sofa."""
    areas = stacks.full_boxes.area
    return (roles.table_of >= 0) & stacks.has_front & (areas < MUCH_SMALLER * areas[roles.table_of])


def _backs(stacks: Stacks, roles: StackRoles, contact: WallContact) -> Points:
    """The direction of each stack's back: its own +Y, unless that is a mere hint and the wall behind says otherwise."""
    own = 1j * stacks.full_boxes.axis
    faces_wall = np.abs(own + contact.side) < 1
    by_wall = contact.against & (faces_wall | ~stacks.has_front) & (roles.table_of < 0)
    return np.where(by_wall, contact.side, own)


def _is_mirrorable(stacks: Stacks, roles: StackRoles, colliders: Colliders, by_base: Bools, backs: Points) -> Bools:
    """Which stacks of groups and units cover the same ground as their mirror images."""
    has_jutting_item = (np.bincount(colliders.stack) > 1) & (stacks.sizes > 1)
    mirrorable = (roles.groupable | roles.laid) & ~has_jutting_item
    for stack in np.flatnonzero(mirrorable & ~by_base):
        mirrorable[stack] = not stacks.is_lopsided(stack, backs[stack])
    return mirrorable


def _is_loose_part(stacks: Stacks, roles: StackRoles, contact: WallContact, backs: Points) -> Bools:
    """A backrest or a cistern that is a stack of its own, and what it is set into. Mirrored singly, they would part."""
    boxes, could = stacks.full_boxes, roles.groupable & ~stacks.flat
    thin = np.flatnonzero(could & contact.beside & (2 * boxes.reach(backs) < THICKEST_BACK + PART_TOUCH))
    i, j = near_pairs(boxes[thin], boxes[could], TOUCHING, any_height=True)
    i, j = thin[i], np.flatnonzero(could)[j]
    a, b = boxes[i], boxes[j]
    meets = (i != j) & (gaps(a, b) < PART_TOUCH) & (a.low < b.high + PART_TOUCH) & (a.high > b.high + PART_TOUCH)
    is_as_wide = np.abs(np.log(a.reach(1j * backs[i]) / b.reach(1j * backs[i]))) < AS_WIDE
    is_back = meets & is_as_wide & faces(a, -backs[i], b)
    return mask_of(len(stacks), [*i[is_back], *j[is_back]])


def _is_curtain(floor: Floor, boxes: Boxes, contact: WallContact, colliders: Colliders) -> Bools:
    """Which stacks are thin and reach well over a window."""
    windows = window_clearances(floor)
    middles = replace(windows, half=windows.half - np.minimum(CURTAIN_LAP, windows.half.real))
    thin = 2 * boxes.reach(contact.side) <= CURTAIN_DEPTH
    return thin & colliders.meet(middles)
