"""What Likewise remembers of each layout, in the scene's custom properties. docs/formats.md gives the format.

Objects are held by reference, so renaming loses nothing and an artist's duplicate is never taken for a copy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from .stored import LAYOUTS


@dataclass(frozen=True)
class LayoutOptions:
    fill: bool = False
    seed: int = 0
    instances: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**31:
            raise LikewiseError(f"{self.seed!r} is no seed. Use a whole number from 0 to {2**31 - 1:,}.")
        object.__setattr__(self, "seed", int(self.seed))


class StoredAlignment(NamedTuple):
    """An alignment between the floors' own axes, which still holds after either is turned."""

    turn: float
    mirrored: bool


class LayoutSummary(NamedTuple):
    """What the sidebar shows of one target."""

    name: str = ""
    centre: tuple[float, ...] = (0.0, 0.0, 0.0)  # of a sphere around it, in Blender's units
    radius: float = 0.0
    difficulty: float = 0.0  # as in `Plan`
    missing: int = 0  # the number of items left out
    left_out: tuple[str, ...] = ()  # a line for each reason
    notes: tuple[str, ...] = ()


class CopyKey(NamedTuple):
    """Which copy of which item."""

    root: bpy.types.Object
    clump: str  # `Item.clump_key`
    ordinal: int


@dataclass(eq=False)
class CopyEntry:
    """One object of one copy, as Likewise last left it."""

    key: CopyKey
    source: bpy.types.Object
    copy: bpy.types.Object  # None once the artist has deleted it
    matrix: Floats  # (4, 4): in the world or, for a child, its basis
    look: str
    swapped: bool = False


@dataclass(eq=False)
class LayoutRecord:
    """The layout that one example gave one target."""

    example: FloorRef
    target: FloorRef
    salt: int  # mixed into the seed, so that targets differ
    number: str = ""  # empty until it is written
    options: LayoutOptions = field(default_factory=LayoutOptions)
    alignment: StoredAlignment | None = None  # None until it is planned
    is_alignment_chosen: bool = False  # by the artist, with Turn or Mirror
    alternative: int = 0
    summary: LayoutSummary = field(default_factory=LayoutSummary)
    collection: bpy.types.Collection | None = None
    terrain: bpy.types.Object | None = None
    entries: list[CopyEntry] = field(default_factory=list)
    instancers: list[bpy.types.Object] = field(default_factory=list)
    target_matrix: Floats = field(default_factory=lambda: np.eye(4))

    def made(self) -> list[bpy.types.Object]:
        return [entry.copy for entry in self.entries if entry.copy] + self.instancers


class ChosenItems(NamedTuple):
    """The objects that alone travel from an example, whether it has layouts or not."""

    example: FloorRef
    objects: list[bpy.types.Object]  # without those that have been deleted since


def _stored_layouts(scene: bpy.types.Scene) -> Any:
    return LAYOUTS.read(scene).get("layouts", {})


def read_records(scene: bpy.types.Scene) -> list[LayoutRecord]:
    stored = _stored_layouts(scene)
    present = set(scene.objects) if stored else set()
    collections = set(scene.collection.children_recursive)
    return [_decode(number, group, present, collections) for number, group in stored.items()]


def read_summaries(scene: bpy.types.Scene) -> dict[str, LayoutSummary]:
    """By the number of each layout, without the cost of reading its copies."""
    return {number: _decode_summary(group["facts"]) for number, group in _stored_layouts(scene).items()}


def _decode(
    number: str, group: Any, present: set[bpy.types.Object], collections: set[bpy.types.Collection]
) -> LayoutRecord:
    facts = group["facts"]
    return LayoutRecord(
        _decode_ref(group, "example"),
        _decode_ref(group, "target"),
        facts["salt"],
        number,
        LayoutOptions(bool(facts["fill"]), facts["seed"], bool(facts["instances"])),
        StoredAlignment(facts["turn"], bool(facts["mirrored"])),
        bool(facts["held"]),
        facts["alternative"],
        _decode_summary(facts),
        group.get("collection") if group.get("collection") in collections else None,
        group.get("terrain") if group.get("terrain") in present else None,
        _decode_entries(group, present),
        [obj for obj in group["instancers"] if obj in present],
        np.reshape(group["target_matrix"], (4, 4)),
    )


def _decode_ref(group: Any, name: str) -> FloorRef:
    joined = tuple(obj for obj in group[f"{name}_joined"] if obj and obj.users_scene)
    return FloorRef(group.get(name), tuple(group[f"{name}_anchor"]), group[f"{name}_extent"], joined)


def _decode_summary(facts: Any) -> LayoutSummary:
    *centre, radius = facts["view"]
    lines = tuple(facts["left_out"]), tuple(facts["notes"])
    return LayoutSummary(facts["name"], tuple(centre), radius, facts["strain"], facts["missing"], *lines)


def _decode_entries(group: Any, present: set[bpy.types.Object]) -> list[CopyEntry]:
    keys = map(CopyKey, group["roots"], group["parts"], group["ordinals"])
    matrices = np.reshape(group["matrices"], (-1, 4, 4))
    columns = keys, group["sources"], group["copies"], matrices, group["looks"], group["swapped"]
    entries = []
    for key, source, copy, matrix, look, swapped in zip(*columns, strict=True):
        # A list of references cannot hold None, so the source stands in for a deleted copy.
        exists = copy != source and copy in present
        entries.append(CopyEntry(key, source, copy if exists else None, matrix, look, bool(swapped)))
    return entries


def _writable(scene: bpy.types.Scene) -> Any:
    if not LAYOUTS.read(scene):
        LAYOUTS.write(scene, count=0, layouts={})
    return LAYOUTS.read(scene)


def _drop_if_empty(scene: bpy.types.Scene) -> None:
    if LAYOUTS.key in scene and not _stored_layouts(scene) and not _stored_chosen(scene):
        del scene[LAYOUTS.key]


def write_record(scene: bpy.types.Scene, record: LayoutRecord) -> None:
    stored = _writable(scene)
    if not record.number:
        stored["count"] += 1
        record.number = str(stored["count"])
    references = {
        "example": record.example.owner,
        "target": record.target.owner,
        "collection": record.collection,
        "terrain": record.terrain,
    }
    stored["layouts"][record.number] = {
        **{name: value for name, value in references.items() if value},
        **_encode_ref(record.example, "example"),
        **_encode_ref(record.target, "target"),
        **_encode_entries([entry for entry in record.entries if entry.source and entry.key.root]),
        "target_matrix": record.target_matrix.ravel().tolist(),
        "instancers": record.instancers,
        "facts": _encode_facts(record),
    }


def _encode_ref(ref: FloorRef, name: str) -> dict[str, Any]:
    return {f"{name}_anchor": ref.anchor, f"{name}_extent": ref.extent, f"{name}_joined": list(ref.joined)}


def _encode_entries(entries: list[CopyEntry]) -> dict[str, Any]:
    return {
        "roots": [entry.key.root for entry in entries],
        "parts": [entry.key.clump for entry in entries],
        "ordinals": [entry.key.ordinal for entry in entries],
        "sources": [entry.source for entry in entries],
        "copies": [entry.copy or entry.source for entry in entries],
        "matrices": np.ravel([entry.matrix for entry in entries]).tolist(),
        "looks": [entry.look for entry in entries],
        "swapped": [int(entry.swapped) for entry in entries],
    }


def _encode_facts(record: LayoutRecord) -> dict[str, Any]:
    assert record.alignment, "only a planned layout is written"
    options, summary = record.options, record.summary
    return {
        "fill": options.fill,
        "seed": options.seed,
        "instances": options.instances,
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


def forget(scene: bpy.types.Scene, records: Iterable[LayoutRecord]) -> None:
    for record in records:
        del _stored_layouts(scene)[record.number]
    _drop_if_empty(scene)


def _stored_chosen(scene: bpy.types.Scene) -> list[Any]:
    return list(LAYOUTS.read(scene).get("chosen", {}).values())


def read_chosen(scene: bpy.types.Scene) -> list[ChosenItems]:
    """Oldest first, for the examples that are still in the scene."""
    stored = _stored_chosen(scene)
    present = set(scene.objects) if stored else set()
    return [
        ChosenItems(_decode_ref(group, "example"), [obj for obj in group["objects"] if obj in present])
        for group in stored
        if group.get("example") in present
    ]


def write_chosen(scene: bpy.types.Scene, chosen: Sequence[ChosenItems]) -> None:
    """In place of all that was stored."""
    if chosen:
        _writable(scene)["chosen"] = {
            str(number): {"example": example.owner, **_encode_ref(example, "example"), "objects": objects}
            for number, (example, objects) in enumerate(chosen)
        }
    elif _stored_chosen(scene):
        del LAYOUTS.read(scene)["chosen"]
        _drop_if_empty(scene)


def held_objects(scene: bpy.types.Scene) -> set[bpy.types.ID]:
    """All that the records refer to. A reference keeps a deleted object in the file until its record is rewritten."""
    held = set()
    for group in _stored_layouts(scene).values():
        held |= {group.get(name) for name in ("example", "target", "collection", "terrain")}
        held.update(*(group[name] for name in ("sources", "copies", "instancers")))
    for group in _stored_chosen(scene):
        held.update([group.get("example")], group["objects"])
    return held - {None}


def sibling_copies(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """Given an object of an example's item or of a copy of it: the first object of each copy of that item."""
    entries = [entry for record in read_records(bpy.context.scene) for entry in record.entries]
    items = {entry.key[:2] for entry in entries if obj in (entry.source, entry.copy)}
    firsts = {id(entry): entry.copy for entry in entries if entry.key[:2] in items and entry.source == entry.key.root}
    return [copy for copy in firsts.values() if copy]


def hand_over(successors: dict[bpy.types.Object, bpy.types.Object]) -> None:
    """Let new objects take the place of copies or items, before those are deleted. A rerun leaves them as they are."""
    scene = bpy.context.scene
    for record in read_records(scene):
        touched = [entry for entry in record.entries if {entry.copy, entry.source, entry.key.root} & successors.keys()]
        for entry in touched:
            if entry.copy in successors:
                entry.copy, entry.swapped = successors[entry.copy], True
            entry.source = successors.get(entry.source, entry.source)
            entry.key = entry.key._replace(root=successors.get(entry.key.root, entry.key.root))
        if touched:
            write_record(scene, record)
    chosen = read_chosen(scene)
    write_chosen(scene, [each._replace(objects=[successors.get(obj, obj) for obj in each.objects]) for each in chosen])
