"""Furniture in any style. Each piece stands on its origin and faces -Y."""

import math
from itertools import cycle, pairwise

import bpy

from .modelling import Coating, Modeller
from .styles import LINEN, ExampleStyle

NIGHTSTAND_HEIGHT = 0.52
DESK_HEIGHT = 0.75

MUSTARD = Coating("Mustard Wool", 0xE0A233, roughness=0.95)
CLAY = Coating("Clay", 0xC4643F, roughness=0.9)
NAVY = Coating("Navy", 0x27425F, roughness=0.8)
LEAF = Coating("Leaf", 0x3F7D3C, roughness=0.5)
LAMPSHADE = Coating("Lampshade", 0xEFD3A0, roughness=0.9, glow=0.12)


def bed(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 1.6, 2.04, 0.2, radius=0.035)
    model.box((1.66, 2.08, 0.12), (0, 0, 0.2), style.wood, style.edge)
    model.box((1.66, 0.06, 0.8), (0, 1.02, 0.2), style.wood, 2 * style.edge)
    model.box((1.56, 1.98, 0.2), (0, -0.01, 0.32), LINEN, style.padding)
    model.box((1.64, 1.42, 0.24), (0, -0.32, 0.33), style.fabric, style.padding)
    model.box((1.65, 0.24, 0.2), (0, 0.32, 0.39), LINEN, style.padding)
    model.box((1.68, 0.42, 0.29), (0, -0.66, 0.3), MUSTARD, style.padding)
    for x in (-0.39, 0.39):
        model.box((0.66, 0.42, 0.14), (x, 0.74, 0.56), LINEN, style.padding, tilt=-0.4)
    return model.mesh(f"{style.name} Bed")


def nightstand(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 0.42, 0.36, 0.28, radius=0.022)
    model.box((0.42, 0.35, 0.21), (0, 0, 0.28), style.wood, style.edge)
    style.front(model, 0.36, 0.15, (0, -0.175, 0.3))
    style.board(model, (0.46, 0.4, 0.03), (0, 0, NIGHTSTAND_HEIGHT - 0.03))
    return model.mesh(f"{style.name} Nightstand")


def wardrobe(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 1.16, 0.52, 0.16, radius=0.032)
    model.box((1.16, 0.52, 1.7), (0, 0, 0.16), style.wood, style.edge)
    for side in (-1, 1):
        style.front(model, 0.54, 1.6, (side * 0.28, -0.265, 0.2), handle=-side * 0.2)
    style.board(model, (1.2, 0.58, 0.04), (0, 0, 1.86))
    return model.mesh(f"{style.name} Wardrobe")


def desk(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 1.2, 0.58, DESK_HEIGHT - 0.035, radius=0.03)
    model.box((1.04, 0.46, 0.09), (0, 0, DESK_HEIGHT - 0.125), style.wood, style.edge)
    style.board(model, (1.24, 0.6, 0.035), (0, 0, DESK_HEIGHT - 0.035))
    return model.mesh(f"{style.name} Desk")


def chair(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 0.46, 0.46, 0.41, radius=0.021)
    style.board(model, (0.44, 0.44, 0.03), (0, 0, 0.41))
    model.box((0.39, 0.37, 0.045), (0, -0.015, 0.44), style.fabric, style.padding)
    for x in (-0.18, -0.06, 0.06, 0.18):
        style.turned(model, 0.014, 0.33, (x, 0.19, 0.44), lean=(0, style.splay))
    model.box((0.44, 0.035, 0.1), (0, 0.19 + 0.33 * style.splay, 0.76), style.wood, style.edge)
    return model.mesh(f"{style.name} Chair")


def armchair(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    style.legs(model, 0.7, 0.68, 0.22, radius=0.028)
    model.box((0.7, 0.68, 0.06), (0, 0, 0.22), style.wood, style.edge)
    model.box((0.58, 0.64, 0.16), (0, -0.03, 0.28), style.fabric, style.padding)
    model.box((0.62, 0.15, 0.6), (0, 0.24, 0.28), style.fabric, style.padding, tilt=1.5 * style.splay)
    model.box((0.36, 0.11, 0.28), (0, 0.1, 0.44), MUSTARD, style.padding, tilt=0.3)
    for x in (-0.33, 0.33):
        model.box((0.075, 0.64, 0.035), (x, 0, 0.56), style.wood, style.edge)
        for y in (-0.26, 0.26):
            style.turned(model, 0.02, 0.28, (x, y, 0.28))
    return model.mesh(f"{style.name} Armchair")


def lamp(style: ExampleStyle, name: str, height: float, radius: float) -> bpy.types.Mesh:
    """`radius` is that of the shade. A style with splayed legs gets a tripod."""
    model, stem = Modeller(), height - 1.3 * radius
    if style.splay:
        for third in range(3):
            x, y = (0.8 * radius * part(third * math.tau / 3) for part in (math.sin, math.cos))
            style.turned(model, 0.085 * radius, stem, (x, y, 0), lean=(-0.9 * x / stem, -0.9 * y / stem))
    else:
        steps = (0.7, 0.5, 0.3) if style.mouldings else (0.8,)
        for step, share in enumerate(steps):
            foot = [(share * radius, 0), (share * radius, 0.018)]
            model.lathe(foot, (0, 0, 0.018 * step), style.metal, style.sides)
        style.turned(model, 0.035 if style.mouldings else 0.02, stem, (0, 0, 0))
    model.lathe([(r * radius, z * 1.3 * radius) for r, z in style.shade], (0, 0, stem), LAMPSHADE, style.sides)
    return model.mesh(f"{style.name} {name}")


def table_lamp(style: ExampleStyle) -> bpy.types.Mesh:
    return lamp(style, "Table Lamp", height=0.46, radius=0.14)


def floor_lamp(style: ExampleStyle) -> bpy.types.Mesh:
    return lamp(style, "Floor Lamp", height=1.55, radius=0.23)


def rug() -> bpy.types.Mesh:
    model = Modeller()
    edges = (-1.2, -1.06, -0.98, -0.92, 0.92, 0.98, 1.06, 1.2)
    for (left, right), paint in zip(pairwise(edges), cycle((CLAY, LINEN))):
        model.box((right - left, 1.6, 0.012), ((left + right) / 2, 0, 0), paint)
    return model.mesh("Rug")


def picture(style: ExampleStyle) -> bpy.types.Mesh:
    model = Modeller()
    model.box((1.1, 0.03, 0.62), (0, 0, 0), style.wood, style.edge)
    model.box((1.02, 0.034, 0.54), (0, -0.002, 0.04), LINEN)
    for x, height, paint in ((-0.3, 0.22, CLAY), (0, 0.38, NAVY), (0.3, 0.3, MUSTARD)):
        model.box((0.24, 0.03, height), (x, -0.006, 0.11), paint)
    return model.mesh("Picture")


def books() -> bpy.types.Mesh:
    model = Modeller()
    for level, paint in enumerate((NAVY, LINEN, CLAY)):
        model.box((0.28 - 0.03 * level, 0.2 - 0.015 * level, 0.03), (0.008 * level, 0, 0.03 * level), paint)
    return model.mesh("Books")


def pot_plant() -> bpy.types.Mesh:
    model = Modeller()
    model.lathe([(0.12, 0), (0.17, 0.3), (0.15, 0.3), (0.15, 0.27)], (0, 0, 0), CLAY)
    for leaf in range(14):
        turn, height = 2.4 * leaf, 0.85 - 0.035 * leaf  # the golden angle, as a plant has it
        lean = (0.06 + 0.028 * leaf) * math.cos(turn), (0.06 + 0.028 * leaf) * math.sin(turn)
        blade = [(0.012, 0), (0.04, 0.55 * height), (0.002, height)]
        model.lathe(blade, (0.2 * lean[0], 0.2 * lean[1], 0.27), LEAF, sides=5, lean=lean)
    return model.mesh("Pot Plant")
