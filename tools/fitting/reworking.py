"""Meshes reworked by a modifier, which should keep their style."""

import numpy as np

from likewise.core.style.clean_mesh import clean_mesh
from likewise.core.style.facets import find_facets
from likewise.core.style.samples import sample

from ..fixtures.furniture_sets import MeshArrays

# Each reworking's modifier, its settings, the least and most triangles that it suits, and the least `smoothness`.
# Halving a mesh of a few hundred triangles, or melting a hard-edged one, gives another style, not the same one again.
REWORKINGS: dict[str, tuple[str, dict[str, float], int, float, float]] = {
    "decimated": ("DECIMATE", {"ratio": 0.5}, 2000, np.inf, 0.0),
    "smoothed": ("SUBSURF", {"levels": 1}, 3000, 20_000, 0.7),
    "remeshed": ("REMESH", {"voxel_size": 1 / 128}, 3000, np.inf, 0.7),
}


def smoothness(mesh: MeshArrays) -> float:
    """The share of the creases' length that bends by less than 30 degrees."""
    cleaned = clean_mesh(*mesh)
    creases = find_facets(cleaned, sample(cleaned))[2]
    return float(creases.lengths @ (np.abs(creases.bends) < np.radians(30)) / (creases.lengths.sum() + 1e-9))


def reworked(mesh: MeshArrays, how: str) -> MeshArrays | None:
    """The mesh after one of REWORKINGS, or None where that does not suit it."""
    import bpy  # isort: skip  # bmesh exists only once bpy is loaded
    import bmesh

    modifier_type, settings, least, most, smooth = REWORKINGS[how]
    if not least <= len(mesh[1]) <= most or smoothness(mesh) < smooth:
        return None
    data = bpy.data.meshes.new(how)
    data.from_pydata((mesh[0] / np.ptp(mesh[0], axis=0).max()).tolist(), [], mesh[1].tolist())
    editable = bmesh.new()
    editable.from_mesh(data)
    bmesh.ops.remove_doubles(editable, verts=editable.verts, dist=1e-5)
    bmesh.ops.join_triangles(editable, faces=editable.faces, angle_face_threshold=0.7, angle_shape_threshold=0.7)
    editable.to_mesh(data)
    editable.free()
    holder = bpy.data.objects.new(how, data)
    bpy.context.scene.collection.objects.link(holder)
    modifier = holder.modifiers.new(how, modifier_type)
    for name, value in settings.items():
        setattr(modifier, name, value)
    result = holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    vertices, triangles = (
        np.empty((len(result.vertices), 3), np.float32),
        np.empty((len(result.loop_triangles), 3), np.int32),
    )
    result.vertices.foreach_get("co", vertices.ravel())
    result.loop_triangles.foreach_get("vertices", triangles.ravel())
    bpy.data.batch_remove([holder, data])
    return (vertices, triangles) if len(triangles) else None
