"""One example's layout on its way to its targets: planned for each by itself."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

from ...core.geometry.surface import Surface
from ...core.geometry.transforms import QUARTER
from ...core.layout.hardscape.placed import PlacedHardscape
from ...core.layout.plan import Plan
from ...core.layout.planner import MOST_ITEMS, Planner
from ...core.layout.target.target import Target
from ...core.layout.variation.varying import Varied
from ...core.mapping.alignment import Alignment, is_same_alignment
from ...core.scene.floor import Floor
from ...core.scene.item import Item, ItemShape
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ..blender.layout_types import LayoutOptions, LayoutRecord, StoredAlignment
from ..maps.transfers import Steering, Transfers, without_relief
from ..scene.alignment import alignment_of, painted_alignment, stored_alignment, to_store
from ..scene.reader import SceneReader
from .edits import Edits, key_of
from .originals import Originals
from .stretched_meshes import can_stretch
from .summary import summary_of
from .surroundings import Surroundings
from .varying import Varying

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
    layout: Sequence[Item]  # the example's, with alternatives in place of some items
    absent: Sequence[int]  # the rows that variation leaves out

    @property
    def example(self) -> Room:
        return self.originals.example


@dataclass(eq=False)
class _Start:
    """What is known of a target before its layout is solved."""

    record: LayoutRecord
    edits: Edits
    surroundings: Surroundings
    alignment: Alignment | None  # None lets the solver choose
    floor: Floor
    varying: Varying | None
    hardscape: PlacedHardscape | None = None
    plan: Plan | None = None  # if the paint had to wait for its alignment

    def steering(self, alignment: Alignment) -> Steering:
        if self.hardscape is None:
            return Steering(alignment)
        edited = self.hardscape.edited
        return Steering(alignment, self.hardscape.pads, edited.pads if edited else None)


class LayoutRun:
    """Without `options`, each target keeps those of its last run.

    The layout replaces one that a target has from any of `rivals`, which are the examples that it was paired among.
    `transfers` are those of the example's paint, if that has been read. If the same run `repaints` the targets, the
    layout need not hold to the paint that they have.
    """

    def __init__(
        self,
        reader: SceneReader,
        example: Room,
        options: LayoutOptions | None,
        rivals: Sequence[Room] = (),
        transfers: Transfers | None = None,
        *,
        repaints: bool = False,
    ) -> None:
        self._reader, self._example, self._options, self._rivals = reader, example, options, rivals
        self._planner = cache(lambda fill: Planner(example.floor, _shapes_to_plan(example), fill=fill))
        self._transfers, self._repaints = transfers or Transfers.for_zones(example), repaints
        self._varying = cache(lambda fill, among: Varying(self._originals, self._planner(fill), among))
        self._starts: dict[Room, _Start] = {}

    def plan(self, room: Room, change: Change | None, *, quick: bool = False) -> Steps[PlannedTarget]:
        """Changes nothing in the file."""
        example, start = self._example, self._starts.pop(room, None) or self._start(room, change)
        record, edits, surroundings = start.record, start.edits, start.surroundings
        varied = self._varied(room, start, start.plan or (yield from self._solved(room, start, quick)))
        if _hold_what_would_be_lost(edits, varied.plan, example.layout):
            varied = self._varied(room, start, (yield from self._solved(room, start, quick)))
        plan, layout = varied.plan, start.varying.layout(varied.stand_ins) if start.varying else example.layout
        if self._transfers:
            self._transfers.forget(room)
        plan = replace(plan, notes=plan.notes + surroundings.notes()) if change else plan
        record.alignment = to_store(example, room, plan.alignment)
        record.summary = summary_of(room, example.layout, plan, self._reader.metres)
        houses = [(row, "the target has a house of its own") for row in self._buildings_not_for(room)]
        left_out = [*plan.left_out, *houses]
        return PlannedTarget(self._originals, room, record, edits, surroundings, plan, left_out, layout, varied.absent)

    def steering_for_both(self, room: Room, change: Change | None) -> Steps[Steering]:
        """For paint that is carried together with the layout, which `plan` then goes on with."""
        if not self._example.layout:
            return self.steering_for_maps(room)
        start = self._starts[room] = self._start(room, change)
        if start.alignment is None:
            start.plan = yield from self._solved(room, start, quick=False)
            start.alignment = start.plan.alignment
        return start.steering(start.alignment)

    def steering_for_maps(self, room: Room) -> Steering:
        """For paint alone. It goes as a layout has gone here, or would."""
        stored = stored_alignment(self._reader, self._example, room)
        if not self._has_hardscape:
            return Steering(alignment_of(self._example, room, stored))
        start = self._starts[room] = self._start(room, None, stored)
        return start.steering(start.alignment or alignment_of(self._example, room, stored))

    def stand_on(self, room: Room, surface: Surface) -> None:
        """Plan a target for the ground that the same run is about to give it."""
        start = self._starts[room] = self._starts.get(room) or self._start(room, None)
        start.floor, start.plan = replace(room.floor, surface=surface), None

    @cached_property
    def _originals(self) -> Originals:
        return Originals(self._reader, self._example)

    @cached_property
    def _has_hardscape(self) -> bool:
        items = self._example.layout
        return 0 < len(items) <= MOST_ITEMS and self._planner(False).has_hardscape

    @property
    def _has_zones(self) -> bool:
        return self._transfers is not None and self._transfers.has_zones

    def _start(self, room: Room, change: Change | None, kept: StoredAlignment | None = None) -> _Start:
        record = self._record(room, change)
        options = record.options
        is_varied = bool(self._example.layout) and (options.variation or options.alternatives)
        varying = self._varying(options.fill, options.alternatives) if is_varied else None
        edits = Edits(
            self._originals, room, record, varying.earlier_layout(record) if varying else (), forget=change == "RESET"
        )
        surroundings = Surroundings(self._originals, room, record, edits, afresh=change is not None)
        kept = kept or _alignment_to_keep(record, change, has_edits=bool(edits.pinned()))
        kept = kept or (None if self._repaints else painted_alignment(self._reader, self._example, room))
        start = _Start(
            record, edits, surroundings, kept and alignment_of(self._example, room, kept), room.floor, varying
        )
        planner = self._planner(record.options.fill)
        if planner.has_hardscape:
            flat = replace(self._target(room, start), floor=without_relief(self._example, room))
            start.hardscape = planner.hardscape(flat)
        if start.hardscape:
            start.alignment = start.hardscape.alignment
        elif self._has_zones:  # paint is carried under one alignment, so a layout that follows it cannot try several
            start.alignment = alignment_of(self._example, room, kept)
        return start

    def _target(self, room: Room, start: _Start) -> Target:
        record, (obstacles, late_obstacles) = start.record, start.surroundings.obstacles()
        return Target(
            start.floor,
            obstacles,
            start.edits.pinned(),
            frozenset({*start.edits.deleted(), *((row, 0) for row in self._buildings_not_for(room))}),
            start.alignment,
            record.alternative,
            record.options.seed and 1 + zlib.crc32(f"{record.options.seed} {record.salt}".encode()),
            late_obstacles=late_obstacles,
            count=record.options.count or None,
        )

    def _solved(self, room: Room, start: _Start, quick: bool) -> Steps[Plan]:
        planner, target, alignment = (
            self._planner(start.record.options.fill),
            self._target(room, start),
            start.alignment,
        )
        if self._transfers and self._has_zones and alignment:
            target = replace(target, zones=self._transfers.zones(room, start.steering(alignment)))
        elif alignment and not (start.hardscape or start.record.is_alignment_chosen):
            # A search among all alignments finds other places than one under its winner alone, and made this layout.
            free = yield from planner.steps(replace(target, alignment=None), quick=quick)
            if is_same_alignment(free.alignment, alignment):
                return free
        return (yield from planner.steps(target, start.hardscape, quick=quick))

    def _varied(self, room: Room, start: _Start, plan: Plan) -> Varied:
        if start.varying is None:
            return Varied(plan, [], {})
        return start.varying.varied(plan, self._target(room, start), start.record, start.edits)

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
