"""Angles, and the matrices that turn and move points. Angles are in radians, anticlockwise about Z."""

import numpy as np

from ..arrays import Floats

QUARTER = np.pi / 2


def rotation(angles: Floats | float) -> Floats:
    """The (..., 2, 2) matrices that turn column vectors by (...) angles."""
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([cos, -sin, sin, cos], -1).reshape(*np.shape(angles), 2, 2)


def wrapped(angles: Floats | float, period: float = 2 * np.pi) -> Floats:
    """The equal angles nearest to zero."""
    return np.asarray(angles - period * np.round(np.divide(angles, period)))


def pose(position: Floats, turn: float = 0.0, scale: float = 1.0) -> Floats:
    """The (4, 4) matrix that scales, turns, then moves to a (3,) position."""
    matrix = np.diag([1.0, 1.0, scale, 1.0])
    matrix[:2, :2], matrix[:3, 3] = scale * rotation(turn), position
    return matrix


def turn_of(matrices: Floats) -> Floats:
    """The (...) angles of the turns that come nearest to what (..., 4, 4) matrices do, seen from above."""
    return np.arctan2(matrices[..., 1, 0] - matrices[..., 0, 1], matrices[..., 0, 0] + matrices[..., 1, 1])


def transformed(matrix: Floats, points: Floats) -> Floats:
    """(n, 3) points under a (4, 4) matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def is_rigid(matrix: Floats) -> bool:
    """Whether a (4, 4) matrix only turns and moves."""
    axes = matrix[:3, :3]
    return bool(np.allclose(axes.T @ axes, np.eye(3), atol=1e-3) and np.linalg.det(axes) > 0)


def upright_motion(matrix: Floats, foot: Floats) -> Floats:
    """The (4, 4) turn about Z and shift that come nearest to a matrix, and take a (3,) point where that takes it."""
    motion = pose(np.zeros(3), float(turn_of(matrix)))
    motion[:3, 3] = transformed(matrix, foot) - transformed(motion, foot)
    return motion
