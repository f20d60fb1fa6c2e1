"""Gives what an Array modifier repeats, such as one side of a picket fence, another length by its count."""

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.plane import as_points
from ...core.geometry.transforms import transformed
from ...core.layout.stretch import Stretch
from ..blender.arrays import read, write

IN_LINE = 0.99  # cosine of the most by which the steps of an array may leave the axis of a stretch


def array_along(obj: bpy.types.Object, to_metres: Floats, stretch: Stretch) -> bpy.types.ArrayModifier | None:
    """An object's only array, if that steps along a stretch. `to_metres` is (4, 4), into the example's world."""
    arrays = [each for each in obj.modifiers if each.type == "ARRAY"]
    if obj.type != "MESH" or len(arrays) != 1 or arrays[0].use_object_offset or not obj.data.vertices:
        return None
    step = complex(*(to_metres[:3, :3] @ _step(obj, arrays[0]))[:2])
    return arrays[0] if abs((step / stretch.axis).real) > IN_LINE * abs(step) else None


def stretch_array(model: bpy.types.Object, to_metres: Floats, stretch: Stretch, length: float) -> None:
    """Change a model that was `length` metres long. Its own mesh takes up what a whole count leaves over."""
    array = array_along(model, to_metres, stretch)
    assert array is not None
    vertices, step = transformed(to_metres, read(model.data.vertices, "co", 3)), to_metres[:3, :3] @ _step(model, array)
    along, pitch = (
        ((as_points(vertices[:, :2]) - stretch.origin) / stretch.axis).real,
        complex(*step[:2]) / stretch.axis,
    )
    wanted, way = length + stretch.added, np.sign(pitch.real)
    count = max(round((wanted - np.ptp(along)) / abs(pitch)), 0) + 1
    scale = wanted / (np.ptp(along) + (count - 1) * abs(pitch))
    start = way * (way * along).min()
    moved = start - way * stretch.added / 2 + scale * (along - start)
    axis = np.array([stretch.axis.real, stretch.axis.imag, 0])
    vertices += np.outer(moved - along, axis) + np.outer(moved, [0, 0, stretch.slope])
    step = scale * (step + np.array([0, 0, stretch.slope * pitch.real]))

    back = np.linalg.pinv(to_metres)
    write(model.data.vertices, "co", transformed(back, vertices))
    model.data.update()
    array.fit_type, array.count, array.use_relative_offset, array.use_constant_offset = (
        "FIXED_COUNT",
        count,
        False,
        True,
    )
    array.constant_offset_displace = (back[:3, :3] @ step).round(6) + 0.0


def _step(obj: bpy.types.Object, array: bpy.types.ArrayModifier) -> Floats:
    """(3,) from one repeat to the next, in the object's own coordinates."""
    relative = np.ptp(read(obj.data.vertices, "co", 3), axis=0) * array.relative_offset_displace[:]
    constant = np.array(array.constant_offset_displace[:])
    return relative * array.use_relative_offset + constant * array.use_constant_offset
