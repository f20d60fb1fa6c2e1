"""A house and what stands round it. Each stands on its origin and faces -Y."""

import bpy

from .modelling import Coating, Modeller
from .plants import GREEN, STONE, WHITEWASH

RENDER = Coating("Render", 0xEFE3CC, roughness=0.9)
TILES = Coating("Roof Tiles", 0xC05F43)
GLASS = Coating("Dark Glass", 0x3C566B, roughness=0.15)
DOOR = Coating("Blue Door", 0x2F5D8A)
PAVING = Coating("Paving", 0x9D9C99, roughness=0.9)
WATER = Coating("Pond Water", 0x4BA3C7, roughness=0.1)
WIDTH, DEPTH, EAVES = 12.0, 7.5, 2.9  # of the house
FRONT_DOOR, GARAGE = -2.0, 3.6  # along its front, from the middle
BAY = 2.0  # of the fence, from post to post


def house() -> bpy.types.Mesh:
    model, front = Modeller(), -DEPTH / 2
    model.box((WIDTH, DEPTH, EAVES), (0, 0, 0), RENDER)
    model.hipped_roof((WIDTH + 0.6, DEPTH + 0.6, 2.2), (0, 0, EAVES), TILES)
    model.box((0.7, 0.7, 1.9), (-3, 1, EAVES + 0.6), STONE)
    model.box((1.0, 0.1, 2.1), (FRONT_DOOR, front, 0), DOOR)
    model.box((2.8, 0.1, 2.2), (GARAGE, front, 0), WHITEWASH)
    for x, y in ((-4.3, front), (0.3, front), (-4, -front), (0, -front), (4, -front)):
        model.box((1.5, 0.1, 1.2), (x, y, 1), GLASS)
    for x in (-WIDTH / 2, WIDTH / 2):
        model.box((0.1, 1.5, 1.2), (x, 0, 1), GLASS)
    return model.mesh("House", smooth=False)


def shed() -> bpy.types.Mesh:
    model = Modeller()
    model.box((3, 2.4, 2), (0, 0, 0), Coating("Shed Boards", 0x7C9A8A))
    model.hipped_roof((3.3, 2.7, 0.7), (0, 0, 2), Coating("Roofing Felt", 0x55565A))
    model.box((0.9, 0.08, 1.8), (0, -1.2, 0), WHITEWASH)
    return model.mesh("Shed", smooth=False)


def slab(name: str, width: float, length: float) -> bpy.types.Mesh:
    model = Modeller()
    model.box((width, length, 0.04), (0, 0, 0), PAVING)
    return model.mesh(name, smooth=False)


def water(radius: float) -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(radius, -0.01), (radius, 0)], (0, 0, 0), WATER, 24)
    return model.mesh("Water", smooth=False)


def stone() -> bpy.types.Mesh:
    model = Modeller()
    model.blob((0.3, 0.42, 0.22), (0, 0, 0.14), STONE)
    return model.mesh("Stone", smooth=False)


def fence_post() -> bpy.types.Mesh:
    model = Modeller()
    model.box((0.14, 0.14, 1.25), (0, 0, 0), WHITEWASH)
    return model.mesh("Fence Post", smooth=False)


def fence_panel() -> bpy.types.Mesh:
    return _pickets("Fence Panel", [1.05] * 7, WHITEWASH)


def gate() -> bpy.types.Mesh:
    return _pickets("Gate", [1.0, 1.15, 1.25, 1.3, 1.3, 1.25, 1.15, 1.0], DOOR)


def _pickets(name: str, heights: list[float], paint: Coating) -> bpy.types.Mesh:
    model, width = Modeller(), BAY - 0.14
    for picket, height in enumerate(heights):
        model.box((0.14, 0.03, height), (width * ((picket + 0.5) / len(heights) - 0.5), 0, 0), paint)
    for height in (0.25, 0.8):
        model.box((width, 0.05, 0.08), (0, 0, height), paint)
    return model.mesh(name, smooth=False)


def tuft() -> bpy.types.Mesh:
    model = Modeller()
    for x, y in ((0.5, 0.1), (-0.3, 0.4), (-0.2, -0.5)):
        model.lathe([(0.035, 0), (0.004, 0.2)], (x / 10, y / 10, 0), GREEN, 3, lean=(x, y))
    return model.mesh("Tuft", smooth=False)
