"""Which layouts an edit has made stale."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import bpy
import numpy as np

from ...core.scene.dimensions import REACH
from ...core.steps import Steps
from ..blender.arrays import read, read_bounds, read_matrices
from ..blender.geometry import Geometry
from ..blender.layout_records import read_records
from ..blender.layout_types import LayoutRecord
from ..blender.marks import MARKS
from ..blender.units import metres_per_unit
from ..layout.job import revise_steps


class Fingerprint(NamedTuple):
    """For each floor of a layout, a number that changes when it does, or anything on it but Likewise's copies."""

    example: int
    target: int


class Fingerprints:
    """Reads the fingerprint of each layout, by its number."""

    def __init__(self) -> None:
        self._meshes: dict[int, int] = {}  # by the session number of a floor's object

    def reshaped(self, objects: Iterable[int]) -> None:
        """Say which meshes may have changed; the others are not read again."""
        for number in objects:
            self._meshes.pop(number, None)

    def read(self, context: bpy.types.Context) -> dict[str, Fingerprint]:
        geometry, objects = Geometry(context.evaluated_depsgraph_get()), list(context.scene.objects)
        rows = {obj: row for row, obj in enumerate(objects)}
        records = read_records(context.scene)
        matrices = read_matrices(context.scene.objects)
        lows, highs = read_bounds(context.scene.objects, matrices)
        boxes, reach = read(context.scene.objects, "bound_box", 24), REACH / metres_per_unit(context.scene)
        copies = {obj for record in records for obj in record.made()}
        counts = np.array([obj not in copies and obj.type != "CAMERA" for obj in objects], bool)

        def of_floor(owner: bpy.types.Object) -> int:
            if owner.session_uid not in self._meshes:
                self._meshes[owner.session_uid] = zlib.crc32(geometry.converted(owner).vertices.tobytes())
            near = counts & ((lows <= highs[rows[owner]] + reach) & (highs >= lows[rows[owner]] - reach))[:, :2].all(1)
            states = frozenset(
                (matrices[row].tobytes(), boxes[row].tobytes(), *_state(objects[row])) for row in np.flatnonzero(near)
            )
            return hash((self._meshes[owner.session_uid], states))

        whole = [record for record in records if record.example.owner in rows and record.target.owner in rows]
        owners = {ref.owner for record in whole for ref in (record.example, record.target)}
        floors = {owner: of_floor(owner) for owner in owners}
        return {r.number: Fingerprint(floors[r.example.owner], floors[r.target.owner]) for r in whole}


def _state(obj: bpy.types.Object) -> tuple[object, ...]:
    """Not its visibility: artists hide objects to see better, and that must not empty the targets."""
    return obj.session_uid, *(str(obj.get(key)) for key in MARKS)


def layouts_numbered(context: bpy.types.Context, numbers: set[str]) -> list[LayoutRecord]:
    return [record for record in read_records(context.scene) if record.number in numbers]


def follow_steps(context: bpy.types.Context, numbers: set[str]) -> Steps[list[str]]:
    """Solve these layouts again, those of each example together. Returns why any target could not be used."""
    by_example: dict[object, list[str]] = {}
    for record in layouts_numbered(context, numbers):
        by_example.setdefault(record.example, []).append(record.number)
    results = []
    for group in by_example.values():
        results += yield from revise_steps(context, layouts_numbered(context, set(group)))
    return [result.error for result in results if result.error]
