"""Copies of a mesh that should keep its style: the same surface saved another way, or reworked by a modifier."""

import numpy as np

from likewise.core.style.clean_mesh import clean_mesh
from likewise.core.style.facets import find_facets
from likewise.core.style.patches import turned
from likewise.core.style.samples import sample

from .sets import MeshArrays

# Each reworking's modifier, its settings, the least and most triangles that it suits, and the least `smoothness`.
# Halving a mesh of a few hundred triangles, or melting a hard-edged one, gives another style, not the same one again.
REWORKINGS: dict[str, tuple[str, dict[str, float], int, float, float]] = {
    "decimated": ("DECIMATE", {"ratio": 0.5}, 2000, np.inf, 0.0),
    "smoothed": ("SUBSURF", {"levels": 1}, 3000, 20_000, 0.7),
    "remeshed": ("REMESH", {"voxel_size": 1 / 128}, 3000, np.inf, 0.7),
}


def subdivided(mesh: MeshArrays) -> MeshArrays:
    """Each triangle as four, unwelded."""
    corners = mesh[0][mesh[1]]
    six = np.concatenate([corners, (corners + np.roll(corners, -1, axis=1)) / 2], axis=1)
    vertices = six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def disguised(mesh: MeshArrays, rng: np.random.Generator) -> MeshArrays:
    """The same surface retriangulated, unwelded, shuffled, partly flipped, turned, scaled, moved and in float32."""
    vertices, triangles = subdivided((mesh[0].astype(float), mesh[1]))
    triangles = rng.permuted(rng.permutation(triangles), axis=1)
    vertices = turned(vertices, rng.uniform(0, 2 * np.pi, 1)) + rng.normal(size=3) * np.ptp(vertices, axis=0).max()
    return (vertices * 10 ** rng.uniform(-2, 2)).astype(np.float32), triangles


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
