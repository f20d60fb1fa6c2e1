"""A furnished bedroom, three empty rooms of other shapes, and a showroom of furniture in three styles."""

import math

import bpy
from mathutils import Vector

from . import furniture
from .modelling import Point, new_collection, place
from .rooms import Builder, Shape
from .styles import CLASSIC, NORDIC, STYLES

BEDROOM = Shape("Bedroom", [(0, 0), (5.2, 0), (5.2, 4.2), (0, 4.2)], door=(1, 0.8), window=(3, 2.7))
L_ROOM = Shape("L Room", [(0, 0), (6.2, 0), (6.2, 2.6), (4.2, 2.6), (4.2, 5), (0, 5)], door=(1, 0.8), window=(5, 3.3))
ANGLED_ROOM = Shape(
    "Angled Room", [(0.6, 0), (5.6, 0), (5.6, 3.5), (1.2, 5), (-0.2, 3)], door=(1, 0.8), window=(4, 1.7)
)
BAY = [(2.2 - 2.2 * math.sin(math.pi * step / 16), 2.2 + 2.2 * math.cos(math.pi * step / 16)) for step in range(17)]
ROUND_ROOM = Shape("Round Room", [(6.4, 0), (6.4, 4.4), *BAY], door=(0, 0.8), window=(0, 3.0))

SHOWROOM_CORNER = (-4.6, -6.0)
SHOWROOM_PIECES = (
    furniture.armchair,
    furniture.chair,
    furniture.nightstand,
    furniture.table_lamp,
    furniture.floor_lamp,
)


def furnish(collection: bpy.types.Collection, corner: Point) -> None:
    """Furnish a `BEDROOM`. Its floor lamp is of another style, for Rank by Style to mend."""
    nightstand, lamp = furniture.nightstand(NORDIC), furniture.table_lamp(NORDIC)
    for mesh, at, degrees in (
        (furniture.bed(NORDIC), (2.6, 3.13, 0), 0),
        (furniture.rug(), (2.6, 2.3, 0), 0),
        (furniture.picture(NORDIC), (2.6, 4.18, 1.3), 0),
        (nightstand, (1.45, 3.97, 0), 0),
        (nightstand, (3.75, 3.97, 0), 0),
        (lamp, (1.45, 3.99, furniture.NIGHTSTAND_HEIGHT), 0),
        (lamp, (3.75, 3.99, furniture.NIGHTSTAND_HEIGHT), 0),
        (furniture.wardrobe(NORDIC), (4.89, 2.6, 0), -90),
        (furniture.desk(NORDIC), (0.32, 1.5, 0), 90),
        (furniture.books(), (0.3, 1.85, furniture.DESK_HEIGHT), 75),
        (furniture.chair(NORDIC), (0.8, 1.45, 0), -90),
        (furniture.armchair(NORDIC), (2.9, 0.47, 0), 180),
        (furniture.floor_lamp(CLASSIC), (2.2, 0.3, 0), 0),
        (furniture.pot_plant(), (0.36, 3.84, 0), 0),
    ):
        place(mesh, collection, Vector(corner).to_3d() + Vector(at), degrees)


def stock_showroom(collection: bpy.types.Collection) -> None:
    for row, style in enumerate(STYLES):
        for column, piece in enumerate(SHOWROOM_PIECES):
            place(piece(style), collection, Vector(SHOWROOM_CORNER) + Vector((1.3 * row, 1.4 * column)))


def build(parent: bpy.types.Collection) -> list[bpy.types.Object]:
    """Build it all, and return the floors, the example first."""
    builder = Builder(parent)
    rooms = (BEDROOM, (0, 0)), (L_ROOM, (7.6, 0)), (ANGLED_ROOM, (-0.2, -7.2)), (ROUND_ROOM, (7.4, -7))
    floors = [builder.room(shape, at) for shape, at in rooms]
    furnish(new_collection("Furniture", parent), (0, 0))
    stock_showroom(new_collection("Showroom", parent))
    return floors
