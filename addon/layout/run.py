"""One example's layout on its way to its targets: planned for each by itself."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from ...core.geometry.transforms import QUARTER
from ...core.layout.plan import Plan
from ...core.layout.planner import Planner
from ...core.layout.target.target import Target
from ...core.mapping.alignment import is_same_alignment
from ...core.scene.item import Item, ItemShape
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.layout_types import LayoutOptions, LayoutRecord, StoredAlignment
from ..maps.zones import painted_zones
from ..scene.alignment import alignment_of, painted_alignment, to_store
from ..scene.reader import SceneReader
from .edits import Edits, key_of
from .originals import Originals
from .stretched_meshes import can_stretch
from .summary import summary_of
from .surroundings import Surroundings

Change = Literal["TURN", "MIRROR", "NEXT", "RESET"]


@dataclass(eq=False)
class PlannedTarget:
    originals: Originals
    room: Room
    record: LayoutRecord
    edits: Edits
    surroundings: Surroundings
    plan: Plan
    left_out: list[tuple[int, str]]  # rows of the layout, with the reasons: those of the plan, and houses

    @property
    def example(self) -> Room:
        return self.originals.example


class LayoutRun:
    """Without `options`, each target keeps those of its last run.

    The layout replaces one that a target has from any of `rivals`, which are the examples that it was paired among.
    """

    def __init__(
        self, reader: SceneReader, example: Room, options: LayoutOptions | None, rivals: Sequence[Room] = ()
    ) -> None:
        self._reader, self._example, self._options, self._rivals = reader, example, options, rivals
        self._planner = cache(lambda fill: Planner(example.floor, _shapes_to_plan(example), fill=fill))
        self._originals = Originals(reader, example)
        self._zones = painted_zones(reader, example)

    def plan(self, room: Room, change: Change | None, *, quick: bool = False) -> Steps[PlannedTarget]:
        """Changes nothing in the file."""
        example, record = self._example, self._record(room, change)
        edits = Edits(self._originals, room, record, forget=change == "RESET")
        surroundings = Surroundings(self._originals, room, record, edits, afresh=change is not None)
        plan = yield from self._solved(room, record, edits, surroundings, change, quick)
        if _hold_what_would_be_lost(edits, plan, example.layout):
            plan = yield from self._solved(room, record, edits, surroundings, change, quick)
        plan = replace(plan, notes=plan.notes + surroundings.notes()) if change else plan
        record.alignment = to_store(example, room, plan.alignment)
        record.summary = summary_of(room, example.layout, plan, self._reader.metres)
        houses = [(row, "the target has a house of its own") for row in self._buildings_not_for(room)]
        return PlannedTarget(self._originals, room, record, edits, surroundings, plan, [*plan.left_out, *houses])

    def _solved(
        self,
        room: Room,
        record: LayoutRecord,
        edits: Edits,
        surroundings: Surroundings,
        change: Change | None,
        quick: bool,
    ) -> Steps[Plan]:
        pinned, (obstacles, late_obstacles) = edits.pinned(), surroundings.obstacles()
        kept = _alignment_to_keep(record, change, has_edits=bool(pinned))
        kept = kept or painted_alignment(self._reader, self._example, room)
        # Paint is carried under one alignment, so a layout that follows it cannot try several.
        alignment = alignment_of(self._example, room, kept) if kept or self._zones else None
        target = Target(
            room.floor,
            obstacles,
            pinned,
            frozenset({*edits.deleted(), *((row, 0) for row in self._buildings_not_for(room))}),
            alignment,
            record.alternative,
            record.options.seed and 1 + zlib.crc32(f"{record.options.seed} {record.salt}".encode()),
            self._zones(room, alignment) if self._zones and alignment else None,
            late_obstacles,
            record.options.count or None,
        )
        planner = self._planner(record.options.fill)
        if alignment and not (self._zones or record.is_alignment_chosen):
            # A search among all alignments finds other places than one under its winner alone, and made this layout.
            free = yield from planner.steps(replace(target, alignment=None), quick=quick)
            if is_same_alignment(free.alignment, alignment):
                return free
        return (yield from planner.steps(target, quick=quick))

    def _buildings_not_for(self, room: Room) -> list[int]:
        """The rows of the layout that are houses, if the target has its own."""
        buildings = self._example.buildings if room.floor.is_outdoors else ()
        return [row for row, item in enumerate(self._example.layout) if any(obj in item.objects for obj in buildings)]

    def _record(self, room: Room, change: Change | None) -> LayoutRecord:
        """The target's earlier record or a new one, with this run's options and the artist's choice."""
        example, salt = self._example, zlib.crc32(room.name.encode()) >> 1
        record = (
            self._reader.earlier.between(example, room)
            or self._replaced(room)
            or LayoutRecord(example.ref, room.ref, salt)
        )
        record.example, record.target, record.terrain = example.ref, room.ref, self._reader.terrain
        record.axis_turns = example.owner.axis_turn, room.owner.axis_turn
        record.options = self._options or record.options
        if change is not None:
            record.alternative = record.alternative + 1 if change == "NEXT" else 0
            record.is_alignment_chosen = change in ("TURN", "MIRROR")
        return record

    def _replaced(self, room: Room) -> LayoutRecord | None:
        """The target's layout from a rival, whose copies go as those of removed items do. Its choices do not hold."""
        record = next(filter(None, (self._reader.earlier.between(rival, room) for rival in self._rivals)), None)
        if record:
            record.alignment, record.is_alignment_chosen, record.alternative = None, False, 0
        return record


def _shapes_to_plan(example: Room) -> list[ItemShape]:
    return [item.shape if can_stretch(item) else replace(item.shape, can_stretch=False) for item in example.layout]


def _hold_what_would_be_lost(edits: Edits, plan: Plan, items: Sequence[Item]) -> bool:
    """Hold the copies that the artist has worked on and that a plan leaves out. Says whether there are any."""
    if not edits.copies:
        return False
    planned = {
        key_of(items[number], ordinal) for number, ordinal in zip(plan.items, plan.ordinals.tolist(), strict=True)
    }
    missing = [copy for key, copy in edits.copies.items() if key not in planned and not copy.is_held]
    lost = [copy for copy in missing if edits.is_worked_on(copy)]
    for copy in lost:
        copy.is_held = True
    return bool(lost)


def _alignment_to_keep(record: LayoutRecord, change: Change | None, has_edits: bool) -> StoredAlignment | None:
    """None lets the solver choose. A room must not flip around a copy that was placed by hand, though."""
    if record.alignment is None or not (record.is_alignment_chosen or (has_edits and not record.alternative)):
        return None
    turn, mirrored = record.alignment
    return StoredAlignment(
        turn + QUARTER if change == "TURN" else turn, not mirrored if change == "MIRROR" else mirrored
    )
