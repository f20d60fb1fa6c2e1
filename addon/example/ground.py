"""Painted ground, and what reads its maps: a material for the park, and geometry nodes that scatter plants."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats
from .modelling import Coating, new_material

GRASS = Coating("Park Ground", 0x8DB85A, roughness=0.9)
# Each colour attribute, and what it paints over the grass and over those before it.
LAYERS = {"Wood": Coating("Moss", 0x5C8743), "Path": Coating("Gravel", 0xE6D3A8), "Pond": Coating("Water", 0x4BA3C7)}
FLOWER_GROUP = "Flowers"
FLOWERS_PER_SQUARE_METRE = 9.0
COLUMN = 220  # between nodes in the editor


def grid_mesh(
    name: str, size: tuple[float, float], cell: float, heights: Callable[[Floats], Floats] | None = None
) -> tuple[bpy.types.Mesh, Floats]:
    """A mesh of squares from the origin to `size`, and its (n, 2) vertices."""
    columns, rows = (round(length / cell) + 1 for length in size)
    points = np.stack(np.meshgrid(np.linspace(0, size[0], columns), np.linspace(0, size[1], rows)), -1).reshape(-1, 2)
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    vertices = np.column_stack([points, heights(points) if heights else np.zeros(len(points))])
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices.tolist(), [], (corners + np.array([0, 1, columns + 1, columns])).tolist())
    return mesh, points


def paint_group(ground: bpy.types.Object, name: str, weights: Floats) -> None:
    group = ground.vertex_groups.new(name=name)
    for weight in np.unique(weights[weights > 0]):
        group.add(np.flatnonzero(weights == weight).tolist(), weight, "REPLACE")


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


def scatter_nodes(plant: bpy.types.Object, group: str, per_square_metre: float) -> bpy.types.NodeTree:
    tree = bpy.data.node_groups.new(f"Example {group} Scatter", "GeometryNodeTree")
    tree.is_modifier = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    ground = add_node(tree, "NodeGroupInput", (0, 1), {}).outputs[0]
    weight = add_node(tree, "GeometryNodeInputNamedAttribute", (-1, 0), {"Name": group}).outputs[0]
    density = add_node(tree, "ShaderNodeMath", (0, 0), {0: weight, 1: per_square_metre}, operation="MULTIPLY")
    spots = add_node(tree, "GeometryNodeDistributePointsOnFaces", (1, 0), {0: ground, "Density": density.outputs[0]})
    model = add_node(tree, "GeometryNodeObjectInfo", (1, -1), {"Object": plant, "As Instance": True})
    inputs = {"Points": spots.outputs[0], "Instance": model.outputs["Geometry"], "Rotation": spots.outputs["Rotation"]}
    plants = add_node(tree, "GeometryNodeInstanceOnPoints", (2, 0), inputs)
    both = add_node(tree, "GeometryNodeJoinGeometry", (3, 1), {0: ground})
    tree.links.new(plants.outputs[0], both.inputs[0])
    add_node(tree, "NodeGroupOutput", (4, 1), {0: both.outputs[0]})
    return tree
