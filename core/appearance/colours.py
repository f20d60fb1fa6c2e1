"""Conversions between colour spaces. Colours are (..., 3), and linear with sRGB's primaries unless a name says so."""

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import TINY

LINEAR_BELOW = 0.0031308  # the foot of the sRGB curve
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], "f4")
# To CIE XYZ, with each row divided by that of white.
TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], LUMINANCE, [0.0177, 0.1095, 0.8728]])
LAB_FOOT = 6 / 29


def from_srgb(levels: Floats) -> Floats:
    return np.where(levels < 12.92 * LINEAR_BELOW, levels / 12.92, ((np.abs(levels) + 0.055) / 1.055) ** 2.4)


def to_srgb(colours: Floats) -> Floats:
    colours = np.clip(colours, 0, 1)
    return np.where(colours < LINEAR_BELOW, 12.92 * colours, 1.055 * colours ** (1 / 2.4) - 0.055)


def to_lab(colours: Floats) -> Floats:
    """CIELAB, in which equal steps look about equally large. Lightness runs from 0 to 100."""
    xyz = colours @ TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > LAB_FOOT**3, np.cbrt(xyz), xyz / (3 * LAB_FOOT**2) + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def to_hsv(colours: Floats) -> Floats:
    """Hue is in turns."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    value, spread = colours.max(-1), np.ptp(colours, axis=-1) + TINY
    sixths = [(green - blue) / spread, 2 + (blue - red) / spread, 4 + (red - green) / spread]
    return np.stack([np.choose(colours.argmax(-1), sixths) / 6 % 1, spread / np.maximum(value, 1e-9), value], axis=-1)


def from_hsv(hsv: Floats) -> Floats:
    hue, saturation, value = np.split(hsv, 3, axis=-1)
    sixths = (np.array([5, 3, 1], "f4") + 6 * hue) % 6
    return value * (1 - saturation * np.clip(np.minimum(sixths, 4 - sixths), 0, 1))
