"""Tells an object that was moved from one whose origin was, as Apply Transforms and Set Origin do it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .transforms import is_rigid, transformed

FIT = 1e-4  # of the landmarks' extent, within which they must arrive
SHIFT = 1e-4  # of a unit, or of an axis; less is rounding
ROUNDING = 1e-6  # of a coordinate, in single precision


class Landmarks(NamedTuple):
    """Enough of some geometry to find it again in other coordinates."""

    total: int  # the number of its vertices
    points: Floats  # (k, 3) some of those, chosen by their numbers
    middle: Floats  # (3,) of its bounds


class Stance(NamedTuple):
    """Where an object stood at some time."""

    matrix: Floats  # (4, 4)
    landmarks: Landmarks  # in its own coordinates


def same(a: Floats, b: Floats) -> bool:
    """Whether two matrices differ by no more than rounding."""
    return a.tobytes() == b.tobytes() or bool((np.abs(a - b) <= SHIFT + ROUNDING * np.abs(b)).all())


def origin_change(then: Stance, now: Stance, *, may_stretch: bool = False) -> Floats:
    """The (4, 4) matrix that takes a point of an object from its own coordinates then to those now.

    Geometry that has changed its proportions in the world counts as remodelled, unless it `may_stretch`.
    """
    old, new = then.landmarks, now.landmarks
    is_same_mesh = old.total == new.total and old.total > 0
    if is_same_mesh and np.array_equal(old.points, new.points):
        return np.eye(4)
    stayed = np.linalg.pinv(now.matrix) @ then.matrix
    fitted = _fitted(old.points, new.points, stayed) if is_same_mesh else None
    if fitted is not None and (may_stretch or is_rigid(now.matrix @ fitted @ np.linalg.pinv(then.matrix))):
        return fitted
    # Of remodelled geometry only the middle is known: it has either gone with the object, or stayed in the world.
    misses = [np.linalg.norm(transformed(change, old.middle) - new.middle) for change in (np.eye(4), stayed)]
    return stayed if misses[1] < misses[0] / 2 else np.eye(4)


def _fitted(old: Floats, new: Floats, likely: Floats) -> Floats | None:
    """Of the affine maps that take (k, 3) old points to the new ones, that nearest to a likely one. None if none do."""
    if not np.isfinite([old, new]).all() or not np.isfinite(likely).all():
        return None
    tolerance = FIT * np.ptp(new, axis=0).max() + ROUNDING * np.abs(new).max()
    misses = new - transformed(likely, old)
    if np.abs(misses).max() <= tolerance:
        return likely
    linear = np.linalg.lstsq(old - old.mean(0), misses - misses.mean(0), rcond=FIT)[0].T
    fitted = likely.copy()
    fitted[:3, :3] += linear
    fitted[:3, 3] += misses.mean(0) - linear @ old.mean(0)
    return fitted if np.abs(new - transformed(fitted, old)).max() <= tolerance else None
