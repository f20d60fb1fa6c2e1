"""What the artist has done to a layout since Likewise last left it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats
from .duplicates import look_of, rest_matrix, spins
from .items import SceneItem, rest_of
from .records import Entry, Key, Record

SHIFT = 1e-4  # of a Blender unit, or of an axis; less is rounding
ROUNDING = 1e-6  # of a coordinate


def same(a: Floats, b: Floats) -> bool:
    return bool((np.abs(a - b) <= SHIFT + ROUNDING * np.abs(b)).all())


def is_restyled(entry: Entry) -> bool:
    """Whether the artist gave a copy other data, materials or modifiers."""
    look = look_of(entry.copy)
    return entry.swapped or (look != entry.look and not (entry.source and look == look_of(entry.source)))


class Edits:
    """Sorts a record's copies into those that stay as they are and those that Likewise may move."""

    def __init__(self, record: Record, items: Sequence[SceneItem], metres: float, *, forget: bool = False) -> None:
        self.entries: dict[Key, list[Entry]] = defaultdict(list)
        for entry in () if forget else record.entries:
            self.entries[entry.key].append(entry)
        self._copies = set(record.made())
        # Copies that were moved together with their floor have not been moved by hand.
        self._carried = np.array(record.target.owner.matrix_world) @ np.linalg.pinv(record.target_matrix)
        self.pinned: dict[tuple[int, int], Floats] = {}
        self.deleted: set[tuple[int, int]] = set()
        self.settled: set[Key] = set()
        indices = {(item.root, item.part): index for index, item in enumerate(items)} if record.entries else {}
        for key, entries in self.entries.items():
            if (index := indices.get(key[:2])) is None:
                continue
            roots = [entry for entry in entries if entry.copy and entry.copy.parent not in self._copies]
            if not roots:
                self.deleted.add((index, key.ordinal))
            elif moved := [entry for entry in roots if self.is_moved(entry)] or (not entries[0].copy and roots):
                self.pinned[index, key.ordinal] = self._motion(moved[0], items[index], metres)
            else:
                continue
            self.settled.add(key)

    def is_moved(self, entry: Entry) -> bool:
        if entry.copy.parent in self._copies:
            return not same(np.array(entry.copy.matrix_basis), entry.matrix)
        columns = slice(3 if spins(entry.copy) else 0, 4)
        now = np.array(rest_matrix(entry.copy))[:, columns]
        return entry.swapped or not any(
            same(now, was[:, columns]) for was in (entry.matrix, self._carried @ entry.matrix)
        )

    def is_touched(self, key: Key) -> bool:
        return any(entry.copy and (self.is_moved(entry) or is_restyled(entry)) for entry in self.entries.get(key, ()))

    @staticmethod
    def _motion(entry: Entry, item: SceneItem, metres: float) -> Floats:
        """The turn about Z and the shift, in metres, that take an item to where its copy stands."""
        now = entry.matrix if entry.swapped else np.array(rest_matrix(entry.copy))
        change = now @ np.linalg.pinv(rest_of(item, np.array(rest_matrix(entry.source or item.root))))
        angle = np.arctan2(change[1, 0] - change[0, 1], change[0, 0] + change[1, 1])
        motion = np.eye(4)
        motion[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        foot = np.array([*item.item.centre, item.item.bottom])
        motion[:3, 3] = change[:3, :3] @ foot + change[:3, 3] * metres - motion[:3, :3] @ foot
        return motion
