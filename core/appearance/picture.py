"""The picture of an asset: what the image model sees, and what the panel shows."""

import zlib

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

from ..arrays import Floats
from ..errors import LikewiseError
from ..geometry.vectors import TINY, unit
from .camera import Camera, Fragments
from .colours import to_srgb
from .shaded_mesh import ShadedItem
from .shading import COLOUR, METAL, OPACITY, ROUGHNESS

Picture = NDArray[np.uint8]  # (SIDE, SIDE, 4) sRGB, premultiplied, top row first

SIDE = 224  # what the image model takes
SUPERSAMPLE = 2
MOST_LAYERS = 4  # of glass or leaves, through which the eye sees
OPAQUE = 0.95
LAYER_GAP = 0.05  # pixels; a face that is doubled is one layer
KEY_LIGHT = unit(np.array([-0.45, 0.7, 0.55], "f4"))  # as the camera has it: from over the left shoulder
HIGHLIGHT = unit(KEY_LIGHT + np.array([0, 0, 1], "f4"))  # the normal that mirrors it into the eye
AMBIENT, DIRECT = 0.5, 0.85
EXPOSURE = 1.6  # before highlights are rolled off, so that dark wood shows its carving and white stays off the ground
HOLLOW_REACHES = 0.02, 0.12  # of the side; what lies deeper than its surroundings within these is darker
LEVEL_STEP = 3  # levels are kept to multiples of this, which nearly halves the stored size


def picture_of(item: ShadedItem, camera: Camera) -> Picture:
    """`camera` has SUPERSAMPLE pixels for each of the picture's, each way."""
    canvas, behind = np.zeros((camera.side**2, 4), np.float32), None
    for _ in range(MOST_LAYERS):
        fragments = camera.fragments(behind)
        if not len(fragments.pixels):
            break
        shading, normals = item.at(fragments.triangles, camera.weights(fragments))
        lit = _lit(shading, normals @ camera.axes.T.astype(np.float32)) * _openness(fragments, camera.side)
        before = canvas[fragments.pixels]
        share = (1 - before[:, 3:]) * shading[:, OPACITY:]
        canvas[fragments.pixels] = before + np.hstack([share * to_srgb(EXPOSURE * lit / (1 + lit)), share])
        is_clear = before[:, 3] + share[:, 0] < OPAQUE
        if not is_clear.any():
            break
        behind = np.full(len(canvas), -np.inf, np.float32)
        behind[fragments.pixels[is_clear]] = fragments.depths[is_clear] - LAYER_GAP
    levels = shrunk(canvas.reshape(camera.side, -1, 4), SUPERSAMPLE)[::-1] * 255
    return (np.rint(np.nan_to_num(levels) / LEVEL_STEP) * LEVEL_STEP).astype(np.uint8)


def shrunk(pixels: Floats, factor: int) -> Floats:
    return np.mean([pixels[row::factor, column::factor] for row, column in np.ndindex(factor, factor)], axis=0)


def on_white(picture: Picture) -> NDArray[np.uint8]:
    """(SIDE, SIDE, 3), like the photographs of a shop."""
    return picture[..., :3] + (255 - picture[..., 3:])


def picture_to_bytes(picture: Picture) -> bytes:
    """Channel by channel, each pixel less the one to its left, deflated."""
    return zlib.compress(np.diff(picture.transpose(2, 0, 1), prepend=np.uint8(0)).tobytes(), 4)


def picture_from_bytes(data: bytes) -> Picture:
    try:
        steps = np.frombuffer(zlib.decompress(data), np.uint8).reshape(4, SIDE, SIDE)
    except (zlib.error, ValueError) as error:
        raise LikewiseError("A stored picture is damaged. Rebuild the library's index.") from error
    return steps.cumsum(2, np.uint8).transpose(1, 2, 0)


def _lit(shading: Floats, normals: Floats) -> Floats:
    """(n, 3) under one lamp in a studio that is brighter above. `normals` are as the camera has them."""
    normals = normals * np.where(normals[:, 2:] < -0.2, np.float32(-1), np.float32(1))  # a face seen from behind
    colour, metal, rough = shading[:, COLOUR], shading[:, METAL, None], shading[:, ROUGHNESS, None]
    up, facing = normals[:, 1:2], np.abs(normals[:, 2:])
    diffuse = AMBIENT * (1 + 0.3 * up) + DIRECT * np.maximum(normals @ KEY_LIGHT, 0)[:, None]
    sharpness = 2 / np.maximum(rough, 0.3) ** 4
    glint = np.exp(sharpness * (normals @ HIGHLIGHT - 1)[:, None]) * np.sqrt(sharpness)
    studio = 0.6 + 0.45 * (1 - rough) * np.tanh(6 * up * facing)
    reflectance = metal * colour + (1 - metal) * (0.025 + 0.3 * (1 - rough) * (1 - facing) ** 4)
    return (1 - metal) * colour * diffuse + reflectance * (studio + 0.3 * glint)


def _openness(fragments: Fragments, side: int) -> Floats:
    """(n, 1) ambient occlusion, by how far each fragment lies behind the mean of those around it."""
    maps = np.zeros((2, side * side), np.float32)
    maps[0, fragments.pixels], maps[1, fragments.pixels] = fragments.depths, 1
    openness = np.ones(len(fragments.pixels), np.float32)
    for reach in HOLLOW_REACHES:
        width = 2 * round(reach * side / 2) + 1
        depth, cover = uniform_filter(maps.reshape(2, side, side), (1, width, width)).reshape(2, -1)[
            :, fragments.pixels
        ]
        openness *= 1 - 0.45 * np.clip((depth / (cover + TINY) - fragments.depths) / (0.5 * width), 0, 1)
    return openness[:, None]
