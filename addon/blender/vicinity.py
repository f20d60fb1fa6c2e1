"""The objects around some others, so that a job on one item need not read a whole landscape."""

from collections.abc import Collection
from typing import Any

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats, Ints
from .arrays import read, read_bounds, read_matrices
from .hierarchy import Families, world_matrix

VICINITY = 15.0  # metres; an item's parts, what rests on it and its walls are nearer
OWN_SIZES = 3  # and at least so many times its size, since the scene may not be to scale


class ObjectList(list[bpy.types.Object]):
    """Can be `read` as Blender's own collections can."""

    def foreach_get(self, name: str, values: Any) -> None:
        rows = [getattr(obj, name) for obj in self]
        values[:] = np.ravel([matrix.transposed() for matrix in rows] if name.startswith("matrix") else rows)


def objects_around(
    scene: bpy.types.Scene, given: Collection[bpy.types.Object], metres: float, also: Collection[bpy.types.Object]
) -> Any:
    """Whole hierarchies in the scene's order: of the `given` objects, of all that is near those, and of the `also`."""
    objects = scene.objects[:]
    families = Families(objects)
    members = ObjectList(member for root in set(map(_root, given)) for member in families.of(root))
    own = read_bounds(members, np.reshape([world_matrix(obj) for obj in members], (-1, 4, 4)))
    reach = np.maximum(VICINITY / metres, OWN_SIZES * (own[1] - own[0]).max(1))
    matrices = read_matrices(scene.objects)
    others = _grown(*read_bounds(scene.objects, matrices), _instanced_radii(scene.objects, objects, matrices))
    rows = _meeting(others, _grown(*own, reach))
    roots = {_root(obj) for obj in (*given, *also, *(objects[row] for row in rows))}
    wanted = {member for root in roots for member in families.of(root)}
    # Blender reads all of a scene more quickly than Python reads a good part of it.
    return scene.objects if 2 * len(wanted) > len(objects) else ObjectList(obj for obj in objects if obj in wanted)


def _root(obj: bpy.types.Object) -> bpy.types.Object:
    return _root(obj.parent) if obj.parent else obj


def _grown(lows: Floats, highs: Floats, margins: Floats) -> Floats:
    """(n, 4) bounds from above."""
    return np.hstack([lows[:, :2] - margins[:, None], highs[:, :2] + margins[:, None]])


def _meeting(bounds: Floats, others: Floats) -> Ints:
    """The rows of those (n, 4) bounds that meet any of the others."""
    low, high = np.fmin.reduce(others[:, :2], initial=np.inf), np.fmax.reduce(others[:, 2:], initial=-np.inf)
    rows = np.flatnonzero(((bounds[:, :2] <= high) & (bounds[:, 2:] >= low)).all(1))
    return rows[np.unique(shapely.STRtree(shapely.box(*others.T)).query(shapely.box(*bounds[rows].T))[0])]


def _instanced_radii(collection: Any, objects: list[bpy.types.Object], matrices: Floats) -> Floats:
    """How far from its origin each object may show a collection, which Blender's bounds leave out."""
    radii, known = np.zeros(len(objects)), dict[bpy.types.Collection | None, float]({None: 0.0})

    def radius(shown: Any) -> float:
        if shown not in known:
            known[shown], held = 0.0, ObjectList(shown.all_objects)
            ends = np.vstack(read_bounds(held, np.reshape([world_matrix(obj) for obj in held], (-1, 4, 4))))
            inner = max((radius(obj.instance_collection) * max(map(abs, obj.scale)) for obj in held), default=0)
            known[shown] = float(np.linalg.norm(ends - shown.instance_offset, axis=1).max(initial=0)) + inner
        return known[shown]

    for row in np.flatnonzero(read(collection, "is_instancer", dtype=bool)):
        radii[row] = radius(objects[row].instance_collection)
    return radii * np.linalg.norm(matrices[:, :3, :3], axis=1).max(1, initial=0)
