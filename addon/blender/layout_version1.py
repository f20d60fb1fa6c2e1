"""Reads version 1 of `likewise_layouts`, which holds objects by reference and knows of each copy only a digest."""

import hashlib
from typing import Any

import bpy
import numpy as np

from ...core.geometry.stances import Stance
from ...core.scene.floor_ref import FloorRef
from .hierarchy import world_matrix
from .instancers import instanced_model
from .layout_format import decode_facts, found_keys
from .layout_types import INSTANCES, ChosenItems, CopyEntry, CopyKey, Hold, LayoutRecord
from .links import PULLING, node_inputs
from .marks import ITEM_MARKS
from .stances import Stances
from .stored_floors import FoundFloor, motion_between
from .traits import Trait, TraitReader, Traits

DIGESTED_TYPES = {"BOOLEAN", "INT", "FLOAT", "ENUM"}
UNDIGESTED = {"show_expanded", "is_active", "active", "persistent_uid", "is_override_data"}
DIGESTED_SETTINGS = {"data", "instance_collection", "color", "display_type", "pass_index"}


class Version1:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self._present, self._stances = set(scene.objects), Stances()

    def layout(self, number: str, stored: Any) -> LayoutRecord:
        example, target = (FoundFloor(self._ref(stored, name), np.eye(4), 0.0) for name in ("example", "target"))
        record = decode_facts(number, stored["facts"], example, target)
        record.collection, record.terrain = stored.get("collection"), self._found(stored.get("terrain"))
        if owner := record.target.owner:
            then = np.reshape(stored["target_matrix"], (4, 4))
            record.floor_motion = motion_between(then, np.array(world_matrix(owner), float))
        record.entries = self._entries(stored)
        record.entries += [self._instancer(obj) for obj in stored["instancers"] if obj in self._present]
        return record

    def chosen(self, stored: Any) -> ChosenItems:
        return ChosenItems(self._ref(stored, "example"), [obj for obj in stored["objects"] if obj in self._present])

    def _found(self, obj: bpy.types.Object | None) -> bpy.types.Object | None:
        return obj if obj in self._present else None

    def _ref(self, stored: Any, name: str) -> FloorRef:
        joined = tuple(obj for obj in stored[f"{name}_joined"] if obj in self._present)
        return FloorRef(
            self._found(stored.get(name)), tuple(stored[f"{name}_anchor"]), stored[f"{name}_extent"], joined
        )

    def _entries(self, stored: Any) -> list[CopyEntry]:
        sources = list(stored["sources"])
        counterparts = dict(zip(stored["copies"], sources, strict=True)) | {stored.get("target"): stored.get("example")}
        reader, travelling = (
            TraitReader({copy: source for copy, source in counterparts.items() if source}),
            set(sources),
        )
        old_keys = list(map(CopyKey, stored["roots"], stored["parts"], stored["ordinals"]))
        # The source stands in for a deleted copy.
        copies = [
            None if copy == source else self._found(copy)
            for copy, source in zip(stored["copies"], sources, strict=True)
        ]
        keys = found_keys(old_keys, list(map(self._found, stored["roots"])), copies)
        matrices = np.reshape(stored["matrices"], (-1, 4, 4))
        entries, members = [], set()
        columns = keys, sources, copies, matrices, stored["looks"], stored["swapped"]
        for key, source, copy, matrix, look, swapped in zip(*columns, strict=True):
            is_child = source is not None and (key, source.parent) in members
            members.add((key, source))
            if not (copy or source):
                continue
            source_stance = self._stances.of(source or copy, is_child=is_child)
            stance = self._stances.of(copy or source, is_child=is_child)
            given = reader.of_source(source, travelling, is_root=not is_child) if source else {}
            traits = _traits_given(look, source, given, copy, reader.of(copy), is_clump=key.clump) if copy else given
            entry = CopyEntry(key, self._found(source), copy, traits, stance, source_stance, is_child)
            if swapped and copy:
                entry.hold, entry.offset = Hold.SWAPPED, np.linalg.pinv(stance.matrix) @ matrix
            else:
                on_parent = np.array((copy or source).matrix_parent_inverse) if is_child else np.eye(4)
                entry.stance = Stance(on_parent @ matrix, stance.landmarks)
            entries.append(entry)
        return entries

    def _instancer(self, obj: bpy.types.Object) -> CopyEntry:
        """It was given its points and one modifier."""
        model, stance = self._found(instanced_model(obj)), self._stances.of(obj)
        own = TraitReader().of(obj)
        traits = {trait: own[trait] for trait in own if trait[:2] in (("object", "data"), ("modifiers", "Instances"))}
        fresh = bpy.data.objects.new("", None)
        try:
            traits = {**TraitReader().of(fresh), **traits, ("modifiers",): ("Instances",)}
        finally:
            bpy.data.objects.remove(fresh)
        return CopyEntry(CopyKey(model, INSTANCES, 0), model, obj, traits, stance, stance)


def _traits_given(
    look: str, source: bpy.types.Object | None, of_source: Traits, copy: bpy.types.Object, own: Traits, is_clump: str
) -> Traits:
    """What a copy had at the last run. Where the digest cannot tell, a difference from its source is the artist's."""
    is_copy_unchanged = _look_of(copy) == look
    if source is None:
        return own if is_copy_unchanged else {}
    if not is_copy_unchanged or (_look_of(source) == look and not is_clump):
        return of_source
    digested = {trait: value for trait, value in own.items() if _is_digested(trait, of_source, own)}
    return digested | {trait: value for trait, value in of_source.items() if not _is_digested(trait, of_source, own)}


def _is_digested(trait: Trait, of_source: Traits, own: Traits) -> bool:
    if trait[0] == "object":
        return trait[1] in DIGESTED_SETTINGS
    if trait[0] in ("modifiers", "constraints") and len(trait) > 2 and trait[:2] in own and trait[:2] in of_source:
        values = of_source.get(trait), own.get(trait)
        is_named = any(isinstance(value, bpy.types.ID) for value in values) or "vertex_group" in trait[-1]
        return trait[0] == "modifiers" and not is_named
    if trait[0] == "constraints" and len(trait) > 1:
        return own.get(trait[:2]) not in PULLING
    return trait[0] not in ("driver", "strips", "registered")


def _look_of(obj: bpy.types.Object) -> str:
    """The digest of an object's data and settings that version 1 stored."""
    facts: list[Any] = [data.name_full for data in (obj.data, obj.instance_collection) if data]
    facts += [slot.material and slot.material.name_full for slot in obj.material_slots if slot.link == "OBJECT"]
    facts += [obj.color[:], obj.display_type, obj.pass_index, bool(obj.animation_data and obj.animation_data.action)]
    facts += [(key, _plain(value)) for key, value in obj.items() if key not in ITEM_MARKS]
    facts += [constraint.type for constraint in obj.constraints if constraint.type not in PULLING]
    for modifier in obj.modifiers:
        settings = [p for p in modifier.bl_rna.properties if p.type in DIGESTED_TYPES and not p.is_readonly]
        facts += [modifier.type]
        facts += [_plain(getattr(modifier, p.identifier)) for p in settings if p.identifier not in UNDIGESTED]
        if modifier.type == "NODES":
            facts += [_plain(getattr(*link)) for link in node_inputs(modifier).values()]
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.bpy_struct) or hasattr(value, "to_dict"):
        return None
    if isinstance(value, set):
        return sorted(value)
    return [_plain(each) for each in value] if hasattr(value, "__len__") and not isinstance(value, str) else value
