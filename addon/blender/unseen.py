"""Evaluates hidden objects on a stage, since hiding something after a run must change no layout."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import bpy

from ...core.geometry.mesh import merged
from .geometry import CONVERTED, Geometry, Unseen
from .stage import staged


def visible_objects(view_layer: bpy.types.ViewLayer, among: Collection[bpy.types.Object]) -> set[bpy.types.Object]:
    with bpy.context.temp_override(area=None):  # what Local View or a viewport's filter hides is still in the room
        return {obj for obj in among if obj.visible_get(view_layer=view_layer)}


def read_unseen(scene: bpy.types.Scene, hidden: Collection[bpy.types.Object]) -> dict[bpy.types.Object, Unseen]:
    """For those hidden objects of which the plain mesh does not say all."""
    objects = [obj for obj in hidden if _needs_evaluation(obj)]
    if not objects:
        return {}
    with evaluated_apart(scene, objects) as (depsgraph, stand_ins):
        geometry = Geometry(depsgraph)
        return {obj: _unseen(geometry, depsgraph, stand_in) for obj, stand_in in zip(objects, stand_ins, strict=True)}


@contextmanager
def evaluated_apart(
    scene: bpy.types.Scene, objects: Collection[bpy.types.Object]
) -> Iterator[tuple[bpy.types.Depsgraph, list[bpy.types.Object]]]:
    """A stage that shows the objects or, for those that are disabled in viewports, stand-ins."""
    stand_ins = [obj.copy() if obj.hide_viewport else obj for obj in objects]
    made = [stand_in for obj, stand_in in zip(objects, stand_ins, strict=True) if stand_in != obj]
    try:
        for stand_in in made:
            stand_in.hide_viewport = False
        with staged() as stage:
            stage.scene.frame_current = scene.frame_current
            stage.show(stand_ins)
            yield stage.view_layer.depsgraph, stand_ins
    finally:
        bpy.data.batch_remove(made)


def _needs_evaluation(obj: bpy.types.Object) -> bool:
    is_shaped = obj.type in CONVERTED or (obj.type == "MESH" and obj.data.shape_keys)
    return bool(is_shaped or obj.modifiers or obj.constraints or obj.is_instancer)


def _unseen(geometry: Geometry, depsgraph: bpy.types.Depsgraph, obj: bpy.types.Object) -> Unseen:
    own = geometry.own_meshes(obj)
    mesh = own[0].mesh if own else geometry.converted(obj) if obj.type == "CURVE" else merged(())
    return Unseen(geometry.matrix(obj.evaluated_get(depsgraph)), mesh, geometry.meshes(obj)[len(own) :])
