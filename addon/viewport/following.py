"""Which layouts an edit has made stale."""

import zlib
from collections.abc import Iterable
from functools import cache, cached_property, partial
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Bools
from ...core.scene.dimensions import REACH
from ...core.scene.floors.joined import THICKEST_FLOOR, JoinedFloors
from ...core.scene.items.index import SceneIndex
from ...core.steps import Steps
from ..blender.arrays import read, read_bounds, read_matrices
from ..blender.geometry import Geometry
from ..blender.layout_records import read_records
from ..blender.layout_types import LayoutRecord
from ..blender.marks import FLOOR, MARKS
from ..blender.units import metres_per_unit
from ..layout.job import revise_steps
from ..scene.reader import SceneReader


class Fingerprint(NamedTuple):
    """For each floor of a layout, a number that changes when it does, or anything on it but Likewise's copies."""

    example: int
    target: int


class Fingerprints:
    """Reads the fingerprint of each layout, by its number. What it keeps, it keeps by session numbers."""

    def __init__(self) -> None:
        self._meshes: dict[int, int] = {}  # a checksum for each object of a floor
        self._floors: dict[int, _JoinedFloor] = {}  # by their owners

    def reshaped(self, objects: Iterable[int]) -> None:
        """Say which meshes may have changed; the others are not read again."""
        for number in objects:
            self._meshes.pop(number, None)

    def read(self, context: bpy.types.Context) -> dict[str, Fingerprint]:
        records = read_records(context.scene)
        scene = _Snapshot(context, {obj for record in records for obj in record.made()})
        whole = [record for record in records if {record.example.owner, record.target.owner} <= scene.rows.keys()]
        of_floor = cache(partial(self._of_floor, scene))  # many rooms may share their objects
        return {
            record.number: Fingerprint(*(of_floor(ref.owner, *ref.joined) for ref in (record.example, record.target)))
            for record in whole
        }

    def _of_floor(self, scene: "_Snapshot", owner: bpy.types.Object, *joined: bpy.types.Object) -> int:
        members = self._objects_with(scene, owner) + [obj for obj in joined if obj in scene.rows]
        for obj in members:
            if obj.session_uid not in self._meshes:
                self._meshes[obj.session_uid] = zlib.crc32(scene.geometry.converted(obj).vertices.tobytes())
        return hash((frozenset(self._meshes[obj.session_uid] for obj in members), scene.states(scene.near(members))))

    def _objects_with(self, scene: "_Snapshot", owner: bpy.types.Object) -> list[bpy.types.Object]:
        """All objects of a floor. They are looked for again only when something flat has changed near them."""
        known = self._floors.get(owner.session_uid)
        members = [scene.by_number[number] for number in known.numbers if number in scene.by_number] if known else []
        if known is None or known.sheets != scene.states(scene.near(members) & scene.is_flat):
            members = scene.objects_with(owner)
            sheets = scene.states(scene.near(members) & scene.is_flat)
            self._floors[owner.session_uid] = _JoinedFloor([obj.session_uid for obj in members], sheets)
        return members


class _JoinedFloor(NamedTuple):
    numbers: list[int]  # the session numbers of its objects
    sheets: int  # the state of the flat objects near it, when those were found


class _Snapshot:
    """Where the objects of a scene are, read far more quickly than a `SceneReader` would."""

    def __init__(self, context: bpy.types.Context, copies: set[bpy.types.Object]) -> None:
        self._context, objects, metres = context, context.scene.objects, metres_per_unit(context.scene)
        self.geometry = Geometry(context.evaluated_depsgraph_get())
        self._objects = list(objects)
        self.rows = {obj: row for row, obj in enumerate(self._objects)}
        self.by_number = {obj.session_uid: obj for obj in self._objects}
        self._matrices, self._boxes = read_matrices(objects), read(objects, "bound_box", 24)
        self._lows, self._highs = read_bounds(objects, self._matrices)
        self._reach, self._copies = REACH / metres, copies
        self._counts = np.array([obj not in copies and obj.type != "CAMERA" for obj in self._objects], bool)
        is_marked = np.array([FLOOR in obj for obj in self._objects], bool)
        self.is_flat = is_marked | ((self._highs - self._lows)[:, 2] * metres < THICKEST_FLOOR)

    def near(self, floor: list[bpy.types.Object]) -> Bools:
        """Which objects are within reach of the box around some, Likewise's copies aside."""
        rows = [self.rows[obj] for obj in floor]
        low, high = self._lows[rows].min(0) - self._reach, self._highs[rows].max(0) + self._reach
        return self._counts & ((self._lows <= high) & (self._highs >= low))[:, :2].all(1)

    def states(self, which: Bools) -> int:
        return hash(
            frozenset(
                (self._matrices[row].tobytes(), self._boxes[row].tobytes(), *_state(self._objects[row]))
                for row in np.flatnonzero(which)
            )
        )

    def objects_with(self, owner: bpy.types.Object) -> list[bpy.types.Object]:
        index, joined = self._joined_floors
        return [obj.original for obj in joined.objects_with(index.by_original[owner])]

    @cached_property
    def _joined_floors(self) -> tuple[SceneIndex, JoinedFloors]:
        index = SceneReader(self._context).index
        return index, JoinedFloors(index, {obj for obj in index.visible if obj.original in self._copies})


def _state(obj: bpy.types.Object) -> tuple[object, ...]:
    """Not its visibility: artists hide objects to see better, and that must not empty the targets."""
    return obj.session_uid, *(str(obj.get(key)) for key in MARKS)


def layouts_numbered(context: bpy.types.Context, numbers: set[str]) -> list[LayoutRecord]:
    return [record for record in read_records(context.scene) if record.number in numbers]


def follow_steps(context: bpy.types.Context, numbers: set[str]) -> Steps[list[str]]:
    """Solve these layouts again. Returns why any target could not be used."""
    layouts = layouts_numbered(context, numbers)
    results = (yield from revise_steps(context, layouts)) if layouts else []
    return [result.error for result in results if result.error]
