"""Keeps the records true when objects are swapped for others, and when another Blender opens the file."""

from collections.abc import Mapping
from dataclasses import replace

import bpy
import numpy as np

from ...core.geometry.stances import Stance
from .hierarchy import Families
from .layout_records import read_chosen, read_records, read_shown, write_chosen, write_records
from .layout_types import UNMOVED, CopyEntry, Hold, LayoutRecord
from .stances import Stances, offset_now
from .stored import LAYOUTS
from .traits import TraitReader, differences

Successors = Mapping[bpy.types.Object, bpy.types.Object]


def hand_over(successors: Successors) -> None:
    """Let new objects, with their children, take the place of copies or items before those are deleted.

    Each has one predecessor: the first object of the item that it replaces.
    """
    scene = bpy.context.scene
    families, stances = Families(scene.objects), Stances()
    touched = [record for record in read_records(scene) if not successors.keys().isdisjoint(_objects_of(record))]
    for record in touched:
        record.entries = [new for entry in record.entries for new in _succeeded(entry, successors, families, stances)]
        record.props = [successors.get(obj, obj) for obj in record.props]
        if record.neighbours is not None:
            record.neighbours = {successors.get(obj, obj): found for obj, found in record.neighbours.items()}
    shown = [obj for old in read_shown(scene) if old in successors for obj in families.of(successors[old])]
    if touched:
        write_records(scene, touched, [obj for obj in shown if obj.visible_get()])
    chosen = read_chosen(scene)
    write_chosen(scene, [each._replace(objects=[successors.get(obj, obj) for obj in each.objects]) for each in chosen])


def _objects_of(record: LayoutRecord) -> list[bpy.types.Object | None]:
    copied = [obj for entry in record.entries for obj in (entry.source, entry.copy)]
    return [*copied, *record.props, *(record.neighbours or ())]


def _succeeded(entry: CopyEntry, successors: Successors, families: Families, stances: Stances) -> list[CopyEntry]:
    """An entry as it is after a swap, and one for each child that its copy's successor brings."""
    source, copy = successors.get(entry.source, entry.source), successors.get(entry.copy, entry.copy)
    key = entry.key._replace(root=successors.get(entry.key.root, entry.key.root))
    new = replace(entry, key=key, source=source, copy=copy)
    if entry.copy and not entry.is_child and (source, copy) != (entry.source, entry.copy):
        to_copy = np.linalg.pinv(stances.of(entry.copy).matrix) @ stances.of(copy).matrix
        new.stance = Stance(entry.stance.matrix @ to_copy, stances.of(copy).landmarks)
        new.offset = np.linalg.pinv(to_copy) @ offset_now(entry, stances)
        if source:
            new.source_stance = stances.of(source)
            new.offset = new.offset @ np.linalg.pinv(stances.of(entry.source).matrix) @ new.source_stance.matrix
    if copy == entry.copy:
        return [new]
    new.hold, new.traits, children = Hold.SWAPPED, {}, families.of(copy)[1:]
    return [new, *(replace(new, source=None, copy=child, is_child=True, offset=UNMOVED) for child in children)]


def adapt_to_this_blender(scene: bpy.types.Scene) -> None:
    """Another Blender has other settings. Those on which a copy agrees with its source are no edits of the artist's."""
    stored = LAYOUTS.read(scene)
    if not stored.get("layouts") or tuple(stored.get("blender", ())) == bpy.app.version[:2]:
        return
    records, reader = read_records(scene), TraitReader()
    for entry in (entry for record in records for entry in record.entries if entry.source and entry.copy):
        own, of_source = reader.of(entry.copy), reader.of(entry.source)
        agreed = [trait for trait in differences(own, entry.traits) if own.get(trait) == of_source.get(trait)]
        if agreed:
            traits = {**entry.traits, **{trait: own.get(trait) for trait in agreed}}
            entry.traits = {trait: value for trait, value in traits.items() if value is not None}
    write_records(scene, records)
