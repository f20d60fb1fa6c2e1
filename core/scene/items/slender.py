"""Slender objects, which are far smaller than their boxes: leaves make one bundle, and a cable joins nothing."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.graphs import connected
from ...geometry.indexing import members_of
from ...geometry.mesh import MeshInstance, merged, normals_of
from ..dimensions import TREE_HEIGHT
from ..item import Item, ItemShape, boxes_of
from .parts import PANEL

SLENDER = 0.3  # area of its skin over its diagonal squared; a leaf has 0.2, and a chair 0.7
BESIDE = 0.1  # of their length; slender objects that lie closer may be one bundle
ONE_ROOT = 0.05  # of their length, between origins that count as the same
LIKE_LENGTH = 3.0  # times as long as the other, at most
FEWEST = 5  # in a bundle; four legs may meet where chairs stand in rows
WIDEST = 2.0  # times its longest member; a wider one is a bed of plants or a fence
WOVEN = 0.6  # of their area; bundles that share more grow through each other, and are one
MOST_SLENDER = 20_000  # triangles; a denser mesh is a whole plant
CABLE = 2.0  # m long at least, from above; the arm of a lamp is shorter


def bundle_links(items: Sequence[Item]) -> Ints:
    """(n, 2) pairs of items that are of one bundle, such as the leaves of a fern or a tuft of reeds."""
    boxes = boxes_of([item.shape for item in items])
    lengths = np.hypot(2 * np.abs(boxes.half), boxes.high - boxes.low)
    outlines = boxes.polygons()
    pairs = _close_pairs(boxes, outlines, lengths, np.array([item.root.matrix[:3, 3] for item in items]))
    crowds = connected(len(items), *pairs.T)
    pairs = pairs[np.bincount(crowds)[crowds[pairs[:, 0]]] >= FEWEST]
    single = [row for row in np.unique(pairs).tolist() if len(items[row].objects) == 1]
    slender = [row for row in single if _is_slender(items[row].root.meshes, lengths[row])]
    pairs = pairs[np.isin(pairs, slender).all(1)]
    labels = connected(len(items), *pairs.T)
    bundles = [rows for rows in members_of(labels) if len(rows) >= FEWEST]
    bundles = [rows for rows in bundles if _width(outlines[rows]) < WIDEST * lengths[rows].max()]
    if not bundles:
        return np.empty((0, 2), int)
    firsts = np.array([rows[0] for rows in bundles])
    hulls = np.array([shapely.multipolygons(outlines[rows]).convex_hull for rows in bundles])
    woven = firsts[_overlapping(hulls)]
    is_level = np.abs(np.diff(boxes.low[woven])[:, 0]) < BESIDE * lengths[woven].min(1)
    return np.concatenate([pairs[np.isin(labels[pairs[:, 0]], labels[firsts])], woven[is_level]])


def _close_pairs(boxes: Boxes, outlines: shapely.Geometry, lengths: Floats, origins: Floats) -> Ints:
    """(n, 2) pairs of like length that rise side by side, or that spread from one of the (n, 3) origins."""
    a, b = shapely.STRtree(outlines).query(outlines, "dwithin", BESIDE * lengths)

    shorter, longer = np.minimum(lengths[a], lengths[b]), np.maximum(lengths[a], lengths[b])
    shared_height = np.minimum(boxes.high[a], boxes.high[b]) - np.maximum(boxes.low[a], boxes.low[b])
    is_upright = (boxes.high - boxes.low > 0.7 * lengths) & (boxes.high - boxes.low < TREE_HEIGHT)
    side_by_side = is_upright[a] & is_upright[b] & (shared_height > shorter / 2)
    # Where transforms were applied, all origins are the same, but far from their objects.
    is_rooted = shapely.dwithin(outlines, shapely.points(origins[:, :2]), 2 * BESIDE * lengths)
    from_one_root = is_rooted[a] & is_rooted[b] & (np.linalg.norm(origins[a] - origins[b], axis=1) < ONE_ROOT * shorter)
    is_close = (a != b) & (longer < LIKE_LENGTH * shorter) & (shared_height > -BESIDE * shorter)
    return np.column_stack([a, b])[is_close & (side_by_side | from_one_root)]


def _overlapping(hulls: shapely.Geometry) -> Ints:
    """(n, 2) pairs that each cover most of the other."""
    a, b = shapely.STRtree(hulls).query(hulls)
    areas = shapely.area(hulls)
    return np.column_stack([a, b])[shapely.area(hulls[a] & hulls[b]) > WOVEN * np.maximum(areas[a], areas[b])]


def _width(outlines: shapely.Geometry) -> float:
    return 2 * float(shapely.minimum_bounding_radius(shapely.multipolygons(outlines)))


def are_cabled(shapes: Sequence[ItemShape], meshes: Sequence[Sequence[MeshInstance]], pairs: Ints) -> Bools:
    """Which of (n, 2) pairs are a cable or a rail, and a bulky part that it only runs past."""
    sizes = np.array([shape.size for shape in shapes])
    lengths, widths = sizes.max(1)[pairs], sizes.min(1)[pairs[:, ::-1]]
    is_low = np.array([shape.height < TREE_HEIGHT for shape in shapes])[pairs]
    runs_past = (lengths > np.maximum(CABLE, 2 * lengths[:, ::-1])) & (widths > PANEL) & is_low
    cables = [row for row in np.unique(pairs[runs_past]).tolist() if _is_slender(meshes[row], sizes[row].max())]
    return np.any(runs_past & np.isin(pairs, cables), axis=1)


def _is_slender(meshes: Sequence[MeshInstance], length: float) -> bool:
    if sum(len(mesh.triangles) for mesh, _ in meshes) > MOST_SLENDER:
        return False
    mesh = merged(meshes)
    return bool(np.linalg.norm(normals_of(mesh.vertices[mesh.triangles]), axis=1).sum() / 2 < SLENDER * length**2)
