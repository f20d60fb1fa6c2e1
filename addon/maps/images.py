"""Moves the pixels of images in and out of Blender."""

import bpy
import numpy as np

from ...core.errors import LikewiseError
from .mesh_paint import Values

MOST_PIXELS = 4096**2
LINEAR_BELOW = 0.0031308  # the foot of the sRGB curve


def read_image(image: bpy.types.Image) -> Values:
    """(pixels, 4) as a shader sees them."""
    width, height = image.size
    if not width * height or image.source == "TILED":
        raise LikewiseError(f"Image '{image.name}' is missing, empty or tiled. Reload it, or remove it from the maps.")
    if width * height > MOST_PIXELS:
        raise LikewiseError(f"Image '{image.name}' has over {MOST_PIXELS:,} pixels. Use a smaller copy.")
    pixels = stored_pixels(image)
    if pixels.shape[1] < 4:
        pixels = np.column_stack([np.broadcast_to(pixels, (len(pixels), 3)), np.ones(len(pixels), np.float32)])
    if _is_srgb(image):
        levels = np.arange(256, dtype=np.float32) / 255
        linear = np.where(levels < 12.92 * LINEAR_BELOW, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        pixels[:, :3] = linear[(pixels[:, :3] * 255 + 0.5).astype(np.uint8)]
    return np.nan_to_num(pixels, copy=False, posinf=0, neginf=0)


def stored_pixels(image: bpy.types.Image) -> Values:
    """(pixels, channels) in the image's own colour space."""
    pixels = np.empty(image.size[0] * image.size[1] * image.channels, np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(-1, image.channels)


def write_image(image: bpy.types.Image, pixels: Values) -> None:
    """The reverse of `read_image`. It may change `pixels`."""
    if _is_srgb(image):
        linear = pixels[:, :3].clip(0, 1)
        pixels[:, :3] = np.where(linear < LINEAR_BELOW, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    image.pixels.foreach_set(pixels.ravel())


def pack_retouching(image: bpy.types.Image) -> None:
    """Have unsaved strokes saved with the file. Undo takes the packing back, so the image still counts as unsaved."""
    if image.is_dirty and image.packed_file:
        image.pack()
        image.pixels.foreach_set(stored_pixels(image).ravel())


def _is_srgb(image: bpy.types.Image) -> bool:
    return not image.is_float and image.colorspace_settings.name == "sRGB"
