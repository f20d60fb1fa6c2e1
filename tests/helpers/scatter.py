"""Grass on a ground, by geometry nodes and by particles."""

import bpy
import numpy as np

from likewise.addon.blender.links import node_inputs


def add_scatter(ground, group="Grass", *, realised=False, size=(0.1, 0.1, 0.3)):
    """The modifier 'Scatter', which takes its mask from a vertex group that is named in its own inputs."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree.interface.new_socket("Density", in_out="INPUT", socket_type="NodeSocketFloat").default_value = 0.125
    mask = tree.interface.new_socket("Mask", in_out="INPUT", socket_type="NodeSocketFloat").identifier
    start, end, product = map(tree.nodes.new, ("NodeGroupInput", "NodeGroupOutput", "ShaderNodeMath"))
    kinds = "DistributePointsOnFaces", "MeshCube", "InstanceOnPoints", "RealizeInstances", "JoinGeometry"
    points, tuft, instances, real, joined = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    product.operation, tuft.inputs["Size"].default_value = "MULTIPLY", size
    for output, socket in (
        (start.outputs["Density"], product.inputs[0]),
        (start.outputs["Mask"], product.inputs[1]),
        (product.outputs[0], points.inputs["Density"]),
        (start.outputs[0], points.inputs["Mesh"]),
        (points.outputs[0], instances.inputs["Points"]),
        (tuft.outputs[0], instances.inputs["Instance"]),
        (instances.outputs[0], real.inputs[0]),
        ((real if realised else instances).outputs[0], joined.inputs[0]),
        (start.outputs[0], joined.inputs[0]),
        (joined.outputs[0], end.inputs[0]),
    ):
        tree.links.new(output, socket)
    modifier = ground.modifiers.new("Scatter", "NODES")
    modifier.node_group = tree
    if hasattr(modifier, "properties"):
        socket = getattr(modifier.properties.inputs, mask)
        socket.type, socket.attribute_name = "ATTRIBUTE", group
    else:
        modifier[f"{mask}_use_attribute"], modifier[f"{mask}_attribute_name"] = True, group
    return modifier


def density_input(ground):
    """As (holder, attribute)."""
    modifier = ground.modifiers["Scatter"]
    return node_inputs(modifier)[modifier.node_group.interface.items_tree["Density"].identifier]


def add_hair(ground, group):
    system = ground.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system
    system.settings.type, system.vertex_group_density = "HAIR", group
    return system


def scattered(ground):
    """The (n, 4, 4) world matrices of what a ground instances."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array([each.matrix_world.copy() for each in instances if each.parent and each.parent.original == ground])
