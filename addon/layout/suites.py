"""Upgrades the records of earlier releases that took all rooms of a storey as one floor, to one record a room."""

from collections import Counter, defaultdict
from dataclasses import replace

import bpy

from ...core.scene.floor_ref import SUITE, FloorRef
from ...core.scene.rooms.chosen import nearest_rooms, shared_out
from ...core.scene.rooms.room import Room
from ..blender.layout_records import has_suites, read_chosen, read_records, write_chosen, write_records
from ..blender.layout_types import ChosenItems, CopyEntry, LayoutRecord
from ..scene.reader import SceneReader
from .summary import list_layouts


def split_suites(context: bpy.types.Context) -> dict[str, list[LayoutRecord]]:
    """Returns the new records by the number of each old one. No object is changed."""
    scene = context.scene
    if not has_suites(scene):
        return {}
    reader = SceneReader(context, chosen=read_chosen(scene))
    whole = [record for record in read_records(scene) if record.example.owner and record.target.owner]
    parts = {record.number: _split(reader, record) for record in whole if record.example.extent == SUITE}
    chosen = [part for each in read_chosen(scene) for part in _split_chosen(reader, each)]
    if parts:
        write_records(scene, [part for each in parts.values() for part in each])
        list_layouts(scene)
    write_chosen(scene, chosen)
    return parts


def _rooms_of(reader: SceneReader, ref: FloorRef) -> list[Room]:
    rooms = reader.rooms(replace(ref, anchor=None, extent=""))
    return [room for room in rooms if not room.floor.is_outdoors] or rooms


def _split(reader: SceneReader, record: LayoutRecord) -> list[LayoutRecord]:
    """The copies of each room of the example go to the room of the target in which most of them stand."""
    examples, targets, known = (
        _rooms_of(reader, record.example),
        _rooms_of(reader, record.target),
        reader.index.by_original,
    )
    entries_of: dict[Room, list[CopyEntry]] = defaultdict(list)
    for entry in record.entries:
        is_known = entry.source in known and entry.key.root in known
        entries_of[nearest_rooms([known[entry.key.root]], examples)[0] if is_known else examples[0]].append(entry)
    parts: list[LayoutRecord] = []
    for example, entries in (entries_of or {examples[0]: []}).items():
        copies = [known[entry.copy] for entry in entries if entry.copy in known]
        target = Counter(nearest_rooms(copies, targets)).most_common(1)[0][0] if copies else targets[0]
        number, summary = "" if parts else record.number, record.summary._replace(name=target.name)
        parts.append(
            replace(record, example=example.ref, target=target.ref, number=number, entries=entries, summary=summary)
        )
    return parts


def _split_chosen(reader: SceneReader, chosen: ChosenItems) -> list[ChosenItems]:
    if chosen.example.extent != SUITE:
        return [chosen]
    known = reader.index.by_original
    by_room = shared_out([known[obj] for obj in chosen.objects if obj in known], _rooms_of(reader, chosen.example))
    return [ChosenItems(room.ref, [obj.original for obj in objects]) for room, objects in by_room.items()]
