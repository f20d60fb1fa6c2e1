"""Blender's images as textures: named without being loaded, and read small."""

import zlib
from functools import lru_cache, partial
from pathlib import Path

import bpy
import numpy as np

from ...core.appearance.colours import to_srgb
from ...core.appearance.formulas import Texture
from ...core.arrays import Floats
from ...core.library.files import stamp

SIDE = 512  # pixels; about those that an asset covers in its picture
KEPT_IN_MEMORY = 12  # 4 MB each; the assets of a kit often share their images
FIRST_TILE = "1001"


class Textures:
    """Valid until an image changes."""

    def __init__(self) -> None:
        self.files: set[Path] = set()  # of those that are not packed, be they there or not
        self._known: dict[tuple[bpy.types.Image, bool], Texture] = {}
        self._pixels = lru_cache(KEPT_IN_MEMORY)(_file_pixels)

    def of(self, image: bpy.types.Image, *, is_smooth: bool) -> Texture:
        """`is_smooth` if its node blends neighbouring pixels, which that of a kit's small atlas does not."""
        if (image, is_smooth) not in self._known:
            self._known[image, is_smooth] = self._texture(image, is_smooth)
        return self._known[image, is_smooth]

    def _texture(self, image: bpy.types.Image, is_smooth: bool) -> Texture:
        if image.is_dirty or image.source == "GENERATED":  # a copy would lack what has been painted
            pixels = _pixels(image)
            return Texture(str(zlib.crc32(np.ascontiguousarray(pixels).data)), lambda: pixels, _is_srgb(image))
        if image.packed_file:
            state = f"{image.packed_file.size} {zlib.crc32(image.packed_file.data)}"
        else:
            file = Path(bpy.path.abspath(image.filepath, library=image.library).replace("<UDIM>", FIRST_TILE))
            self.files.add(file)
            state = f"{file} {stamp(file)}"
        return Texture(f"{state} {is_smooth}", partial(self._pixels, image.session_uid, is_smooth), _is_srgb(image))


def _is_srgb(image: bpy.types.Image) -> bool:
    return image.colorspace_settings.name == "sRGB"


def _file_pixels(uid: int, is_smooth: bool) -> Floats | None:
    """From a copy that is scaled, so that the artist's image is neither loaded nor changed."""
    image = next((image for image in bpy.data.images if image.session_uid == uid), None)
    if image is None:
        return None
    copy = image.copy()
    try:
        if not copy.size[0]:
            return None
        copy.scale(*(SIDE if is_smooth else min(side, SIDE) for side in copy.size))  # scaling up blends
        return _pixels(copy)
    finally:
        bpy.data.images.remove(copy)


def _pixels(image: bpy.types.Image) -> Floats | None:
    """RGBA, encoded as the image's colour space says."""
    width, height = image.size
    if not width:
        return None
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    pixels = pixels[:: max(height // SIDE, 1), :: max(width // SIDE, 1)]
    rgba = np.ones((*pixels.shape[:2], 4), np.float32)
    rgba[..., : max(image.channels, 3)] = pixels
    if image.is_float and _is_srgb(image):  # Blender has made a 16-bit image linear
        rgba[..., :3] = to_srgb(rgba[..., :3])
    return rgba
