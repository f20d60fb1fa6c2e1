"""What reads a park's maps: a material for the pond, paths and wood, and geometry nodes that scatter flowers."""

from typing import Any

import bpy

from .modelling import Coating, new_material

GRASS = Coating("Park Ground", 0x8DB85A, roughness=0.9)
# Each colour attribute, and what it paints over the grass and over those before it.
LAYERS = {"Wood": Coating("Moss", 0x5C8743), "Path": Coating("Gravel", 0xE6D3A8), "Pond": Coating("Water", 0x4BA3C7)}
FLOWER_GROUP = "Flowers"
FLOWERS_PER_SQUARE_METRE = 9.0
COLUMN = 220  # between nodes in the editor


def add_node(
    tree: bpy.types.NodeTree, kind: str, cell: tuple[int, int], inputs: dict[Any, Any], **settings: Any
) -> Any:
    """A node in a cell of the editor. Each input is given a value, or the output to link it to."""
    node = tree.nodes.new(kind)
    node.location = (COLUMN * cell[0], COLUMN * cell[1])
    for name, value in settings.items():
        setattr(node, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node


def ground_material() -> bpy.types.Material:
    material, shader = new_material(GRASS)
    tree = material.node_tree
    colour: Any = GRASS.linear
    for column, (name, paint) in enumerate(LAYERS.items(), start=-len(LAYERS)):
        mask = add_node(tree, "ShaderNodeAttribute", (column - 1, 0), {}, attribute_name=name).outputs["Color"]
        colour = add_node(tree, "ShaderNodeMixRGB", (column, 1), {0: mask, 1: colour, 2: paint.linear}).outputs[0]
    tree.links.new(colour, shader.inputs["Base Color"])
    gloss = add_node(tree, "ShaderNodeMapRange", (-1, 0), {0: mask, "To Min": GRASS.roughness, "To Max": 0.15})
    tree.links.new(gloss.outputs[0], shader.inputs["Roughness"])  # the last layer is the water
    return material


def flower_scatter(flower: bpy.types.Object) -> bpy.types.NodeTree:
    tree = bpy.data.node_groups.new("Example Flower Scatter", "GeometryNodeTree")
    tree.is_modifier = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    ground = add_node(tree, "NodeGroupInput", (0, 1), {}).outputs[0]
    weight = add_node(tree, "GeometryNodeInputNamedAttribute", (-1, 0), {"Name": FLOWER_GROUP}).outputs[0]
    density = add_node(tree, "ShaderNodeMath", (0, 0), {0: weight, 1: FLOWERS_PER_SQUARE_METRE}, operation="MULTIPLY")
    spots = add_node(tree, "GeometryNodeDistributePointsOnFaces", (1, 0), {0: ground, "Density": density.outputs[0]})
    model = add_node(tree, "GeometryNodeObjectInfo", (1, -1), {"Object": flower, "As Instance": True})
    inputs = {"Points": spots.outputs[0], "Instance": model.outputs["Geometry"], "Rotation": spots.outputs["Rotation"]}
    flowers = add_node(tree, "GeometryNodeInstanceOnPoints", (2, 0), inputs)
    both = add_node(tree, "GeometryNodeJoinGeometry", (3, 1), {0: ground})
    tree.links.new(flowers.outputs[0], both.inputs[0])
    add_node(tree, "NodeGroupOutput", (4, 1), {0: both.outputs[0]})
    return tree
