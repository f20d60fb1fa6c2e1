"""Reads where objects stand, in a form that outlasts Apply Transforms and Set Origin."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.stances import Landmarks, Stance, origin_change, same
from .hierarchy import local_matrix, rest_matrix, world_matrix
from .layout_types import UNMOVED, CopyEntry

MOST_LANDMARKS = 8
NO_LANDMARKS = Landmarks(0, np.empty((0, 3)), np.zeros(3))


class Stances:
    """Linked duplicates share their landmarks. Valid until the scene changes."""

    def __init__(self) -> None:
        self._stances: dict[bpy.types.Object, Stance] = {}
        self._landmarks: dict[Any, Landmarks] = {None: NO_LANDMARKS}

    def of(self, obj: bpy.types.Object, *, is_child: bool = False) -> Stance:
        """In the world, before its constraints; or on its parent."""
        if is_child:
            return Stance(np.array(local_matrix(obj), float), NO_LANDMARKS)
        if obj not in self._stances:
            if obj.data not in self._landmarks:
                self._landmarks[obj.data] = _landmarks_of(obj)
            self._stances[obj] = Stance(np.array(rest_matrix(obj), float), self._landmarks[obj.data])
        return self._stances[obj]


def floor_stance(obj: bpy.types.Object) -> Stance:
    return Stance(np.array(world_matrix(obj), float), _landmarks_of(obj))


def offset_now(entry: CopyEntry, stances: Stances) -> Floats:
    """An entry's `offset`, after whatever has happened to the origins of its copy and its source."""
    if entry.is_child or entry.source is None:
        return entry.offset
    source, copy = stances.of(entry.source), stances.of(entry.copy)
    if entry.copy.data == entry.source.data and entry.offset is UNMOVED:
        # Set Origin on the source alone shifts the mesh of every copy.
        is_shifted = not same(source.matrix, entry.source_stance.matrix) and same(copy.matrix, entry.stance.matrix)
        return _shared(np.linalg.pinv(origin_change(entry.source_stance, source))) if is_shifted else UNMOVED
    of_source = origin_change(entry.source_stance, source)
    if entry.key.clump:  # a clump has an origin of its own, and only its axes are the source's
        of_source[:3, 3] = 0
    return _shared(origin_change(entry.stance, copy) @ entry.offset @ np.linalg.pinv(of_source))


def _shared(offset: Floats) -> Floats:
    return UNMOVED if np.allclose(offset, UNMOVED, atol=1e-6) else offset


def _landmarks_of(obj: bpy.types.Object) -> Landmarks:
    vertices = _vertices_of(obj)
    total = len(vertices)
    count = min(total, MOST_LANDMARKS)
    points = [vertices[step * (total - 1) // max(count - 1, 1)].co[:3] for step in range(count)]
    corners = obj.bound_box
    return Landmarks(total, np.reshape(points, (-1, 3)), np.add(corners[0][:], corners[6][:]) / 2)


def _vertices_of(obj: bpy.types.Object) -> Sequence[Any]:
    if obj.type == "MESH":
        return obj.data.vertices
    if obj.type == "CURVE" and obj.data.splines:
        return obj.data.splines[0].bezier_points or obj.data.splines[0].points
    return ()
