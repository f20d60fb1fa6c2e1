"""Draws which example each target takes after: each example has a colour, which its targets share."""

import colorsys
from collections.abc import Sequence

import numpy as np
import shapely

from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from .drawing import Colour, Drawing, on_ground

# Okabe and Ito's colours, which stay apart for the colour-blind.
FIRST_COLOURS = (
    *((0.9, 0.62, 0.0), (0.34, 0.71, 0.91), (0.0, 0.62, 0.45), (0.8, 0.47, 0.65)),
    *((0.94, 0.89, 0.26), (0.0, 0.45, 0.7), (0.84, 0.37, 0.0)),
)
GOLDEN = 0.618  # of the circle of hues, from each further colour to the next
LEFT_EMPTY: Colour = (0.75, 0.75, 0.75, 0.9)
EXAMPLE_TINT, TARGET_TINT = 0.7, 0.45
MOST_NUMBERED = 400  # targets; with more, the numbers would hide the floors


def colour_of(number: int) -> Colour:
    red, green, blue = (
        FIRST_COLOURS[number] if number < len(FIRST_COLOURS) else colorsys.hsv_to_rgb(number * GOLDEN % 1, 0.6, 0.95)
    )
    return red, green, blue, 1.0


def draw_pairs(drawing: Drawing, examples: Sequence[Room], pairs: Sequence[Pair]) -> None:
    """The examples are numbered too. A target that the artist has set has a star, and one left empty no colour."""
    numbers = {example: number for number, example in enumerate(examples)}
    for example, number in numbers.items():
        draw_filled(drawing, example, colour_of(number), EXAMPLE_TINT)
        draw_name(drawing, example, f"Example {number + 1}")
    for pair in pairs:
        if pair.example:
            draw_filled(drawing, pair.target, colour_of(numbers[pair.example]), TARGET_TINT)
        else:
            drawing.outline(pair.target.floor, LEFT_EMPTY, 1.0)
        if len(pairs) <= MOST_NUMBERED or pair.is_fixed:
            text = str(numbers[pair.example] + 1) if pair.example else "-"
            draw_name(drawing, pair.target, f"{text}*" if pair.is_fixed else text)


def draw_filled(drawing: Drawing, room: Room, colour: Colour, tint: float) -> None:
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(room.floor.polygon))
    drawing.triangles(on_ground(room.floor, rings).reshape(-1, 4, 3)[:, :3], (*colour[:3], tint))


def draw_name(drawing: Drawing, room: Room, text: str) -> None:
    drawing.label(on_ground(room.floor, np.array([room.middle]))[0], text)
