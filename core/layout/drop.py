"""Lifts motions of the plane onto the target's surface."""

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.plane import Motions, Points, as_points, as_xy
from ..geometry.surface import Surface
from ..geometry.transforms import turn_of
from ..geometry.vectors import dot, unit
from ..geometry.warp import Warp
from ..scene.floor import Floor
from .bend import Bend
from .example.example import Example
from .example.ponds import AFLOAT
from .target.copies import Copies

NOTICEABLE_SLOPE = np.cos(np.radians(2))
ALONG_GROUND = np.cos(np.radians(8))  # an item within this of the ground's normal, and nearer to it than to upright
SAME_RELIEF = 1e-3  # metres
UNEVEN_FLOOR = 0.01  # metres by which a floor that looks level may vary
AT_CEILING = 0.05  # metres
UP = np.array([0.0, 0.0, 1.0])


def world_motions(example: Example, floor: Floor, copies: Copies) -> Floats:
    """The (n, 4, 4) rigid motions that stand copies on a floor, as deep as they stood in the example."""
    plane, before, surface = _unmirrored(example, copies), example.floor.surface, floor.surface
    matrices = np.tile(np.eye(4), (len(copies), 1, 1))
    matrices[:, :2, 0], matrices[:, :2, 1] = as_xy(plane.turn), as_xy(1j * plane.turn)
    matrices[:, :2, 3] = as_xy(plane.shift)
    if before.is_level and surface.is_level:
        matrices[:, 2, 3] = surface.level - before.level + _to_ceiling(example, floor.ceiling)[copies.stack]
    elif len(copies):
        _drop(matrices, example, surface, copies, plane)
    for row in np.flatnonzero(np.isin(copies.stack, list(example.ponds))):
        pond = example.ponds[copies.stack[row]]
        places = plane[[row]].points(pond.deeps)
        if not pond.has_basin(surface, places, matrices[row, 2, 3]):
            matrices[row, 2, 3] = pond.rise_without_basin(surface, places)
    return matrices


def bend_of(example: Example, floor: Floor, stack: int, warp: Warp, motion: Floats) -> Bend:
    """For the copy of a connector that has this (4, 4) motion. A stream with no bed lies on the ground like a path."""
    pond, before = example.ponds.get(stack), example.floor.surface
    if pond is None:
        return Bend(warp, motion, (before, floor.surface))
    rises = floor.surface.heights(as_xy(warp.images)) - before.heights(as_xy(warp.nodes))
    if pond.has_basin(floor.surface, warp.points(pond.deeps), float(np.median(rises))):
        return Bend(warp, motion, (Surface(), Surface(float(np.median(rises)))))
    return Bend(warp, motion, (Surface(pond.level - AFLOAT), floor.surface))


def plane_motions(matrices: Floats, centres: Floats) -> Motions:
    """What (n, 4, 4) motions do, seen from above, to whatever stands at (n, 3) points."""
    moved = np.einsum("nij,nj->ni", matrices[:, :2, :3], centres) + matrices[:, :2, 3]
    return Motions.taking(as_points(centres[:, :2]), as_points(moved), np.exp(1j * turn_of(matrices)))


def _unmirrored(example: Example, copies: Copies) -> Motions:
    """The true motions that put meshes where the copies' mirror images would be."""
    return copies.motion.with_mirroring(False, example.centres[copies.stack], example.backs[copies.stack])


def _to_ceiling(example: Example, ceiling: float) -> Floats:
    """The rise of each stack under another ceiling: a pendant stays fixed to it, and nothing hangs through it."""
    stacks, before = example.stacks, example.floor.ceiling
    if np.isinf(ceiling):
        return np.zeros(len(stacks))
    is_fixed = (stacks.full_boxes.high > before - AT_CEILING) & ~example.contact.against
    rises = np.where(is_fixed, ceiling - before, np.minimum(ceiling - np.minimum(stacks.full_boxes.high, before), 0))
    return np.where(stacks.hanging, np.maximum(rises, -stacks.full_boxes.low), 0)


def _drop(matrices: Floats, example: Example, surface: Surface, copies: Copies, plane: Motions) -> None:
    """Set the heights and tilts of level motions from the ground under each base."""
    bases = example.stacks.base_boxes[copies.stack]
    corners = bases.corners()
    feet = np.hstack([bases.centre[:, None], corners, (corners + np.roll(corners, 1, axis=1)) / 2])
    moved = plane[:, None].points(feet)
    old, new = _on(example.floor.surface, feet), _on(surface, moved)
    main_items = [example.stacks.items[i] for i in example.stacks.main_item[copies.stack]]

    bottoms = np.array([item.bottom for item in main_items])
    is_pond = np.isin(copies.stack, list(example.ponds))
    matrices[:, 2, 3] = _rises(old[..., 2], new[..., 2], bottoms, example.stacks.hanging[copies.stack])
    matrices[is_pond, 2, 3] = np.median((new - old)[is_pond, 1:5, 2], axis=1)  # as deep under its banks

    is_paving = example.stacks.flat[copies.stack] & ~is_pond
    is_paving &= np.ptp(new[..., 2] - old[..., 2], axis=1) > UNEVEN_FLOOR
    tilted = np.flatnonzero(is_paving | [item.up is not None for item in main_items])
    if len(tilted):
        normals = _mean_normals(example.floor.surface, feet[tilted])
        ups = np.array([UP if main_items[i].up is None else main_items[i].up for i in tilted])
        lying = _lies_along(ups, normals) | is_paving[tilted]
        rows, normals = tilted[lying], normals[lying]
        goals = _mean_normals(surface, moved[rows])
        turns = _tipping(goals) @ matrices[rows, :3, :3] @ _tipping(normals).transpose(0, 2, 1)
        sunk = _lowest_below(new[rows], goals) - _lowest_below(old[rows], normals)
        matrices[rows, :3, :3] = turns
        matrices[rows, :3, 3] = new[rows, 0] + goals * sunk[:, None] - np.einsum("nij,nj->ni", turns, old[rows, 0])


def _rises(old: Floats, new: Floats, bottoms: Floats, hanging: Bools) -> Floats:
    """By how much stacks rise, from the (n, k) heights of the ground under their bases before and after."""
    usual = np.median(new - old, axis=1)
    same_relief = np.ptp(new - old, axis=1) < SAME_RELIEF
    # A groove, a bevel or a threshold under a few points of a base does not make a slope of a level floor.
    mostly_level = np.mean(np.abs(old - np.median(old, axis=1, keepdims=True)) < UNEVEN_FLOOR, axis=1) > 0.5
    stays_level = mostly_level & (np.ptp(new, axis=1) < UNEVEN_FLOOR)
    lowest = old.min(1)
    hovering = np.maximum(bottoms - lowest, 0)
    return np.where(hanging | same_relief | stays_level, usual, new.min(1) - lowest - hovering)


def _on(surface: Surface, points: Points) -> Floats:
    """The (n, k, 3) points of a surface over (n, k) points of the plane."""
    return np.dstack([as_xy(points), surface.heights(as_xy(points.ravel())).reshape(points.shape)])


def _mean_normals(surface: Surface, points: Points) -> Floats:
    normals = surface.normals(as_xy(points.ravel())).reshape(*points.shape, 3).sum(1)
    return unit(normals)


def _lies_along(ups: Floats, normals: Floats) -> Bools:
    agreement = dot(ups, normals)
    return (normals[:, 2] < NOTICEABLE_SLOPE) & (agreement > ALONG_GROUND) & (agreement > ups[:, 2])


def _lowest_below(ground: Floats, normals: Floats) -> Floats:
    """How far (n, k, 3) ground points dip under the plane through the first of each."""
    return np.einsum("nkj,nj->nk", ground - ground[:, :1], normals).min(1)


def _tipping(normals: Floats) -> Floats:
    """The (n, 3, 3) least rotations that take the vertical to unit vectors (Rodrigues).

    SciPy's `Rotation` gives the same, no quicker and in no fewer lines, and takes over 0.1 s to import.
    """
    skew = normals[:, :, None] * UP - UP[:, None] * normals[:, None, :]
    return np.eye(3) + skew + skew @ skew / (1 + normals[:, 2, None, None])
