import numpy as np
import pytest

from likewise.core.geometry.stances import Landmarks, Stance, origin_change
from likewise.core.geometry.transforms import pose, transformed


def stance(matrix, points):
    return Stance(matrix, Landmarks(len(points), points, (points.min(0) + points.max(0)) / 2))


def random_pose(rng, scale=1.0):
    return pose(rng.uniform(-50, 50, 3), rng.uniform(-3, 3), scale)


@pytest.mark.parametrize("is_flat", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_a_new_origin_is_told_from_a_move_that_came_with_it(seed, is_flat):
    rng = np.random.default_rng(seed)
    points, before = rng.uniform(-3, 3, (8, 3)) * (1, 1, not is_flat), random_pose(rng, rng.uniform(0.5, 2))
    motion, after = random_pose(rng) if seed % 2 else np.eye(4), random_pose(rng, rng.uniform(0.5, 2))
    change = np.linalg.inv(after) @ motion @ before
    now = stance(after, transformed(change, points).astype(np.float32).astype(float))
    np.testing.assert_allclose(origin_change(stance(before, points), now), change, atol=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_remodelling_moves_no_origin_unless_the_transforms_were_applied_too(seed):
    rng = np.random.default_rng(seed)
    points, matrix = rng.uniform(-3, 3, (8, 3)), random_pose(rng)
    then, edited = stance(matrix, points), points + rng.uniform(-0.2, 0.2, (8, 3))
    assert np.array_equal(origin_change(then, stance(random_pose(rng), edited)), np.eye(4))
    assert np.array_equal(origin_change(then, stance(matrix, points * (2, 1, 1))), np.eye(4))
    np.testing.assert_allclose(origin_change(then, stance(np.eye(4), transformed(matrix, edited))), matrix, atol=1e-9)
