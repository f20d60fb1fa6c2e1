"""Many copies of one object as a single geometry-nodes object."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats
from .arrays import write

MODIFIER = "Instances"


def instancing_nodes(model: bpy.types.Object) -> bpy.types.NodeTree:
    """Puts the model on each point, with the point's `rotation` and `scale`."""
    tree = bpy.data.node_groups.new(f"{model.name} on Points", "GeometryNodeTree")
    tree.is_modifier = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def add(kind: str, x: float, y: float) -> Any:
        node = tree.nodes.new(kind)
        node.location = x, y
        return node

    instances, info = add("GeometryNodeInstanceOnPoints", 0, 0), add("GeometryNodeObjectInfo", -250, -90)
    info.inputs["Object"].default_value = model
    info.inputs["As Instance"].default_value = True
    tree.links.new(add("NodeGroupInput", -250, 0).outputs[0], instances.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], instances.inputs["Instance"])
    tree.links.new(instances.outputs[0], add("NodeGroupOutput", 250, 0).inputs[0])
    for row, name in enumerate(("rotation", "scale")):
        attribute = add("GeometryNodeInputNamedAttribute", -250, -340 - 140 * row)
        attribute.data_type = "FLOAT_VECTOR"
        attribute.inputs["Name"].default_value = name
        tree.links.new(attribute.outputs["Attribute"], instances.inputs[name.title()])
    return tree


def instanced_model(obj: bpy.types.Object) -> bpy.types.Object | None:
    """What an object that `instancer` made puts on its points, unless the artist has rebuilt it."""
    trees = [modifier.node_group for modifier in obj.modifiers if modifier.type == "NODES" and modifier.node_group]
    infos = [node for tree in trees for node in tree.nodes if node.bl_idname == "GeometryNodeObjectInfo"]
    return infos[0].inputs["Object"].default_value if infos else None


def instancer(name: str, nodes: bpy.types.NodeTree, matrices: Floats, keep: Callable[[Any], Any]) -> bpy.types.Object:
    """An object whose points stand for (n, 4, 4) world matrices. `keep` is told of all new data."""
    from scipy.spatial.transform import Rotation

    axes, origin = matrices[:, :3, :3], matrices[:, :3, 3].mean(0).astype(np.float32)
    scales = np.linalg.norm(axes, axis=1).clip(1e-9) * np.where(np.linalg.det(axes) < 0, -1, 1)[:, None]
    mesh = keep(bpy.data.meshes.new(name))
    mesh.vertices.add(len(matrices))
    write(mesh.vertices, "co", matrices[:, :3, 3] - origin)
    for attribute, values in (
        ("rotation", Rotation.from_matrix(axes / scales[:, None]).as_euler("xyz")),
        ("scale", scales),
    ):
        write(mesh.attributes.new(attribute, "FLOAT_VECTOR", "POINT").data, "vector", values)
    obj = keep(bpy.data.objects.new(name, mesh))
    obj.location = origin
    obj.modifiers.new(MODIFIER, "NODES").node_group = nodes
    return obj
