"""Use This Room: a target that the artist has improved becomes the example of the rooms like it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import bpy
import numpy as np

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FixedPair
from ...core.scene.item import Item
from ...core.scene.pairing.likeness import is_same_shape
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.chosen import nearest_rooms
from ...core.scene.rooms.membership import rooms_under
from ...core.scene.rooms.room import Room
from ...core.steps import Steps, finish
from ..blender.layout_records import forget, read_fixed_pairs, write_fixed_pairs
from ..blender.layout_types import INSTANCES, CopyEntry, CopyKey, LayoutRecord, StoredAlignment
from ..blender.stances import Stances, offset_now
from ..scene.reader import SceneReader
from .applying import LayoutResult
from .chosen import read_example, read_examples
from .corrections import marked
from .job import rerun_steps
from .summary import list_layouts

SAME_SIZE = 0.01  # m by which two items may differ, and be the same thing in two rooms


def improved_layout(context: bpy.types.Context) -> LayoutRecord:
    """That of the room which the active object is in, or is the floor of."""
    active = context.active_object
    reader = SceneReader(context)
    records = [record for record in reader.earlier.records if record.target.owner]
    found = [record for record in records if active == record.target.owner or active in record.made()]
    if not found and active in reader.index.by_original:
        rooms = rooms_under(reader.finder, [reader.index.by_original[active]])
        found = reader.earlier.on(nearest_rooms([reader.index.by_original[active]], rooms)[0]) if rooms else []
    if len({record.target for record in found}) != 1:
        raise LikewiseError("Click something in the room that you have improved, which Likewise must have furnished.")
    return found[-1]


def use_room_steps(context: bpy.types.Context, layout: LayoutRecord, *, same_shape: bool) -> Steps[list[LayoutResult]]:
    """The room's copies become the artist's own, and the other targets of its example take after it from then on.

    Their copies are updated in place. With `same_shape`, that is only for those of the room's own shape and size.
    """
    scene, name = context.scene, layout.summary.name
    if layout.example.owner is None or layout.target.owner is None:
        raise LikewiseError(f"A floor of the layout on '{name}' was deleted. Transfer from this room instead.")
    if any(entry.key.clump == INSTANCES and entry.copy for entry in layout.entries):
        raise LikewiseError(f"'{name}' is furnished with instances. Turn Instances off and transfer to it again.")
    reading = read_example(context, layout.example, layout.terrain)
    reader, example = reading.reader, reading.example
    records = [record for record in reader.earlier.records if record.target.owner]
    pairs = finish(reader.earlier_pairs([example], records))
    targets = {reader.earlier.between(example, pair.target): pair.target for pair in pairs if isinstance(pair, Pair)}
    own = next((record for record in targets if record and record.number == layout.number), None)
    if own is None:
        raise LikewiseError(f"'{name}' is no longer there. Clear its layout.")
    room = targets.pop(own)
    alike = {
        record: other
        for record, other in targets.items()
        if record and (not same_shape or is_same_shape(room.floor, other.floor))
    }
    if not alike:
        which = "of the same shape " if same_shape else ""
        raise LikewiseError(f"No other room {which}takes after '{example.name}', so there is none to send '{name}' to.")

    common, first = _in_most_of(room.contents.items, list(alike.values())), own.came_first()
    built_in = [item for item in room.contents.items if item in common or item.root.original in first]
    sent = [*own.made(), *(obj for item in room.contents.items if item not in built_in for obj in item.originals)]
    moved = [_taking_after(record, own, room) for record in alike]
    kept = [record for record in reader.earlier.records if record is not own and record not in alike]
    pairs_after = _fixed_pairs_after(read_fixed_pairs(scene), example, room, [*alike.values()], [*targets.values()])
    with marked([obj for item in built_in for obj in item.originals if not obj.library], "STAY"):
        read = partial(read_examples, context, room.ref, layout.terrain, records=[*kept, *moved])
        readings = [] if reading.chosen else read()
        if not readings or not _all_travel(own, readings[0].example):
            readings = read(sent)
        results = yield from rerun_steps(readings, moved)
    write_fixed_pairs(scene, pairs_after)
    forget(scene, [own])
    list_layouts(scene)
    return results


def _all_travel(record: LayoutRecord, example: Room) -> bool:
    """A copy may pass for architecture in its new room, or lie mostly outside it, as a shelf in a wall does."""
    return {obj for item in example.layout for obj in item.originals}.issuperset(record.made())


def _fixed_pairs_after(
    before: Sequence[FixedPair], example: Room, room: Room, alike: Sequence[Room], others: Sequence[Room]
) -> list[FixedPair]:
    """So that a transfer from the first example keeps to the change. The room is set to itself, to stay an example."""
    first = next((each.instead_of for each in before if room.is_at(each.target)), None) or example.ref
    rooms = [room, *others]
    kept = [each for each in before if not any(other.is_at(each.target) for other in rooms)]
    return kept + [FixedPair(each.ref, room.ref if each in (room, *alike) else example.ref, first) for each in rooms]


def _in_most_of(items: Sequence[Item], rooms: Sequence[Room]) -> list[Item]:
    """Those of which most of these rooms have their own, such as a radiator."""

    def sizes(room_items: Sequence[Item]) -> np.ndarray:
        return np.reshape([(*np.sort(item.shape.size), item.shape.height) for item in room_items], (-1, 3))

    counts = sum(
        (np.abs(sizes(items)[:, None] - sizes(room.contents.items)).max(2, initial=0) < SAME_SIZE).any(1)
        for room in rooms
    )
    return [item for item, is_common in zip(items, np.greater(counts, len(rooms) / 2), strict=True) if is_common]


def _taking_after(record: LayoutRecord, own: LayoutRecord, room: Room) -> LayoutRecord:
    """A record as if its copies had been made from those in the room, and not from the items of their example."""
    assert record.alignment and own.alignment, "both are stored"
    stances = Stances()
    alive = [entry for entry in own.entries if entry.copy and entry.source]
    copy_of = {(entry.key, entry.source): entry for entry in alive}
    roots = {entry.key: entry.copy for entry in reversed(alive) if not entry.is_child}

    def moved(entry: CopyEntry) -> CopyEntry:
        new = copy_of.get((entry.key, entry.source))
        if new is None or entry.key not in roots:
            return entry
        offset = (offset_now(entry, stances) if entry.copy else entry.offset) @ np.linalg.pinv(offset_now(new, stances))
        return replace(
            entry,
            key=CopyKey(roots[entry.key], "", 0),
            source=new.copy,
            source_stance=stances.of(new.copy),
            offset=entry.offset if np.allclose(offset, entry.offset) else offset,
        )

    is_mirrored = record.alignment.mirrored != own.alignment.mirrored
    turn = record.alignment.turn + (own.alignment.turn if is_mirrored else -own.alignment.turn)
    return replace(
        record,
        example=room.ref,
        entries=list(map(moved, record.entries)),
        alignment=StoredAlignment(turn, is_mirrored),
        axis_turns=(own.axis_turns[1], record.axis_turns[1]),
    )
