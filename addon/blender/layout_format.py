"""Records to custom properties and back. docs/formats.md gives the format."""

import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.geometry.stances import Stance
from ...core.scene.floor_ref import FixedPair
from .identity import ObjectIds
from .layout_types import (
    UNMOVED,
    ChosenItems,
    CopyEntry,
    CopyKey,
    Hold,
    LayoutOptions,
    LayoutRecord,
    LayoutSummary,
    Neighbour,
    StoredAlignment,
)
from .stored_floors import FoundFloor, decode_floor, decode_landmarks, encode_floor, encode_landmarks
from .traits import Traits

Objects = Sequence[bpy.types.Object | None]
ABSENT = -1  # the row of an object that is gone
NO_TRAITS: Traits = {}  # those of a deleted copy would only keep its mesh in the file


class Distinct:
    """Numbers the distinct values of a column, so that each is stored once."""

    def __init__(self, key: Callable[[Any], Hashable] = lambda value: value) -> None:
        self.values: list[Any] = []
        self._key, self._rows = key, dict[Hashable, int]()

    def row(self, value: Any) -> int:
        if value is None:
            return ABSENT
        row = self._rows.setdefault(self._key(value), len(self.values))
        if row == len(self.values):
            self.values.append(value)
        return row


def encode_layout(record: LayoutRecord, ids: ObjectIds) -> dict[str, Any]:
    objects = Distinct()
    stored = {
        "example": encode_floor(record.example, objects.row),
        "target": encode_floor(record.target, objects.row),
        "floor_motion": record.floor_motion.ravel().tolist(),
        "axis_turns": record.axis_turns,
        "terrain": objects.row(record.terrain),
        "entries": _encode_entries(record.entries, objects),
        "props": [objects.row(obj) for obj in record.props],
        "facts": _encode_facts(record),
    }
    if record.collection:
        stored["collection"] = record.collection
    if record.options.alternatives:
        stored["alternatives"] = record.options.alternatives
    if record.neighbours is not None:
        stored["neighbours"] = {
            "objects": [objects.row(obj) for obj in record.neighbours],
            "middles": np.ravel([each.middle for each in record.neighbours.values()]).tolist(),
            "late": [int(each.is_late) for each in record.neighbours.values()],
            "first": [int(each.came_first) for each in record.neighbours.values()],
        }
    return stored | {"objects": ids.to_store(objects.values)}


def decode_layout(number: str, stored: Any, ids: ObjectIds) -> LayoutRecord:
    objects = [*ids.read(stored["objects"]), None]  # the last for ABSENT
    example, target = decode_floor(stored["example"], objects), decode_floor(stored["target"], objects)
    record = decode_facts(number, stored["facts"], example, target)
    record.axis_turns = stored["axis_turns"][0] + example.axis_turn, stored["axis_turns"][1] + target.axis_turn
    record.floor_motion = target.motion @ np.reshape(stored["floor_motion"], (4, 4))
    record.collection, record.terrain = stored.get("collection"), objects[stored["terrain"]]
    record.options = replace(record.options, alternatives=stored.get("alternatives"))
    record.entries = _decode_entries(stored["entries"], objects)
    record.props = [objects[row] for row in stored["props"] if objects[row]]
    if found := stored.get("neighbours"):
        middles, firsts = np.reshape(found["middles"], (-1, 3)), found.get("first", [0] * len(found["late"]))
        record.neighbours = {
            objects[row]: Neighbour(middle, bool(late), bool(first))
            for row, middle, late, first in zip(found["objects"], middles, found["late"], firsts, strict=True)
            if objects[row]
        }
    return record


def encode_chosen(chosen: ChosenItems, ids: ObjectIds) -> dict[str, Any]:
    objects = Distinct()
    stored = {"example": encode_floor(chosen.example, objects.row), "items": list(map(objects.row, chosen.objects))}
    return stored | {"objects": ids.to_store(objects.values)}


def decode_chosen(stored: Any, ids: ObjectIds) -> ChosenItems:
    objects = [*ids.read(stored["objects"]), None]
    items = [objects[row] for row in stored["items"] if objects[row]]
    return ChosenItems(decode_floor(stored["example"], objects).ref, items)


def encode_fixed_pair(fixed: FixedPair, ids: ObjectIds) -> dict[str, Any]:
    objects = Distinct()
    stored = {key: encode_floor(ref, objects.row) for key, ref in fixed._asdict().items() if ref}
    return stored | {"objects": ids.to_store(objects.values)}


def decode_fixed_pair(stored: Any, ids: ObjectIds) -> FixedPair:
    objects = [*ids.read(stored["objects"]), None]
    target, *others = (decode_floor(stored[key], objects).ref if key in stored else None for key in FixedPair._fields)
    assert target, "every pair has one"
    return FixedPair(target, *others)


def _encode_facts(record: LayoutRecord) -> dict[str, Any]:
    assert record.alignment, "only a planned layout is written"
    options, summary = record.options, record.summary
    return {
        "fill": options.fill,
        "seed": options.seed,
        "instances": options.instances,
        "count": options.count,
        "variation": options.variation,
        "salt": record.salt,
        "alternative": record.alternative,
        "held": int(record.is_alignment_chosen),
        "turn": record.alignment.turn,
        "mirrored": int(record.alignment.mirrored),
        "name": summary.name,
        "view": [*summary.centre, summary.radius],
        "strain": summary.difficulty,
        "notes": list(summary.notes),
        "missing": summary.missing,
        "left_out": list(summary.left_out),
    }


def decode_facts(number: str, facts: Any, example: FoundFloor, target: FoundFloor) -> LayoutRecord:
    """A record without its objects."""
    return LayoutRecord(
        example.ref,
        target.ref,
        facts["salt"],
        number,
        LayoutOptions(
            bool(facts["fill"]),
            facts["seed"],
            bool(facts["instances"]),
            facts.get("count", 0),
            facts.get("variation", 0.0),
        ),
        StoredAlignment(facts["turn"], bool(facts["mirrored"])).between_turned_axes(
            example.axis_turn, target.axis_turn
        ),
        bool(facts["held"]),
        facts["alternative"],
        decode_summary(facts),
    )


def decode_summary(facts: Any) -> LayoutSummary:
    *centre, radius = facts["view"]
    lines = tuple(facts["left_out"]), tuple(facts["notes"])
    return LayoutSummary(facts["name"], tuple(centre), radius, facts["strain"], facts["missing"], *lines)


def _encode_entries(entries: list[CopyEntry], objects: Distinct) -> dict[str, Any]:
    traits = Distinct(id)
    offsets = Distinct(np.ndarray.tobytes)
    stances = [stance for entry in entries for stance in (entry.stance, entry.source_stance)]
    landmarks = Distinct(id)
    stored = {
        "roots": [objects.row(entry.key.root) for entry in entries],
        "clumps": "\n".join(entry.key.clump for entry in entries),
        "ordinals": [entry.key.ordinal for entry in entries],
        "sources": [objects.row(entry.source) for entry in entries],
        "copies": [objects.row(entry.copy) for entry in entries],
        "children": [int(entry.is_child) for entry in entries],
        "holds": [int(entry.hold) for entry in entries],
        "trait_rows": [traits.row(entry.traits if entry.copy else NO_TRAITS) for entry in entries],
        "offset_rows": [offsets.row(entry.offset) for entry in entries],
        "landmark_rows": [landmarks.row(stance.landmarks) for stance in stances],
        "matrices": np.array([stance.matrix for stance in stances], np.float32).ravel(),
    }
    return stored | {
        **_encode_traits(traits.values),
        "offsets": np.ravel(offsets.values).tolist(),
        "landmarks": {str(row): encode_landmarks(each) for row, each in enumerate(landmarks.values)},
    }


def _decode_entries(stored: Any, objects: Objects) -> list[CopyEntry]:
    traits, offsets = _decode_traits(stored), np.reshape(stored["offsets"], (-1, 4, 4))
    shared = [UNMOVED if np.allclose(offset, UNMOVED) else offset for offset in offsets]
    landmarks = [decode_landmarks(each) for each in stored["landmarks"].values()]
    matrices = np.array(stored["matrices"], float).reshape(-1, 4, 4)
    stances = [Stance(matrix, landmarks[row]) for matrix, row in zip(matrices, stored["landmark_rows"], strict=True)]
    roots, sources, copies = ([objects[row] for row in stored[name]] for name in ("roots", "sources", "copies"))
    keys = list(map(CopyKey, stored["roots"], stored["clumps"].split("\n"), stored["ordinals"]))
    return list(
        map(
            CopyEntry,
            found_keys(keys, roots, copies),
            sources,
            copies,
            [traits[row] for row in stored["trait_rows"]],
            stances[::2],
            stances[1::2],
            map(bool, stored["children"]),
            map(Hold, stored["holds"]),
            [shared[row] for row in stored["offset_rows"]],
        )
    )


def found_keys(stored: Sequence[CopyKey], roots: Objects, copies: Objects) -> list[CopyKey]:
    """With the roots that are in the scene. For one that is gone, an object of the copy keeps it apart from others."""
    left = {key: copy for key, copy in zip(stored, copies, strict=True) if copy}
    return [CopyKey(root or left.get(key), key.clump, key.ordinal) for key, root in zip(stored, roots, strict=True)]


def _encode_traits(all_traits: list[Traits]) -> dict[str, Any]:
    """As JSON, in which data such as a mesh stands as its row in a list of references."""
    data = Distinct()
    text = json.dumps([list(traits.items()) for traits in all_traits], default=lambda block: {"data": data.row(block)})
    return {"traits": text, "data": data.values}


def _decode_traits(stored: Any) -> list[Traits]:
    data, text = list(stored["data"]), stored["traits"]
    lists = json.loads(text, object_hook=lambda block: data[block["data"]])
    return [{tuple(trait): _frozen(value) for trait, value in pairs if value is not None} for pairs in lists]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) is list else value
