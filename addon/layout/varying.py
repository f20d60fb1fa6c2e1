"""Varies the plans of one example, and puts alternatives in the place of its items."""

import zlib
from functools import cache

import bpy

from ...core.layout.plan import Plan
from ...core.layout.planner import Planner
from ...core.layout.target.target import Target
from ...core.layout.variation.alternatives import StandIn
from ...core.layout.variation.varying import Variation, Varied
from ...core.scene.item import Item
from ..blender.layout_types import LayoutRecord
from .alternatives import Alternative, read_alternatives
from .edits import Edits, key_of
from .originals import Originals


class Varying:
    """For all targets that have the same planner and the same collection of alternatives."""

    def __init__(self, originals: Originals, planner: Planner, collection: bpy.types.Collection | None) -> None:
        self._originals, self._layout = originals, originals.layout
        found = read_alternatives(originals.reader, collection) if collection else []
        own = {original for item in self._layout for original in item.originals}
        self._alternatives = [each for each in found if own.isdisjoint(each.originals)]
        originals.add_alternatives(self._alternatives)
        self._variation = Variation(planner, [each.shape for each in self._alternatives])
        self._in_place = cache(self._alternative)

    def earlier_layout(self, record: LayoutRecord) -> list[Item]:
        """The example's items, with the alternatives that a target has in place of theirs."""
        return self.layout(self._earlier(record))

    def layout(self, stand_ins: dict[int, StandIn]) -> list[Item]:
        rows = enumerate(self._layout)
        return [self._in_place(row, stand_ins[row].number) if row in stand_ins else item for row, item in rows]

    def varied(self, plan: Plan, target: Target, record: LayoutRecord, edits: Edits) -> Varied:
        """An item keeps its alternative, or keeps having none, once the artist has worked on a copy of it."""
        earlier, options = self._earlier(record), record.options
        copies = (copy for copy in edits.copies.values() if copy.number in self._variation.stand_ins)
        touched = (copy.number for copy in copies if not copy.objects or edits.is_worked_on(copy))
        kept = {row: earlier.get(row) for row in touched if row is not None}
        seed = zlib.crc32(f"{options.seed} {record.salt}".encode())
        return self._variation.varied(plan, target, options.variation, seed, kept)

    def _earlier(self, record: LayoutRecord) -> dict[int, StandIn]:
        made = {(entry.key.root, entry.key.clump, entry.source) for entry in record.entries}
        return {
            row: each
            for row, choices in self._variation.stand_ins.items()
            for each in choices
            if (*key_of(self._layout[row], 0)[:2], self._alternatives[each.number].root.original) in made
        }

    def _alternative(self, row: int, number: int) -> Alternative:
        stand_in = next(each for each in self._variation.stand_ins[row] if each.number == number)
        motion = stand_in.motion.copy()
        motion[:3, 3] /= self._originals.reader.metres
        return Alternative(self._alternatives[number].objects, stand_in.shape, self._layout[row], motion)
