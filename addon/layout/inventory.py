"""Fills the sidebar's list of what travels from an example and what stays, and reads it back."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import bpy

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from ...core.scene.item import Item
from ...core.scene.rooms.plausibility import Doubt, doubts_about
from ...core.scene.verdict import DOUBTFUL, Verdict
from ..blender.sessions import session_of
from .chosen import ExampleReading
from .staying import staying

MOST_ITEM_ROWS = 100  # of what travels; nobody scrolls through more
MOST_ROWS_OF_A_KIND = 25  # of what stays, for each kind of verdict
FIXED = ("FLOOR", "UNSEEN")  # the kinds of verdict that no mark changes


class InventoryLine(NamedTuple):
    name: str
    reason: str
    objects: Sequence[bpy.types.Object]
    travels: bool
    is_doubtful: bool = False
    kind: str = ""  # of the verdict, if it stays


class Inventory:
    """Worked out once for an example, and without a change to the file. `others` are the examples of the same run."""

    def __init__(self, reading: ExampleReading, others: Sequence[ExampleReading] = ()) -> None:
        self._reading, self._example_count = reading, len(others) or 1
        self.stayed = staying(reading.reader, reading.example)
        self.reasons = [(obj, verdict.reason) for obj, verdict in self.stayed.items()]
        for other in (each.example for each in others if each is not reading):
            elsewhere = dict.fromkeys(obj for item in other.layout for obj in item.originals if obj not in self.stayed)
            self.reasons += [(obj, f"it is in '{other.name}', another example") for obj in elsewhere]
        self.doubts = doubts_about(reading.example, is_chosen=bool(reading.chosen))

    def reasons_with(
        self, left_out: Iterable[tuple[int, str]], absent: Iterable[int]
    ) -> list[tuple[bpy.types.Object, str]]:
        """The `reasons`, and one for each further object of the layout's items in these rows, which a target lacks.

        Of the `absent` ones, that is for all objects.
        """
        layout = self._reading.example.layout
        parts = {
            part: f"it is part of '{layout[row].root.name}', which was left out: {why}"
            for row, why in left_out
            for part in layout[row].originals[1:]
        }
        parts |= {part: "variation leaves it out here" for row in absent for part in layout[row].originals}
        return [*self.reasons, *parts.items()] if parts else self.reasons

    def show(self) -> None:
        scene, example = self._reading.reader.scene, self._reading.example
        if not hasattr(scene, "likewise_inventory"):  # a script need not register the add-on
            return
        shown, ref = scene.likewise_inventory, example.ref
        if shown.session != session_of(scene):
            shown.pop("selection", None)
        shown.session, shown.object_count = session_of(scene), len(scene.objects)
        shown.name, shown.anchor, shown.extent = example.name, ref.anchor, ref.extent
        shown["floor"] = [obj.session_uid for obj in (ref.owner, *ref.joined)]
        shown.is_chosen = bool(self._reading.chosen)
        shown.is_open_ground = example.floor.is_outdoors or not example.contents.enclosure.has_walls
        shown.painted_terrain = example.terrain.name if example.terrain in example.paint_objects else ""
        shown.example_count, shown.is_open = self._example_count, bool(self.doubts)
        shown.real_size = size.factor if (size := self._reading.reader.real_size) else 1.0
        shown.counts = f"{len(example.layout):,} to travel, {len(self.stayed):,} to stay"
        shown.doubts.clear()
        for doubt in self.doubts:
            shown.doubts.add().name = doubt.text
        shown.rows.clear()
        for line in self._lines():
            row = shown.rows.add()
            row.name, row.reason, row.travels = line.name, line.reason, line.travels
            row.is_doubtful = line.is_doubtful
            row.is_fixed, row.is_elsewhere = line.kind in FIXED, line.kind == "ELSEWHERE"
            row["objects"] = [obj.session_uid for obj in line.objects]
        shown.row = -1

    def _lines(self) -> list[InventoryLine]:
        """The doubtful ones, then what travels, then what stays."""
        lines = _travelling_lines(self._reading, self.doubts) + _staying_lines(self.stayed)
        return sorted(lines, key=lambda line: not line.is_doubtful)


def listed_example(scene: bpy.types.Scene) -> FloorRef | None:
    """The example that the list is of, unless its floor has been deleted or the file has been opened since."""
    shown = scene.likewise_inventory
    if shown.session != session_of(scene):
        return None
    objects = objects_numbered(scene, shown["floor"])
    if not objects or objects[0].session_uid != shown["floor"][0]:
        return None
    return FloorRef(objects[0], tuple(shown.anchor), shown.extent, tuple(objects[1:]))


def listed_objects(scene: bpy.types.Scene, row: Any) -> list[bpy.types.Object]:
    """Those of a row that are still in the scene."""
    is_current = scene.likewise_inventory.session == session_of(scene)
    objects = objects_numbered(scene, row["objects"]) if is_current else []
    if not objects:
        raise LikewiseError(f"'{row.name}' is no longer in the scene. Press Check to list what is.")
    return objects


def objects_numbered(scene: bpy.types.Scene, numbers: Iterable[int]) -> list[bpy.types.Object]:
    present = {obj.session_uid: obj for obj in scene.objects}
    return [present[number] for number in numbers if number in present]


def _travelling_lines(reading: ExampleReading, doubts: Sequence[Doubt]) -> list[InventoryLine]:
    """The largest first. Like items share a line, and so do the clumps of one mesh."""
    close_calls = reading.example.contents.close_calls
    doubted = {obj: f"although {verdict.reason}" for obj, verdict in close_calls.items()}
    doubted |= {item.root: "despite its length" for doubt in doubts for item in doubt.items}
    alike: dict[Hashable, list[Item]] = defaultdict(list)
    for item in sorted(reading.example.layout, key=lambda item: (item.root not in doubted, -item.shape.area)):
        alike[item.root.whole if item.clump else (item.shape.key, item.root in doubted)].append(item)
    lines = []
    for items in alike.values():
        first, objects = items[0].root, dict.fromkeys(obj for item in items for obj in item.originals)
        if reading.chosen:
            reason = "it is chosen to travel"
        elif first.mark == "TRAVEL":
            reason = "it is marked so"
        elif first in doubted:
            reason = f"it was taken for furniture, {doubted[first]}"
        else:
            reason = "it stands on the floor or hangs over it"
        name = first.whole.name if len(items) == 1 else f"{first.whole.name} ({len(items):,})"
        lines.append(InventoryLine(name, reason, list(objects), True, first in doubted))
    return _capped(lines, MOST_ITEM_ROWS)


def _staying_lines(stayed: dict[bpy.types.Object, Verdict]) -> list[InventoryLine]:
    """An object shares a line with its descendants that stay for the same reason."""
    families: dict[bpy.types.Object, list[bpy.types.Object]] = defaultdict(list)
    for obj, verdict in stayed.items():
        top = obj
        while stayed.get(top.parent) == verdict:
            top = top.parent
        families[top].append(obj)
    by_kind: dict[Hashable, list[InventoryLine]] = defaultdict(list)
    for top, family in families.items():
        verdict = stayed[top]
        is_doubtful = verdict.confidence <= DOUBTFUL
        line = InventoryLine(top.name, verdict.reason, family, False, is_doubtful, verdict.kind)
        by_kind[verdict.kind, is_doubtful].append(line)
    return [line for lines in by_kind.values() for line in _capped(lines, MOST_ROWS_OF_A_KIND)]


def _capped(lines: list[InventoryLine], most: int) -> list[InventoryLine]:
    """With one last line for all that do not fit."""
    if len(lines) <= most:
        return lines
    rest = lines[most - 1 :]
    objects = [obj for line in rest for obj in line.objects]
    reason = rest[0].reason if len({line.reason for line in rest}) == 1 else f"{rest[0].reason}, or the like"
    return [*lines[: most - 1], rest[0]._replace(name=f"{len(objects):,} more", reason=reason, objects=objects)]
