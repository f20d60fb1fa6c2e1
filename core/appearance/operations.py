"""What Blender's shader nodes compute, as operations of formulas. Names of modes are Blender's."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats
from .colours import LUMINANCE, from_hsv, from_srgb, to_hsv
from .formulas import Texture

NOISE_SPREAD = 0.1  # the standard deviation of Blender's noise about one half
# Wave vectors with no common period, whose sines add up to something like noise.
NOISE_WAVES = np.array([[2.9, 1.3, -1.7], [-1.1, 3.7, 1.9], [1.5, -2.3, 4.3], [7.1, 5.3, 3.1], [-6.7, 2.3, -8.9]], "f4")

MATH: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "ADD": lambda a, b, _: a + b,
    "SUBTRACT": lambda a, b, _: a - b,
    "MULTIPLY": lambda a, b, _: a * b,
    "DIVIDE": lambda a, b, _: np.where(b == 0, 0, a / b),
    "MULTIPLY_ADD": lambda a, b, c: a * b + c,
    "POWER": lambda a, b, _: np.abs(a) ** b,
    "SQRT": lambda a, *_: np.sqrt(np.maximum(a, 0)),
    "ABSOLUTE": lambda a, *_: np.abs(a),
    "MINIMUM": lambda a, b, _: np.minimum(a, b),
    "MAXIMUM": lambda a, b, _: np.maximum(a, b),
    "LESS_THAN": lambda a, b, _: np.heaviside(b - a, 0),
    "GREATER_THAN": lambda a, b, _: np.heaviside(a - b, 0),
    "ROUND": lambda a, *_: np.floor(a + 0.5),
    "FLOOR": lambda a, *_: np.floor(a),
    "FRACT": lambda a, *_: a % 1,
    "MODULO": lambda a, b, _: np.fmod(a, b),
    "SINE": lambda a, *_: np.sin(a),
    "COSINE": lambda a, *_: np.cos(a),
}
BLENDS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "MIX": lambda _, b: b,
    "ADD": np.add,
    "SUBTRACT": np.subtract,
    "MULTIPLY": np.multiply,
    "DARKEN": np.minimum,
    "LIGHTEN": np.maximum,
    "DIVIDE": lambda a, b: np.where(b == 0, a, a / b),
    "DIFFERENCE": lambda a, b: np.abs(a - b),
    "EXCLUSION": lambda a, b: a + b - 2 * a * b,
    "SCREEN": lambda a, b: np.add(a, b) - a * b,
    "OVERLAY": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "SOFT_LIGHT": lambda a, b: (1 - a) * a * b + a * (1 - (1 - a) * (1 - b)),
    "LINEAR_LIGHT": lambda a, b: np.add(a, 2 * b) - 1,
    "BURN": lambda a, b: np.clip(1 - (1 - a) / np.maximum(b, 1e-6), 0, 1),
    "DODGE": lambda a, b: np.clip(a / np.maximum(1 - b, 1e-6), 0, 1),
    "HUE": lambda a, b: from_hsv(np.where([True, False, False], to_hsv(b), to_hsv(a))),
    "SATURATION": lambda a, b: from_hsv(np.where([False, True, False], to_hsv(b), to_hsv(a))),
    "VALUE": lambda a, b: from_hsv(np.where([False, False, True], to_hsv(b), to_hsv(a))),
    "COLOR": lambda a, b: from_hsv(np.where([True, True, False], to_hsv(b), to_hsv(a))),
}


def columns(start: int, stop: int, value: Floats) -> Floats:
    return value[:, start:stop]


def combined(*values: Floats) -> Floats:
    count = max(map(len, values))
    return np.hstack([np.broadcast_to(value, (count, value.shape[1])) for value in values])


def as_number(value: Floats) -> Floats:
    return value if value.shape[1] == 1 else value @ LUMINANCE[:, None]


def as_triple(value: Floats) -> Floats:
    return np.broadcast_to(value, (len(value), 3))


def otherwise(value: Floats, fallback: Floats) -> Floats:
    """`fallback` where a value is unknown."""
    return np.where(np.isfinite(value), value, fallback)


def clamped(value: Floats) -> Floats:
    return np.clip(value, 0, 1)


def calculated(mode: str, a: Floats, b: Floats, c: Floats) -> Floats:
    return MATH[mode](a, b, c)


def mixed(mode: str, factor: Floats, a: Floats, b: Floats) -> Floats:
    """`b` is a layer over `a`. A missing layer changes nothing, and one that mostly covers needs nothing beneath."""
    factor = clamped(otherwise(factor, np.array([0.5], "f4")))
    if mode == "MIX":
        a = otherwise(a, np.where(factor > 0.5, b, np.nan))
    return otherwise(a + factor * (BLENDS[mode](a, b) - a), a)


def mapped_range(value: Floats, from_low: Floats, from_high: Floats, low: Floats, high: Floats) -> Floats:
    return low + clamped((value - from_low) / (from_high - from_low)) * (high - low)


def looked_up(table: Sequence[Sequence[float]], value: Floats) -> Floats:
    """A ramp or curves, from rows at even steps from 0 to 1. A number gives a row; a colour is mapped by channel."""
    rows = np.array(table, "f4")
    value = np.broadcast_to(value, (len(value), rows.shape[1]))
    steps = np.linspace(0, 1, len(rows))
    return np.column_stack([np.interp(x, steps, y) for x, y in zip(value.T, rows.T, strict=True)])


def inverted(factor: Floats, colour: Floats) -> Floats:
    return colour + factor * (1 - 2 * colour)


def brightened(colour: Floats, brightness: Floats, contrast: Floats) -> Floats:
    return np.maximum((1 + contrast) * colour + brightness - contrast / 2, 0)


def hue_shifted(hue: Floats, saturation: Floats, value: Floats, factor: Floats, colour: Floats) -> Floats:
    h, s, v = np.split(to_hsv(colour), 3, axis=1)
    return mixed("MIX", factor, colour, from_hsv(combined(h + hue - 0.5, clamped(s * saturation), v * value)))


def placed(matrix: Sequence[Sequence[float]], vector: Floats) -> Floats:
    rows = np.array(matrix, "f4")
    return vector @ rows[:3, :3].T + rows[:3, 3]


def sampled(texture: Texture, repeats: bool, vector: Floats) -> Floats:
    """(n, 4) from the nearest pixels. On a mesh with no UV map, their mean."""
    pixels = texture.pixels()
    if pixels is None:
        return np.full((1, 4), np.nan, np.float32)
    if np.isfinite(vector).any():
        places = np.nan_to_num(vector[:, 1::-1], posinf=0, neginf=0)
        cells = (places % 1 if repeats else clamped(places)) * pixels.shape[:2]
        values = pixels[tuple(np.minimum(cells.astype(np.int32), np.subtract(pixels.shape[:2], 1)).T)]
    else:
        values = pixels.mean((0, 1))[None]
    return combined(from_srgb(values[:, :3]), values[:, 3:]) if texture.is_srgb else values


def noise(vector: Floats, scale: Floats) -> Floats:
    """Not Blender's pattern, but with its mean, spread and grain, so that a ramp gives the same colours."""
    waves = np.sin((vector * scale) @ NOISE_WAVES.T + np.arange(len(NOISE_WAVES), dtype=np.float32))
    return 0.5 + NOISE_SPREAD * np.sqrt(2 / len(NOISE_WAVES)) * waves.sum(1, keepdims=True)


def bands(vector: Floats, scale: Floats) -> Floats:
    return 0.5 - 0.5 * np.cos(20 * vector[:, :1] * scale + 10 * noise(vector, scale))


def checks(vector: Floats, scale: Floats) -> Floats:
    return np.floor(vector * scale + 1e-4).sum(1, keepdims=True) % 2
