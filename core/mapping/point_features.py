"""What a point sees of its own outline: the half of each cue that needs no second shape."""

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.plane import as_points, as_xy
from ..geometry.transforms import rotation
from ..geometry.vectors import squared_distances
from .outline_samples import OutlineSamples, corner_weights
from .view import View

CORNER_NEAR = 0.08  # these three are shares of the diagonal
WALL_NEAR = 0.03
SIDE_NEAR = 0.08
MIDLINE_NEAR = 0.05  # and these three are lengths in the unit square
CORNER_RIVALRY = 0.05  # a corner this much farther than the nearest has a third of its say
OFFSET_REACH = 0.25  # the offset from a corner fades over this: far from all corners, none says where a point is
# Along the axes; a hair off, so that no ray runs exactly along a wall or through a corner.
RAY_ANGLES = np.radians([0, 90]) + 1e-3


def ray_lengths(points: Floats, starts: Floats, steps: Floats) -> Floats:
    """How far each of (n, 2) points is from leaving the floor, both ways along each of RAY_ANGLES: (n, 4)."""
    lengths = []
    for frame in rotation(RAY_ANGLES):
        here, first, step = ((array @ frame).astype(np.float32).T for array in (points, starts, steps))
        for way in (1, -1):
            exits = way * step[1] > 1e-9
            (x, y), (run, rise) = first[:, exits, None], step[:, exits, None]
            share = (here[1] - y) / rise
            ahead = way * (x + share * run - here[0])
            hit = (np.abs(share - 0.5) <= 0.50001) & (ahead > -1e-4)
            lengths.append(np.where(hit, ahead, np.inf).min(0, initial=np.inf))
    return np.nan_to_num(np.column_stack(lengths), posinf=0).clip(0)


def corner_offsets(points: Floats, corners: Floats) -> Floats:
    """The (n, 2) offsets of (n, 2) points from the nearest of (c, 2) corners, blended so that they never jump."""
    distances = np.sqrt(squared_distances(points, corners))
    odds = np.exp(-distances / CORNER_RIVALRY)
    weights = odds / odds.sum(1, keepdims=True) * np.exp(-distances / OFFSET_REACH)
    return weights.sum(1, keepdims=True) * points - weights @ corners


def point_features(view: View, samples: OutlineSamples, points: Floats) -> tuple[dict[str, Floats], Floats]:
    """Named (n, d) descriptions of (n, 2) points in the unit square, and the points' (n, SAMPLES) `weights`."""
    starts, steps = view.walls
    depth, wall, along = view.segments.project(as_points(points * view.sides))
    on_wall = as_xy(view.segments.starts[wall] + along * view.segments.boxes.axis[wall]) / view.sides
    inside = shapely.contains_xy(view.polygon, *points.T)[:, None]
    points = np.where(inside, points, on_wall)
    depth = depth[:, None] * inside

    rays = ray_lengths(points, starts, steps)
    corners, bends, juts = view.corners
    at_corners = corner_weights(points * view.sides, corners * view.sides, CORNER_NEAR)
    to_corner = np.sqrt(squared_distances(points * view.sides, corners * view.sides).min(1, initial=np.inf))
    from_hub = (points - view.hub) * view.sides
    radius = np.hypot(from_hub[:, :1], from_hub[:, 1:])
    return {
        "box": points,
        "box x": points[:, :1],
        "box y": points[:, 1:],
        "centroid offset": points - view.centroid,
        "side x": np.tanh((points[:, :1] - 0.5) / MIDLINE_NEAR),
        "side y": np.tanh((points[:, 1:] - 0.5) / MIDLINE_NEAR),
        "outwardness": radius / (radius + depth + 1e-9),
        "depth": np.sqrt(depth),
        "at wall": np.exp(-depth / WALL_NEAR),
        "side gaps": np.exp(-rays * np.repeat(view.sides, 2) / SIDE_NEAR),
        "at corner": np.exp(-to_corner[:, None] / CORNER_NEAR),
        "corner direction": at_corners @ bends,
        "corner offset": corner_offsets(points, corners),
        "at inner corner": at_corners @ juts[:, None],
    }, samples.weights(points)
