"""How each stack stands in the example, before anything is guessed about its role."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...scene.floor import Floor
from ...scene.item import ItemShape, Role
from ..outline.outline_track import OutlineTrack
from .families import find_families
from .ponds import find_ponds
from .seats import find_tables
from .stacks import Stacks
from .wall_contact import find_wall_contact

FEATURE: Role = "FEATURE"
ROW: Role = "ROW"
GRID: Role = "GRID"
SCATTER: Role = "SCATTER"
RUG_IMPORTANCE, HANGING_IMPORTANCE = 0.05, 0.3  # against a standing stack of the same area


class Situation:
    """The stacks, with their walls, their tables and their like. Arrays have one row a stack."""

    def __init__(self, floor: Floor, items: Sequence[ItemShape], spans: Sequence[int] = ()) -> None:
        """`spans` are items that make stacks of their own, whatever they rest on."""
        self.floor, self.outline = floor, OutlineTrack(floor)
        self.stacks = stacks = Stacks(items, floor, spans)
        self.boxes = stacks.boxes_or_bases(stacks.trees)
        self.importance = _importance(stacks)
        self.contact = find_wall_contact(self.boxes, stacks.flat, stacks.has_front, self.outline)
        self.families = find_families(stacks)
        self.table_of = find_tables(stacks, self.families, self.contact)
        self.ponds = find_ponds(stacks, floor.surface)
        self.marked = _marked_roles(stacks)

    def __len__(self) -> int:
        return len(self.stacks)


def _importance(stacks: Stacks) -> Floats:
    """Square metres of footprint, of which those of a rug, a sprawling or a hanging stack count for less."""
    weights = np.select([stacks.flat | stacks.sprawling, stacks.hanging], [RUG_IMPORTANCE, HANGING_IMPORTANCE], 1)
    return np.round(stacks.full_boxes.area * weights, 5)


def _marked_roles(stacks: Stacks) -> np.ndarray:
    """The role that the artist gave each stack, or "". One that was joined or split by hand is a feature."""
    marked = np.array([stacks.items[i].role or "" for i in stacks.main_item], dtype="U7")
    grouped = [i for i, item in enumerate(stacks.items) if item.group is not None]
    marked[stacks.of_item[grouped]] = FEATURE
    return marked
