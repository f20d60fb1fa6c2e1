"""Which elements of a map hold Likewise's paint, for which lot, and what lay beneath it.

This is kept in hidden float attributes. They stay with their elements when the mesh is moved, edited or duplicated,
and Blender interpolates them as it does the paint.
"""

import zlib
from collections.abc import Callable, Collection

import bpy
import numpy as np
import shapely

from ...core.arrays import Bools, Floats, Ints
from ...core.geometry.indexing import members_of
from ...core.maps.floor_faces import HAIR
from ..blender.arrays import ATTRIBUTE_TYPES, read, write
from ..blender.maps import Map
from .mesh_paint import Values

OWN_FLOOR = 0  # in place of a lot's number, where the painted mesh is the floor itself
LOT_NUMBERS = 2**20  # single precision keeps a smaller number whole through interpolation
# A checksum is a weighted sum of the channels, so that it still holds between two vertices. It is 0 for no paint.
CHANNEL_WEIGHTS = np.array([1.0, 0.618034, 0.414214, 0.732051], np.float32)
ROUNDING = 1e-6  # of a checksum


class Provenance:
    """That of one map of a mesh. Its columns are the checksum, the lot, and each channel of what lay beneath.

    A column that is the same wherever it matters takes no attribute: it is one of the `constants`, which are None for
    a map that Likewise has not written. `meaning` turns values into what is summed.
    """

    def __init__(self, mesh: bpy.types.Mesh, paint_map: Map, count: int, constants: list[float] | None) -> None:
        self._map = paint_map
        self.meaning: Callable[[Values], Values] = np.asarray
        attributes = [mesh.attributes.get(name) if constants else None for name in _attribute_names(paint_map)]
        self._checksums, self._lots, *self._beneath = (
            read(attribute.data, "value") if attribute else np.full(count, constant, np.float32)
            for attribute, constant in zip(attributes, constants or [0.0] * len(attributes), strict=True)
        )

    def is_written(self, elements: Ints) -> Bools:
        """Whether Likewise has painted each, whatever became of it."""
        return self._checksums[elements] != 0

    def is_ours(self, elements: Ints, values: Values) -> Bools:
        """Whether each still holds what Likewise painted. `values` are those of the whole map."""
        stored = self._checksums[elements]
        return (stored != 0) & (np.abs(stored - self._checksum(elements, values)) <= ROUNDING * (1 + np.abs(stored)))

    def labels(self) -> Ints:
        """For a map of whole numbers from 0: what each element meant when it was painted, or -1."""
        return self._checksums.astype(np.int32) - 1

    def painted_for(self, lots: Collection[int]) -> tuple[Ints, Ints]:
        """The elements that were painted for any of some lots, and the number of each one's lot."""
        written = np.flatnonzero(self._checksums) if lots else np.empty(0, int)
        numbers = self._lots[written].round().astype(np.int32)
        wanted = np.isin(numbers, list(lots))
        return written[wanted], numbers[wanted]

    def note_beneath(self, elements: Ints, beneath: Values) -> None:
        """Remember the (n, channels) values that some elements had before Likewise painted them."""
        for column, channel in zip(self._beneath, beneath.T, strict=True):
            column[elements] = channel

    def renumber_beneath(self, numbers: Ints) -> None:
        """For a map of whole numbers from 0: the new number for each old one."""
        self._beneath[0][:] = numbers.take(self._beneath[0].astype(int), mode="clip")

    def withdraw(self, elements: Ints, values: Values) -> Ints:
        """Put back into `values` what lay beneath, except where the artist has painted since. Returns where it did."""
        ours = elements[self.is_ours(elements, values)]
        values[ours] = np.column_stack([column[ours] for column in self._beneath])
        self._checksums[elements] = 0
        return ours

    def sign(self, elements: Ints, values: Values, lot: int) -> None:
        """Take the map's values at some elements as Likewise's."""
        self._lots[elements] = lot
        self._checksums[elements] = self._checksum(elements, values)

    def store(self, mesh: bpy.types.Mesh) -> list[float]:
        """Returns the constants."""
        written = self._checksums != 0
        under_lots = written & (self._lots != OWN_FLOOR)
        columns = [(self._checksums, slice(None)), (self._lots, written), *((c, under_lots) for c in self._beneath)]
        constants = []
        for name, (column, matters) in zip(_attribute_names(self._map), columns, strict=True):
            values = column[matters]
            is_constant = bool((values == values[:1]).all())
            constants.append(float(values[0]) if is_constant and len(values) else 0.0)
            if is_constant:
                _remove_attribute(mesh, name)
            else:
                attribute = mesh.attributes.get(name) or mesh.attributes.new(name, "FLOAT", self._map.domain)
                write(attribute.data, "value", column)
        return constants

    def _checksum(self, elements: Ints, values: Values) -> Values:
        """The lot adds less than a half, so `labels` can round it away."""
        summed = self.meaning(values.take(elements, axis=0)).astype(np.float32, copy=False)
        return 1 + self._lots[elements] / (2 * LOT_NUMBERS) + summed @ CHANNEL_WEIGHTS[: summed.shape[1]]


def strays(points: Floats, lots: Ints, grounds: dict[int, shapely.Geometry]) -> Bools:
    """Which of (n, 2) points, each painted for a lot, lie off that lot's ground."""
    are_off = np.zeros(len(points), bool)
    numbers, labels = np.unique(lots, return_inverse=True)
    for number, rows in zip(numbers.tolist(), members_of(labels), strict=False):
        ground = grounds[number].buffer(2 * HAIR * grounds[number].area ** 0.5)
        are_off[rows] = ~shapely.intersects_xy(ground, *points[rows].T)
    return are_off


def remove_provenance(mesh: bpy.types.Mesh, paint_map: Map) -> None:
    for name in _attribute_names(paint_map):
        _remove_attribute(mesh, name)


def _attribute_names(paint_map: Map) -> list[str]:
    """Blender hides a name that begins with a dot. A map's own name may be too long to be a part of it."""
    key, (_, channels, _) = zlib.crc32(" ".join(paint_map).encode()), ATTRIBUTE_TYPES[paint_map.data_type]
    return [f".likewise {key:08x} {column}" for column in range(2 + channels)]


def _remove_attribute(mesh: bpy.types.Mesh, name: str) -> None:
    if name in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[name])
