"""Which layouts an edit has made stale, and a ghost of how one of them will change."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import bpy
import numpy as np

from ...core.floors.architecture import REACH
from ...core.geometry.mesh import merged
from ...core.geometry.transforms import transformed
from ...core.steps import Steps, finish
from ..layout import Run, revise_steps
from ..scene.arrays import read, read_matrices
from ..scene.geometry import Geometry
from ..scene.items import read_items
from ..scene.records import Key, Record, read_records
from ..scene.site import SceneFloor, Site, usable_targets
from ..scene.units import metres_per_unit
from ..settings.marks import KEYS
from .drawing import Drawing, base_of

GHOST = (0.3, 0.75, 1.0, 0.8)
UNMOVED = 0.1  # m, or of an axis; smaller changes would only clutter the ghost
MOST_GHOST_TRIANGLES = 60_000  # of one preview; beyond this, items are shown by their boxes alone
LIGHT = np.array([0.3, -0.45, 0.84])  # the direction from which ghosts are lit


class Fingerprint(NamedTuple):
    """For each floor of a layout, a number that changes when it does, or anything on it but Likewise's copies."""

    example: int
    target: int


class Fingerprints:
    """Reads the fingerprint of each layout, by its number."""

    def __init__(self) -> None:
        self._shapes: dict[int, int] = {}  # by the session number of a floor's object

    def reshaped(self, objects: Iterable[int]) -> None:
        """Say which meshes may have changed; the others are not read again."""
        for number in objects:
            self._shapes.pop(number, None)

    def read(self, context: bpy.types.Context) -> dict[str, Fingerprint]:
        geometry, objects = Geometry(context.evaluated_depsgraph_get()), list(context.scene.objects)
        rows = {obj: row for row, obj in enumerate(objects)}
        records = read_records(context.scene)
        matrices, boxes = read_matrices(context.scene.objects), read(context.scene.objects, "bound_box", 24)
        corners = matrices[:, :2, :3] @ boxes.reshape(-1, 8, 3).transpose(0, 2, 1) + matrices[:, :2, 3:]
        lows, highs, reach = corners.min(2), corners.max(2), REACH / metres_per_unit(context.scene)
        copies = {obj for record in records for obj in record.made()}
        counts = np.array([obj not in copies and obj.type != "CAMERA" for obj in objects], bool)

        def of_floor(owner: bpy.types.Object) -> int:
            if owner.session_uid not in self._shapes:
                self._shapes[owner.session_uid] = zlib.crc32(geometry.converted(owner).vertices.tobytes())
            near = counts & ((lows <= highs[rows[owner]] + reach) & (highs >= lows[rows[owner]] - reach)).all(1)
            states = frozenset(
                (matrices[row].tobytes(), boxes[row].tobytes(), *_state(objects[row])) for row in np.flatnonzero(near)
            )
            return hash((self._shapes[owner.session_uid], states))

        whole = [record for record in records if record.example.owner in rows and record.target.owner in rows]
        owners = {place.owner for record in whole for place in (record.example, record.target)}
        floors = {owner: of_floor(owner) for owner in owners}
        return {r.number: Fingerprint(floors[r.example.owner], floors[r.target.owner]) for r in whole}


def _state(obj: bpy.types.Object) -> tuple[object, ...]:
    """Not its visibility: artists hide things to see better, and that must not empty the targets."""
    return obj.session_uid, *(str(obj.get(key)) for key in KEYS)


def layouts_numbered(context: bpy.types.Context, numbers: set[str]) -> list[Record]:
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


class Drag:
    """Previews during one drag, in which no object comes or goes. A target that has not changed is read once."""

    def __init__(self) -> None:
        self._targets: dict[tuple[str, int], SceneFloor] = {}

    def ghost(self, context: bpy.types.Context, number: str, fingerprint: Fingerprint) -> Drawing:
        """A quick plan for one layout, showing the copies that would move or arrive. The file is not changed."""
        site = Site(context)
        record = next(record for record in site.records if record.number == number)
        site = Site(context, record.terrain) if record.terrain else site
        example, key = site.example(record.example), (number, fingerprint.target)
        if key not in self._targets:
            self._targets = {key: usable_targets(example, site.targets(example, [record.target]))[0]}
        return _ghost(site, example, self._targets[key])


def _ghost(site: Site, example: SceneFloor, target: SceneFloor) -> Drawing:
    items = read_items(site, example)
    planned = finish(Run(site, example, items, None).plan(target, None, quick=True))
    plan, drawing = planned.plan, Drawing(site.metres)
    drawing.outline(target.floor, GHOST)
    faces, budget = [np.empty((0, 3, 3))], MOST_GHOST_TRIANGLES
    for index, ordinal, motion in zip(plan.items, plan.ordinals, plan.motions, strict=True):
        item, solids = items[index], example.survey.things[index].solids
        entries = planned.edits.entries.get(Key(item.root, item.part, ordinal))
        goal = motion @ site.geometry.matrix(item.root)
        if entries and np.allclose(goal, site.geometry.scaled(entries[0].matrix), rtol=0, atol=UNMOVED):
            continue
        drawing.loops(transformed(motion, base_of(item.item)), GHOST)
        parts = [part for solid in solids if not solid.hidden for part in solid.parts]
        if (budget := budget - sum(len(part.mesh.triangles) for part in parts)) >= 0:
            mesh = merged(parts)
            faces.append(transformed(motion, mesh.vertices)[mesh.triangles])
    _draw_shaded(drawing, np.concatenate(faces))
    return drawing


def _draw_shaded(drawing: Drawing, corners: np.ndarray) -> None:
    """(n, 3, 3) triangles from the lowest up, which is back to front for a view from above."""
    corners = corners[corners[..., 2].sum(1).argsort()]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = np.abs(normals @ LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    colours = np.tile(GHOST, (len(corners), 1))
    colours[:, :3] *= 0.35 + 0.65 * light[:, None]
    drawing.triangles(corners, colours[:, None])
