"""Where objects are, and what the open file holds."""

import bpy
import numpy as np
import shapely
from mathutils import Vector


def world_points(obj):
    """(n, 3) vertices of a mesh object, with its modifiers."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([evaluated.matrix_world @ Vector(vertex.co) for vertex in evaluated.data.vertices])


def footprint(obj):
    return shapely.MultiPoint(world_points(obj)[:, :2]).convex_hull


def copies_of(item):
    return [obj for obj in bpy.context.scene.objects if obj.data == item.data and obj != item]


def census():
    """How much of everything the file holds."""
    kinds = ("objects", "meshes", "collections", "node_groups", "actions", "curves", "materials", "images")
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}


def bounds(root):
    """(2, 3) around all that an object and its visible descendants show."""
    bpy.context.view_layer.update()
    members = [obj for obj in (root, *root.children_recursive) if obj.visible_get()]
    points = [world_points(obj) for obj in members if obj.type == "MESH"]
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance and instance.parent.original in members:
            points.append([instance.matrix_world @ vertex.co for vertex in instance.object.data.vertices])
    return np.array([np.concatenate(points).min(0), np.concatenate(points).max(0)])


def base(root):
    box = bounds(root)
    return np.array([*box.mean(0)[:2], box[0, 2]])


def size(root):
    return np.ptp(bounds(root), axis=0)


def placed_vertices(obj):
    """(n, 3) vertices of a mesh object without its modifiers. Unlike `world_points`, it serves for hidden ones too."""
    matrix, member = obj.matrix_basis, obj
    while member.parent:
        matrix, member = member.parent.matrix_basis @ member.matrix_parent_inverse @ matrix, member.parent
    return np.array([matrix @ vertex.co for vertex in obj.data.vertices])


def places():
    """Where each mesh object of the scene is, by its name."""
    return {obj.name: placed_vertices(obj) for obj in bpy.context.scene.objects if obj.type == "MESH"}


def displaced(before):
    """The names of the objects that have come, gone or moved since `places` was called."""
    now = places()
    kept = {name for name in before.keys() & now.keys() if before[name].shape == now[name].shape}
    return (before.keys() | now.keys()) - {name for name in kept if np.allclose(before[name], now[name], atol=2e-3)}
