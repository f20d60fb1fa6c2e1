"""An empty room over any outline: floor, walls, a door and windows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import bpy
from mathutils import Vector

from .modelling import Coating, Modeller, Point, new_collection, new_material, place
from .styles import BRASS

WALL_HEIGHT = 2.4
WALL_THICKNESS = 0.14
DOOR_WIDTH, DOOR_HEIGHT = 0.9, 2.05
WINDOW_WIDTH, WINDOW_SILL, WINDOW_TOP = 1.3, 0.9, 2.05

PLASTER = Coating("Plaster", 0xEDE6DA, roughness=0.9)
WALL_TOP = Coating("Wall Top", 0x4B4F58, roughness=0.9)
WHITE = Coating("White Gloss", 0xFAFAF7, roughness=0.4)
DOOR_PAINT = Coating("Door", 0x7F9B93, roughness=0.5)
GLASS = Coating("Glass", 0xBFE0F2, roughness=0.1, glow=0.4)
BOARDS = Coating("Floorboards", 0xD9BC94, roughness=0.5)
DARK_BOARDS = Coating("Dark Floorboards", 0xC7A476)


class Shape(NamedTuple):
    """An opening is the index of an edge of the outline, and how far along that edge its middle is."""

    name: str
    outline: Sequence[Point]  # counter-clockwise
    door: tuple[int, float]
    window: tuple[int, float]


class Builder:
    """Builds rooms that share their collections, joinery and floorboards."""

    def __init__(self, parent: bpy.types.Collection) -> None:
        self._floors, self._walls, self._doors, self._windows = (
            new_collection(name, parent) for name in ("Floors", "Walls", "Doors", "Windows")
        )
        self._door, self._window, self._boards = door(), window(), floorboards()

    def room(self, shape: Shape, at: Point) -> bpy.types.Object:
        """Build a room, and return its floor."""
        place(walls(shape), self._walls, at)
        for mesh, collection, (edge, along) in (
            (self._door, self._doors, shape.door),
            (self._window, self._windows, shape.window),
        ):
            start = Vector(shape.outline[edge])
            forward = (Vector(shape.outline[(edge + 1) % len(shape.outline)]) - start).normalized()
            middle = Vector(at) + start + forward * along - forward.orthogonal() * WALL_THICKNESS / 2
            place(mesh, collection, middle, math.degrees(math.atan2(-forward.y, -forward.x)))
        return place(flat_mesh(shape.name, shape.outline, self._boards), self._floors, at)


def flat_mesh(name: str, outline: Sequence[Point], material: bpy.types.Material | None = None) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x, y, 0) for x, y in outline], [], [range(len(outline))])
    if material:
        mesh.materials.append(material)
    return mesh


def mitred(corners: list[Vector]) -> list[Vector]:
    """The corners of the walls' outer faces."""
    outer = []
    for index, corner in enumerate(corners):
        before = (corner - corners[index - 1]).normalized()
        after = (corners[(index + 1) % len(corners)] - corner).normalized()
        outer.append(corner - (before + after).orthogonal() * WALL_THICKNESS / (1 + before.dot(after)))
    return outer


def walls(shape: Shape) -> bpy.types.Mesh:
    model, inner = Modeller(), [Vector(corner) for corner in shape.outline]
    outer = mitred(inner)
    openings = (*shape.door, DOOR_WIDTH, 0.0, DOOR_HEIGHT), (*shape.window, WINDOW_WIDTH, WINDOW_SILL, WINDOW_TOP)
    for edge in range(len(inner)):
        following = (edge + 1) % len(inner)
        forward = (inner[following] - inner[edge]).normalized()
        outward = -forward.orthogonal() * WALL_THICKNESS
        start = [inner[edge], outer[edge]]
        for _, along, width, sill, top in sorted(opening for opening in openings if opening[0] == edge):
            left, right = (inner[edge] + forward * (along + side * width / 2) for side in (-1, 1))
            model.prism([*start, left + outward, left], 0, WALL_HEIGHT, PLASTER, WALL_TOP)
            for low, high in ((0, sill), (top, WALL_HEIGHT)):
                if high > low:
                    model.prism([left, left + outward, right + outward, right], low, high, PLASTER, WALL_TOP)
            start = [right, right + outward]
        model.prism([*start, outer[following], inner[following]], 0, WALL_HEIGHT, PLASTER, WALL_TOP)
    return model.mesh(f"{shape.name} Walls", smooth=False)


def frame(model: Modeller, width: float, bottom: float, top: float) -> None:
    depth = WALL_THICKNESS + 0.01
    for side in (-1, 1):
        model.box((0.05, depth, top - bottom - 0.05), (side * (width - 0.05) / 2, 0, bottom), WHITE)
    model.box((width, depth, 0.05), (0, 0, top - 0.05), WHITE)


def door() -> bpy.types.Mesh:
    model = Modeller()
    frame(model, DOOR_WIDTH, 0, DOOR_HEIGHT)
    model.box((DOOR_WIDTH - 0.1, 0.04, DOOR_HEIGHT - 0.05), (0, 0, 0), DOOR_PAINT)
    for bottom, height in ((0.15, 0.7), (1.0, 0.85)):
        model.box((DOOR_WIDTH - 0.36, 0.06, height), (0, 0, bottom), DOOR_PAINT, bevel=0.01)
    model.box((0.11, 0.13, 0.025), (0.31, 0, 0.98), BRASS, bevel=0.01)
    return model.mesh("Door")


def window() -> bpy.types.Mesh:
    model, height = Modeller(), WINDOW_TOP - WINDOW_SILL
    frame(model, WINDOW_WIDTH, WINDOW_SILL + 0.05, WINDOW_TOP)
    model.box((WINDOW_WIDTH, WALL_THICKNESS + 0.01, 0.05), (0, 0, WINDOW_SILL), WHITE)
    model.box((0.05, 0.05, height), (0, 0, WINDOW_SILL), WHITE)
    model.box((WINDOW_WIDTH - 0.1, 0.04, 0.035), (0, 0, WINDOW_SILL + 0.65 * height), WHITE)
    model.box((WINDOW_WIDTH - 0.1, 0.01, height - 0.1), (0, 0, WINDOW_SILL + 0.05), GLASS)
    return model.mesh("Window")


def floorboards() -> bpy.types.Material:
    material, shader = new_material(BOARDS)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    position, boards = nodes.new("ShaderNodeNewGeometry"), nodes.new("ShaderNodeTexBrick")
    position.location, boards.location = (-500, 300), (-280, 300)
    colours = {"Color1": BOARDS.linear, "Color2": DARK_BOARDS.linear, "Mortar": (0.25, 0.16, 0.09, 1)}
    for name, value in {**colours, "Scale": 1, "Mortar Size": 0.002, "Brick Width": 1.5, "Row Height": 0.16}.items():
        boards.inputs[name].default_value = value
    links.new(position.outputs["Position"], boards.inputs["Vector"])
    links.new(boards.outputs["Color"], shader.inputs["Base Color"])
    return material
