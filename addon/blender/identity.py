"""Lets a record name objects without holding them. A reference would keep a deleted cutter in the file, and cutting.

Each named object carries an id in a custom property. Shift+D copies that too, so of the objects with one id only the
first is meant: the one that was met in this session or, failing that, the one that has the name beside the id.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import bpy

ID = "likewise_id"
ID_LENGTH = 12
BY_REFERENCE = "@"  # stands for an object of a library, which can be given no property and is not deleted with X

_met: dict[tuple[int, str], int] = {}  # an object's session number, by its scene's and its id


class ObjectIds:
    """The objects of one scene by their ids, and the ids by the objects. Valid until objects come or go."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene
        self._number, bearers = scene.session_uid, defaultdict(list)
        for obj in scene.objects:
            text = obj.get(ID)
            if isinstance(text, str) and _is_local(obj):
                bearers[text[:ID_LENGTH]].append(obj)
        self._objects = {key: obj for key, objects in bearers.items() if (obj := self._meant(key, objects))}

    def read(self, stored: Any) -> list[bpy.types.Object | None]:
        """The objects of a stored list, with None for each that has left the scene."""
        references = (obj if obj in self._present else None for obj in stored["references"])
        return [next(references) if key == BY_REFERENCE else self._objects.get(key) for key in stored["ids"].split()]

    def to_store(self, objects: Collection[bpy.types.Object]) -> dict[str, Any]:
        """A list of objects in the form in which a record holds it. Gives them ids."""
        ids = [self._id_of(obj) if _is_local(obj) else BY_REFERENCE for obj in objects]
        return {"ids": " ".join(ids), "references": [obj for obj in objects if not _is_local(obj)]}

    def _id_of(self, obj: bpy.types.Object) -> str:
        if obj not in self._ids:
            key = self._ids[obj] = secrets.token_hex(ID_LENGTH // 2)
            self._objects[key], _met[self._number, key] = obj, obj.session_uid
            obj[ID] = f"{key} {obj.name}"
        return self._ids[obj]

    def _meant(self, key: str, bearers: list[bpy.types.Object]) -> bpy.types.Object | None:
        """None if only duplicates are left."""
        number = _met.get((self._number, key))
        for obj in bearers:
            if obj.session_uid == number:
                return obj
        if number is not None and number not in self._in_any_scene:  # else Make Single User has replaced it here
            return None
        first = next((obj for obj in bearers if obj[ID] == f"{key} {obj.name}"), bearers[0])
        _met[self._number, key] = first.session_uid
        return first

    @cached_property
    def _ids(self) -> dict[bpy.types.Object, str]:
        return {obj: key for key, obj in self._objects.items()}

    @cached_property
    def _present(self) -> set[bpy.types.Object]:
        return set(self._scene.objects)

    @cached_property
    def _in_any_scene(self) -> set[int]:
        return {obj.session_uid for scene in bpy.data.scenes for obj in scene.objects}


def keep_ids_of(named: Iterable[bpy.types.Object | None]) -> None:
    """Take the ids off all other objects of the file, and bring the names beside these up to date."""
    kept = set(named)
    for obj in bpy.data.objects:
        if ID not in obj or not _is_local(obj):
            continue
        if obj not in kept:
            del obj[ID]
        elif obj[ID][ID_LENGTH + 1 :] != obj.name:
            obj[ID] = f"{obj[ID][:ID_LENGTH]} {obj.name}"


def _is_local(obj: bpy.types.Object) -> bool:
    return obj.library is None and obj.override_library is None
