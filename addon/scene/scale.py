"""Keeps a scene's real size with its layouts, so that all later work agrees with them."""

import bpy

from ...core.scene.scale.estimate import infer_scale
from ..blender.layout_records import read_records
from ..blender.units import RealSize, declared_metres, set_real_size, store_real_size
from .reader import SceneReader


def keep_real_size(reader: SceneReader) -> list[str]:
    """Store the size by which a layout was just made. Returns the notes for its result."""
    size = reader.real_size
    assert size, "a layout has an example, which settles the size"
    if size.source != "EARLIER":
        store_real_size(reader.scene, size)
    return size_notes(reader)


def size_notes(reader: SceneReader) -> list[str]:
    """For the result of a transfer, if it went by an inferred size."""
    size = reader.real_size
    if size is None or size.source != "INFERRED" or size.factor == 1:
        return []
    return [f"The scene is not to scale. {size.sentence} If that is wrong, set Real Size."]


def infer_again(context: bpy.types.Context) -> None:
    """Forget a size that was set. A scene with layouts is measured now, and any other at its next run."""
    scene = context.scene
    records = read_records(scene)
    if records:
        declared = declared_metres(scene)
        reader = SceneReader(context)
        index = reader.index_by(reader.geometry.rescaled(declared))
        originals = [records[0].example.owner, *records[0].example.joined]
        floor = [index.by_original[obj] for obj in originals if obj in index.by_original]
        estimate = infer_scale(index, floor, declared)
        store_real_size(scene, RealSize(estimate.factor, "INFERRED", estimate.evidence))
    set_real_size(scene, None)
