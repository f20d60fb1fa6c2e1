"""Trees and park furniture. Each stands on its origin and faces -Y."""

import math

import bpy

from .modelling import Coating, Modeller
from .styles import OAK, STEEL

BARK = Coating("Bark", 0x6B4A34, roughness=0.9)
STONE = Coating("Stone", 0xB9B4A8, roughness=0.9)
WHITEWASH = Coating("Whitewash", 0xF4F1E8)
LANTERN = Coating("Lantern", 0xFFE9B8, glow=1.0)
GREEN = Coating("Green Leaves", 0x5C9440, roughness=0.8)
GOLD = Coating("Golden Leaves", 0xE3A336, roughness=0.8)
BLOSSOM = Coating("Blossom", 0xF0AFC0, roughness=0.8)
NEEDLES = Coating("Needles", 0x2F6648, roughness=0.8)


def leafy_tree(name: str, height: float, leaves: Coating) -> bpy.types.Mesh:
    model, crown = Modeller(), 0.25 * height
    model.lathe([(0.05 * height, 0), (0.033 * height, 0.1 * height), (0.02 * height, 0.7 * height)], (0, 0, 0), BARK, 7)
    model.blob((crown, crown, crown), (0, 0, 0.75 * height), leaves)
    for bough in range(4):
        x, y = (0.75 * crown * part(1.7 * bough) for part in (math.cos, math.sin))
        model.blob([0.66 * crown] * 3, (x, y, (0.56 + 0.035 * bough) * height), leaves)
    return model.mesh(name, smooth=False)


def pine() -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(0.18, 0), (0.12, 1.4)], (0, 0, 0), BARK, 7)
    for tier in range(4):
        model.lathe([(1.2 - 0.23 * tier, 0), (0.02, 1.7 - 0.1 * tier)], (0, 0, 1 + 0.8 * tier), NEEDLES, 9)
    return model.mesh("Pine", smooth=False)


def shrub() -> bpy.types.Mesh:
    model = Modeller()
    for x, y, radius in ((0, 0, 0.5), (0.4, 0.1, 0.36), (-0.3, -0.2, 0.33)):
        model.blob((radius, radius, 0.85 * radius), (x, y, 0.8 * radius), GREEN)
    return model.mesh("Shrub", smooth=False)


def flower() -> bpy.types.Mesh:
    model = Modeller()
    petals = Coating("Poppy", 0xE5483C), Coating("Daisy", 0xFFF8E6), Coating("Buttercup", 0xF7CE3E)
    for (x, y), paint in zip(((0.13, 0), (-0.08, 0.12), (-0.06, -0.13)), petals, strict=True):
        model.lathe([(0.025, 0), (0.008, 0.25)], (0, 0, 0), GREEN, 3, lean=(4 * x, 4 * y))
        model.lathe([(0.01, 0), (0.065, 0.05), (0.02, 0.07)], (x, y, 0.23), paint, 6)
    return model.mesh("Flowers", smooth=False)


def bench() -> bpy.types.Mesh:
    model = Modeller()
    for slat in range(3):
        model.box((1.7, 0.14, 0.04), (0, 0.16 * slat - 0.2, 0.43), OAK, bevel=0.008)
        model.box((1.7, 0.035, 0.11), (0, 0.21 + 0.025 * slat, 0.53 + 0.13 * slat), OAK, bevel=0.008, tilt=0.18)
    for x in (-0.72, 0.72):
        model.box((0.06, 0.06, 0.43), (x, -0.22, 0), STEEL)
        model.box((0.06, 0.06, 0.88), (x, 0.2, 0), STEEL, tilt=0.11)
        model.box((0.06, 0.48, 0.05), (x, 0, 0.38), STEEL)
    return model.mesh("Bench")


def lamp_post() -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(0.14, 0), (0.09, 0.5), (0.05, 0.6), (0.04, 2.5), (0.13, 2.6)], (0, 0, 0), STEEL, 8)
    model.lathe([(0.12, 0), (0.2, 0.36)], (0, 0, 2.6), LANTERN, 6)
    model.lathe([(0.26, 0), (0.02, 0.2)], (0, 0, 2.96), STEEL, 6)
    return model.mesh("Lamp Post")


def pavilion() -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(1.8, 0), (1.8, 0.12), (1.6, 0.12), (1.6, 0.24)], (0, 0, 0), STONE, 8)
    for column in range(8):
        x, y = (1.4 * part((column + 0.5) * math.tau / 8) for part in (math.cos, math.sin))
        model.lathe([(0.1, 0), (0.08, 2.2)], (x, y, 0.24), WHITEWASH, 8)
    model.lathe([(1.6, 0), (1.6, 0.2)], (0, 0, 2.44), WHITEWASH, 8)
    roof = [(1.9, 0), (0.9, 0.5), (0.1, 1.15), (0.02, 1.5)]
    model.lathe(roof, (0, 0, 2.64), Coating("Roof Tiles", 0xC05F43), 8)
    return model.mesh("Pavilion", smooth=False)


def gate() -> bpy.types.Mesh:
    model = Modeller()
    for x in (-1.1, 1.1):
        model.box((0.4, 0.4, 1.5), (x, 0, 0), STONE, bevel=0.02)
        model.blob((0.2, 0.2, 0.2), (x, 0, 1.68), STONE, lumps=0)
    for bar in range(-4, 5):
        model.box((0.04, 0.04, 1.4 - 0.02 * bar**2), (0.19 * bar, 0, 0), STEEL)
    for height in (0.2, 0.95):
        model.box((1.8, 0.04, 0.05), (0, 0, height), STEEL)
    return model.mesh("Gate")
