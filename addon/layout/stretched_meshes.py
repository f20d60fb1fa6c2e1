"""Gives a copy of another length, such as a worktop or a rail, meshes of its own. The originals are only read."""

from collections.abc import Hashable, Sequence
from functools import cache

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.transforms import transformed
from ...core.layout.stretch import Stretch, stretched
from ...core.scene.item import Item, boxes_of
from ..blender.arrays import read, write
from ..blender.made import mesh_content
from ..blender.unseen import evaluated_apart
from .clump_meshes import ClumpModels
from .edits import start_matrix
from .models import Models
from .originals import Originals
from .stretched_arrays import array_along, stretch_array

# These dress a mesh of any length alike, so a stretched copy keeps them. With any other it gets the finished mesh.
DRESSING = {"BEVEL", "EDGE_SPLIT", "SOLIDIFY", "SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL"}
DECIMALS = 5  # of a unit, to which vertices are rounded, so that equal lengths give equal meshes


def can_stretch(item: Item) -> bool:
    """Not a light, nor what shows instances, which have no vertices of their own to move."""
    shown = [obj for obj in item.objects if obj.meshes and not obj.hidden]
    return bool(shown) and all(obj.type in ("MESH", "CURVE") and len(obj.meshes) == 1 for obj in shown)


class StretchedModels:
    """The models that are duplicated in place of an item's own objects."""

    def __init__(self, originals: Originals, clumps: ClumpModels, models: Models) -> None:
        self._originals, self._clumps, self._models = originals, clumps, models
        self._meshes: dict[Hashable, list[bpy.types.Mesh]] = {}  # by `_likeness`
        self._finished_meshes: dict[Hashable, bpy.types.Mesh] = {}  # by their content
        self._finished = cache(self._new_finished)
        self.of = cache(self._stretched)

    def _stretched(self, item: Item, stretches: Sequence[Stretch]) -> dict[bpy.types.Object, bpy.types.Object]:
        """By source. The panels along one side of a fence are many items, but only the first needs the work."""
        known = self._models.meshes  # asked for before any new mesh exists
        sources = [obj.original for obj in item.objects if obj.meshes and not obj.hidden]
        matrices = [self.to_metres(item, source) for source in sources]
        is_one = len(sources) == len(stretches) == 1 and not item.clumps
        is_array = is_one and _is_plain(sources[0], DRESSING | {"ARRAY"})
        is_array = is_array and array_along(sources[0], matrices[0], stretches[0]) is not None
        plain = sources if is_array else [self._plain(item, source) for source in sources]
        models = [self._models.add(each.copy()) for each in plain]
        likeness = object() if is_array or len(stretches) > 1 else _likeness(plain, matrices, stretches[0])
        if likeness not in self._meshes:
            for model in models:
                self._give_own_data(model)
            if is_array:
                length = 2 * boxes_of([item.shape]).reach(stretches[0].axis)[0]
                stretch_array(models[0], matrices[0], stretches[0], length)
            else:
                _stretch_meshes([model.data for model in models], matrices, stretches)
            self._meshes[likeness] = [known.setdefault(mesh_content(model), model.data) for model in models]
        for model, mesh in zip(models, self._meshes[likeness], strict=True):
            model.data = mesh
        return dict(zip(sources, models, strict=True))

    def to_metres(self, item: Item, source: bpy.types.Object) -> Floats:
        """The (4, 4) matrix from a model's own coordinates to the example's world, in metres."""
        matrix = start_matrix(item, source, self._originals.stances.of(source).matrix)
        return np.diag([*[self._originals.reader.metres] * 3, 1]) @ matrix

    def with_own_mesh(self, item: Item, source: bpy.types.Object) -> bpy.types.Object:
        return self.with_own_data(self._plain(item, source))

    def with_own_data(self, source: bpy.types.Object) -> bpy.types.Object:
        return self._give_own_data(self._models.add(source.copy()))

    def _give_own_data(self, model: bpy.types.Object) -> bpy.types.Object:
        model.data = self._models.keep(model.data.copy())
        model.data.use_fake_user = False
        return model

    def _plain(self, item: Item, source: bpy.types.Object) -> bpy.types.Object:
        """An object that looks as the source does, and whose vertices can simply be moved."""
        plain = self._clumps.model(source, item.clumps[source]) if source in item.clumps else source
        return plain if _is_plain(plain, DRESSING) else self._finished(source)

    def _new_finished(self, source: bpy.types.Object) -> bpy.types.Object:
        """A mesh object that looks as the source does with its modifiers, and has its properties."""
        with evaluated_apart(self._originals.reader.scene, [source]) as (depsgraph, (stand_in,)):
            evaluated = stand_in.evaluated_get(depsgraph)
            mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph)
        self._models.keep(mesh)
        if source.type == "MESH":
            model = self._models.add(source.copy())
            model.data = mesh
            model.modifiers.clear()
        else:
            model = self._models.add(bpy.data.objects.new(source.name, mesh))
            model.id_properties_ensure().update(source.id_properties_ensure())
        model.data = self._finished_meshes.setdefault(mesh_content(model), mesh)
        return model


def _is_plain(obj: bpy.types.Object, modifiers: set[str]) -> bool:
    return obj.type == "MESH" and not obj.data.shape_keys and all(each.type in modifiers for each in obj.modifiers)


def _stretch_meshes(meshes: list[bpy.types.Mesh], matrices: list[Floats], stretches: Sequence[Stretch]) -> None:
    """The parts of an item are stretched as one, so that they still meet."""
    before = [transformed(matrix, read(mesh.vertices, "co", 3)) for matrix, mesh in zip(matrices, meshes, strict=True)]
    after = np.split(stretched(np.concatenate(before), stretches), np.cumsum([len(each) for each in before]))
    for mesh, matrix, vertices in zip(meshes, matrices, after, strict=False):
        write(mesh.vertices, "co", transformed(np.linalg.pinv(matrix), vertices).round(DECIMALS) + 0.0, np.float32)
        mesh.update()


def _likeness(objects: list[bpy.types.Object], matrices: list[Floats], stretch: Stretch) -> Hashable:
    """Equal for linked duplicates that are stretched alike, wherever they stand."""
    own = [(matrix[0] + 1j * matrix[1] - [0, 0, 0, stretch.origin]) / stretch.axis for matrix in matrices]
    numbers = np.hstack([*own, *(matrix[2, :3] for matrix in matrices), stretch.stations, stretch.shifts])
    rounded = (numbers.round(DECIMALS - 1) + 0.0).tobytes()
    return *(obj.data for obj in objects), rounded, stretch.reach, stretch.slope, stretch.skews
