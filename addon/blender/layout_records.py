"""Keeps the records of a scene's layouts in its custom properties."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import bpy

from ...core.scene.floor_ref import SUITE, FixedPair
from .identity import ObjectIds, keep_ids_of
from .layout_format import (
    decode_chosen,
    decode_fixed_pair,
    decode_layout,
    decode_summary,
    encode_chosen,
    encode_fixed_pair,
    encode_layout,
)
from .layout_types import INSTANCES, ChosenItems, LayoutRecord, LayoutSummary
from .layout_version1 import Version1
from .stored import LAYOUTS, NewerFormatError


def read_records(scene: bpy.types.Scene) -> list[LayoutRecord]:
    stored = _groups(scene, "layouts")
    if not stored:
        return []
    if is_outdated(scene):
        old = Version1(scene)
        records = [old.layout(number, group) for number, group in stored.items()]
    else:
        ids = ObjectIds(scene)
        records = [decode_layout(number, group, ids) for number, group in stored.items()]
    collections = set(scene.collection.children_recursive)
    for record in records:
        record.collection = record.collection if record.collection in collections else None
        if record.options.alternatives and record.options.alternatives not in collections:
            record.options = replace(record.options, alternatives=None)
    return records


def read_summaries(scene: bpy.types.Scene) -> dict[str, LayoutSummary]:
    """By the number of each layout, without the cost of reading its copies."""
    return {number: decode_summary(group["facts"]) for number, group in _groups(scene, "layouts").items()}


def write_records(
    scene: bpy.types.Scene, records: Sequence[LayoutRecord], shown: Iterable[bpy.types.Object] = ()
) -> None:
    """`shown` objects have had a part in these layouts, and keep it if they are hidden later."""
    upgrade(scene)
    ids = ObjectIds(scene)
    groups = [encode_layout(record, ids) for record in records]
    all_shown = ids.to_store(dict.fromkeys([*_shown(scene, ids), *shown]))
    stored = _writable(scene)
    for record, group in zip(records, groups, strict=True):
        if not record.number:
            stored["count"] += 1
            record.number = str(stored["count"])
        stored["layouts"][record.number] = group
    stored["shown"], stored["blender"] = all_shown, bpy.app.version[:2]
    LAYOUTS.drop_second_copy(scene)


def forget(scene: bpy.types.Scene, records: Iterable[LayoutRecord]) -> None:
    for record in records:
        del _groups(scene, "layouts")[record.number]
    _drop_what_is_needless(scene)


def read_shown(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The objects that were visible on or beside a floor when one of the scene's layouts was made."""
    if not _groups(scene, "layouts"):
        return []
    return _shown_in_version_1(read_records(scene)) if is_outdated(scene) else _shown(scene, ObjectIds(scene))


def _shown(scene: bpy.types.Scene, ids: ObjectIds) -> list[bpy.types.Object]:
    stored = LAYOUTS.read(scene).get("shown")
    return [obj for obj in ids.read(stored) if obj] if stored else []


def _shown_in_version_1(records: list[LayoutRecord]) -> list[bpy.types.Object]:
    """Only the items' first objects are known to have been visible."""
    return list(
        dict.fromkeys(
            entry.source
            for record in records
            for entry in record.entries
            if entry.source and entry.source == entry.key.root
        )
    )


def read_chosen(scene: bpy.types.Scene) -> list[ChosenItems]:
    """Oldest first, for the examples that are still in the scene."""
    stored = list(_groups(scene, "chosen").values())
    if not stored:
        return []
    if is_outdated(scene):
        found = list(map(Version1(scene).chosen, stored))
    else:
        ids = ObjectIds(scene)
        found = [decode_chosen(group, ids) for group in stored]
    return [each for each in found if each.example.owner]


def write_chosen(scene: bpy.types.Scene, chosen: Sequence[ChosenItems]) -> None:
    """In place of all that was stored."""
    if chosen:
        upgrade(scene)
        ids = ObjectIds(scene)
        _writable(scene)["chosen"] = {str(number): encode_chosen(each, ids) for number, each in enumerate(chosen)}
    elif _groups(scene, "chosen"):
        del LAYOUTS.read(scene)["chosen"]
        _drop_what_is_needless(scene)


def read_fixed_pairs(scene: bpy.types.Scene) -> list[FixedPair]:
    """Those whose target, and example if they have one, are still in the scene."""
    stored = list(_groups(scene, "pairs").values())
    ids = ObjectIds(scene) if stored else None
    found = [decode_fixed_pair(group, ids) for group in stored if ids]
    return [each for each in found if each.target.owner and (each.example is None or each.example.owner)]


def write_fixed_pairs(scene: bpy.types.Scene, pairs: Sequence[FixedPair]) -> None:
    """In place of all that were stored."""
    if pairs:
        upgrade(scene)
        ids = ObjectIds(scene)
        _writable(scene)["pairs"] = {str(number): encode_fixed_pair(each, ids) for number, each in enumerate(pairs)}
    elif _groups(scene, "pairs"):
        del LAYOUTS.read(scene)["pairs"]
        _drop_what_is_needless(scene)


def has_suites(scene: bpy.types.Scene) -> bool:
    """Whether an earlier release has stored all rooms of a storey as one example."""
    if is_outdated(scene):
        refs = [each.example for each in read_records(scene)] + [each.example for each in read_chosen(scene)]
        return any(ref.extent == SUITE for ref in refs)
    groups = [*_groups(scene, "layouts").values(), *_groups(scene, "chosen").values()]
    return any(group["example"]["extent"] == SUITE for group in groups)


def sibling_copies(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """Given an object of an example's item or of a copy of it: the first object of each copy of that item."""
    entries = [entry for record in read_records(bpy.context.scene) for entry in record.entries]
    entries = [entry for entry in entries if entry.key.root and entry.key.clump != INSTANCES]
    items = {entry.key[:2] for entry in entries if obj in (entry.source, entry.copy)}
    return [each.copy for each in entries if each.key[:2] in items and each.source == each.key.root and each.copy]


def is_outdated(scene: bpy.types.Scene) -> bool:
    return bool(LAYOUTS.read(scene).get("version", LAYOUTS.version) < LAYOUTS.version)


def upgrade(scene: bpy.types.Scene) -> None:
    """Rewrite the records of an earlier release in the present format."""
    if not is_outdated(scene):
        return
    records, chosen, stored = read_records(scene), read_chosen(scene), LAYOUTS.read(scene)
    kept = {key: stored[key] for key in set(stored.keys()) - {"version", "layouts", "chosen"}}
    LAYOUTS.write(scene, layouts={}, **kept)
    write_records(scene, records, _shown_in_version_1(records))
    write_chosen(scene, chosen)


def tidy_ids() -> None:
    """Leave ids only on the objects that the records of some scene name, and so on no duplicate."""
    try:
        named = [obj for scene in bpy.data.scenes for obj in _named_in(scene)]
    except NewerFormatError:  # nothing tells which ids those records need
        return
    keep_ids_of(named)


def _named_in(scene: bpy.types.Scene) -> Collection[bpy.types.Object | None]:
    stored = LAYOUTS.read(scene)
    if not stored or is_outdated(scene):
        return ()
    ids = ObjectIds(scene)
    groups = [group for name in ("layouts", "chosen", "pairs") for group in _groups(scene, name).values()]
    return [*_shown(scene, ids), *(obj for group in groups for obj in ids.read(group["objects"]))]


def _groups(scene: bpy.types.Scene, name: str) -> Any:
    return LAYOUTS.read(scene).get(name, {})


def _writable(scene: bpy.types.Scene) -> Any:
    if not LAYOUTS.read(scene):
        LAYOUTS.write(scene, count=0, layouts={})
    return LAYOUTS.read(scene)


def _drop_what_is_needless(scene: bpy.types.Scene) -> None:
    if LAYOUTS.key in scene and not _groups(scene, "layouts"):
        LAYOUTS.read(scene).pop("shown", None)
        if not _groups(scene, "chosen") and not _groups(scene, "pairs"):
            del scene[LAYOUTS.key]
    tidy_ids()
