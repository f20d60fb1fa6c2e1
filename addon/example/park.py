"""A planted and painted park, and three empty lots of other shapes that share its material and scatter."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Floats
from . import plants
from .ground import FLOWER_GROUP, FLOWERS_PER_SQUARE_METRE, grid_mesh, ground_material, paint_group, scatter_nodes
from .modelling import Point, new_collection, place
from .rooms import flat_mesh

WIDTH, DEPTH = 28.0, 20.0
CELL = 0.2  # of the painted grid
POND = (10.5, 9.0)
# Counter-clockwise outlines, each with its gate in the middle of the first edge, and where each lot lies.
OVAL = [(14 + 15 * math.sin(a), 11 - 11.5 * math.cos(a)) for a in np.linspace(0.08, math.tau - 0.08, 64)]
LOTS = (
    ("Oval Lot", [OVAL[-1], *OVAL[:-1]], (35, -1)),
    ("Wedge Lot", [(0, 0), (29, 0), (25, 23), (5, 17)], (-1, -29)),
    ("Corner Lot", [(0, 0), (31, 0), (31, 13), (21, 13), (21, 23), (0, 23)], (34, -29)),
)


def painted_maps(points: Floats) -> dict[str, Floats]:
    """Each map's (n,) values at (n, 2) points of the park."""

    def inside(distance: Floats) -> Floats:
        return np.clip(0.5 - distance / CELL, 0, 1)

    def beyond_disc(centre: Point, radius: float) -> Floats:
        return np.linalg.norm(points - centre, axis=1) - radius

    x, y = points.T
    bearing = np.arctan2(y - POND[1], x - POND[0])
    shore = beyond_disc(POND, 3.2) - 0.45 * np.cos(2 * bearing - 0.6) - 0.2 * np.sin(3 * bearing)
    around_pond = np.abs(shore - 1.9) - 0.6
    from_gate = np.maximum(np.abs(x - WIDTH / 2) - 0.75, np.maximum(y - 7, 1.9 - shore))
    to_pavilion = np.maximum(np.abs(y - 8) - 0.6, np.maximum(np.abs(x - 18) - 4, 1.9 - shore))
    paths = np.minimum.reduce([around_pond, from_gate, to_pavilion, beyond_disc((22, 8), 2.6)])
    return {
        "Wood": inside(np.minimum(beyond_disc((23.5, 20), 7), beyond_disc((16.5, 22), 5.5))),
        "Path": inside(paths),
        "Pond": inside(shore),
        FLOWER_GROUP: inside(np.minimum(beyond_disc((3.4, 3), 2.1), beyond_disc((18.3, 3.2), 1.9))),
    }


def painted_ground(collection: bpy.types.Collection, material: bpy.types.Material) -> bpy.types.Object:
    mesh, points = grid_mesh("Park", (WIDTH, DEPTH), CELL)
    mesh.materials.append(material)
    ground = place(mesh, collection, (0, 0))
    maps = painted_maps(points)
    paint_group(ground, FLOWER_GROUP, maps.pop(FLOWER_GROUP))
    for name, values in maps.items():
        colours = np.column_stack([values, values, values, np.ones_like(values)])
        mesh.color_attributes.new(name, "FLOAT_COLOR", "POINT").data.foreach_set("color", colours.ravel())
    return ground


def plant(collection: bpy.types.Collection) -> None:
    trees = (
        (plants.pine(), [(15.5, 18.6), (18, 18), (20.6, 18.5), (23.4, 18.3), (26.2, 18.4), (22, 15.8), (25.2, 15.4)]),
        (plants.leafy_tree("Maple", 4.4, plants.GOLD), [(19.3, 15.6), (26.2, 12.6), (9, 17.8)]),
        (plants.leafy_tree("Lime Tree", 4.2, plants.GREEN), [(1.6, 8), (1.6, 11.4), (1.6, 14.8), (1.6, 18.2)]),
        (plants.leafy_tree("Cherry Tree", 3.3, plants.BLOSSOM), [(25.6, 2.4), (5.6, 16)]),
        (plants.shrub(), [(7.5, 1), (9.3, 1), (11.1, 1), (21.4, 1), (23.2, 1), (26.7, 6), (26.7, 9)]),
        (plants.lamp_post(), [(12.6, 2.2), (15.4, 2.2), (18, 9.2)]),
        (plants.pavilion(), [(22, 8)]),
    )
    for mesh, spots in trees:
        for spot in spots:
            place(mesh, collection, spot)
    bench = plants.bench()
    for spot in ((10.5, 15.1), (15.6, 13.1), (5.3, 12)):
        away = Vector(spot) - Vector(POND)
        place(bench, collection, spot, math.degrees(math.atan2(-away.x, away.y)))


def build(parent: bpy.types.Collection) -> list[bpy.types.Object]:
    """Build it all, and return the grounds, the example first."""
    lots, gates = new_collection("Lots", parent), new_collection("Doors", parent)
    material, gate = ground_material(), plants.gate()
    grounds = [painted_ground(lots, material)]
    place(gate, gates, (WIDTH / 2, 0))
    for name, outline, at in LOTS:
        grounds.append(place(flat_mesh(name, outline, material), lots, at))
        place(gate, gates, Vector(at) + (Vector(outline[0]) + Vector(outline[1])) / 2)
    scatter = scatter_nodes(bpy.data.objects.new("Flowers", plants.flower()), FLOWER_GROUP, FLOWERS_PER_SQUARE_METRE)
    for ground in grounds:
        ground.modifiers.new("Flowers", "NODES").node_group = scatter
    plant(new_collection("Planting", parent))
    return grounds
