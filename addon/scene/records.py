"""What Likewise remembers of each layout, in the scene's custom properties. docs/layouts.md gives the format.

Objects are held by reference, so renaming loses nothing and an artist's duplicate is never taken for a copy.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.errors import LikewiseError

if TYPE_CHECKING:
    from ...core.mapping.alignment import Alignment
    from .site import SceneFloor

PROPERTY = "likewise_layouts"
VERSION = 1
SUITE = "SUITE"


class Place(NamedTuple):
    """One floor of an object that may hold several: the floor around a point in the object's own coordinates."""

    owner: bpy.types.Object
    anchor: tuple[float, float, float]
    extent: str = ""  # SUITE for all rooms around it together, or picked faces as WKT in the owner's coordinates
    joined: tuple[bpy.types.Object, ...] = ()  # further objects that a script made part of the floor

    @property
    def is_faces(self) -> bool:
        return self.extent not in ("", SUITE)


class Key(NamedTuple):
    """Which copy of which item."""

    root: bpy.types.Object
    part: str  # tells apart the items that share one object
    ordinal: int


@dataclass(eq=False)
class Entry:
    """One object of one copy, as Likewise last left it."""

    key: Key
    source: bpy.types.Object
    copy: bpy.types.Object  # None once the artist has deleted it
    matrix: Floats  # (4, 4): in the world or, for a child, its basis
    look: str
    swapped: bool = False


@dataclass(eq=False)
class Record:
    """The layout that one example gave one target."""

    example: Place
    target: Place
    number: str = ""  # empty until it is written
    collection: bpy.types.Collection | None = None
    terrain: bpy.types.Object | None = None
    entries: list[Entry] = field(default_factory=list)
    instancers: list[bpy.types.Object] = field(default_factory=list)
    target_matrix: Floats = field(default_factory=lambda: np.eye(4))
    facts: dict[str, Any] = field(default_factory=dict)  # options, alignment and report, as numbers and text

    def made(self) -> list[bpy.types.Object]:
        return [entry.copy for entry in self.entries if entry.copy] + self.instancers


def _stored(scene: bpy.types.Scene) -> Any:
    stored = scene.get(PROPERTY)
    if stored is not None and stored.get("version") != VERSION:
        raise LikewiseError(f"The layouts in scene '{scene.name}' were made by a newer Likewise. Update the add-on.")
    return stored["layouts"] if stored is not None else {}


def read_records(scene: bpy.types.Scene) -> list[Record]:
    stored = _stored(scene)
    present = set(scene.objects) if stored else set()
    collections = set(scene.collection.children_recursive)
    return [_decode(number, group, present, collections) for number, group in stored.items()]


def read_facts(scene: bpy.types.Scene) -> dict[str, Any]:
    """The facts of each layout by its number, without the cost of reading its copies."""
    return {number: group["facts"] for number, group in _stored(scene).items()}


def _place(group: Any, name: str) -> Place:
    joined = tuple(obj for obj in group[f"{name}_joined"] if obj and obj.users_scene)
    return Place(group.get(name), tuple(group[f"{name}_anchor"]), group[f"{name}_extent"], joined)


def _decode(number: str, group: Any, present: set[bpy.types.Object], collections: set[bpy.types.Collection]) -> Record:
    matrices = np.reshape(group["matrices"], (-1, 4, 4))
    columns = (group[name] for name in ("roots", "parts", "ordinals", "sources", "copies", "looks", "swapped"))
    entries = [
        # A list of references cannot hold None, so the source stands in for a deleted copy.
        Entry(
            Key(root, part, ordinal), source, copy if copy != source and copy in present else None, at, look, bool(new)
        )
        for root, part, ordinal, source, copy, look, new, at in zip(*columns, matrices, strict=True)
    ]
    return Record(
        _place(group, "example"),
        _place(group, "target"),
        number,
        group.get("collection") if group.get("collection") in collections else None,
        group.get("terrain") if group.get("terrain") in present else None,
        entries,
        [obj for obj in group["instancers"] if obj in present],
        np.reshape(group["target_matrix"], (4, 4)),
        group["facts"].to_dict(),
    )


def write_record(scene: bpy.types.Scene, record: Record) -> None:
    if PROPERTY not in scene:
        scene[PROPERTY] = {"version": VERSION, "count": 0, "layouts": {}}
    if not record.number:
        scene[PROPERTY]["count"] += 1
        record.number = str(scene[PROPERTY]["count"])
    entries = [entry for entry in record.entries if entry.source and entry.key.root]
    references = {
        "example": record.example.owner,
        "target": record.target.owner,
        "collection": record.collection,
        "terrain": record.terrain,
    }
    _stored(scene)[record.number] = {name: value for name, value in references.items() if value} | {
        "example_anchor": record.example.anchor,
        "target_anchor": record.target.anchor,
        "example_extent": record.example.extent,
        "target_extent": record.target.extent,
        "example_joined": list(record.example.joined),
        "target_joined": list(record.target.joined),
        "target_matrix": record.target_matrix.ravel().tolist(),
        "roots": [entry.key.root for entry in entries],
        "parts": [entry.key.part for entry in entries],
        "ordinals": [entry.key.ordinal for entry in entries],
        "sources": [entry.source for entry in entries],
        "copies": [entry.copy or entry.source for entry in entries],
        "matrices": np.ravel([entry.matrix for entry in entries]).tolist(),
        "looks": [entry.look for entry in entries],
        "swapped": [int(entry.swapped) for entry in entries],
        "instancers": record.instancers,
        "facts": record.facts,
    }


def forget(scene: bpy.types.Scene, records: Iterable[Record]) -> None:
    for record in records:
        del _stored(scene)[record.number]
    if PROPERTY in scene and not _stored(scene):
        del scene[PROPERTY]


def held_objects(scene: bpy.types.Scene) -> set[bpy.types.ID]:
    """All that the records refer to. A reference keeps a deleted object in the file until its record is rewritten."""
    held = set()
    for group in _stored(scene).values():
        held |= {group.get(name) for name in ("example", "target", "collection", "terrain")}
        held.update(*(group[name] for name in ("sources", "copies", "instancers")))
    return held - {None}


def alignment_facts(example: "SceneFloor", target: "SceneFloor", alignment: "Alignment") -> dict[str, Any]:
    """An alignment between the floors' own axes, which still holds after either is turned."""
    return {"turn": alignment.angle - _axes(example, target, alignment.mirrored), "mirrored": int(alignment.mirrored)}


def _axes(example: "SceneFloor", target: "SceneFloor", mirrored: bool) -> float:
    return target.floor.axis + (example.floor.axis if mirrored else -example.floor.axis)


def nearest_alignment(example: "SceneFloor", target: "SceneFloor", turn: float, mirrored: bool) -> "Alignment":
    """Of the ways in which the two floors fit as they are now, the one nearest to a turn between their own axes."""
    from ...core.mapping.alignment import rank_alignments

    angle = turn + _axes(example, target, mirrored)
    ways = [way for way in rank_alignments(example.floor.outline, target.floor.outline) if way.mirrored == mirrored]
    return max(ways, key=lambda way: np.cos(way.angle - angle))


def stored_alignment(example: "SceneFloor", target: "SceneFloor") -> "Alignment | None":
    """The alignment of the layout that this example gave this target, if it gave one."""
    for group in _stored(bpy.context.scene).values():
        places = (_place(group, name) for name in ("target", "example"))
        if target.is_at(next(places)) and example.is_at(next(places)):
            return nearest_alignment(example, target, group["facts"]["turn"], bool(group["facts"]["mirrored"]))
    return None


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
