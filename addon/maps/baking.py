"""Bakes maps to images, for targets that must stay light.

Undo does not bring pixels back, so an image is never painted over: a new one takes its place.
"""

import zlib
from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats, Ints
from ...core.errors import LikewiseError
from ...core.geometry.transforms import rotation
from ...core.maps.sheet import Sheet
from ...core.scene.floor import Floor
from ..blender.arrays import read, write
from ..blender.journal import Journal
from ..blender.maps import KEPT, Map
from ..blender.paint_records import BakedImage, PaintRecord, digest, read_images
from ..blender.stored import PAINT
from .images import pack_retouching, read_image, stored_pixels, write_image
from .mesh_paint import Values, converted
from .provenance import OWN_FLOOR, strays

UV_NAME = "Likewise"
MOST_UV_MAPS = 8  # of one mesh, in Blender
BLEED = 3  # pixels painted beyond a floor, so that filtering shows no rim
SAME_UV = 1e-4  # under half a pixel of the largest image
BLANK = np.array([0, 0, 0, 1], np.float32)


class _Stroke(NamedTuple):
    pixels: Ints
    colours: Values  # (n, 4)
    lot: int


class Bake:
    """New paint for the images of one object, which a UV map of their own lays flat over the whole of it."""

    def __init__(self, obj: bpy.types.Object, sheet: Sheet, axis: float, resolution: int) -> None:
        self._frame = rotation(axis)
        turned = sheet.positions[:, :2] @ self._frame
        self._low, self._extent = turned.min(0), np.ptp(turned, axis=0)
        self.size = np.ceil(resolution * self._extent / self._extent.max() - 0.01).astype(int).clip(4)
        self.uvs = ((turned - self._low) / self._extent)[sheet.corners]
        self.strokes: dict[Map, list[_Stroke]] = {}
        layers = obj.data.uv_layers
        if UV_NAME not in layers and (len(layers) >= MOST_UV_MAPS or UV_NAME in obj.data.attributes):
            raise LikewiseError(f"'{obj.name}' has no room for a UV map called '{UV_NAME}'. Remove one of its UV maps.")

    def pixels_of(self, floor: Floor, whole: bool) -> tuple[Ints, Floats]:
        """The pixels that take a floor's paint, and their (n, 2) world points."""
        pixel = self._extent / self.size
        area = floor.polygon.buffer(BLEED * pixel.max()) if whole else floor.polygon
        box = (shapely.get_coordinates(area) @ self._frame - self._low) / pixel
        low, high = box.min(0).astype(int).clip(0), np.minimum(box.max(0).astype(int) + 1, self.size)
        cells = np.indices((high - low).clip(0)).reshape(2, -1).T + low
        points = ((cells + 0.5) * pixel + self._low) @ self._frame.T
        inside = shapely.contains_xy(area, *points.T)
        return cells[inside, 1] * self.size[0] + cells[inside, 0], points[inside]

    def add(self, paint_map: Map, pixels: Ints, values: Values, lot: int) -> None:
        colours = converted(values, paint_map._replace(data_type="FLOAT_COLOR"))
        self.strokes.setdefault(paint_map, []).append(_Stroke(pixels, colours, lot))


class _Canvas:
    """The (pixels, 4) colours of an image as a shader sees them, and the lot that each was painted for."""

    def __init__(self, size: Ints, earlier: BakedImage | None = None) -> None:
        self.size = size
        self.colours = read_image(earlier.image) if earlier else np.tile(BLANK, (size.prod(), 1))
        lots = np.frombuffer(zlib.decompress(earlier.lots), "<i4") if earlier and earlier.lots else ()
        # The artist may have resized the image.
        self.lots = np.array(lots) if len(lots) == size.prod() else np.full(size.prod(), OWN_FLOOR, "<i4")

    def uvs_of(self, pixels: Ints) -> Floats:
        return (np.column_stack(np.divmod(pixels, self.size[0])[::-1]) + 0.5) / self.size

    def withdraw(self, grounds: dict[int, shapely.Geometry], to_world: Floats) -> None:
        """Clear what was painted for a lot and lies off its ground."""
        painted = np.flatnonzero(np.isin(self.lots, list(grounds)))
        gone = painted[strays(_mapped(self.uvs_of(painted), to_world), self.lots[painted], grounds)]
        self.colours[gone], self.lots[gone] = BLANK, OWN_FLOOR

    def resampled(self, size: Ints, to_own_uvs: Floats) -> "_Canvas":
        other = _Canvas(size)
        cells = np.floor(_mapped(other.uvs_of(np.arange(size.prod())), to_own_uvs) * self.size).astype(int)
        inside = ((cells >= 0) & (cells < self.size)).all(1)
        sources = cells[inside, 1] * self.size[0] + cells[inside, 0]
        other.colours[inside], other.lots[inside] = self.colours[sources], self.lots[sources]
        return other


class Rebake:
    """Brings the images of one object up to date: with a `bake`, and without the paint that lots have left."""

    def __init__(
        self,
        obj: bpy.types.Object,
        sheet: Sheet,
        record: PaintRecord,
        bake: Bake | None,
        grounds: dict[int, shapely.Geometry],
    ) -> None:
        self._obj, self._sheet, self._record, self._bake, self._grounds = obj, sheet, record, bake, grounds
        layer = obj.data.uv_layers.get(UV_NAME)
        self._old_uvs = np.nan_to_num(read(layer.uv, "vector", 2)) if layer else None
        self._is_relaid = bool(
            bake and self._old_uvs is not None and not np.allclose(self._old_uvs, bake.uvs, 0, SAME_UV)
        )
        self._replaced: list[tuple[bpy.types.Image, bpy.types.Image, bool]] = []  # old, new, and whether old is kept
        self.notes: list[str] = []

    def prepare(self, journal: Journal) -> None:
        """Make the new images, and write the UV map and the record. The mesh is the caller's to restore."""
        strokes = {paint_map.name: paint_map for paint_map in self._bake.strokes} if self._bake else {}
        for name in dict.fromkeys([*strokes, *self._record.images]):
            earlier = self._record.images.get(name)
            earlier = earlier if earlier and earlier.image.size[0] else None  # its file may be missing
            if name in strokes or (earlier and (self._is_relaid or (self._grounds and earlier.lots))):
                self._record.images[name] = self._baked(name, strokes.get(name), earlier, journal)
        if self._bake:
            self._write_uvs(self._bake.uvs)

    def replace_images(self) -> list[bpy.types.Image]:
        """Put the new images in the place of the old, for good. Returns those that are no longer wanted."""
        for old, new, is_kept in self._replaced:
            old.user_remap(new)
            name, old.name = old.name, old.name + KEPT
            new.name = name
            if is_kept:
                old.use_fake_user = True
                pack_retouching(old)
                self.notes.append(f"The earlier image '{name}' is kept as '{old.name}'.")
        return [old for old, _, is_kept in self._replaced if not is_kept]

    def _baked(self, name: str, paint_map: Map | None, earlier: BakedImage | None, journal: Journal) -> BakedImage:
        canvas = self._canvas(paint_map, earlier)
        lots = zlib.compress(canvas.lots.tobytes()) if canvas.lots.any() else b""
        own = earlier if earlier and self._owns(earlier) else None
        image = self._new_image(name, canvas, paint_map is None or paint_map.is_colour, earlier and earlier.image)
        write_image(image, canvas.colours)
        baked = BakedImage(image, digest(name, stored_pixels(image)), self._obj.name, tuple(self._obj.location), lots)
        if own:
            found = digest(name, stored_pixels(own.image))
            if found == baked.digest:
                bpy.data.images.remove(image)
                return replace(baked, image=own.image, digest=own.digest)
            is_artists = found != own.digest or not own.image.packed_file  # retouched, or saved to a file
            self._replaced.append((own.image, image, is_artists))
        journal.on_failure(bpy.data.images.remove, image)
        image.pack()
        return baked

    def _canvas(self, paint_map: Map | None, earlier: BakedImage | None) -> _Canvas:
        """What an image is to show."""
        bake = self._bake
        if earlier is None:
            assert bake, "only a bake makes a first image"
            canvas = _Canvas(bake.size)
        else:
            canvas = _Canvas(np.array(earlier.image.size), earlier)
            old_uvs = self._old_uvs if self._old_uvs is not None or not bake else bake.uvs
            if self._grounds and old_uvs is not None:
                canvas.withdraw(self._grounds, _fitted(old_uvs, self._sheet.positions[self._sheet.corners, :2]))
            if bake and old_uvs is not None and (self._is_relaid or (paint_map and (canvas.size != bake.size).any())):
                canvas = canvas.resampled(bake.size, _fitted(bake.uvs, old_uvs))
        for pixels, colours, lot in bake.strokes[paint_map] if bake and paint_map else ():
            canvas.colours[pixels], canvas.lots[pixels] = colours, lot
        return canvas

    def _owns(self, baked: BakedImage) -> bool:
        """Whether an image is this object's, and not that of the object of which it is a duplicate."""
        if baked.owner == self._obj.name:
            return True
        claims = [(True, baked.location != tuple(self._obj.location), self._obj.session_uid)]
        for obj in bpy.data.objects:
            if obj.type == "MESH" and obj != self._obj and not PAINT.is_newer(obj.data):
                theirs = [each for each in read_images(obj.data).values() if each.image == baked.image]
                claims += [
                    (each.owner != obj.name, each.location != tuple(obj.location), obj.session_uid)
                    for each in theirs
                    if obj.users_scene
                ]
        return min(claims) == claims[0]

    def _new_image(self, name: str, canvas: _Canvas, is_colour: bool, like: bpy.types.Image | None) -> bpy.types.Image:
        """Of bytes, unless the map has values beyond 0 to 1. It has the settings of an earlier image, if it can."""
        name, size = f"{self._obj.name} {name}", canvas.size.tolist()
        is_float = bool(canvas.colours.min() < 0 or canvas.colours.max() > 1 or (like and like.is_float))
        image = bpy.data.images.new(name, *size, alpha=True, float_buffer=is_float, is_data=is_float or not is_colour)
        image.alpha_mode, image.use_fake_user = "CHANNEL_PACKED", True
        if like and like.is_float == is_float:
            image.colorspace_settings.name, image.alpha_mode = like.colorspace_settings.name, like.alpha_mode
        return image

    def _write_uvs(self, uvs: Floats) -> None:
        """The earlier UVs are kept if the artist has changed them, or a kept image needs them."""
        layers = self._obj.data.uv_layers
        if self._is_relaid and self._old_uvs is not None:
            is_needed = digest(UV_NAME, self._old_uvs) != self._record.uvs or any(kept for *_, kept in self._replaced)
            if is_needed and len(layers) >= MOST_UV_MAPS:
                raise LikewiseError(f"'{self._obj.name}' has no room to keep its UV map '{UV_NAME}'. Remove a UV map.")
            if is_needed:
                kept = layers.new(name=UV_NAME + KEPT, do_init=False)
                write(kept.uv, "vector", self._old_uvs)
                self.notes.append(f"The earlier UV map '{UV_NAME}' of '{self._obj.name}' is kept as '{kept.name}'.")
        write((layers.get(UV_NAME) or layers.new(name=UV_NAME, do_init=False)).uv, "vector", uvs)
        self._record.uvs = digest(UV_NAME, uvs.astype(np.float32))


def _fitted(points: Floats, goals: Floats) -> Floats:
    """The (3, 2) affine map that best takes some (n, 2) points to others."""
    return np.linalg.lstsq(np.column_stack([points, np.ones(len(points))]), goals, rcond=None)[0]


def _mapped(points: Floats, affine: Floats) -> Floats:
    return points @ affine[:2] + affine[2]
