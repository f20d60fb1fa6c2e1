"""A small restaurant, whose tables, counter and curtains each follow a rule, and three larger rooms to fill."""

import math
from itertools import product

import bpy
from mathutils import Vector

from . import furniture
from .furniture import CLAY, LAMPSHADE, NAVY
from .modelling import Modeller, new_collection, place
from .rooms import WALL_HEIGHT, WHITE, Builder, Shape
from .styles import BRASS, LINEN, NORDIC

RESTAURANT = Shape("Restaurant", [(0, 0), (8.4, 0), (8.4, 7.6), (0, 7.6)], door=(0, 1.0), window=(3, 4.4))
HALL = Shape("Hall", [(0, 0), (13.6, 0), (13.6, 10.2), (0, 10.2)], door=(0, 1.2), window=(3, 5.0))
CORNER_SITE = Shape(
    "Corner Site", [(0, 0), (6.2, 0), (6.2, 5), (11.2, 5), (11.2, 12.6), (0, 12.6)], door=(0, 1.0), window=(5, 7.0)
)
BISTRO = Shape("Bistro", [(0, 0), (8.4, 0), (11.4, 10.2), (0, 10.2)], door=(0, 1.0), window=(3, 6.0))

MODULE, COUNTER_HEIGHT = 0.6, 0.86
TABLE_STEP, CHAIR_REACH = 2.5, 0.6
WINDOW_MIDDLE = 3.2  # along the restaurant's west wall, from the south


def table() -> bpy.types.Mesh:
    model = Modeller()
    NORDIC.legs(model, 0.76, 0.76, 0.72, radius=0.03)
    NORDIC.board(model, (0.84, 0.84, 0.03), (0, 0, 0.72))
    return model.mesh("Table")


def pendant() -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(0.19, 0), (0.15, 0.12), (0.03, 0.2)], (0, 0, 0), LAMPSHADE)
    model.lathe([(0.006, 0), (0.006, 0.5)], (0, 0, 0.2), BRASS, sides=6)
    return model.mesh("Pendant")


def cabinet(name: str, height: float) -> bpy.types.Mesh:
    model = Modeller()
    model.box((MODULE, 0.56, height), (0, 0.02, 0), NAVY if height <= COUNTER_HEIGHT else WHITE)
    NORDIC.front(model, MODULE - 0.04, height - 0.14, (0, -0.27, 0.1), handle=0.2)
    return model.mesh(name)


def board(name: str, size: tuple[float, float, float]) -> bpy.types.Mesh:
    model = Modeller()
    model.box(size, (0, 0, 0), LINEN, bevel=0.01)
    return model.mesh(name)


def curtain() -> bpy.types.Mesh:
    model = Modeller()
    for fold in range(-2, 3):
        model.lathe([(0.05, 0), (0.04, 2.1)], (0.08 * fold, 0, 0), CLAY, sides=8)
    return model.mesh("Curtain")


def furnish(collection: bpy.types.Collection) -> None:
    top, chair, lamp = table(), furniture.chair(NORDIC), pendant()
    for column, row in product(range(3), range(2)):
        middle = Vector((1.8 + TABLE_STEP * column, 1.9 + TABLE_STEP * row, 0))
        place(top, collection, middle)
        place(lamp, collection, middle + Vector((0, 0, WALL_HEIGHT - 0.7)))
        for turn in (0, 90, 180, 270):
            behind = Vector((-math.sin(math.radians(turn)), math.cos(math.radians(turn)), 0))
            place(chair, collection, middle + CHAIR_REACH * behind, turn)

    base, count = cabinet("Cabinet", COUNTER_HEIGHT), 7
    place(cabinet("Fridge", 1.9), collection, (MODULE / 2, 7.3))
    for index in range(1, count + 1):
        place(base, collection, (MODULE * (index + 0.5), 7.3))
    place(board("Worktop", (MODULE * count, 0.62, 0.04)), collection, (MODULE * (1 + count / 2), 7.29, COUNTER_HEIGHT))
    place(furniture.pot_plant(), collection, (8.0, 7.2))

    cloth = curtain()
    for side in (-1, 1):
        place(cloth, collection, (0.09, WINDOW_MIDDLE + 0.78 * side, 0.04), 90)
    place(board("Curtain Rail", (2.1, 0.03, 0.03)), collection, (0.09, WINDOW_MIDDLE, 2.16), 90)


def build(parent: bpy.types.Collection) -> list[bpy.types.Object]:
    """Build it all, and return the floors, the example first."""
    builder = Builder(parent)
    rooms = (RESTAURANT, (0, 0)), (HALL, (11, 0)), (CORNER_SITE, (-1, -15)), (BISTRO, (13, -13))
    floors = [builder.room(shape, at) for shape, at in rooms]
    furnish(new_collection("Dining Room", parent))
    return floors
