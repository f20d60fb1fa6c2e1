"""What the artist has done to a layout since Likewise last left it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats
from ...core.geometry.transforms import pose, turn_of
from ...core.scene.item import Item
from ...core.scene.objects import Clump
from ..blender.duplicates import look_of, rest_matrix, spins
from ..blender.layout_records import CopyEntry, CopyKey, LayoutRecord

SHIFT = 1e-4  # of a Blender unit, or of an axis; less is rounding
ROUNDING = 1e-6  # of a coordinate


def same(a: Floats, b: Floats) -> bool:
    return bool((np.abs(a - b) <= SHIFT + ROUNDING * np.abs(b)).all())


def is_restyled(entry: CopyEntry) -> bool:
    """Whether the artist gave a copy other data, materials or modifiers."""
    look = look_of(entry.copy)
    return entry.swapped or (look != entry.look and not (entry.source and look == look_of(entry.source)))


class Edits:
    """Sorts a record's copies into those that stay as they are and those that Likewise may move."""

    def __init__(self, record: LayoutRecord, items: Sequence[Item], metres: float, *, forget: bool = False) -> None:
        self.entries: dict[CopyKey, list[CopyEntry]] = defaultdict(list)
        for entry in () if forget else record.entries:
            self.entries[entry.key].append(entry)
        self._copies = set(record.made())
        # Copies that were moved together with their floor have not been moved by hand.
        self._carried = np.array(record.target.owner.matrix_world) @ np.linalg.pinv(record.target_matrix)
        self.pinned: dict[tuple[int, int], Floats] = {}
        self.deleted: set[tuple[int, int]] = set()
        self.settled: set[CopyKey] = set()  # pinned or deleted, and so no part of a new plan
        numbers = {(item.root.original, item.clump_key): n for n, item in enumerate(items)} if record.entries else {}
        for key, entries in self.entries.items():
            number = numbers.get((key.root, key.clump))
            if number is None:  # the example no longer has this item
                continue
            roots = [entry for entry in entries if entry.copy and entry.copy.parent not in self._copies]
            # A copy whose first object was deleted is held where its other parts are.
            pinned = [entry for entry in roots if self.is_moved(entry)] or ([] if entries[0].copy else roots)
            if pinned:
                self.pinned[number, key.ordinal] = _motion(pinned[0], items[number], metres)
                self.settled.add(key)
            elif not roots:
                self.deleted.add((number, key.ordinal))
                self.settled.add(key)

    def is_moved(self, entry: CopyEntry) -> bool:
        if entry.copy.parent in self._copies:
            return not same(np.array(entry.copy.matrix_basis), entry.matrix)
        columns = slice(3 if spins(entry.copy) else 0, 4)
        now = np.array(rest_matrix(entry.copy))[:, columns]
        return entry.swapped or not any(
            same(now, was[:, columns]) for was in (entry.matrix, self._carried @ entry.matrix)
        )

    def is_touched(self, key: CopyKey) -> bool:
        return any(entry.copy and (self.is_moved(entry) or is_restyled(entry)) for entry in self.entries.get(key, ()))


def start_matrix(clump: Clump | None, matrix: Floats) -> Floats:
    """Given the (4, 4) matrix of a source, that from which its copies start: a clump has an origin of its own."""
    if clump is None:
        return matrix
    return np.column_stack([matrix[:, :3], matrix @ [*clump.origin, 1]])


def _motion(entry: CopyEntry, item: Item, metres: float) -> Floats:
    """The turn about Z and the shift, in metres, that take an item to where its copy stands."""
    now = entry.matrix if entry.swapped else np.array(rest_matrix(entry.copy))
    source = entry.source or item.root.original
    change = now @ np.linalg.pinv(start_matrix(item.clumps.get(source), np.array(rest_matrix(source))))
    motion, foot = pose(np.zeros(3), float(turn_of(change))), np.array([*item.shape.centre, item.shape.bottom])
    motion[:3, 3] = change[:3, :3] @ foot + change[:3, 3] * metres - motion[:3, :3] @ foot
    return motion
