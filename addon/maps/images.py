"""Reads maps from images, and bakes them to images for targets that must stay light."""

from contextlib import ExitStack

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats, Ints
from ...core.errors import LikewiseError
from ...core.geometry.transforms import rotation
from ...core.maps.sheet import Sheet
from ...core.scene.floor import Floor
from ..blender import paint_records
from ..blender.arrays import write
from ..blender.maps import KEPT, Map
from ..blender.stored import PAINT
from .mesh_paint import Values, converted

UV_NAME = "Likewise"
MOST_PIXELS = 4096**2
BLEED = 3  # pixels painted beyond a floor, so that filtering shows no rim
LINEAR_BELOW = 0.0031308  # the foot of the sRGB curve


def read_image(image: bpy.types.Image) -> Values:
    """(pixels, 4) as a shader sees them."""
    width, height = image.size
    if not width * height or image.source == "TILED":
        raise LikewiseError(f"Image '{image.name}' is missing, empty or tiled. Reload it, or remove it from the maps.")
    if width * height > MOST_PIXELS:
        raise LikewiseError(f"Image '{image.name}' has over {MOST_PIXELS:,} pixels. Use a smaller copy.")
    pixels = _pixels(image)
    if pixels.shape[1] < 4:
        pixels = np.column_stack([np.broadcast_to(pixels, (len(pixels), 3)), np.ones(len(pixels), np.float32)])
    if not image.is_float and image.colorspace_settings.name == "sRGB":
        levels = np.arange(256, dtype=np.float32) / 255
        linear = np.where(levels < 12.92 * LINEAR_BELOW, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        pixels[:, :3] = linear[(pixels[:, :3] * 255 + 0.5).astype(np.uint8)]
    return np.nan_to_num(pixels, copy=False, posinf=0, neginf=0)


def _pixels(image: bpy.types.Image) -> Values:
    pixels = np.empty(image.size[0] * image.size[1] * image.channels, np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(-1, image.channels)


def _store(image: bpy.types.Image, pixels: Values) -> None:
    image.pixels.foreach_set(pixels.astype(np.float32, copy=False).ravel())
    image.pack()


class Bake:
    """The images of one object, laid flat over the whole of it by a UV map of their own."""

    def __init__(self, obj: bpy.types.Object, sheet: Sheet, axis: float, resolution: int) -> None:
        self._obj, self._frame = obj, rotation(axis)
        turned = sheet.positions[:, :2] @ self._frame
        self._low, self._extent = turned.min(0), np.ptp(turned, axis=0)
        self._size = np.ceil(resolution * self._extent / self._extent.max() - 0.01).astype(int).clip(4)
        self._uvs = ((turned - self._low) / self._extent)[sheet.corners]
        self._strokes: dict[Map, list[tuple[Ints, Values]]] = {}
        if UV_NAME not in obj.data.uv_layers and (len(obj.data.uv_layers) >= 8 or UV_NAME in obj.data.attributes):
            raise LikewiseError(f"'{obj.name}' has no room for a UV map called '{UV_NAME}'. Remove one of its UV maps.")

    def pixels_of(self, floor: Floor, whole: bool) -> tuple[Ints, Floats]:
        """The pixels that take a floor's paint, and their (n, 2) world points."""
        pixel = self._extent / self._size
        area = floor.polygon.buffer(BLEED * pixel.max()) if whole else floor.polygon
        box = (shapely.get_coordinates(area) @ self._frame - self._low) / pixel
        low, high = box.min(0).astype(int).clip(0), np.minimum(box.max(0).astype(int) + 1, self._size)
        cells = np.indices((high - low).clip(0)).reshape(2, -1).T + low
        points = ((cells + 0.5) * pixel + self._low) @ self._frame.T
        inside = shapely.contains_xy(area, *points.T)
        return cells[inside, 1] * self._size[0] + cells[inside, 0], points[inside]

    def add(self, paint_map: Map, pixels: Ints, values: Values) -> None:
        colours = converted(values, paint_map._replace(data_type="FLOAT_COLOR"))
        self._strokes.setdefault(paint_map, []).append((pixels, colours))

    def commit(self, undo: ExitStack) -> tuple[dict[Map, bpy.types.Image], list[str]]:
        """The image of each map, and notes. The object's mesh is the caller's to restore."""
        layers = self._obj.data.uv_layers
        write((layers.get(UV_NAME) or layers.new(name=UV_NAME, do_init=False)).uv, "vector", self._uvs)
        earlier = {
            record["map"]: image
            for image in bpy.data.images
            if not image.library and (record := PAINT.read(image)).get("owner") == self._obj
        }
        notes: list[str] = []
        return {
            paint_map: self._bake(paint_map, earlier.get(paint_map.name), undo, notes) for paint_map in self._strokes
        }, notes

    def _bake(
        self, paint_map: Map, image: bpy.types.Image | None, undo: ExitStack, notes: list[str]
    ) -> bpy.types.Image:
        strokes = self._strokes[paint_map]
        if image is None or not image.size[0]:
            image = self._new_image(paint_map)
            undo.callback(bpy.data.images.remove, image)
        else:
            undo.callback(_restore, image, tuple(image.size), _pixels(image), image[PAINT.key].to_dict())
            if paint_records.digest(paint_map.name, _pixels(image)) not in paint_records.digests(image):
                kept = _kept_copy(image)
                undo.callback(bpy.data.images.remove, kept)
                notes.append(f"The earlier image '{image.name}' is kept as '{kept.name}'.")
            if tuple(image.size) != tuple(self._size):
                image.scale(*self._size.tolist())
        pixels = _pixels(image)
        for where, colours in strokes:
            pixels[where] = colours
            if not image.is_float and image.colorspace_settings.name == "sRGB":
                linear = colours[:, :3].clip(0, 1)
                pixels[where, :3] = np.where(linear < LINEAR_BELOW, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        _store(image, pixels)
        written = [paint_records.digest(paint_map.name, _pixels(image))]
        paint_records.remember(image, set(paint_records.digests(image)), written, owner=self._obj, map=paint_map.name)
        return image

    def _new_image(self, paint_map: Map) -> bpy.types.Image:
        """Of bytes, unless the map has values beyond 0 to 1."""
        is_float = any(((colours < 0) | (colours > 1)).any() for _, colours in self._strokes[paint_map])
        name, (width, height) = f"{self._obj.name} {paint_map.name}", self._size.tolist()
        is_data = is_float or not paint_map.is_colour
        image = bpy.data.images.new(name, width, height, alpha=True, float_buffer=is_float, is_data=is_data)
        image.alpha_mode, image.use_fake_user = "CHANNEL_PACKED", True
        return image


def _kept_copy(image: bpy.types.Image) -> bpy.types.Image:
    kept = bpy.data.images.new(image.name + KEPT, *image.size, alpha=True, float_buffer=image.is_float)
    kept.colorspace_settings.name = image.colorspace_settings.name
    kept.alpha_mode, kept.use_fake_user = image.alpha_mode, True
    _store(kept, _pixels(image))
    return kept


def _restore(image: bpy.types.Image, size: tuple[int, ...], pixels: Values, record: dict[str, object]) -> None:
    image.scale(*size)
    _store(image, pixels)
    image[PAINT.key] = record
