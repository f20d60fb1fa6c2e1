"""Splits one mesh of many separate items, such as all the trees of a park, into its clumps."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.graphs import connected
from ...geometry.indexing import members_of, renumbered
from ...geometry.mesh import Mesh, MeshInstance, coincident, compact, components_of, merged, triangle_bounds
from ...geometry.surface import Surface
from ...geometry.transforms import transformed
from ..dimensions import CROWN, FINISH_HEIGHT, TRUNK
from ..item import Item, ItemShape
from ..objects import Clump, Marks, SceneObject
from .index import SceneIndex
from .joined_furniture import furniture_in

MOST_USES = 2  # a mesh that is used more often is an asset, and is not split
SPREAD = 1.2  # m; nor is a smaller mesh
APART = 0.3  # m; components that lie closer, seen from above, are one clump
MOST_CELLS = 1500  # across the raster on which they are found
LARGEST = 0.45  # of the mesh; a longer clump makes it a fence, a single item or the furniture of one room
CRUMB = 0.03  # m
ROOTED = 0.4  # m above the ground, within which a trunk begins
ALIKE = 4  # decimals, so that clumps which were once duplicates are alike again
GROVE = 2.5  # m; no smaller clump holds two trees


def clumps_among(items: Sequence[Item], index: SceneIndex, surface: Surface) -> dict[Item, list[SceneObject]]:
    """Those items that are really one mesh of several, with their clumps."""
    uses = Counter(item.shape.key for item in items)
    rare = [item for item in items if uses[item.shape.key] <= MOST_USES]
    found = {item: clumps_of(_only_mesh(item), item.shape, index, surface) for item in rare}
    wholes = [clumps[0].whole for clumps in found.values() if clumps]
    for item in rare:
        if item.shape.height <= FINISH_HEIGHT and any(_is_layer_of(_only_mesh(item), whole) for whole in wholes):
            found[item] = index.once(_split, _only_mesh(item), shape=item.shape, surface=surface)
    return {item: clumps for item, clumps in found.items() if clumps}


def _is_layer_of(flat: SceneObject, whole: SceneObject) -> bool:
    """Whether a flat mesh, which would pass for paving, holds the tops or the feet of the clumps of another."""
    is_within = (flat.low[:2] > whole.low[:2] - APART).all() and (flat.high[:2] < whole.high[:2] + APART).all()
    return bool(is_within and flat.span > whole.span / 2 and np.allclose(flat.matrix, whole.matrix))


def _only_mesh(item: Item) -> SceneObject:
    """The root, or the mesh at the end of a plain chain of empties, as an import makes."""
    *parents, last = item.objects
    is_chain = all(obj.type == "EMPTY" and len(obj.children) == 1 for obj in parents)
    return last if is_chain and not any(obj.meshes or any(obj.marks) for obj in parents) else item.root


def rejoined_clumps(objects: Sequence[SceneObject]) -> list[SceneObject]:
    """The objects of one item, with all clumps of a mesh as one. If that leaves nothing out, it is the mesh itself."""
    by_whole = defaultdict(list)
    for obj in objects:
        by_whole[obj.whole].append(obj)
    return [own[0] if len(own) == 1 else _united(whole, own) for whole, own in by_whole.items()]


def _united(whole: SceneObject, clumps: list[SceneObject]) -> SceneObject:
    triangles = np.sort(np.concatenate([obj.clump.triangles for obj in clumps if obj.clump]))
    return whole if len(triangles) == len(whole.meshes[0].mesh.triangles) else clump_object(whole, triangles)


def clumps_of(obj: SceneObject, shape: ItemShape, index: SceneIndex, surface: Surface) -> list[SceneObject]:
    """An object for each clump of one mesh; none if it is one item, or if the artist has said what it is."""
    return index.once(_split, obj, shape=shape, surface=surface) if shape.height > FINISH_HEIGHT else []


def _split(obj: SceneObject, shape: ItemShape, surface: Surface) -> list[SceneObject]:
    is_plain = obj.is_one_mesh and not (obj.children or obj.mark or obj.clump)
    stands_on_one_foot = shape.base is not None and shape.base.length < shape.size.max()
    if shape.size.max() <= SPREAD or not is_plain or stands_on_one_foot:
        return []
    labels = find_clumps(merged(obj.meshes), surface)
    return [] if labels is None else [clump_object(obj, triangles) for triangles in members_of(labels)]


def clump_object(whole: SceneObject, triangles: Ints) -> SceneObject:
    """With its origin under its middle."""
    mesh = whole.meshes[0].mesh
    used, corners = compact(mesh.triangles[triangles], len(mesh.vertices))
    points = transformed(whole.matrix, mesh.vertices[used])
    low, high = points.min(0), points.max(0)
    matrix = whole.matrix.copy()
    matrix[:3, 3] = [*(low + high)[:2] / 2, low[2]]
    origin: Any = np.linalg.pinv(matrix[:3, :3]) @ (matrix[:3, 3] - whole.matrix[:3, 3])
    marks, clump = Marks(role=whole.marks.role), Clump(whole, triangles, origin)
    obj = SceneObject(whole.name, matrix, low, high, original=whole.original, marks=marks, clump=clump)
    obj.meshes = (MeshInstance(Mesh((mesh.vertices[used] - origin).round(ALIKE) + 0.0, corners), matrix),)
    return obj


def find_clumps(mesh: Mesh, surface: Surface) -> Ints | None:
    """The clump of each triangle of a mesh in world metres, numbered in the mesh's order; None if it is one item."""
    if len(mesh.triangles) < 2:
        return None
    extent = np.ptp(mesh.box[:, :2], axis=0)
    if extent.max() < GROVE and _is_unbroken(mesh, int(extent.argmax())):
        return None
    components, low, high = components_with_bounds(mesh)
    if not components.any():
        return None
    clumps, is_grove = _clusters(low[:, :2], high[:, :2]), False
    furniture = furniture_in(mesh, components, low, high, surface) if _has_long_clump(clumps, low, high) else None
    if furniture is not None:
        return renumbered(furniture[components]) if furniture.any() else None
    for members in members_of(clumps):
        if len(members) > 1 and (high[members, :2].max(0) - low[members, :2].min(0)).max() > GROVE:
            trees = _trees(low[members], high[members], surface)
            is_grove |= bool(trees.any())
            clumps[members] = np.where(trees > 0, clumps.max() + trees, clumps[members])
    clumps = _without_crumbs(renumbered(clumps), low, high)
    if _has_long_clump(clumps, low, high) and not is_grove:
        return None
    return renumbered(clumps[components]) if clumps.any() else None


def components_with_bounds(mesh: Mesh) -> tuple[Ints, Floats, Floats]:
    """The component of each triangle, and (n, 3) lows and highs around the components."""
    low, high = triangle_bounds(mesh)
    components = renumbered(components_of(coincident(mesh.vertices)[mesh.triangles], len(mesh.vertices)))
    return components, *_bounds_by_label(components, low.T, high.T)


def _has_long_clump(clumps: Ints, low: Floats, high: Floats) -> bool:
    starts, ends = _bounds_by_label(clumps, low[:, :2], high[:, :2])
    return bool((ends - starts).max() > LARGEST * (ends.max(0) - starts.min(0)).max())


def _is_unbroken(mesh: Mesh, axis: int) -> bool:
    """Whether triangles cover the mesh's whole length, as in most furniture. It spares the search for components."""
    a, b, c = mesh.vertices[:, axis][mesh.triangles.T]
    starts, ends = np.sort(np.minimum(np.minimum(a, b), c)), np.sort(np.maximum(np.maximum(a, b), c))
    return bool((starts[1:] - ends[:-1] < APART / 2).all())


def _bounds_by_label(labels: Ints, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    order, counts = np.argsort(labels, kind="stable"), np.bincount(labels)
    starts = np.cumsum(counts) - counts
    return np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)


def _clusters(low: Floats, high: Floats) -> Ints:
    """Labels for (n, 2) boxes, equal for those that come close. A raster copes with a million loose leaves."""
    from scipy import ndimage

    origin = low.min(0) - APART
    cell = max(APART / 6, float((high.max(0) - origin).max()) / MOST_CELLS)
    reach = max(APART / 2 - cell, 0)
    (x0, y0), (x1, y1) = (
        ((low - reach - origin) / cell).astype(int).T,
        ((high + reach - origin) / cell).astype(int).T + 1,
    )
    steps = np.zeros((x1.max() + 1, y1.max() + 1), np.int32)
    for x, y, sign in ((x0, y0, 1), (x1, y0, -1), (x0, y1, -1), (x1, y1, 1)):
        np.add.at(steps, (x, y), sign)
    return renumbered(ndimage.label(steps.cumsum(0).cumsum(1) > 0)[0][x0, y0])


def _trees(low: Floats, high: Floats, surface: Surface) -> Ints:
    """Labels for the components of plants whose crowns touch, by the nearest trunk; all 0 if they are no plants."""
    from scipy.spatial import cKDTree

    whole, centres = np.zeros(len(low), int), (low + high)[:, :2] / 2
    level = surface.heights(centres)
    is_rooted = low[:, 2] < level + ROOTED
    trunks = np.flatnonzero(is_rooted & (high[:, 2] > level + TRUNK))
    if len(trunks) < 2:
        return whole
    stands = connected(len(trunks), *cKDTree(centres[trunks]).query_pairs(CROWN, output_type="ndarray").T)
    offsets, nearest = cKDTree(centres[trunks]).query(centres)
    trees = stands[nearest]
    undergrowth = is_rooted & (offsets > CROWN) & (high[:, 2] <= level + TRUNK)
    starts, ends = _bounds_by_label(trees[~undergrowth], low[~undergrowth], high[~undergrowth])
    widths = (ends - starts)[:, :2]
    leans = np.hypot(*((starts + ends)[stands, :2] / 2 - centres[trunks]).T) / widths[stands].max(1)
    is_tree = (widths.min(1) > np.maximum(CROWN, widths.max(1) / 2))[stands] & (leans < 0.25)
    if is_tree.mean() < 0.8 or (ends[:, 2] - starts[:, 2]).max() < 2 * TRUNK:
        return whole
    if undergrowth.any():
        trees[undergrowth] = stands.max() + 1 + _clusters(low[undergrowth, :2], high[undergrowth, :2])
    return trees


def _without_crumbs(clumps: Ints, low: Floats, high: Floats) -> Ints:
    """Stray faces go with the nearest clump."""
    from scipy.spatial import cKDTree

    starts, ends = _bounds_by_label(clumps, low, high)
    real = np.flatnonzero((ends - starts).max(1) > CRUMB)
    if len(real) in (0, len(starts)):
        return clumps
    centres = (starts + ends) / 2
    return renumbered(cKDTree(centres[real]).query(centres)[1][clumps])
