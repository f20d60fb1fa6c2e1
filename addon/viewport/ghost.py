"""A ghost of how a layout will change, for live mode to show during a drag."""

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.mesh import merged, normals_of
from ...core.geometry.transforms import transformed
from ...core.scene.rooms.room import Room
from ...core.steps import finish
from ..layout.chosen import ExampleReading, read_example
from ..layout.edits import key_of, start_matrix
from ..layout.run import LayoutRun
from ..scene.pairing import targets_by_example
from .drawing import Drawing, base_of
from .following import Fingerprint, layouts_numbered

GHOST = (0.3, 0.75, 1.0, 0.8)
UNMOVED = 0.1  # m, or of an axis; smaller changes would only clutter the ghost
MOST_GHOST_TRIANGLES = 60_000  # of one preview; beyond this, items are shown by their boxes alone
LIGHT = np.array([0.3, -0.45, 0.84])  # the direction from which ghosts are lit


class Drag:
    """Previews during one drag, in which no object comes or goes. A target that has not changed is read once."""

    def __init__(self) -> None:
        self._targets: dict[tuple[str, int], Room] = {}

    def ghost(self, context: bpy.types.Context, number: str, fingerprint: Fingerprint) -> Drawing:
        """A quick plan for one layout, showing the copies that would move or arrive. The file is not changed."""
        (record,) = layouts_numbered(context, {number})
        reading = read_example(context, record.example, record.terrain)
        reader, example, key = reading.reader, reading.example, (number, fingerprint.target)
        if key not in self._targets:
            pairs = finish(reader.earlier_pairs([example], [record]))
            self._targets = {key: targets_by_example([example], pairs)[example][0]}
        return _ghost(reading, self._targets[key])


def _ghost(reading: ExampleReading, target: Room) -> Drawing:
    reader, example = reading.reader, reading.example
    planned = finish(LayoutRun(reader, example, None).plan(target, None, quick=True))
    plan, drawing = planned.plan, Drawing(reader.metres)
    drawing.outline(target.floor, GHOST)
    faces: list[Floats] = [np.empty((0, 3, 3))]
    budget = MOST_GHOST_TRIANGLES
    for number, ordinal, motion in zip(plan.items, plan.ordinals, plan.motions, strict=True):
        item = example.layout[number]
        if planned.layout[number] is not item:
            drawing.loops(transformed(motion, base_of(planned.layout[number].shape)), GHOST)
            continue
        earlier = planned.edits.copies.get(key_of(item, ordinal))
        goal = motion @ start_matrix(item, item.root.original, reader.geometry.matrix(item.root.original))
        if earlier and np.allclose(
            goal, reader.geometry.scaled(earlier.entries[0].stance.matrix), rtol=0, atol=UNMOVED
        ):
            continue
        drawing.loops(transformed(motion, base_of(item.shape)), GHOST)
        meshes = [instance for obj in item.objects for instance in obj.meshes]
        budget -= sum(len(instance.mesh.triangles) for instance in meshes)
        if budget >= 0:
            mesh = merged(meshes)
            faces.append(transformed(motion, mesh.vertices)[mesh.triangles])
    _draw_shaded(drawing, np.concatenate(faces))
    return drawing


def _draw_shaded(drawing: Drawing, corners: Floats) -> None:
    """(n, 3, 3) triangles from the lowest up, which is back to front for a view from above."""
    corners = corners[corners[..., 2].sum(1).argsort()]
    normals = normals_of(corners)
    light = np.abs(normals @ LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    colours = np.tile(GHOST, (len(corners), 1))
    colours[:, :3] *= 0.35 + 0.65 * light[:, None]
    drawing.triangles(corners, colours[:, None])
