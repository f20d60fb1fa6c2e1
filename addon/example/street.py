"""A finished lot with a house, a drive, a fence and a pond, and five bare lots of other shapes on the same street."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Floats
from ..blender.marks import MARK
from . import houses, plants
from .ground import add_node, grid_mesh, paint_group, scatter_nodes
from .modelling import Coating, Modeller, new_collection, new_material, place, plain_material
from .rooms import flat_mesh

WIDTH, DEPTH = 22.0, 34.0
CELL = 0.25  # of the ground's grid
SETBACK, HOUSE_X = 7.0, 9.4  # of the house's front, and of its middle
GATE_X, DRIVE_X, DRIVE_WIDTH = 7.0, HOUSE_X + houses.GARAGE, 3.2
PATH = [(GATE_X, 0), (GATE_X - 0.7, 2.4), (GATE_X + 0.7, 4.8), (HOUSE_X + houses.FRONT_DOOR, SETBACK)]
POND, POND_RADIUS = (14.5, 25.0), 2.4
MOUND = (5.5, 24.0)
ROAD_WIDTH = 7.0
GRASS_GROUP, TINT = "Grass", "Tint"
TUFTS_PER_SQUARE_METRE = 3.0
LAWN, MEADOW, EARTH = (Coating("Lawn", colour) for colour in (0x8DB85A, 0xB9C468, 0x8B7355))
# Counter-clockwise outlines. Those that start at y = 0 are on the example's side of the street.
LOTS = (
    ("Wide Lot", [(22, 0), (54, 0), (50, 25), (22, 28)]),
    ("Wedge Lot", [(54, 0), (73, 0), (84, 30), (66, 38), (50, 25)]),
    ("Deep Lot", [(19, -7), (0, -7), (0, -50), (19, -46)]),
    ("Corner Lot", [(52, -7), (19, -7), (19, -42), (37, -42), (37, -29), (52, -29)]),
    ("Round Lot", [(80, -7), (52, -7), (52, -29), (56, -36), (63, -40), (71, -39), (78, -33), (82, -24), (83, -15)]),
)


def _distances(points: Floats, centre: tuple[float, float]) -> Floats:
    return np.linalg.norm(points - centre, axis=1)


def _paved(points: Floats) -> Floats:
    """How far (n, 2) points lie beyond the house, the drive, the path and the pond."""
    x, y = points.T
    house = np.maximum(abs(x - HOUSE_X) - houses.WIDTH / 2, abs(y - SETBACK - houses.DEPTH / 2) - houses.DEPTH / 2)
    drive = np.maximum(abs(x - DRIVE_X) - DRIVE_WIDTH / 2, y - SETBACK)
    path = np.maximum(abs(x - np.interp(y, *np.transpose(PATH)[::-1])) - 0.6, y - SETBACK)
    return np.minimum.reduce([house, drive, path, _distances(points, POND) - POND_RADIUS - 0.3])


def _heights(points: Floats) -> Floats:
    basin = np.clip(1 - (_distances(points, POND) / (POND_RADIUS + 0.2)) ** 2, 0, 1)
    return 0.9 * np.clip(1 - (_distances(points, MOUND) / 4.5) ** 2, 0, 1) ** 2 - 0.6 * basin


def _lawn_material() -> bpy.types.Material:
    material, shader = new_material(LAWN._replace(roughness=0.9))
    tint = add_node(material.node_tree, "ShaderNodeVertexColor", (-1, 1), {}, layer_name=TINT)
    material.node_tree.links.new(tint.outputs["Color"], shader.inputs["Base Color"])
    return material


def _ground(collection: bpy.types.Collection) -> bpy.types.Object:
    mesh, points = grid_mesh("Finished Lot", (WIDTH, DEPTH), CELL, _heights)
    mesh.shade_smooth()
    mesh.materials.append(_lawn_material())
    corners = [loop.vertex_index for loop in mesh.loops]
    mesh.uv_layers.new().uv.foreach_set("vector", (points[corners] / 4).ravel())
    grass = np.clip(_paved(points) / CELL, 0, 1)[:, None]
    meadow = np.clip((points[:, 1] - 29 - np.sin(points[:, 0] / 2)) / CELL, 0, 1)[:, None]
    colours = grass * (meadow * MEADOW.linear + (1 - meadow) * LAWN.linear) + (1 - grass) * EARTH.linear
    mesh.color_attributes.new(TINT, "FLOAT_COLOR", "POINT").data.foreach_set("color", colours.ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = TINT
    ground = place(mesh, collection, (0, 0))
    paint_group(ground, GRASS_GROUP, grass[:, 0])
    tuft = bpy.data.objects.new("Tuft", houses.tuft())
    ground.modifiers.new("Grass", "NODES").node_group = scatter_nodes(tuft, GRASS_GROUP, TUFTS_PER_SQUARE_METRE)
    return ground


def _path(collection: bpy.types.Collection) -> None:
    """A curve that is extruded sideways."""
    curve = bpy.data.curves.new("Path", "CURVE")
    curve.dimensions, curve.twist_mode, curve.extrude = "3D", "Z_UP", 0.5
    curve.materials.append(plain_material(Coating("Gravel", 0xE6D3A8)))
    points = curve.splines.new("BEZIER").bezier_points
    points.add(len(PATH) - 1)
    for point, spot in zip(points, PATH, strict=True):
        point.co, point.tilt = (*spot, 0.03), math.pi / 2
        point.handle_left_type = point.handle_right_type = "AUTO"
    collection.objects.link(bpy.data.objects.new("Path", curve))


def _fence(collection: bpy.types.Collection) -> None:
    """All round, but for the drive. One bay is the gate."""
    post, panel, inset = houses.fence_post(), houses.fence_panel(), Vector((0.1, 0.1))
    corners = [Vector(corner) for corner in ((0, 0), (WIDTH, 0), (WIDTH, DEPTH), (0, DEPTH))]
    corners = [corner + Vector([-1 if value else 1 for value in corner]) * inset for corner in corners]
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        bays, degrees = round((end - start).length / houses.BAY), math.degrees(-(end - start).angle_signed((1, 0)))
        for bay in range(bays):
            at, middle = (start.lerp(end, (bay + share) / bays) for share in (0, 0.5))
            if at.y > 1 or abs(at.x - DRIVE_X) > DRIVE_WIDTH / 2:
                place(post, collection, at)
            if middle.y < 1 and abs(middle.x - GATE_X) < houses.BAY / 2:
                place(houses.gate(), collection, middle)
            elif middle.y > 1 or abs(middle.x - DRIVE_X) > DRIVE_WIDTH / 2 + houses.BAY / 2:
                place(panel, collection, middle, -degrees)


def _furnish(collection: bpy.types.Collection) -> None:
    place(houses.house(), collection, (HOUSE_X, SETBACK + houses.DEPTH / 2))
    place(houses.slab("Drive", DRIVE_WIDTH, SETBACK), collection, (DRIVE_X, SETBACK / 2))
    place(houses.slab("Terrace", 5, 3), collection, (HOUSE_X - 2, SETBACK + houses.DEPTH + 1.5))
    place(houses.shed(), collection, (19, 31.4))
    place(houses.water(POND_RADIUS), collection, (*POND, -0.1))
    stone = houses.stone()
    for degrees in range(0, 360, 20):
        way = Vector((math.cos(math.radians(degrees)), math.sin(math.radians(degrees))))
        place(stone, collection, Vector(POND) + (POND_RADIUS + 0.4) * way, degrees)
    _path(collection)
    trees = (
        (plants.leafy_tree("Lime Tree", 5.5, plants.GREEN), [(2.6, 3.2), (19.3, 11), (19, 17.5), (5.2, 24.4)]),
        (plants.leafy_tree("Cherry Tree", 4.4, plants.BLOSSOM), [(18.8, 3.5), (12.5, 31), (2.6, 18.6)]),
        (plants.leafy_tree("Maple", 5, plants.GOLD), [(3, 31), (7.7, 29.6), (13.8, 18.3)]),
    )
    for mesh, spots in trees:
        for number, (spot, height) in enumerate(zip(spots, _heights(np.array(spots)), strict=True)):
            place(mesh, collection, (*spot, height), 100 * number)


def _road() -> bpy.types.Mesh:
    model = Modeller()
    model.box((92, ROAD_WIDTH, 0.02), (42, -ROAD_WIDTH / 2, -0.02), Coating("Asphalt", 0x55575C, roughness=0.9))
    return model.mesh("Road", smooth=False)


def build(parent: bpy.types.Collection) -> list[bpy.types.Object]:
    """Build it all, and return the grounds, the example first."""
    lots = new_collection("Street Lots", parent)
    grounds = [_ground(lots), *(place(flat_mesh(name, outline), lots, (0, 0)) for name, outline in LOTS)]
    place(_road(), lots, (0, 0))[MARK] = "DOOR"
    _furnish(new_collection("House and Garden", parent))
    _fence(new_collection("Fence", parent))
    return grounds
