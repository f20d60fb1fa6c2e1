"""Gives a target what shows its paint: the example's material, UV maps and scatterers, each unless it has its own."""

import zlib

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.transforms import rotation
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.sheet import Sheet
from ...core.maps.uv_projection import in_frame
from ...core.scene.floor import own_axis
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.arrays import read, write
from ..blender.journal import Journal
from ..blender.maps import FACE_MATERIALS
from ..blender.paint_records import PaintRecord
from .baking import MOST_UV_MAPS, UV_NAME
from .hair import ExampleHair
from .provenance import CHANNEL_WEIGHTS
from .reading import ExamplePaint
from .scattering import ExampleScatterers, Scattering

TILED_UVS = "Like Example"  # the name of the UV map that is added beside a target's own
UV_ROUNDING = 1e-5  # of the largest checksum


class ExampleLook:
    def __init__(self, example: Room, paint: ExamplePaint) -> None:
        self.material, self.uvs = paint.main_material, paint.uvs
        self.rendered_uvs = next((layer.name for layer in paint.obj.data.uv_layers if layer.active_render), "")
        self.scatterers = ExampleScatterers(paint)
        self.hair = ExampleHair(paint.obj, example.contents.enclosure.index)

    @property
    def is_bare(self) -> bool:
        return self.material is None and not self.scatterers.modifiers and not self.hair.grown


class Look:
    """That of the object which holds the paint of some floors, once their maps are written. The mesh, and with it the
    `record`, is the caller's to restore.
    """

    def __init__(
        self,
        example: ExampleLook,
        holder: SceneObject,
        sheet: Sheet,
        faces_of: dict[Room, FloorFaces],
        record: PaintRecord,
    ) -> None:
        self._example, self._holder, self._sheet, self._faces_of = example, holder, sheet, faces_of
        self._obj, self._record = holder.original, record
        self._is_shared = not all(room.is_alone and holder in room.floor_objects for room in faces_of)
        self.notes: list[str] = []

    def commit(self, journal: Journal) -> None:
        self._give_material(journal)
        self._give_uvs()
        faces = np.flatnonzero(self._sheet.shadows) if self._is_shared else next(iter(self._faces_of.values())).faces
        scattering = Scattering(self._example.scatterers, self._obj, self._sheet, faces, self._is_shared)
        scattering.commit(journal)
        self.notes += scattering.notes
        if not self._is_shared:
            self.notes += self._example.hair.give(self._obj, journal)

    def _give_material(self, journal: Journal) -> None:
        """To an object that has none, or still has that of an earlier run. Materials by face are a map."""
        material, slots = self._example.material, self._obj.material_slots
        if material is None or FACE_MATERIALS in self._record.constants:
            return
        held = [slot.material for slot in slots]
        if any(held) and (held[0] is None or held[0] != self._record.material):
            return
        if not held:
            self._obj.data.materials.append(material)
        elif slots[0].link == "OBJECT":
            journal.set(slots[0], "material", material)
        else:
            self._obj.data.materials[0] = material
        self._record.material = material

    def _give_uvs(self) -> None:
        """To an object that has none but those of earlier runs."""
        mesh, rendered = self._obj.data, self._example.rendered_uvs
        own = [layer.name for layer in mesh.uv_layers if not layer.name.startswith(UV_NAME)]
        own = [name for name in own if not _are_as_given(mesh, name)]
        points = self._points()[self._sheet.corners]
        for name, projection in self._example.uvs.items():
            if name not in own and (name in mesh.uv_layers or not own):
                self._write_uvs(name, projection.uvs(points), is_rendered=name == rendered)
        # A new plane has UVs that nobody chose, and on which a texture would be stretched over the whole floor.
        is_retouched = TILED_UVS in own or any(_checksum_name(name) in mesh.attributes for name in own)
        if own and not is_retouched and rendered in self._example.uvs and self._shows_the_examples_images():
            self._write_uvs(TILED_UVS, self._example.uvs[rendered].uvs(points), is_rendered=True)

    def _shows_the_examples_images(self) -> bool:
        """Whether all of its materials are the example's, and one has an image texture."""
        held = {slot.material for slot in self._obj.material_slots} - {None}
        trees = [material.node_tree for material in held if material.node_tree]
        is_textured = any(node.type == "TEX_IMAGE" for tree in trees for node in tree.nodes)
        return is_textured and held <= {self._record.material, *self._record.materials.values()}

    def _write_uvs(self, name: str, uvs: Floats, *, is_rendered: bool) -> None:
        mesh = self._obj.data
        if name not in mesh.uv_layers:
            if name in mesh.attributes or len(mesh.uv_layers) >= MOST_UV_MAPS:
                self.notes.append(f"The UV map '{name}' was left out: '{self._obj.name}' has no room for it.")
                return
            layer = mesh.uv_layers.new(name=name, do_init=False)
            if is_rendered:
                layer.active = layer.active_render = True
        write(mesh.uv_layers[name].uv, "vector", uvs)
        key = _checksum_name(name)
        write((mesh.attributes.get(key) or mesh.attributes.new(key, "FLOAT", "CORNER")).data, "value", _checksums(uvs))

    def _points(self) -> Floats:
        """The (n, 2) vertices in the floor's frame or, if they are shared, in one that no choice of targets changes."""
        points, matrix = self._sheet.positions[:, :2], self._holder.matrix
        if self._is_shared:
            return (points - matrix[:2, 3]) @ rotation(own_axis(matrix, is_mirrored=self._holder.is_mirrored))
        return in_frame(next(iter(self._faces_of)).floor, points)


def _are_as_given(mesh: bpy.types.Mesh, name: str) -> bool:
    """Whether a UV map is as a run wrote it. Its checksums follow it through any edit of the mesh."""
    stored = mesh.attributes.get(_checksum_name(name))
    if stored is None:
        return False
    found = _checksums(read(mesh.uv_layers[name].uv, "vector", 2))
    return bool(np.allclose(read(stored.data, "value"), found, 0, UV_ROUNDING * (1 + np.abs(found).max())))


def _checksums(uvs: Floats) -> Floats:
    return uvs @ CHANNEL_WEIGHTS[:2]


def _checksum_name(name: str) -> str:
    return f".likewise {zlib.crc32(name.encode()):08x} uv"
