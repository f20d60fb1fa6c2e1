"""Shading: what a material is at a point. It is a row of seven numbers from 0 to 1."""

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import TINY
from .formulas import Formula, constant
from .operations import as_number, clamped, combined, otherwise

COLOUR, METAL, ROUGHNESS, KNOWN, OPACITY = slice(3), 3, 4, 5, 6  # KNOWN is 0 where the file does not tell the colour
SHADING_LENGTH = 7
UNKNOWN_COLOUR = np.array([0.55, 0.53, 0.5], "f4")  # how that is drawn
USUAL_ROUGHNESS = 0.5  # Blender's default


def shading(colour: Floats, metal: Floats, roughness: Floats, opacity: Floats) -> Floats:
    is_known = np.isfinite(colour).all(1, keepdims=True)
    rest = otherwise(
        combined(metal, roughness, is_known.astype("f4"), opacity), np.array([0, USUAL_ROUGHNESS, 0, 1], "f4")
    )
    return clamped(combined(np.where(is_known, colour, UNKNOWN_COLOUR), rest))


def mixed_shading(factor: Floats, a: Floats, b: Floats) -> Floats:
    """Each counts as far as it is opaque, so that a cut-out leaf stays green."""
    factor = clamped(otherwise(factor, np.array([0.5], "f4")))
    of_a, of_b = (1 - factor) * a[:, OPACITY:], factor * b[:, OPACITY:]
    total = np.add(of_a, of_b)
    return combined((of_a * a[:, :OPACITY] + of_b * b[:, :OPACITY]) / (total + TINY), total)


def added_shading(a: Floats, b: Floats) -> Floats:
    """Each counts as far as it is bright, so that a glow map that is mostly black darkens nothing."""
    of_a, of_b = (as_number(each[:, COLOUR]) + TINY for each in (a, b))
    return mixed_shading(of_b / (of_a + of_b), a, b)


def plain(colour: Formula, metal: float = 0.0, roughness: float = USUAL_ROUGHNESS, opacity: float = 1.0) -> Formula:
    return Formula(shading, colour, constant(metal), constant(roughness), constant(opacity))


NO_COLOUR = constant(np.nan, np.nan, np.nan)
