"""Which targets take the example's relief, and how a mesh holds it.

The mesh itself is shaped, so every exporter sees the relief. A shape key holds the flat ground, which switches the
relief off and tells a rerun what lay beneath. The map is a hidden attribute, in metres.
"""

from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats, Ints
from ...core.geometry.surface import LEVEL
from ...core.geometry.transforms import transformed
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.relief import Fade
from ...core.maps.sheet import Sheet
from ...core.scene.dimensions import CLEAR_OF_GROUND, HANGING
from ...core.scene.item import footprint
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.arrays import read, read_positions, write
from ..blender.maps import RELIEF_ATTRIBUTE
from .mesh_paint import read_sheet
from .objects import is_paintable

FLAT = "Flat"  # the shape key
# These modifiers would repeat the relief, or forbid the cuts that it needs.
RESHAPING = {"MIRROR", "ARRAY", "SUBSURF", "MULTIRES"}


def relief_fade(example: Room, target: Room) -> Fade | None:
    """None if the target takes no relief. It is the same before and after a run, and needs the file as it was read."""
    holder, *others = target.paint_objects
    obj, floor, enclosure = holder.original, target.floor, target.contents.enclosure
    if others or holder in example.paint_objects or (enclosure.has_walls and not floor.is_outdoors):
        return None
    if not is_paintable(obj) or any(modifier.type in RESHAPING for modifier in obj.modifiers):
        return None
    if is_shaped(obj.data):
        level, key = enclosure.index.once(_read_shaped, holder).level_of(target), obj.data.shape_keys.key_blocks[FLAT]
        shown = 1.0 if key.mute else 1 - key.value
    else:
        level, shown = floor.surface.level if floor.surface.is_level and not obj.data.shape_keys else None, 1.0
    if level is None:
        return None
    # What the artist has since put on a mound or in a basin must not flatten it.
    shapes = [shape for shape in target.contents.obstacles if shape.bottom < level + HANGING]
    ground = floor.surface.heights(np.reshape([shape.centre for shape in shapes], (-1, 2)))
    on_the_flat = np.flatnonzero(np.abs(ground - level) < CLEAR_OF_GROUND)
    return Fade(floor.polygon, level, [footprint(shapes[row], base=True) for row in on_the_flat], shown)


def is_shaped(mesh: bpy.types.Mesh) -> bool:
    """Whether it has relief from a run, and the artist has left it the shape key."""
    return bool(RELIEF_ATTRIBUTE in mesh.attributes and mesh.shape_keys and mesh.shape_keys.key_blocks.find(FLAT) > 0)


class _ShapedGround(NamedTuple):
    sheet: Sheet
    flat: Floats  # (vertices,) world heights without the relief
    rises: Floats  # (vertices,) how far each lies over that
    written: Floats  # (vertices,) the map

    def level_of(self, room: Room) -> float | None:
        """That of a floor without its relief; None if the artist has sculpted it. It may have been scaled."""
        vertices = FloorFaces(self.sheet, room.floor, room.owns_its_paint).elements("POINT")
        flat, rises, written = self.flat[vertices], self.rises[vertices], self.written[vertices]
        scale = rises @ written / (written @ written) if written.any() else 1.0
        is_intact = len(flat) and np.ptp(flat) < LEVEL and np.allclose(rises, scale * written, 0, LEVEL)
        return float(flat.max()) if is_intact else None


def _read_shaped(holder: SceneObject) -> _ShapedGround:
    mesh = holder.original.data
    shaped, flat = (transformed(holder.matrix, _positions(key))[:, 2] for key in _keys(mesh))
    return _ShapedGround(read_sheet(mesh, holder.matrix), flat, shaped - flat, _written(mesh))


class Shaper:
    """Makes the mesh of an object follow its map of relief. Make it before that is written."""

    def __init__(self, obj: bpy.types.Object, matrix: Floats) -> None:
        self._obj, self._matrix = obj, matrix
        if RELIEF_ATTRIBUTE in obj.data.attributes and not is_shaped(obj.data):  # the shape is the artist's
            obj.data.attributes.remove(obj.data.attributes[RELIEF_ATTRIBUTE])
        self._before = _written(obj.data)

    def shape(self, painted: list[FloorFaces], *, is_smooth: bool) -> None:
        """The floors that were `painted`, and the ground that lots have left."""
        mesh, relief = self._obj.data, _written(self._obj.data)
        if RELIEF_ATTRIBUTE not in mesh.attributes:
            return
        if mesh.shape_keys is None:
            self._obj.shape_key_add(name="Basis")
            self._obj.shape_key_add(name=FLAT, from_mix=False).value = 0
        changed = relief != self._before
        for floor_faces in painted:
            vertices = floor_faces.elements("POINT")
            changed[vertices] = True
            if is_smooth and not self._before[vertices].any():
                _shade_smooth(mesh, floor_faces.faces)
        basis, flat = _keys(mesh)
        upward = np.linalg.pinv(self._matrix[:3, :3])[:, 2]
        shifts = (_positions(flat) + relief[:, None] * upward - _positions(basis)) * changed[:, None]
        write(mesh.attributes["position"].data, "vector", read_positions(mesh) + shifts)
        for key in mesh.shape_keys.key_blocks:
            if key != flat:
                write(key.points, "co", _positions(key) + shifts)


def _keys(mesh: bpy.types.Mesh) -> tuple[bpy.types.ShapeKey, bpy.types.ShapeKey]:
    """Those with and without the relief."""
    return mesh.shape_keys.reference_key, mesh.shape_keys.key_blocks[FLAT]


def _positions(key: bpy.types.ShapeKey) -> Floats:
    return read(key.points, "co", 3).astype(float)


def _written(mesh: bpy.types.Mesh) -> Floats:
    attribute = mesh.attributes.get(RELIEF_ATTRIBUTE)
    return read(attribute.data, "value").astype(float) if attribute else np.zeros(len(mesh.vertices))


def _shade_smooth(mesh: bpy.types.Mesh, faces: Ints) -> None:
    if attribute := mesh.attributes.get("sharp_face"):
        are_sharp = read(attribute.data, "value", 1, bool)
        are_sharp[faces] = False
        write(attribute.data, "value", are_sharp, bool)
